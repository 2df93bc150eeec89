//! Every file of the site, and its path, but for those that [`data::export`](super::data::export) makes together.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::answer;
use crate::link::{Archive, ComponentId, ProjectId, ReleaseId, StreamId};
use crate::model::notes::Few;
use crate::site::render::{
    ADVISORIES_PER_PAGE, Feed, ISSUES_PER_PAGE, RELEASES_PER_PAGE, Shared, Theme, numbered,
};
use crate::site::urls::{IssueKey, Urls};

/// The most that the sitemap protocol allows in one file.
pub const SITEMAP_URLS: usize = 50_000;

pub struct Page {
    /// Its URL from the site's root. A folder's page ends in a slash.
    pub path: String,
    pub kind: Kind,
}

/// A number is that of a page in a list, from 0.
pub enum Kind {
    Home,
    Project(ProjectId),
    Stream(StreamId, usize),
    Release(ReleaseId),
    ComponentIndex(ProjectId),
    Component(ComponentId, usize),
    IssueIndex(usize),
    Issues(Few<IssueKey>),
    Security(usize),
    /// A template that has no variables of its own.
    Plain {
        template: &'static str,
        /// The key of its title.
        title: &'static str,
    },
    Latest(ReleaseId),
    /// It leads on to this path.
    Forward(Box<str>),
    WhatsNew(ProjectId),
    Badge(ProjectId),
    Feed(Feed),
    Sitemap(usize),
    SitemapIndex(usize),
    ReleasesJson(ProjectId),
    LatestJson(ProjectId),
    ComparisonRules,
    LineageData(ProjectId),
    AdvisoryData(ProjectId),
    BundleData(ProjectId),
    RegressionData(ProjectId),
    ThemeFile,
    /// By its name in the site's folder.
    Attachment(String),
    Empty,
}

impl Page {
    /// Its path on disk.
    pub fn file(&self) -> String {
        let is_folder = self.path.is_empty() || self.path.ends_with('/');
        [
            self.path.as_str(),
            if is_folder { "index.html" } else { "" },
        ]
        .concat()
    }

    pub fn is_in_sitemap(&self) -> bool {
        use Kind::*;
        match &self.kind {
            Issues(keys) => keys.iter().any(|key| key.alias.is_none()),
            Home | Project(_) | Stream(..) | Release(_) | ComponentIndex(_) | Component(..)
            | IssueIndex(_) | Security(_) => true,
            _ => false,
        }
    }
}

pub fn list(archive: &Archive, urls: &Urls, shared: &Shared, theme: &Theme) -> Vec<Page> {
    let mut list = PageList {
        archive,
        urls,
        pages: Vec::new(),
    };
    list.add_fixed_pages();
    for id in archive.catalog.projects.ids() {
        list.add_project(id);
    }
    for id in archive.catalog.streams.ids() {
        list.add_stream(id);
    }
    for id in archive.catalog.releases.ids() {
        list.add(urls.release(id), Kind::Release(id));
    }
    for id in archive.components.all.ids() {
        list.add_component(id, shared);
    }
    for path in theme.files.by_path.keys() {
        list.add(path, Kind::ThemeFile);
    }
    for (name, attachment) in &urls.attachments {
        list.add(&attachment.path, Kind::Attachment(name.clone()));
    }
    list.add_guessed_urls();
    list.add_issues();
    list.add_sitemaps();
    list.pages
}

struct PageList<'a> {
    archive: &'a Archive,
    urls: &'a Urls,
    pages: Vec<Page>,
}

impl PageList<'_> {
    fn add(&mut self, path: impl Into<String>, kind: Kind) {
        self.pages.push(Page {
            path: path.into(),
            kind,
        });
    }

    /// An empty list has one page too.
    fn add_numbered(&mut self, base: &str, page_count: usize, kind: impl Fn(usize) -> Kind) {
        for number in 0..page_count.max(1) {
            self.add(numbered(base, number), kind(number));
        }
    }

    fn add_latest(&mut self, base: &str, releases: &[ReleaseId]) {
        if let Some(latest) = answer::latest(self.archive, releases) {
            self.add(format!("{base}latest/"), Kind::Latest(latest));
        }
    }

    fn add_fixed_pages(&mut self) {
        let plain = |template, title| Kind::Plain { template, title };
        self.add("", Kind::Home);
        self.add("404.html", plain("404.html", "site.not_found"));
        self.add("search/", plain("search.html", "site.search"));
        self.add("compare/", plain("compare.html", "compare.title"));
        self.add("audit/", plain("audit.html", "audit.title"));
        self.add("compare/_rules.json", Kind::ComparisonRules);
        self.add("opensearch.xml", plain("opensearch.xml", "site.search"));
        self.add("atom.xml", Kind::Feed(Feed::Site));
        self.add("security/atom.xml", Kind::Feed(Feed::Security));
        // GitHub Pages would otherwise run Jekyll, which drops names that start with an underscore.
        self.add(".nojekyll", Kind::Empty);
        let issues = &self.archive.issues;
        self.add_numbered(
            "security/",
            issues.advisories().count().div_ceil(ADVISORIES_PER_PAGE),
            Kind::Security,
        );
        self.add_numbered(
            "issues/",
            issues.all.len().div_ceil(ISSUES_PER_PAGE),
            Kind::IssueIndex,
        );
    }

    fn add_project(&mut self, id: ProjectId) {
        let (base, slug) = (self.urls.project(id), self.urls.project_slug(id));
        self.add(base, Kind::Project(id));
        self.add(format!("{base}atom.xml"), Kind::Feed(Feed::Project(id)));
        self.add(format!("{base}stable.xml"), Kind::Feed(Feed::Stable(id)));
        self.add(format!("{base}badge.svg"), Kind::Badge(id));
        self.add(format!("{base}whats-new.html"), Kind::WhatsNew(id));
        self.add(format!("{base}releases.json"), Kind::ReleasesJson(id));
        self.add(format!("{base}latest.json"), Kind::LatestJson(id));
        self.add_latest(base, &self.archive[id].releases);
        self.add(format!("compare/{slug}/index.json"), Kind::LineageData(id));
        self.add(
            format!("compare/{slug}/_advisories.json"),
            Kind::AdvisoryData(id),
        );
        if !self.archive.bundles.slots.of_vendor(id).is_empty() {
            self.add(
                format!("compare/{slug}/_bundles.json"),
                Kind::BundleData(id),
            );
        }
        if !self.archive.regressions.of_project(id).is_empty() {
            self.add(
                format!("compare/{slug}/_regressions.json"),
                Kind::RegressionData(id),
            );
        }
        if !self.archive.components.of_project(id).is_empty() {
            self.add(format!("components/{slug}/"), Kind::ComponentIndex(id));
        }
    }

    fn add_stream(&mut self, id: StreamId) {
        let (base, releases) = (self.urls.stream(id), &self.archive[id].releases);
        self.add_numbered(base, releases.len().div_ceil(RELEASES_PER_PAGE), |number| {
            Kind::Stream(id, number)
        });
        self.add(format!("{base}atom.xml"), Kind::Feed(Feed::Stream(id)));
        self.add_latest(base, releases);
    }

    fn add_component(&mut self, id: ComponentId, shared: &Shared) {
        let history = shared.history(self.archive, id);
        let base = self.urls.component(id);
        for (number, page) in history.pages.iter().enumerate() {
            self.add([base, &page.path].concat(), Kind::Component(id, number));
        }
        for alias in &history.aliases {
            self.add([base, alias].concat(), Kind::Forward(base.into()));
        }
    }

    /// `releases/`, a stream among its project's releases, and a version or a stream with a `v` before it.
    fn add_guessed_urls(&mut self) {
        let (catalog, urls) = (&self.archive.catalog, self.urls);
        let mut projects = catalog.projects.ids();
        let all_releases = match (projects.next(), projects.next()) {
            (Some(only), None) => urls.project(only),
            _ => "",
        };
        let releases = catalog.releases.ids().map(|id| urls.release(id));
        let streams = catalog.streams.ids().map(|id| urls.stream(id));
        let numbered = releases
            .chain(streams)
            .filter_map(|path| Some((with_v(path)?, path)));
        let mut guessed: BTreeMap<_, _> = numbered.collect();
        for id in catalog.streams.ids() {
            let path = urls.stream(id);
            let among_releases = path.replacen("streams/", "releases/", 1);
            guessed.entry(among_releases).or_insert(path);
        }
        guessed.insert("releases/".into(), all_releases);
        for page in &self.pages {
            guessed.remove(&page.path);
        }
        for (path, target) in guessed {
            self.add(path, Kind::Forward(target.into()));
        }
    }

    fn add_issues(&mut self) {
        let mut shared_pages: HashMap<&str, usize> = HashMap::default();
        for issue in self.urls.issues.keys() {
            let url = self.urls.issues.path(issue);
            let (path, at) = match url.split_once('#') {
                Some((path, _)) => (path, *shared_pages.entry(path).or_insert(self.pages.len())),
                None => (url, self.pages.len()),
            };
            match self.pages.get_mut(at) {
                Some(Page {
                    kind: Kind::Issues(issues),
                    ..
                }) => issues.push(issue),
                _ => self.add(path, Kind::Issues(Few::from_slice(&[issue]))),
            }
        }
    }

    fn add_sitemaps(&mut self) {
        let count = self
            .pages
            .iter()
            .filter(|page| page.is_in_sitemap())
            .count()
            .div_ceil(SITEMAP_URLS);
        if count <= 1 {
            return self.add("sitemap.xml", Kind::Sitemap(0));
        }
        for number in 0..count {
            self.add(sitemap_path(number), Kind::Sitemap(number));
        }
        self.add("sitemap.xml", Kind::SitemapIndex(count));
    }
}

fn with_v(path: &str) -> Option<String> {
    let (parent, version) = path.trim_end_matches('/').rsplit_once('/')?;
    if !version.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    Some(format!("{parent}/v{version}/"))
}

pub fn sitemap_path(number: usize) -> String {
    format!("sitemap-{}.xml", number + 1)
}
