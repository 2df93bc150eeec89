//! Follows the relative links of notes: to attachments, to other notes and to headings.

use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use super::fragments::Fragments;
use super::{Urls, named_anchor, with_fragment};
use crate::link::{Archive, NoteId, ReleaseId, Table};
use crate::model::diagnostic::{Diagnostic, did_you_mean};
use crate::model::notes::Drafts;
use crate::model::reference::Repository;
use crate::model::text::composed;
use crate::read::source::locate;

/// How many attachments a dead link is compared with, for a hint.
const MAX_HINT_CANDIDATES: usize = 200;

pub enum Destination {
    /// A URL from the site's root.
    Inside(String),
    Outside(String),
    /// There is nothing to link to, through no fault of the note.
    Nowhere,
    Dead,
}

/// What relative links can lead to.
pub struct Links {
    notes: HashMap<String, NoteId>,
    /// Few notes are linked to, so each is looked through when it first is.
    fragments: Table<NoteId, OnceLock<Fragments>>,
}

impl Links {
    pub fn new(archive: &Archive) -> Self {
        let notes = &archive.catalog.notes;
        Self {
            notes: notes
                .iter()
                .map(|(id, note)| (composed(&note.name), id))
                .collect(),
            fragments: Table::filled(OnceLock::new(), notes.len()),
        }
    }
}

impl Urls {
    pub fn dead_links(&self, archive: &Archive, drafts: Drafts) -> Vec<Diagnostic> {
        let notes: Vec<_> = archive.catalog.notes.ids().collect();
        let of_note = |&note: &NoteId| {
            let links = archive[note].content.local_links(drafts);
            let dead = links.filter(move |(target, _)| {
                matches!(self.follow(archive, note, None, target), Destination::Dead)
            });
            dead.map(move |(target, line)| {
                self.dead_link(&archive[note].name, target).on_line(line)
            })
        };
        notes.par_iter().flat_map_iter(of_note).collect()
    }

    fn dead_link(&self, from: &str, target: &str) -> Diagnostic {
        let (name, _) = locate(from, target);
        let hint = did_you_mean(
            &name,
            self.attachments
                .keys()
                .take(MAX_HINT_CANDIDATES)
                .map(String::as_str),
        );
        let remedy = format!("{hint}put the file beside the note, or link to its full URL");
        Diagnostic::warning(
            format!("the link to `{target}` points to a file that is not published"),
            remedy,
        )
        .in_file(from)
    }

    /// Where a relative link leads that stands in `note`, on the page of `release`.
    pub fn follow(
        &self,
        archive: &Archive,
        note: NoteId,
        release: Option<ReleaseId>,
        target: &str,
    ) -> Destination {
        let (name, fragment) = locate(&archive[note].name, target);
        if let Some(attachment) = self.attachments.get(&name) {
            return Destination::Inside(attachment.path.clone());
        }
        let endings = ["", ".md", "/index.md", "/_index.md"];
        if let Some(&linked) = endings
            .iter()
            .find_map(|ending| self.links.notes.get(&format!("{name}{ending}")))
        {
            let fragments =
                self.links.fragments[linked].get_or_init(|| Fragments::of(archive, linked));
            let heading = match fragments.find(&fragment, release) {
                Some(place) => Some(with_fragment(self.release(place.release), &place.anchor)),
                None if fragments.in_introduction.contains(&fragment) => self
                    .page_of(archive, linked)
                    .map(|page| with_fragment(&page, &named_anchor(&fragment))),
                None => None,
            };
            return match heading.or_else(|| self.page_of(archive, linked)) {
                Some(url) => Destination::Inside(url),
                None if linked == note => Destination::Nowhere,
                None => Destination::Dead,
            };
        }
        into_repository(archive, note, release, target)
    }

    /// The page that stands for a whole note.
    fn page_of(&self, archive: &Archive, id: NoteId) -> Option<String> {
        let note = &archive[id];
        match note.releases[..] {
            [only] => Some(self.release(only).to_owned()),
            _ if archive.catalog.introduction == Some(id) => Some(String::new()),
            [] if note.content.introduction.is_none() => None,
            _ => Some(self.project(note.project?).to_owned()),
        }
    }
}

/// Where a relative link leads that names nothing of the site.
fn into_repository(
    archive: &Archive,
    note: NoteId,
    release: Option<ReleaseId>,
    target: &str,
) -> Destination {
    let repository = match release {
        Some(release) => archive[release].repository.as_ref(),
        None => repository_of(archive, note),
    };
    let is_in_content = archive[note].name.starts_with("content/");
    let Some(repository) = repository else {
        return if is_in_content {
            Destination::Dead
        } else {
            Destination::Nowhere
        };
    };
    if let Some((named, hash)) = Repository::short_commit(target) {
        return Destination::Outside(named.seen_from(Some(repository)).commit_url(hash));
    }
    // A project's folder of `content/` stands for the root of its repository.
    let folders = if is_in_content {
        archive[note].name.matches('/').count().min(2)
    } else {
        0
    };
    let in_repository = archive[note]
        .name
        .splitn(folders + 1, '/')
        .last()
        .unwrap_or_default();
    let (path, _) = locate(in_repository, target);
    let tag = release.and_then(|release| archive[release].tag.as_deref());
    let url = repository.file_url(tag, path.trim_start_matches("../"));
    Destination::Outside(with_fragment(
        &url,
        target.split_once('#').map_or("", |(_, written)| written),
    ))
}

fn repository_of(archive: &Archive, note: NoteId) -> Option<&Repository> {
    let of_project = archive[archive[note].project?].repository.as_ref();
    of_project.or_else(|| {
        archive[*archive[note].releases.first()?]
            .repository
            .as_ref()
    })
}
