//! The allow-list for raw HTML. A tag that is not on it is shown as text, so `UPSTREAM: <carry>:` stays readable.

use std::sync::LazyLock;

use crate::text::pattern;

const CONTAINERS: [&str; 41] = [
    "a",
    "abbr",
    "b",
    "blockquote",
    "caption",
    "code",
    "dd",
    "del",
    "details",
    "div",
    "dl",
    "dt",
    "em",
    "figcaption",
    "figure",
    "i",
    "ins",
    "kbd",
    "li",
    "mark",
    "ol",
    "p",
    "pre",
    "s",
    "samp",
    "small",
    "span",
    "strike",
    "strong",
    "sub",
    "summary",
    "sup",
    "table",
    "tbody",
    "td",
    "tfoot",
    "th",
    "thead",
    "tr",
    "u",
    "ul",
];
const VOIDS: [&str; 3] = ["br", "hr", "img"];
/// Allowed in the source, but only their content reaches the page.
const UNWRAPPED: [&str; 10] = ["h1", "h2", "h3", "h4", "h5", "h6", "center", "font", "picture", "source"];

pub enum Piece<'a> {
    Text(&'a str),
    Tag { name: String, is_closing: bool, source: &'a str },
}

/// Splits raw HTML into allowed tags and text, without its comments.
pub fn pieces(html: &str) -> Vec<Piece<'_>> {
    let markup =
        pattern!(r#"(?s)<!--.*?(?:-->|\z)|<(/?)([A-Za-z][A-Za-z0-9]*)(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*|/)?>"#);
    let mut pieces = Vec::new();
    let mut done = 0;
    for found in markup.captures_iter(html) {
        let source = found.get_match();
        let name = found.get(2).map(|name| name.as_str().to_ascii_lowercase());
        if name
            .as_deref()
            .is_none_or(|name| [&CONTAINERS[..], &VOIDS, &UNWRAPPED].iter().any(|list| list.contains(&name)))
        {
            pieces.push(Piece::Text(&html[done..source.start()]));
            pieces.extend(name.map(|name| Piece::Tag {
                name,
                is_closing: !found[1].is_empty(),
                source: source.as_str(),
            }));
            done = source.end();
        }
    }
    pieces.push(Piece::Text(&html[done..]));
    pieces
}

pub fn is_void(name: &str) -> bool {
    VOIDS.contains(&name) || name == "source"
}

/// The deepest that tags are open in `html`, or else how many stay open after it.
pub fn depth_after(html: &str, open: usize) -> usize {
    pieces(html).iter().fold(open, |open, piece| match piece {
        // These close themselves when the next one opens.
        Piece::Tag { name, .. }
            if is_void(name) || ["a", "p", "li", "td", "th", "tr", "dd", "dt"].contains(&name.as_str()) =>
        {
            open
        }
        Piece::Tag { is_closing: true, .. } if open <= 1000 => open.saturating_sub(1),
        Piece::Tag { .. } => open + 1,
        Piece::Text(_) => open,
    })
}

pub fn attribute(tag: &str, name: &str) -> Option<String> {
    let attributes = pattern!(r#"\s([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"#);
    let found = attributes.captures_iter(tag).find(|found| found[1].eq_ignore_ascii_case(name))?;
    Some(html_escape::decode_html_entities(found.iter().skip(2).flatten().next()?.as_str()).into_owned())
}

/// Balances the tags of a fragment and drops every attribute that is not known to be harmless.
pub fn sanitize(html: &str) -> String {
    static SANITIZER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
        let mut builder = ammonia::Builder::empty();
        builder
            .add_tags(CONTAINERS.iter().chain(&VOIDS).chain(&["input"]))
            .link_rel(None)
            .url_schemes(["http", "https", "mailto"].into())
            .generic_attributes(["title", "lang", "align", "data-m", "class"].into())
            .attribute_filter(|_, name, value| {
                let is_ours = pattern!(r"^(markdown-alert-\w+|code-\w+|field|footnote)$").is_match(value);
                (name != "class" || is_ours).then_some(value.into())
            })
            .add_tag_attributes("a", ["href"])
            .add_tag_attributes("img", ["src", "alt", "width", "height", "loading"])
            .add_tag_attributes("details", ["open"])
            .add_tag_attributes("ol", ["start"])
            .add_tag_attributes("td", ["colspan", "rowspan"])
            .add_tag_attributes("th", ["colspan", "rowspan"])
            .add_tag_attributes("input", ["type", "checked", "disabled", "aria-label"])
            .set_tag_attribute_value("pre", "tabindex", "0")
            .set_tag_attribute_value("table", "tabindex", "0");
        builder
    });
    crate::text::printable(&SANITIZER.clean(html).to_string()).into_owned()
}
