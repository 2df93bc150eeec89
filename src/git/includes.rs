//! Finds the patches whose work a newer stream holds whole, although their branch was never merged back. Every line of
//! such a patch's notes is then true of that stream too, even one that names no commit.

use std::collections::BTreeSet;

use super::Git;
use super::contents::Contents;
use super::graph::Graph;
use crate::model::diagnostic::Result;
use crate::model::history::{Hash, Tag, previous_release};
use crate::model::text::pattern;
use crate::read::format::places::is_among_notes;

/// A patch is compared with the first releases of newer streams, among this many tags after it.
const MAX_LOOK_AHEAD: usize = 200;
/// A release takes no more commits than this that only prepare it.
const MAX_PREPARATIONS: usize = 6;

/// A newer tag, and the commits of a patch that it has no copy of.
struct Comparison {
    tag: usize,
    lacking: Vec<usize>,
}

pub fn link(tags: &mut [Tag], graph: &Graph, contents: &Contents, git: &Git) -> Result<()> {
    let of_patches: Vec<_> = (0..tags.len())
        .map(|patch| comparisons(patch, tags, graph, contents))
        .collect();
    let lacking = of_patches.iter().flatten().flat_map(|it| &it.lacking);
    let hashes: BTreeSet<_> = lacking
        .map(|&at| graph.commits[at].whole_hash.clone())
        .collect();
    let printed = git.patches(&Vec::from_iter(hashes))?;
    let patches = by_commit(&printed, graph);
    for (patch, comparisons) in of_patches.into_iter().enumerate() {
        let stream = tags[patch].version.stream();
        let only_prepares =
            |at: &usize| patches.get(at).is_some_and(|it| only_prepares(it, stream));
        if let Some(whole) = comparisons
            .iter()
            .find(|it| it.lacking.iter().all(only_prepares))
        {
            tags[whole.tag].includes.push(patch);
        }
    }
    Ok(())
}

/// With each newer tag that holds nearly all of the patch, lowest first.
fn comparisons(patch: usize, tags: &[Tag], graph: &Graph, contents: &Contents) -> Vec<Comparison> {
    let own = &tags[patch];
    let before = previous_release(tags, patch);
    if !own.version.is_patch() || before.is_none() {
        return Vec::new();
    }
    let newer = (patch + 1..tags.len())
        .take(MAX_LOOK_AHEAD)
        .take_while(|&at| tags[at].package == own.package)
        .filter(|&at| !tags[at].version.is_patch())
        .take_while(|&at| !graph.is_ancestor(patch, at));
    let mut commits = graph.since(before, patch);
    commits.retain(|&at| !graph.commits[at].is_merge() && contents.stands(patch, at));
    let mut found = Vec::new();
    for tag in newer {
        let is_held = |&at: &usize| {
            let git_change = graph.git_change(at);
            git_change.is_some_and(|it| {
                contents.state(tag, it).is_held() && !tags[tag].doubts.contains(&it)
            })
        };
        let lacking = commits.iter().filter(|at| !is_held(at));
        let lacking: Vec<_> = lacking.take(MAX_PREPARATIONS + 1).collect();
        if lacking.len() <= MAX_PREPARATIONS && commits.iter().any(|at| is_held(&at)) {
            found.push(Comparison { tag, lacking });
        }
    }
    found
}

fn by_commit<'a>(printed: &'a str, graph: &Graph) -> foldhash::HashMap<usize, &'a str> {
    let heading = pattern!(r"(?m)^[0-9a-f]{40,64}$");
    let commits = heading
        .find_iter(printed)
        .map(|it| graph.find(Hash::parse(it.as_str())?));
    let patches = commits.zip(heading.split(printed).skip(1));
    patches
        .filter_map(|(commit, patch)| Some((commit?, patch)))
        .collect()
}

/// Whether a commit only writes the notes, sets the version to one of `stream`, or sets up CI.
fn only_prepares(patch: &str, stream: &str) -> bool {
    patch.split("\ndiff --git a/").skip(1).all(|file| {
        let path = file.split(" b/").next().unwrap_or_default();
        let hunks = file.find("\n@@").map_or("", |at| &file[at..]);
        let lines = |sign: char| hunks.lines().filter(move |line| line.starts_with(sign));
        let sets_version = lines('+').count() == lines('-').count()
            && lines('+').next().is_some()
            && lines('+')
                .chain(lines('-'))
                .all(|line| line.contains(stream));
        is_among_notes(path) || path.starts_with('.') || sets_version
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn commits_that_only_prepare_a_release() {
        crate::model::testing::check_rule(
            |text| {
                let (path, lines) = text.split_once('\n').unwrap();
                super::only_prepares(
                    &format!("\ndiff --git a/{path} b/{path}\n@@ -1 +1 @@\n{lines}"),
                    "1.2",
                )
            },
            &[
                "CHANGELOG.md\n+- Keep the basket",
                "docs/releases/1.2.1.rst\n+Keep the basket",
                "lib/version.rb\n-V = \"1.2.0\"\n+V = \"1.2.1\"",
                ".github/workflows/test.yml\n+on: push",
            ],
            &[
                "lib/version.rb\n-V = \"1.2.0\"\n+V = \"1.2.1\"\n+check()",
                "lib/till.rb\n-skip_check()",
                "requirements.txt\n-zlib==3.0\n+zlib==3.1",
                "lib/history.rb\n+check()",
                "logo.png\n",
            ],
        );
    }
}
