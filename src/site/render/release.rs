//! The page of a release.

use std::collections::{BTreeMap, BTreeSet};

use tera::Value;

use super::summary::LINES_SHOWN;
use super::{Content, View, list};
use crate::answer;
use crate::link::{IssueId, Predecessor, ReleaseId};
use crate::model::category::Category;
use crate::model::notes::{Block, ImageStatus};
use crate::model::text::{short_hash, truncate};
use crate::model::version::Version;
use crate::site::urls::{Placed, image_anchor, outline};
use crate::site::words::say;

/// The top of the page names this many breaking changes. The rest are counted.
const MAX_BREAKING: usize = 8;
const MAX_BREAKING_CHARS: usize = 160;
/// A reader sees about this many changes without scrolling.
const CHANGES_IN_VIEW: usize = 10;
/// On a phone, about this much of the notes is on the first screen.
const CHARS_IN_VIEW: usize = 240;
/// What a heading or the space around a paragraph takes of that.
const CHARS_PER_BLOCK: usize = 50;

impl View<'_> {
    pub fn release(&self, id: ReleaseId) -> Content {
        let archive = self.archive;
        let (release, facts) = (&archive[id], &archive[id].facts);
        let placed = outline(archive, id);
        let text = self.text(&placed, Some(id));
        let categories = self.category_counts(id);
        let of_project = &archive[release.project].releases;
        let place = of_project.partition_point(|&other| other < id);
        let superseding = answer::superseding(archive, id);
        let latest = answer::latest(archive, of_project);
        let variables = map! {
            release: self.release_link(id),
            title: self.title_of(id),
            summary: facts.summary.as_deref(),
            created: facts.created.as_deref(),
            digest: facts.digest.as_deref(),
            promoted_from: facts.promoted_from.as_deref(),
            forge_page: facts.forge_page.as_deref(),
            downloads: list(facts.downloads.iter().map(|it| map! { name: &*it.name, url: &*it.url })),
            predecessor: answer::previous_version(archive, id).map(Version::as_str),
            parent: archive.lineage.parent(id).map(|parent| self.release_link(parent)),
            has_gap: archive.lineage.gap(id).is_some(),
            is_guess: archive.lineage.is_guessed(id),
            follows_by_git: matches!(archive.lineage.predecessor(id), Predecessor::History(_)),
            has_notes: release.has_notes(),
            git_tag: archive.catalog.git_tag(id).map(|(history, tag)| {
                let tag = &history.tags[tag];
                map! {
                    name: &*tag.name,
                    commit: short_hash(&tag.commit),
                    commit_url: release.repository.as_ref().map(|it| it.commit_url(&tag.commit)),
                }
            }),
            required_stop: facts.is_required_stop,
            dependencies: list(answer::dependencies(archive, id).into_iter().map(|(name, version)| map! { name, version })),
            successors: self.release_links(archive.lineage.successors(id).iter().copied()),
            older: of_project[..place].last().map(|&older| self.release_link(older)),
            newer: of_project.get(place + 1).map(|&newer| self.release_link(newer)),
            change_count: archive.changes.listed(id).count(),
            categories: list(categories.iter().map(|(it, &count)| map! { name: it.name(), count })),
            breaking: self.breaking(id),
            breaking_is_far_down: self.breaking_is_far_down(id),
            breaking_count: categories.get(&Category::Breaking).copied().unwrap_or(0),
            advisories: list(self.advisories_of(id).into_iter().map(|it| self.issue_link(it))),
            bundled: list(archive.bundles.of(id).iter().map(|it| self.bundled(it))),
            ships: self.ships(id),
            shipped_in: self.shipped_in(id),
            exposure: self.exposure(id),
            regressions: self.regressions(id),
            superseded_by: superseding.map(|it| self.release_link(it)),
            superseding_fix_count: superseding.map_or(0, |it| self.count_fixed_since(id, it)),
            is_latest: latest == Some(id),
            newer_latest: latest.filter(|&it| it > id).map(|it| self.release_link(it)),
            new_images: self.images(id, ImageStatus::New),
            removed_images: self.images(id, ImageStatus::Removed),
            rebuilt_images: self.images(id, ImageStatus::Rebuilt),
            new_contributors: list(release.new_contributors()),
            overview: changes_are_far_down(&placed).then(|| self.release_summary(id, LINES_SHOWN)),
            first_change_anchor: self.urls.listed_with_anchors(archive, id).next().map(|(_, anchor)| anchor),
            blocks: text.blocks,
            outline: text.outline,
            extra: super::extra(facts.extra.iter().flat_map(|table| table.iter())),
        };
        let name = self.release_name(id);
        let description = facts
            .summary
            .clone()
            .unwrap_or_else(|| say!(self.words, "release.description", release = name));
        Content::new("release.html", variables)
            .titled(name)
            .described(description)
    }

    /// They add up to the number of its changes. Where none has a category, there are none.
    fn category_counts(&self, id: ReleaseId) -> BTreeMap<Category, usize> {
        let mut counts: BTreeMap<Category, usize> = BTreeMap::new();
        for linked in self.archive.changes.listed(id) {
            *counts
                .entry(linked.entry.category.unwrap_or(Category::Other))
                .or_default() += 1;
        }
        let all: usize = counts.values().sum();
        // Where few changes have a category, "1 fixed" would read as if only one were a fix.
        if counts
            .get(&Category::Other)
            .is_some_and(|&other| other * 2 > all)
        {
            counts
                .retain(|category, _| matches!(category, Category::Breaking | Category::Security));
            if !counts.is_empty() {
                counts.insert(Category::Other, all - counts.values().sum::<usize>());
            }
        }
        counts
    }

    /// Whether a reader would have to scroll past other changes to meet a breaking one.
    fn breaking_is_far_down(&self, id: ReleaseId) -> bool {
        let mut others = 0;
        self.archive.changes.listed(id).any(|linked| {
            let is_breaking = linked.entry.category == Some(Category::Breaking);
            others += usize::from(!is_breaking);
            is_breaking && others >= CHANGES_IN_VIEW
        })
    }

    fn breaking(&self, id: ReleaseId) -> Value {
        let listed = self.urls.listed_with_anchors(self.archive, id);
        let breaking =
            listed.filter(|(linked, _)| linked.entry.category == Some(Category::Breaking));
        list(breaking.take(MAX_BREAKING).map(|(linked, anchor)| {
            map! {
                text: truncate(linked.entry.first_line(), MAX_BREAKING_CHARS),
                anchor,
            }
        }))
    }

    pub(super) fn advisories_of(&self, id: ReleaseId) -> BTreeSet<IssueId> {
        let archive = self.archive;
        let of_changes = archive
            .changes
            .listed(id)
            .flat_map(|linked| archive.issues.of_change(linked.change));
        let issues = of_changes
            .copied()
            .chain(answer::mentioned_issues(archive, id));
        issues
            .filter(|&issue| archive[issue].reference.is_advisory())
            .collect()
    }

    fn images(&self, id: ReleaseId, status: ImageStatus) -> Value {
        let release = &self.archive[id];
        list(
            release
                .images()
                .iter()
                .filter(|image| image.status == status)
                .map(|image| {
                    let component = self.archive.components.find(release.project, &image.name);
                    let source = image.repository.as_ref().zip(image.commit.as_deref());
                    sparse_map! { self;
                        anchor: image_anchor(&image.name),
                        component: component.map(|id| self.component_link(id)),
                        commit: image.commit.as_deref().map(short_hash),
                        commit_url: source.map(|(repository, hash)| repository.commit_url(hash)),
                        digest: image.digest.as_deref(),
                    }
                }),
        )
    }
}

/// Whether the notes have changes, and open with so much else, such as a table of downloads, that none is in view.
fn changes_are_far_down(placed: &[Placed]) -> bool {
    let is_change = |it: &Placed| matches!(it.block, Block::Changes { .. });
    let Some(first) = placed.iter().position(is_change) else {
        return false;
    };
    let length = |it: &Placed| match it.block {
        Block::Prose(prose) => CHARS_PER_BLOCK + prose.text.len(),
        _ => CHARS_PER_BLOCK,
    };
    placed[..first].iter().map(length).sum::<usize>() > CHARS_IN_VIEW
}
