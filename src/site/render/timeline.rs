//! Places a project's releases along an axis of time, in percent, for the template to draw.

use jiff::ToSpan;
use tera::Value;

use super::{View, list};
use crate::link::{Archive, ProjectId, ReleaseId, StreamId};
use crate::model::date::Date;
use crate::model::notes::SupportEnd;
use crate::site::words::Words;

const MAX_TICKS: usize = 5;
/// Past this many percent, a narrow screen has no room for a label after its tick.
const NEAR_END: f64 = 88.0;
/// The axis reaches no further past the last release for an end of support, which would crowd the releases.
const MAX_YEARS_AHEAD: i64 = 3;

/// Runs from the start of a year to the start of a later one, so that most new releases move no mark.
pub struct Timeline {
    start: Date,
    end: Date,
}

impl Timeline {
    /// `None` unless at least two releases have a date.
    pub fn of(archive: &Archive, project: ProjectId) -> Option<Self> {
        let mut dates: Vec<_> = archive[project]
            .releases
            .iter()
            .filter_map(|&id| archive[id].facts.date)
            .collect();
        dates.sort_unstable();
        let [first, .., last] = dates[..] else {
            return None;
        };
        let ends = archive[project]
            .streams
            .iter()
            .filter_map(|&id| archive.support[id]?.date());
        let horizon = last.saturating_add(MAX_YEARS_AHEAD.years());
        Some(Self {
            start: first.first_of_year(),
            end: ends.fold(last, Date::max).min(horizon).last_of_year(),
        })
    }

    /// Years, or quarters within a single year.
    pub fn ticks(&self, words: &Words) -> Value {
        let years = usize::from((self.end.year() - self.start.year()).unsigned_abs()) + 1;
        let step = if years == 1 {
            3.months()
        } else {
            (years.div_ceil(MAX_TICKS) as i64).years()
        };
        let label = |date: Date| match date.month() {
            1 => date.year().to_string(),
            _ => words.month(date),
        };
        let ticks = self.start.series(step).take_while(|&date| date <= self.end);
        list(ticks.map(|date| map! { x: self.place(date), label: label(date), is_near_end: self.percent(date) > NEAR_END }))
    }

    /// The marks of one stream's dated releases, the line through them, and the end of its support.
    pub fn lane(&self, view: &View, stream: StreamId, releases: &[ReleaseId]) -> Option<Value> {
        let dated = || {
            releases
                .iter()
                .filter_map(|&id| Some((id, view.archive[id].facts.date?)))
        };
        let (first, last) = (
            dated().map(|(_, date)| date).min()?,
            dated().map(|(_, date)| date).max()?,
        );
        let marks = dated().map(|(id, date)| {
            map! {
                x: self.place(date),
                release: view.release_link(id),
                patch: view.archive[id].version.is_patch(),
            }
        });
        let end = view.archive.support[stream]
            .and_then(SupportEnd::date)
            .filter(|&end| end >= self.start);
        Some(map! {
            from: self.place(first),
            to: self.place(last),
            marks: list(marks),
            support: end.map(|end| map! { x: self.place(end.min(self.end)), is_on_axis: end <= self.end }),
        })
    }

    fn place(&self, date: Date) -> String {
        format!("{:.2}%", self.percent(date))
    }

    fn percent(&self, date: Date) -> f64 {
        100.0 * date.duration_since(self.start).as_secs_f64()
            / self.end.duration_since(self.start).as_secs_f64()
    }
}
