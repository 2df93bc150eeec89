//! Which release follows which. Predecessors form a forest, and a release has what its ancestors have.

use super::{Archive, ChangeId, ProjectId, ReleaseId};
use crate::diagnostic::Diagnostic;
use crate::version::Version;

/// How far to look back for a release that is older by date as well as by version.
const MAX_LOOK_BACK: usize = 500;

impl Archive {
    pub(super) fn link_lineage(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        for id in self.release_ids() {
            let release = &self[id];
            let declared = release
                .facts
                .previous
                .as_ref()
                .map(|previous| (previous, self.find_release(release.project, previous)));
            (self[id].parent, self[id].has_gap) = match declared {
                Some((_, Some(parent))) => (Some(parent), false),
                Some((missing, None)) => (
                    self.version_before(release.project, missing.min(&release.version), id),
                    true,
                ),
                None => (
                    self.version_before(release.project, &release.version, id),
                    false,
                ),
            };
        }
        self.cut_loops(diagnostics);
        for id in self.release_ids() {
            let Some(parent) = self[id].parent else {
                continue;
            };
            self[parent].successors.push(id);
            if let Some(stream) = self[id]
                .stream
                .filter(|&stream| self[parent].stream != Some(stream))
            {
                self[stream].entrances.push(id);
            }
        }
        self.number_descent();
    }

    /// The previous version, passing over those that `heir` cannot have: 1.2.9 came out after 1.3.0.
    fn version_before(
        &self,
        project: ProjectId,
        version: &Version,
        heir: ReleaseId,
    ) -> Option<ReleaseId> {
        let releases = &self[project].releases;
        let older = &releases[..releases.partition_point(|&id| self[id].version < *version)];
        let heir = &self[heir];
        older.iter().rev().take(MAX_LOOK_BACK).copied().find(|&id| {
            let came_later = self[id]
                .facts
                .date
                .zip(heir.facts.date)
                .is_some_and(|(date, heirs)| date > heirs);
            !(self[id].facts.unreleased
                || self[id].facts.draft
                || (came_later && self[id].stream != heir.stream))
        })
    }

    fn cut_loops(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let mut reached_from = vec![None; self.releases.len()];
        for start in self.release_ids() {
            let mut at = Some(start);
            while let Some(id) = at.filter(|id| reached_from[id.index()].is_none()) {
                reached_from[id.index()] = Some(start);
                at = self[id].parent;
            }
            let Some(again) = at.filter(|id| reached_from[id.index()] == Some(start)) else {
                continue;
            };
            let members: Vec<_> = [again]
                .into_iter()
                .chain(self.ancestry(again).skip(1).take_while(|&id| id != again))
                .collect();
            // The oldest member names a later version, so its claim is the one to drop.
            let oldest = members.iter().copied().min().unwrap_or(again);
            let names: Vec<_> = members
                .iter()
                .take(10)
                .chain([&again])
                .map(|&id| self[id].version.as_str())
                .collect();
            let message = format!(
                "the chain of predecessors loops: {}",
                names.join(" follows ")
            );
            let remedy = format!(
                "correct the predecessor of {}, which is ignored until then",
                self[oldest].version
            );
            diagnostics.push(
                Diagnostic::warning(message, remedy)
                    .in_file(&self[self[oldest].parts[0].note].file.name),
            );
            (self[oldest].parent, self[oldest].facts.previous) = (None, None);
        }
    }

    /// Numbers the releases so that the descendants of each are one range, which makes [`Self::descends`] a
    /// comparison.
    fn number_descent(&mut self) {
        let mut next = 0;
        let mut stack: Vec<_> = self
            .release_ids()
            .filter(|&id| self[id].parent.is_none())
            .map(|id| (id, false))
            .collect();
        while let Some((id, is_done)) = stack.pop() {
            if is_done {
                self[id].descent.end = next;
                continue;
            }
            self[id].descent.start = next;
            next += 1;
            stack.push((id, true));
            stack.extend(
                self[id]
                    .successors
                    .iter()
                    .map(|&successor| (successor, false)),
            );
        }
    }

    /// The release, its predecessor, and so on.
    pub fn ancestry(&self, release: ReleaseId) -> impl Iterator<Item = ReleaseId> {
        std::iter::successors(Some(release), |&id| self[id].parent)
    }

    /// Whether `release` is `ancestor` or follows from it.
    pub fn descends(&self, release: ReleaseId, ancestor: ReleaseId) -> bool {
        self[ancestor]
            .descent
            .contains(&self[release].descent.start)
    }

    /// The predecessor that the notes name, or else the previous version.
    pub fn previous(&self, release: ReleaseId) -> Option<&Version> {
        let release = &self[release];
        if release.has_gap {
            release.facts.previous.as_ref()
        } else {
            Some(&self[release.parent?].version)
        }
    }

    /// Whether the release or one of its ancestors lists the change.
    pub fn contains(&self, release: ReleaseId, change: ChangeId) -> bool {
        self[change]
            .appearances
            .iter()
            .any(|it| self.descends(release, it.release))
    }

    /// Whether the release contains the change, and no revert of it that is itself in force.
    pub fn is_in_force(&self, release: ReleaseId, change: ChangeId) -> bool {
        self.contains(release, change)
            && !self[change]
                .reverted_by
                .iter()
                .any(|&revert| self.is_in_force(release, revert))
    }

    /// The original of a change and all its backports.
    pub fn family(&self, change: ChangeId) -> impl Iterator<Item = ChangeId> {
        let original = self[change]
            .original
            .map_or(change, |(original, _)| original);
        [original]
            .into_iter()
            .chain(self[original].backports.iter().copied())
    }

    /// Whether the change is in force in the release as itself, as a backport or as its original.
    pub fn has_in_any_form(&self, release: ReleaseId, change: ChangeId) -> bool {
        self.family(change)
            .any(|member| self.is_in_force(release, member))
    }
}
