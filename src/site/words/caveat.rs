//! What a reader must know before taking a stream's first release for a shipped fix.

use super::{Words, say};
use crate::answer::{Answer, Basis, Exposure, FirstRelease, Reason, Status};
use crate::link::{Archive, ReleaseId};

/// The key of a sentence such as "Reverted in {version}.", with the release that it names.
type Turn = (&'static str, ReleaseId);

/// `None` only where the release shipped with the whole fix, and the stream kept it.
pub fn caveat(words: &Words, archive: &Archive, first: &FirstRelease) -> Option<String> {
    let opening = match (first.basis, first.status.answer) {
        (Basis::Affected, _) => {
            let affected = words.text("caveat.affected");
            let fixed = first.fixed_later.as_ref();
            let until = fixed.map(|it| say!(words, "caveat.affected_until", version = it.as_str()));
            return Some(until.map_or(affected.into(), |it| format!("{affected} {it}")));
        }
        (Basis::Mentioned, _) => return Some(words.text("caveat.mentioned").into()),
        (Basis::Listed(change, _), Answer::Likely)
            if first.status.listing().is_none_or(|it| it.change != change) =>
        {
            Some(words.text("caveat.other_parts_likely"))
        }
        (_, Answer::Partly) => Some(words.text("caveat.partly")),
        (_, Answer::Likely) => Some(words.text("caveat.likely")),
        _ => archive[first.release]
            .status()
            .map(|it| words.name("caveat", it)),
    };
    let mut sentences = Vec::from_iter(opening.map(String::from));
    for (key, release) in turns(first) {
        sentences.push(say!(
            words,
            key,
            version = archive[release].version.as_str()
        ));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Whether there is no more to say than that the stream inherits the fix.
pub fn is_only_inherited(archive: &Archive, first: &FirstRelease) -> bool {
    first.inherits_it && caveat(Words::built_in(), archive, first).is_none()
}

/// Whether there is no more to say than that it probably does.
pub fn is_only_likely(first: &FirstRelease) -> bool {
    first.inherits_it && first.basis == Basis::Likely && turns(first).is_empty()
}

/// How the answer changes within the stream, from its first release with the fix on.
pub fn turns(first: &FirstRelease) -> Vec<Turn> {
    use Answer::*;
    let mut before = first.status.answer;
    let mut turns = Vec::new();
    if before < Partly {
        turns.push(loss(first.release, first.status));
    }
    for &(release, status) in &first.later_steps {
        turns.push(match (before, status.answer) {
            (Partly, Yes) => ("caveat.complete_in", release),
            (Partly, Likely) => ("caveat.likely_complete_in", release),
            (Likely | Yes, Partly) => ("caveat.partly_reverted_in", release),
            (No | Unknown, Partly) => ("caveat.partly_restored_in", release),
            (No | Unknown, Likely | Yes) => ("caveat.restored_in", release),
            (Partly | Likely | Yes, Unknown) if status.exposure() == Exposure::Unknown => {
                loss(release, status)
            }
            (Unknown | Partly | Likely | Yes, No) => loss(release, status),
            _ => continue,
        });
        before = status.answer;
    }
    turns
}

/// For a release whose answer is no, or unknown.
fn loss(release: ReleaseId, status: Status) -> Turn {
    match (status.answer, status.reason) {
        (_, Reason::Reverted(it) | Reason::RevertedInGit(it)) => ("caveat.reverted_in", it),
        (_, Reason::RevertedElsewhere(it)) => ("caveat.reverted_elsewhere", it),
        (_, Reason::MayBeReverted(it) | Reason::DeclaredButReverted(it)) => {
            ("caveat.may_be_reverted_in", it)
        }
        (Answer::No, Reason::Affected | Reason::Declared { .. }) => ("caveat.affected_in", release),
        (Answer::No, _) => ("caveat.reverted_in", release),
        _ => ("caveat.in_doubt_in", release),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::answer::shown_fix_of_change;
    use crate::answer::tests::answers;
    use crate::link::testing::change;

    /// Those of pull request 10.
    fn firsts(changelog: &str) -> Vec<String> {
        let answers = answers(changelog);
        let archive = answers.archive();
        let describe = |first: FirstRelease| {
            let caveat = caveat(Words::built_in(), archive, &first)
                .map(|caveat| format!(", {caveat}"))
                .unwrap_or_default();
            format!(
                "{} {}{caveat}",
                archive[first.release].version,
                first.basis.name()
            )
        };
        shown_fix_of_change(&answers, change(&archive.changes, 10))
            .first_releases()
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
        assert_eq!(firsts(reverted), ["1.0.0 listed, Reverted in 1.0.1."]);
        let restored = format!("## 1.1.1\n- Revert #11: it was not that (#12)\n{reverted}");
        assert_eq!(
            firsts(&restored),
            ["1.0.0 listed, Reverted in 1.0.1.", "1.1.1 inherited"]
        );
    }
}
