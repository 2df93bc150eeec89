//! Puts a status into words. A reason never names the version that was asked about, so it holds for a whole run.

use super::route::with_versions;
use crate::answer::{Answer, Clock, Fix, InGit, Lacking, Listing, MAX_COMPARED, Reason, Status};
use crate::link::{Archive, ChangeId, Declared, EvidenceKind, ProjectId, ReleaseId};
use crate::model::text::{and_list, truncate};
use crate::model::version::Version;

const MAX_TITLE_CHARS: usize = 60;
/// How many upstreams a reason names.
const MAX_UPSTREAMS: usize = 4;

/// The words before and after the release that speaks for a later version which the archive lacks.
pub const AFTER_RELEASE: [&str; 2] = [
    "This archive lacks the notes of that version, but the earlier ",
    " has it.",
];

pub fn reason(fix: &Fix, release: ReleaseId) -> String {
    with_versions(
        fix.archive(),
        &words_around_route(fix, release),
        &fix.route(release),
    )
}

/// The reason, cut at each place where a version of the release's route belongs.
pub fn words_around_route(fix: &Fix, release: ReleaseId) -> Vec<String> {
    let archive = fix.archive();
    let (mut project, mut version) = (archive[release].project, &archive[release].version);
    let mut status = fix.status(release);
    let mut words = Vec::new();
    let mut opening = "";
    for id in fix.route(release) {
        let inner = fix.status_of_bundled(id);
        let is_mixed = status.answer == Answer::Partly && inner.answer == Answer::No;
        let mixed = if is_mixed {
            "Only some of its parts have the fix. "
        } else {
            ""
        };
        (project, status) = (archive[id].project, inner);
        version = archive[id]
            .release
            .map_or(&archive[id].version, |it| &archive[it].version);
        words.push(format!(
            "{opening}{mixed}It ships {} ",
            archive[project].title
        ));
        opening = ". ";
    }
    words.push(format!(
        "{opening}{}",
        own_reason(fix, project, version, status)
    ));
    words
}

/// For a status that no bundled version decides.
pub fn own_reason(fix: &Fix, project: ProjectId, version: &Version, status: Status) -> String {
    let archive = fix.archive();
    let name = |release: ReleaseId| &archive[release].version;
    let with_status = |release: ReleaseId| archive[release].name_with_status();
    match status.reason {
        Reason::Declared { .. } => {
            let ranges = fix.ranges(project).expect("ranges gave the status");
            let declared = ranges.declare(version).expect("they speak of the version");
            let doubt = if ranges.is_incomplete {
                " Not all of its ranges could be read."
            } else {
                ""
            };
            of_ranges(declared) + doubt
        }
        Reason::DeclaredButReverted(it) => {
            format!(
                "The advisory calls it fixed, but the fix was reverted in {}.",
                name(it)
            )
        }
        Reason::Listed(listing) => of_listing(archive, listing),
        Reason::ListedInSomeForm => {
            "Its line of releases lists one of the fix's many backports.".into()
        }
        Reason::Reverted(it) => format!("It was reverted in {}.", name(it)),
        Reason::RevertedInGit(it) => format!("Git shows it reverted in {}.", name(it)),
        Reason::RevertedElsewhere(it) => {
            format!(
                "It was reverted in {}, and nothing shows whether this stream kept it.",
                name(it)
            )
        }
        Reason::MayBeReverted(it) => {
            format!("{} reverts something that may be this fix.", name(it))
        }
        Reason::LaterInStream(it) | Reason::Later(it) if is_shown_only_by_git(fix, it) => {
            format!("Git shows it only later, in {}.", name(it))
        }
        Reason::LaterInStream(it) | Reason::Later(it) => {
            format!("It is listed only later, in {}.", with_status(it))
        }
        Reason::SummedUp(it) => {
            format!(
                "The notes of {} list it, but they cover earlier releases too.",
                name(it)
            )
        }
        Reason::Lacks(lacking) => of_lacking(archive, lacking, fix.sub_fixes(project).len()),
        Reason::Affected => "Its notes say that it is affected.".into(),
        Reason::AffectedAndFixed => {
            "The notes list a fix, and also say that it is affected.".into()
        }
        Reason::WasAffected(it) => {
            format!(
                "The notes of {} say that it is affected, and none since lists a fix.",
                name(it)
            )
        }
        Reason::NamedInCommit if status.answer == Answer::Unknown => {
            "Its tag has a commit that says it is the fix, but the notes list the fix only later."
                .into()
        }
        Reason::NamedInCommit => "Its tag has a commit that says it is the fix.".into(),
        Reason::FollowedUp(it) => {
            format!("It has a fix, but git shows a further one in {}.", name(it))
        }
        Reason::Git(InGit::Pending) if status.answer == Answer::Partly => {
            "It has a fix, but git shows a further one after the last tag.".into()
        }
        Reason::Git(shown) => of_git(archive, shown),
        Reason::ShippedAfter(clock, it) => format!(
            "Its notes do not list it, and it came in {} after this stream was cut{}.",
            with_status(it),
            by_clock(clock)
        ),
        Reason::Unordered(it) => format!(
            "Its notes do not list it. Those of {} do, and no date or number shows which came first.",
            with_status(it)
        ),
        Reason::ShippedBefore(Clock::Versions, it) => {
            format!(
                "Its notes do not list it, but those of the earlier {} do.",
                with_status(it)
            )
        }
        Reason::ShippedBefore(clock, it) => format!(
            "Its notes do not list it, but it shipped in {} before this stream was cut{}.",
            with_status(it),
            by_clock(clock)
        ),
        Reason::BehindGap(it) => format!(
            "No note on the way lists it, but this archive lacks those of {}.",
            archive.lineage.gap(it).unwrap_or(name(it))
        ),
        Reason::Mentioned(it) => format!(
            "The notes of {} name it, and do not say that they fix it.",
            name(it)
        ),
        Reason::ByKey(issue, answer) => format!(
            "Its notes do not list it. It is a fix for {}, for which the answer is {}.",
            archive[issue].label,
            answer.name()
        ),
        Reason::Superseded(change) => format!(
            "Its notes do not list it, but {} lists {}, which may replace it.",
            name(archive[change].first_release),
            quoted_title(archive, change)
        ),
        Reason::OnlyABump(it) => format!(
            "Its notes do not list it. Those of {} do, but each stream updates versions by itself.",
            name(it)
        ),
        Reason::AfterRelease(it) => AFTER_RELEASE.join(name(it).as_str()),
        Reason::OtherProduct => {
            "Only the notes of what seems to be another product list it.".into()
        }
        Reason::OnlyMentioned => of_silence(fix).into(),
        Reason::Bundled { .. } | Reason::NotBundled => {
            let titles = fix
                .sources()
                .take(MAX_UPSTREAMS)
                .map(|it| archive[it].title.as_str());
            format!(
                "Nothing says which version of {} it ships.",
                and_list(&titles.collect::<Vec<_>>())
            )
        }
        Reason::NotInArchive => "This archive lacks the notes of that version.".into(),
    }
}

fn of_silence(fix: &Fix) -> &'static str {
    match fix.issue.map(|id| &fix.archive()[id]) {
        Some(issue) if issue.is_withdrawn() => {
            "The advisory was withdrawn, and the notes list no fix."
        }
        Some(issue) if issue.vulnerability.is_some() => {
            "No range of the advisory speaks for it, and the notes list no fix."
        }
        _ => "The notes mention it, and list no fix.",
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

fn of_listing(archive: &Archive, listing: Listing) -> String {
    let version = &archive[listing.release].version;
    let pull_request = archive[listing.change].pull_request.as_ref();
    let number = pull_request.map_or(String::new(), |item| format!(" ({})", item.label()));
    let what = match listing.join {
        Some(join) => format!(
            "a change{number} that is inferred to be the same, by {}",
            join.sign()
        ),
        None => format!("it{number}"),
    };
    let evidence = archive.evidence.in_release(listing.change, listing.release);
    let mut reason = match evidence.expect("a listing has evidence").kind {
        EvidenceKind::Listed | EvidenceKind::Replayed | EvidenceKind::Shared => {
            format!("{version} lists {what}.")
        }
        EvidenceKind::Declared => format!("The advisory says that {version} is fixed."),
        EvidenceKind::Merged => format!("Git shows that {version} has {what}."),
        EvidenceKind::Copied => {
            format!("Git shows that {version} has {what}, as a copy or as its original.")
        }
    };
    if let Some(exit) = listing.guess
        && let Some(parent) = archive.lineage.parent(exit)
    {
        let (exit, parent) = (&archive[exit].version, &archive[parent].version);
        reason += &format!(" That {exit} follows {parent} is a guess.");
    }
    reason
}

fn of_lacking(archive: &Archive, lacking: Lacking, all: usize) -> String {
    let count = lacking.count as usize;
    let named = lacking.named.into_iter().flatten();
    let mut names: Vec<_> = named.map(|change| sub_fix_name(archive, change)).collect();
    if count > names.len() {
        names.push(format!("{} more", count - names.len()));
    }
    let mut reason = format!(
        "It has {} of the fix's {all} parts, and lacks {}.",
        all - count,
        and_list(&names)
    );
    if all > MAX_COMPARED {
        reason += " So many are not compared with each other, and some may be the same work.";
    }
    reason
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

fn of_git(archive: &Archive, shown: InGit) -> String {
    match shown {
        InGit::Merged => "Git shows that its tag has it.".into(),
        InGit::Copied => "Git shows that its tag has it, as a copy or as its original.".into(),
        InGit::Reverted => "Git shows it reverted.".into(),
        InGit::MayBeReverted => "Git shows a revert that may be of this change.".into(),
        InGit::Later(it) => format!("Git shows it only later, in {}.", archive[it].version),
        InGit::Pending => "Git shows that the fix was merged after the last tag.".into(),
        InGit::NoCopy => {
            "Git shows no copy of it there, but it may have been redone by hand.".into()
        }
        InGit::NoTag => {
            "No note lists it, and the imported history has no tag for this version.".into()
        }
    }
}

fn by_clock(clock: Clock) -> &'static str {
    match clock {
        Clock::Dates => ", by their dates",
        Clock::Numbers => ", by the numbers of their pull requests",
        Clock::Versions => "",
    }
}

fn of_ranges(declared: Declared) -> String {
    match declared {
        Declared::Fixed(version) => format!("The advisory says that {version} is fixed."),
        Declared::Affected(range) => {
            format!("The advisory's affected versions include it: {range}.")
        }
        Declared::FixedLater(version) => {
            format!("The advisory says that the fix comes in {version}.")
        }
        Declared::Contradictory(version) => {
            format!(
                "The advisory says that {version} is fixed, and also that this version is affected."
            )
        }
        Declared::Disputed(version) => format!(
            "The advisory's sources disagree: one calls it affected, and another has it fixed since {version}."
        ),
        Declared::Unaffected(version) => format!(
            "It is outside the advisory's affected versions, which end with the fix in {version}."
        ),
        Declared::AfterLastAffected(version) => format!(
            "The advisory names no fix, but its last affected version is the earlier {version}."
        ),
        Declared::BeforeIntroduced(version) => {
            format!("The advisory does not call it affected: the flaw came only in {version}.")
        }
        Declared::AfterAll(version) => {
            format!(
                "The advisory names no version of this stream, which is newer than its last fix, {version}."
            )
        }
    }
}
