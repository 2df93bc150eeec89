//! Decides which lines of which releases are the same change, and which sections replay history.

use std::hash::BuildHasher;
use std::sync::Arc;

use compact_str::{CompactString, ToCompactString, format_compact};
use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{Appearance, Archive, Change, ChangeId, Line, Release, ReleaseId};
use crate::notes::{Block, Entry, Few, ImageStatus};
use crate::reference::ForgeItem;

/// A section that repeats fewer changes than this is more likely a summary than a replay.
const MIN_REPEATED: usize = 10;
/// A section this long that reaches a repository's first pull requests is its whole history.
const MIN_WHOLE_HISTORY: usize = 50;

#[derive(Default)]
pub struct Identified {
    changes: Vec<Change>,
    lines: Vec<Vec<Line>>,
    pull_requests: HashMap<ForgeItem, Few<ChangeId>>,
}

/// What makes two lines the same change.
enum Identity {
    /// A pull request, and the key of the title.
    PullRequest(ForgeItem, u64),
    /// A hash of the words, and a number whose repository is not known.
    Wording(u64, Option<ForgeItem>),
}

pub fn identify(archive: &Archive) -> Identified {
    let releases: Vec<_> = archive.releases.par_iter().map(lines_of).collect();
    let line_count: usize = releases.iter().map(|(lines, _)| lines.len()).sum();
    let mut table = Identified {
        pull_requests: HashMap::with_capacity(line_count / 2),
        ..Identified::default()
    };
    let mut by_wording: HashMap<u64, ChangeId> = HashMap::new();
    // Beside `table.changes`, so that comparing titles does not reach into every entry.
    let mut titles = Vec::new();
    for (release, (mut lines, identities)) in archive.release_ids().zip(releases) {
        for (at, (line, identity)) in (0..).zip(lines.iter_mut().zip(identities)) {
            let appearance = Appearance { release, line: at };
            let new = ChangeId::new(table.changes.len());
            let (change, pull_request, title) = match identity {
                Identity::PullRequest(item, title) => {
                    let known = table.pull_requests.entry(item.clone()).or_default();
                    let same = same_change(
                        archive,
                        &table.changes,
                        known,
                        |id| titles[id.index()] == title,
                        release,
                    );
                    known.extend(same.is_none().then_some(new));
                    (same.unwrap_or(new), Some(item), title)
                }
                Identity::Wording(hash, item) => (*by_wording.entry(hash).or_insert(new), item, 0),
            };
            if change == new {
                table.changes.push(Change::new(&line.entry, pull_request));
                titles.push(title);
            }
            let appearances = &mut table.changes[change.index()].appearances;
            if appearances
                .last()
                .is_none_or(|last| last.release != release)
            {
                appearances.push(appearance);
            }
            line.change = change;
        }
        table.lines.push(lines);
    }
    table
}

/// The lines of a release, whose `change` is yet to be set, and the identity of each.
fn lines_of(release: &Release) -> (Vec<Line>, Vec<Identity>) {
    let mut anchors = HashMap::new();
    let line = |entry: &Arc<Entry>| {
        let identity = match entry
            .pull_request
            .as_ref()
            .and_then(|item| own_pull_request(item, release))
        {
            Some(item) if item.repository.is_some() => Identity::PullRequest(item, entry.title.key),
            item => Identity::Wording(wording(entry, release), item),
        };
        let anchor = anchor(entry, &mut anchors);
        (
            Line {
                entry: Arc::clone(entry),
                change: ChangeId::new(0),
                anchor,
                is_replay: false,
            },
            identity,
        )
    };
    release
        .parts
        .iter()
        .flat_map(|part| part.body.entries())
        .map(line)
        .unzip()
}

/// `taken` counts the anchors of the lines above.
fn anchor(entry: &Entry, taken: &mut HashMap<CompactString, u32>) -> CompactString {
    let anchor = match &entry.pull_request {
        Some(item) => CompactString::const_new("pr-") + &item.number.to_compact_string(),
        None => format_compact!("c-{:06x}", xxh3_64(entry.text.as_bytes()) & 0xff_ffff),
    };
    match *taken
        .entry(anchor.clone())
        .and_modify(|count| *count += 1)
        .or_insert(1)
    {
        1 => anchor,
        count => format_compact!("{anchor}-{count}"),
    }
}

/// On GitLab a `#12` is always an issue.
fn own_pull_request(item: &ForgeItem, release: &Release) -> Option<ForgeItem> {
    let item = item.or_in(release.repository.as_ref());
    (item.is_merge_request || !item.repository.as_ref().is_some_and(|it| it.is_gitlab()))
        .then_some(item)
}

/// A pull request is one change even if its wording was edited between releases. Only where one release
/// gives it several lines are those several changes.
fn same_change(
    archive: &Archive,
    changes: &[Change],
    known: &[ChangeId],
    has_title: impl Fn(&ChangeId) -> bool,
    release: ReleaseId,
) -> Option<ChangeId> {
    let in_project = |id: &ChangeId| {
        archive[changes[id.index()].first_release()].project == archive[release].project
    };
    // Looking back a little keeps the work linear when thousands of lines cite one number.
    let recent = || known.iter().rev().take(200).copied().filter(in_project);
    let is_free = |id: &ChangeId| {
        changes[id.index()]
            .appearances
            .last()
            .is_some_and(|last| last.release != release)
    };
    recent().find(has_title).or_else(|| {
        recent()
            .next()
            .filter(|id| is_free(id) && recent().count() == 1)
    })
}

/// With no pull request, the words must agree, and so must a commit, a number or a key. Words alone ("Update
/// dependencies") are the same change only in a release and its own pre-releases.
fn wording(entry: &Entry, release: &Release) -> u64 {
    let keys: Vec<_> = entry
        .body
        .mentions()
        .map(|mention| &mention.reference)
        .collect();
    let is_identified = entry.commit.is_some() || !keys.is_empty();
    let version = (!is_identified).then(|| release.version.numbers());
    foldhash::quality::FixedState::default().hash_one((
        release.project,
        &entry.text,
        &entry.components,
        &entry.commit,
        keys,
        version,
    ))
}

impl Change {
    fn new(entry: &Arc<Entry>, pull_request: Option<ForgeItem>) -> Self {
        Self {
            entry: Arc::clone(entry),
            pull_request,
            appearances: Few::new(),
            issues: Few::new(),
            components: Few::new(),
            original: None,
            backports: Vec::new(),
            reverts: None,
            reverted_by: Vec::new(),
        }
    }
}

impl Archive {
    pub(super) fn adopt_changes(&mut self, table: Identified) {
        (self.changes, self.pull_requests) = (table.changes, table.pull_requests);
        for (id, mut lines) in self.release_ids().zip(table.lines) {
            let mut rest = &mut lines[..];
            for block in self[id].parts.iter().flat_map(|part| &part.body.blocks) {
                let Block::Changes { entries, .. } = block else {
                    continue;
                };
                let section = rest
                    .split_off_mut(..entries.len())
                    .expect("a line for every entry");
                if self.is_replay(&self[id], section) {
                    section.iter_mut().for_each(|line| line.is_replay = true);
                }
            }
            self[id].lines = lines;
        }
    }

    fn is_replay(&self, release: &Release, section: &[Line]) -> bool {
        if section.len() < MIN_REPEATED {
            return false;
        }
        // A final release that sums up its own pre-releases is telling the truth.
        let shipped_before = |line: &&Line| {
            let first = &self[self[line.change].first_release()];
            first.version.numbers() != release.version.numbers()
                && release
                    .parent
                    .is_some_and(|parent| self.contains(parent, line.change))
        };
        let repeated = section.iter().filter(shipped_before).count();
        let reaches_the_start = || {
            section.iter().any(|line| {
                line.entry
                    .pull_request
                    .as_ref()
                    .is_some_and(|item| item.number <= 2)
            })
        };
        let is_new = || {
            release.images().any(|image| {
                image.status == ImageStatus::New
                    && section[0].entry.components.contains(&image.name)
            })
        };
        let is_whole_history = section.len() >= MIN_WHOLE_HISTORY
            && release.facts.previous.is_some()
            && reaches_the_start()
            && !is_new();
        (repeated >= MIN_REPEATED && repeated * 2 >= section.len()) || is_whole_history
    }
}
