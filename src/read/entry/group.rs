//! A bullet that only names a component or a category heads the list inside it, and is no change itself. Words that
//! read as prose name a component only if the file uses them so more than once.

use compact_str::CompactString;

use super::Surroundings;
use super::prefix::{MAX_SCOPES, is_person};
use crate::model::category::Category;
use crate::model::notes::Prose;
use crate::model::text::pattern;
use crate::read::aside::is_count;
use crate::read::body::Habits;
use crate::read::format::Node;
use crate::read::markup::Markup;

pub struct Group<'a> {
    pub label: Prose,
    pub list: Node<'a>,
    /// Those of the list's items.
    pub surroundings: Surroundings,
}

pub fn as_group<'a>(
    item: Node<'a>,
    around: &Surroundings,
    markup: Markup,
    habits: Option<&Habits>,
) -> Option<Group<'a>> {
    let list = item.children().last().filter(Node::is_list)?;
    let mut spans: Vec<_> = item.children().collect();
    spans.pop();
    if let [paragraph] = spans[..]
        && paragraph.is_paragraph()
    {
        spans = paragraph.children().collect();
    }
    let is_emphasised = matches!(spans[..], [only] if only.is_emphasised());
    let label = markup.prose(spans);
    if label.rich.mentions().next().is_some() {
        return None;
    }
    let words = label.text.trim_end_matches([':', '：']);
    let is_set_apart = is_emphasised || words.len() < label.text.len();
    let mut surroundings = surroundings_under(words, is_set_apart, around)?;
    let is_used_as_name = is_emphasised || habits.is_some_and(|it| it.repeats_label(words));
    if !is_used_as_name && names_in(words).iter().any(|name| !is_name(name, false)) {
        surroundings.components = around.components.clone();
    }
    Some(Group {
        label,
        list,
        surroundings,
    })
}

fn surroundings_under(
    label: &str,
    is_set_apart: bool,
    around: &Surroundings,
) -> Option<Surroundings> {
    // "2 minor bug fixes" and "2 PRs merged" count what follows, and name no component.
    if is_count(label) {
        return Some(Surroundings {
            category: Category::from_label(label).or(around.category),
            ..around.clone()
        });
    }
    let names = names_in(label);
    if names.len() > MAX_SCOPES {
        return None;
    }
    let has_only_names = names.iter().all(|name| is_name(name, is_set_apart));
    if let Some(own) = Category::from_label(label)
        && (has_only_names || pattern!(r"(?i)^\w+ (fixes|changes|features)$").is_match(label))
    {
        let category = if own == Category::Other {
            around.category.unwrap_or(own)
        } else {
            own
        };
        return Some(Surroundings {
            category: Some(category),
            ..around.clone()
        });
    }
    if !has_only_names {
        return None;
    }
    Some(Surroundings {
        components: names
            .into_iter()
            .filter(|name| !is_person(name))
            .map(CompactString::from)
            .collect(),
        ..around.clone()
    })
}

fn names_in(label: &str) -> Vec<&str> {
    let names = label.split(" / ").flat_map(|part| part.split(", "));
    names.map(without_version).collect()
}

/// The `cart` of `cart@1.2.0`.
fn without_version(name: &str) -> &str {
    match name.rsplit_once('@') {
        Some((package, _)) if !package.is_empty() => package,
        _ => name,
    }
}

/// One word, or up to three that are capitalised or, where a colon or emphasis sets them apart, any three.
fn is_name(text: &str, is_set_apart: bool) -> bool {
    pattern!(r"^([\w@./-]{1,50}|\p{Lu}\w*( \p{Lu}\w*){1,2})$").is_match(text)
        || (is_set_apart && pattern!(r"^[\w@./-]+( [\w./-]+){1,2}$").is_match(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn names() {
        check_rule(
            |text| is_name(text, false),
            &["cart", "@acme/cart", "Price List"],
            &["Keep the basket"],
        );
        check_rule(
            |text| is_name(text, true),
            &["price list"],
            &["Keep the basket on reload"],
        );
    }
}
