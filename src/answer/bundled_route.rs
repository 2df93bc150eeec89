//! The way by which a fix comes through bundled versions.

use super::{Fix, Reason};
use crate::link::{BundledVersionId, ReleaseId, SlotId};

impl Fix<'_> {
    /// The bundled versions that decide a release's status, from the one that it ships itself inwards.
    pub fn route(&self, release: ReleaseId) -> Vec<BundledVersionId> {
        self.steps_of_route(release)
            .map(|(_, version)| version)
            .collect()
    }

    /// The same, each with the slot that it is in.
    pub fn steps_of_route(
        &self,
        release: ReleaseId,
    ) -> impl Iterator<Item = (SlotId, BundledVersionId)> {
        let archive = self.archive();
        let step = move |release| match self.status(release).reason {
            Reason::Bundled { slot, .. } => Some((slot, archive[slot].version_in(release)?)),
            _ => None,
        };
        std::iter::successors(step(release), move |&(_, version)| {
            step(archive[version].release?)
        })
    }
}
