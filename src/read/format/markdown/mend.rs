//! Gives notes that were pasted from a web page or typed as plain text the Markdown that was meant. Every line keeps
//! its number.

use std::borrow::Cow;

use crate::model::release_name::ReleaseName;
use crate::model::text::pattern;

/// Markdown takes a lone carriage return for a line end, and line numbers count only line feeds.
const UNCOUNTED_BLANK_LINE: &str = " \r";
/// A longer line is a sentence, and so is one with more words around its version.
const MAX_HEADING_BYTES: usize = 80;
const MAX_HEADING_WORDS: usize = 3;

pub fn mend(text: &str) -> Cow<'_, str> {
    let mut text = with_markdown_lists(text);
    if text.contains(":::") {
        text = with_containers_as_alerts(&text).into();
    }
    if pattern!(r">[ \t]*\n#").is_match(&text) {
        text = with_headings_out_of_html(&text).into();
    }
    if !pattern!(r"(?m)^ {0,3}(#+[^# \t\n]|＃|\p{Cf})").is_match(&text) {
        return text;
    }
    map_lines(&text, |line| spaced_heading(line.text)).into()
}

/// A block of HTML runs on to a blank line, so it would take in a release's heading just below its last tag.
fn with_headings_out_of_html(text: &str) -> String {
    let mut follows_tag = false;
    map_lines(text, |line| {
        let is_taken_in = follows_tag && heads_a_release(line.text);
        follows_tag = line.text.trim_end().ends_with('>');
        is_taken_in.then(|| format!("{UNCOUNTED_BLANK_LINE}{}", line.text))
    })
}

fn heads_a_release(line: &str) -> bool {
    let title = pattern!(r"^#{1,6} +(.+)").captures(line);
    title
        .and_then(|it| ReleaseName::parse(&it[1]))
        .is_some_and(|name| name.is_certain())
}

/// Gives `•` bullets and the bare headings of GitHub's notes their Markdown form.
pub fn with_markdown_lists(text: &str) -> Cow<'_, str> {
    let bullet = pattern!(r"(?m)^(?<indent>[ \t]*)(?<mark>[•●·‣⁃∙◦○▪■][ \t]*|[–—][ \t]+)");
    let github = pattern!(
        r"(?mi)^(?<heading>what.?s changed|new contributors)[ \t]*:?[ \t]*$|^\**full changelog\b"
    );
    if !bullet.is_match(text) && !github.is_match(text) {
        return Cow::Borrowed(text);
    }
    let mut first_indent = None;
    Cow::Owned(map_lines(text, |line| {
        if let Some(found) = bullet.captures(line.text) {
            let indent = found["indent"].replace('\t', "    ").len();
            let is_nested = indent > *first_indent.get_or_insert(indent)
                || found["mark"].starts_with(['◦', '○']);
            return Some(format!(
                "{}- {}",
                if is_nested { "  " } else { "" },
                &line.text[found[0].len()..]
            ));
        }
        match github.captures(line.text)?.name("heading") {
            Some(_) if line.is_underlined => None,
            Some(_) => Some(format!("## {}", line.text)),
            // "Full Changelog" must not run on from the last item above it.
            None => Some(format!("{UNCOUNTED_BLANK_LINE}{}", line.text)),
        }
    }))
}

/// Turns the `:::warning Title` blocks of Docusaurus and VitePress into GitHub's alerts. One that is not closed
/// within its release stays.
fn with_containers_as_alerts(text: &str) -> String {
    let opening = pattern!(
        r"(?i)^(?<indent> *):{3,} ?(?<kind>note|info|tip|important|warning|caution|danger)\b[ \[]*(?<title>[^\]]*)"
    );
    let mut lines: Vec<Cow<str>> = text.split('\n').map(Cow::from).collect();
    let mut open = None;
    for (number, line) in lines_outside_code(text) {
        if let Some(found) = opening.captures(line) {
            open = Some((number, found));
        } else if open.is_some() && heads_a_release(line) {
            open = None;
        } else if pattern!(r"^\s*:{3,}\s*$").is_match(line)
            && let Some((first, found)) = open.take()
        {
            let kind = match found["kind"].to_uppercase().as_str() {
                "INFO" => "NOTE".to_owned(),
                "DANGER" => "CAUTION".to_owned(),
                kind => kind.to_owned(),
            };
            let indent = &found["indent"];
            lines[first - 1] = match found["title"].trim() {
                "" => format!("{indent}> [!{kind}]"),
                title => format!("{indent}> [!{kind}]\r{indent}> **{title}**\r{indent}>"),
            }
            .into();
            for inner in &mut lines[first..number - 1] {
                *inner =
                    format!("{indent}> {}", inner.strip_prefix(indent).unwrap_or(inner)).into();
            }
            lines[number - 1] = "".into();
        }
    }
    lines.join("\n")
}

/// Mends a heading whose `#` lack their space, or have an odd one: `##1.1.0`, `##Fixed`. A single `#` may be a number
/// or a hashtag, so it counts only before a version.
fn spaced_heading(line: &str) -> Option<String> {
    let found = pattern!(
        r"(?x)
        ^ \ {0,3} (?<hidden> \p{Cf}* ) (?<marks> [\#＃]{1,6} )
        (?<gap> [\p{Zs}\p{Cf}\t]* ) (?<title> [^\#＃\s] .* )"
    )
    .captures(line)?;
    if found["hidden"].is_empty()
        && found["marks"].is_ascii()
        && found["gap"].starts_with([' ', '\t'])
    {
        return None;
    }
    let (level, title) = (found["marks"].chars().count(), &found["title"]);
    let opens_as_release =
        |name: ReleaseName| name.is_certain() && (level > 1 || name.lead.is_empty());
    let names_release = ReleaseName::parse(title).is_some_and(opens_as_release);
    if names_release || (level > 1 && title.starts_with(char::is_alphabetic)) {
        return Some(format!("{} {title}", "#".repeat(level)));
    }
    None
}

/// For plain text, where a line of its own heads a release.
pub fn with_release_lines_as_headings(text: &str) -> String {
    let mut is_first = true;
    map_lines(text, |line| {
        let is_title = !line.text.trim().is_empty() && std::mem::take(&mut is_first);
        if line.is_underlined || !is_release_line(line.text, is_title) {
            return None;
        }
        Some(format!("## {}", line.text.trim()))
    })
}

/// Whether a short line at the margin only names a release. The file's title may name its product too.
fn is_release_line(line: &str, is_title: bool) -> bool {
    let is_other_block_or_sentence =
        pattern!(r"^(\s{2,}|\s*([-+*]\s|[#|>]))|[.,;]\s*$").is_match(line);
    if line.len() > MAX_HEADING_BYTES || is_other_block_or_sentence {
        return false;
    }
    let Some(name) = ReleaseName::parse(&line.replace(['*', '`'], "")) else {
        return false;
    };
    name.trail.len() <= MAX_HEADING_WORDS
        && (name.is_certain() || (is_title && name.lead.len() <= MAX_HEADING_WORDS))
}

/// For a changelog that is one list: makes a heading of each item that only names a release, and lifts its content.
pub fn with_release_items_as_headings(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut is_in_release = false;
    let mut first_indent = None;
    for line in text.split('\n') {
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        if indent == 0 && !line.is_empty() {
            (is_in_release, first_indent) = (is_release_item(line), None);
            out.extend(if is_in_release {
                ["##", &line[1..]]
            } else {
                ["", line]
            });
        } else if is_in_release && indent < line.len() {
            out.push_str(&line[indent.min(*first_indent.get_or_insert(indent))..]);
        } else {
            out.push_str(line);
        }
        out.push('\n');
    }
    out
}

fn is_release_item(line: &str) -> bool {
    let Some(bullet) = pattern!(r"^[-*+][ \t]").find(line) else {
        return false;
    };
    let name = ReleaseName::parse(&line[bullet.end()..].replace(['*', '`'], ""));
    name.is_some_and(|name| name.is_certain() && name.trail.is_empty())
}

struct Line<'a> {
    text: &'a str,
    is_underlined: bool,
}

/// Replaces lines outside code fences.
fn map_lines(text: &str, mut replace: impl FnMut(Line) -> Option<String>) -> String {
    let mut out = String::with_capacity(text.len());
    let mut fence = None;
    let mut lines = text.split('\n').peekable();
    while let Some(text) = lines.next() {
        let is_code = is_in_fence(text, &mut fence);
        let is_underlined = lines
            .peek()
            .is_some_and(|next| next.starts_with("==") || next.starts_with("--"));
        let replacement = if is_code {
            None
        } else {
            replace(Line {
                text,
                is_underlined,
            })
        };
        out.extend([replacement.as_deref().unwrap_or(text), "\n"]);
    }
    out
}

/// The lines outside code fences, with their numbers.
pub fn lines_outside_code(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut fence = None;
    (1..)
        .zip(text.split('\n'))
        .filter(move |(_, line)| !is_in_fence(line, &mut fence))
}

/// Whether a fence is open after this line. Only its own marks close the one that is `open`.
fn is_in_fence<'a>(line: &'a str, open: &mut Option<&'a str>) -> bool {
    let line = line.trim_start();
    let sign = if line.starts_with('~') { '~' } else { '`' };
    let (marks, rest) = line.split_at(line.len() - line.trim_start_matches(sign).len());
    match *open {
        Some(fence) if marks.starts_with(fence) => *open = None,
        // Backticks that are closed on the same line are code among words.
        None if marks.len() >= "```".len() && !rest.contains('`') => *open = Some(marks),
        _ => {}
    }
    open.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn headings_without_their_space() {
        let leaves = [
            "## 1.1.0",
            "#12 is fixed",
            "#hashtag",
            "####",
            "#1 v2.0 (May 2024)",
        ];
        check_rule(
            |line| spaced_heading(line).is_some(),
            &["##1.1.0", "#1.1.0", "###Fixed"],
            &leaves,
        );
    }

    #[test]
    fn lines_that_head_a_release() {
        let takes = ["1.2.0 (2024-01-02)", "**Version 1.2**"];
        let leaves = [
            "Shop 1.2",
            "- 1.2.0",
            "  1.2.0",
            "1.2.0 is out.",
            "1.2.0 has a much better till",
        ];
        check_rule(|line| is_release_line(line, false), &takes, &leaves);
        assert!(is_release_line("Shop 1.2", true));
    }

    #[test]
    fn items_that_head_a_release() {
        check_rule(
            is_release_item,
            &["* **`1.2.0`** - 2024-06-03"],
            &["1.2.0", "- 1.2.0 is faster", "- Use zlib 1.3.1"],
        );
    }
}
