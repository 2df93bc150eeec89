//! "Does this release have that change?"

use serde::Serialize;

use crate::archive::{Archive, ChangeId, ReleaseId};

/// How a release stands with a change. Its *other forms* are its original and its backports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Absent,
    /// It is absent, but it is a revert of something that the release lacks too.
    Needless,
    InOtherForm,
    InForce,
    Reverted,
    RevertedButInOtherForm,
}

impl Holding {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] = [
        Self::Absent,
        Self::Needless,
        Self::InOtherForm,
        Self::InForce,
        Self::Reverted,
        Self::RevertedButInOtherForm,
    ];

    /// Whether the release or one of its ancestors has the change itself, reverted or not.
    pub fn contains(self) -> bool {
        matches!(
            self,
            Self::InForce | Self::Reverted | Self::RevertedButInOtherForm
        )
    }

    pub fn is_reverted(self) -> bool {
        matches!(self, Self::Reverted | Self::RevertedButInOtherForm)
    }
}

pub fn holding(archive: &Archive, release: ReleaseId, change: ChangeId) -> Holding {
    if is_in_force(archive, release, change) {
        return Holding::InForce;
    }
    match (
        contains(archive, release, change),
        has_in_any_form(archive, release, change),
    ) {
        (true, true) => Holding::RevertedButInOtherForm,
        (true, false) => Holding::Reverted,
        (false, true) => Holding::InOtherForm,
        (false, false) => match archive.reverts.target(change) {
            Some(target) if !has_in_any_form(archive, release, target) => Holding::Needless,
            _ => Holding::Absent,
        },
    }
}

/// How a release stands with all the fixes of an issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Verdict {
    Yes,
    InPart { had: usize, of: usize },
    Reverted,
    NotFound,
}

pub fn verdict(archive: &Archive, release: ReleaseId, fixes: &[ChangeId]) -> Verdict {
    let had = fixes
        .iter()
        .filter(|&&fix| has_in_any_form(archive, release, fix))
        .count();
    let mut forms = fixes.iter().flat_map(|&fix| archive.backports.family(fix));
    if had == fixes.len() {
        Verdict::Yes
    } else if had > 0 {
        Verdict::InPart {
            had,
            of: fixes.len(),
        }
    } else if forms.any(|form| contains(archive, release, form)) {
        Verdict::Reverted
    } else {
        Verdict::NotFound
    }
}

pub(super) fn contains(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    archive.evidence.shows(release, change, &archive.lineage)
}

/// Whether the release contains the change, and no revert of it that is itself in force.
pub(super) fn is_in_force(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    contains(archive, release, change)
        && !archive
            .reverts
            .of(change)
            .iter()
            .any(|&revert| is_in_force(archive, release, revert))
}

pub(super) fn has_in_any_form(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    archive
        .backports
        .family(change)
        .any(|member| is_in_force(archive, release, member))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::testing::{archive, change, release};

    #[test]
    fn a_release_holds_a_change_in_one_of_six_ways() {
        let archive = archive(
            "## 1.1.1\n- Revert #10: it leaks (#13)\n\
             ## 1.1.0\n### Changes since 1.0.0\n- Keep the basket (#10)\n\
             ## 1.0.1\n- Keep the basket (#12)\n## 1.0.0",
        );
        for (version, number, expected) in [
            ("1.0.0", 10, Holding::Absent),
            ("1.0.1", 10, Holding::InOtherForm),
            ("1.1.0", 10, Holding::InForce),
            ("1.1.1", 10, Holding::Reverted),
            ("1.0.0", 13, Holding::Needless),
            ("1.0.1", 13, Holding::Absent),
        ] {
            let found = holding(
                &archive,
                release(&archive.catalog, version),
                change(&archive.changes, number),
            );
            assert_eq!(found, expected, "#{number} in {version}");
        }
    }
}
