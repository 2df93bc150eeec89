//! Every path of the site, and how to make its bytes.
//!
//! - **In:** the archive, its answers, the settings and the theme's files.
//! - **Out:** pages, feeds, the browser's data and the search index, each on request.
//! - **Invariants:** nothing is written to disk here, and nothing is rendered until it is asked for. `build` asks for
//!   everything and `serve` for one file at a time, through the same code, so the preview is what gets published.

pub mod answers;
pub mod data;
mod page;
pub mod render;
pub mod search;
pub mod urls;
pub mod words;

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use self::page::{Kind, Page, SITEMAP_URLS};
use crate::answer::Answers;
use crate::link::Archive;
use crate::model::config::Config;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::read::source::{File, SourceFiles};
use crate::site::data::Emit;
use crate::site::render::{Content, Shared, Theme, ThemeFiles, View};
use crate::site::urls::{Attachment, Form, Urls};
use crate::site::words::Words;

/// How many pages a thread takes at a time. Pages differ a thousandfold in cost, so large shares would be uneven.
const PAGES_PER_TASK: usize = 64;

pub struct Site {
    answers: Arc<Answers>,
    urls: Arc<Urls>,
    pub config: Config,
    pub words: Arc<Words>,
    theme: Theme,
    shared: Shared,
    pages: Vec<Page>,
    routes: OnceLock<HashMap<String, usize>>,
}

/// What a path of the site holds.
pub enum Resource<'a> {
    Bytes(Vec<u8>),
    /// It may be larger than memory, so it is left to be streamed.
    Attachment(&'a File),
}

impl Site {
    pub fn new(source_files: &SourceFiles, answers: Arc<Answers>, urls: Arc<Urls>) -> Result<Self> {
        let archive = answers.archive();
        // `idle_theme_files` reports the warnings.
        let words = Arc::new(Words::of_site(source_files, &mut Vec::new())?);
        let theme_files = ThemeFiles::read(source_files, &words)?;
        let config = source_files.config.clone();
        let is_template = |(name, _): &(String, File)| name.starts_with("templates/");
        let shared = Shared::new(archive, source_files.theme.iter().any(is_template));
        let view = View {
            archive,
            answers: &answers,
            urls: &urls,
            config: &config,
            words: &words,
            shared: &shared,
            root: "",
        };
        let theme = Theme::load(source_files, theme_files, &words, &view)?;
        let pages = page::list(archive, &urls, &shared, &theme);
        let site = Self {
            answers,
            urls,
            config,
            words,
            theme,
            shared,
            pages,
            routes: OnceLock::new(),
        };
        site.refuse_static_clashes()?;
        Ok(site)
    }

    pub fn archive(&self) -> &Archive {
        self.answers.archive()
    }

    fn refuse_static_clashes(&self) -> Result<()> {
        let paths = self.theme.files.by_path.keys();
        let statics: HashSet<_> = paths
            .filter(|path| !path.starts_with("assets/"))
            .map(|path| path.to_lowercase())
            .collect();
        if statics.is_empty() {
            return Ok(());
        }
        let generated = self
            .pages
            .iter()
            .filter(|page| !matches!(page.kind, Kind::ThemeFile));
        let Some(clash) = generated
            .map(Page::file)
            .find(|file| statics.contains(file))
        else {
            return Ok(());
        };
        let remedy = "rename it, or override the page's template instead";
        let error = Diagnostic::error("relsite writes a file of this name itself", remedy);
        Err(error.in_file(format!("themes/{}/static/{clash}", self.config.theme())))
    }

    /// How many files there are besides those of the table and the search index.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The attachments whose bytes are published as they are, each with its path in the site.
    pub fn attachments(&self) -> impl Iterator<Item = (&str, &File)> {
        let attachments = self.urls.attachments.values();
        attachments
            .filter(|attachment| !matches!(attachment.form, Form::Cleaned(_)))
            .map(|attachment| (attachment.path.as_str(), &attachment.file))
    }

    /// Hands every file but those attachments to `emit`, from several threads and in no order.
    pub fn emit(&self, emit: Emit) -> Result<()> {
        // The pages come second, so that what they share reuses the memory of the index.
        data::export(&self.answers, &self.urls, &self.words, emit)?;
        let (of_answers, of_pages) = rayon::join(
            || answers::export(&self.answers, &self.urls, &self.words, emit),
            || self.emit_pages(emit),
        );
        of_answers.and(of_pages)
    }

    /// The same as [`Self::emit`], without the table, the search index and `answers/`.
    pub fn emit_pages(&self, emit: Emit) -> Result<()> {
        self.pages
            .par_iter()
            .with_max_len(PAGES_PER_TASK)
            .try_for_each(|page| match self.render(page)? {
                Resource::Bytes(bytes) => emit(&page.file(), &bytes),
                Resource::Attachment(_) => Ok(()),
            })
    }

    /// Renders one page of each kind, which finds nearly every fault in a template at once.
    pub fn try_templates(&self) -> Result<()> {
        let mut seen = HashSet::default();
        let mut samples = Vec::new();
        for page in &self.pages {
            let template = match page.kind {
                Kind::Plain { template, .. } => template,
                Kind::Sitemap(_) => continue,
                _ => "",
            };
            if seen.insert((std::mem::discriminant(&page.kind), template)) {
                samples.push(page);
            }
        }
        samples
            .par_iter()
            .try_for_each(|page| self.render(page).map(drop))
    }

    pub fn has(&self, file: &str) -> bool {
        self.routes().contains_key(file)
    }

    /// One file, by its path on disk. Those of the table and the search index are not among them.
    pub fn file(&self, file: &str) -> Result<Option<Resource<'_>>> {
        match self.routes().get(file) {
            Some(&at) => self.render(&self.pages[at]).map(Some),
            None => Ok(None),
        }
    }

    fn routes(&self) -> &HashMap<String, usize> {
        self.routes.get_or_init(|| {
            self.pages
                .iter()
                .enumerate()
                .map(|(at, page)| (page.file(), at))
                .collect()
        })
    }

    fn render(&self, page: &Page) -> Result<Resource<'_>> {
        let Self {
            answers,
            urls,
            config,
            words,
            shared,
            ..
        } = self;
        let root = self.way_to_root(page);
        let view = View {
            archive: answers.archive(),
            answers,
            urls,
            config,
            words,
            shared,
            root: &root,
        };
        let through_theme = |content| self.theme.render(content, &page.path, &root);
        let bytes = match &page.kind {
            Kind::Home => through_theme(view.home())?,
            Kind::Project(id) => through_theme(view.project(*id))?,
            Kind::Stream(id, number) => through_theme(view.stream(*id, *number))?,
            Kind::Release(id) => through_theme(view.release(*id))?,
            Kind::ComponentIndex(id) => through_theme(view.component_index(*id))?,
            Kind::Component(id, number) => through_theme(view.component(*id, *number))?,
            Kind::IssueIndex(number) => through_theme(view.issue_index(*number))?,
            Kind::Issues(ids) => through_theme(view.issues(ids))?,
            Kind::Security(number) => through_theme(view.security(*number))?,
            Kind::Plain { template, title } => through_theme(
                Content::new(template, tera::Value::none()).titled(words.text(title)),
            )?,
            Kind::Latest(id) => through_theme(view.latest(*id))?,
            Kind::Forward(target) => through_theme(view.forward(target))?,
            Kind::WhatsNew(id) => through_theme(view.whats_new(*id))?,
            Kind::Badge(id) => view.badge(*id),
            Kind::Feed(feed) => through_theme(view.feed(*feed))?,
            Kind::Sitemap(number) => self.sitemap(*number),
            Kind::SitemapIndex(count) => {
                render::sitemap_index(&config.base_url, (0..*count).map(page::sitemap_path))
            }
            Kind::ReleasesJson(id) => view.releases_json(*id),
            Kind::LatestJson(id) => view.latest_json(*id),
            Kind::ComparisonRules => data::rules(&config.base_url, words),
            Kind::LineageData(id) => data::lineage(view.archive, urls, *id),
            Kind::BundleData(id) => data::bundles(view.archive, urls, *id),
            Kind::AdvisoryData(id) => data::advisories(answers, urls, words, *id, view.trails(*id)),
            Kind::RegressionData(id) => data::regressions(answers, urls, words, *id),
            Kind::ThemeFile => self.theme.files.by_path[&page.path].to_vec(),
            Kind::Empty => Vec::new(),
            Kind::Attachment(name) => match &urls.attachments[name] {
                Attachment {
                    form: Form::Cleaned(bytes),
                    ..
                } => bytes.clone(),
                Attachment { file, .. } => return Ok(Resource::Attachment(file)),
            },
        };
        Ok(Resource::Bytes(bytes))
    }

    fn way_to_root(&self, page: &Page) -> String {
        // A host shows the 404 page at any depth, so it alone cannot use relative links.
        if page.path == "404.html" {
            return self.config.base_url.path().to_owned();
        }
        match page.path.matches('/').count() {
            0 => "./".to_owned(),
            depth => "../".repeat(depth),
        }
    }

    fn sitemap(&self, number: usize) -> Vec<u8> {
        let listed = self.pages.iter().filter(|page| page.is_in_sitemap());
        let paths = listed
            .skip(number * SITEMAP_URLS)
            .take(SITEMAP_URLS)
            .map(|page| page.path.clone());
        render::sitemap(&self.config.base_url, paths)
    }
}
