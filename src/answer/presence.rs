//! A change's status as a comparison needs it, and what a move from one release to another does to the change.

use serde::Serialize;

use super::sources::listed;
use super::{Answer, Fix, Reason, Runs, Status};
use crate::link::ChangeId;

/// The *other forms* of a change are its original, its backports, a change that lands it again, and what stands in for
/// it in another stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Absent,
    /// The release has no use for it: it is another product's, or reverts something that the release lacks too.
    Needless,
    Unknown,
    /// No evidence shows it there, but the order of things suggests it.
    Probable,
    InOtherForm,
    InForce,
    /// The release or an ancestor lists it, but that leaves a doubt, such as a revert that may mean it.
    InDoubt,
    Reverted,
    RevertedButInOtherForm,
}

/// What a move from one release to another does to a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// The target contains it and the start does not.
    Added,
    /// It is in force in the start, and the answer for the target is no.
    Missing,
    /// It is in force in the start. Nothing shows it in the target, and nothing rules it out.
    Unconfirmed,
    /// It is in force in the start, and is reverted on the way to the target.
    Reverted,
}

/// What a report says beside a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    AlreadyBackported,
    ProbablyHad,
    MayHaveHad,
    ProbablyAdded,
    InDoubt,
    Reverted,
    LandedAgain,
}

/// `fix` is that of the change.
pub fn presences(fix: &Fix, change: ChangeId) -> Runs<Presence> {
    let archive = fix.archive();
    let of_change = |fix: &Fix, change: ChangeId| {
        let map = fix
            .map(archive[change].project)
            .expect("a change has a map");
        listed::change(archive, change).zip(map, Presence::of)
    };
    let presences = of_change(fix, change);
    let Some(target) = archive.reverts.target(change) else {
        return presences;
    };
    let of_target = of_change(&Fix::of_change(fix.answers, target, &[]), target);
    presences.zip(&of_target, |of_revert, of_target| {
        if of_revert.is_shown() || of_target.is_in_effect() {
            of_revert
        } else {
            Presence::Needless
        }
    })
}

impl Presence {
    /// In the order of their numbers.
    pub const ALL: [Self; 9] = [
        Self::Absent,
        Self::Needless,
        Self::Unknown,
        Self::Probable,
        Self::InOtherForm,
        Self::InForce,
        Self::InDoubt,
        Self::Reverted,
        Self::RevertedButInOtherForm,
    ];

    /// `own` is the status of the very change, where the release contains it. `any` counts its other forms too.
    fn of(own: Option<Status>, any: Status) -> Self {
        let has_it = any.answer.has_the_fix();
        match (own.map(|it| it.answer), any.reason) {
            (Some(Answer::No), _) if has_it => Self::RevertedButInOtherForm,
            (Some(_), _) if has_it => Self::InForce,
            (Some(_), _) if any.answer == Answer::No => Self::Reverted,
            (Some(_), _) => Self::InDoubt,
            (
                None,
                Reason::Listed(_)
                | Reason::ListedInSomeForm
                | Reason::ByKey(_, Answer::Yes)
                | Reason::Superseded(_),
            ) if has_it => Self::InOtherForm,
            (None, _) if has_it => Self::Probable,
            (None, Reason::OtherProduct) => Self::Needless,
            (None, _) if any.answer == Answer::No => Self::Absent,
            (None, _) => Self::Unknown,
        }
    }

    /// Whether the release or one of its ancestors has the change itself, reverted or not.
    fn contains(self) -> bool {
        matches!(
            self,
            Self::InForce | Self::InDoubt | Self::Reverted | Self::RevertedButInOtherForm
        )
    }

    fn is_shown(self) -> bool {
        self.contains() || self == Self::InOtherForm
    }

    fn is_in_effect(self) -> bool {
        self.is_shown() && self != Self::Reverted
    }
}

pub fn fate(start: Presence, target: Presence) -> Option<Fate> {
    use Presence::*;
    match (start, target) {
        (InForce, Absent) => Some(Fate::Missing),
        (InForce, Probable | Unknown | InDoubt) => Some(Fate::Unconfirmed),
        (InForce, Reverted) => Some(Fate::Reverted),
        (Absent | Needless, Probable) => Some(Fate::Added),
        _ if target.contains() && !start.contains() => Some(Fate::Added),
        _ => None,
    }
}

pub fn marks(start: Presence, target: Presence) -> Vec<Mark> {
    let of_start = match start {
        Presence::InOtherForm => Some(Mark::AlreadyBackported),
        Presence::Probable => Some(Mark::ProbablyHad),
        Presence::Unknown => Some(Mark::MayHaveHad),
        _ => None,
    };
    let of_target = match target {
        Presence::Probable if start != Presence::InForce => Some(Mark::ProbablyAdded),
        Presence::InDoubt => Some(Mark::InDoubt),
        Presence::Reverted => Some(Mark::Reverted),
        Presence::RevertedButInOtherForm => Some(Mark::LandedAgain),
        _ => None,
    };
    of_start.into_iter().chain(of_target).collect()
}

/// Whether an added change may take effect with this move. Only then is it an action.
pub fn is_news(start: Presence, target: Presence) -> bool {
    start != Presence::InOtherForm
        && matches!(
            target,
            Presence::InForce | Presence::InDoubt | Presence::Probable
        )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::answer::tests::answers;
    use crate::link::testing::{change, release};

    #[test]
    fn a_change_is_present_in_one_of_several_ways() {
        let answers = answers(
            "## 1.1.1\n- Revert #10: it leaks (#13)\n\
             ## 1.1.0\n### Changes since 1.0.0\n- Keep the basket (#10)\n\
             ## 1.0.1\n- Keep the basket (#12)\n## 1.0.0",
        );
        let archive = answers.archive();
        for (version, number, expected) in [
            ("1.0.0", 10, Presence::Absent),
            ("1.0.1", 10, Presence::InOtherForm),
            ("1.1.0", 10, Presence::InForce),
            ("1.1.1", 10, Presence::Reverted),
            ("1.0.0", 13, Presence::Needless),
            ("1.0.1", 13, Presence::Absent),
        ] {
            let change = change(&archive.changes, number);
            let found = presences(&Fix::of_change(&answers, change, &[]), change);
            let found = found.at(release(&archive.catalog, version));
            assert_eq!(found, expected, "#{number} in {version}");
        }
    }
}
