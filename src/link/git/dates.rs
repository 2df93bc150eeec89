//! Holds the dates of the notes against those of the tags.

use super::tags::Packages;
use crate::link::NoteId;
use crate::model::date::{Date, are_close};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::{History, Tag};
use crate::model::notes::Rule;

/// A date that contradicts both its tag and a neighbour is a slip, if the tag's date fits between the neighbours.
/// Gives a warning for each.
pub fn correct(packages: &mut Packages, history: &History) -> Vec<(NoteId, Diagnostic)> {
    let date_of = |tag: &Tag| {
        packages
            .get(&tag.package)?
            .of(&tag.version)
            .find_map(|(_, it)| it.facts.date)
    };
    let dates: Vec<_> = history.tags.iter().map(date_of).collect();
    // A neighbour whose own date is in question is no witness.
    let witness = |at: usize| match (dates[at], history.tags[at].date) {
        (Some(noted), Some(tagged)) if !are_close(noted, tagged) => Some(tagged),
        (date, _) => date,
    };
    let mut next_dates: Vec<Option<Date>> = vec![None; dates.len()];
    for (at, tag) in history.tags.iter().enumerate() {
        if let Some(before) = tag.follows {
            next_dates[before] = next_dates[before].into_iter().chain(witness(at)).min();
        }
    }
    let mut warnings = Vec::new();
    for (at, tag) in history.tags.iter().enumerate() {
        let (Some(noted), Some(tagged)) = (dates[at], tag.date) else {
            continue;
        };
        let fits = |date: Date, before: Option<Date>, next: Option<Date>| {
            before <= Some(date) && next.is_none_or(|it| date <= it)
        };
        let (before, next) = (tag.follows.and_then(witness), next_dates[at]);
        // Tags that were all made later, from an older system, contradict notes that agree with each other.
        let fits_the_notes = fits(noted, tag.follows.and_then(|it| dates[it]), next);
        if are_close(noted, tagged)
            || fits_the_notes
            || fits(noted, before, next)
            || !fits(tagged, before, next)
        {
            continue;
        }
        let sections = packages.get_mut(&tag.package).expect("it gave the date");
        sections.change(&tag.version, |note, section| {
            if section.facts.date == Some(noted) && section.facts.date_rule != Some(Rule::Metadata) {
                section.facts.set_date(Some(tagged), Rule::GitTag);
                let message = format!(
                    "{} is dated {noted}, which fits neither its tag nor the releases around it, so the tag's {tagged} is used",
                    section.version
                );
                let remedy = "correct the date or, if it is right, set `date` in the release's metadata";
                warnings.push((note, Diagnostic::warning(message, remedy).on_line(section.line)));
            }
        });
    }
    warnings
}
