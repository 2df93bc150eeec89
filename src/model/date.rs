//! Dates as people write them. Nothing is guessed: a date that can be read two ways says so.

use std::ops::Range;
use std::sync::LazyLock;

pub use jiff::civil::Date;
use regex::{Captures, Regex};

/// An earlier year is a likely typo, or part of a version.
const FIRST_YEAR: i16 = 1900;
const MAX_DAYS_TO_RELEASE: i32 = 21;

/// What a written date turns out to mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Exact(Date),
    /// `06/12/2017`, read both ways. Where only one reading is a date, it shows the writer's order.
    Numeric {
        day_first: Option<Date>,
        month_first: Option<Date>,
    },
    /// `2021-06`: a month and no day.
    Partial,
    /// Shaped like a date, but no day in the calendar.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

impl Reading {
    /// The order of day and month that this date proves.
    pub fn order(self) -> Option<Order> {
        match self {
            Self::Numeric {
                day_first: Some(_),
                month_first: None,
            } => Some(Order::DayFirst),
            Self::Numeric {
                day_first: None,
                month_first: Some(_),
            } => Some(Order::MonthFirst),
            _ => None,
        }
    }

    /// The date, given the order that the other dates of its file prove.
    pub fn resolve(self, order: Option<Order>) -> Option<Date> {
        match (self, self.order().or(order)) {
            (Self::Exact(date), _) => Some(date),
            (Self::Numeric { day_first, .. }, Some(Order::DayFirst)) => day_first,
            (Self::Numeric { month_first, .. }, Some(Order::MonthFirst)) => month_first,
            (
                Self::Numeric {
                    day_first,
                    month_first,
                },
                None,
            ) if day_first == month_first => day_first,
            _ => None,
        }
    }
}

/// Whether two dates may be those of one release. Its tag, its notes and its announcement are often days apart.
pub fn are_close(a: Date, b: Date) -> bool {
    (a - b).get_days().abs() <= MAX_DAYS_TO_RELEASE
}

/// The first date in `text`, and where it stands. A month with no day counts only where there is no other date.
pub fn find(text: &str) -> Option<(Range<usize>, Reading)> {
    let mut first = most_certain(text)?;
    while let Some(earlier) = most_certain(&text[..first.0.start])
        && earlier.1 != Reading::Partial
    {
        first = earlier;
    }
    Some(first)
}

fn most_certain(text: &str) -> Option<(Range<usize>, Reading)> {
    for (pattern, read) in FORMS.iter() {
        for found in pattern.captures_iter(text) {
            let range = found.get_match().range();
            if stands_alone(text, &range)
                && let Some(reading) = read(&found)
            {
                return Some((range, reading));
            }
        }
    }
    None
}

/// The first date in `text`, if it has only one reading.
pub fn exact(text: &str) -> Option<Date> {
    find(text)?.1.resolve(None)
}

/// Reads a match of a form. `None` if it is no date after all, as when a word is no month.
type Reader = fn(&Captures) -> Option<Reading>;

/// The ways to write a date, most certain first.
static FORMS: LazyLock<[(Regex, Reader); 10]> = LazyLock::new(|| {
    let forms: [(&str, Reader); 10] = [
        // 2024-06-03, 2024年6月3日
        (
            r"(?<year>[0-9]{4,5}) ?[-/.–年년] ?(?<month>[0-9]{1,2}) ?[-/.–月월] ?(?<day>[0-9]{1,2})( ?[日일])?",
            by_names,
        ),
        // 3rd of June, 2024
        (
            r"(?x) (?<day>[0-9]{1,2}) (st|nd|rd|th|er|\.)? [\ /-]+ (of\ |de\ )?
              (?<month>[^0-9\ ,./-]{3,20}) \.? ,? [\ /-]+ (de\ )? (?<year>[0-9]{4})",
            by_names,
        ),
        // June 3, 2024, or with the time as `date` prints it
        (
            r"(?x) (?<month>[A-Za-z]{3,9}) \.? [\ -]+ (?<day>[0-9]{1,2}) (st|nd|rd|th)?
              (\ [0-9:]{8} (\ [A-Z]+)?)? [,\ -]+ (?<year>[0-9]{4})",
            by_names,
        ),
        // 2024 Jun 3
        (
            r"(?<year>[0-9]{4})[ /-](?<month>[A-Za-z]{3,9})[ /-](?<day>[0-9]{1,2})",
            by_names,
        ),
        // 3 Jun 96, where the year can be no day
        (
            r"(?<day>[0-9]{1,2})[ -](?<month>[A-Za-z]{3,9})[ -](?<year>[7-9][0-9])",
            in_last_century,
        ),
        // 03/06/2024
        (
            r"([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]((?:19|20)[0-9]{2})",
            in_either_order,
        ),
        // 20240603
        (
            r"(?<year>20[0-9]{2})(?<month>[01][0-9])(?<day>[0-3][0-9])",
            by_names,
        ),
        // 3/6/24, where any part could be the year
        (r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}", |_| {
            Some(Reading::Invalid)
        }),
        // 2024-06
        (r"(?:19|20)[0-9]{2}-[01][0-9]", without_day),
        // June 2024
        (r"(?<month>[A-Za-z]{3,9}),? [0-9]{4}", without_day),
    ];
    forms.map(|(pattern, read)| (Regex::new(pattern).expect("a valid pattern"), read))
});

fn by_names(found: &Captures) -> Option<Reading> {
    let month = found["month"]
        .parse()
        .ok()
        .or_else(|| month(&found["month"]))?;
    Some(date(&found["year"], month, &found["day"]).map_or(Reading::Invalid, Reading::Exact))
}

fn in_last_century(found: &Captures) -> Option<Reading> {
    let year = format!("19{}", &found["year"]);
    date(&year, month(&found["month"])?, &found["day"]).map(Reading::Exact)
}

fn in_either_order(found: &Captures) -> Option<Reading> {
    let (_, [first, separator, second, year]) = found.extract();
    let day_first = date(year, second.parse().ok()?, first);
    let month_first = date(year, first.parse().ok()?, second);
    Some(match (day_first, month_first) {
        (None, None) => Reading::Invalid,
        // Those who write dots put the day first.
        (Some(date), _) if separator == "." => Reading::Exact(date),
        _ => Reading::Numeric {
            day_first,
            month_first,
        },
    })
}

fn without_day(found: &Captures) -> Option<Reading> {
    if let Some(name) = found.name("month") {
        month(name.as_str())?;
    }
    Some(Reading::Partial)
}

/// Rules out digits inside something else, such as the version `4.1.0-0.nightly-2019-06-06`.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let before = text[..range.start].trim_end_matches('-');
    !before.ends_with(|c: char| c.is_ascii_alphanumeric() || ".+".contains(c))
        && !text[range.end..].starts_with(|c: char| c.is_ascii_digit())
}

fn date(year: &str, month: i8, day: &str) -> Option<Date> {
    let year = year.parse().ok()?;
    if year < FIRST_YEAR {
        return None;
    }
    Date::new(year, month, day.parse().ok()?).ok()
}

/// The number of a month named in English, German, French, Spanish, Portuguese, Italian or Russian.
fn month(name: &str) -> Option<i8> {
    const NAMES: [&str; 12] = [
        "january januar janvier enero janeiro gennaio января",
        "february februar février febrero fevereiro febbraio февраля",
        "march märz mars marzo março марта",
        "april avril abril aprile апреля",
        "may mai mayo maio maggio мая",
        "june juni juin junio junho giugno июня",
        "july juli juillet julio julho luglio июля",
        "august août agosto августа",
        "september septembre septiembre setembro settembre сентября",
        "october oktober octobre octubre outubro ottobre октября",
        "november novembre noviembre novembro ноября",
        "december dezember décembre diciembre dezembro dicembre декабря",
    ];
    let name = name.to_lowercase();
    (1..)
        .zip(NAMES)
        .find(|(_, names)| names.split(' ').any(|full| full.starts_with(&name)))
        .map(|(month, _)| month)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str, order: Option<Order>) -> Option<String> {
        find(text)?.1.resolve(order).map(|date| date.to_string())
    }

    #[test]
    fn reads_common_spellings() {
        for text in [
            "2024-06-03 03:43:39 +0000 UTC",
            "2024-06-03T23:00:00-08:00",
            "(2024/6/3)",
            "June 3rd, 2024",
            "Mon, 03 Jun 2024 10:00:00 +0200",
            "Mon Jun  3 10:00:00 UTC 2024",
            "3. Juni 2024",
            "3 июня 2024",
            "2024年6月3日",
            "03.06.2024",
            "20240603",
            "1.2.0 -2024-06-03",
            "June 3, 2024, supported until 2026-01-31",
        ] {
            assert_eq!(read(text, None).as_deref(), Some("2024-06-03"), "{text}");
        }
    }

    #[test]
    fn invents_nothing() {
        for text in [
            "2021-06",
            "June 2021",
            "20180-09-05",
            "2023-02-30",
            "06/12/2017",
            "6/12/17",
            "1.0-2019-06-06",
        ] {
            assert_eq!(read(text, None), None, "{text}");
        }
        assert_eq!(
            read("06/12/2017", find("28/05/2018").unwrap().1.order()).as_deref(),
            Some("2017-12-06")
        );
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn every_day_survives_being_written(year in 1990..2090_i16, month in 1..=12_i8, day in 1..=28_i8) {
            let date = Date::new(year, month, day).unwrap();
            for format in ["%F", "%B %-d, %Y", "%a, %d %b %Y", "%d-%b-%Y", "%d.%m.%Y", "%d/%m/%Y"] {
                let text = format!("released {}.", date.strftime(format));
                prop_assert_eq!(read(&text, Some(Order::DayFirst)), Some(date.to_string()), "{}", text);
            }
        }
    }
}
