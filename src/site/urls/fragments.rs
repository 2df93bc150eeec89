//! Where on the site the fragments lead that were written for a note's page on a forge.

use foldhash::{HashMap, HashSet};

use super::anchors::{named_anchor, outline};
use crate::link::{Archive, NoteId, ReleaseId};
use crate::model::notes::{Block, Body, Link, Rich};

#[derive(Clone)]
pub struct Place {
    pub release: ReleaseId,
    /// Empty for the top of the page.
    pub anchor: String,
}

/// Those of one note.
#[derive(Clone, Default)]
pub struct Fragments {
    /// With repeated headings counted within their release. In version order.
    in_releases: HashMap<String, Vec<Place>>,
    /// With repeated headings counted through the whole file, as GitHub does: `#fixed-3`.
    in_file: HashMap<String, Place>,
    /// The places that the text above the releases names.
    pub in_introduction: HashSet<String>,
}

impl Fragments {
    pub fn of(archive: &Archive, note: NoteId) -> Self {
        let mut fragments = Self::default();
        let introduction = archive[note].content.introduction.iter();
        fragments
            .in_introduction
            .extend(introduction.flat_map(named_places).map(String::from));
        let mut headings = Vec::new();
        for &release in &archive[note].releases {
            let mut line = 0;
            for (_, section) in archive[release]
                .sections
                .iter()
                .filter(|(id, _)| *id == note)
            {
                line = section.line;
                for name in section
                    .anchor
                    .iter()
                    .map(String::as_str)
                    .chain([section.version.as_str()])
                {
                    fragments.add(name, release, String::new());
                }
                for name in named_places(&section.body) {
                    fragments.add(name, release, named_anchor(name));
                }
            }
            for placed in outline(archive, release)
                .into_iter()
                .filter(|placed| placed.note == note)
            {
                if let Block::Heading(heading) = placed.block {
                    fragments.add(&placed.anchor, release, placed.anchor.clone());
                    fragments.add(&heading.forge_anchor, release, placed.anchor.clone());
                    headings.push((
                        line,
                        &heading.forge_anchor,
                        Place {
                            release,
                            anchor: placed.anchor,
                        },
                    ));
                }
            }
        }
        headings.sort_by_key(|(line, ..)| *line);
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for (_, name, place) in headings {
            let count = counts.entry(name).or_default();
            fragments.in_file.insert(format!("{name}-{count}"), place);
            *count += 1;
        }
        fragments
    }

    fn add(&mut self, name: &str, release: ReleaseId, anchor: String) {
        if name.is_empty() {
            return;
        }
        let places = self.in_releases.entry(name.to_owned()).or_default();
        if places.last().is_none_or(|last| last.release != release) {
            places.push(Place { release, anchor });
        }
    }

    /// Where several releases have the fragment, the `current` one is preferred, and then the newest.
    pub fn find(&self, fragment: &str, current: Option<ReleaseId>) -> Option<&Place> {
        let fragment = fragment.trim_start_matches("user-content-");
        let places = self
            .in_releases
            .get(fragment)
            .map_or(&[][..], Vec::as_slice);
        let own = places.binary_search_by_key(&current, |place| Some(place.release));
        own.ok()
            .map(|at| &places[at])
            .or(self.in_file.get(fragment))
            .or(places.last())
    }
}

fn named_places(body: &Body) -> impl Iterator<Item = &str> {
    body.texts()
        .flat_map(Rich::links)
        .filter_map(|link| match link {
            Link::Anchor(name) => Some(name.as_str()),
            _ => None,
        })
}
