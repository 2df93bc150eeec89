//! The hashes of images. A hash needs only its place on a release's page, so an image is no document of its own: the
//! hash finds the release, and the result shows the place.

use compact_str::CompactString;
use foldhash::HashSet;
use rayon::prelude::*;

use super::terms::{Probe, Role, hash_term};
use crate::link::{Archive, ReleaseId, StreamId};
use crate::model::notes::{Block, Heading};
use crate::site::urls::{Placed, image_anchor};

/// In the order of their terms. A term has at most one in each release.
pub struct Places<'a>(pub Vec<Place<'a>>);

pub struct Place<'a> {
    pub term: CompactString,
    /// The number of its release.
    pub document: u32,
    pub image: &'a str,
    /// "new", "removed" or "rebuilt", or "built" for an image with changes.
    pub event: &'static str,
    /// That of a heading. `None` for a line in a list of images.
    pub heading_anchor: Option<Box<str>>,
}

impl Place<'_> {
    pub fn text(&self) -> String {
        [self.image, ", ", self.event].concat()
    }

    pub fn anchor(&self) -> String {
        self.heading_anchor
            .as_deref()
            .map_or_else(|| image_anchor(self.image), String::from)
    }
}

impl<'a> Places<'a> {
    /// Those that the probes ask for, in the order of the probes.
    pub fn matching(&self, probes: &[Probe]) -> impl Iterator<Item = (&Place<'a>, Role)> {
        probes.iter().flat_map(|probe| {
            let first = self
                .0
                .partition_point(|it| it.term.as_str() < probe.prefix.as_str());
            let range = self.0[first..]
                .iter()
                .take_while(|it| it.term.starts_with(&probe.prefix));
            range.filter_map(|place| Some((place, probe.accepts(&place.term)?)))
        })
    }
}

/// The places so far. A commit has one where a stream first builds an image from it, and a digest wherever it stands.
#[derive(Default)]
pub struct PlaceList<'a> {
    places: Vec<Place<'a>>,
    builds: HashSet<(Option<StreamId>, &'a str, &'a str)>,
}

impl<'a> PlaceList<'a> {
    pub fn add_release(
        &mut self,
        archive: &'a Archive,
        id: ReleaseId,
        outline: &[Placed<'a>],
        document: u32,
    ) {
        let stream = archive[id].stream;
        let mut add = |hash, role, image, event, anchor: Option<&str>| {
            self.places.push(Place {
                term: hash_term(hash, role),
                document,
                image,
                event,
                heading_anchor: anchor.map(Box::from),
            });
        };
        for placed in outline {
            if let Block::Heading(heading) = placed.block
                && let Some((image, commit)) = build_of(heading)
                && self.builds.insert((stream, image, commit))
            {
                add(
                    commit,
                    Role::Mentions,
                    heading.title.text.as_str(),
                    "built",
                    Some(&placed.anchor),
                );
            }
        }
        for image in archive[id].images() {
            let (name, event) = (image.name.as_str(), image.status.name());
            if let Some(digest) = image
                .digest
                .as_deref()
                .and_then(|it| it.strip_prefix("sha256:"))
            {
                add(digest, Role::Names, name, event, None);
            }
            if let Some(commit) = &image.commit
                && self.builds.insert((stream, name, commit))
            {
                add(commit, Role::Mentions, name, event, None);
            }
        }
    }

    pub fn finish(mut self) -> Places<'a> {
        self.places.par_sort_by(|a, b| a.term.cmp(&b.term));
        self.places
            .dedup_by(|a, b| a.document == b.document && a.term == b.term);
        self.places.shrink_to_fit();
        Places(self.places)
    }
}

/// The image that a heading names, and the commit that it was built from.
fn build_of(heading: &Heading) -> Option<(&str, &str)> {
    let commit = heading.source.as_ref()?.commit.as_deref()?;
    Some((heading.components.first()?, commit))
}
