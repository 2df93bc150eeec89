//! Judges a release by the versions of other projects that it ships.

use foldhash::HashSet;

use super::presumption::Presumption;
use super::standing::{Standing, Strength};
use super::{Fix, Verdict};
use crate::link::{Archive, BundledVersionId, Declared, ProjectId, ReleaseId};

/// How one part of a release stands with a fix.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding<'a> {
    pub part: BundledVersionId,
    pub verdict: Verdict<'a>,
}

/// A walk from one release through all that is inside it.
struct Walk<'f, 'a> {
    fix: &'f Fix<'a>,
    /// Each part is looked into once, so that a loop ends.
    parts: HashSet<BundledVersionId>,
    /// The project that was asked about, and the packages of its monorepo that were met. A release has one version of
    /// each of those, and the nearest statement gives it.
    settled: HashSet<ProjectId>,
}

impl<'a> Fix<'a> {
    pub(super) fn verdict_with_bundles(&self, release: ReleaseId) -> Verdict<'a> {
        let mut walk = Walk {
            fix: self,
            parts: HashSet::default(),
            settled: HashSet::from_iter([self.project]),
        };
        let own = if self.has_own_evidence() {
            Some(self.own_verdict(release))
        } else {
            None
        };
        walk.weigh(own, release).unwrap_or(Verdict::NotBundled)
    }

    /// A release needs the fix in every part that it is about.
    pub(super) fn strength_of_all(&self, weakest_first: &[Finding]) -> Strength {
        let [weakest, strongest] =
            [0, weakest_first.len() - 1].map(|at| self.strength(&weakest_first[at].verdict));
        if weakest == Strength::No && strongest >= Strength::Partly {
            Strength::Partly
        } else {
            weakest
        }
    }

    /// Where the archive lacks the part's notes, only ranges and earlier releases can speak for it.
    fn of_part(&self, part: BundledVersionId) -> Verdict<'a> {
        let part = &self.archive[part];
        if let Some(release) = part.release {
            return self.own_verdict(release);
        }
        if !part.is_only_a_stream
            && let Some(declared) = self.declared(&part.version)
        {
            return Verdict::Declared(declared);
        }
        match part.nearest {
            Some(nearest) if self.strength(&self.own_verdict(nearest)) == Strength::Yes => {
                Verdict::AfterRelease(nearest)
            }
            _ => Verdict::NotInArchive,
        }
    }
}

impl<'a> Walk<'_, 'a> {
    /// What a release's own project states outranks its parts, and those outrank what is only inferred.
    fn weigh(&mut self, own: Option<Verdict<'a>>, release: ReleaseId) -> Option<Verdict<'a>> {
        if own
            .as_ref()
            .is_some_and(|it| is_stated(self.fix.archive, it, release))
        {
            return own;
        }
        let is_known = |verdict: &Verdict| self.fix.strength(verdict) != Strength::Unknown;
        match (self.inside(release), own) {
            (Some(bundled), Some(own)) if is_known(&own) && !is_known(&bundled) => Some(own),
            (bundled, own) => bundled.or(own),
        }
    }

    fn inside(&mut self, release: ReleaseId) -> Option<Verdict<'a>> {
        let archive = self.fix.archive;
        let mut parts: Vec<_> = archive.bundles.parts_of(release).collect();
        parts.retain(|&part| {
            !self.settled.contains(&archive[part].project) && self.parts.insert(part)
        });
        let projects = parts.iter().map(|&part| archive[part].project);
        self.settled
            .extend(projects.filter(|&id| archive[id].folder == archive[self.fix.project].folder));
        let mut findings: Vec<_> = parts
            .into_iter()
            .filter_map(|part| self.finding(part))
            .collect();
        findings.sort_by_key(|it| {
            (
                it.verdict.is_before_introduced(),
                self.fix.strength(&it.verdict),
            )
        });
        // A part that is older than the vulnerability needs no fix.
        let telling = findings.partition_point(|it| !it.verdict.is_before_introduced());
        findings.truncate(telling.max(1));
        if findings.is_empty() {
            None
        } else {
            Some(Verdict::Bundled(findings))
        }
    }

    fn finding(&mut self, part: BundledVersionId) -> Option<Finding<'a>> {
        let archive = self.fix.archive;
        let project = archive[part].project;
        let own = self.fix.upstream(project).map(|fix| fix.of_part(part));
        let mut unsettled = self
            .fix
            .upstreams
            .iter()
            .filter(|it| !self.settled.contains(&it.project));
        if !unsettled.any(|it| archive.bundles.upstreams(project).contains(&it.project)) {
            return Some(Finding {
                part,
                verdict: own?,
            });
        }
        let verdict = match archive[part].release {
            Some(release) => self.weigh(own, release).unwrap_or(Verdict::NotBundled),
            None => own.unwrap_or(Verdict::NotInArchive),
        };
        Some(Finding { part, verdict })
    }
}

/// Whether it rests on what an advisory, git or the notes say of the release's own line.
fn is_stated(archive: &Archive, verdict: &Verdict, release: ReleaseId) -> bool {
    match verdict {
        Verdict::Declared(declared) => !declared.is_inferred() && !verdict.is_before_introduced(),
        Verdict::Standing(held @ Standing::Held { .. }) => held.strength(archive) == Strength::Yes,
        Verdict::Standing(Standing::Presumed(Presumption::CameLater(listing))) => {
            archive[*listing].stream == archive[release].stream
        }
        Verdict::Standing(Standing::Reverted(_) | Standing::RevertedInGit(_))
        | Verdict::Lacks { .. }
        | Verdict::Affected
        | Verdict::AffectedAndFixed => true,
        _ => false,
    }
}

impl<'a> Verdict<'a> {
    /// The parts through which it came, from the release's own inwards. Empty where it is the release's own.
    pub fn route(&self) -> Vec<BundledVersionId> {
        match self {
            Self::Bundled(findings) => findings[0].route(),
            _ => Vec::new(),
        }
    }

    /// The verdict on the last part of its route.
    pub(super) fn innermost(&self) -> &Self {
        match self {
            Self::Bundled(findings) => findings[0].verdict.innermost(),
            own => own,
        }
    }

    pub(super) fn is_before_introduced(&self) -> bool {
        matches!(
            self.innermost(),
            Self::Declared(Declared::BeforeIntroduced(_))
        )
    }

    /// Whether an advisory or the notes say that it is open to the vulnerability, and not merely that the fix came
    /// later.
    pub(super) fn is_affected(&self) -> bool {
        matches!(
            self.innermost(),
            Self::Declared(Declared::Affected(_)) | Self::Affected
        )
    }
}

impl Finding<'_> {
    pub(super) fn route(&self) -> Vec<BundledVersionId> {
        [vec![self.part], self.verdict.route()].concat()
    }
}
