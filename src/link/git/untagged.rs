//! The releases that the imported history has no tag for.

use std::collections::BTreeSet;

use super::tags::Packages;
use crate::link::{Catalog, Project, ReleaseId};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::{FILE_NAME, History};
use crate::model::notes::Rule;

/// Says of each whether the import found it out, or still to come. With another date since then, nothing is known.
pub fn mark(packages: &mut Packages, history: &History) {
    for it in &history.untagged {
        let Some(sections) = packages.get_mut(&it.package) else {
            continue;
        };
        let date = sections
            .of(&it.version)
            .find_map(|(_, section)| section.facts.date);
        sections.change(&it.version, |_, section| {
            section.facts.is_in_history = date == it.date && !it.is_unreleased;
            if it.is_unreleased
                && date == it.date
                && section.facts.status_rule != Some(Rule::Metadata)
            {
                (section.facts.unreleased, section.facts.status_rule) = (true, Some(Rule::NoTag));
                (section.facts.date, section.facts.date_rule) = (None, None);
            }
        });
    }
}

/// Notes are often committed before their tag, so this is a note, which `--strict` lets pass. A release that the import
/// saw with no tag gains nothing from another import.
pub fn note_on_untagged(project: &Project, catalog: &Catalog) -> Option<Diagnostic> {
    let history = project.history.as_ref()?;
    let newest_date = history.tags.iter().filter_map(|tag| tag.date).max();
    let is_tagged = |&&id: &&ReleaseId| catalog.git_tag(id).is_some();
    let newest_tagged = project.releases.iter().rfind(is_tagged);
    let last_of_stream = |id| {
        catalog.streams[catalog.releases[id].stream?]
            .releases
            .iter()
            .rfind(is_tagged)
    };
    let seen = history
        .untagged
        .iter()
        .filter(|it| it.package == project.package);
    let seen: BTreeSet<_> = seen.map(|it| (it.version.as_str(), it.date)).collect();
    let is_newer = |&&id: &&ReleaseId| {
        let release = &catalog.releases[id];
        let is_later = || match release.facts.date {
            Some(date) if Some(date) != newest_date => Some(date) > newest_date,
            _ => last_of_stream(id).is_some_and(|&last| last < id),
        };
        release.is_shipped()
            && !is_tagged(&&id)
            && !seen.contains(&(release.version.as_str(), release.facts.date))
            && (Some(&id) > newest_tagged || is_later())
    };
    if let Some(&newest) = project.releases.iter().rfind(is_newer) {
        let message = format!(
            "the {FILE_NAME} file of {} is out of date: it has no tag for {}, \
             so relsite has only the release notes for that version",
            project.name, catalog.releases[newest].version
        );
        return Some(Diagnostic::note(message, "run `relsite import git` again"));
    }
    let mut releases = project.releases.iter().map(|&id| &catalog.releases[id]);
    let waiting = releases.rfind(|it| it.facts.status_rule == Some(Rule::NoTag))?;
    let message = format!(
        "{} {} is treated as unreleased, because it is newer than every git tag",
        project.title, waiting.version
    );
    let remedy =
        "when this version is released, add its release date, or tag it and repeat the import";
    Some(Diagnostic::note(message, remedy))
}
