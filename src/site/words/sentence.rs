//! Sentences that are written once, with a gap for each value. The terminal fills the gaps here, and the browser gets
//! the same wordings as data.

use compact_str::CompactString;
use smallvec::SmallVec;

/// Declares an enum with a wording for each variant, in which `{}` is a gap.
macro_rules! wordings {
    ($(#[$comment:meta])* $name:ident { $($variant:ident: $text:literal,)* }) => {
        $(#[$comment])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            /// In the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}
pub(super) use wordings;

/// A wording, and the values for its gaps.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence<Wording> {
    pub wording: Wording,
    pub values: SmallVec<[CompactString; 3]>,
}

/// Puts the values into the gaps of a wording, in order.
pub fn filled<'a>(wording: &str, mut values: impl Iterator<Item = &'a str>) -> String {
    let mut parts = wording.split("{}");
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        text.extend([values.next().expect("each gap has a value"), part]);
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_that_looks_like_a_gap_stays_text() {
        let text = super::filled("{} lists {}.", ["{}", "it"].into_iter());
        assert_eq!(text, "{} lists it.");
    }
}
