//! The `changes.xml` of Maven's changes plugin. It becomes what that plugin shows: a heading for each release, its
//! description, and its actions by their type.

use std::collections::BTreeMap;
use std::ops::Range;

use xml::attribute::OwnedAttribute;
use xml::common::Position;
use xml::reader::{ParserConfig, XmlEvent};

use super::lines::lines_of;
use super::{Builder, Document, Kind, Syntax};
use crate::model::date;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::printable;

pub const SYNTAX: Syntax = Syntax::new("maven", parse);

/// The heading for each type of action. An action of no known type comes first, under none.
const TYPES: [(&str, &str); 4] = [
    ("add", "Added"),
    ("fix", "Fixed"),
    ("update", "Changed"),
    ("remove", "Removed"),
];

/// The library limits how deep entities nest, but not how often a long one is used.
const MAX_ENTITY_BYTES: usize = 10_000_000;

struct Release {
    title: String,
    description: String,
    source: Range<usize>,
    /// By the place of their type in [`TYPES`].
    actions: BTreeMap<Option<usize>, Vec<Action>>,
}

#[derive(Default)]
struct Action {
    kind: Option<usize>,
    issues: Vec<String>,
    words: String,
    thanks: Vec<String>,
    source: Range<usize>,
}

fn parse(text: &str) -> Result<Document<'_>> {
    let lines = lines_of(text);
    let mut builder = Builder::new(text);
    // The text is decoded already, whatever its declaration says.
    let mut events = ParserConfig::new()
        .cdata_to_characters(true)
        .whitespace_to_characters(true)
        .ignore_comments(false)
        .override_encoding(Some(xml::Encoding::Utf8))
        .ignore_invalid_encoding_declarations(true)
        .create_reader(text.as_bytes());
    let (mut release, mut action): (Option<Release>, Option<Action>) = (None, None);
    loop {
        let event = events.next().map_err(|error| unreadable(&error))?;
        let line = line_number(&events);
        let source = lines.get(line - 1).map_or(0..0, |it| it.source());
        match (event, &mut action) {
            (
                XmlEvent::StartElement {
                    name, attributes, ..
                },
                Some(open),
            ) => open.add_element(&name.local_name, &attributes),
            (
                XmlEvent::StartElement {
                    name, attributes, ..
                },
                None,
            ) => match name.local_name.as_str() {
                "release" => release = Some(Release::of(&attributes, source, line)?),
                "action" => action = Some(Action::of(&attributes, source)),
                _ => {}
            },
            (XmlEvent::Characters(words), Some(open)) => open.words += &words,
            (XmlEvent::EndElement { name }, _) => match name.local_name.as_str() {
                "action" => {
                    if let (Some(release), Some(action)) = (&mut release, action.take()) {
                        release.actions.entry(action.kind).or_default().push(action);
                    }
                }
                "release" => release.take().map_or(Ok(()), |it| it.write(&mut builder))?,
                _ => {}
            },
            (XmlEvent::Comment(comment), _) => builder.hidden_comment(&comment, source.start),
            (XmlEvent::Doctype { syntax }, _) if entities_may_grow_too_much(&syntax, text) => {
                let error = Diagnostic::error(
                    "the XML entities declared here may expand to more than 10 MB of text",
                    "replace the references to long entities with their text",
                );
                return Err(error.on_line(line));
            }
            (XmlEvent::EndDocument, _) => return Ok(builder.finish()),
            _ => {}
        }
    }
}

/// No entity is longer than the declaration of the document's type, and each use begins with `&`.
fn entities_may_grow_too_much(doctype: &str, text: &str) -> bool {
    doctype.contains("<!ENTITY") && doctype.len() * text.matches('&').count() > MAX_ENTITY_BYTES
}

fn unreadable(error: &xml::reader::Error) -> Diagnostic {
    let cause = error.to_string();
    let (_position, cause) = cause.split_once(' ').unwrap_or(("", &cause));
    Diagnostic::error(
        format!("this XML cannot be read: {cause}"),
        "correct the XML at this line",
    )
    .on_line(line_number(error))
}

fn line_number(place: &impl Position) -> usize {
    place.position().row as usize + 1
}

fn attribute(attributes: &[OwnedAttribute], name: &str) -> Option<String> {
    let found = attributes.iter().find(|it| it.name.local_name == name)?;
    Some(in_one_line(&found.value)).filter(|value| !value.is_empty())
}

/// An entity may spell a control character.
fn in_one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

impl Release {
    /// A date that is not filled in, such as "TBD" or "in Git", marks the release to come.
    fn of(attributes: &[OwnedAttribute], source: Range<usize>, line: usize) -> Result<Self> {
        let version = attribute(attributes, "version").ok_or_else(|| {
            Diagnostic::error(
                "this release has no version",
                "add a `version` attribute to the release",
            )
            .on_line(line)
        })?;
        let title = match attribute(attributes, "date") {
            Some(written) if date::find(&written).is_some() => {
                format!("Release {version} - {written}")
            }
            Some(_) => format!("Release {version} - unreleased"),
            None => format!("Release {version}"),
        };
        Ok(Self {
            title,
            description: attribute(attributes, "description").unwrap_or_default(),
            source,
            actions: BTreeMap::new(),
        })
    }

    fn write(self, builder: &mut Builder) -> Result<()> {
        builder.text_in(Kind::Heading(2), self.title, self.source.clone())?;
        if !self.description.is_empty() {
            builder.text_in(Kind::Paragraph, self.description, self.source.clone())?;
        }
        for (kind, actions) in self.actions {
            if let Some(kind) = kind {
                builder.text_in(Kind::Heading(3), TYPES[kind].1, self.source.clone())?;
            }
            builder.open(Kind::List { start: None }, self.source.clone())?;
            for action in actions {
                action.write(builder)?;
            }
            builder.close()?;
        }
        Ok(())
    }
}

impl Action {
    fn of(attributes: &[OwnedAttribute], source: Range<usize>) -> Self {
        let kind = attribute(attributes, "type").unwrap_or_default();
        let mut action = Self {
            kind: TYPES.iter().position(|it| kind.eq_ignore_ascii_case(it.0)),
            thanks: attribute(attributes, "due-to").into_iter().collect(),
            source,
            ..Self::default()
        };
        action.add_issues(attributes);
        action
    }

    fn add_element(&mut self, name: &str, attributes: &[OwnedAttribute]) {
        match name {
            "fixes" => self.add_issues(attributes),
            "dueto" => self.thanks.extend(attribute(attributes, "name")),
            "p" | "br" | "li" => self.words.push(' '),
            _ => {}
        }
    }

    /// A bare number is the repository's, unless the action names another system for it.
    fn add_issues(&mut self, attributes: &[OwnedAttribute]) {
        let system =
            attribute(attributes, "system").filter(|it| !it.to_lowercase().starts_with("git"));
        for key in attribute(attributes, "issue")
            .unwrap_or_default()
            .split([',', ' '])
        {
            self.issues.push(match (key.parse::<u64>(), &system) {
                _ if key.is_empty() => continue,
                (Ok(_), Some(system)) => format!("{system} {key}"),
                (Ok(_), None) => format!("#{key}"),
                (Err(_), _) => key.to_owned(),
            });
        }
    }

    fn write(self, builder: &mut Builder) -> Result<()> {
        builder.open(Kind::Item, self.source.clone())?;
        for (at, key) in self.issues.iter().enumerate() {
            builder.text_in(Kind::Issue, key.clone(), self.source.clone())?;
            let gap = if at + 1 < self.issues.len() {
                ", "
            } else {
                ": "
            };
            builder.leaf(Kind::Text(gap.into()), self.source.clone())?;
        }
        let mut words = in_one_line(&self.words);
        if !self.thanks.is_empty() {
            words += &format!(" Thanks to {}.", self.thanks.join(", "));
        }
        builder.leaf(Kind::Text(words.into()), self.source)?;
        builder.close()
    }
}
