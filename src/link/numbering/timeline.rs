//! What the notes show of the order in which releases came out, whatever their versions say.

use std::cmp::Ordering;

use foldhash::HashMap;

use crate::link::NoteId;
use crate::model::notes::Section;
use crate::model::version::{Numbering, Scheme, Version};

/// The numbered sections of a project, in version order.
pub struct Timeline<'a>(pub Vec<Point<'a>>);

#[derive(Clone)]
pub struct Point<'a> {
    pub version: Version,
    pub note: NoteId,
    pub section: &'a Section,
    /// Within one file it grows toward the newest release. It is the same for all where the file shows no order.
    place: isize,
}

impl<'a> Timeline<'a> {
    pub fn of(sections: &'a [(NoteId, Section)]) -> Self {
        let numbered = sections.iter().filter(|(_, it)| it.version.is_numbered());
        let numbered: Vec<_> = numbered.collect();
        // A file runs in the direction that most of its neighbours do. Tags are in no order of time.
        let mut rises: HashMap<NoteId, isize> = HashMap::default();
        for pair in numbered.windows(2) {
            let [(note, above), (next_note, below)] = [pair[0], pair[1]];
            if note == next_note && above.anchor.is_some() {
                *rises.entry(*note).or_default() += below.version.cmp(&above.version) as isize;
            }
        }
        let points = numbered.into_iter().map(|(note, section)| Point {
            version: section.version.clone(),
            note: *note,
            section,
            place: section.line.cast_signed() * rises.get(note).map_or(0, |it| it.signum()),
        });
        Self::in_order(points.collect())
    }

    pub fn read_in(&self, scheme: Option<Scheme>) -> Self {
        let numbering = scheme.map(Numbering::of).unwrap_or_default();
        let points = self.0.iter().map(|point| Point {
            version: point.version.read_in(numbering),
            ..point.clone()
        });
        Self::in_order(points.collect())
    }

    fn in_order(mut points: Vec<Point<'a>>) -> Self {
        points.sort_by(|a, b| a.version.cmp(&b.version));
        Self(points)
    }

    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.0.iter().map(|point| &point.version)
    }
}

impl Point<'_> {
    /// By their dates or, where those do not tell, by the order of their file.
    pub fn came_after(&self, other: &Self) -> bool {
        self.by_date(other).then(self.by_file(other)).is_gt()
    }

    pub fn by_date(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (&self.section.facts, &other.section.facts);
        ours.came_after(theirs).cmp(&theirs.came_after(ours))
    }

    fn by_file(&self, other: &Self) -> Ordering {
        if self.note == other.note {
            self.place.cmp(&other.place)
        } else {
            Ordering::Equal
        }
    }
}
