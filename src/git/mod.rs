//! Works out from a clone what each release contains, and finds the notes that only its tags have.
//!
//! - **In:** a clone, and what the checkout has for one folder of the site.
//! - **Out:** the history and the notes that `import git` writes to files.
//! - **Invariants:** this is the only stage that runs git, and a build reads only the files. No text of a version
//!   without a tag is kept.

mod command;
mod contents;
mod copies;
mod fixes;
mod folder;
mod graph;
mod includes;
mod message;
pub mod notes;
mod numbers;
mod objects;
mod patches;
mod recorder;
mod reverts;
mod succession;
mod tags;
mod unreleased;

use foldhash::HashMap;

pub use self::command::{Branch, Git, GitCommit, GitTag};
use self::contents::Contents;
use self::copies::Copies;
pub use self::folder::Folder;
use self::graph::Graph;
use self::recorder::{Recorder, commits_of_drafts};
pub use self::tags::releases;
use crate::model::diagnostic::Result;
use crate::model::history::{Pending, Record, Tag};

/// A clone, with its tags and branches listed.
pub struct LocalClone {
    pub git: Git,
    pub tags: Vec<GitTag>,
    pub branches: Vec<Branch>,
}

impl LocalClone {
    pub fn open(folder: &std::path::Path) -> Result<Self> {
        let git = Git::open(folder)?;
        Ok(Self {
            tags: git.tags()?,
            branches: git.branches()?,
            git,
        })
    }
}

/// Gives the tags their lineage and their contents. Nothing is recorded of the tags of `drafts`.
pub fn history(
    mut tags: Vec<Tag>,
    drafts: &[Tag],
    clone: &LocalClone,
    folder: &Folder,
    keeps_titles: bool,
) -> Result<Record> {
    let git = &clone.git;
    let tips: Vec<_> = tags
        .iter()
        .chain(drafts)
        .map(|tag| tag.commit.as_str())
        .collect();
    let mut graph = Graph::read(git, &tips)?;
    numbers::settle(&mut graph);
    reverts::settle(&mut graph);
    patches::link(&mut graph, git)?;
    let bases_first = succession::link(&mut tags, &graph);
    date_late_tags(&mut tags, &clone.tags);
    let copies = Copies::new(&graph);
    let contents = Contents::new(&graph, &copies, &tags, &bases_first);
    let (of_tags, of_drafts) = graph.reaches.split_at(tags.len());
    let recorder = Recorder {
        graph: &graph,
        copies: &copies,
        contents: &contents,
        keeps_titles,
        private: commits_of_drafts(of_drafts, of_tags),
    };
    for (at, tag) in tags.iter_mut().enumerate() {
        recorder.record(at, tag);
    }
    includes::link(&mut tags, &graph, &contents, git)?;

    let last_tagged = graph
        .tips
        .iter()
        .map(|&at| graph.commits[at].committed)
        .max();
    let pending = match unreleased::main_branch(&clone.branches).zip(last_tagged) {
        // What a draft is to fix is as private as the draft.
        Some((main, time)) if !folder.has_drafts() => unreleased::pending(main, &tags, time, git)?,
        _ => Pending::default(),
    };
    let of_checkout = git.commit_of("HEAD").and_then(|(_, date)| date);
    let dates = clone
        .branches
        .iter()
        .map(|it| it.date)
        .chain(tags.iter().map(|it| it.date));
    Ok(Record {
        repository: folder
            .repository
            .clone()
            .filter(|_| folder.config().repository.is_none()),
        untagged: unreleased::untagged(folder, &tags, dates.fold(of_checkout, Option::max)),
        tags,
        pending,
    })
}

/// A tag that was made after the next release was committed says nothing of when its own came out.
fn date_late_tags(tags: &mut [Tag], git_tags: &[GitTag]) {
    let committed: HashMap<_, _> = git_tags
        .iter()
        .map(|it| (&it.name, it.commit_date))
        .collect();
    for next in 0..tags.len() {
        let Some(at) = tags[next].follows else {
            continue;
        };
        let (own, of_next) = (committed[&tags[at].name], committed[&tags[next].name]);
        if own < of_next && of_next < tags[at].date {
            tags[at].date = own;
        }
    }
}
