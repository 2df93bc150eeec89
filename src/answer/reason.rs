//! Puts a verdict into words. A reason never names the version that was asked about, since later releases inherit it.

use super::bundled::Finding;
use super::presumption::{Clock, Presumption};
use super::route::part_name;
use super::standing::{Standing, Strength};
use super::{Fix, Verdict};
use crate::link::{Archive, ChangeId, Declared, Evidence, EvidenceKind, ReleaseId};
use crate::model::text::{and_list, truncate};

const MAX_TITLE_CHARS: usize = 60;
/// How many of a release's parts a reason speaks of.
const MAX_PARTS: usize = 4;

/// How a reason names a part that the release ships.
#[derive(Clone, Copy)]
enum Naming {
    WithVersion,
    ProjectOnly,
}

impl Fix<'_> {
    pub fn reason(&self, verdict: &Verdict) -> String {
        self.reason_within(self, verdict, Naming::WithVersion)
    }

    /// One that holds for many releases, since it does not say which version of an upstream each ships.
    pub fn common_reason(&self, verdict: &Verdict) -> String {
        self.reason_within(self, verdict, Naming::ProjectOnly)
    }

    /// `asked` is the fix of the project that was asked about, which knows those of all its upstreams.
    fn reason_within(&self, asked: &Self, verdict: &Verdict, naming: Naming) -> String {
        match verdict {
            Verdict::Declared(declared) => of_ranges(*declared),
            Verdict::Standing(standing) => self.of_standing(*standing),
            Verdict::Lacks { count, first } => self.of_lacking(*count, first),
            Verdict::Affected => "Its notes say that it is affected.".into(),
            Verdict::AffectedAndFixed => {
                "The notes list a fix, and also say that it is affected.".into()
            }
            Verdict::WasAffected(release) => format!(
                "The notes of {} say that it is affected, and none since lists a fix.",
                self.archive[*release].version
            ),
            Verdict::OnlyMentioned => self.of_silence().into(),
            Verdict::Bundled(findings) => asked.of_findings(findings, naming),
            Verdict::NotBundled => {
                let titles = asked
                    .upstreams
                    .iter()
                    .take(MAX_PARTS)
                    .map(|it| self.archive[it.project].title.as_str());
                format!(
                    "Nothing says which version of {} it ships.",
                    and_list(&titles.collect::<Vec<_>>())
                )
            }
            Verdict::NotInArchive => "This archive lacks the notes of that version.".into(),
            Verdict::AfterRelease(release) => format!(
                "This archive lacks the notes of that version, but the earlier {} has it.",
                self.archive[*release].version
            ),
        }
    }

    fn of_silence(&self) -> &'static str {
        match self.issue.map(|id| &self.archive[id]) {
            Some(issue) if issue.is_withdrawn() => {
                "The advisory was withdrawn, and the notes list no fix."
            }
            Some(issue) if issue.vulnerability.is_some() => {
                "No range of the advisory speaks for it, and the notes list no fix."
            }
            _ => "The notes mention it, and list no fix.",
        }
    }

    /// Where some parts have the fix and some lack it, it speaks of the latter.
    fn of_findings(&self, weakest_first: &[Finding], naming: Naming) -> String {
        let archive = self.archive;
        let weakest = self.strength(&weakest_first[0].verdict);
        let deciding = weakest_first
            .iter()
            .take_while(|it| self.strength(&it.verdict) == weakest);
        let mut sentences = Vec::new();
        if weakest == Strength::No && self.strength_of_all(weakest_first) == Strength::Partly {
            sentences.push("Only some of its parts have the fix.".to_owned());
        }
        for Finding { part, verdict } in deciding.take(MAX_PARTS) {
            let upstream = self.upstream(archive[*part].project).unwrap_or(self);
            sentences.push(match naming {
                Naming::WithVersion => format!("It ships {}.", part_name(archive, *part)),
                Naming::ProjectOnly => {
                    let title = &archive[archive[*part].project].title;
                    format!("That follows from the version of {title} that it ships.")
                }
            });
            sentences.push(upstream.reason_within(self, verdict, naming));
        }
        sentences.join(" ")
    }

    fn of_standing(&self, standing: Standing) -> String {
        let archive = self.archive;
        match standing {
            Standing::Held {
                change,
                evidence,
                guess,
            } => {
                let mut reason = self.of_evidence(change, evidence);
                if let Some((exit, parent)) =
                    guess.and_then(|exit| Some((exit, archive.lineage.parent(exit)?)))
                {
                    let (exit, parent) = (&archive[exit].version, &archive[parent].version);
                    reason += &format!(" That {exit} follows {parent} is a guess.");
                }
                reason
            }
            Standing::RevertedInGit(release) => {
                format!("Git shows it reverted in {}.", archive[release].version)
            }
            Standing::Reverted(release) => {
                format!("It was reverted in {}.", archive[release].version)
            }
            Standing::ProbablyReverted(release) => format!(
                "It was reverted in {}, and nothing shows whether this stream kept it.",
                archive[release].version
            ),
            Standing::Presumed(Presumption::CameLater(release))
                if self.is_shown_by_git(release) =>
            {
                format!("Git shows it only later, in {}.", archive[release].version)
            }
            Standing::Presumed(presumption) => of_presumption(archive, presumption),
            Standing::BehindGap(after) => format!(
                "No note on the way lists it, but this archive lacks those of {}.",
                archive
                    .lineage
                    .gap(after)
                    .unwrap_or(&archive[after].version)
            ),
        }
    }

    fn of_evidence(&self, change: ChangeId, evidence: Evidence) -> String {
        let archive = self.archive;
        let version = &archive[evidence.release].version;
        let number = archive[change]
            .pull_request
            .as_ref()
            .map(|item| format!(" ({})", item.label()));
        let number = number.unwrap_or_default();
        let names_the_key = self
            .issue
            .is_some_and(|issue| archive.issues.of_change(change).contains(&issue));
        let is_guessed_form = archive.backports.family(change).any(|form| {
            archive
                .backports
                .original(form)
                .is_some_and(|original| original.reason.is_inferred())
        });
        let what = if is_guessed_form && !names_the_key && !self.asked.contains(&change) {
            "a change that is inferred to be the same"
        } else {
            "it"
        };
        match evidence.kind {
            EvidenceKind::Listed | EvidenceKind::Replayed => {
                format!("{version} lists {what}{number}.")
            }
            EvidenceKind::Declared => format!("The advisory says that {version} is fixed."),
            EvidenceKind::Merged => format!("Git shows that {version} has {what}{number}."),
            EvidenceKind::Copied => format!(
                "Git shows that {version} has {what}{number}, as a copy or as its original."
            ),
        }
    }

    fn is_shown_by_git(&self, release: ReleaseId) -> bool {
        let forms = self.pieces.iter().flatten();
        forms
            .filter_map(|&form| self.archive.evidence.in_release(form, release))
            .all(|it| it.kind.is_from_git())
    }

    fn of_lacking(&self, count: usize, first: &[usize]) -> String {
        let mut names: Vec<_> = first
            .iter()
            .map(|&at| piece_name(self.archive, self.pieces[at][0]))
            .collect();
        if count > names.len() {
            names.push(format!("{} more", count - names.len()));
        }
        let all = self.pieces.len();
        format!(
            "It has {} of the fix's {all} parts, and lacks {}.",
            all - count,
            and_list(&names)
        )
    }
}

/// "acme/till#12 in till". Of several components, only the first is named.
fn piece_name(archive: &Archive, change: ChangeId) -> String {
    let own = match &archive[change].pull_request {
        Some(item) => item.to_string(),
        None => format!(
            "“{}”",
            truncate(archive[change].wording.first_line(), MAX_TITLE_CHARS)
        ),
    };
    match archive.components.names_of_change(change).first() {
        Some(component) => format!("{own} in {component}"),
        None => own,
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

fn of_presumption(archive: &Archive, presumption: Presumption) -> String {
    let name = |release: ReleaseId| archive[release].name_with_status();
    let by = |clock| match clock {
        Clock::Dates => ", by their dates",
        Clock::Numbers => ", by the numbers of their pull requests",
        Clock::Versions => "",
    };
    match presumption {
        Presumption::CameLater(listing) => {
            format!("It is listed only later, in {}.", name(listing))
        }
        Presumption::ShippedAfter(clock, listing) => format!(
            "Its notes do not list it, and it came in {} after this stream was cut{}.",
            name(listing),
            by(clock)
        ),
        Presumption::Unordered(listing) => format!(
            "Its notes do not list it. Those of {} do, and no date or number shows which came first.",
            name(listing)
        ),
        Presumption::ShippedBefore(Clock::Versions, listing) => {
            format!(
                "Its notes do not list it, but those of the earlier {} do.",
                name(listing)
            )
        }
        Presumption::ShippedBefore(clock, listing) => format!(
            "Its notes do not list it, but it shipped in {} before this stream was cut{}.",
            name(listing),
            by(clock)
        ),
    }
}
