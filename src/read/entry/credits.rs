//! Parts an entry's own words from the keys before them and the credits after them.

use std::ops::Range;

use compact_str::CompactString;

use crate::model::mentions;
use crate::model::notes::{Link, Role};
use crate::model::reference::{ForgeItem, Reference};
use crate::model::text::{first_line, pattern};
use crate::read::markup::{Fragment, Span, SpanKind};

/// More names than this are a list of people, and checking each against the others would be slow.
const MAX_AUTHORS: usize = 50;

// In a line's shape, each reference is a run of one control character. No text holds those, and offsets stay as they
// are.
const AUTHOR: &str = "\x01";
const COMMIT: &str = "\x02";
const NUMBER: &str = "\x03";
const KEY: &str = "\x04";

pub struct Credits {
    /// The part of the first line that is neither keys nor credits.
    pub words: Range<usize>,
    pub pull_request: Option<ForgeItem>,
    pub commit: Option<CompactString>,
    pub authors: Vec<CompactString>,
}

/// Also settles the role of each mention that stands among the keys or the credits.
pub fn read(fragment: &mut Fragment) -> Credits {
    let line_end = first_line(&fragment.text).len();
    mark_leading_hash(fragment);
    let words = own_words(&shape(fragment, line_end));
    let is_outside_words =
        |span: &Span| span.range.end <= words.start || span.range.start >= words.end;
    let is_credit = |span: &Span| span.range.start < line_end && is_outside_words(span);

    for span in fragment.spans.iter().filter(|span| is_credit(span)) {
        if let SpanKind::Reference(placeholder) = span.kind
            && let Link::Mention(mention) = &mut fragment.rich.placeholders[placeholder].link
            && mention.role == Role::Unknown
        {
            // CPython and Apache's projects open a title with its issue: `gh-100:`.
            let is_leading_issue = span.range.end <= words.start
                && fragment.text[span.range.clone()].starts_with(['g', 'G'])
                && !fragment.text[span.range.clone()].contains('#');
            mention.role = if matches!(mention.reference, Reference::Forge(_)) && !is_leading_issue
            {
                Role::Credit
            } else {
                Role::Issue
            };
        }
    }

    // The credits of the first line name a change's own pull request; failing that, its first link to one does.
    let credited = fragment.spans.iter().rev().filter(|span| is_credit(span));
    let pull_request = credited
        .chain(&fragment.spans)
        .find_map(|span| own_pull_request(fragment, span))
        .cloned();
    let mut commit = None;
    let mut authors = Vec::new();
    // GitLab's changelogs make the whole title a link to its commit.
    for span in fragment
        .spans
        .iter()
        .filter(|span| is_outside_words(span) || span.range == words)
    {
        match &span.kind {
            SpanKind::Author(name) if authors.len() < MAX_AUTHORS && !authors.contains(name) => {
                authors.push(name.clone())
            }
            SpanKind::Commit(hash) if commit.is_none() => commit = Some(hash.clone()),
            _ => {}
        }
    }
    Credits {
        words,
        pull_request,
        commit,
        authors,
    }
}

fn own_pull_request<'a>(fragment: &'a Fragment, span: &Span) -> Option<&'a ForgeItem> {
    let mention = fragment.mention_at(span)?;
    let Reference::Forge(item) = &mention.reference else {
        return None;
    };
    let before = &fragment.text[..span.range.start];
    let is_own = mention.role.may_be_pull_request()
        && !mentions::points_elsewhere(before.trim_end_matches('['));
    if is_own { Some(item) } else { None }
}

/// A line that opens with a bare hash, as `git log --oneline` prints one, names its commit.
fn mark_leading_hash(fragment: &mut Fragment) {
    let (word, rest) = fragment.text.split_once(' ').unwrap_or_default();
    let is_hash = (7..=40).contains(&word.len())
        && word
            .bytes()
            .all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
    // A number, a word or a name such as ed25519 may be spelled with the same signs.
    let is_mixed = word
        .trim_start_matches(char::is_alphabetic)
        .contains(char::is_alphabetic);
    let is_before_label = rest
        .split(' ')
        .next()
        .is_some_and(|next| next.ends_with(':'));
    if is_hash
        && (is_mixed || is_before_label)
        && fragment.spans.first().is_none_or(|it| it.range.start > 0)
    {
        let span = Span {
            range: 0..word.len(),
            kind: SpanKind::Commit(word.into()),
            is_bare: true,
        };
        fragment.spans.insert(0, span);
    }
}

/// The first line, with each bare reference masked by its kind.
fn shape(fragment: &Fragment, line_end: usize) -> String {
    let mut shape = fragment.text[..line_end].to_owned();
    for span in fragment
        .spans
        .iter()
        .filter(|span| span.is_bare && span.range.end <= line_end)
    {
        let mark = match (
            &span.kind,
            fragment.mention_at(span).map(|mention| &mention.reference),
        ) {
            (SpanKind::Author(_), _) => AUTHOR,
            (SpanKind::Commit(_), _) => COMMIT,
            (_, Some(Reference::Forge(_))) => NUMBER,
            (_, Some(key)) if mentions::may_be_issue(key) && !key.is_advisory() => KEY,
            _ => continue,
        };
        shape.replace_range(span.range.clone(), &mark.repeat(span.range.len()));
    }
    shape
}

/// A line that is nothing but references keeps them all as its words.
fn own_words(shape: &str) -> Range<usize> {
    let start = end_of_leading_keys(shape);
    let mut end = start_of_closing_credits(shape, start);
    // The numbers may be the end of a list that a word of the sentence opens: "fixes #21 and #22".
    let list = pattern!(&format!(r"( {NUMBER}+(,|,? and| &))+$"));
    let opening = list.find(&shape[..end]).map_or(end, |found| found.start());
    // "Group by (#12)" has no object.
    let names_a_cause =
        shape[..opening].ends_with(" by") && !shape[opening..].trim_start().starts_with(['(', '[']);
    if names_a_cause || needs_an_object(shape.get(..=opening).unwrap_or_default()) {
        let objects = pattern!(&format!(
            r"^ (PR )?({NUMBER}+(,? (and |& )?{NUMBER}+)+|\S*)"
        ));
        end = opening
            + objects
                .find(&shape[opening..])
                .map_or(0, |found| found.end());
    }
    if start < end {
        start..end
    } else {
        0..shape.len()
    }
}

/// `SHOP-7, SHOP-8: `, `[#12] `, or the `abc1234 Thanks @ada! - ` of changesets.
fn end_of_leading_keys(shape: &str) -> usize {
    let keys = pattern!(&format!(
        r"(?x) ^ ( [\[(]? [{COMMIT}{NUMBER}{KEY}]+ [\])]? [\s,:–-]*
                 | Thanks\ [{AUTHOR},\ ]+ ! \s* [-–] \s* )+"
    ));
    keys.find(shape).map_or(0, |found| found.end())
}

fn start_of_closing_credits(shape: &str, after: usize) -> usize {
    let credits = pattern!(&format!(
        r"(?ix) (
            [\s,;–-]* (
                # (#12, thanks to @ada)
                [(\[（] ( \b (by|in|via|and|thanks|to|pr|pull|merge|request|gh|issue|fix(es)?|closes|resolves|refs?) \b | [\s,;:&] )*
                [{AUTHOR}{COMMIT}{NUMBER}{KEY}]
                ( \b (by|in|and|thanks|to|pr|issue|fix(es)?|closes) \b | [\s,;:&{AUTHOR}{COMMIT}{NUMBER}{KEY}] )* [)\]）]
                # (#12, ada)
              | [(\[] {NUMBER}+ (,\ {NUMBER}+)* ,\ (?-i: \p{{Ll}} [\w.-]* | \p{{Lu}} [\p{{Ll}}-]+ ( \ \p{{Lu}}\w+ )? ) [)\]]
                # by @ada and @bob in #12
              | \b ( by | thanks(\ to)? ) \ {AUTHOR}+ ( (,|,?\ and) \ {AUTHOR}+ )* ( \ in\ {NUMBER}+ )?
              | \[SIG\ [^\]]+\]
            ) \.?
            # a bare #12, abc1234 or @ada
          | [\s,;]+ (-\ )? (PR\ )? [{AUTHOR}{COMMIT}{NUMBER}]+ \.?
        )+ \s* $"
    ));
    credits
        .find_at(shape, after)
        .map_or(shape.len(), |found| found.start())
}

/// In "Fix #12" and "as reported in #12" the reference is part of the sentence.
fn needs_an_object(words: &str) -> bool {
    pattern!(
        r"(?ix) \b ( fix(e[sd])? | close[sd]? | resolve[sd]? | revert(s|ed|ing)? | back(s|ed|ing)?\ out | roll(s|ed|ing)?\ ?back | undo(es|ing)?
                   | see | in | of | for | from | to | with | issue | bug ) \ $"
    )
    .is_match(words)
}

#[cfg(test)]
mod tests {
    use crate::read::read_text;

    #[test]
    fn keys_and_credits_are_no_words_of_an_entry() {
        for (item, words, number) in [
            ("SHOP-7, SHOP-8: Keep it (#12)", "Keep it", Some(12)),
            ("Keep it by @ada and @bob in #12", "Keep it", Some(12)),
            ("Keep it (#11) (#12, thanks to @ada).", "Keep it", Some(12)),
            ("Keep it (#12, ada)", "Keep it", Some(12)),
            ("1a2b3c4 Keep it [#12, Ada Example]", "Keep it", Some(12)),
            (
                "Mend what was hit by #9 by @ada in #12",
                "Mend what was hit by #9",
                Some(12),
            ),
            ("Keep it (fixes #12)", "Keep it", None),
            (
                "Keep it, fixes #11 and #12",
                "Keep it, fixes #11 and #12",
                None,
            ),
            ("Keep it as asked in #12", "Keep it as asked in #12", None),
            (
                "Keep it (backport of #11)",
                "Keep it (backport of #11)",
                None,
            ),
            ("CVE-2024-1000: Keep it", "CVE-2024-1000: Keep it", None),
        ] {
            let note = read_text("1.0.0.md", &format!("- {item}"));
            let entry = note.sections[0].body.entries().next().unwrap();
            assert_eq!(
                (
                    entry.text.as_str(),
                    entry.pull_request.as_ref().map(|it| it.number)
                ),
                (words, number),
                "{item}"
            );
        }
    }
}
