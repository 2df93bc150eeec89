//! Finds the advisories that only a draft fixes. To publish one would tell of the vulnerability before its fix is out.

use foldhash::HashSet;

use super::Applied;
use crate::link::{Catalog, DraftRelease, ProjectId};
use crate::model::notes::{EventKind, Rich};
use crate::model::reference::Reference;
use crate::model::version::Version;

pub struct Embargo<'a> {
    catalog: &'a Catalog,
    named_by_drafts: HashSet<&'a Reference>,
    /// Those that a change of a published release names.
    named_by_changes: HashSet<&'a Reference>,
}

impl<'a> Embargo<'a> {
    /// `None` where nothing is a draft.
    pub fn of(catalog: &'a Catalog) -> Option<Self> {
        if catalog.drafts.is_empty() {
            return None;
        }
        let bodies = catalog.releases.rows().iter().flat_map(|it| it.bodies());
        Some(Self {
            catalog,
            named_by_drafts: references(catalog.drafts.iter().flat_map(|it| it.body.texts())),
            named_by_changes: references(bodies.flat_map(|it| it.entries()).map(|it| &it.body)),
        })
    }

    /// Whether a draft fixes the vulnerability and nothing else does. The versions that its records call fixed decide.
    /// Where they give none, the notes that name it do.
    pub fn holds_back(&self, ids: &[&Reference], records: &[Applied]) -> bool {
        let fixes_are_drafts: Vec<_> = records.iter().flat_map(|it| self.are_drafts(it)).collect();
        if !fixes_are_drafts.is_empty() {
            return !fixes_are_drafts.contains(&false);
        }
        let is_among = |named: &HashSet<&Reference>| ids.iter().any(|id| named.contains(id));
        is_among(&self.named_by_drafts) && !is_among(&self.named_by_changes)
    }

    /// For each version that a record calls fixed, whether it is a draft.
    fn are_drafts(&self, record: &Applied) -> Vec<bool> {
        let mut are_drafts = Vec::new();
        for (project, ranges) in &record.ranges {
            are_drafts.extend(ranges.fixed.iter().map(|it| self.is_draft_of(*project, it)));
        }
        if are_drafts.is_empty() {
            // It may be about a package that has published no release yet.
            let packages = record.advisory.affected.iter();
            let events = packages
                .flat_map(|it| it.ranges.iter().chain(&it.custom_ranges))
                .flatten();
            for event in events.filter(|event| event.kind == EventKind::Fixed) {
                let version = Version::parse(&event.version);
                let mut drafts = self.catalog.drafts.iter();
                are_drafts.push(version.is_some_and(|it| drafts.any(|draft| draft.covers(&it))));
            }
        }
        are_drafts
    }

    /// A later release of its stream has the fix too, so a draft that was passed over holds nothing back.
    fn is_draft_of(&self, id: ProjectId, fixed: &Version) -> bool {
        let project = &self.catalog.projects[id];
        let is_it = |draft: &DraftRelease| {
            draft.folder == project.folder
                && draft.package == project.package
                && draft.covers(fixed)
        };
        let mut releases = project
            .releases
            .iter()
            .map(|&id| &self.catalog.releases[id]);
        self.catalog.drafts.iter().any(is_it)
            && !releases.any(|it| {
                it.version.series() == fixed.series() && it.version >= *fixed && it.is_shipped()
            })
    }
}

fn references<'a>(texts: impl Iterator<Item = &'a Rich>) -> HashSet<&'a Reference> {
    let mentions = texts.flat_map(Rich::mentions);
    mentions.map(|mention| &mention.reference).collect()
}
