//! Puts a status into words. A reason never names the version that was asked about, so it holds for a whole run.

use compact_str::CompactString;
use smallvec::{SmallVec, smallvec};

use super::{Words, say};
use crate::answer::{Answer, Clock, Fix, InGit, Lacking, Listing, MAX_COMPARED, Reason, Status};
use crate::link::{
    Archive, BackportReason, ChangeId, Declared, EvidenceKind, ProjectId, ReleaseId,
};
use crate::model::text::truncate;
use crate::model::version::Version;

const MAX_TITLE_CHARS: usize = 60;
/// How many upstreams a reason names.
const MAX_UPSTREAMS: usize = 4;

pub type Sentences = SmallVec<[Sentence; 1]>;

/// The key of a reason, and the value for each of its placeholders.
#[derive(Debug, PartialEq)]
pub struct Sentence {
    pub key: &'static str,
    pub values: SmallVec<[(&'static str, CompactString); 3]>,
}

macro_rules! sentence {
    ($key:expr $(, $name:ident = $value:expr)*) => {
        Sentence { key: $key, values: smallvec![$((stringify!($name), CompactString::new(&$value))),*] }
    };
}

/// The versions of the release's route are left out, since they differ from release to release within a run.
pub fn sentences(words: &Words, fix: &Fix, release: ReleaseId) -> Sentences {
    let archive = fix.archive();
    let (mut project, mut version) = (archive[release].project, &archive[release].version);
    let mut status = fix.status(release);
    let mut sentences = Sentences::new();
    for (_, id) in fix.steps_of_route(release) {
        let inner = fix.status_of_bundled(id);
        if status.answer == Answer::Partly && inner.answer == Answer::No {
            sentences.push(sentence!("reason.some_parts"));
        }
        (project, status) = (archive[id].project, inner);
        version = archive[id]
            .release
            .map_or(&archive[id].version, |it| &archive[it].version);
        sentences.push(sentence!("reason.ships", project = archive[project].title));
    }
    sentences.extend(own_sentences(words, fix, project, version, status));
    sentences
}

/// For a status that no bundled version decides.
pub fn own_sentences(
    words: &Words,
    fix: &Fix,
    project: ProjectId,
    version: &Version,
    status: Status,
) -> Sentences {
    let archive = fix.archive();
    let name = |release: ReleaseId| archive[release].version.as_str();
    let with_status = |release: ReleaseId| words.version_with_status(&archive[release]);
    let only = match status.reason {
        Reason::Declared { .. } => return of_ranges(words, fix, project, version),
        Reason::Listed(listing) => return of_listing(words, archive, listing),
        Reason::Lacks(lacking) => {
            return of_lacking(words, archive, lacking, fix.sub_fixes(project).len());
        }
        Reason::DeclaredButReverted(it) => {
            sentence!("reason.declared_but_reverted", version = name(it))
        }
        Reason::ListedInSomeForm => sentence!("reason.listed_in_some_form"),
        Reason::Reverted(it) => sentence!("reason.reverted", version = name(it)),
        Reason::RevertedInGit(it) => sentence!("reason.git_reverted_in", version = name(it)),
        Reason::RevertedElsewhere(it) => sentence!("reason.reverted_elsewhere", version = name(it)),
        Reason::MayBeReverted(it) => sentence!("reason.may_be_reverted", version = name(it)),
        Reason::LaterInStream(it) | Reason::Later(it) if is_shown_only_by_git(fix, it) => {
            sentence!("reason.git_later", version = name(it))
        }
        Reason::LaterInStream(it) | Reason::Later(it) => {
            sentence!("reason.listed_later", version = with_status(it))
        }
        Reason::SummedUp(it) => sentence!("reason.summed_up", version = name(it)),
        Reason::Affected => sentence!("reason.affected"),
        Reason::AffectedAndFixed => sentence!("reason.affected_and_fixed"),
        Reason::WasAffected(it) => sentence!("reason.was_affected", version = name(it)),
        Reason::NamedInCommit if status.answer == Answer::Unknown => {
            sentence!("reason.named_in_commit_listed_later")
        }
        Reason::NamedInCommit => sentence!("reason.named_in_commit"),
        Reason::FollowedUp(it) => sentence!("reason.followed_up", version = name(it)),
        Reason::Git(InGit::Pending) if status.answer == Answer::Partly => {
            sentence!("reason.followed_up_after_tags")
        }
        Reason::Git(shown) => of_git(archive, shown),
        Reason::ShippedAfter(_, it) => sentence!("reason.shipped_after", version = with_status(it)),
        Reason::Unordered(it) => sentence!("reason.unordered", version = with_status(it)),
        Reason::ShippedBefore(Clock::Versions, it) => {
            sentence!("reason.listed_earlier", version = with_status(it))
        }
        Reason::ShippedBefore(Clock::Dates, it) => {
            sentence!("reason.shipped_before", version = with_status(it))
        }
        Reason::ShippedBefore(Clock::Numbers, it) => {
            sentence!("reason.merged_before", version = with_status(it))
        }
        Reason::BehindGap(it) => {
            sentence!(
                "reason.behind_gap",
                version = archive.lineage.gap(it).map_or(name(it), Version::as_str)
            )
        }
        Reason::Mentioned(it) => sentence!("reason.mentioned", version = name(it)),
        Reason::ByKey(issue, answer) => {
            sentence!(
                "reason.by_key",
                key = archive[issue].label,
                answer = words.name("short_answer", answer.name())
            )
        }
        Reason::Superseded(change) => sentence!(
            "reason.superseded",
            version = name(archive[change].first_release),
            change = quoted_title(words, archive, change)
        ),
        Reason::OnlyABump(it) => sentence!("reason.only_a_bump", version = name(it)),
        Reason::AfterRelease(it) => sentence!("reason.after_release", version = name(it)),
        Reason::OtherProduct => sentence!("reason.other_product"),
        Reason::OnlyMentioned => sentence!(of_silence(fix)),
        Reason::Bundled { .. } | Reason::NotBundled => {
            let sources = fix.sources().take(MAX_UPSTREAMS);
            let titles: Vec<_> = sources.map(|it| archive[it].title.as_str()).collect();
            sentence!("reason.not_bundled", projects = words.list(&titles))
        }
        Reason::NotInArchive => sentence!("reason.not_in_archive"),
    };
    smallvec![only]
}

fn of_silence(fix: &Fix) -> &'static str {
    match fix.issue.map(|id| &fix.archive()[id]) {
        Some(issue) if issue.is_withdrawn() => "reason.withdrawn",
        Some(issue) if issue.vulnerability.is_some() => "reason.no_range",
        _ => "reason.only_mentioned",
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

fn of_listing(words: &Words, archive: &Archive, listing: Listing) -> Sentences {
    let version = archive[listing.release].version.as_str();
    let pull_request = archive[listing.change].pull_request.as_ref();
    let number = pull_request.map(|item| CompactString::from_iter([" (", &item.label(), ")"]));
    let number = number.as_deref().unwrap_or_default();
    let either = |stated, inferred| match listing.join {
        Some(join) => sentence!(
            inferred,
            version = version,
            pull_request = number,
            sign = words.text(sign(join))
        ),
        None => sentence!(stated, version = version, pull_request = number),
    };
    let evidence = archive.evidence.in_release(listing.change, listing.release);
    let mut sentences: Sentences =
        smallvec![match evidence.expect("a listing has evidence").kind {
            EvidenceKind::Listed | EvidenceKind::Replayed | EvidenceKind::Shared => {
                either("reason.lists", "reason.lists_inferred")
            }
            EvidenceKind::Declared => sentence!("reason.declared_fixed", version = version),
            EvidenceKind::Merged => either("reason.git_merged", "reason.git_merged_inferred"),
            EvidenceKind::Copied => either("reason.git_copied", "reason.git_copied_inferred"),
        }];
    if let Some(exit) = listing.guess
        && let Some(parent) = archive.lineage.parent(exit)
    {
        let [version, previous] = [exit, parent].map(|id| archive[id].version.as_str());
        sentences.push(sentence!(
            "reason.guessed_predecessor",
            version = version,
            previous = previous
        ));
    }
    sentences
}

fn of_lacking(words: &Words, archive: &Archive, lacking: Lacking, all: usize) -> Sentences {
    let count = lacking.count as usize;
    let named = lacking.named.into_iter().flatten();
    let mut names: Vec<_> = named
        .map(|change| sub_fix_name(words, archive, change))
        .collect();
    if count > names.len() {
        names.push(say!(words, "common.more", count = count - names.len()));
    }
    let (present, whole) = ((all - count).to_string(), all.to_string());
    let mut sentences: Sentences = smallvec![sentence!(
        "reason.lacks",
        present = present,
        total = whole,
        missing = words.list(&names)
    )];
    if all > MAX_COMPARED {
        sentences.push(sentence!("reason.too_many_to_compare"));
    }
    sentences
}

/// "acme/till#12 in till". Of several components, only the first is named.
fn sub_fix_name(words: &Words, archive: &Archive, change: ChangeId) -> String {
    let pull_request = archive[change].pull_request.as_ref();
    let own =
        pull_request.map_or_else(|| quoted_title(words, archive, change), ToString::to_string);
    match archive.components.names_of_change(change).first() {
        Some(component) => say!(
            words,
            "reason_part.in_component",
            change = own,
            component = component
        ),
        None => own,
    }
}

fn quoted_title(words: &Words, archive: &Archive, change: ChangeId) -> String {
    let title = truncate(archive[change].wording.first_line(), MAX_TITLE_CHARS);
    say!(words, "reason_part.quoted", title = title)
}

fn of_git(archive: &Archive, shown: InGit) -> Sentence {
    match shown {
        InGit::Merged => sentence!("reason.git_in_tag"),
        InGit::Copied => sentence!("reason.git_copy_in_tag"),
        InGit::Reverted => sentence!("reason.git_reverted"),
        InGit::MayBeReverted => sentence!("reason.git_may_be_reverted"),
        InGit::Later(it) => sentence!("reason.git_later", version = archive[it].version.as_str()),
        InGit::Pending => sentence!("reason.git_pending"),
        InGit::NoCopy => sentence!("reason.git_no_copy"),
        InGit::NoTag => sentence!("reason.git_no_tag"),
    }
}

fn of_ranges(words: &Words, fix: &Fix, project: ProjectId, version: &Version) -> Sentences {
    let ranges = fix.ranges(project).expect("ranges gave the status");
    let mut sentences: Sentences = smallvec![match ranges
        .declare(version)
        .expect("they speak of the version")
    {
        Declared::Fixed(it) => sentence!("reason.declared_fixed", version = it.as_str()),
        Declared::Affected(range) =>
            sentence!("reason.declared_affected", range = words.range(range)),
        Declared::FixedLater(it) => sentence!("reason.declared_fixed_later", version = it.as_str()),
        Declared::Contradictory(it) => sentence!("reason.declared_both", version = it.as_str()),
        Declared::Disputed(it) => sentence!("reason.declared_but_disputed", version = it.as_str()),
        Declared::Unaffected(it) => sentence!("reason.outside_ranges", version = it.as_str()),
        Declared::AfterLastAffected(it) =>
            sentence!("reason.after_last_affected", version = it.as_str()),
        Declared::BeforeIntroduced(it) =>
            sentence!("reason.before_introduced", version = it.as_str()),
        Declared::AfterAll(it) => sentence!("reason.after_all_ranges", version = it.as_str()),
    }];
    if ranges.is_incomplete {
        sentences.push(sentence!("reason.incomplete_ranges"));
    }
    sentences
}

/// The key of the words for what two joined changes have in common.
fn sign(join: BackportReason) -> &'static str {
    match join {
        BackportReason::SameTitle => "reason_part.same_title",
        BackportReason::LikeTitle => "reason_part.like_title",
        BackportReason::SamePullRequest => "reason_part.same_pull_request",
        BackportReason::SameAdvisory => "reason_part.same_advisory",
        BackportReason::SharedKey => "reason_part.shared_key",
        _ => "reason_part.stated",
    }
}

/// The key of the sentence that says why a change is taken for a backport.
pub fn backport(reason: BackportReason) -> &'static str {
    match reason {
        BackportReason::Declared => "backport.declared",
        BackportReason::Cloned => "backport.cloned",
        BackportReason::History => "backport.history",
        BackportReason::SameOriginal => "backport.same_original",
        BackportReason::Stated => "backport.stated",
        BackportReason::SameTitle => "backport.same_title",
        BackportReason::LikeTitle => "backport.like_title",
        BackportReason::SamePullRequest => "backport.same_pull_request",
        BackportReason::SameAdvisory => "backport.same_advisory",
        BackportReason::SharedKey => "backport.shared_key",
    }
}
