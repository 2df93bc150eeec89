//! What the order of things suggests for a release that no evidence covers.
//!
//! Fixes land on the main line first, and are then copied to the branches. So a stream that was cut after a fix
//! shipped probably has it, even where its notes do not repeat it. One that was cut before does not, unless it says so.

use super::holding::compared_advisories;
use crate::link::{Archive, ChangeId, Declared, Evidence, EvidenceKind, ReleaseId, own_number};

/// In order of hope. Each names the release that lists the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presumption {
    /// No older release has it, or the release's own line lists it only later.
    CameLater(ReleaseId),
    /// An older stream got it after this one was cut.
    ShippedAfter(Clock, ReleaseId),
    /// An older stream has it, and nothing shows when.
    Unordered(ReleaseId),
    ShippedBefore(Clock, ReleaseId),
}

/// What shows which of two things came first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clock {
    /// Both are in one stream, or one is still to come.
    Versions,
    Numbers,
    Dates,
}

impl Presumption {
    pub fn rules_it_out(self) -> bool {
        matches!(self, Self::CameLater(_) | Self::ShippedAfter(..))
    }
}

/// Any one of `forms` counts as the change. They are of the release's project, and there is at least one.
pub fn presumption(
    archive: &Archive,
    release: ReleaseId,
    forms: impl Iterator<Item = ChangeId>,
) -> Presumption {
    let cut = cut_of(archive, release);
    let (mut best, mut first_newer, mut first_in_own_line) = (None, None, None);
    for form in forms {
        for &Evidence {
            release: listing,
            kind,
            ..
        } in archive.evidence.of(form)
        {
            if listing <= release {
                best = best.max(Some(order(archive, form, listing, cut)));
                continue;
            }
            first_newer = earlier(first_newer, listing);
            let is_in_own_line = archive[listing].stream == archive[release].stream
                || archive.lineage.descends(listing, cut);
            if is_in_own_line && kind != EvidenceKind::Replayed {
                first_in_own_line = earlier(first_in_own_line, listing);
            }
        }
    }
    match (best, first_in_own_line) {
        (None, _) => Presumption::CameLater(first_newer.expect("every change has evidence")),
        (Some(_), Some(later)) => Presumption::CameLater(later),
        (Some(best), None) => best,
    }
}

fn earlier(known: Option<ReleaseId>, other: ReleaseId) -> Option<ReleaseId> {
    Some(known.map_or(other, |known| known.min(other)))
}

/// The last release up to this one that came from the main line. A patch adds only what its notes list.
fn cut_of(archive: &Archive, release: ReleaseId) -> ReleaseId {
    let Some(stream) = archive[release].stream else {
        return release;
    };
    let releases = &archive[stream].releases;
    let from_main_line =
        releases.partition_point(|&id| id <= release && !archive[id].version.is_patch());
    releases[from_main_line.saturating_sub(1)]
}

/// Whether a change that `listing` has shipped before `cut` was made.
pub(super) fn order(
    archive: &Archive,
    change: ChangeId,
    listing: ReleaseId,
    cut: ReleaseId,
) -> Presumption {
    let (older, newer) = (&archive[listing], &archive[cut]);
    if older.stream == newer.stream || newer.facts.unreleased {
        return Presumption::ShippedBefore(Clock::Versions, listing);
    }
    if older.facts.unreleased {
        return Presumption::ShippedAfter(Clock::Versions, listing);
    }
    let moment = archive.chronology.moment(cut);
    if older.facts.date.is_some() && older.facts.date <= moment.not_before {
        return Presumption::ShippedBefore(Clock::Dates, listing);
    }
    if older.facts.came_after(&newer.facts) {
        return Presumption::ShippedAfter(Clock::Dates, listing);
    }
    match number_of(archive, change, listing).zip(moment.highest_number) {
        Some((own, highest)) if own <= highest => {
            Presumption::ShippedBefore(Clock::Numbers, listing)
        }
        Some(_) if moment.is_numbered => Presumption::ShippedAfter(Clock::Numbers, listing),
        _ => Presumption::Unordered(listing),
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

/// Whether every release that follows from one with this presumption has the same, where no later one lists the change.
pub(super) fn is_lasting(archive: &Archive, presumption: Presumption) -> bool {
    match presumption {
        Presumption::ShippedBefore(Clock::Dates, _) => true,
        Presumption::ShippedBefore(Clock::Numbers, listing) => {
            archive[listing].facts.date.is_none()
        }
        _ => false,
    }
}

/// Whether an advisory that the change fixes calls the release affected.
pub(super) fn is_declared_open(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    let release = &archive[release];
    let mut ranges = compared_advisories(archive, change)
        .filter_map(|issue| archive.ranges.of(issue, release.project));
    ranges.any(|it| {
        matches!(
            it.declare(&release.version),
            Some(Declared::Affected(_) | Declared::FixedLater(_))
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{archive, change, release};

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
                "CameLater",
            ),
        ] {
            let archive = archive(&format!(
                "## 1.1.1 - 2030-01-01\n- c (#99)\n## 1.1.0 {opening}\n### Changes since 1.0.0\n\
                 ## 1.0.1 {patch}\n- Keep the basket (#10)\n## 1.0.0\n- a (#1)"
            ));
            for version in ["1.1.0", "1.1.1"] {
                let forms = [change(&archive.changes, 10)].into_iter();
                let found = presumption(&archive, release(&archive.catalog, version), forms);
                assert!(
                    format!("{found:?}").starts_with(expected),
                    "{opening} {patch}: {found:?}"
                );
            }
        }
    }
}
