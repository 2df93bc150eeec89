//! Decides which lines of which releases are the same change, and which sections replay history.

use std::hash::BuildHasher;
use std::sync::Arc;

use compact_str::{CompactString, ToCompactString, format_compact};
use foldhash::{HashMap, HashMapExt};
use xxhash_rust::xxh3::xxh3_64;

use super::{Appearance, Archive, Change, ChangeId, Line, Release};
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

pub fn identify(archive: &Archive) -> Identified {
    let mut table = Identified::default();
    let mut by_wording: HashMap<u64, ChangeId> = HashMap::new();
    let mut anchors: HashMap<CompactString, u32> = HashMap::new();
    for id in archive.release_ids() {
        let release = &archive[id];
        let mut lines = Vec::new();
        anchors.clear();
        for entry in release.parts.iter().flat_map(|part| part.body.entries()) {
            let appearance = Appearance { release: id, line: lines.len() as u32 };
            let pull_request = entry.pull_request.as_ref().and_then(|item| own_pull_request(item, release));
            let new = ChangeId::new(table.changes.len());
            let change = match pull_request.as_ref().filter(|item| item.repository.is_some()) {
                Some(item) => {
                    let known = table.pull_requests.entry(item.clone()).or_default();
                    same_change(archive, &table.changes, known, entry, appearance).unwrap_or_else(|| {
                        known.push(new);
                        new
                    })
                }
                None => *by_wording.entry(wording(entry, release)).or_insert(new),
            };
            if change == new {
                table.changes.push(Change::new(entry, pull_request));
            }
            let appearances = &mut table.changes[change.index()].appearances;
            if appearances.last().is_none_or(|last| last.release != id) {
                appearances.push(appearance);
            }
            lines.push(Line {
                entry: Arc::clone(entry),
                change,
                anchor: anchor(entry, &mut anchors),
                is_replay: false,
            });
        }
        table.lines.push(lines);
    }
    table
}

/// `taken` counts the anchors of the lines above.
fn anchor(entry: &Entry, taken: &mut HashMap<CompactString, u32>) -> CompactString {
    let anchor = match &entry.pull_request {
        Some(item) => CompactString::const_new("pr-") + &item.number.to_compact_string(),
        None => format_compact!("c-{:06x}", xxh3_64(entry.text.as_bytes()) & 0xff_ffff),
    };
    match *taken.entry(anchor.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => anchor,
        count => format_compact!("{anchor}-{count}"),
    }
}

/// On GitLab a `#12` is always an issue.
fn own_pull_request(item: &ForgeItem, release: &Release) -> Option<ForgeItem> {
    let item = item.or_in(release.repository.as_ref());
    (item.is_merge_request || !item.repository.as_ref().is_some_and(|it| it.is_gitlab())).then_some(item)
}

/// A pull request is one change even if its wording was edited between releases. Only where one release
/// gives it several lines are those several changes.
fn same_change(
    archive: &Archive,
    changes: &[Change],
    known: &[ChangeId],
    entry: &Entry,
    at: Appearance,
) -> Option<ChangeId> {
    let in_project =
        |id: &ChangeId| archive[changes[id.index()].first_release()].project == archive[at.release].project;
    // Looking back a little keeps the work linear when thousands of lines cite one number.
    let recent = || known.iter().rev().take(200).copied().filter(in_project);
    let is_free = |id: &ChangeId| changes[id.index()].appearances.last().is_some_and(|last| last.release != at.release);
    recent()
        .find(|id| changes[id.index()].entry.title.key == entry.title.key)
        .or_else(|| recent().next().filter(|id| is_free(id) && recent().count() == 1))
}

/// With no pull request, the words must agree, and so must a commit, a number or a key. Words alone ("Update
/// dependencies") are the same change only in a release and its own pre-releases.
fn wording(entry: &Entry, release: &Release) -> u64 {
    let keys: Vec<_> = entry.body.mentions().map(|mention| &mention.reference).collect();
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
                let Block::Changes { entries, .. } = block else { continue };
                let section = rest.split_off_mut(..entries.len()).expect("a line for every entry");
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
                && release.parent.is_some_and(|parent| self.contains(parent, line.change))
        };
        let repeated = section.iter().filter(shipped_before).count();
        let reaches_the_start =
            || section.iter().any(|line| line.entry.pull_request.as_ref().is_some_and(|item| item.number <= 2));
        let is_new = || {
            release
                .images()
                .any(|image| image.status == ImageStatus::New && section[0].entry.components.contains(&image.name))
        };
        let is_whole_history =
            section.len() >= MIN_WHOLE_HISTORY && release.facts.previous.is_some() && reaches_the_start() && !is_new();
        (repeated >= MIN_REPEATED && repeated * 2 >= section.len()) || is_whole_history
    }
}
