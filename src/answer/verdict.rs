//! "Is it in my version?": the answer for a whole fix, from its pieces, its ranges and what the notes warn of.

use std::cmp::Reverse;

use super::Fix;
use super::bundled::Finding;
use super::presumption::Presumption;
use super::standing::{Standing, Strength, standing};
use crate::link::{Declared, ReleaseId};
use crate::model::version::{Scheme, Version};

/// How many of the pieces that a release lacks are named.
const MAX_NAMED: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<'a> {
    Declared(Declared<'a>),
    /// That of the weakest piece and, among those that are held, of the last to come.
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
    /// What was found in each part of the release that the fix is about, weakest first.
    Bundled(Vec<Finding<'a>>),
    /// The fix is an upstream's, and nothing says which version of that the release ships.
    NotBundled,
    /// Of a part whose notes the archive lacks.
    NotInArchive,
    /// Of such a part, where this earlier release of its stream has the fix.
    AfterRelease(ReleaseId),
}

impl<'a> Fix<'a> {
    pub fn verdict(&self, release: ReleaseId) -> Verdict<'a> {
        if self.upstreams.is_empty() {
            self.own_verdict(release)
        } else {
            self.verdict_with_bundles(release)
        }
    }

    /// Ranges outrank the notes, except for what is only concluded from them.
    pub(super) fn own_verdict(&self, release: ReleaseId) -> Verdict<'a> {
        let Some(declared) = self.declared(&self.archive[release].version) else {
            return self.by_notes(release);
        };
        let is_outranked = |by_notes: &Verdict| match declared {
            Declared::BeforeIntroduced(_) => self.strength(by_notes) == Strength::Yes,
            _ => declared.is_inferred() && self.strength(by_notes) != Strength::Unknown,
        };
        let by_notes = self.by_notes(release);
        if is_outranked(&by_notes) {
            by_notes
        } else {
            Verdict::Declared(declared)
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
        let weakest = standings
            .into_iter()
            .min_by_key(|it| (it.strength(archive), Reverse(it.held_since())));
        weakest.map_or(Verdict::OnlyMentioned, Verdict::Standing)
    }

    pub fn strength(&self, verdict: &Verdict) -> Strength {
        match verdict {
            Verdict::Declared(Declared::Fixed(_) | Declared::Unaffected(_)) => Strength::Yes,
            Verdict::Declared(Declared::AfterAll(_) | Declared::AfterLastAffected(_))
            | Verdict::AfterRelease(_) => Strength::Likely,
            Verdict::Declared(Declared::Affected(_) | Declared::FixedLater(_))
            | Verdict::Affected => Strength::No,
            Verdict::Standing(standing) => standing.strength(self.archive),
            Verdict::Lacks { .. } => Strength::Partly,
            Verdict::Bundled(findings) => self.strength_of_all(findings),
            Verdict::Declared(Declared::Contradictory(_) | Declared::BeforeIntroduced(_))
            | Verdict::NotBundled
            | Verdict::NotInArchive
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
        let not_in_archive = declared.filter(|it| archive.catalog.lacks(self.project, it));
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
        let mut starts: Vec<_> = ranges.ends().flat_map(Version::plain_neighbours).collect();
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
