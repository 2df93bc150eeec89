//! The filters that templates have besides Tera's own.

use std::sync::Arc;

use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::html::Html;
use crate::model::text;
use crate::site::words::{Piece, Words};

pub fn register(tera: &mut Tera, words: &Arc<Words>) {
    let (for_say, for_thousands) = (Arc::clone(words), Arc::clone(words));
    tera.register_filter("say", move |key: &str, values: Kwargs, _: &State| {
        say(&for_say, key, &values)
    });
    tera.register_filter("thousands", move |number: usize, _: Kwargs, _: &State| {
        for_thousands.number(number)
    });
    tera.register_filter("count", count);
    tera.register_filter("quoted", quoted);
}

/// The sentence of a key, as HTML. A value that is finished HTML stays so, and any other is escaped.
fn say(words: &Words, key: &str, values: &Kwargs) -> TeraResult<Value> {
    if !words.has(key) {
        return Err(Error::message(format!(
            "the built-in words.toml has no sentence `{key}`"
        )));
    }
    let count = values.get("count")?;
    let mut html = Html::new("");
    for piece in words.pieces(key, count) {
        match (piece, count) {
            (Piece::Text(text), _) => html.text(text),
            (Piece::Placeholder("count"), Some(count)) => html.text(&words.number(count)),
            (Piece::Placeholder(name), _) => {
                let value: &Value = values.must_get(name)?;
                match value.as_str() {
                    Some(markup) if value.is_safe() => html.markup(markup.trim()),
                    Some(text) => html.text(text),
                    None => html.text(&value.to_string()),
                }
            }
        };
    }
    Ok(html.value())
}

fn count(number: usize, arguments: Kwargs, _: &State) -> TeraResult<String> {
    Ok(text::count(number, arguments.must_get("of")?))
}

/// The value of an attribute, with its quotation marks. Inside single ones JSON needs few escapes.
fn quoted(text: &str, _: Kwargs, _: &State) -> Value {
    let escaped = html_escape::encode_single_quoted_attribute(text);
    Value::safe_string(&["'", &escaped, "'"].concat())
}
