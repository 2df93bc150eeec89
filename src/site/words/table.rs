//! The site's sentences by their keys: those of the built-in `words.toml`, with a theme's own laid over them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;
use toml::Spanned;

use super::message::{Form, Message, Piece, Plurals, pieces};
use crate::model::config::from_toml;
use crate::model::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::model::text::{and_list, line_at};
use crate::read::source::{self, SourceFiles};

/// Its name inside a theme.
const FILE: &str = "words.toml";
const REASON: &str = "reason.";

type Sections = BTreeMap<String, BTreeMap<Spanned<String>, Message>>;

static BUILT_IN: LazyLock<Words> = LazyLock::new(|| {
    let text = include_str!("../../../themes/default/words.toml");
    let sections = from_toml(text).expect("the built-in words are valid");
    let messages: HashMap<_, _> = entries(sections)
        .map(|(key, _, message)| (key, (message, Source::BuiltIn)))
        .collect();
    let mut reasons: Vec<_> = messages.keys().cloned().collect();
    reasons.retain(|key| key.starts_with(REASON));
    reasons.sort_unstable();
    Words {
        messages,
        reasons,
        english: Plurals::of("en"),
        of_site: Plurals::of("en"),
    }
});

#[derive(Clone, Copy, PartialEq)]
enum Source {
    BuiltIn,
    Theme,
}

#[derive(Clone)]
pub struct Words {
    messages: HashMap<String, (Message, Source)>,
    /// The keys of the reasons, in order. `answers/` refers to a reason by its place here.
    reasons: Vec<String>,
    /// A sentence that a theme has not translated keeps its English plurals.
    english: Plurals,
    of_site: Plurals,
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        self.messages == other.messages && self.of_site.language() == other.of_site.language()
    }
}

impl Words {
    /// What the terminal says, in every site.
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// A sentence that does not fit is passed over with a warning, so that a theme outlives a key that was removed.
    pub fn of_site(source_files: &SourceFiles, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let mut words = Self::built_in().clone();
        let Some((_, file)) = source_files.theme.iter().find(|(name, _)| name == FILE) else {
            return Ok(words);
        };
        words.of_site = Plurals::of(source_files.config.language.as_deref().unwrap_or("en"));
        let text = source::read_text(file, warnings)?;
        let sections = from_toml(&text).map_err(|error| error.in_file(&file.name))?;
        for (key, offset, message) in entries(sections) {
            match Self::built_in().fault_of(&key, &message) {
                Some(fault) => {
                    warnings.push(fault.in_file(&file.name).on_line(line_at(&text, offset)));
                }
                None if words.messages[&key].0 == message => {}
                None => {
                    words.messages.insert(key, (message, Source::Theme));
                }
            }
        }
        Ok(words)
    }

    fn fault_of(&self, key: &str, own: &Message) -> Option<Diagnostic> {
        let Some((built_in, _)) = self.messages.get(key) else {
            let mut keys: Vec<_> = self.messages.keys().map(String::as_str).collect();
            keys.sort_unstable();
            let hint = did_you_mean(key, keys);
            return Some(Diagnostic::warning(
                format!("the site has no sentence `{key}`, so this one is ignored"),
                format!("{hint}the built-in words.toml lists every key"),
            ));
        };
        let (mut known, used) = (built_in.placeholders(), own.placeholders());
        known.dedup();
        let names: Vec<_> = known.iter().map(|name| format!("{{{name}}}")).collect();
        let remedy = if matches!(own, Message::Plural(_)) && !known.contains(&"count") {
            "write one text, since this sentence has no {count}".to_owned()
        } else if own.lacks_the_form_other() {
            "add the plural form `other`".to_owned()
        } else if known.is_empty() && !used.is_empty() {
            "remove the braces, since this sentence has no placeholder".to_owned()
        } else if key.starts_with(REASON) && used != known {
            format!("use {} exactly once", and_list(&names))
        } else if !used.iter().all(|name| known.contains(name)) {
            format!("use no placeholder but {}", and_list(&names))
        } else {
            return None;
        };
        let message = format!("`{key}` does not fit, so the built-in sentence is used");
        Some(Diagnostic::warning(message, remedy))
    }

    pub fn has(&self, key: &str) -> bool {
        self.messages.contains_key(key)
    }

    /// A sentence with its placeholders still in it. A key that does not exist stands for itself.
    pub fn text<'a>(&'a self, key: &'a str) -> &'a str {
        self.text_for(key, None)
    }

    /// The word for a name in one section: `words.name("severity", "high")`.
    pub fn name<'a>(&'a self, section: &str, name: &'a str) -> &'a str {
        let found = self
            .messages
            .get(&format!("{section}.{}", name.replace('-', "_")));
        found.map_or(name, |(message, _)| message.text(|| Form::Other))
    }

    fn text_for<'a>(&'a self, key: &'a str, count: Option<usize>) -> &'a str {
        let Some((message, source)) = self.messages.get(key) else {
            return key;
        };
        message.text(|| count.map_or(Form::Other, |it| self.plurals(*source).form(it)))
    }

    fn plurals(&self, source: Source) -> &Plurals {
        match source {
            Source::BuiltIn => &self.english,
            Source::Theme => &self.of_site,
        }
    }

    pub fn pieces<'a>(
        &'a self,
        key: &'a str,
        count: Option<usize>,
    ) -> impl Iterator<Item = Piece<'a>> {
        pieces(self.text_for(key, count))
    }

    /// What [`say!`](super::say) calls. A value is never searched for placeholders.
    pub fn filled(&self, key: &str, count: Option<usize>, values: &[(&str, &str)]) -> String {
        let mut text = String::new();
        for piece in self.pieces(key, count) {
            match (piece, count) {
                (Piece::Text(piece), _) => text.push_str(piece),
                (Piece::Placeholder("count"), Some(count)) => text.push_str(&self.number(count)),
                (Piece::Placeholder(name), _) => {
                    text.extend(values.iter().find(|it| it.0 == name).map(|it| it.1));
                }
            }
        }
        text
    }

    /// A sentence as `words.js` takes it: a text, or its plural forms with their language.
    pub fn for_script(&self, key: &str) -> Option<serde_json::Value> {
        let (message, source) = self.messages.get(key)?;
        let mut json = serde_json::json!(message);
        if let Some(forms) = json.as_object_mut() {
            forms.insert("language".into(), self.plurals(*source).language().into());
        }
        Some(json)
    }

    /// Every reason, by its number, with `{}` for each placeholder.
    pub fn reasons(&self) -> Vec<String> {
        let with_gaps = |piece| match piece {
            Piece::Text(text) => text,
            Piece::Placeholder(_) => "{}",
        };
        let keys = self.reasons.iter();
        keys.map(|key| self.pieces(key, None).map(with_gaps).collect())
            .collect()
    }

    pub fn number_of_reason(&self, key: &str) -> usize {
        let found = self.reasons.binary_search_by(|it| it.as_str().cmp(key));
        found.expect("the built-in words have every reason")
    }
}

/// Each key, where it stands in the file, and its sentence.
fn entries(sections: Sections) -> impl Iterator<Item = (String, usize, Message)> {
    sections.into_iter().flat_map(|(section, messages)| {
        let messages = messages.into_iter();
        messages
            .map(move |(key, it)| (format!("{section}.{}", key.get_ref()), key.span().start, it))
    })
}

#[cfg(test)]
mod tests {
    use super::Words;
    use crate::site::words::say;

    #[test]
    fn a_value_that_looks_like_a_placeholder_stays_text() {
        let text = say!(Words::built_in(), "compare.move", from = "{to}", to = "2");
        assert_eq!(text, "{to} to 2");
    }
}
