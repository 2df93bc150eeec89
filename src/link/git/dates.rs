//! Holds the dates of the notes against those of the tags.

use super::tags::Packages;
use crate::link::NoteId;
use crate::model::date::{Date, are_close};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::{History, Tag};
use crate::model::notes::Rule;

/// The dates that the notes give the nearest releases before and after one.
#[derive(Clone, Copy, Default)]
struct Neighbours {
    before: Option<Date>,
    after: Option<Date>,
}

impl Neighbours {
    fn enclose(self, date: Date) -> bool {
        self.before <= Some(date) && self.after.is_none_or(|after| date <= after)
    }
}

/// A date that contradicts both its tag and a neighbour is a slip, if the tag's date fits between the neighbours. Gives
/// a warning for each. A tag alone proves nothing, since one that came from an older system has the date of the move.
pub fn correct(packages: &mut Packages, history: &History) -> Vec<(NoteId, Diagnostic)> {
    let noted_date = |tag: &Tag| {
        let sections = packages.get(&tag.package)?.of(&tag.version);
        sections
            .filter(|(_, it)| it.facts.git_tag.is_none())
            .find_map(|(_, it)| it.facts.date)
    };
    let dates: Vec<_> = history.tags.iter().map(noted_date).collect();
    let mut warnings = Vec::new();
    for ((tag, &noted), around) in history
        .tags
        .iter()
        .zip(&dates)
        .zip(neighbours(history, &dates))
    {
        let (Some(noted), Some(tagged)) = (noted, tag.date) else {
            continue;
        };
        if are_close(noted, tagged) || around.enclose(noted) || !around.enclose(tagged) {
            continue;
        }
        let message = format!(
            "the release notes date {} to {noted}, which does not fit its git tag or the neighbouring releases, \
             so relsite uses the tag's date, {tagged}",
            tag.version
        );
        let remedy =
            "correct the date or, if the date is right, set `date` in the release's metadata";
        let mut places = Vec::new();
        let sections = packages.get_mut(&tag.package).expect("it gave the date");
        sections.change(&tag.version, |note, section| {
            if section.facts.date == Some(noted) && section.facts.date_rule != Some(Rule::Metadata)
            {
                section.facts.set_date(Some(tagged), Rule::GitTag);
                places.push((note, section.line));
            }
        });
        // The components of a release may all have the slip, and one warning tells of it.
        warnings.extend(
            places
                .first()
                .map(|&(note, line)| (note, Diagnostic::warning(message, remedy).on_line(line))),
        );
    }
    warnings
}

/// A tag comes after the one that it follows.
fn neighbours(history: &History, dates: &[Option<Date>]) -> Vec<Neighbours> {
    let mut all = vec![Neighbours::default(); dates.len()];
    let links: Vec<_> = history
        .tags
        .iter()
        .enumerate()
        .filter_map(|(at, tag)| Some((tag.follows?, at)))
        .collect();
    for &(parent, at) in &links {
        all[at].before = dates[parent].or(all[parent].before);
    }
    for &(parent, at) in links.iter().rev() {
        all[parent].after = all[parent]
            .after
            .into_iter()
            .chain(dates[at].or(all[at].after))
            .min();
    }
    all
}
