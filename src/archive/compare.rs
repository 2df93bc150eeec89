//! "What changes if I upgrade?": the difference between two releases of a project.
//!
//! `themes/default/assets/comparison.js` works out the same in the browser, and a test holds the two together.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::{Archive, ChangeId, ReleaseId};
use crate::notes::ImageStatus;
use crate::version::Version;

pub struct Comparison<'a> {
    /// What the target contains and the start does not.
    pub added: Vec<ChangeId>,
    /// What is in force in the start, on a branch that the target does not follow, and in no form in the target.
    pub missing: Vec<ChangeId>,
    /// What is in force in the start, and is reverted on the way to the target.
    pub reverted: Vec<ChangeId>,
    /// Releases on the way that the archive lacks.
    pub gaps: BTreeSet<&'a Version>,
    /// The bundled versions that differ: the start's and the target's, by name.
    pub bundled: BTreeMap<&'a str, [Option<&'a str>; 2]>,
    pub images_added: BTreeSet<&'a str>,
    pub images_removed: BTreeSet<&'a str>,
}

impl Archive {
    pub fn compare(&self, from: ReleaseId, to: ReleaseId) -> Comparison<'_> {
        let only = |ours: ReleaseId, theirs: ReleaseId| -> Vec<_> {
            self.ancestry(ours)
                .take_while(|&id| !self.descends(theirs, id))
                .collect()
        };
        let (left, gained) = (only(from, to), only(to, from));
        let changes = |releases: &[ReleaseId], lacking: ReleaseId| -> Vec<ChangeId> {
            let mut seen = HashSet::default();
            let lines = releases.iter().flat_map(|&id| &self[id].lines);
            lines
                .map(|line| line.change)
                .filter(|&change| !self.contains(lacking, change) && seen.insert(change))
                .collect()
        };
        let added = changes(&gained, from);
        let is_lost = |&change: &ChangeId| {
            self.is_in_force(from, change) && !self.has_in_any_form(to, change)
        };
        // To lack a revert is a loss only for a target that has what the revert undid.
        let matters = |&change: &ChangeId| {
            self[change]
                .reverts
                .is_none_or(|target| self.has_in_any_form(to, target))
        };
        let missing = changes(&left, to)
            .into_iter()
            .filter(is_lost)
            .filter(matters)
            .collect();
        let mut seen = HashSet::default();
        let undone = added
            .iter()
            .filter_map(|&change| self[change].reverts)
            .filter(|&change| self[change].reverts.is_none());
        let reverted = undone
            .filter(|&change| self.contains(to, change) && is_lost(&change) && seen.insert(change))
            .collect();

        let [left_gaps, gained_gaps] = [&left, &gained].map(|releases| -> BTreeSet<_> {
            releases
                .iter()
                .filter(|&&id| self[id].has_gap)
                .filter_map(|&id| self.previous(id))
                .collect()
        });
        let mut bundled: BTreeMap<_, [_; 2]> = BTreeMap::new();
        for (side, release) in [from, to].into_iter().enumerate() {
            self[release].bundled().for_each(|it| {
                bundled.entry(it.name.as_str()).or_default()[side] = Some(it.version.as_str())
            });
        }
        bundled.retain(|_, [before, after]| before != after);
        let (images_added, images_removed) = self.image_changes(&left, &gained);
        let gaps = left_gaps
            .symmetric_difference(&gained_gaps)
            .copied()
            .collect();
        Comparison {
            added,
            missing,
            reverted,
            gaps,
            bundled,
            images_added,
            images_removed,
        }
    }

    /// Walks back from the start and on to the target, counting each image in and out.
    fn image_changes(
        &self,
        left: &[ReleaseId],
        gained: &[ReleaseId],
    ) -> (BTreeSet<&str>, BTreeSet<&str>) {
        let mut balances: BTreeMap<&str, i32> = BTreeMap::new();
        for (releases, direction) in [(left, -1), (gained, 1)] {
            for image in releases.iter().flat_map(|&id| self[id].images()) {
                *balances.entry(&image.name).or_default() += match image.status {
                    ImageStatus::New => direction,
                    ImageStatus::Removed => -direction,
                    ImageStatus::Rebuilt => 0,
                };
            }
        }
        let with = |sign: i32| {
            balances
                .iter()
                .filter(|(_, balance)| balance.signum() == sign)
                .map(|(&name, _)| name)
                .collect()
        };
        (with(1), with(-1))
    }
}
