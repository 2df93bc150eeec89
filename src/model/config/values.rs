//! Settings that are checked as they are read, so that a mistake is reported with its line.

use std::collections::BTreeMap;
use std::str::FromStr;

use regex::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::model::reference::Repository;
use crate::model::text::pattern;

/// Free values that relsite hands to the theme unread.
pub type Extra = BTreeMap<String, serde_json::Value>;

/// Where the site is published: a URL, or only a path.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl {
    url: String,
    path_start: usize,
}

impl BaseUrl {
    /// The whole of it, ending in a slash.
    pub fn as_str(&self) -> &str {
        &self.url
    }

    /// The path, with a slash at each end.
    pub fn path(&self) -> &str {
        &self.url[self.path_start..]
    }

    /// What goes before a URL in text that leaves the site. A path alone would lead nowhere, and is left out.
    pub fn for_copied_text(&self) -> &str {
        if self.has_host() { &self.url } else { "" }
    }

    pub fn has_host(&self) -> bool {
        self.path_start > 0
    }
}

impl Default for BaseUrl {
    fn default() -> Self {
        Self {
            url: "/".into(),
            path_start: 0,
        }
    }
}

impl FromStr for BaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shape = pattern!(r"^(https?://[\w.:\[\]-]+)?((?:/[A-Za-z0-9_.~%+@=,-]+)*)/?$");
        let parts = shape.captures(text.trim()).ok_or_else(|| {
            format!("`{text}` is not a valid base URL; write a URL such as https://example.org/releases/ or a path such as /releases/")
        })?;
        let origin = parts.get(1).map_or("", |origin| origin.as_str());
        Ok(Self {
            url: format!("{origin}{}/", &parts[2]),
            path_start: origin.len(),
        })
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// A CSS colour.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub String);

impl Colour {
    /// Whether a browser would take it. One that only has the shape of a colour gets a warning.
    pub fn is_known(&self) -> bool {
        let text = self.0.to_lowercase();
        if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return csscolorparser::NAMED_COLORS
                .keys()
                .any(|name| name.as_str() == text);
        }
        text.starts_with("color(") || csscolorparser::parse(&text).is_ok()
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if pattern!(r"(?i)^(#([0-9a-f]{3}){1,2}|[a-z]+(\([0-9a-z.,%/ ]+\))?)$").is_match(&text) {
            Ok(Self(text))
        } else {
            Err(format!(
                "`{text}` is not a valid colour; write a colour such as \"#0b7261\" or \"teal\""
            ))
        }
    }
}

/// An issue tracker: what its keys look like, and where a key leads.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "WrittenTracker")]
pub struct Tracker {
    pub pattern: Regex,
    url: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTracker {
    pattern: String,
    #[serde(deserialize_with = "super::filter::one_line")]
    url: String,
}

impl Tracker {
    pub fn url_of(&self, key: &str) -> Option<String> {
        let mut url = String::new();
        self.pattern.captures(key)?.expand(&self.url, &mut url);
        Some(url)
    }
}

impl TryFrom<WrittenTracker> for Tracker {
    type Error = String;

    fn try_from(WrittenTracker { pattern, url }: WrittenTracker) -> Result<Self, String> {
        let pattern = Regex::new(&pattern)
            .map_err(|error| format!("the tracker's pattern is not valid: {error}"))?;
        if pattern.is_match("") {
            return Err(
                "the tracker's pattern matches empty text; write a pattern such as 'SHOP-\\d+'"
                    .into(),
            );
        }
        if !pattern!(r"^https?://.*\$").is_match(&url) {
            return Err(
                "the tracker's url must start with https:// and contain $0 (the issue key) or $1 (the pattern's first \
                 capture group)".into()
            );
        }
        Ok(Self { pattern, url })
    }
}

impl<'de> Deserialize<'de> for Repository {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| {
            D::Error::custom(format!(
                "`{text}` is not a valid repository URL; write a URL such as https://github.com/acme/shop"
            ))
        })
    }
}
