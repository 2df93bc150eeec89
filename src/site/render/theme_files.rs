//! The files of the built-in theme, with the site's own laid over them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use minifier::{css, js};
use regex::Captures;
use xxhash_rust::xxh3::Xxh3;

use crate::model::diagnostic::Result;
use crate::model::text::{escape_html, pattern};
use crate::read::source::{self, File, SourceFiles};
use crate::site::words::Words;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes/default");

/// A built-in template keeps this prefix, under which a template that replaces it can still extend it.
pub const BUILT_IN_PREFIX: &str = "builtin/";

pub const STYLESHEET: &str = "site.css";

type Files = BTreeMap<String, Cow<'static, [u8]>>;

/// As they are published: without their comments and layout, and with the stylesheet in one piece.
static BUILT_IN_ASSETS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let mut assets = BTreeMap::new();
    for (name, bytes) in built_in("assets") {
        let source = String::from_utf8_lossy(bytes);
        let published = if name.ends_with(".js") {
            js::minify(&source)
                .expect("a built-in script is valid")
                .to_string()
        } else {
            source.into_owned()
        };
        assets.insert(name, published);
    }
    let parts: Vec<_> = built_in("styles").into_values().collect();
    let styles = String::from_utf8(parts.join(&b'\n')).expect("the built-in styles are text");
    let styles = css::minify(&styles).expect("the built-in styles are valid");
    assets.insert(STYLESHEET.into(), styles.to_string());
    assets
});

/// What a theme publishes.
pub struct ThemeFiles {
    /// Assets and static files, by their path in the site.
    pub by_path: Files,
    /// The folder of the assets.
    pub assets: String,
    pub logo: Option<String>,
    pub logo_dark: Option<String>,
}

/// The name and the text of each.
pub fn templates(source_files: &SourceFiles, words: &Words) -> Result<Vec<(String, String)>> {
    let mut templates = Vec::new();
    for (name, bytes) in built_in("templates") {
        templates.push((
            format!("{BUILT_IN_PREFIX}{name}"),
            as_published(&with_fixed_sentences(
                &String::from_utf8_lossy(bytes),
                words,
            )),
        ));
    }
    for (name, file) in own(source_files, "templates/") {
        // `idle_theme_files` reports the warnings.
        templates.push((name, source::read_text(file, &mut Vec::new())?));
    }
    Ok(templates)
}

impl ThemeFiles {
    pub fn read(source_files: &SourceFiles, words: &Words) -> Result<Self> {
        let assets = assets(source_files, words)?;
        // One fingerprint names the folder, so modules and stylesheets can refer to each other by plain names.
        let mut fingerprint = Xxh3::new();
        for (name, bytes) in &assets {
            fingerprint.update(name.as_bytes());
            fingerprint.update(bytes);
        }
        let folder = format!("assets/{:08x}/", fingerprint.digest() >> 32);
        let [logo, logo_dark] = ["logo.", "logo_dark."].map(|stem| {
            let name = assets.keys().find(|name| name.starts_with(stem))?;
            Some(format!("{folder}{name}"))
        });
        let mut by_path: Files = assets
            .into_iter()
            .map(|(name, bytes)| (format!("{folder}{name}"), bytes))
            .collect();
        for (name, file) in own(source_files, "static/") {
            by_path.insert(name, source::read_bytes(file)?.into());
        }
        Ok(Self {
            by_path,
            assets: folder,
            logo,
            logo_dark,
        })
    }
}

fn assets(source_files: &SourceFiles, words: &Words) -> Result<Files> {
    let mut assets: Files = BUILT_IN_ASSETS
        .iter()
        .map(|(name, text)| {
            (
                name.clone(),
                with_sentences(text, words).into_bytes().into(),
            )
        })
        .collect();
    for (name, file) in own(source_files, "assets/") {
        if !is_built_in_script(&name) {
            assets.insert(name, source::read_bytes(file)?.into());
        }
    }
    if let Some((accent, stylesheet)) = source_files
        .config
        .accent
        .as_ref()
        .zip(assets.get_mut(STYLESHEET))
    {
        stylesheet.to_mut().extend(
            format!(
                "\n@supports (color: {0}) {{ :root {{ --brand: {0}; }} }}\n",
                accent.0
            )
            .bytes(),
        );
    }
    Ok(assets)
}

/// Puts a sentence in the place of each key that a script gives to `say`. So a page fetches only the words that it needs.
fn with_sentences(script: &str, words: &Words) -> String {
    let calls = pattern!(r#"\bsay\(\s*"([a-z_]+\.[a-z_]+)""#);
    let filled = calls.replace_all(script, |call: &Captures| {
        let sentence = words.for_script(&call[1]);
        format!(
            "say({}",
            sentence.expect("the built-in words have each key of the scripts")
        )
    });
    filled.into_owned()
}

/// Writes out each sentence that has no placeholder, so that it costs a page nothing.
fn with_fixed_sentences(template: &str, words: &Words) -> String {
    let calls = pattern!(r#"\{\{ "([a-z_]+\.[a-z_]+)" \| say \}\}"#);
    let filled = calls.replace_all(template, |call: &Captures| {
        let mut html = String::new();
        escape_html(&mut html, words.text(&call[1]));
        html.replace('{', "&#123;").replace('\n', " ")
    });
    filled.into_owned()
}

/// The built-in scripts are private: they read data whose format changes with them, so a theme cannot replace one.
/// Letter case is ignored, as some file systems ignore it.
pub fn is_built_in_script(asset: &str) -> bool {
    let name = asset.to_ascii_lowercase();
    name.ends_with(".js") && BUILT_IN.contains(format!("assets/{name}"))
}

/// By name.
pub fn built_in(folder: &str) -> BTreeMap<String, &'static [u8]> {
    let files = BUILT_IN.get_dir(folder).into_iter().flat_map(Dir::files);
    files
        .map(|file| {
            (
                file.path()
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                file.contents(),
            )
        })
        .collect()
}

fn own<'a>(
    source_files: &'a SourceFiles,
    folder: &str,
) -> impl Iterator<Item = (String, &'a File)> {
    source_files
        .theme
        .iter()
        .filter_map(move |(name, file)| Some((name.strip_prefix(folder)?.to_owned(), file)))
}

/// The built-in templates are laid out for people, and tens of thousands of pages should not carry that, nor the
/// tags that HTML implies. A line end that is left out moves into a tag of Tera, so errors still name the right line.
fn as_published(template: &str) -> String {
    let implied = pattern!("(</p>)?</li>|<(head|body)>|</(dt|dd|thead|tr|th|td|head|body|html)>");
    let ends_a_block = pattern!(
        r"(<(meta|link) .*|</?(head|body|header|footer|main|article|div|table|ul|title|script|form|p|h\w+)\b[^<>]*)>$"
    );
    let template = implied.replace_all(template, "");
    let lines = template.lines().map(str::trim_start);
    let published = lines.map(|line| match line.strip_suffix("%}") {
        Some(start) => format!("{start}\n%}}"),
        None if ends_a_block.is_match(line) => format!("{line}{{#\n#}}"),
        None => format!("{line}\n"),
    });
    published.collect()
}
