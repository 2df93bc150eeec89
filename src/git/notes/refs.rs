//! The commits in which the notes of a tag are looked for. There are only a few, so the search is linear in the tags.

use crate::git::{Branch, Git, LocalClone, unreleased};
use crate::model::history::Tag;
use crate::model::text::pattern;

/// The lists in the order in which they are searched, each with a commit for each tag. The last tag of its stream comes
/// first, since that has the corrections.
pub fn to_search<'a>(tags: &'a [Tag], clone: &'a LocalClone) -> [Vec<Option<&'a str>>; 7] {
    let mut lists: [Vec<_>; 7] = Default::default();
    let commit = |tag: Option<&'a Tag>| tag.map(|it| it.commit.as_str());
    let streams: Vec<_> = tags
        .chunk_by(|a, b| a.package == b.package && a.version.series() == b.version.series())
        .collect();
    let main = unreleased::main_branch(&clone.branches).map(|it| it.commit.as_str());
    let numbered = numbered_branches(&clone.branches);
    for (at, stream) in streams.iter().enumerate() {
        let next = streams
            .get(at + 1)
            .filter(|it| it[0].package == stream[0].package);
        let branch = branch_of(stream, &numbered, &clone.git).map(|it| it.commit.as_str());
        for (place, tag) in stream.iter().enumerate() {
            let commits = [
                commit(stream.last()),
                commit(Some(tag)),
                commit(stream.get(place + 1)),
                branch,
                commit(next.and_then(|it| it.first())),
                commit(next.and_then(|it| it.last())),
                main,
            ];
            for (list, commit) in lists.iter_mut().zip(commits) {
                list.push(commit);
            }
        }
    }
    lists
}

/// The branch that is named for the stream, or else for its major version, and that has its last tag.
fn branch_of<'a>(
    stream: &[Tag],
    numbered: &[(Vec<u64>, &'a Branch)],
    git: &Git,
) -> Option<&'a Branch> {
    let last = stream.last()?;
    let named = numbered
        .iter()
        .filter(|(numbers, _)| last.version.numbers().starts_with(numbers));
    let mut branches = named.map(|&(_, branch)| branch);
    branches.find(|it| git.is_ancestor(&last.commit, &it.commit))
}

/// Each with the numbers in its name. Those with the most come first.
fn numbered_branches(branches: &[Branch]) -> Vec<(Vec<u64>, &Branch)> {
    let mut numbered: Vec<_> = branches
        .iter()
        .filter_map(|it| Some((numbers_of_branch(&it.name)?, it)))
        .collect();
    numbered.sort_by_key(|(numbers, _)| std::cmp::Reverse(numbers.len()));
    numbered
}

/// Any other word in its name may be that of private work.
fn numbers_of_branch(name: &str) -> Option<Vec<u64>> {
    let found = pattern!(
        r"(?ix) ^ ( ( releases? | rel | stable | maint(enance)? | support | lts | branch | series | version ) [-_/]? )* v?
          (?<numbers> [0-9]+ ( [-._] [0-9]+ )* ) ( [-._] ( x | stable | maint(enance)? | lts | branch | series | release ) )* $"
    )
    .captures(name)?;
    found["numbers"]
        .split(['-', '.', '_'])
        .map(|it| it.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn branches_of_a_stream() {
        crate::model::testing::check_rule(
            |name| super::numbers_of_branch(name).is_some_and(|it| [1, 2].starts_with(&it)),
            &[
                "1.x",
                "1.2",
                "release-1.2",
                "release/v1.2.x",
                "1-2-stable",
                "stable/1.2",
            ],
            &[
                "security/1.2",
                "1.2-embargo",
                "release-1.3",
                "main",
                "12-fix-total",
            ],
        );
    }
}
