//! A heading as words, and the versions among them.

use std::ops::Range;

use super::is_version_word;
use super::tag::{Tag, split_touching_name};
use crate::model::text::pattern;
use crate::model::version::Version;

pub struct Words<'a> {
    text: &'a str,
    places: Vec<Range<usize>>,
    pub all: Vec<&'a str>,
}

/// The versions that a heading names.
pub struct Named {
    pub tags: Vec<Tag>,
    /// The words from the first version to the last that is joined to it.
    pub words: Range<usize>,
    /// Whether it is "1.0.1 to 1.0.3", of which only the last is sure to have every change.
    pub is_range: bool,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let word = pattern!(
            r"(\b[0-9][!:][0-9]+\.|[A-Za-z0-9@])[A-Za-z0-9@/._+~^-]*|[\pL&&[^\x00-\x7f]]+"
        );
        let mut places = Vec::new();
        for found in word.find_iter(text) {
            match split_touching_name(found.as_str()) {
                Some((name, _)) if Tag::parse(found.as_str()).is_none() => {
                    let middle = found.start() + name.len();
                    places.extend([found.start()..middle, middle..found.end()]);
                }
                _ => places.push(found.range()),
            }
        }
        let all = places.iter().map(|place| &text[place.clone()]).collect();
        Self { text, places, all }
    }

    /// The text with a bar in place of these words.
    pub fn text_without(&self, words: &Range<usize>) -> String {
        let (start, end) = (
            self.places[words.start].start,
            self.places[words.end - 1].end,
        );
        [&self.text[..start], "|", &self.text[end..]].concat()
    }

    pub fn versions(&self) -> Option<Named> {
        let (start, (first, mut end)) =
            (0..self.all.len()).find_map(|at| Some((at, self.staged_tag_at(at)?)))?;
        let mut tags = vec![first];
        let mut is_range = false;
        if tags[0].package.is_some() {
            let later = (end..self.all.len()).filter_map(|at| self.tag_at(at));
            tags.extend(later.filter(|tag| tag.package.is_some()));
        }
        while let Some((joint, tag, after)) = self.next_version(end, &tags[0]) {
            if is_joint_of_list(joint) {
                tags.push(tag);
            } else if is_joint_of_range(joint)
                && tags.len() == 1
                && ends_range(&tags[0].version, &tag.version)
            {
                (tags, is_range) = (vec![tag], true);
            } else {
                break;
            }
            end = after;
        }
        Some(Named {
            tags,
            words: start..end,
            is_range,
        })
    }

    /// A version like `first` that is at most one word away: the text before it, its tag, and where it ends.
    fn next_version(&self, from: usize, first: &Tag) -> Option<(&'a str, Tag, usize)> {
        let mut near = (from..self.all.len()).take(2);
        let (at, (tag, end)) = near.find_map(|at| Some((at, self.staged_tag_at(at)?)))?;
        if tag.package.is_some()
            || tag.version.numbers().len() < first.version.numbers().len().min(2)
        {
            return None;
        }
        let joint = self.text[self.places[from - 1].end..self.places[at].start].trim();
        Some((
            joint,
            Tag {
                package: first.package.clone(),
                ..tag
            },
            end,
        ))
    }

    /// With the "RC 1" of "2.0.0 RC 1", which is a pre-release however it is spaced. Also gives where it ends.
    fn staged_tag_at(&self, at: usize) -> Option<(Tag, usize)> {
        let mut tag = self.tag_at(at)?;
        // A bar stands where the date was. "8.0 (2009-10-06) [beta]" is 8.0.
        let beyond = &self.text[self.places[at].end..];
        let count = self.places[at + 1..]
            .partition_point(|place| !beyond[..place.start - self.places[at].end].contains('|'));
        let after = self.all[at + 1..=at + count].join(" ");
        let stages = pattern!(r"(?i)^(alpha|beta|rc|release candidate)([ .]?[0-9]{1,3})?( |$)");
        let Some(written) = stages.find(&after).map(|stage| stage.as_str().trim()) else {
            return Some((tag, at + 1));
        };
        let stage = written.to_lowercase().replace("release candidate", "rc");
        if let Some(staged) =
            Version::parse(&format!("{}-{}", tag.version, stage.replace(' ', ".")))
        {
            tag.version = staged;
        }
        Some((tag, at + 1 + written.split(' ').count()))
    }

    /// A single number is a version only where it is marked as one.
    fn tag_at(&self, at: usize) -> Option<Tag> {
        let tag = Tag::parse(self.all[at])?;
        let is_version = tag.version.is_numbered()
            && (tag.version.numbers().len() > 1 || self.is_marked_as_version(at));
        if is_version { Some(tag) } else { None }
    }

    pub fn is_marked_as_version(&self, at: usize) -> bool {
        self.all[at].starts_with(['v', 'V']) || (at > 0 && is_version_word(self.all[at - 1]))
    }
}

fn is_joint_of_list(joint: &str) -> bool {
    pattern!(r"(?i)^\]? ?([,/&+]|(, )?and) ?\[?$").is_match(joint)
}

fn is_joint_of_range(joint: &str) -> bool {
    pattern!(r"(?i)^([-–]|to|through)$").is_match(joint)
}

pub fn ends_range(first: &Version, last: &Version) -> bool {
    last > first
        && last.numbers()[0] == first.numbers()[0]
        && last.numbers().len() == first.numbers().len()
}
