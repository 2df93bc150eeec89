//! A release in a list of releases, with the changes of it that matter most.

use tera::Value;

use super::html::Html;
use super::{View, list};
use crate::answer;
use crate::link::{ChangeId, ReleaseId};
use crate::model::category::Category;
use crate::model::notes::Block;
use crate::model::text::{first_line, pattern, truncate};
use crate::site::words;

/// How many changes of a release a list shows.
pub const LINES_SHOWN: usize = 4;
const MAX_TEXT_CHARS: usize = 200;

impl View<'_> {
    /// With up to `line_count` of its changes.
    pub(super) fn release_summary(&self, id: ReleaseId, line_count: usize) -> Value {
        let archive = self.archive;
        let (release, changes) = (&archive[id], self.changes_by_weight(id));
        let stated = release.facts.summary.as_deref().or(self.title_of(id));
        let text = stated.or_else(|| {
            self.opening(id)
                .filter(|_| changes.is_empty() && line_count > 0)
        });
        let category = |change: ChangeId| words::filed_under(archive, change);
        let shown = &changes[..line_count.min(changes.len())];
        let groups = shown
            .chunk_by(|&a, &b| category(a) == category(b))
            .map(|group| {
                let needs_label =
                    category(group[0]) != Category::Other || group.len() < shown.len();
                map! {
                    category: needs_label.then(|| category(group[0]).name()),
                    lines: list(group.iter().map(|&it| self.short_wording(it))),
                }
            });
        let is_breaking = |it: &&ChangeId| archive[**it].category == Some(Category::Breaking);
        map! {
            release: self.release_link(id),
            has_notes: release.has_notes(),
            is_latest: answer::latest(archive, &archive[release.project].releases) == Some(id),
            text: text.map(|text| truncate(text, MAX_TEXT_CHARS)),
            highlights: list(groups),
            more_count: changes.len().saturating_sub(line_count),
            change_count: changes.len(),
            breaking_count: changes.iter().filter(is_breaking).count(),
            advisory_count: self.advisories_of(id).len(),
            security_fix_count: changes.iter().filter(|&&it| self.is_security_fix(it)).count(),
        }
    }

    /// The changes that a release lists: breaking ones first, and updates of dependencies last.
    pub(super) fn changes_by_weight(&self, id: ReleaseId) -> Vec<ChangeId> {
        let archive = self.archive;
        let mut changes: Vec<_> = archive.changes.listed(id).map(|it| it.change).collect();
        changes.sort_by_cached_key(|&change| {
            let category = words::filed_under(archive, change);
            (category == Category::Dependencies, category)
        });
        changes
    }

    /// A change that only mentions an advisory, or reverts its fix, is none.
    fn is_security_fix(&self, change: ChangeId) -> bool {
        let archive = self.archive;
        let mut issues = archive.issues.of_change(change).iter();
        archive[change].entry.title.reverts.is_none()
            && (archive[change].category == Some(Category::Security)
                || issues.any(|&it| archive[it].reference.is_about_security()))
    }

    /// A change of one short paragraph keeps its code and its links. Any other is cut to its first line.
    fn short_wording(&self, change: ChangeId) -> Value {
        let entry = &self.archive[change].wording;
        let has_blocks = pattern!(r"<(p|ul|ol|pre|img|br|table|blockquote|details|div|h[1-6])\b");
        if entry.text.len() <= MAX_TEXT_CHARS && !has_blocks.is_match(&entry.body.html) {
            return self.linker().wording_without_pull_request(change).value();
        }
        Html::new(self.root)
            .text(&truncate(entry.first_line(), MAX_TEXT_CHARS))
            .value()
    }

    /// The first words of notes that are written as prose.
    fn opening(&self, id: ReleaseId) -> Option<&str> {
        let mut blocks = self.archive[id].bodies().flat_map(|body| &body.blocks);
        blocks.find_map(|block| match block {
            Block::Prose(prose) => Some(first_line(&prose.text)).filter(|it| !it.is_empty()),
            _ => None,
        })
    }
}
