//! Gives releases their tags, and makes a release of each tag that has no notes.

use std::sync::Arc;

use crate::link::packages::Package;
use crate::link::{Catalog, DraftRelease, NoteId, NoteInput, Project, ReleaseId};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::FILE_NAME;
use crate::model::notes::{Rule, Section};

/// A tag's section comes last, so the notes' own facts outrank it. A draft keeps its tags out of the site.
pub fn add_tags(
    packages: &mut Vec<Package>,
    (history_id, history): (NoteId, &NoteInput),
    notes: &[(NoteId, &NoteInput)],
    drafts: &[DraftRelease],
    diagnostics: &mut Vec<Diagnostic>,
) {
    for tag in &history.content.sections {
        let version = &tag.version;
        let is_level = |section: &Section| section.version.precedence(version).is_eq();
        let published_notes = || {
            let own = packages
                .iter()
                .filter(|package| package.name == tag.package);
            let sections = own.flat_map(|package| &package.sections);
            sections.filter(|(note, section)| *note != history_id && !section.facts.draft)
        };
        let is_of_draft = |draft: &DraftRelease| {
            draft.owns_tag(
                tag.package.as_deref(),
                version,
                published_notes().next().is_some(),
            )
        };
        if drafts.iter().any(is_of_draft)
            && !published_notes().any(|(_, section)| is_level(section))
        {
            continue;
        }
        let package = package_named(packages, &tag.package);
        let mut tag = tag.clone();
        for (note, section) in package
            .sections
            .iter_mut()
            .filter(|(note, section)| *note != history_id && is_level(section))
        {
            if section.facts.unreleased && section.facts.status_rule != Some(Rule::Metadata) {
                (section.facts.unreleased, section.facts.status_rule) = (false, Some(Rule::GitTag));
                let name = notes
                    .iter()
                    .find(|(id, _)| id == note)
                    .map(|(_, note)| note.name.as_str());
                diagnostics.push(released_after_all(section).in_file(name.unwrap_or_default()));
            }
            (tag.version, tag.body) = (section.version.clone(), Arc::default());
        }
        package.sections.push((history_id, tag));
    }
}

fn package_named<'a>(packages: &'a mut Vec<Package>, name: &Option<String>) -> &'a mut Package {
    let found = packages.binary_search_by(|package| package.name.cmp(name));
    if let Err(at) = found {
        packages.insert(
            at,
            Package {
                name: name.clone(),
                sections: Vec::new(),
            },
        );
    }
    let (Ok(at) | Err(at)) = found;
    &mut packages[at]
}

fn released_after_all(section: &Section) -> Diagnostic {
    let message = format!(
        "the notes call {} unreleased, but git has its tag",
        section.version
    );
    let remedy =
        "give it its date or, if the tag is not out yet, set `unreleased = true` in its metadata";
    Diagnostic::warning(message, remedy).on_line(section.line)
}

/// Notes are often committed before their tag, so this is a note, which `--strict` lets pass.
pub fn releases_past_the_file(project: &Project, catalog: &Catalog) -> Option<Diagnostic> {
    let newest_date = project
        .history
        .as_ref()?
        .tags
        .iter()
        .filter_map(|tag| tag.date)
        .max();
    let newest_tagged = project
        .releases
        .iter()
        .rfind(|&&id| catalog.git_tag(id).is_some());
    let last_of_stream = |id| {
        let stream = &catalog.streams[catalog.releases[id].stream?];
        stream
            .releases
            .iter()
            .rfind(|&&id| catalog.git_tag(id).is_some())
    };
    let is_newer = |&&id: &&ReleaseId| {
        let release = &catalog.releases[id];
        let is_later = match release.facts.date {
            Some(date) if Some(date) != newest_date => Some(date) > newest_date,
            _ => last_of_stream(id).is_some_and(|&last| last < id),
        };
        release.is_shipped()
            && catalog.git_tag(id).is_none()
            && (is_later || Some(&id) > newest_tagged)
    };
    let newest = project.releases.iter().rfind(is_newer)?;
    let message = format!(
        "the {FILE_NAME} of {} is behind: it has no tag for {}, so only the notes speak for that",
        project.name, catalog.releases[*newest].version
    );
    Some(Diagnostic::note(message, "run `relsite import git` again"))
}
