//! What a project's own notes and history say of a whole fix: of each sub-fix, and then of them all.

use super::{Layer, git, inferred, listed, silent, superseded};
use crate::answer::sub_fixes::{Form, SubFix};
use crate::answer::{Answer, Lacking, Listing, Reason, Runs, Status};
use crate::link::{Archive, ChangeId, EventKind, Id, ProjectId, ReleaseId};

/// A reason names a form only if it is among this many. Each that is named is a run of its own, in the map of each.
const MAX_NAMED_FORMS: usize = 40;

/// A release has the fix if it has every sub-fix.
pub fn sub_fixes(archive: &Archive, project: ProjectId, sub_fixes: &[SubFix]) -> Layer {
    if let [only] = sub_fixes {
        return sub_fix(archive, only);
    }
    let tallies: Vec<_> = sub_fixes
        .iter()
        .map(|it| sub_fix(archive, it).map(|status| Some(Tally::of(status?, it.forms[0].change))))
        .collect();
    match Runs::reduce(&tallies, &|a, b| Some(a?.add(b?))) {
        Some(all) => all.map(|tally| Some(tally?.status(sub_fixes.len()))),
        None => silent(archive, project),
    }
}

/// The statuses of several sub-fixes in one release.
#[derive(Clone, Copy, PartialEq)]
struct Tally {
    /// The least certain one. On a tie, the one that shipped last.
    weakest: Status,
    lacking: Lacking,
}

impl Tally {
    fn of(status: Status, change: ChangeId) -> Self {
        let mut lacking = Lacking::default();
        if !status.answer.has_the_fix() {
            lacking.count = 1;
            lacking.named[0] = Some(change);
        }
        Self {
            weakest: status,
            lacking,
        }
    }

    fn add(self, other: Self) -> Self {
        let certainty = |status: Status| (status.answer, std::cmp::Reverse(listed_in(status)));
        let mut names = self
            .lacking
            .named
            .into_iter()
            .chain(other.lacking.named)
            .flatten();
        Self {
            weakest: std::cmp::min_by_key(self.weakest, other.weakest, |&it| certainty(it)),
            lacking: Lacking {
                count: self.lacking.count + other.lacking.count,
                named: std::array::from_fn(|_| names.next()),
            },
        }
    }

    fn status(self, sub_fix_count: usize) -> Status {
        if (1..sub_fix_count).contains(&(self.lacking.count as usize)) {
            Answer::Partly.because(Reason::Lacks(self.lacking))
        } else {
            self.weakest
        }
    }
}

fn listed_in(status: Status) -> Option<ReleaseId> {
    status.listing().map(|it| it.release)
}

/// A release has a sub-fix if it has any one form of it.
pub fn sub_fix(archive: &Archive, sub_fix: &SubFix) -> Layer {
    let later = listed::later_in_stream(archive, &sub_fix.stated_changes());
    let mut forms: Vec<_> = sub_fix
        .forms
        .iter()
        .map(|&it| form(archive, it, &later))
        .collect();
    for layer in forms.iter_mut().skip(MAX_NAMED_FORMS) {
        let unnamed = Answer::Yes.because(Reason::ListedInSomeForm);
        *layer = layer.map(|status| {
            status.map(|it| {
                if it.answer == Answer::Yes {
                    unnamed
                } else {
                    it
                }
            })
        });
    }
    let shown = Runs::reduce(&forms, &best_form).expect("a sub-fix has a form");
    let changes = sub_fix.changes();
    let layer = inferred::fill(archive, &shown.zip(&later, Option::or), &changes);
    let layer = superseded::by_series(archive, changes[0], layer);
    let layer = git::with_pending(archive, layer, changes[0]);
    match reverted_for_good(archive, &changes) {
        // What an older stream took back, a newer one may not have kept either.
        Some(reverting) => layer.map(|status| match status?.reason {
            Reason::ShippedBefore(..) | Reason::Unordered(_) => Some(reverted_elsewhere(reverting)),
            _ => status,
        }),
        None => layer,
    }
}

/// The surest one. On a tie, the one that needs no inferred join, and then the one that is listed last.
pub fn best_form(a: Option<Status>, b: Option<Status>) -> Option<Status> {
    let merit = |status: Option<Status>| {
        status.map(|it| {
            (
                it.answer,
                it.listing().map(|it| (it.join.is_none(), it.release)),
            )
        })
    };
    if merit(b) > merit(a) { b } else { a }
}

/// A form that is only inferred to be the fix gives way where the stream lists the fix itself `later`.
fn form(archive: &Archive, form: Form, later: &Layer) -> Layer {
    let layer = with_reverts_elsewhere(archive, form.change, listed::change(archive, form.change));
    let Some(join) = form.join else {
        return layer;
    };
    let ceiling = if join.is_proof() {
        Answer::Yes
    } else {
        Answer::Likely
    };
    layer.zip(later, |status, later| match (status?.listing(), later) {
        (_, Some(_)) => None,
        (Some(listing), None) => {
            let reason = Reason::Listed(Listing {
                join: Some(join),
                ..listing
            });
            Some(status?.answer.min(ceiling).because(reason))
        }
        (None, None) => status,
    })
}

/// A release that holds the change may also hold a revert from an older branch, unless git shows otherwise.
fn with_reverts_elsewhere(archive: &Archive, change: ChangeId, layer: Layer) -> Layer {
    let Some(revert) = effective_revert(archive, change) else {
        return layer;
    };
    let project = archive[change].project;
    let reverts: Vec<_> = archive.backports.family(revert).collect();
    let reverting = archive[revert].first_release;
    let doubts = inferred::fill(
        archive,
        &listed::later_in_stream(archive, &reverts),
        &reverts,
    )
    .refine(
        archive.chronology.branch_points(project),
        |status| {
            status.is_some_and(|it| {
                matches!(it.reason, Reason::ShippedBefore(..) | Reason::Unordered(_))
            })
        },
        |release, _| {
            (!is_held_in_git(archive, release, change)).then_some(reverted_elsewhere(reverting))
        },
    );
    layer.zip(&doubts, |status, doubt| {
        let is_doubted =
            status?.answer.has_the_fix() && doubt == Some(reverted_elsewhere(reverting));
        if is_doubted { doubt } else { status }
    })
}

fn reverted_elsewhere(reverting: ReleaseId) -> Status {
    Answer::Unknown.because(Reason::RevertedElsewhere(reverting))
}

/// A revert of the change that nothing undoes.
pub fn effective_revert(archive: &Archive, change: ChangeId) -> Option<ChangeId> {
    let mut reverts = archive.reverts.of(change).iter().copied();
    reverts.find(|&revert| archive.reverts.chain_from(revert).count() % 2 == 1)
}

/// Where every one of the changes is reverted and none is restored, the release that reverts the first.
pub fn reverted_for_good(archive: &Archive, changes: &[ChangeId]) -> Option<ReleaseId> {
    let reverting = |&change: &ChangeId| {
        if let Some(revert) = effective_revert(archive, change) {
            return Some(archive[revert].first_release);
        }
        let events = archive.evidence.events(change);
        let last = events.iter().rfind(|it| it.kind != EventKind::Dropped)?;
        (last.kind != EventKind::Restored).then_some(last.release)
    };
    reverting(&changes[0]).filter(|_| changes.iter().all(|it| reverting(it).is_some()))
}

/// Whether git shows the change in force where the release's line last branched off.
pub fn is_held_in_git(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    let Some(git_change) = archive.git_changes.of(change) else {
        return false;
    };
    let branch_point = archive
        .chronology
        .last_branch_point(archive[release].project, release);
    let tag = archive
        .lineage
        .ancestry(branch_point)
        .find_map(|id| archive.catalog.git_tag(id));
    tag.is_some_and(|(history, tag)| history.state(tag, git_change).is_held())
}

/// A line that names an issue in words that are not understood may be its fix. So the order of things alone does not
/// deny the fix to that release, or to those that follow from it, unless their own line lists the fix later.
pub fn with_mentions(archive: &Archive, mut layer: Layer, mentions: &[ReleaseId]) -> Layer {
    for &mention in mentions {
        let is_denied_by_order = |status: Status| match status.reason {
            Reason::Later(listing) => !archive.lineage.descends(listing, mention),
            reason => matches!(reason, Reason::ShippedAfter(..)),
        };
        if layer.at(mention).is_some_and(is_denied_by_order) {
            let unclear = Some(Answer::Unknown.because(Reason::Mentioned(mention)));
            let descendants = archive.lineage.descendants(mention);
            layer.update(descendants, |it| {
                if it.is_some_and(is_denied_by_order) {
                    unclear
                } else {
                    it
                }
            });
        }
    }
    layer
}

/// Notes that call a release affected outweigh a fix that it had by then, also in all that follow from it.
pub fn with_warnings(archive: &Archive, layer: Layer, warnings: &[ReleaseId]) -> Layer {
    let is_fixed = |status: Option<Status>| status.is_some_and(|it| it.answer == Answer::Yes);
    let Some(&first) = warnings.first() else {
        return layer;
    };
    let mut last_warnings = Runs::new(archive[archive[first].project].release_range(), None);
    for &warning in warnings {
        last_warnings.update(archive.lineage.descendants(warning), |_| Some(warning));
    }
    let mut warned = layer.zip(&last_warnings, |status, warning| match (status, warning) {
        (_, None) => status,
        (Some(it), _) if matches!(it.answer, Answer::No | Answer::Partly) => status,
        (_, Some(warning)) if is_fixed(status) && !is_fixed(layer.at(warning)) => status,
        (_, Some(warning)) => Some(Answer::Unknown.because(Reason::WasAffected(warning))),
    });
    for &warning in warnings {
        let status = if is_fixed(layer.at(warning)) {
            Answer::Unknown.because(Reason::AffectedAndFixed)
        } else {
            Answer::No.because(Reason::Affected)
        };
        warned.update(&[warning..warning.next()], |_| Some(status));
    }
    warned
}
