//! "Does this release have that change?"

use super::presumption::{is_declared_open, presumption};
use crate::link::{Archive, ChangeId, GitEventKind, IssueId, ReleaseId};

/// An advisory with more fixes than this is not searched for one that stands in for another.
const MAX_STAND_INS: usize = 500;
const MAX_COMPARED_ADVISORIES: usize = 50;

/// How a release stands with a change. Its *other forms* are its original, its backports, a change that lands it
/// again, and the changes with which another stream fixes its advisories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Absent,
    /// It is absent, but it is a revert of something that the release lacks too.
    Needless,
    InOtherForm,
    InForce,
    Reverted,
    RevertedButInOtherForm,
    /// No evidence shows it there, but an older release has it, and nothing rules it out.
    Probable,
}

impl Holding {
    /// In the order of their numbers.
    pub const ALL: [Self; 7] = [
        Self::Absent,
        Self::Needless,
        Self::InOtherForm,
        Self::InForce,
        Self::Reverted,
        Self::RevertedButInOtherForm,
        Self::Probable,
    ];

    /// Whether the release or one of its ancestors has the change itself, reverted or not.
    pub fn contains(self) -> bool {
        matches!(
            self,
            Self::InForce | Self::Reverted | Self::RevertedButInOtherForm
        )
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
            _ if is_probable(archive, release, change) => Holding::Probable,
            _ => Holding::Absent,
        },
    }
}

/// A stream that fixes the change's advisory only later lacks the change, whatever the order of things suggests.
pub(super) fn is_probable(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    let family = || archive.backports.family(change);
    if presumption(archive, release, family()).rules_it_out() {
        return false;
    }
    compared_advisories(archive, change).all(|advisory| {
        let forms = family().chain(stand_ins(archive, change, advisory));
        !presumption(archive, release, forms).rules_it_out()
    }) && !is_declared_open(archive, release, change)
}

pub(super) fn contains(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    archive.evidence.shows(release, change, &archive.lineage)
}

/// Whether the release contains the change, and no revert of it that is itself in force.
pub(super) fn is_in_force(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    contains(archive, release, change)
        && archive
            .evidence
            .undone_in(release, change, &archive.lineage)
            .is_none()
        && !archive
            .reverts
            .of(change)
            .iter()
            .any(|&revert| is_in_force(archive, release, revert))
}

fn has_in_any_form(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    equivalent_changes(archive, change).any(|form| is_in_force(archive, release, form))
        || fixes_its_advisories(archive, release, change)
}

/// Whether any release reverts it.
pub(super) fn is_ever_reverted(archive: &Archive, change: ChangeId) -> bool {
    !archive.reverts.of(change).is_empty()
        || archive
            .evidence
            .git_events(change)
            .iter()
            .any(|it| it.kind == GitEventKind::Reverted)
}

/// A change's original and backports, and those of each change that lands one of them again.
pub(super) fn equivalent_changes(
    archive: &Archive,
    change: ChangeId,
) -> impl Iterator<Item = ChangeId> {
    let again = archive
        .backports
        .family(change)
        .flat_map(|form| archive.relandings.of(form));
    [change]
        .into_iter()
        .chain(again.copied())
        .flat_map(|it| archive.backports.family(it))
}

/// One stream may fix in one change what another fixes in two.
fn fixes_its_advisories(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    let mut advisories = compared_advisories(archive, change).peekable();
    advisories.peek().is_some()
        && advisories.all(|advisory| {
            stand_ins(archive, change, advisory).any(|other| is_in_force(archive, release, other))
        })
}

/// A change that names very many is a list, and is followed by its own forms alone.
pub(super) fn compared_advisories(
    archive: &Archive,
    change: ChangeId,
) -> impl Iterator<Item = IssueId> {
    let is_list = archive.issues.of_change(change).len() > MAX_COMPARED_ADVISORIES;
    let count = if is_list { 0 } else { MAX_COMPARED_ADVISORIES };
    archive.issues.advisories_of(change).take(count)
}

/// The changes with which other branches fix one of a change's advisories in the same code.
pub(super) fn stand_ins(
    archive: &Archive,
    change: ChangeId,
    advisory: IssueId,
) -> impl Iterator<Item = ChangeId> {
    let fixes = &archive[advisory].changes[..];
    let fixes = if fixes.len() <= MAX_STAND_INS {
        fixes
    } else {
        &[]
    };
    fixes.iter().copied().filter(move |&other| {
        archive.code().is_shared(change, other)
            && [change, other]
                .iter()
                .all(|&id| archive[id].entry.title.reverts.is_none())
            && !are_in_one_line(archive, change, other)
    })
}

/// Whether the first release of one change has the other too, so that they are two git changes.
pub(super) fn are_in_one_line(archive: &Archive, a: ChangeId, b: ChangeId) -> bool {
    contains(archive, archive[a].first_release, b) || contains(archive, archive[b].first_release, a)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{archive, change, release};

    #[test]
    fn a_release_holds_a_change_in_one_of_several_ways() {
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
