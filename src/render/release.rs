//! The page of a release.

use std::collections::{BTreeMap, BTreeSet};

use tera::Value;

use super::rich::Origin;
use super::{Content, View, list};
use crate::archive::{IssueId, Placed, ProjectId, ReleaseId};
use crate::category::Category;
use crate::notes::{Block, Heading, Image, ImageStatus};
use crate::text::{short_hash, truncate};

/// The top of the page names this many breaking changes. The rest are counted.
const MAX_BREAKING: usize = 8;
/// A longer list is shown as several, so that a browser can pass over those that are out of view.
const CHANGES_PER_LIST: usize = 50;

impl View<'_> {
    pub fn release(&self, id: ReleaseId) -> Content {
        let archive = self.archive;
        let release = &archive[id];
        let facts = &release.facts;
        let mut categories: BTreeMap<Category, usize> = BTreeMap::new();
        archive
            .listed(id)
            .filter_map(|line| line.entry.category)
            .for_each(|category| *categories.entry(category).or_default() += 1);
        let change_count = archive.listed(id).count();
        // Where few changes have a category, "1 fixed" would read as if only one were a fix.
        if categories.values().sum::<usize>() * 2 < change_count {
            categories
                .retain(|category, _| matches!(category, Category::Breaking | Category::Security));
        }
        let breaking = archive
            .listed(id)
            .filter(|line| line.entry.category == Some(Category::Breaking))
            .take(MAX_BREAKING);
        let images = |status| {
            list(
                release
                    .images()
                    .filter(|image| image.status == status)
                    .map(|image| self.image(image, release.project)),
            )
        };
        let (blocks, outline) = self.blocks(archive.outline(id), Some(id));
        let neighbour = |at: Option<usize>| {
            at.map(ReleaseId::new).filter(|it| {
                archive
                    .releases
                    .get(it.index())
                    .is_some_and(|it| it.project == release.project)
            })
        };
        let variables = map! {
            release: self.release_link(id),
            title: facts.title.as_deref(),
            summary: facts.summary.as_deref(),
            created: facts.created.as_deref(),
            digest: facts.digest.as_deref(),
            promoted_from: facts.promoted_from.as_deref(),
            predecessor: archive.previous(id).map(|version| version.as_str()),
            parent: release.parent.map(|parent| self.release_link(parent)),
            has_gap: release.has_gap,
            successors: list(release.successors.iter().map(|&successor| self.release_link(successor))),
            older: neighbour(id.index().checked_sub(1)).map(|id| self.release_link(id)),
            newer: neighbour(Some(id.index() + 1)).map(|id| self.release_link(id)),
            change_count,
            categories: list(categories.iter().map(|(category, &count)| map! { name: category.name(), count })),
            breaking: list(breaking.map(|line| map! { text: truncate(line.entry.first_line(), 160), anchor: &*line.anchor })),
            breaking_count: categories.get(&Category::Breaking).copied().unwrap_or(0),
            advisories: list(self.advisories_of(id).into_iter().map(|issue| self.issue_link(issue))),
            bundled: list(release.bundled().map(|it| map! { name: &*it.name, version: &*it.version, from: it.from.as_deref() })),
            new_images: images(ImageStatus::New),
            removed_images: images(ImageStatus::Removed),
            rebuilt_images: images(ImageStatus::Rebuilt),
            new_contributors: list(release.parts.iter().flat_map(|part| &part.body.new_contributors).map(|name| name.as_str())),
            blocks,
            outline,
            extra: Value::from_serializable(&facts.extra),
        };
        let name = self.release_name(id);
        let description = facts
            .summary
            .clone()
            .unwrap_or_else(|| format!("What changed in {name}."));
        Content::new("release.html", variables)
            .titled(name)
            .described(description)
    }

    /// A release in a list of releases.
    pub(super) fn release_summary(&self, id: ReleaseId) -> Value {
        let facts = &self.archive[id].facts;
        let count = |wanted: fn(&crate::archive::Line) -> bool| {
            self.archive.listed(id).filter(|line| wanted(line)).count()
        };
        map! {
            release: self.release_link(id),
            text: facts.summary.as_deref().or(facts.title.as_deref()).map(|text| truncate(text, 200)),
            change_count: count(|_| true),
            breaking_count: count(|line| line.entry.category == Some(Category::Breaking)),
            advisory_count: self.advisories_of(id).len(),
        }
    }

    fn advisories_of(&self, id: ReleaseId) -> BTreeSet<IssueId> {
        let archive = self.archive;
        let of_changes = archive[id]
            .lines
            .iter()
            .flat_map(|line| archive[line.change].issues.iter().copied());
        of_changes
            .chain(archive.issues_in_prose(id))
            .filter(|&issue| archive[issue].reference.is_advisory())
            .collect()
    }

    /// The blocks of a page, and the headings that make its outline.
    pub(super) fn blocks<'b>(
        &self,
        placed: impl Iterator<Item = Placed<'b>>,
        release: Option<ReleaseId>,
    ) -> (Value, Value) {
        let mut blocks = Vec::new();
        let mut outline: Vec<(String, &str, usize, usize)> = Vec::new();
        // The note's levels, as far as they are open. On the page they start at 2 and skip none.
        let mut levels: Vec<u8> = Vec::new();
        let mut is_under_components = false;
        for Placed {
            note,
            block,
            anchor,
            lines,
        } in placed
        {
            let origin = Origin { note, release };
            match block {
                Block::Heading(heading) => {
                    levels.retain(|&open| open < heading.level);
                    levels.push(heading.level);
                    is_under_components = !heading.components.is_empty();
                    let level = (levels.len() + 1).min(6);
                    blocks.push(self.heading(heading, &anchor, level, origin));
                    outline.extend((level <= 3).then_some((
                        anchor,
                        heading.title.text.as_str(),
                        level,
                        0,
                    )));
                }
                Block::Prose(prose) => {
                    blocks.push(map! { kind: "prose", html: self.html(&prose.rich, origin) })
                }
                Block::Changes { start, .. } => {
                    outline
                        .last_mut()
                        .into_iter()
                        .for_each(|entry| entry.3 += lines.len());
                    blocks.extend((0..).step_by(CHANGES_PER_LIST).zip(lines.chunks(CHANGES_PER_LIST)).map(
                        |(before, lines)| {
                            map! {
                                kind: "changes",
                                start: start.map(|start| start + before),
                                replay: before == 0 && lines[0].is_replay,
                                changes: list(lines.iter().map(|line| self.line(line, origin, !is_under_components))),
                            }
                        },
                    ));
                }
                Block::FoldStart(summary) => {
                    blocks.push(map! { kind: "fold", html: self.html(summary, origin) })
                }
                Block::FoldEnd => blocks.push(map! { kind: "end_of_fold" }),
            }
        }
        (
            blocks.into(),
            list(
                outline
                    .into_iter()
                    .map(|(anchor, text, level, count)| map! { anchor, text: truncate(text, 80), level, count }),
            ),
        )
    }

    fn heading(&self, heading: &Heading, anchor: &str, level: usize, origin: Origin) -> Value {
        let component = |name: &compact_str::CompactString| {
            self.archive
                .find_component(self.archive[origin.release?].project, name)
        };
        let source = heading.source.as_ref();
        map! {
            kind: "heading",
            level,
            anchor,
            html: self.html(&heading.title.rich, origin),
            components: list(heading.components.iter().filter_map(component).map(|id| self.component_link(id))),
            commit: source.and_then(|it| it.commit.as_deref()).map(short_hash),
            commit_url: source.and_then(|it| Some(it.repository.commit_url(it.commit.as_ref()?))),
            compare_url: source.and_then(|it| it.compare_url.as_deref()),
        }
    }

    fn image(&self, image: &Image, project: ProjectId) -> Value {
        map! {
            anchor: image.anchor(),
            component: self.archive.find_component(project, &image.name).map(|id| self.component_link(id)),
            commit: image.commit.as_deref().map(short_hash),
            commit_url: image.repository.as_ref().zip(image.commit.as_ref()).map(|(it, hash)| it.commit_url(hash)),
            digest: image.digest.as_deref(),
        }
    }
}
