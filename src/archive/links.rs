//! Follows the relative links of notes: to attachments, to other notes and to headings.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Archive, Attachment, Note, NoteId, ReleaseId};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::notes::Drafts;
use crate::slug::{self, Slugs};
use crate::source::{File, locate};

pub enum Destination {
    /// An address from the site's root.
    Inside(String),
    Outside(String),
    /// There is nothing to link to, through no fault of the note.
    Nowhere,
    Dead,
}

impl Archive {
    /// Gives each attachment its address, and warns of dead links.
    pub(super) fn link_files(
        &mut self,
        attachments: &[File],
        drafts: Drafts,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let notes: Vec<_> = self.note_ids().collect();
        let links: Vec<_> = notes
            .par_iter()
            .flat_map_iter(|&note| {
                self[note]
                    .parsed
                    .local_links(drafts)
                    .map(move |(target, line)| (note, target.to_owned(), line))
            })
            .collect();
        let files: BTreeMap<_, _> = attachments
            .iter()
            .map(|file| (file.name.clone(), file))
            .collect();
        let mut paths = Paths::default();
        self.attachments = files
            .into_iter()
            .map(|(name, file)| {
                (
                    name,
                    Attachment {
                        path: paths.claim(&file.name),
                        file: file.clone(),
                    },
                )
            })
            .collect();

        for (note, target, line) in links {
            if matches!(self.follow(note, None, &target), Destination::Dead) {
                let (name, _) = locate(&self[note].file.name, &target);
                let hint =
                    did_you_mean(&name, self.attachments.keys().take(200).map(String::as_str));
                let remedy =
                    format!("{hint}put the file beside the note, or link to its full address");
                let warning = Diagnostic::warning(
                    format!("the link to `{target}` leads to nothing that is published"),
                    remedy,
                );
                diagnostics.push(warning.in_file(&self[note].file.name).on_line(line));
            }
        }
    }

    /// Where a relative link leads that stands in `note`, on the page of `release`.
    pub fn follow(&self, note: NoteId, release: Option<ReleaseId>, target: &str) -> Destination {
        let (name, fragment) = locate(&self[note].file.name, target);
        if let Some(attachment) = self.attachments.get(&name) {
            return Destination::Inside(attachment.path.clone());
        }
        let linked = ["", ".md", "/index.md", "/_index.md"]
            .iter()
            .find_map(|ending| self.note_ids.get(&format!("{name}{ending}")));
        match linked {
            Some(&linked) => self.place_in(linked, release, &fragment).map_or(
                if linked == note {
                    Destination::Nowhere
                } else {
                    Destination::Dead
                },
                Destination::Inside,
            ),
            None if self[note].file.name.starts_with("content/") => Destination::Dead,
            // A changelog that is read where it lies links to the other files of its repository.
            None => {
                let repository = self[note]
                    .project
                    .and_then(|project| self[project].repository.as_ref());
                repository.map_or(Destination::Nowhere, |it| {
                    Destination::Outside(it.file_url(name.trim_start_matches("../")))
                })
            }
        }
    }

    fn place_in(&self, id: NoteId, current: Option<ReleaseId>, fragment: &str) -> Option<String> {
        let note = &self[id];
        let anchors = note.anchors.get_or_init(|| self.anchors_of(id, note));
        // GitHub counts repeated headings through the whole file, as in `#fixed-3`.
        let uncounted = fragment
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix('-')
            .unwrap_or(fragment);
        if let Some((anchor, releases)) = anchors
            .get_key_value(fragment)
            .or_else(|| anchors.get_key_value(uncounted))
        {
            let release = current
                .filter(|it| releases.binary_search(it).is_ok())
                .unwrap_or(releases[releases.len() - 1]);
            let is_title = self[release].version.as_str() == anchor
                || self[release]
                    .parts
                    .iter()
                    .any(|part| part.anchor.as_ref() == Some(anchor));
            return Some(
                self.release_path(release)
                    + if is_title { "" } else { "#" }
                    + if is_title { "" } else { anchor },
            );
        }
        match note.releases[..] {
            [only] => Some(self.release_path(only)),
            _ if self.introduction == Some(id) => Some(String::new()),
            [] if note.parsed.introduction.is_none() => None,
            _ => Some(self.project_path(note.project?)),
        }
    }

    fn anchors_of(&self, id: NoteId, note: &Note) -> HashMap<String, Vec<ReleaseId>> {
        let mut anchors: HashMap<String, Vec<ReleaseId>> = HashMap::default();
        for &release in &note.releases {
            for part in self[release].parts.iter().filter(|part| part.note == id) {
                let headings = part
                    .body
                    .headings()
                    .map(|heading| slug::anchor(&heading.title.text))
                    .filter(|anchor| !anchor.is_empty());
                for anchor in headings
                    .chain(part.anchor.clone())
                    .chain([self[release].version.to_string()])
                {
                    anchors.entry(anchor).or_default().push(release);
                }
            }
        }
        anchors
    }
}

/// Gives the files under `content/` addresses under `files/`, with the same folders and safe names.
#[derive(Default)]
struct Paths {
    folders: HashMap<String, Slugs>,
    known: HashMap<String, String>,
}

impl Paths {
    fn claim(&mut self, name: &str) -> String {
        let Some((parent, own)) = name.rsplit_once('/') else {
            return "files".into();
        };
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let folder = self.claim(parent);
        let slugs = self.folders.entry(folder.clone()).or_default();
        let path = format!("{folder}/{}", slugs.claim_file(own));
        self.known.insert(name.into(), path.clone());
        path
    }
}
