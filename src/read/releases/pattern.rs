//! What the headings of a file's releases have in common, so that any other heading can be judged by them.

use std::collections::{BTreeMap, BTreeSet};

use super::headings::ReleaseHeading;
use crate::model::release_name::{ReleaseName, Shape};
use crate::model::version::Version;

/// With more words before its version, a heading is plainly about something else.
const MAX_LEAD_WORDS: usize = 2;
/// This many headings that begin alike are a habit, as when a project once put its name before each version.
const MIN_HEADINGS_OF_A_HABIT: usize = 3;

pub struct Pattern {
    /// How many releases stand at each level.
    levels: BTreeMap<u8, usize>,
    /// How many begin with each run of words.
    leads: BTreeMap<Vec<String>, usize>,
    versions: BTreeSet<Version>,
    count: usize,
    /// Whether most have a date in the heading.
    is_dated: bool,
}

/// What a heading that proves nothing alone is, among the releases.
#[derive(PartialEq)]
pub enum Fit {
    Release,
    /// It stands as a release does, and begins otherwise.
    Unlike,
    None,
}

impl Pattern {
    pub fn of(releases: &[ReleaseHeading]) -> Self {
        let (mut levels, mut leads) = (BTreeMap::new(), BTreeMap::new());
        for ReleaseHeading { level, name, .. } in releases {
            *levels.entry(*level).or_default() += 1;
            *leads.entry(name.lead.clone()).or_default() += 1;
        }
        let dated = releases.iter().filter(|it| it.name.date.is_some());
        Self {
            levels,
            leads,
            versions: releases
                .iter()
                .map(|it| it.name.version().clone())
                .collect(),
            count: releases.len(),
            is_dated: dated.count() * 2 > releases.len(),
        }
    }

    /// Whether a good part of the releases stand at this level.
    pub fn has_level(&self, level: u8) -> bool {
        self.levels
            .get(&level)
            .is_some_and(|uses| uses * 4 >= self.count)
    }

    /// Whether a heading of this level is inside no release.
    pub fn is_outermost(&self, level: u8) -> bool {
        self.levels.keys().next().is_some_and(|&top| level <= top)
    }

    /// `alike` is the number of versions that doubtful headings with the same level and lead name.
    pub fn fit(&self, ReleaseHeading { level, name, .. }: &ReleaseHeading, alike: usize) -> Fit {
        let lead_uses = self.leads.get(&name.lead).copied().unwrap_or(0);
        let is_habit = alike >= MIN_HEADINGS_OF_A_HABIT;
        let is_level_with_all = self.levels.keys().eq([level]);
        if is_level_with_all && name.lead.len() <= MAX_LEAD_WORDS && (self.count > 1 || is_habit) {
            let begins_alike = name.lead.is_empty() || lead_uses > 0 || name.is_announced;
            return if is_habit || begins_alike {
                Fit::Release
            } else {
                Fit::Unlike
            };
        }
        // "Shop v1.4.0" is a release at a deeper level too, where several others are headed "Shop".
        let is_above_all = self.is_outermost(*level) && !self.levels.contains_key(level);
        if lead_uses > 1
            && says_only_product(name)
            && !is_above_all
            && !self.versions.contains(name.version())
        {
            return Fit::Release;
        }
        Fit::None
    }

    /// Whether a heading that names no version has the place and the shape of those that do: their date, or their
    /// words and something like a version.
    pub fn fits_unread(&self, level: u8, text: &str) -> bool {
        if self.count < 2 || !self.has_level(level) {
            return false;
        }
        let shape = Shape::of(text);
        let begins_alike = shape.has_version && self.leads.contains_key(&shape.lead);
        if shape.has_date {
            begins_alike || (self.is_dated && shape.lead.len() + shape.trail <= MAX_LEAD_WORDS)
        } else {
            begins_alike && shape.trail == 0
        }
    }
}

fn says_only_product(name: &ReleaseName) -> bool {
    !name.lead.is_empty() && name.trail.is_empty()
}
