//! Numbers, dates, lists and ranges of versions, as the site's words write them.

use std::borrow::Borrow;
use std::ops::Bound::{Excluded, Included, Unbounded};

use super::{Words, say};
use crate::link::Release;
use crate::model::date::Date;
use crate::model::text::thousands;
use crate::model::version::{Version, VersionRange};

impl Words {
    /// "2,048".
    pub fn number(&self, number: usize) -> String {
        match number {
            0..1000 => number.to_string(),
            _ => thousands(number).replace(',', self.text("common.thousands_separator")),
        }
    }

    /// "4 Mar 2025".
    pub fn date(&self, date: Date) -> String {
        let month = self.month(date);
        let (day, year) = (date.day().to_string(), date.year().to_string());
        say!(self, "common.date", day = day, month = month, year = year)
    }

    /// "Mar".
    pub fn month(&self, date: Date) -> String {
        let mut names = self.text("common.months").split_whitespace();
        names
            .nth(date.month() as usize - 1)
            .map_or_else(|| date.month().to_string(), String::from)
    }

    /// "a", "a and b", "a, b and c".
    pub fn list(&self, items: &[impl Borrow<str>]) -> String {
        match items {
            [first @ .., last] if !first.is_empty() => {
                let first = first.join(self.text("common.list_separator"));
                say!(self, "common.and", first = first, last = last.borrow())
            }
            _ => items.concat(),
        }
    }

    /// "1.0.1", or "1.0.1 (yanked)".
    pub fn version_with_status(&self, release: &Release) -> String {
        let version = release.version.as_str();
        match release.status() {
            Some(status) if release.version.is_numbered() => {
                let status = self.name("status", status);
                say!(
                    self,
                    "common.with_status",
                    version = version,
                    status = status
                )
            }
            _ => version.to_owned(),
        }
    }

    /// "from 1.0.0 and before 1.2.0".
    pub fn range(&self, range: &VersionRange) -> String {
        let (key, from, to) = match (range.from.as_ref().map(shown), range.to.as_ref().map(shown)) {
            (Included(from), Included(to)) if from == to => return from.to_owned(),
            (Included(from), Included(to)) => ("range.between", from, to),
            (Included(from), Excluded(to)) => ("range.from_and_before", from, to),
            (Included(from), Unbounded) => ("range.from", from, ""),
            (Excluded(from), Included(to)) => ("range.after_and_up_to", from, to),
            (Excluded(from), Excluded(to)) => ("range.after_and_before", from, to),
            (Excluded(from), Unbounded) => ("range.after", from, ""),
            (Unbounded, Included(to)) => ("range.up_to", "", to),
            (Unbounded, Excluded(to)) => ("range.before", "", to),
            (Unbounded, Unbounded) => ("range.all", "", ""),
        };
        say!(self, key, from = from, to = to)
    }
}

/// `2.0.0-0` is no release. It takes the pre-releases of 2.0.0 along with that version.
fn shown(end: &Version) -> &str {
    let plain = end.as_str().strip_suffix("-0");
    plain
        .filter(|_| end.is_prerelease())
        .unwrap_or(end.as_str())
}
