//! MDX is Markdown with JavaScript in it. None of that runs: a component gives way to its words, and comments, imports
//! and exports are hidden. Every line keeps its number.

use std::borrow::Cow;

use regex::Captures;

use super::mend::{self, lines_outside_code};
use crate::model::text::pattern;

/// A tag is looked for in this many lines.
const MAX_TAG_LINES: usize = 20;

/// A component that has lines of its own, while it is open.
struct Open {
    name: String,
    is_alert: bool,
    /// That of its tag.
    indent: usize,
    /// How far its content is set in from that, once known. Markdown would take such text for code.
    inset: Option<usize>,
}

pub fn mend(text: &str) -> Cow<'_, str> {
    let text = with_comments_as_html(text);
    let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
    let mut is_code = vec![true; lines.len()];
    for (number, _) in lines_outside_code(&text) {
        is_code[number - 1] = false;
    }
    let mut open: Vec<Open> = Vec::new();
    let mut inset = 0;
    for at in 0..lines.len() {
        if let Some(innermost) = open.last_mut().filter(|it| it.inset.is_none())
            && !lines[at].trim().is_empty()
        {
            let own = indent_of(&lines[at]).saturating_sub(inset + innermost.indent);
            innermost.inset = Some(own);
            inset += own;
        }
        let taken = inset.min(indent_of(&lines[at]));
        lines[at].drain(..taken);
        if is_code[at] {
            continue;
        }
        if is_import_or_export(&lines[at]) && (at == 0 || lines[at - 1].trim().is_empty()) {
            hide_script(&mut lines[at..]);
            continue;
        }
        join_tag(&mut lines[at..]);
        lines[at] = match tag_pattern().captures(lines[at].trim()) {
            Some(tag) if tag[0].len() == lines[at].trim().len() => {
                let indent = indent_of(&lines[at]);
                let markdown = if tag["slash"].is_empty() {
                    opening(&tag, indent, &mut open)
                } else {
                    closing(&tag["name"], &mut open, &mut inset)
                };
                " ".repeat(indent) + &markdown
            }
            _ => without_components(&lines[at]),
        };
    }
    mend::mend(&lines.join("\n")).into_owned().into()
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Leaves what is in code, where `{/* … */}` may be an example. A comment that is never closed stays open.
fn with_comments_as_html(text: &str) -> Cow<'_, str> {
    let code_or_comments = pattern!(
        r"(?msx)
          ^ [\ \t]* ``` [^`\n]* \n .*? (?: ^ [\ \t]* ``` | \z )
        | ^ [\ \t]* ~~~ [^\n]* \n .*? (?: ^ [\ \t]* ~~~ | \z )
        | `+ [^`\n]+ `+
        | \{ (?<comments> (?: \s* (?: /\* (?: [^*] | \*+ [^*/] )* \*+ / | // [^\n]* \n ) )+ \s* ) \}
        | (?<expression> \{ [^{}\n]*? /\* [^\n]*? \*/ [^{}\n]* \} )
        | (?<unclosed> \{ \s* /\* )"
    );
    code_or_comments.replace_all(text, |found: &Captures| {
        if let Some(comments) = found.name("comments") {
            as_html_comment(&pattern!(r"/\*+|\*+/|//").replace_all(comments.as_str(), ""))
        } else if let Some(expression) = found.name("expression") {
            pattern!(r"/\*.*?\*/")
                .replace_all(expression.as_str(), "")
                .into_owned()
        } else if let Some(opening) = found.name("unclosed") {
            // On a line of its own, Markdown takes it for a comment even if it is never closed.
            format!(
                "\r<!--{}",
                "\n".repeat(opening.as_str().matches('\n').count())
            )
        } else {
            found[0].to_owned()
        }
    })
}

/// It is one line, so that no blank line or bullet in it can end it, and blank lines follow it in place of the rest.
fn as_html_comment(hidden: &str) -> String {
    let words = hidden
        .replace("--", "")
        .replace(['<', '>'], "")
        .replace('\n', "; ");
    format!(
        "<!-- {words} -->{}",
        "\n".repeat(hidden.matches('\n').count())
    )
}

fn is_import_or_export(line: &str) -> bool {
    pattern!(r#"^(import\s+([{*'"]|\w+\s*(,|from\s))|export\s+([{*]|(const|let|var|default|function|class|async)\s))"#).is_match(line)
}

/// Makes a comment of the script that `lines` begin with. It ends at a blank line outside its brackets, and at the
/// latest above a heading.
fn hide_script(lines: &mut [String]) {
    let mut script = Vec::new();
    let mut open_brackets = 0;
    for line in lines.iter_mut() {
        let is_heading = pattern!(r"^#{1,6} ").is_match(line);
        if is_heading || (line.trim().is_empty() && open_brackets == 0) {
            break;
        }
        let code = pattern!(r#""[^"]*"|'[^']*'|//.*"#).replace_all(line, "");
        open_brackets += code.matches(['{', '[', '(']).count();
        open_brackets = open_brackets.saturating_sub(code.matches(['}', ']', ')']).count());
        script.push(std::mem::take(line));
    }
    lines[0] = as_html_comment(&script.join("; "));
}

/// A component's name is capitalised.
fn tag_pattern() -> &'static regex::Regex {
    pattern!(
        r#"(?x) < (?<slash> /? ) (?<name> [A-Z][\w.]* )
          (?<attributes> (?: \s (?: [^<>"'{}] | "[^"]*" | '[^']*' | \{ (?: [^{}] | \{ [^{}]* \} )* \} )*? )? ) (?<empty> /? ) >"#
    )
}

/// Brings the attributes of a tag that has a line for each into its first.
fn join_tag(lines: &mut [String]) {
    if !pattern!(r"^\s*<[A-Z][\w.]*(\s[^>]*)?$").is_match(&lines[0]) {
        return;
    }
    let mut near = lines.iter().take(MAX_TAG_LINES);
    if let Some(last) = near.position(|line| line.trim_end().ends_with('>')) {
        let rest: Vec<_> = lines[1..=last].iter_mut().map(std::mem::take).collect();
        lines[0] += &format!(" {}", rest.join(" "));
    }
}

/// The Markdown for a tag that has a line to itself.
fn opening(tag: &Captures, indent: usize, open: &mut Vec<Open>) -> String {
    let words = words_in_attributes(tag);
    if !tag["empty"].is_empty() {
        return words;
    }
    let alert = alert_kind(tag);
    open.push(Open {
        name: tag["name"].to_owned(),
        is_alert: alert.is_some(),
        indent,
        inset: None,
    });
    match alert {
        Some(kind) => format!(":::{kind} {words}"),
        None if words.is_empty() => words,
        // Mintlify's changelogs have one for each release.
        None if &tag["name"] == "Update" => format!("## {words}"),
        None => format!("**{words}**\r"),
    }
}

fn closing(name: &str, open: &mut Vec<Open>, inset: &mut usize) -> String {
    let Some(closed) = open.pop_if(|innermost| innermost.name == name) else {
        return String::new();
    };
    *inset -= closed.inset.unwrap_or(0);
    if closed.is_alert {
        ":::".into()
    } else {
        String::new()
    }
}

/// `<Warning>`, or `<Callout type="warning">` and its like.
fn alert_kind(tag: &Captures) -> Option<String> {
    let kinds = pattern!(r"(?i)\b(note|info|tip|important|warning|caution|danger)\b");
    let said_in = match &tag["name"] {
        "Callout" | "Admonition" | "Aside" | "Alert" => &tag["attributes"],
        name => return Some(kinds.find(name)?.as_str().to_lowercase()),
    };
    Some(
        kinds
            .find(said_in)
            .map_or("note", |kind| kind.as_str())
            .to_lowercase(),
    )
}

/// The values that a reader is meant to see. Those of a component with no content are all that it says.
fn words_in_attributes(tag: &Captures) -> String {
    let attribute =
        pattern!(r#"([\w-]+)=(?:"([^"]*)"|'([^']*)'|\{\s*["'`]([^"'`]*)["'`]\s*\}|\{([0-9.]+)\})"#);
    let is_shown = pattern!(r"^(title|label|description|summary|text|caption)$");
    let is_style =
        pattern!(r"^(class(Name)?|style|type|variant|size|color|icon|width|height|id|key)$");
    let mut words = Vec::new();
    for found in attribute.captures_iter(&tag["attributes"]) {
        let (_, [name, value]) = found.extract();
        if is_shown.is_match(name) || (!tag["empty"].is_empty() && !is_style.is_match(name)) {
            words.push(value);
        }
    }
    words.join(" ")
}

/// A component among words gives way to its own. The `<T>` of `List<T>` is none.
fn without_components(line: &str) -> String {
    let mut mended = String::new();
    for (at, part) in line.split('`').enumerate() {
        if at > 0 {
            mended.push('`');
        }
        if at % 2 == 1 {
            mended.push_str(part);
            continue;
        }
        mended += &tag_pattern().replace_all(part, |tag: &Captures| {
            let follows_name = part[..tag.get_match().start()].ends_with(char::is_alphanumeric);
            match words_in_attributes(tag) {
                _ if follows_name && tag["slash"].is_empty() && tag["attributes"].is_empty() => {
                    tag[0].to_owned()
                }
                words if words.is_empty() || !tag["empty"].is_empty() => words,
                words => words + " ",
            }
        });
    }
    mended
}

#[cfg(test)]
mod tests {
    #[test]
    fn scripts() {
        crate::model::testing::check_rule(
            super::is_import_or_export,
            &[
                "import Tabs from '@theme/Tabs'",
                "import { Tabs } from 'x'",
                "export const a = 1",
            ],
            &[
                "import of prices is faster",
                "export the basket",
                "- import Tabs from 'x'",
            ],
        );
    }
}
