//! What the order of things suggests for a release that no evidence covers.
//!
//! Fixes land on the main line first, and are then copied to the branches. So a stream that branched off after a fix
//! shipped probably has it, even where its notes do not repeat it. One that branched off before does not, unless it
//! says so.

use super::Layer;
use super::listed::{evidence_of, is_on_branch};
use crate::answer::{Answer, Clock, Reason, Status};
use crate::link::{Archive, ChangeId, Evidence, EvidenceKind, ReleaseId, own_number};

/// When a change shipped, compared with the point where a stream branched off. Ordered from least to most likely to
/// contain the change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    After(Clock),
    Unknown,
    Before(Clock),
}

/// Infers a status wherever `known` is silent. Any one of `changes` counts as the fix.
pub fn fill(archive: &Archive, known: &Layer, changes: &[ChangeId]) -> Layer {
    let project = archive[changes[0]].project;
    let listings: Vec<_> = evidence_of(archive, changes).collect();
    let Some(first) = listings.iter().map(|(_, it)| it.release).min() else {
        return known.clone();
    };
    let mut layer = known.clone();
    let before_all = archive[project].release_range().start..first;
    layer.update(&[before_all], |it| {
        it.or(Some(Answer::No.because(Reason::Later(first))))
    });
    layer = layer.refine(
        archive.chronology.branch_points(project),
        |status| status.is_none(),
        |release, _| Some(by_order(archive, release, &listings)),
    );
    // A gap within a gap is named by the older one.
    for &gap in archive.chronology.after_gaps(project) {
        if may_hide(archive, gap, &listings) {
            let hidden = Answer::Unknown.because(Reason::BehindGap(gap));
            layer.update(archive.lineage.descendants(gap), |status| {
                match status?.reason {
                    Reason::Later(_) | Reason::ShippedAfter(..) => Some(hidden),
                    _ => status,
                }
            });
        }
    }
    for product in archive.lineage.products(project) {
        if listings
            .iter()
            .all(|(_, it)| !product.contains(&it.release))
        {
            let unrelated = Answer::Unknown.because(Reason::OtherProduct);
            layer.update(std::slice::from_ref(product), |_| Some(unrelated));
        }
    }
    layer
}

/// For a release that is newer than one of the listings.
pub fn by_order(
    archive: &Archive,
    release: ReleaseId,
    listings: &[(ChangeId, Evidence)],
) -> Status {
    let branch_point = main_line_release(archive, release);
    let later = listings
        .iter()
        .filter(|&&listing| is_later_in_own_line(archive, listing, release, branch_point));
    if let Some(first) = later.map(|(_, it)| it.release).min() {
        return Answer::No.because(Reason::Later(first));
    }
    let earlier = listings.iter().filter(|(_, it)| it.release <= release);
    let (order, listing) = earlier
        .map(|&(change, it)| (order(archive, change, it.release, branch_point), it.release))
        .max()
        .expect("the release is newer than a listing");
    match order {
        Order::After(clock) => Answer::No.because(Reason::ShippedAfter(clock, listing)),
        Order::Before(clock) => Answer::Likely.because(Reason::ShippedBefore(clock, listing)),
        Order::Unknown if is_on_branch(archive, listing) => {
            Answer::Unknown.because(Reason::Unordered(listing))
        }
        // Where a project shows no branches, the order of its versions is that of its releases.
        Order::Unknown => Answer::Likely.because(Reason::Unordered(listing)),
    }
}

/// Whether the release's own line calls the change new only after the release. A replay proves nothing. Nor does a
/// merge in another stream, which may bring again what a squash had brought, or the next major version, into which the
/// older one may have been merged with its notes.
fn is_later_in_own_line(
    archive: &Archive,
    (change, evidence): (ChangeId, Evidence),
    release: ReleaseId,
    branch_point: ReleaseId,
) -> bool {
    if evidence.release <= release || evidence.kind == EvidenceKind::Replayed {
        return false;
    }
    if archive[evidence.release].stream == archive[release].stream {
        return true;
    }
    let major = |id: ReleaseId| archive[id].version.numbers().first();
    let is_listed_again =
        archive[change].first_release <= release && major(evidence.release) != major(release);
    archive.lineage.descends(evidence.release, branch_point)
        && !evidence.kind.is_from_git()
        && !is_listed_again
}

/// The last release up to this one that came from the main line. A patch adds only what its notes list.
fn main_line_release(archive: &Archive, release: ReleaseId) -> ReleaseId {
    let Some(stream) = archive[release].stream else {
        return release;
    };
    let releases = &archive[stream].releases;
    let from_main_line =
        releases.partition_point(|&id| id <= release && !archive[id].version.is_patch());
    releases[from_main_line.saturating_sub(1)]
}

/// Whether a change that `listing` has shipped before `other` was made.
fn order(archive: &Archive, change: ChangeId, listing: ReleaseId, other: ReleaseId) -> Order {
    let (older, newer) = (&archive[listing], &archive[other]);
    if older.stream == newer.stream || newer.facts.unreleased {
        return Order::Before(Clock::Versions);
    }
    if older.facts.unreleased {
        return Order::After(Clock::Versions);
    }
    let moment = archive.chronology.moment(other);
    if older.facts.date.is_some() && older.facts.date <= moment.not_before {
        return Order::Before(Clock::Dates);
    }
    if older.facts.came_after(&newer.facts) {
        return Order::After(Clock::Dates);
    }
    match number_of(archive, change, listing).zip(moment.highest_number) {
        Some((own, highest)) if own <= highest => Order::Before(Clock::Numbers),
        Some(_) if moment.is_numbered => Order::After(Clock::Numbers),
        _ => Order::Unknown,
    }
}

/// A change with no number of its own is as late as the last one of its release.
fn number_of(archive: &Archive, change: ChangeId, listing: ReleaseId) -> Option<u64> {
    let moment = archive.chronology.moment(listing);
    match own_number(&archive[change], &archive[listing]) {
        None if moment.lists_a_number => moment.highest_number,
        number => number,
    }
}

/// Whether the lacking notes of `gap`, or of its predecessor, could have listed the fix.
pub fn may_hide(archive: &Archive, gap: ReleaseId, listings: &[(ChangeId, Evidence)]) -> bool {
    // What a release lists as new was in none of its ancestors, and in no earlier release of its stream.
    let is_listed_later = listings.iter().any(|(_, it)| {
        archive.lineage.descends(it.release, gap)
            || (it.release > gap && archive[it.release].stream == archive[gap].stream)
    });
    let is_younger = || {
        listings
            .iter()
            .all(|&(change, it)| matches!(order(archive, change, it.release, gap), Order::After(_)))
    };
    let is_seen_by_git = || {
        archive.lineage.gap(gap).is_none()
            && listings
                .iter()
                .any(|&(change, _)| archive.git_changes.of(change).is_some())
    };
    !(is_listed_later || is_younger() || is_seen_by_git())
}

#[cfg(test)]
mod tests {
    use crate::answer::Fix;
    use crate::answer::tests::answers;
    use crate::link::testing::{change, release};

    #[test]
    fn dates_decide_and_then_numbers() {
        for (opening, patch, expected) in [
            (
                "- 2024-03-01\n- b (#5)",
                "- 2024-02-01",
                "ShippedBefore(Dates",
            ),
            (
                "- 2024-03-01\n- b (#50)",
                "- 2024-04-01",
                "ShippedAfter(Dates",
            ),
            ("\n- b (#50)", "- 2024-04-01", "ShippedBefore(Numbers"),
            ("\n- b (#5)", "", "ShippedAfter(Numbers"),
            ("\n- b (acme/till#50)", "", "Unordered"),
            (
                "\n- b (#50)\n## 1.1.2\n- Keep the basket (#10)",
                "",
                "LaterInStream",
            ),
        ] {
            let answers = answers(&format!(
                "## 1.1.1 - 2030-01-01\n- c (#99)\n## 1.1.0 {opening}\n### Changes since 1.0.0\n\
                 ## 1.0.1 {patch}\n- Keep the basket (#10)\n## 1.0.0\n- a (#1)"
            ));
            let archive = answers.archive();
            let fix = Fix::of_change(&answers, change(&archive.changes, 10), &[]);
            for version in ["1.1.0", "1.1.1"] {
                let found = fix.status(release(&archive.catalog, version)).reason;
                assert!(
                    format!("{found:?}").starts_with(expected),
                    "{opening} {patch}: {found:?}"
                );
            }
        }
    }
}
