//! The markup among words. None of it nests.

use std::ops::Range;

use regex::{Captures, Regex};

use super::Reader;
use crate::model::diagnostic::Result;
use crate::model::text::{pattern, unwrapped};
use crate::read::format::Kind;

/// Each span ends at the next of its own marks at the latest, which keeps the search linear.
fn span_pattern() -> &'static Regex {
    pattern!(
        r"(?x)
          \\ (?<escaped> (?s:.) )
        | `` (?<literal> [^\s`] (?s:.*?) ) `` (?<last_ticks> `* )
        | (?: (?-u:\B) : (?<role> [A-Za-z][A-Za-z0-9:_+-]{0,40} ) : | (?-u:\B) _? )
          ` (?<quoted> [^\s`] [^`]* ) ` (?<link> __? )?
        | (?-u:\B) \*\* (?<strong> [^\s*] (?: [^*]* [^\s*\\] )? ) \*\* (?-u:\B)
        | (?-u:\B) \* (?<emphasis> [^\s*,.)'] (?: [^*`]* [^\s*`\\] )? ) \* (?-u:\B)
        | (?-u:\B) \| (?<substitution> [^\s|] [^|\n]* ) \| (?: __? )?
        | \[ (?<footnote> [A-Za-z0-9\#*_-]+ ) \] _
        | (?-u:\b) (?<name> [A-Za-z0-9]+ (?: [-._] [A-Za-z0-9]+ )* ) (?<name_link> __? ) (?-u:\b)"
    )
}

impl<'a> Reader<'a> {
    pub(super) fn spans_in(&mut self, kind: Kind<'a>, source: Range<usize>) -> Result<()> {
        self.builder.open(kind, source.clone())?;
        self.spans(source)?;
        self.builder.close()
    }

    /// A paragraph in bold, which may act as the heading of a list.
    pub(super) fn label(&mut self, source: Range<usize>) -> Result<()> {
        self.builder.open(Kind::Paragraph, source.clone())?;
        self.spans_in(Kind::Strong, source)?;
        self.builder.close()
    }

    pub(super) fn spans(&mut self, source: Range<usize>) -> Result<()> {
        self.spans_with(source, Substitutions::Made)
    }

    fn spans_with(&mut self, source: Range<usize>, substitutions: Substitutions) -> Result<()> {
        let mut done = source.start;
        for found in span_pattern().captures_iter(&self.text[source.clone()]) {
            let place = found.get_match().range();
            let place = source.start + place.start..source.start + place.end;
            self.builder.words(done..place.start)?;
            done = place.end;
            if substitutions == Substitutions::Made
                && let Some(name) = found.name("substitution")
                && let Some(text) = self.definitions.substitution(name.as_str())
            {
                let indent =
                    self.text[text.clone()].len() - self.text[text.clone()].trim_start().len();
                self.spans_with(text.start + indent..text.end, Substitutions::Left)?;
            } else {
                self.span(&found, place)?;
            }
        }
        self.builder.words(done..source.end)
    }

    fn span(&mut self, found: &Captures<'a>, source: Range<usize>) -> Result<()> {
        let part = |name| found.name(name).map(|part| part.as_str());
        if let Some(escaped) = part("escaped") {
            return self.builder.leaf(Kind::Text(escaped.trim().into()), source);
        }
        if let Some(code) = part("literal") {
            let code = unwrapped(code) + &found["last_ticks"];
            return self.builder.leaf(Kind::Code(code.into()), source);
        }
        if let Some(quoted) = part("quoted") {
            let quoted = unwrapped(quoted);
            return match (part("role"), part("link")) {
                (None, Some(underscores)) => self.link(&quoted, underscores, source),
                (role, _) => self.role(role.unwrap_or_default(), &quoted, source),
            };
        }
        if let Some(words) = part("strong") {
            return self.builder.text_in(Kind::Strong, unwrapped(words), source);
        }
        if let Some(words) = part("emphasis") {
            return self
                .builder
                .text_in(Kind::Emphasis, unwrapped(words), source);
        }
        if let Some(name) = part("footnote") {
            return self.builder.leaf(Kind::FootnoteMark(name.into()), source);
        }
        // A word that ends in an underscore is a name in code, unless something is defined for it.
        if let Some(name) = part("name")
            && let Some(url) = self.target_of(name, &found["name_link"])
        {
            return self.builder.text_in(Kind::Link(url.into()), name, source);
        }
        self.builder.words(source)
    }

    /// `` `label <target>`_ ``, `` `name`_ `` or `` `label`__ ``.
    fn link(&mut self, quoted: &str, underscores: &str, source: Range<usize>) -> Result<()> {
        let (label, url) = match split_target(quoted) {
            Some(("", target)) => (target, self.definitions.url(target)),
            Some((label, target)) => (label, self.definitions.url(target)),
            None => (quoted, self.target_of(quoted, underscores)),
        };
        let label = label.to_owned();
        match url {
            Some(url) => self.builder.text_in(Kind::Link(url.into()), label, source),
            None => self.builder.leaf(Kind::Text(label.into()), source),
        }
    }

    fn target_of(&mut self, name: &str, underscores: &str) -> Option<String> {
        if underscores == "__" {
            self.definitions.next_anonymous()
        } else {
            self.definitions.named(name)
        }
    }
}

/// They are left inside the text of another, so that none can grow without end.
#[derive(Clone, Copy, PartialEq)]
enum Substitutions {
    Made,
    Left,
}

/// The two parts of `label <target>`.
pub fn split_target(text: &str) -> Option<(&str, &str)> {
    let (label, target) = text.strip_suffix('>')?.rsplit_once('<')?;
    if label.is_empty() || label.ends_with(' ') || target.contains("://") {
        Some((label.trim_end(), target))
    } else {
        None
    }
}
