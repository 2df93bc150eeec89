//! Every path of the site, and how to make its bytes.
//!
//! Nothing is rendered until it is asked for. `build` asks for everything and `serve` for one file at a time,
//! through the same code, so the preview is what gets published.

mod page;

use std::sync::{Mutex, OnceLock};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use self::page::{Kind, Page, SITEMAP_URLS};
use crate::archive::Archive;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::render::{self, Content, Shared, Theme, View};
use crate::search::{self, Emit, Index};
use crate::source::{self, File, Survey};

pub struct Site {
    pub archive: Archive,
    pub config: Config,
    theme: Theme,
    shared: Shared,
    pages: Vec<Page>,
    routes: OnceLock<HashMap<String, usize>>,
    index_files: OnceLock<Result<HashMap<String, Vec<u8>>>>,
}

impl Site {
    pub fn new(survey: &Survey, archive: Archive) -> Result<Self> {
        let (config, shared) = (survey.config.clone(), Shared::new(&archive));
        let theme = Theme::load(
            survey,
            &View {
                archive: &archive,
                config: &config,
                shared: &shared,
                root: "",
            },
        )?;
        let pages = page::list(&archive, &theme);
        let site = Self {
            archive,
            config,
            theme,
            shared,
            pages,
            routes: OnceLock::new(),
            index_files: OnceLock::new(),
        };
        site.refuse_static_clashes()?;
        Ok(site)
    }

    fn refuse_static_clashes(&self) -> Result<()> {
        let statics: HashSet<_> = self
            .theme
            .files
            .keys()
            .filter(|path| !path.starts_with("assets/"))
            .map(|path| path.to_lowercase())
            .collect();
        let mut generated = self
            .pages
            .iter()
            .filter(|page| !statics.is_empty() && !matches!(page.kind, Kind::ThemeFile))
            .map(Page::file);
        generated
            .find(|file| statics.contains(file))
            .map_or(Ok(()), |file| {
                let error = Diagnostic::error(
                    "relsite writes a file of this name itself",
                    "rename it, or override the page's template instead",
                );
                Err(error.in_file(format!("themes/{}/static/{file}", self.config.theme())))
            })
    }

    /// How many files there are besides those of the search index.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The files that are published as they are, each with its path in the site.
    pub fn attachments(&self) -> impl Iterator<Item = (&str, &File)> {
        self.archive
            .attachments
            .values()
            .map(|attachment| (attachment.path.as_str(), &attachment.file))
    }

    /// Hands every file but the attachments to `emit`, from several threads and in no order.
    pub fn emit(&self, emit: Emit) -> Result<()> {
        let (index, pages) = rayon::join(
            || Index::build(&self.archive)?.export(&self.archive, emit),
            || self.emit_pages(emit),
        );
        pages.and(index)
    }

    /// The same, without the search index.
    pub fn emit_pages(&self, emit: Emit) -> Result<()> {
        let pages = self
            .pages
            .par_iter()
            .with_max_len(64)
            .filter(|page| !matches!(page.kind, Kind::Attachment(_)));
        pages.try_for_each(|page| emit(&page.file(), &self.render(page)?))
    }

    /// Renders one page of each kind, which finds nearly every fault in a template at once.
    pub fn try_templates(&self) -> Result<()> {
        let mut seen = HashSet::default();
        let sample = |page: &&Page| {
            let template = if let Kind::Plain { template, .. } = page.kind {
                template
            } else {
                ""
            };
            !matches!(page.kind, Kind::Sitemap(_) | Kind::Attachment(_))
                && seen.insert((std::mem::discriminant(&page.kind), template))
        };
        self.pages
            .iter()
            .filter(sample)
            .collect::<Vec<_>>()
            .par_iter()
            .try_for_each(|page| self.render(page).map(drop))
    }

    pub fn has(&self, file: &str) -> bool {
        self.routes().contains_key(file)
    }

    /// The bytes of one file, by its path on disk.
    pub fn file(&self, file: &str) -> Option<Result<Vec<u8>>> {
        if let Some(&at) = self.routes().get(file) {
            return Some(self.render(&self.pages[at]));
        }
        if !file.starts_with(search::MANIFEST.trim_end_matches(".json")) {
            return None;
        }
        let files = self.index_files.get_or_init(|| {
            let files = Mutex::new(HashMap::default());
            let keep = |path: &str, bytes: &[u8]| {
                Ok(_ = files
                    .lock()
                    .expect("no holder panics")
                    .insert(path.to_owned(), bytes.to_vec()))
            };
            Index::build(&self.archive)?.export(&self.archive, &keep)?;
            Ok(files.into_inner().expect("no holder panics"))
        });
        files
            .as_ref()
            .map(|files| files.get(file).cloned())
            .map_err(Diagnostic::clone)
            .transpose()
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

    fn render(&self, page: &Page) -> Result<Vec<u8>> {
        let Self {
            archive,
            config,
            shared,
            ..
        } = self;
        // A host shows the 404 page at any depth, so it alone cannot use relative links.
        let root = match page.path.matches('/').count() {
            _ if page.path == "404.html" => config.base_url.path().to_owned(),
            0 => "./".to_owned(),
            depth => "../".repeat(depth),
        };
        let view = View {
            archive,
            config,
            shared,
            root: &root,
        };
        let content = match &page.kind {
            Kind::Home => view.home(),
            Kind::Project(id) => view.project(*id),
            Kind::Stream(id, number) => view.stream(*id, *number),
            Kind::Release(id) => view.release(*id),
            Kind::ComponentIndex(id) => view.component_index(*id),
            Kind::Component(id, number) => view.component(*id, *number),
            Kind::IssueIndex(number) => view.issue_index(*number),
            Kind::Issues(ids) => view.issues(ids),
            Kind::Security(number) => view.security(*number),
            Kind::Plain { template, title } => {
                Content::new(template, tera::Value::none()).titled(*title)
            }
            Kind::Latest(id) => view.latest(*id),
            Kind::Feed(feed) => view.feed(*feed),
            Kind::Sitemap(number) => {
                let listed = self
                    .pages
                    .iter()
                    .filter(|page| page.is_in_sitemap())
                    .skip(number * SITEMAP_URLS)
                    .take(SITEMAP_URLS);
                return Ok(render::sitemap(
                    config.base_url.as_str(),
                    listed.map(|page| page.path.clone()),
                ));
            }
            Kind::SitemapIndex(count) => {
                return Ok(render::sitemap_index(
                    config.base_url.as_str(),
                    (0..*count).map(page::sitemap_path),
                ));
            }
            Kind::ReleasesJson(id) => return Ok(render::releases_json(archive, *id)),
            Kind::LatestJson(id) => return Ok(render::latest_json(archive, *id)),
            Kind::LineageData(id) => return Ok(render::lineage_data(archive, *id)),
            Kind::ComparisonData(id) => return Ok(render::comparison_data(archive, *id)),
            Kind::ThemeFile => return Ok(self.theme.files[&page.path].to_vec()),
            Kind::Attachment(name) => return source::read_bytes(&archive.attachments[name].file),
            Kind::Empty => return Ok(Vec::new()),
        };
        self.theme.render(content, &page.path, &root)
    }
}
