//! Puts a status into words. A reason never names the version that was asked about, so it holds for a whole run.

use compact_str::CompactString;
use smallvec::{SmallVec, smallvec};

use super::ReasonWording as Wording;
use super::sentence::Sentence;
use crate::answer::{Answer, Clock, Fix, InGit, Lacking, Listing, MAX_COMPARED, Reason, Status};
use crate::link::{Archive, ChangeId, Declared, EvidenceKind, ProjectId, ReleaseId};
use crate::model::text::{and_list, truncate};
use crate::model::version::Version;

const MAX_TITLE_CHARS: usize = 60;
/// How many upstreams a reason names.
const MAX_UPSTREAMS: usize = 4;

pub type Sentences = SmallVec<[Sentence<Wording>; 1]>;

/// The versions of the release's route are left out, since they differ from release to release within a run.
pub fn sentences(fix: &Fix, release: ReleaseId) -> Sentences {
    let archive = fix.archive();
    let (mut project, mut version) = (archive[release].project, &archive[release].version);
    let mut status = fix.status(release);
    let mut sentences = Sentences::new();
    for (_, id) in fix.steps_of_route(release) {
        let inner = fix.status_of_bundled(id);
        if status.answer == Answer::Partly && inner.answer == Answer::No {
            sentences.push(Wording::SomeParts.with(&[]));
        }
        (project, status) = (archive[id].project, inner);
        version = archive[id]
            .release
            .map_or(&archive[id].version, |it| &archive[it].version);
        sentences.push(Wording::Ships.with(&[&archive[project].title]));
    }
    sentences.extend(own_sentences(fix, project, version, status));
    sentences
}

/// For a status that no bundled version decides.
pub fn own_sentences(
    fix: &Fix,
    project: ProjectId,
    version: &Version,
    status: Status,
) -> Sentences {
    let archive = fix.archive();
    let name = |release: ReleaseId| archive[release].version.as_str();
    let with_status = |release: ReleaseId| archive[release].name_with_status();
    let only = match status.reason {
        Reason::Declared { .. } => return of_ranges(fix, project, version),
        Reason::Listed(listing) => return of_listing(archive, listing),
        Reason::Lacks(lacking) => {
            return of_lacking(archive, lacking, fix.sub_fixes(project).len());
        }
        Reason::DeclaredButReverted(it) => Wording::DeclaredButReverted.with(&[name(it)]),
        Reason::ListedInSomeForm => Wording::ListedInSomeForm.with(&[]),
        Reason::Reverted(it) => Wording::Reverted.with(&[name(it)]),
        Reason::RevertedInGit(it) => Wording::GitRevertedIn.with(&[name(it)]),
        Reason::RevertedElsewhere(it) => Wording::RevertedElsewhere.with(&[name(it)]),
        Reason::MayBeReverted(it) => Wording::MayBeReverted.with(&[name(it)]),
        Reason::LaterInStream(it) | Reason::Later(it) if is_shown_only_by_git(fix, it) => {
            Wording::GitLater.with(&[name(it)])
        }
        Reason::LaterInStream(it) | Reason::Later(it) => {
            Wording::ListedLater.with(&[&with_status(it)])
        }
        Reason::SummedUp(it) => Wording::SummedUp.with(&[name(it)]),
        Reason::Affected => Wording::Affected.with(&[]),
        Reason::AffectedAndFixed => Wording::AffectedAndFixed.with(&[]),
        Reason::WasAffected(it) => Wording::WasAffected.with(&[name(it)]),
        Reason::NamedInCommit if status.answer == Answer::Unknown => {
            Wording::NamedInCommitListedLater.with(&[])
        }
        Reason::NamedInCommit => Wording::NamedInCommit.with(&[]),
        Reason::FollowedUp(it) => Wording::FollowedUp.with(&[name(it)]),
        Reason::Git(InGit::Pending) if status.answer == Answer::Partly => {
            Wording::FollowedUpAfterTags.with(&[])
        }
        Reason::Git(shown) => of_git(archive, shown),
        Reason::ShippedAfter(clock, it) => {
            Wording::ShippedAfter.with(&[&with_status(it), by_clock(clock)])
        }
        Reason::Unordered(it) => Wording::Unordered.with(&[&with_status(it)]),
        Reason::ShippedBefore(Clock::Versions, it) => {
            Wording::ListedEarlier.with(&[&with_status(it)])
        }
        Reason::ShippedBefore(clock, it) => {
            Wording::ShippedBefore.with(&[&with_status(it), by_clock(clock)])
        }
        Reason::BehindGap(it) => {
            Wording::BehindGap.with(&[archive.lineage.gap(it).map_or(name(it), Version::as_str)])
        }
        Reason::Mentioned(it) => Wording::Mentioned.with(&[name(it)]),
        Reason::ByKey(issue, answer) => {
            Wording::ByKey.with(&[&archive[issue].label, answer.name()])
        }
        Reason::Superseded(change) => Wording::Superseded.with(&[
            name(archive[change].first_release),
            &quoted_title(archive, change),
        ]),
        Reason::OnlyABump(it) => Wording::OnlyABump.with(&[name(it)]),
        Reason::AfterRelease(it) => Wording::AfterRelease.with(&[name(it)]),
        Reason::OtherProduct => Wording::OtherProduct.with(&[]),
        Reason::OnlyMentioned => of_silence(fix).with(&[]),
        Reason::Bundled { .. } | Reason::NotBundled => {
            let sources = fix.sources().take(MAX_UPSTREAMS);
            let titles: Vec<_> = sources.map(|it| archive[it].title.as_str()).collect();
            Wording::NotBundled.with(&[&and_list(&titles)])
        }
        Reason::NotInArchive => Wording::NotInArchive.with(&[]),
    };
    smallvec![only]
}

fn of_silence(fix: &Fix) -> Wording {
    match fix.issue.map(|id| &fix.archive()[id]) {
        Some(issue) if issue.is_withdrawn() => Wording::Withdrawn,
        Some(issue) if issue.vulnerability.is_some() => Wording::NoRange,
        _ => Wording::OnlyMentioned,
    }
}

fn is_shown_only_by_git(fix: &Fix, release: ReleaseId) -> bool {
    let archive = fix.archive();
    let forms = fix
        .sub_fixes(archive[release].project)
        .iter()
        .flat_map(|it| &it.forms);
    forms
        .filter_map(|form| archive.evidence.in_release(form.change, release))
        .all(|it| it.kind.is_from_git())
}

fn of_listing(archive: &Archive, listing: Listing) -> Sentences {
    let version = archive[listing.release].version.as_str();
    let pull_request = archive[listing.change].pull_request.as_ref();
    let number = pull_request.map(|item| CompactString::from_iter([" (", &item.label(), ")"]));
    let number = number.as_deref().unwrap_or_default();
    let either = |stated: Wording, inferred: Wording| match listing.join {
        Some(join) => inferred.with(&[version, number, join.sign()]),
        None => stated.with(&[version, number]),
    };
    let evidence = archive.evidence.in_release(listing.change, listing.release);
    let mut sentences: Sentences =
        smallvec![match evidence.expect("a listing has evidence").kind {
            EvidenceKind::Listed | EvidenceKind::Replayed | EvidenceKind::Shared => {
                either(Wording::Lists, Wording::ListsInferred)
            }
            EvidenceKind::Declared => Wording::DeclaredFixed.with(&[version]),
            EvidenceKind::Merged => either(Wording::GitMerged, Wording::GitMergedInferred),
            EvidenceKind::Copied => either(Wording::GitCopied, Wording::GitCopiedInferred),
        }];
    if let Some(exit) = listing.guess
        && let Some(parent) = archive.lineage.parent(exit)
    {
        let versions = [exit, parent].map(|id| archive[id].version.as_str());
        sentences.push(Wording::GuessedPredecessor.with(&versions));
    }
    sentences
}

fn of_lacking(archive: &Archive, lacking: Lacking, all: usize) -> Sentences {
    let count = lacking.count as usize;
    let named = lacking.named.into_iter().flatten();
    let mut names: Vec<_> = named.map(|change| sub_fix_name(archive, change)).collect();
    if count > names.len() {
        names.push(format!("{} more", count - names.len()));
    }
    let (present, whole) = ((all - count).to_string(), all.to_string());
    let mut sentences: Sentences =
        smallvec![Wording::Lacks.with(&[&present, &whole, &and_list(&names)])];
    if all > MAX_COMPARED {
        sentences.push(Wording::TooManyToCompare.with(&[]));
    }
    sentences
}

/// "acme/till#12 in till". Of several components, only the first is named.
fn sub_fix_name(archive: &Archive, change: ChangeId) -> String {
    let pull_request = archive[change].pull_request.as_ref();
    let own = pull_request.map_or_else(|| quoted_title(archive, change), ToString::to_string);
    match archive.components.names_of_change(change).first() {
        Some(component) => format!("{own} in {component}"),
        None => own,
    }
}

fn quoted_title(archive: &Archive, change: ChangeId) -> String {
    format!(
        "“{}”",
        truncate(archive[change].wording.first_line(), MAX_TITLE_CHARS)
    )
}

fn of_git(archive: &Archive, shown: InGit) -> Sentence<Wording> {
    match shown {
        InGit::Merged => Wording::GitMerged.with(&["its tag", ""]),
        InGit::Copied => Wording::GitCopied.with(&["its tag", ""]),
        InGit::Reverted => Wording::GitReverted.with(&[]),
        InGit::MayBeReverted => Wording::GitMayBeReverted.with(&[]),
        InGit::Later(it) => Wording::GitLater.with(&[archive[it].version.as_str()]),
        InGit::Pending => Wording::GitPending.with(&[]),
        InGit::NoCopy => Wording::GitNoCopy.with(&[]),
        InGit::NoTag => Wording::GitNoTag.with(&[]),
    }
}

fn by_clock(clock: Clock) -> &'static str {
    match clock {
        Clock::Dates => ", by their dates",
        Clock::Numbers => ", by the numbers of their pull requests",
        Clock::Versions => "",
    }
}

fn of_ranges(fix: &Fix, project: ProjectId, version: &Version) -> Sentences {
    let ranges = fix.ranges(project).expect("ranges gave the status");
    let mut sentences: Sentences = smallvec![match ranges
        .declare(version)
        .expect("they speak of the version")
    {
        Declared::Fixed(it) => Wording::DeclaredFixed.with(&[it.as_str()]),
        Declared::Affected(range) => Wording::DeclaredAffected.with(&[&range.to_string()]),
        Declared::FixedLater(it) => Wording::DeclaredFixedLater.with(&[it.as_str()]),
        Declared::Contradictory(it) => Wording::DeclaredBoth.with(&[it.as_str()]),
        Declared::Disputed(it) => Wording::DeclaredButDisputed.with(&[it.as_str()]),
        Declared::Unaffected(it) => Wording::OutsideRanges.with(&[it.as_str()]),
        Declared::AfterLastAffected(it) => Wording::AfterLastAffected.with(&[it.as_str()]),
        Declared::BeforeIntroduced(it) => Wording::BeforeIntroduced.with(&[it.as_str()]),
        Declared::AfterAll(it) => Wording::AfterAllRanges.with(&[it.as_str()]),
    }];
    if ranges.is_incomplete {
        sentences.push(Wording::IncompleteRanges.with(&[]));
    }
    sentences
}
