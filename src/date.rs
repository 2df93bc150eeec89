//! Dates as people write them. Nothing is guessed: a date that can be read two ways says so.

use std::ops::Range;

pub use jiff::civil::Date;
use regex::Captures;

use crate::text::pattern;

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

/// The first date in `text`, and where it stands.
pub fn find(text: &str) -> Option<(Range<usize>, Reading)> {
    type Reader = fn(&Captures) -> Option<Reading>;
    let forms: [(&regex::Regex, Reader); 8] = [
        (
            pattern!(
                r"([0-9]{4,5}) ?[-/.–年년] ?([0-9]{1,2}) ?[-/.–月월] ?([0-9]{1,2})( ?[日일])?"
            ),
            |c| Some(exact(&c[1], c[2].parse().ok()?, &c[3])),
        ),
        (
            pattern!(
                r"([0-9]{1,2})(?:st|nd|rd|th|er|\.)?[ /-]+(?:of |de )?([^0-9 ,./-]{3,20})\.?,?[ /-]+(?:de )?([0-9]{4})"
            ),
            |c| Some(exact(&c[3], month(&c[2])?, &c[1])),
        ),
        (
            pattern!(
                r"([A-Za-z]{3,9})\.?[ -]+([0-9]{1,2})(?:st|nd|rd|th)?(?: [0-9:]{8}(?: [A-Z]+)?)?[, -]+([0-9]{4})"
            ),
            |c| Some(exact(&c[3], month(&c[1])?, &c[2])),
        ),
        (
            pattern!(r"([0-9]{4})[ /-]([A-Za-z]{3,9})[ /-]([0-9]{1,2})"),
            |c| Some(exact(&c[1], month(&c[2])?, &c[3])),
        ),
        (
            pattern!(r"([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]((?:19|20)[0-9]{2})"),
            |c| numeric(&c[1], &c[2], &c[3], &c[4]),
        ),
        (pattern!(r"(20[0-9]{2})([01][0-9])([0-3][0-9])"), |c| {
            Some(exact(&c[1], c[2].parse().ok()?, &c[3]))
        }),
        (pattern!(r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}"), |_| {
            Some(Reading::Invalid)
        }),
        (
            pattern!(r"(?:19|20)[0-9]{2}-[01][0-9]|([A-Za-z]{3,9}),? [0-9]{4}"),
            |c| {
                c.get(1)
                    .is_none_or(|name| month(name.as_str()).is_some())
                    .then_some(Reading::Partial)
            },
        ),
    ];
    forms.iter().find_map(|(form, read)| {
        form.captures_iter(text).find_map(|found| {
            let range = found.get_match().range();
            stands_alone(text, &range)
                .then(|| read(&found))
                .flatten()
                .map(|reading| (range, reading))
        })
    })
}

/// Rules out digits inside something else, such as the version `4.1.0-0.nightly-2019-06-06`.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    !text[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || "-.+".contains(c))
        && !text[range.end..].starts_with(|c: char| c.is_ascii_digit())
}

fn date(year: &str, month: i8, day: &str) -> Option<Date> {
    Date::new(
        year.parse().ok().filter(|&year| year >= 1900)?,
        month,
        day.parse().ok()?,
    )
    .ok()
}

fn exact(year: &str, month: i8, day: &str) -> Reading {
    date(year, month, day).map_or(Reading::Invalid, Reading::Exact)
}

fn numeric(first: &str, separator: &str, second: &str, year: &str) -> Option<Reading> {
    Some(
        match (
            date(year, second.parse().ok()?, first),
            date(year, first.parse().ok()?, second),
        ) {
            (None, None) => Reading::Invalid,
            // Those who write dots put the day first.
            (Some(date), _) if separator == "." => Reading::Exact(date),
            (day_first, month_first) => Reading::Numeric {
                day_first,
                month_first,
            },
        },
    )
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
        #![proptest_config(crate::seeded())]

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
