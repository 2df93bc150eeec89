//! Judges one release alone, by walking up its ancestors. It is slow, and knows nothing of runs or ranks. With the
//! maps it shares only the sorting of changes into sub-fixes, and the rules that compare two dates or numbers.

use crate::answer::sources::inferred::{by_order, may_hide};
use crate::answer::sources::listed::{after_a_guess, evidence_of};
use crate::answer::sources::notes::{effective_revert, is_held_in_git, reverted_for_good};
use crate::answer::sub_fixes::SubFix;
use crate::answer::{Answer, Fix, Reason};
use crate::link::{Archive, Bump, ChangeId, Declared, EventKind, EvidenceKind, ReleaseId};

pub struct Oracle<'a>(pub &'a Archive);

#[derive(Clone, Copy)]
pub struct Judged {
    pub answer: Answer,
    /// Whether the release's own line shows it.
    is_shown: bool,
    /// The release that reverts it.
    reverted_in: Option<ReleaseId>,
}

fn inferred(answer: Answer) -> Judged {
    Judged {
        answer,
        is_shown: false,
        reverted_in: None,
    }
}

fn shown(answer: Answer) -> Judged {
    Judged {
        is_shown: true,
        ..inferred(answer)
    }
}

impl Oracle<'_> {
    pub fn issue(&self, fix: &Fix, release: ReleaseId) -> Answer {
        let (archive, project) = (self.0, self.0[release].project);
        if let Some(id) = archive.bundles.versions_in(release).next() {
            return archive[id].release.map_or_else(
                || fix.status_of_bundled(id).answer,
                |it| self.issue(fix, it),
            );
        }
        let all: Vec<_> = fix
            .sub_fixes(project)
            .iter()
            .map(|it| self.sub_fix(it, release))
            .collect();
        let weakest = all
            .iter()
            .copied()
            .min_by_key(|it| it.answer)
            .unwrap_or(inferred(Answer::Unknown));
        let is_mixed =
            !weakest.answer.has_the_fix() && all.iter().any(|it| it.answer.has_the_fix());
        let notes = if is_mixed {
            shown(Answer::Partly)
        } else {
            weakest
        };
        let is_unclear = |&mention: &ReleaseId| {
            let is_denied_by_order = |id| match self.denial(fix, id) {
                Some(Reason::Later(listing)) => !archive.lineage.descends(listing, mention),
                reason => reason.is_some(),
            };
            archive.lineage.descends(release, mention)
                && is_denied_by_order(mention)
                && is_denied_by_order(release)
        };
        let mut mentions = fix.issue.iter().flat_map(|&it| &archive[it].mentions);
        let notes = if mentions.any(is_unclear) {
            inferred(Answer::Unknown)
        } else {
            notes
        };
        let Some(ranges) = fix.ranges(project) else {
            return notes.answer;
        };
        let is_cleared = |it: ReleaseId| {
            matches!(
                ranges.declare(&archive[it].version),
                Some(Declared::Fixed(_) | Declared::Unaffected(_))
            )
        };
        let is_news_to_the_advisory = |&reverting: &ReleaseId| {
            let version = &archive[reverting].version;
            is_cleared(reverting)
                && !ranges
                    .fixed
                    .iter()
                    .any(|it| it.series() == version.series() && it >= version)
        };
        match ranges.declare(&archive[release].version) {
            _ if is_cleared(release) && notes.reverted_in.iter().any(is_news_to_the_advisory) => {
                Answer::Unknown
            }
            _ if is_cleared(release) => Answer::Yes,
            Some(Declared::Affected(_) | Declared::FixedLater(_)) => Answer::No,
            Some(Declared::BeforeIntroduced(_)) if notes.answer == Answer::Yes => Answer::Yes,
            Some(
                Declared::BeforeIntroduced(_) | Declared::Contradictory(_) | Declared::Disputed(_),
            ) => Answer::Unknown,
            Some(_) if notes.answer == Answer::Unknown && !notes.is_shown => Answer::Likely,
            _ => notes.answer,
        }
    }

    /// What the order of things says, where that alone denies a release every sub-fix.
    fn denial(&self, fix: &Fix, release: ReleaseId) -> Option<Reason> {
        let sub_fixes = fix.sub_fixes(self.0[release].project).iter();
        let judged: Vec<_> = sub_fixes
            .map(|it| (self.sub_fix(it, release), it))
            .collect();
        let (weakest, sub_fix) = judged.iter().min_by_key(|it| it.0.answer)?;
        let is_denied = weakest.answer == Answer::No
            && !weakest.is_shown
            && judged.iter().all(|it| !it.0.answer.has_the_fix());
        is_denied.then(|| self.order(&sub_fix.changes(), release))
    }

    pub fn sub_fix(&self, sub_fix: &SubFix, release: ReleaseId) -> Judged {
        let (archive, changes) = (self.0, sub_fix.changes());
        let listed_later = self.listed_later(&sub_fix.stated_changes(), release);
        let forms = sub_fix
            .forms
            .iter()
            .filter(|it| it.join.is_none() || listed_later.is_none());
        let judged = forms.filter_map(|form| {
            let mut own = self.change(form.change, release)?;
            if own.answer.has_the_fix() && self.may_have_a_revert(form.change, release) {
                own = shown(Answer::Unknown);
            }
            if form.join.is_some_and(|it| !it.is_proof()) {
                own.answer = own.answer.min(Answer::Likely);
            }
            Some(own)
        });
        if let Some(best) = judged.rev().max_by_key(|it| it.answer).or(listed_later) {
            return best;
        }
        match self.order(&changes, release) {
            Reason::Later(it) if it > archive[changes[0]].first_release => {
                self.by_series(changes[0], release, false)
            }
            Reason::ShippedAfter(..) => self.by_series(changes[0], release, true),
            Reason::Later(_) => inferred(Answer::No),
            Reason::BehindGap(_) | Reason::OnlyMentioned => inferred(Answer::Unknown),
            _ if reverted_for_good(archive, &changes).is_some() => shown(Answer::Unknown),
            _ => inferred(
                by_order(
                    archive,
                    release,
                    &Vec::from_iter(evidence_of(archive, &changes)),
                )
                .answer,
            ),
        }
    }

    /// `None` where neither the release nor an ancestor has the very change.
    fn change(&self, change: ChangeId, release: ReleaseId) -> Option<Judged> {
        let (archive, lineage) = (self.0, &self.0.lineage);
        let reaching = archive
            .evidence
            .of(change)
            .iter()
            .filter(|&&it| archive.evidence.reaches(it, change, release, lineage));
        let answers = reaching.map(|evidence| {
            let stream = archive[evidence.release].stream;
            let way = lineage
                .ancestry(release)
                .take_while(|&id| id != evidence.release);
            let leaves = |&id: &ReleaseId| {
                archive[id].stream != stream
                    && lineage
                        .parent(id)
                        .is_some_and(|it| archive[it].stream == stream)
            };
            let guess = way.filter(leaves).find(|&id| lineage.is_guessed(id));
            guess.map_or(Answer::Yes, |exit| {
                after_a_guess(archive, evidence.release, exit)
            })
        });
        let mut judged = shown(answers.max()?);
        let in_force = judged;
        let reverted = |it| Judged {
            reverted_in: Some(it),
            ..shown(Answer::No)
        };
        for event in archive
            .evidence
            .events(change)
            .iter()
            .filter(|it| lineage.descends(release, it.release))
        {
            judged = match event.kind {
                EventKind::Reverted => reverted(event.release),
                EventKind::MayBeReverted if judged.answer.has_the_fix() => shown(Answer::Unknown),
                EventKind::Restored => in_force,
                _ => judged,
            };
        }
        let mut reverts = archive.reverts.of(change).iter();
        let revert = reverts.rfind(|&&it| {
            self.change(it, release)
                .is_some_and(|it| it.answer != Answer::No)
        });
        Some(revert.map_or(judged, |&it| reverted(archive[it].first_release)))
    }

    fn listed_later(&self, changes: &[ChangeId], release: ReleaseId) -> Option<Judged> {
        let archive = self.0;
        let in_stream = evidence_of(archive, changes).filter(|(_, it)| {
            it.kind != EvidenceKind::Replayed
                && archive[it.release].stream == archive[release].stream
        });
        let (listing, change) = in_stream
            .map(|(change, it)| (it.release, change))
            .min()
            .filter(|it| it.0 > release)?;
        let is_summed_up = !archive[release].has_notes()
            && archive[release]
                .version
                .has_numbers_of(&archive[listing].version)
            && archive.git_changes.of(change).is_none();
        Some(if is_summed_up {
            inferred(Answer::Unknown)
        } else {
            shown(Answer::No)
        })
    }

    /// What the order of things says, where nothing shows the changes.
    fn order(&self, changes: &[ChangeId], release: ReleaseId) -> Reason {
        let archive = self.0;
        let listings: Vec<_> = evidence_of(archive, changes).collect();
        let reason = match listings.iter().map(|(_, it)| it.release).min() {
            None => return Reason::OnlyMentioned,
            Some(first) if first > release => Reason::Later(first),
            Some(_) => by_order(archive, release, &listings).reason,
        };
        let gaps = archive.chronology.after_gaps(archive[release].project);
        let gap = archive
            .lineage
            .ancestry(release)
            .find(|id| gaps.contains(id) && may_hide(archive, *id, &listings));
        match (reason, gap) {
            (Reason::Later(_) | Reason::ShippedAfter(..), Some(gap)) => Reason::BehindGap(gap),
            _ => reason,
        }
    }

    fn may_have_a_revert(&self, change: ChangeId, release: ReleaseId) -> bool {
        effective_revert(self.0, change).is_some_and(|revert| {
            let reverts: Vec<_> = self.0.backports.family(revert).collect();
            self.listed_later(&reverts, release).is_none()
                && matches!(
                    self.order(&reverts, release),
                    Reason::ShippedBefore(..) | Reason::Unordered(_)
                )
                && !is_held_in_git(self.0, release, change)
        })
    }

    fn by_series(&self, change: ChangeId, release: ReleaseId, is_by_dates: bool) -> Judged {
        let archive = self.0;
        let bump = |id: ChangeId| Bump::of(archive[id].entry.first_line()).map(|it| it.version);
        let stands_in = |&later: &ChangeId| {
            let listing = archive[later].first_release;
            archive.lineage.descends(release, listing)
                && archive[listing].stream != archive[archive[change].first_release].stream
                && bump(later) >= bump(change)
        };
        inferred(
            match (
                archive.series.after(change).any(|it| stands_in(&it)),
                bump(change),
            ) {
                (true, Some(_)) => Answer::Likely,
                (true, None) => Answer::Unknown,
                (false, Some(_)) if is_by_dates => Answer::Unknown,
                (false, _) => Answer::No,
            },
        )
    }
}
