//! The category and the components that an entry gives itself.

use compact_str::{CompactString, format_compact};

use crate::model::category::Category;
use crate::model::text::{first_line, one_line, pattern};
use crate::read::markup::{Emphasis, Fragment};

/// A longer list of names is a sentence, and so is a longer prefix or emphasis.
pub const MAX_SCOPES: usize = 10;
const MAX_PREFIX_BYTES: usize = 60;
const MAX_LABEL_CHARS: usize = 80;

/// What opens a title: `[BUGFIX] TSDB:`, `fix(parser)!:`, a bold `parser:` or `(parser)`.
#[derive(Default)]
pub struct Prefix {
    pub category: Option<Category>,
    pub components: Vec<CompactString>,
}

impl Prefix {
    pub fn read(title: &str, has_emphasised_label: bool) -> Self {
        let (mut tagged, mut names, mut rest) = (None, Vec::new(), title);
        for _ in 0..MAX_SCOPES {
            let (category, after_tag) = split_tag(rest);
            if after_tag.len() < rest.len()
                && (tagged.is_none() || Category::severity(category) > Category::severity(tagged))
            {
                (tagged, rest) = (category, after_tag);
            } else if let Some((name, after_name)) = split_component_tag(rest) {
                names.push(CompactString::from(name));
                rest = after_name;
            } else {
                break;
            }
        }
        let mut prefix = Self::read_label(rest, tagged, has_emphasised_label);
        prefix.components.splice(0..0, names);
        prefix
    }

    fn read_label(rest: &str, tagged: Option<Category>, has_emphasised_label: bool) -> Self {
        if has_emphasised_label && let Some(components) = bracketed_scope(rest) {
            return Self {
                category: tagged,
                components,
            };
        }
        let label = match rest.split_once(": ") {
            Some((label, _)) if label.len() <= MAX_PREFIX_BYTES => label,
            _ => {
                return Self {
                    category: tagged,
                    components: Vec::new(),
                };
            }
        };
        if let Some(prefix) = conventional_commit(label, tagged) {
            return prefix;
        }
        let is_set_apart = has_emphasised_label || tagged.is_some();
        let components = if is_set_apart && may_name_components(label) {
            scopes(label)
        } else {
            Vec::new()
        };
        Self {
            category: tagged,
            components,
        }
    }
}

/// The category of a leading `[BUGFIX]` or `(SEMVER-MAJOR)`, and the title after it.
fn split_tag(title: &str) -> (Option<Category>, &str) {
    if !title.starts_with(['[', '(']) {
        return (None, title);
    }
    let tag = pattern!(r"^(?:\[(?<label>[\w /-]+)\]|\((?<level>SEMVER-\w+)\)):?\s*");
    let Some(found) = tag.captures(title) else {
        return (None, title);
    };
    let category = match found.name("label") {
        Some(label) => Category::from_label(label.as_str()),
        None => found[0].contains("MAJOR").then_some(Category::Breaking),
    };
    let is_tag = category.is_some() || found.name("level").is_some();
    (
        category,
        if is_tag {
            &title[found[0].len()..]
        } else {
            title
        },
    )
}

/// The `Shop.Basket` of `[Shop.Basket] Keep items`, and the title after it. A branch, a key or a mark is none.
fn split_component_tag(title: &str) -> Option<(&str, &str)> {
    let (tag, [name]) = pattern!(r"^\[([A-Za-z@][\w@./:-]{1,40}(?: [A-Z]\w+)?)\]:? ")
        .captures(title)?
        .extract();
    let is_other = pattern!(
        r"(?ix) [0-9]\.[0-9xz] | -[0-9]+$ | ^v[0-9] | ^( release | semver )-
          | ^( main | master | stable | backport | cherry-?pick | revert(ed)? | wip | rfc | draft | major | minor | patch
             | experimental | beta | alpha | critical | important | note | warning | yanked | bot | automated | bc ) $"
    );
    if is_other.is_match(name) || is_person(name) {
        None
    } else {
        Some((name, &title[tag.len()..]))
    }
}

/// The `*(parser)*` of git-cliff.
fn bracketed_scope(title: &str) -> Option<Vec<CompactString>> {
    let found = pattern!(r"^\(([\w@./, -]{1,60})\) ").captures(title)?;
    Some(scopes(&found[1]))
}

/// `fix(parser)!`. After a tag, a plain type is the name of a component instead, as in `[BUGFIX] docs:`.
fn conventional_commit(label: &str, tagged: Option<Category>) -> Option<Prefix> {
    // The number of an issue may follow, as in "Bugfix #12".
    let label = match label.split_once(" #") {
        Some((kind, number)) if number.parse::<u64>().is_ok() => kind,
        _ => label,
    };
    let (kind, scope) = label
        .trim_end_matches(['!', ')'])
        .split_once('(')
        .unwrap_or((label.trim_end_matches('!'), ""));
    let category = Category::from_commit_type(kind.trim_end())?;
    let scope = scope.split(')').next().unwrap_or_default();
    // After a space the brackets hold a comment, as in "Bugfix (regression in 1.0)".
    let scope =
        if kind.ends_with(' ') && (scope.contains(' ') || !scope.contains(char::is_alphabetic)) {
            ""
        } else {
            scope
        };
    if label.ends_with('!') {
        return Some(Prefix {
            category: Some(Category::Breaking),
            components: scopes(scope),
        });
    }
    if scope.starts_with("deps") {
        return Some(Prefix {
            category: Some(Category::Dependencies),
            components: Vec::new(),
        });
    }
    if tagged.is_some() {
        return None;
    }
    Some(Prefix {
        category: Some(category),
        components: scopes(scope),
    })
}

/// A label names components unless it is a call for attention, or three words or more.
fn may_name_components(label: &str) -> bool {
    !pattern!(r"(?i)^(note|warning|important|example)$| .* .* ").is_match(label)
}

/// Whether a few words are set apart as a label: `**parser:**`, `` `parser`: `` or `*(parser)*`.
pub fn has_emphasised_label(fragment: &Fragment) -> bool {
    let line_end = first_line(&fragment.text).len();
    let mut in_first_line = fragment
        .emphases
        .iter()
        .filter(|emphasis| emphasis.range.start < line_end);
    in_first_line.any(|emphasis| is_label(emphasis, &fragment.text))
}

fn is_label(emphasis: &Emphasis, text: &str) -> bool {
    let Some(words) = text.get(emphasis.range.clone()) else {
        return false;
    };
    let after = &text[emphasis.range.end..];
    let has_colon = words
        .trim_end()
        .strip_suffix(':')
        .is_some_and(|name| !name.is_empty())
        || after.starts_with(':')
        || after.starts_with(" :");
    let is_bracketed = emphasis.element == "em" && words.ends_with(')');
    (1..=MAX_LABEL_CHARS).contains(&words.chars().count()) && (has_colon || is_bracketed)
}

/// Kubernetes' `[SIG Node and Storage]`.
pub fn interest_groups(text: &str) -> Vec<CompactString> {
    let Some(found) = pattern!(r"\[SIG ([^\]]+)\]").captures(text) else {
        return Vec::new();
    };
    scopes(&found[1].replace(" and ", ", "))
        .iter()
        .map(|group| format_compact!("SIG {group}"))
        .collect()
}

/// `@ada`, where `@acme/cart` is a package.
pub fn is_person(name: &str) -> bool {
    name.starts_with('@') && !name.contains('/')
}

/// The names in a list with commas.
pub fn scopes(list: &str) -> Vec<CompactString> {
    let names = list
        .split(',')
        .map(|name| without_brackets(name.trim()))
        .filter(|name| name.contains(char::is_alphanumeric) && !is_person(name))
        .filter(|name| Category::from_commit_type(name) != Some(Category::Breaking));
    names
        .take(MAX_SCOPES)
        .map(|name| one_line(name).into())
        .collect()
}

fn without_brackets(name: &str) -> &str {
    let inside = name
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    inside.unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use crate::model::category::Category::{Breaking, Dependencies, Fixed};
    use crate::read::read_text;

    #[test]
    fn prefixes() {
        for (item, category, components) in [
            ("[BUGFIX] TSDB: a", Some(Fixed), "TSDB"),
            ("fix(cart, till): a", Some(Fixed), "cart till"),
            ("**[macOS], till:** a", None, "macOS till"),
            ("feat(cart)!: a", Some(Breaking), "cart"),
            ("chore(deps): a", Some(Dependencies), ""),
            ("*(cart)* [**breaking**] a", Some(Breaking), "cart"),
            ("**cart:** a", None, "cart"),
            ("a [SIG Node and CLI]", None, "SIG Node SIG CLI"),
            ("[Shop.Basket] a", None, "Shop.Basket"),
            ("[cart] [bug] [till] a", Some(Fixed), "cart till"),
            ("[release-4.15] a", None, ""),
            ("Bugfix (regression in 1.0): a", Some(Fixed), ""),
            ("**@ada**: a", None, ""),
            ("cart: a", None, ""),
            ("**Note:** a", None, ""),
            ("The leading `:` is kept: a", None, ""),
        ] {
            let note = read_text("1.0.0.md", &format!("- {item}"));
            let entry = note.sections[0].body.entries().next().unwrap();
            assert_eq!(
                (entry.category, entry.components.join(" ")),
                (category, components.into()),
                "{item}"
            );
        }
    }
}
