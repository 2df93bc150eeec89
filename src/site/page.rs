//! Every file of the site but those of the search index, and its path.

use foldhash::HashMap;

use crate::archive::{Archive, ComponentId, IssueId, ProjectId, ReleaseId, StreamId};
use crate::notes::Few;
use crate::render::{
    self, ADVISORIES_PER_PAGE, Feed, ISSUES_PER_PAGE, RELEASES_PER_PAGE, Theme, numbered,
};

/// The most that the sitemap protocol allows in one file.
pub const SITEMAP_URLS: usize = 50_000;

pub struct Page {
    /// Its address from the site's root. A folder's page ends in a slash.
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
    Issues(Few<IssueId>),
    Security(usize),
    /// A template that has no variables of its own.
    Plain {
        template: &'static str,
        title: &'static str,
    },
    Latest(ReleaseId),
    Feed(Feed),
    Sitemap(usize),
    SitemapIndex(usize),
    ReleasesJson(ProjectId),
    LatestJson(ProjectId),
    LineageData(ProjectId),
    ComparisonData(ReleaseId),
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
        matches!(
            self.kind,
            Home | Project(_)
                | Stream(..)
                | Release(_)
                | ComponentIndex(_)
                | Component(..)
                | IssueIndex(_)
                | Issues(_)
                | Security(_)
        )
    }
}

pub fn list(archive: &Archive, theme: &Theme) -> Vec<Page> {
    let mut pages = Vec::new();
    let mut add = |path: String, kind| pages.push(Page { path, kind });
    let page_numbers = |rows: usize, per_page: usize| 0..rows.div_ceil(per_page).max(1);

    add(String::new(), Kind::Home);
    for (path, template, title) in [
        ("404.html", "404.html", "Page not found"),
        ("search/", "search.html", "Search"),
        ("compare/", "compare.html", "Compare releases"),
        ("opensearch.xml", "opensearch.xml", "Search"),
    ] {
        add(path.into(), Kind::Plain { template, title });
    }
    add("atom.xml".into(), Kind::Feed(Feed::Site));
    add("security/atom.xml".into(), Kind::Feed(Feed::Security));
    // GitHub Pages would otherwise run Jekyll, which drops names that start with an underscore.
    add(".nojekyll".into(), Kind::Empty);
    page_numbers(render::advisories(archive), ADVISORIES_PER_PAGE)
        .for_each(|page| add(numbered("security/", page), Kind::Security(page)));
    page_numbers(archive.issues.len(), ISSUES_PER_PAGE)
        .for_each(|page| add(numbered("issues/", page), Kind::IssueIndex(page)));

    for id in archive.project_ids() {
        let (project, base) = (&archive[id], archive.project_path(id));
        add(format!("{base}atom.xml"), Kind::Feed(Feed::Project(id)));
        add(format!("{base}releases.json"), Kind::ReleasesJson(id));
        add(format!("{base}latest.json"), Kind::LatestJson(id));
        archive
            .latest(&project.releases)
            .into_iter()
            .for_each(|latest| add(format!("{base}latest/"), Kind::Latest(latest)));
        add(base, Kind::Project(id));
        add(
            format!("compare/{}/index.json", project.slug),
            Kind::LineageData(id),
        );
        if !project.components.is_empty() {
            add(
                format!("components/{}/", project.slug),
                Kind::ComponentIndex(id),
            );
        }
    }
    for id in archive.stream_ids() {
        let (releases, base) = (&archive[id].releases, archive.stream_path(id));
        page_numbers(releases.len(), RELEASES_PER_PAGE)
            .for_each(|page| add(numbered(&base, page), Kind::Stream(id, page)));
        add(format!("{base}atom.xml"), Kind::Feed(Feed::Stream(id)));
        archive
            .latest(releases)
            .into_iter()
            .for_each(|latest| add(format!("{base}latest/"), Kind::Latest(latest)));
    }
    for id in archive.release_ids() {
        add(archive.release_path(id), Kind::Release(id));
        add(
            format!(
                "compare/{}/{}.json",
                archive[archive[id].project].slug, archive[id].slug
            ),
            Kind::ComparisonData(id),
        );
    }
    for id in archive.component_ids() {
        for (number, page) in render::history_pages(archive, id).iter().enumerate() {
            add(
                archive.component_path(id) + &page.path,
                Kind::Component(id, number),
            );
        }
    }
    theme
        .files
        .keys()
        .for_each(|path| add(path.clone(), Kind::ThemeFile));
    archive.attachments.iter().for_each(|(name, attachment)| {
        add(attachment.path.clone(), Kind::Attachment(name.clone()))
    });
    add_issues(archive, &mut pages);
    add_sitemaps(&mut pages);
    pages
}

fn add_issues(archive: &Archive, pages: &mut Vec<Page>) {
    let mut shared: HashMap<&str, usize> = HashMap::default();
    for id in archive.issue_ids() {
        let (path, at) = match archive[id].path.split_once('#') {
            Some((path, _)) => (path, *shared.entry(path).or_insert(pages.len())),
            None => (archive[id].path.as_str(), pages.len()),
        };
        match pages.get_mut(at) {
            Some(Page {
                kind: Kind::Issues(issues),
                ..
            }) => issues.push(id),
            _ => pages.push(Page {
                path: path.into(),
                kind: Kind::Issues([id].into_iter().collect()),
            }),
        }
    }
}

fn add_sitemaps(pages: &mut Vec<Page>) {
    let count = pages
        .iter()
        .filter(|page| page.is_in_sitemap())
        .count()
        .div_ceil(SITEMAP_URLS);
    if count > 1 {
        pages.extend((0..count).map(|number| Page {
            path: sitemap_path(number),
            kind: Kind::Sitemap(number),
        }));
    }
    pages.push(Page {
        path: "sitemap.xml".into(),
        kind: if count > 1 {
            Kind::SitemapIndex(count)
        } else {
            Kind::Sitemap(0)
        },
    });
}

pub fn sitemap_path(number: usize) -> String {
    format!("sitemap-{}.xml", number + 1)
}
