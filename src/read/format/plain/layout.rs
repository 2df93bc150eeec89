//! The rules by which layout shows titles, items and paragraphs.

use crate::model::date;
use crate::model::text::pattern;
use crate::read::format::lines::{Line, count_while, first_filled};

/// A longer line is a sentence.
const MAX_TITLE_WORDS: usize = 6;
/// Without a colon or an underline, a title is shorter still.
const MAX_BARE_TITLE_WORDS: usize = 4;
/// A line that was broken for lack of room is at least this long, with the word that did not fit.
const LEAST_WRAP_COLUMN: usize = 60;
/// No one breaks lines at a later column.
const GREATEST_WRAP_COLUMN: usize = 100;

/// What begins an item. Each has its length.
#[derive(Clone, Copy)]
pub enum Mark {
    Bullet(usize),
    Number(u64, usize),
    /// `#12:` or `SHOP-7 -`, which are words of the item too.
    Issues(usize),
}

pub fn mark(line: &Line) -> Option<Mark> {
    let rarer_bullet = || {
        Some(
            pattern!(r"^(\*{2,4}|\*\)|o|[-=]>)\s")
                .find(line.text)?
                .end(),
        )
    };
    if let Some(length) = line.bullet().or_else(rarer_bullet) {
        return Some(Mark::Bullet(length));
    }
    if let Some((number, length)) = line.number() {
        return Some(Mark::Number(number, length));
    }
    let issues = pattern!(
        r"(?x) ^ ( ( \[? ( (?i: (gh | pr | rt | bug | issue) [\ -]? \#? ) | \# | [A-Z]{2,}- ) [0-9]+ \]? | \.\. ) [\ ,/]*? )+
          ( :\s | \s-\s | \s\s | \t )"
    );
    Some(Mark::Issues(issues.find(line.text)?.end()))
}

/// A line that heads part of a release.
pub struct Title<'a> {
    pub words: Line<'a>,
    pub is_underlined: bool,
}

/// The title that `lines` begin with.
pub fn title<'a>(lines: &[Line<'a>]) -> Option<Title<'a>> {
    let (line, below) = lines.split_first()?;
    if !line.text.contains(char::is_alphabetic) {
        return None;
    }
    let next = first_filled(below);
    let words = without_decoration(line);
    let is_short = words.text.split_whitespace().count() <= MAX_TITLE_WORDS;
    let is_underlined =
        mark(line).is_none() && below.first().is_some_and(|it| is_underline_of(line, it));
    if is_underlined || (is_short && words.text != line.text) {
        return Some(Title {
            words,
            is_underlined,
        });
    }
    let words = match mark(line) {
        None if is_short && is_label(line, next?) => *line,
        Some(Mark::Bullet(length)) if is_short && heads_outline(line, below) => line.after(length),
        _ => return None,
    };
    Some(Title {
        words,
        is_underlined,
    })
}

/// Dots and backticks make no underline, and a sentence above a rule is no title.
fn is_underline_of(line: &Line, below: &Line) -> bool {
    below.is_rule() && !below.text.starts_with(['.', '`']) && !line.text.ends_with('.')
}

/// The words of `== Fixes ==`, `## Fixes`, `**Fixes**` or `[ FIXES ]`, or else the line itself.
pub fn without_decoration<'a>(line: &Line<'a>) -> Line<'a> {
    let decorated = pattern!(
        r"(?x) ^ (?: [=\#]+ \s+ (.*?) [\s=\#]* | [-=*~]{2,} \s* (\w .*?) \s* [-=*~]{2,} | \[ \s* ([\pL][^\]]*?) \s* \] :? ) $"
    );
    let Some(words) = decorated
        .captures(line.text)
        .and_then(|found| found.iter().skip(1).flatten().next())
    else {
        return *line;
    };
    Line {
        text: words.as_str(),
        start: line.start + words.start(),
        ..*line
    }
}

/// `Bug fixes:` above deeper lines or items, or `Bug fixes` above items.
fn is_label(line: &Line, next: &Line) -> bool {
    if line.text.ends_with(':') {
        return next.indent > line.indent || mark(next).is_some();
    }
    let is_name = pattern!(r"^\p{Lu}[\pL /&-]*$").is_match(line.text);
    is_name && line.text.split(' ').count() <= MAX_BARE_TITLE_WORDS && mark(next).is_some()
}

/// In GNU's outline, `** Bug fixes` heads what is below it: paragraphs that are set apart, or lines with more stars.
fn heads_outline(line: &Line, below: &[Line]) -> bool {
    let stars = |line: &Line| line.text.bytes().take_while(|&byte| byte == b'*').count();
    let Some(next) = first_filled(below) else {
        return false;
    };
    if line.indent > 0 || stars(line) == 0 || line.text.ends_with('.') {
        return false;
    }
    match mark(next) {
        Some(_) if next.indent == 0 && stars(next) > 0 => stars(next) > stars(line),
        Some(_) => stars(line) > 1,
        None => stars(line) > 1 && below[0].is_blank() && (next.indent > 0 || !has_digit(next)),
    }
}

fn has_digit(line: &Line) -> bool {
    line.text.contains(|c: char| c.is_ascii_digit())
}

/// Whether a line is little more than a date, or says when the release is to come.
pub fn is_date_line(line: &Line) -> bool {
    let label = pattern!(r"(?i)^\W*(released?|date)\b");
    let is_only_date =
        || date::find(line.text).is_some_and(|(at, _)| at.len() * 2 > line.text.len());
    mark(line).is_none()
        && line.text.len() < LEAST_WRAP_COLUMN
        && (label.is_match(line.text) || is_only_date())
}

/// Whether the lines of a paragraph are each an entry, perhaps with deeper ones that go on with it. They are prose if a
/// third of them go on with the line above.
pub fn is_entry_per_line(paragraph: &[Line]) -> bool {
    let breaks = paragraph
        .windows(2)
        .filter(|pair| pair[1].indent <= paragraph[0].indent);
    let (mut all, mut wraps) = (0, 0);
    for pair in breaks {
        all += 1;
        wraps += usize::from(goes_on(&pair[0], &pair[1]));
    }
    if all == 0 {
        return opens_entry(&paragraph[0]);
    }
    wraps * 3 < all
}

/// `cart: …`, `Fixed: …` or `Added …`, and no call for attention.
pub fn opens_entry(line: &Line) -> bool {
    pattern!(r"^([\w./-]+ *: |\w+ \w+ : |([A-Z][a-z]+ed|Add|Fix|Remove|Update|Use|Make) )")
        .is_match(line.text)
        && !pattern!(r"(?i)^(note|warning|important|thanks|see|released|tagged|based|tested)\b")
            .is_match(line.text)
}

/// Whether `next` goes on with the sentence or the thought of `line`.
fn goes_on(line: &Line, next: &Line) -> bool {
    if opens_entry(next)
        || pattern!(r"[(\[]#[0-9]+[^()]*[)\]]$").is_match(line.text)
            && next.text.starts_with(char::is_uppercase)
    {
        return false;
    }
    let refers_back = pattern!(
        r"^([\[(]|(Previously|This|These|It|Note|Also|Now|Thanks|See|However|For|If|I|We)\b)"
    );
    let first_word = next.text.split(' ').next().unwrap_or_default();
    let end = line.indent + line.text.len();
    let lacked_room = end + first_word.len() >= LEAST_WRAP_COLUMN && end <= GREATEST_WRAP_COLUMN;
    let is_after_hanging_line = line.indent > next.indent;
    refers_back.is_match(next.text)
        || (lacked_room && !is_after_hanging_line && !line.text.ends_with('.'))
}

/// Whether a paragraph is a drawing or a table: most of its lines have wide gaps, or few letters.
pub fn is_drawn(paragraph: &[Line]) -> bool {
    let is_drawn = |line: &&Line| {
        let letters = line.text.chars().filter(|c| c.is_alphanumeric()).count();
        line.text.contains("    ")
            || line.text.contains('\t')
            || letters * 3 < line.text.chars().count()
    };
    paragraph.len() > 1 && paragraph.iter().filter(is_drawn).count() * 2 > paragraph.len()
}

/// How many lines the item has that `lines` begin with.
pub fn item_length(lines: &[Line], own: Option<Mark>) -> usize {
    let mut length = 1;
    loop {
        let next = length + count_while(&lines[length..], Line::is_blank);
        if next == lines.len() || !is_in_item(&lines[0], own, &lines[next..], next == length) {
            return length;
        }
        length = next + 1;
    }
}

/// Whether the first of `later` belongs to the item that `first` begins.
fn is_in_item(first: &Line, own: Option<Mark>, later: &[Line], touches: bool) -> bool {
    let line = &later[0];
    let is_deeper = line.indent > first.indent;
    match (own, mark(line)) {
        (Some(Mark::Bullet(_) | Mark::Number(..)), Some(Mark::Issues(_))) => is_deeper,
        // Numbers of issues may be set flush right.
        (_, Some(Mark::Issues(_))) => false,
        // A bullet that is out by one column is a likely typo, and so is the 9 above a 10.
        (_, Some(_)) => line.indent > first.indent + 1,
        // Where numbers stand in a column of their own, an entry may have none.
        (Some(Mark::Issues(length)), None) if first.text[..length].ends_with("  ") => {
            line.indent > first.after(length).indent
        }
        (Some(_), None) => is_deeper || (touches && !line.is_rule() && title(later).is_none()),
        (None, None) => is_deeper,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;
    use crate::read::format::lines::lines_of;

    #[test]
    fn lines_that_begin_an_item() {
        check_rule(
            |text| mark(&lines_of(text)[0]).is_some(),
            &[
                "\t* a",
                "o a",
                "*) a",
                "** a",
                "12. a",
                "#12: a",
                "#12 #13  a",
                "SHOP-7 - a",
                "Bug 12: a",
            ],
            &["-a", "1.2 a", "#12 is fixed", "or a", "**a**"],
        );
    }

    #[test]
    fn titles() {
        check_rule(
            |text| title(&lines_of(text)).is_some(),
            &[
                "Fixes\n-----",
                "[ FIXES ]",
                "Bug fixes:\n  a",
                "Bug fixes\n- a",
                "** Bug fixes\n\n  a",
                "* Fixes\n** a",
            ],
            &[
                "Bug fixes:\na",
                "** Add a wish list\n\n** Keep it",
                "* Till\n  - a",
                "It is fixed.\n- a",
            ],
        );
    }

    #[test]
    fn paragraphs_with_an_entry_in_each_line() {
        check_rule(
            |text| is_entry_per_line(&lines_of(text)),
            &[
                "cart: keep items\ntill: round",
                "Added a list\n  of wishes\nThe till rounds",
            ],
            &[
                "One line",
                "The basket now keeps its items when the page is loaded again, and the\ntill rounds.",
                "The till rounds.\nPreviously it did not.",
            ],
        );
    }
}
