//! One entry of `words.toml`: a text with placeholders, or one such text for each plural form.

use std::collections::BTreeMap;

use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use serde::{Deserialize, Serialize};
use unic_langid::LanguageIdentifier;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "a sentence in quotes, or its plural forms as in { one = \"…\", other = \"…\" }"
)]
pub enum Message {
    Text(String),
    Plural(BTreeMap<Form, String>),
}

/// The plural categories of Unicode's CLDR.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Zero,
    One,
    Two,
    Few,
    Many,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Placeholder(&'a str),
}

impl Message {
    /// `other` stands in for a form that is not given.
    pub fn text(&self, form: impl FnOnce() -> Form) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Plural(forms) => {
                let text = forms.get(&form()).or(forms.get(&Form::Other));
                text.map_or("", String::as_str)
            }
        }
    }

    pub fn lacks_the_form_other(&self) -> bool {
        matches!(self, Self::Plural(forms) if !forms.contains_key(&Form::Other))
    }

    /// Those of every form, in order of their names, each as often as it stands there.
    pub fn placeholders(&self) -> Vec<&str> {
        let texts = match self {
            Self::Text(text) => vec![text],
            Self::Plural(forms) => forms.values().collect(),
        };
        let pieces = texts.into_iter().flat_map(|text| pieces(text));
        let mut names: Vec<_> = pieces.filter_map(Piece::placeholder).collect();
        names.sort_unstable();
        names
    }
}

impl<'a> Piece<'a> {
    pub fn placeholder(self) -> Option<&'a str> {
        match self {
            Self::Placeholder(name) => Some(name),
            Self::Text(_) => None,
        }
    }
}

/// Cuts a text at its placeholders. A brace that is never closed is text.
pub fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let placeholder = text.strip_prefix('{').and_then(|it| it.split_once('}'));
        if let Some((name, rest)) = placeholder {
            text = rest;
            return Some(Piece::Placeholder(name));
        }
        let first = text.chars().next()?.len_utf8();
        let end = text[first..].find('{').map_or(text.len(), |at| first + at);
        let (before, rest) = text.split_at(end);
        text = rest;
        Some(Piece::Text(before))
    })
}

/// How a language chooses the plural form for a number.
#[derive(Clone)]
pub struct Plurals(PluralRules);

impl Plurals {
    /// For a tag such as `pt-BR`. A language that CLDR does not know counts as English.
    pub fn of(tag: &str) -> Self {
        let rules = |tag: &str| {
            let language: LanguageIdentifier = tag.parse().ok()?;
            PluralRules::create(language, PluralRuleType::CARDINAL).ok()
        };
        let language = tag.split('-').next().unwrap_or_default();
        let known = [tag, language, "en"].into_iter().find_map(rules);
        Self(known.expect("CLDR knows English"))
    }

    pub fn language(&self) -> String {
        self.0.get_locale().to_string()
    }

    pub fn form(&self, count: usize) -> Form {
        match self.0.select(count) {
            Ok(PluralCategory::ZERO) => Form::Zero,
            Ok(PluralCategory::ONE) => Form::One,
            Ok(PluralCategory::TWO) => Form::Two,
            Ok(PluralCategory::FEW) => Form::Few,
            Ok(PluralCategory::MANY) => Form::Many,
            Ok(PluralCategory::OTHER) | Err(_) => Form::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn the_pieces_of_a_text_make_it_up_again(text in "[{}aé ]{0,12}") {
            let joined: String = pieces(&text).map(|piece| match piece {
                Piece::Text(text) => text.to_owned(),
                Piece::Placeholder(name) => format!("{{{name}}}"),
            }).collect();
            prop_assert_eq!(joined, text);
        }
    }
}
