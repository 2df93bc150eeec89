//! The outline of a line, which compares it with a release's heading even where its version cannot be read.

use super::words::Words;
use super::{meaningful, without};
use crate::model::date::{self, Reading};

pub struct Shape {
    /// The words before the first that has a digit, in lower case and without decoration.
    pub lead: Vec<String>,
    /// Whether that word is built as a version is, as `1.1.O` and `data96i` are.
    pub has_version: bool,
    /// How many words follow it.
    pub trail: usize,
    pub has_date: bool,
}

impl Shape {
    pub fn of(text: &str) -> Self {
        let date = date::find(text).filter(|(_, reading)| *reading != Reading::Partial);
        let rest = date
            .as_ref()
            .map_or_else(|| text.to_owned(), |(at, _)| without(text, at));
        let mut lead = meaningful(&Words::of(&rest).all);
        let has_digit = |word: &String| word.contains(|c: char| c.is_ascii_digit());
        let from_number = lead.split_off(lead.iter().position(has_digit).unwrap_or(lead.len()));
        Self {
            lead,
            has_version: from_number
                .first()
                .is_some_and(|it| it.contains('.') || date.is_some()),
            trail: from_number.len().saturating_sub(1),
            has_date: date.is_some(),
        }
    }
}
