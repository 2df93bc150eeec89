//! Turns notes pasted from a web page or typed as plain text into Markdown, keeping every line's number.

use std::borrow::Cow;

use super::heading::Named;
use crate::text::pattern;

/// Markdown takes a lone carriage return for a line end, and line numbers count only line feeds.
const UNCOUNTED_BLANK_LINE: &str = " \r";

/// Gives `•` bullets and the bare headings of GitHub's notes their Markdown form.
pub fn with_markdown_lists(text: &str) -> Cow<'_, str> {
    let bullet = pattern!(r"(?m)^([ \t]*)([•●·‣⁃∙◦○▪■][ \t]*|[–—][ \t]+)");
    let github =
        pattern!(r"(?mi)^(what.?s changed|new contributors)[ \t]*:?[ \t]*$|^\**full changelog\b");
    if !bullet.is_match(text) && !github.is_match(text) {
        return Cow::Borrowed(text);
    }
    let mut margin = None;
    Cow::Owned(map_lines(text, |line, is_underlined| {
        if let Some(found) = bullet.captures(line) {
            let indent = found[1].replace('\t', "    ").len();
            let is_nested =
                indent > *margin.get_or_insert(indent) || found[2].starts_with(['◦', '○']);
            return Some(format!(
                "{}- {}",
                if is_nested { "  " } else { "" },
                &line[found[0].len()..]
            ));
        }
        match github.captures(line)?.get(1) {
            Some(_) => (!is_underlined).then(|| format!("## {line}")),
            None => Some(format!("{UNCOUNTED_BLANK_LINE}{line}")),
        }
    }))
}

/// Mends headings whose `#` lack their space, or have an odd one: `##1.1.0`, `##Fixed`. A single `#` may be a number
/// or a hashtag, so it counts only before a version.
pub fn with_spaced_headings(text: &str) -> Cow<'_, str> {
    let unspaced = pattern!(
        r"(?mx)
        ^ \ {0,3} (?<hidden> \p{Cf}* ) (?<marks> [\#＃]{1,6} ) (?<gap> [\p{Zs}\p{Cf}\t]* ) (?<title> [^\#＃\s] .* )"
    );
    let mend = |line: &str| {
        let found = unspaced.captures(line)?;
        if found["hidden"].is_empty()
            && found["marks"].is_ascii()
            && found["gap"].starts_with([' ', '\t'])
        {
            return None;
        }
        let (level, title) = (found["marks"].chars().count(), &found["title"]);
        let names_release = Named::parse(title).is_some_and(|named| named.is_certain());
        let is_heading = names_release || (level > 1 && title.starts_with(char::is_alphabetic));
        is_heading.then(|| format!("{} {title}", "#".repeat(level)))
    };
    if !pattern!(r"(?m)^ {0,3}(#+[^# \t\n]|＃|\p{Cf})").is_match(text) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(map_lines(text, |line, _| mend(line)))
}

/// Makes a heading of each short line that only names a release. For text that has no such headings.
pub fn with_release_headings(text: &str) -> String {
    let mut is_first = true;
    map_lines(text, |line, is_underlined| {
        let is_title = !line.trim().is_empty() && std::mem::take(&mut is_first);
        if line.len() > 80
            || is_underlined
            || pattern!(r"^(\s{2,}|\s*([-+*]\s|[#|>]))|[.,;]\s*$").is_match(line)
        {
            return None;
        }
        let named = Named::parse(&line.replace(['*', '`'], ""))?;
        let is_heading =
            named.trail.len() <= 3 && (named.is_certain() || (is_title && named.lead.len() <= 3));
        is_heading.then(|| format!("## {}", line.trim()))
    })
}

/// For a changelog that is one list: makes a heading of each item that only names a release, and lifts its content.
pub fn with_release_items_as_headings(text: &str) -> String {
    let (mut is_inside, mut margin) = (false, None);
    let mut lift = |line: &str| {
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        if indent == 0 && !line.is_empty() {
            let item = line
                .strip_prefix(['-', '*', '+'])
                .filter(|item| item.starts_with([' ', '\t']));
            let names = |item: &&str| {
                Named::parse(&item.replace(['*', '`'], ""))
                    .is_some_and(|it| it.is_certain() && it.trail.is_empty())
            };
            let heading = item.filter(names).map(|item| format!("##{item}"));
            (is_inside, margin) = (heading.is_some(), None);
            return heading;
        }
        (is_inside && indent < line.len())
            .then(|| line[indent.min(*margin.get_or_insert(indent))..].to_owned())
    };
    text.split('\n')
        .map(|line| lift(line).unwrap_or_else(|| line.to_owned()) + "\n")
        .collect()
}

/// Replaces lines outside code fences. `replace` is also told whether the next line underlines this one.
fn map_lines(text: &str, mut replace: impl FnMut(&str, bool) -> Option<String>) -> String {
    let mut out = String::with_capacity(text.len());
    let mut is_code = false;
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        is_code ^= is_fence(line);
        let is_underlined = lines
            .peek()
            .is_some_and(|next| next.starts_with("==") || next.starts_with("--"));
        let replacement = if is_code {
            None
        } else {
            replace(line, is_underlined)
        };
        out.extend([replacement.as_deref().unwrap_or(line), "\n"]);
    }
    out
}

/// The lines outside code fences, with their numbers.
pub fn lines_outside_code(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut is_code = false;
    (1..).zip(text.split('\n')).filter(move |(_, line)| {
        is_code ^= is_fence(line);
        !is_code
    })
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
}
