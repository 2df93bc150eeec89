//! The known issues of the notes and of the settings.

use foldhash::HashMap;

use super::{Regression, Sources, ToldIn, Work};
use crate::link::{ProjectId, ReleaseId};
use crate::model::config::DeclaredIssue;
use crate::model::diagnostic::Diagnostic;
use crate::model::mentions::reference_in;
use crate::model::notes::{Block, Heading, KnownIssue};
use crate::model::reference::Reference;
use crate::model::release_name::Tag;

/// What two releases have in common that list the same known issue.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Keys(Vec<Work>),
    Words(String),
}

impl Sources<'_> {
    pub(super) fn known_issues_of_notes(self, project: ProjectId) -> Vec<Regression> {
        let mut all: Vec<Regression> = Vec::new();
        let mut places = HashMap::default();
        for &release in &self.catalog.projects[project].releases {
            for (known, heading) in self.listed_by(release) {
                let title = heading
                    .filter(|_| known.text.is_empty())
                    .map(|(_, it)| &it.title);
                let text = title.map_or(&known.text, |it| &it.text);
                let in_title = title.iter().flat_map(|it| it.rich.mentions());
                let keys = known.keys.iter().chain(in_title.map(|it| &it.reference));
                let mut fixes: Vec<_> = keys.filter_map(|it| self.work(it, release)).collect();
                fixes.sort_unstable();
                fixes.dedup();
                // Two items of one list may point to the same key, and are still two.
                let by_keys = places.get(&Identity::Keys(fixes.clone())).copied();
                let by_keys = by_keys.filter(|&at: &usize| {
                    !fixes.is_empty() && all[at].listed_in.last() != Some(&release)
                });
                let words = Identity::Words(text.trim_end_matches('.').to_lowercase());
                let at = *places.entry(words).or_insert(by_keys.unwrap_or(all.len()));
                places.entry(Identity::Keys(fixes.clone())).or_insert(at);
                let told_in = ToldIn::Notes(release, heading.map(|(at, _)| at));
                if at == all.len() {
                    all.push(Regression::new(project, text, told_in));
                }
                self.add_listing(&mut all[at], known, fixes, release);
                (all[at].text, all[at].told_in) = (text.clone(), told_in);
            }
        }
        all
    }

    fn add_listing(
        self,
        regression: &mut Regression,
        known: &KnownIssue,
        fixes: Vec<Work>,
        release: ReleaseId,
    ) {
        if regression.listed_in.last() != Some(&release) {
            regression.listed_in.push(release);
        }
        self.add_causes(regression, &known.causes, release);
        regression.fixes.extend(fixes);
        regression.fixes.sort_unstable();
        regression.fixes.dedup();
        let ends = known
            .fixed_in
            .iter()
            .filter_map(|it| self.first_of(regression.project, it));
        regression.fixed_in.extend(ends.filter(|&it| it > release));
    }

    /// Each with the heading above it, and that heading's place among the release's blocks.
    fn listed_by(&self, release: ReleaseId) -> Vec<(&KnownIssue, Option<(usize, &Heading)>)> {
        let blocks = self.catalog.releases[release]
            .bodies()
            .flat_map(|it| &it.blocks);
        let (mut listed, mut heading) = (Vec::new(), None);
        for (at, block) in blocks.enumerate() {
            match block {
                Block::Heading(above) => heading = Some((at, &**above)),
                Block::Prose(prose) => {
                    listed.extend(prose.known_issues.iter().map(|it| (it, heading)))
                }
                _ => {}
            }
        }
        listed
    }

    pub(super) fn known_issues_of_settings(
        self,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Regression> {
        let projects: Vec<_> = self.catalog.projects.ids().collect();
        let folder_of = |id: ProjectId| &self.catalog.projects[id].folder;
        let mut all = Vec::new();
        for folder in projects.chunk_by(|&a, &b| folder_of(a) == folder_of(b)) {
            for declared in &self.catalog.projects[folder[0]].config.known_issues {
                let mut warn = |what: String, remedy: &str| {
                    let message = format!(
                        "[[known_issues]] of {} refers to {what}",
                        folder_of(folder[0])
                    );
                    diagnostics.push(Diagnostic::warning(message, remedy));
                };
                all.extend(self.declared(declared, folder, &mut warn));
            }
        }
        all
    }

    /// `folder` has the projects that the settings hold for.
    fn declared(
        self,
        declared: &DeclaredIssue,
        folder: &[ProjectId],
        warn: &mut dyn FnMut(String, &str),
    ) -> Option<Regression> {
        let mut release_of = |typed: &String, projects: &[ProjectId]| {
            let found = Tag::parse_known(typed).and_then(|Tag { package, version }| {
                let is_meant = |&&id: &&ProjectId| {
                    package.is_none() || self.catalog.projects[id].package == package
                };
                projects
                    .iter()
                    .filter(is_meant)
                    .find_map(|&id| self.first_of(id, &version))
            });
            if found.is_none() {
                warn(
                    format!("version {typed}, but there is no release with that version"),
                    "correct the version, or add it only after it is released",
                );
            }
            found
        };
        let start = release_of(&declared.introduced_in, folder)?;
        let project = self.catalog.releases[start].project;
        let mut regression = Regression::new(project, &declared.text, ToldIn::Settings);
        regression.introduced_in.push(start);
        let ends = declared
            .fixed_in
            .iter()
            .filter_map(|it| release_of(it, &[project]));
        regression.fixed_in.extend(ends);
        // A key that no note names yet is still waiting for its fix.
        let key = declared.issue.as_ref();
        let key = key.map(|it| reference_in(it).unwrap_or_else(|| Reference::Ticket(it.into())));
        regression
            .fixes
            .extend(key.and_then(|it| self.work(&it, start)));
        Some(regression)
    }
}
