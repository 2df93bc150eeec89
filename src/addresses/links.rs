//! Follows the relative links of notes: to attachments, to other notes and to headings.

use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Addresses, with_fragment};
use crate::archive::{Archive, NoteId, ReleaseId, Table};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::notes::Drafts;
use crate::slug;
use crate::source::locate;

/// How many attachments a dead link is compared with, for a hint.
const MAX_HINT_CANDIDATES: usize = 200;

pub enum Destination {
    /// An address from the site's root.
    Inside(String),
    Outside(String),
    /// There is nothing to link to, through no fault of the note.
    Nowhere,
    Dead,
}

/// The releases that each fragment of a note is in, in version order.
type Fragments = HashMap<String, Vec<ReleaseId>>;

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
                .map(|(id, note)| (note.name.clone(), id))
                .collect(),
            fragments: Table::filled(OnceLock::new(), notes.len()),
        }
    }
}

impl Addresses {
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
        let remedy = format!("{hint}put the file beside the note, or link to its full address");
        Diagnostic::warning(
            format!("the link to `{target}` leads to nothing that is published"),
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
            let heading = self.heading_in(archive, linked, release, &fragment);
            return match heading.or_else(|| self.page_of(archive, linked)) {
                Some(address) => Destination::Inside(address),
                None if linked == note => Destination::Nowhere,
                None => Destination::Dead,
            };
        }
        if archive[note].name.starts_with("content/") {
            return Destination::Dead;
        }
        // A changelog that is read where it lies links to the other files of its repository.
        match archive[note]
            .project
            .and_then(|project| archive[project].repository.as_ref())
        {
            Some(repository) => {
                Destination::Outside(repository.file_url(name.trim_start_matches("../")))
            }
            None => Destination::Nowhere,
        }
    }

    /// Where several releases have the heading, the `current` one is preferred, and then the newest.
    fn heading_in(
        &self,
        archive: &Archive,
        note: NoteId,
        current: Option<ReleaseId>,
        fragment: &str,
    ) -> Option<String> {
        let fragments = self.links.fragments[note].get_or_init(|| fragments_of(archive, note));
        // GitHub counts repeated headings through the whole file, as in `#fixed-3`.
        let uncounted = fragment
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix('-')
            .unwrap_or(fragment);
        let (anchor, releases) = fragments
            .get_key_value(fragment)
            .or_else(|| fragments.get_key_value(uncounted))?;
        let release = match current {
            Some(current) if releases.binary_search(&current).is_ok() => current,
            _ => *releases.last()?,
        };
        let mut own_anchors = archive[release]
            .sections
            .iter()
            .filter_map(|(_, section)| section.anchor.as_ref());
        let is_title =
            archive[release].version.as_str() == anchor || own_anchors.any(|own| own == anchor);
        Some(with_fragment(
            self.release(release),
            if is_title { "" } else { anchor },
        ))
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

fn fragments_of(archive: &Archive, note: NoteId) -> Fragments {
    let mut fragments = Fragments::default();
    for &release in &archive[note].releases {
        for (_, section) in archive[release]
            .sections
            .iter()
            .filter(|(id, _)| *id == note)
        {
            let headings = section
                .body
                .headings()
                .map(|heading| slug::anchor(&heading.title.text));
            let own = section
                .anchor
                .clone()
                .into_iter()
                .chain([archive[release].version.to_string()]);
            for anchor in headings.filter(|anchor| !anchor.is_empty()).chain(own) {
                fragments.entry(anchor).or_default().push(release);
            }
        }
    }
    fragments
}
