//! "Is it in my version?": the answer for a whole fix, from its pieces, its ranges and what the notes warn of.

use super::fixes;
use super::holding::{are_in_one_line, is_ever_reverted, tries};
use super::presumption::Presumption;
use super::standing::{Standing, Strength, standing};
use crate::archive::{Archive, ChangeId, Declared, IssueId, ProjectId, Ranges, ReleaseId};
use crate::version::{Scheme, Version};

/// An issue with more fixes than this is an epic, and each of them counts as a piece of its own.
const MAX_COMPARED: usize = 200;
/// How many of the pieces that a release lacks are named.
const MAX_NAMED: usize = 8;

/// All that one project did about an issue or in a pull request.
pub struct Fix<'a> {
    pub archive: &'a Archive,
    pub project: ProjectId,
    pub issue: Option<IssueId>,
    /// The changes that were asked about, where no issue was.
    pub asked: Vec<ChangeId>,
    /// A release has the fix if it has each piece, in any one of its forms.
    pub pieces: Vec<Vec<ChangeId>>,
    pub ranges: Option<&'a Ranges>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<'a> {
    Declared(Declared<'a>),
    /// That of the weakest piece.
    Standing(Standing),
    /// The release has some pieces, and lacks this many, the first of which have these places.
    Lacks {
        count: usize,
        first: Vec<usize>,
    },
    /// The notes of this release say that it is open to the advisory.
    Affected,
    /// They say so, and list a fix too.
    AffectedAndFixed,
    /// An earlier release was open to it, and nothing has said more since.
    WasAffected(ReleaseId),
    OnlyMentioned,
}

impl<'a> Fix<'a> {
    pub fn of_issue(archive: &'a Archive, issue: IssueId, project: ProjectId) -> Self {
        let mut originals = fixes(archive, issue);
        originals.retain(|&fix| {
            archive[fix].project == project && archive.backports.original(fix).is_none()
        });
        Self {
            archive,
            project,
            issue: Some(issue),
            asked: Vec::new(),
            pieces: pieces(archive, &originals, archive[issue].reference.is_advisory()),
            ranges: archive.ranges.of(issue, project),
        }
    }

    /// The changes of one pull request. There is at least one.
    pub fn of_changes(archive: &'a Archive, changes: Vec<ChangeId>, project: ProjectId) -> Self {
        let forms = changes.iter().flat_map(|&change| tries(archive, change));
        Self {
            archive,
            project,
            issue: None,
            pieces: vec![forms.collect()],
            asked: changes,
            ranges: None,
        }
    }

    /// Ranges outrank the notes, except for a stream newer than all that they name.
    pub fn verdict(&self, release: ReleaseId) -> Verdict<'a> {
        match self.declared(&self.archive[release].version) {
            None => self.by_notes(release),
            Some(after_all @ Declared::AfterAll(_)) => match self.by_notes(release) {
                unsure if self.strength(&unsure) == Strength::Unknown => {
                    Verdict::Declared(after_all)
                }
                sure => sure,
            },
            Some(declared) => Verdict::Declared(declared),
        }
    }

    /// The verdict of the notes on a release that is older than all of the fix.
    pub(super) fn outset(&self) -> Verdict<'a> {
        let Some(forms) = self.pieces.first() else {
            return Verdict::OnlyMentioned;
        };
        let first = forms
            .iter()
            .map(|&form| self.archive.evidence.of(form)[0].release)
            .min();
        Verdict::Standing(Standing::Presumed(Presumption::CameLater(
            first.expect("a piece has a form"),
        )))
    }

    pub fn declared(&self, version: &Version) -> Option<Declared<'a>> {
        self.ranges?
            .declare(&version.read_in(self.archive[self.project].numbering))
    }

    /// The releases whose notes say that they are open to it.
    pub fn affected(&self) -> &'a [ReleaseId] {
        self.issue
            .map_or(&[], |issue| &self.archive[issue].affected)
    }

    fn by_notes(&self, release: ReleaseId) -> Verdict<'a> {
        let by_pieces = self.by_pieces(release);
        let lineage = &self.archive.lineage;
        let Some(&warning) = self
            .affected()
            .iter()
            .rfind(|&&id| lineage.descends(release, id))
        else {
            return by_pieces;
        };
        let strength = self.strength(&by_pieces);
        let had_it_then = self.strength(&self.by_pieces(warning)) == Strength::Yes;
        match strength {
            Strength::Yes if warning == release => Verdict::AffectedAndFixed,
            _ if warning == release => Verdict::Affected,
            Strength::Yes if !had_it_then => by_pieces,
            Strength::No | Strength::Partly => by_pieces,
            _ => Verdict::WasAffected(warning),
        }
    }

    fn by_pieces(&self, release: ReleaseId) -> Verdict<'a> {
        let archive = self.archive;
        let standings: Vec<_> = self
            .pieces
            .iter()
            .map(|forms| standing(archive, release, forms))
            .collect();
        let lacking =
            (0..standings.len()).filter(|&at| standings[at].strength(archive) < Strength::Likely);
        let lacking: Vec<_> = lacking.collect();
        if !lacking.is_empty() && lacking.len() < standings.len() {
            let first = lacking.iter().copied().take(MAX_NAMED).collect();
            return Verdict::Lacks {
                count: lacking.len(),
                first,
            };
        }
        let weakest = standings.into_iter().min_by_key(|it| it.strength(archive));
        weakest.map_or(Verdict::OnlyMentioned, Verdict::Standing)
    }

    pub fn strength(&self, verdict: &Verdict) -> Strength {
        match verdict {
            Verdict::Declared(Declared::Fixed(_)) => Strength::Yes,
            Verdict::Declared(Declared::AfterAll(_)) => Strength::Likely,
            Verdict::Declared(Declared::Affected(_) | Declared::FixedLater(_))
            | Verdict::Affected => Strength::No,
            Verdict::Standing(standing) => standing.strength(self.archive),
            Verdict::Lacks { .. } => Strength::Partly,
            Verdict::Declared(Declared::Contradictory(_))
            | Verdict::AffectedAndFixed
            | Verdict::WasAffected(_)
            | Verdict::OnlyMentioned => Strength::Unknown,
        }
    }

    /// The first version of that one's stream to ship with the whole fix.
    pub fn first_in_stream_of(&self, version: &Version) -> Option<&'a Version> {
        let archive = self.archive;
        let version = version.read_in(archive[self.project].numbering);
        let mut releases = archive[self.project].releases.iter().copied();
        let in_archive = releases.find(|&id| {
            archive[id].version.series() == version.series()
                && archive[id].is_shipped()
                && self.strength(&self.verdict(id)) == Strength::Yes
        });
        let declared = self
            .ranges
            .and_then(|ranges| ranges.fixed_in_stream_of(&version));
        let not_in_archive =
            declared.filter(|it| archive.catalog.find_release(self.project, it).is_none());
        in_archive
            .map(|id| &archive[id].version)
            .into_iter()
            .chain(not_in_archive)
            .min()
    }

    /// What the ranges say of versions that are only numbers: each answer holds from its version up to the next.
    pub fn declared_steps(&self) -> Vec<(Version, Option<Declared<'a>>)> {
        // The page compares whole numbers, which would misplace a decimal.
        let is_decimal = self.archive[self.project].numbering.scheme == Some(Scheme::Decimal);
        let Some(ranges) = self.ranges.filter(|_| !is_decimal) else {
            return Vec::new();
        };
        let ends = ranges
            .affected
            .iter()
            .flat_map(|range| range.ends())
            .chain(&ranges.fixed);
        let mut starts: Vec<_> = ends.flat_map(Version::plain_neighbours).collect();
        starts.extend(Version::of_numbers(&[0]));
        starts.sort();
        let mut steps: Vec<_> = starts
            .into_iter()
            .map(|start| (start.clone(), self.declared(&start)))
            .collect();
        steps.dedup_by_key(|(_, declared)| *declared);
        steps
    }
}

fn pieces(archive: &Archive, originals: &[ChangeId], is_advisory: bool) -> Vec<Vec<ChangeId>> {
    let mut pieces: Vec<Vec<ChangeId>> = Vec::new();
    for &original in originals {
        let forms: Vec<_> = tries(archive, original).collect();
        let same = if originals.len() <= MAX_COMPARED {
            pieces
                .iter_mut()
                .find(|piece| is_same_piece(archive, piece, &forms, is_advisory))
        } else {
            None
        };
        match same {
            Some(piece) => piece.extend(forms),
            None => pieces.push(forms),
        }
    }
    pieces
}

/// Two changes to the same code are one piece if no release has both, as with the wordings of two branches, or if one
/// was reverted or lands the other again. For an advisory they always are, unless each is in a component of its own.
fn is_same_piece(
    archive: &Archive,
    ours: &[ChangeId],
    theirs: &[ChangeId],
    is_advisory: bool,
) -> bool {
    if theirs.iter().any(|form| ours.contains(form)) {
        return true;
    }
    let is_reverted =
        |forms: &[ChangeId]| forms.iter().all(|&form| is_ever_reverted(archive, form));
    let are_parallel = ours
        .iter()
        .all(|&a| theirs.iter().all(|&b| !are_in_one_line(archive, a, b)));
    archive.code().is_shared(ours[0], theirs[0])
        && (are_parallel
            || is_reverted(ours)
            || is_reverted(theirs)
            || (is_advisory && archive.components.may_overlap(ours[0], theirs[0])))
}
