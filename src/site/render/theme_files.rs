//! The files of the built-in theme, with the site's own laid over them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use minifier::{css, js};
use xxhash_rust::xxh3::Xxh3;

use crate::model::diagnostic::Result;
use crate::model::text::pattern;
use crate::read::source::{self, File, SourceFiles};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes/default");

/// A built-in template keeps this prefix, under which a template that replaces it can still extend it.
pub const BUILT_IN_PREFIX: &str = "builtin/";

pub const STYLESHEET: &str = "site.css";

type Files = BTreeMap<String, Cow<'static, [u8]>>;

/// As they are published: without their comments and layout, and with the stylesheet in one piece.
static BUILT_IN_ASSETS: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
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
        assets.insert(name, published.into_bytes());
    }
    let parts: Vec<_> = built_in("styles").into_values().collect();
    let styles = String::from_utf8(parts.join(&b'\n')).expect("the built-in styles are text");
    let styles = css::minify(&styles).expect("the built-in styles are valid");
    assets.insert(STYLESHEET.into(), styles.to_string().into_bytes());
    assets
});

/// What a theme publishes.
pub struct ThemeFiles {
    /// Assets and static files, by their path in the site.
    pub by_path: Files,
    /// The folder of the assets.
    pub assets: String,
    pub logo: Option<String>,
}

/// The name and the text of each.
pub fn templates(source_files: &SourceFiles) -> Result<Vec<(String, String)>> {
    let mut templates = Vec::new();
    for (name, bytes) in built_in("templates") {
        templates.push((
            format!("{BUILT_IN_PREFIX}{name}"),
            as_published(&String::from_utf8_lossy(bytes)),
        ));
    }
    for (name, file) in own(source_files, "templates/") {
        // `idle_theme_files` reports the warnings.
        templates.push((name, source::read_text(file, &mut Vec::new())?));
    }
    Ok(templates)
}

impl ThemeFiles {
    pub fn read(source_files: &SourceFiles) -> Result<Self> {
        let assets = assets(source_files)?;
        // One fingerprint names the folder, so modules and stylesheets can refer to each other by plain names.
        let mut fingerprint = Xxh3::new();
        for (name, bytes) in &assets {
            fingerprint.update(name.as_bytes());
            fingerprint.update(bytes);
        }
        let folder = format!("assets/{:08x}/", fingerprint.digest() >> 32);
        let logo = assets
            .keys()
            .find(|name| name.starts_with("logo."))
            .map(|name| format!("{folder}{name}"));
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
        })
    }
}

fn assets(source_files: &SourceFiles) -> Result<Files> {
    let mut assets: Files = BUILT_IN_ASSETS
        .iter()
        .map(|(name, bytes)| (name.clone(), bytes.as_slice().into()))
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

/// The built-in templates are laid out for people, and tens of thousands of pages should not carry that, nor the end
/// tags that HTML implies. A line end that is left out moves into a tag of Tera, so errors still name the right line.
fn as_published(template: &str) -> String {
    let implied = pattern!("(</p>)?</li>|</(dt|dd|thead|tr|th|td)>");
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
