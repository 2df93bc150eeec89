//! "Where is it fixed?": for each stream, the first release that has a change or an issue's fix.

use super::holding::equivalent_changes;
use super::pieces::{OtherPieces, weigh_other_pieces};
use super::reconcile::reconciled;
use super::trace::first_releases;
use super::{Fix, fixes, projects_of_issue};
use crate::link::{Archive, BundledVersionId, ChangeId, Evidence, IssueId, ReleaseId, StreamId};
use crate::model::version::Version;

/// A search shows a change with the first releases of this many of the projects that ship it.
const MAX_VENDORS_OF_CHANGE: usize = 3;

/// The first release of one stream that has a change or an issue.
#[derive(Clone, Debug)]
pub struct FirstRelease {
    pub stream: StreamId,
    /// One that shipped, if there is any.
    pub release: ReleaseId,
    /// The first final release that has it, when the stream lists it first in a pre-release.
    pub first_final: Option<ReleaseId>,
    pub basis: Basis,
    /// The releases in which it was reverted, restored, reverted again, and so on.
    pub turns: Vec<ReleaseId>,
    /// A release of another stream that reverts it, where this one may have the revert without listing it.
    pub doubted_in: Option<ReleaseId>,
    /// Where the fix has several pieces, and the stream does not simply have them all from this release on.
    pub other_pieces: Option<OtherPieces>,
    /// The parts through which it came, from the release's own inwards.
    pub via: Vec<BundledVersionId>,
    /// For a stream that is affected: the later version that an advisory calls fixed, which the archive lacks.
    pub fixed_later: Option<Version>,
    /// Whether the stream has it from its start because older ones had it, so that one word is enough.
    pub inherits_it: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// There is evidence for this change in a release of the stream itself.
    Listed(ChangeId, Evidence),
    /// An advisory's ranges call it fixed.
    Declared,
    /// It ships a version of another project that has it.
    Bundled,
    /// Only some of the projects that it ships have it.
    Partly,
    /// The stream has it through the predecessors of its releases.
    Inherited,
    /// Nothing lists it there, but an older stream had it before this one was cut.
    Likely,
    /// The notes name the issue, but not as something that they fix.
    Mentioned,
    /// They say that the release is open to it, or an advisory does.
    Affected,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Listed(_, evidence) if evidence.kind.is_from_git() => "git",
            Self::Listed(..) => "listed",
            Self::Declared => "declared",
            Self::Bundled => "bundled",
            Self::Partly => "partly",
            Self::Inherited => "inherited",
            Self::Likely => "likely",
            Self::Mentioned => "mentioned",
            Self::Affected => "affected",
        }
    }
}

impl FirstRelease {
    pub(super) fn new(stream: StreamId, release: ReleaseId, basis: Basis) -> Self {
        Self {
            stream,
            release,
            first_final: None,
            basis,
            turns: Vec::new(),
            doubted_in: None,
            other_pieces: None,
            via: Vec::new(),
            fixed_later: None,
            inherits_it: matches!(basis, Basis::Inherited | Basis::Likely),
        }
    }

    /// What a reader must know before taking it for a shipped fix.
    pub fn caveat(&self, archive: &Archive) -> Option<String> {
        if let Some(fixed) = &self.fixed_later {
            return Some(format!("affected, fixed in {fixed}"));
        }
        match self.basis {
            Basis::Mentioned => return Some("only mentioned".into()),
            Basis::Affected | Basis::Partly => return Some(self.basis.name().into()),
            Basis::Likely if self.other_pieces.is_none() => return Some("likely".into()),
            Basis::Listed(..)
            | Basis::Declared
            | Basis::Bundled
            | Basis::Inherited
            | Basis::Likely => {}
        }
        if let Some(status) = archive[self.release].status() {
            return Some(status.into());
        }
        let mut notes = Vec::from_iter(self.other_pieces.map(|it| it.in_words(archive)));
        if let Some(reverting) = self.doubted_in {
            notes.push(format!(
                "may be reverted, as in {}",
                archive[reverting].version
            ));
        }
        for (&release, turn) in self
            .turns
            .iter()
            .zip(["reverted", "restored"].iter().cycle())
        {
            notes.push(format!("{turn} in {}", archive[release].version));
        }
        if notes.is_empty() {
            return None;
        }
        Some(notes.join(", "))
    }

    /// Whether there is no more to say than that the stream inherits it.
    pub fn is_only_inherited(&self, archive: &Archive) -> bool {
        self.inherits_it && self.caveat(archive).is_none()
    }

    /// Whether there is no more to say than that it probably does.
    pub fn is_only_likely(&self) -> bool {
        self.inherits_it && self.basis == Basis::Likely
    }
}

/// Oldest stream first, project by project, with those that only ship it last.
pub fn first_releases_of_issue(archive: &Archive, issue: IssueId) -> Vec<FirstRelease> {
    let fixes = fixes(archive, issue);
    let mut firsts = by_the_notes(archive, issue, &fixes);
    let has_vendors = archive[issue]
        .projects
        .iter()
        .any(|&id| !archive.bundles.vendors(id).is_empty());
    let originals = fixes
        .iter()
        .filter(|&&fix| archive.backports.is_original(fix));
    let may_have_pieces = originals.count() > 1;
    if has_vendors || may_have_pieces || archive[issue].vulnerability.is_some() {
        for project in projects_of_issue(archive, issue) {
            let fix = Fix::of_issue(archive, issue, project);
            firsts = reconciled(firsts, &fix);
            let own = firsts
                .iter_mut()
                .filter(|it| archive[it.stream].project == project);
            for first in own {
                weigh_other_pieces(first, &fix);
            }
        }
    }
    firsts
}

fn by_the_notes(archive: &Archive, issue: IssueId, fixes: &[ChangeId]) -> Vec<FirstRelease> {
    let mut firsts = first_releases(archive, fixes);
    let other_changes = archive[issue]
        .changes
        .iter()
        .filter(|change| fixes.binary_search(change).is_err());
    let mut mentions: Vec<_> = other_changes
        .map(|&change| archive[change].first_release)
        .collect();
    mentions.extend(&archive[issue].mentions);
    let is_affected = |release: ReleaseId| archive[issue].affected.contains(&release);
    mentions.sort_unstable_by_key(|&release| (!is_affected(release), release));
    // What a stream says of itself outranks what the order of things suggests.
    let warns = |stream| {
        archive[issue]
            .affected
            .iter()
            .any(|&id| archive[id].stream == Some(stream))
    };
    firsts.retain(|first| first.basis != Basis::Likely || !warns(first.stream));
    for release in mentions {
        let Some(stream) = archive[release].stream else {
            continue;
        };
        if let Err(at) = firsts.binary_search_by_key(&stream, |first| first.stream) {
            let basis = if is_affected(release) {
                Basis::Affected
            } else {
                Basis::Mentioned
            };
            firsts.insert(at, FirstRelease::new(stream, release, basis));
        }
    }
    firsts
}

pub fn first_releases_of_change(archive: &Archive, change: ChangeId) -> Vec<FirstRelease> {
    let forms: Vec<_> = equivalent_changes(archive, change).collect();
    let mut firsts = first_releases(archive, &forms);
    for &vendor in archive
        .bundles
        .vendors(archive[change].project)
        .iter()
        .take(MAX_VENDORS_OF_CHANGE)
    {
        firsts = reconciled(firsts, &Fix::of_changes(archive, &forms, vendor));
    }
    firsts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{archive, change};

    /// Those of pull request 10.
    fn firsts(changelog: &str) -> Vec<String> {
        let archive = archive(changelog);
        let describe = |first: FirstRelease| {
            let caveat = first
                .caveat(&archive)
                .map(|caveat| format!(", {caveat}"))
                .unwrap_or_default();
            format!(
                "{} {}{caveat}",
                archive[first.release].version,
                first.basis.name()
            )
        };
        first_releases_of_change(&archive, change(&archive.changes, 10))
            .into_iter()
            .map(describe)
            .collect()
    }

    #[test]
    fn a_yanked_release_is_passed_over_and_later_streams_inherit() {
        let changelog =
            "## 1.1.0\n### Changes since 1.0.2\n## 1.0.2\n## 1.0.1 [YANKED]\n- Cache prices (#10)";
        assert_eq!(firsts(changelog), ["1.0.2 listed", "1.1.0 inherited"]);
    }

    #[test]
    fn a_stream_that_begins_after_a_revert_has_it_once_it_is_restored() {
        let reverted = "## 1.1.0\n### Changes since 1.0.1\n## 1.0.1\n- Revert #10: it leaks (#11)\n## 1.0.0\n- Cache prices (#10)\n";
        assert_eq!(firsts(reverted), ["1.0.0 listed, reverted in 1.0.1"]);
        let restored = format!("## 1.1.1\n- Revert #11: it was not that (#12)\n{reverted}");
        assert_eq!(
            firsts(&restored),
            ["1.0.0 listed, reverted in 1.0.1", "1.1.1 inherited"]
        );
    }
}
