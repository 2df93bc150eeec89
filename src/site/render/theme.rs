//! Renders pages through the theme's templates, and explains their errors.

use std::sync::{Arc, RwLock};

use foldhash::HashMap;
use tera::{Context, ErrorKind, Tera, Value};

use super::theme_files::{self, BUILT_IN_PREFIX, ThemeFiles};
use super::{Content, View, extra, filters, list};
use crate::model::category::Category;
use crate::model::config::MenuLink;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::pattern;
use crate::read::source::SourceFiles;
use crate::site::words::{Words, say};

/// Most pages fit, so that their buffer never grows.
const PAGE_BYTES: usize = 1 << 13;

pub struct Theme {
    tera: Tera,
    /// That of the site's own templates.
    folder: String,
    /// Of the site, for pages that have none.
    description: String,
    site: Value,
    /// By the way to the site's root.
    frames: RwLock<HashMap<String, Value>>,
    pub files: ThemeFiles,
}

impl Theme {
    pub fn load(
        source_files: &SourceFiles,
        files: ThemeFiles,
        words: &Arc<Words>,
        view: &View,
    ) -> Result<Self> {
        let templates = theme_files::templates(source_files, words)?;

        let mut tera = Tera::new();
        filters::register(&mut tera, words);
        let site = view.site(&files);
        tera.global_context().insert_value("site", site.clone());
        let loaded = tera
            .set_fallback_prefixes([BUILT_IN_PREFIX])
            .and_then(|()| tera.add_raw_templates(templates));
        let theme = Self {
            tera,
            folder: format!("themes/{}/templates", source_files.config.theme()),
            description: source_files
                .config
                .description
                .as_deref()
                .unwrap_or(words.text("site.description"))
                .to_owned(),
            site,
            frames: RwLock::default(),
            files,
        };
        loaded.map_err(|error| theme.explain(&error))?;
        Ok(theme)
    }

    /// Renders the page whose URL from the site's root is `path`.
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
        let frame = content.has_frame.then(|| self.frame(root)).transpose()?;
        context.insert_value("frame", frame.into());
        let mut page = Vec::with_capacity(PAGE_BYTES);
        self.tera
            .render_to(content.template, &context, &mut page)
            .map_err(|error| self.explain(&error))?;
        Ok(page)
    }

    /// The parts of `base.html` that all pages at one depth share.
    fn frame(&self, root: &str) -> Result<Value> {
        if let Some(known) = self.frames.read().expect("no holder panics").get(root) {
            return Ok(known.clone());
        }
        let mut context = Context::new();
        context.insert_value("site", self.site.clone());
        context.insert_value("root", root.into());
        let part = |name| match self.tera.render_component(name, &context, None, true) {
            Ok(html) => Ok(Value::safe_string(html.trim_end())),
            Err(error) => Err(self.explain(&error)),
        };
        let frame = map! { head: part("frame_head")?, brand: part("frame_brand")?, menu: part("frame_menu")? };
        let mut frames = self.frames.write().expect("no holder panics");
        Ok(frames.entry(root.to_owned()).or_insert(frame).clone())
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
            _ => match pattern!(r"(?s)error: (.*?)\n\s*--> (\S+?):([0-9]+)")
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

fn menu(links: &[MenuLink]) -> Value {
    list(links.iter().map(|link| {
        let is_absolute = pattern!(r"^([a-z]+:|/)").is_match(&link.url);
        map! { title: &*link.title, url: &*link.url, absolute: is_absolute }
    }))
}

impl View<'_> {
    /// The variable that every template has.
    fn site(&self, files: &ThemeFiles) -> Value {
        let View {
            archive, config, ..
        } = *self;
        map! {
            title: self.site_title(),
            description: config.description.as_deref(),
            language: config.language.as_deref().unwrap_or("en"),
            base_url: config.base_url.as_str(),
            has_host: config.base_url.has_host(),
            assets: &*files.assets,
            logo: files.logo.as_deref(),
            logo_dark: files.logo_dark.as_deref(),
            navigation: menu(&config.navigation),
            footer: menu(&config.footer),
            projects: list(archive.catalog.projects.ids().map(|id| self.project_link(id))),
            has_issues: !archive.issues.all.is_empty(),
            has_advisories: archive.issues.advisories().next().is_some(),
            has_components: !archive.components.all.is_empty(),
            categories: list(Category::ALL.map(Category::name)),
            extra: extra(&config.extra),
        }
    }

    pub(super) fn site_title(&self) -> String {
        let catalog = &self.archive.catalog;
        let in_index = catalog
            .introduction
            .and_then(|note| catalog.notes[note].content.title.as_ref());
        if let Some(written) = self.config.title.as_ref().or(in_index) {
            return written.clone();
        }
        match catalog.projects.rows() {
            [only] if only.title != "main" => say!(self.words, "site.title", project = only.title),
            [first, rest @ ..]
                if let Some(title) = &first.config.title
                    && rest.iter().all(|it| it.folder == first.folder) =>
            {
                say!(self.words, "site.title", project = title)
            }
            _ => say!(self.words, "site.untitled"),
        }
    }
}
