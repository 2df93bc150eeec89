//! The built-in theme, with the site's own files laid over it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use tera::{Context, ErrorKind, Kwargs, State, Tera, Value};
use xxhash_rust::xxh3::Xxh3;

use super::{Content, View, list};
use crate::config::MenuLink;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{self, Survey};
use crate::text;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes/default");

/// A built-in template keeps this prefix, under which a template that replaces it can still extend it.
const BUILT_IN_PREFIX: &str = "builtin/";

const DESCRIPTION: &str = "Find the release that has a fix, and see what an upgrade changes.";

pub struct Theme {
    tera: Tera,
    folder: String,
    /// Of the site, for pages that have none.
    description: String,
    /// Assets and static files, by their path in the site.
    pub files: BTreeMap<String, Cow<'static, [u8]>>,
}

impl Theme {
    pub fn load(survey: &Survey, view: &View) -> Result<Self> {
        let built_in = |folder| {
            BUILT_IN
                .get_dir(folder)
                .into_iter()
                .flat_map(Dir::files)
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
        };
        let own = |folder| {
            survey
                .theme
                .iter()
                .filter_map(move |(name, file)| Some((name.strip_prefix(folder)?.to_owned(), file)))
        };

        let mut templates: Vec<_> = built_in("templates")
            .map(|(name, bytes)| {
                (
                    format!("{BUILT_IN_PREFIX}{name}"),
                    unindented(&String::from_utf8_lossy(bytes)),
                )
            })
            .collect();
        for (name, file) in own("templates/") {
            templates.push((name, source::read_text(file)?));
        }
        let mut assets: BTreeMap<_, _> = built_in("assets")
            .map(|(name, bytes)| (name, Cow::Borrowed(bytes)))
            .collect();
        for (name, file) in own("assets/") {
            assets.insert(name, source::read_bytes(file)?.into());
        }
        if let Some((accent, stylesheet)) = survey
            .config
            .accent
            .as_ref()
            .zip(assets.get_mut("site.css"))
        {
            stylesheet
                .to_mut()
                .extend(format!("\n:root {{ --brand: {}; }}\n", accent.0).bytes());
        }

        // One fingerprint names the folder, so modules and stylesheets can refer to each other by plain names.
        let mut fingerprint = Xxh3::new();
        assets.iter().for_each(|(name, bytes)| {
            [name.as_bytes(), bytes]
                .into_iter()
                .for_each(|part| fingerprint.update(part))
        });
        let assets_path = format!("assets/{:010x}/", fingerprint.digest() >> 24);
        let logo = assets
            .keys()
            .find(|name| name.starts_with("logo."))
            .map(|name| format!("{assets_path}{name}"));
        let mut files: BTreeMap<_, _> = assets
            .into_iter()
            .map(|(name, bytes)| (format!("{assets_path}{name}"), bytes))
            .collect();
        for (name, file) in own("static/") {
            files.insert(name, source::read_bytes(file)?.into());
        }

        let folder = format!("themes/{}/templates", survey.config.theme());
        let description = survey
            .config
            .description
            .as_deref()
            .unwrap_or(DESCRIPTION)
            .to_owned();
        let mut theme = Self {
            tera: Tera::new(),
            folder,
            description,
            files,
        };
        theme
            .tera
            .register_filter("thousands", |number: usize, _: Kwargs, _: &State| {
                text::thousands(number)
            });
        theme.tera.register_filter(
            "count",
            |number: usize, arguments: Kwargs, _: &State| -> tera::TeraResult<String> {
                Ok(text::count(number, arguments.must_get("of")?))
            },
        );
        theme
            .tera
            .global_context()
            .insert_value("site", site(view, &assets_path, logo));
        let loaded = theme
            .tera
            .set_fallback_prefixes([BUILT_IN_PREFIX])
            .and_then(|()| theme.tera.add_raw_templates(templates));
        loaded.map_err(|error| theme.explain(&error))?;
        Ok(theme)
    }

    /// Renders the page whose address from the site's root is `path`.
    pub fn render(&self, content: Content, path: &str, root: &str) -> Result<Vec<u8>> {
        let mut context = Context::new();
        for (key, value) in content.variables.into_map().into_iter().flatten() {
            if let tera::value::Key::Str(key) = key {
                context.insert_value(key, value);
            }
        }
        let description = content.description.as_deref().unwrap_or(&self.description);
        context.insert_value("page", map! { title: content.title, description });
        context.insert_value("path", path.into());
        context.insert_value("root", root.into());
        let mut page = Vec::with_capacity(1 << 16);
        self.tera
            .render_to(content.template, &context, &mut page)
            .map_err(|error| self.explain(&error))?;
        Ok(page)
    }

    fn explain(&self, error: &tera::Error) -> Diagnostic {
        let remedy = "correct the template; docs/themes.md lists each template's variables";
        let file = |name: &str| {
            if name.starts_with(BUILT_IN_PREFIX) {
                name.to_owned()
            } else {
                format!("{}/{name}", self.folder)
            }
        };
        match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                Diagnostic::error(report.message(), remedy)
                    .in_file(file(report.filename()))
                    .on_line(report.span().start_line)
            }
            ErrorKind::MissingParent { current: name, .. }
            | ErrorKind::CircularExtend { tpl: name, .. } => {
                let remedy = format!(
                    "to build on a built-in template, write {{% extends \"{BUILT_IN_PREFIX}{name}\" %}}"
                );
                Diagnostic::error(error.to_string(), remedy)
                    .in_file(file(name))
                    .on_line(1)
            }
            // Unknown filters and components come as a finished report, with the place inside its text.
            _ => match text::pattern!(r"(?s)error: (.*?)\n\s*--> (\S+?):([0-9]+)")
                .captures(&error.to_string())
            {
                Some(report) => Diagnostic::error(&report[1], remedy)
                    .in_file(file(&report[2]))
                    .on_line(report[3].parse().unwrap_or(1)),
                None => Diagnostic::error(error.to_string(), remedy).in_file(&self.folder),
            },
        }
    }
}

/// The built-in templates are laid out for people, and tens of thousands of pages should not carry that. A line
/// end after a tag moves inside it, so errors still name the right line.
fn unindented(template: &str) -> String {
    let lines = template
        .lines()
        .map(|line| match line.trim_start().strip_suffix("%}") {
            Some(start) => format!("{start}\n%}}"),
            None => format!("{}\n", line.trim_start()),
        });
    lines.collect()
}

fn site(view: &View, assets: &str, logo: Option<String>) -> Value {
    let View {
        archive, config, ..
    } = *view;
    let links = |links: &[MenuLink]| {
        list(links.iter().map(|link| {
            let is_absolute = text::pattern!(r"^([a-z]+:|/)").is_match(&link.url);
            map! { title: &*link.title, url: &*link.url, absolute: is_absolute }
        }))
    };
    map! {
        title: view.site_title(),
        description: config.description.as_deref(),
        language: config.language.as_deref().unwrap_or("en"),
        base_url: config.base_url.as_str(),
        has_host: config.base_url.has_host(),
        assets,
        logo,
        navigation: links(&config.navigation),
        footer: links(&config.footer),
        projects: list(archive.project_ids().map(|id| view.project_link(id))),
        has_issues: !archive.issues.is_empty(),
        has_advisories: super::advisories(archive) > 0,
        has_components: !archive.components.is_empty(),
        extra: Value::from_serializable(&config.extra),
    }
}

impl View<'_> {
    pub(super) fn site_title(&self) -> String {
        let written = self.config.title.clone().or_else(|| {
            self.archive[self.archive.introduction?]
                .parsed
                .title
                .clone()
        });
        written.unwrap_or_else(|| match &self.archive.projects[..] {
            [only] if only.title != "main" => format!("{} releases", only.title),
            _ => "Releases".into(),
        })
    }
}
