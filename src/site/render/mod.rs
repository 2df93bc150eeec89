//! Turns the archive into the values that templates see, and templates into pages.
//!
//! Each kind of page has a file here that builds its variables. `docs/themes.md` lists them, and users'
//! templates read them, so to remove one is a breaking change.

/// A map of template values.
macro_rules! map {
    ($($key:ident $(: $value:expr)?),* $(,)?) => {
        $crate::site::render::map_of(&mut [
            $((stringify!($key), tera::Value::from(map!(@value $key $($value)?)))),*
        ])
    };
    (@value $key:ident) => { $key };
    (@value $key:ident $value:expr) => { $value };
}

/// The same for a shape that a site has very many of. Each key costs time, so the empty values are left out unless the
/// theme has templates of its own. The built-in ones only ask whether such a value is there.
macro_rules! sparse_map {
    ($view:expr; $($key:ident $(: $value:expr)?),* $(,)?) => {
        $view.sparse_map_of(&mut [
            $((stringify!($key), tera::Value::from(map!(@value $key $($value)?)))),*
        ])
    };
}

mod blocks;
mod bundled;
mod change;
mod component;
mod embed;
mod exposure;
mod feed;
mod filters;
mod home;
mod html;
mod idle_files;
mod issue;
mod issue_answer;
mod issue_evidence;
mod lanes;
mod listing;
mod portable;
mod project;
mod recency;
mod release;
mod release_list;
mod rich;
mod security;
mod summary;
mod tags;
mod theme;
mod theme_files;
mod timeline;
mod title;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use tera::Value;
use tera::value::Key;

use self::component::History;
pub use self::feed::{Feed, sitemap, sitemap_index};
pub use self::html::Html;
pub use self::idle_files::idle_theme_files;
pub use self::listing::{ISSUES_PER_PAGE, numbered};
pub use self::project::RELEASES_PER_PAGE;
pub use self::rich::{Linker, Origin};
pub use self::security::ADVISORIES_PER_PAGE;
pub use self::theme::Theme;
pub use self::theme_files::ThemeFiles;
use crate::answer::{Answers, Trail};
use crate::link::{Archive, ComponentId, IssueId, ProjectId, ReleaseId, StreamId, Table};
use crate::model::config::Config;
use crate::model::notes::{Rich, Severity, SupportEnd};
use crate::model::reference::Repository;
use crate::site::urls::Urls;
use crate::site::words::Words;

/// A template, and the variables that it is rendered with.
pub struct Content {
    pub template: &'static str,
    pub variables: Value,
    /// `None` for the site's own.
    pub title: Option<String>,
    pub description: Option<String>,
    /// Whether it has the header, the footer and the styles of the site.
    pub has_frame: bool,
}

impl Content {
    pub fn new(template: &'static str, variables: Value) -> Self {
        Self {
            template,
            variables,
            title: None,
            description: None,
            has_frame: true,
        }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self {
            title: Some(title.into()),
            ..self
        }
    }

    /// No reader stays on a page that leads on to another.
    fn without_frame(self) -> Self {
        Self {
            has_frame: false,
            ..self
        }
    }

    fn described(self, description: impl Into<String>) -> Self {
        Self {
            description: Some(description.into()),
            ..self
        }
    }
}

/// Values that many pages show. Each is made once and then shared, which costs a reference count.
pub struct Shared {
    has_own_templates: bool,
    projects: Table<ProjectId, OnceLock<Value>>,
    releases: Table<ReleaseId, OnceLock<Value>>,
    long_dates: Table<ReleaseId, OnceLock<String>>,
    moments: OnceLock<Table<ReleaseId, Option<recency::Moment>>>,
    components: Table<ComponentId, OnceLock<Value>>,
    trails: Table<ProjectId, OnceLock<Vec<Trail>>>,
    histories: Table<ComponentId, OnceLock<History>>,
}

impl Shared {
    pub fn new(archive: &Archive, has_own_templates: bool) -> Self {
        Self {
            has_own_templates,
            moments: OnceLock::new(),
            histories: Table::filled(OnceLock::new(), archive.components.all.len()),
            projects: Table::filled(OnceLock::new(), archive.catalog.projects.len()),
            trails: archive
                .catalog
                .projects
                .ids()
                .map(|_| OnceLock::new())
                .collect(),
            releases: Table::filled(OnceLock::new(), archive.catalog.releases.len()),
            long_dates: Table::filled(OnceLock::new(), archive.catalog.releases.len()),
            components: Table::filled(OnceLock::new(), archive.components.all.len()),
        }
    }

    pub fn history(&self, archive: &Archive, id: ComponentId) -> &History {
        self.histories[id].get_or_init(|| History::of(archive, id))
    }
}

/// The archive as one page sees it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub archive: &'a Archive,
    pub answers: &'a Answers,
    pub urls: &'a Urls,
    pub config: &'a Config,
    pub words: &'a Words,
    pub shared: &'a Shared,
    /// The way from the page to the site's root, such as `../../`.
    pub root: &'a str,
}

impl<'a> View<'a> {
    fn linker(&self) -> Linker<'a> {
        Linker {
            archive: self.archive,
            urls: self.urls,
            words: self.words,
            root: self.root,
        }
    }

    /// A costly variable that no built-in template reads.
    fn for_own_templates(&self, make: impl FnOnce() -> Value) -> Option<Value> {
        self.shared.has_own_templates.then(make)
    }

    fn sparse_map_of(&self, entries: &mut [(&'static str, Value)]) -> Value {
        if self.shared.has_own_templates {
            return map_of(entries);
        }
        let mut kept = 0;
        for at in 0..entries.len() {
            if entries[at].1.is_truthy() {
                entries.swap(kept, at);
                kept += 1;
            }
        }
        map_of(&mut entries[..kept])
    }

    fn html(&self, rich: &Rich, origin: Origin) -> Value {
        if rich.placeholders.is_empty() {
            return Value::safe_string(&rich.html);
        }
        self.linker().html(rich, origin).value()
    }

    fn project_link(&self, id: ProjectId) -> Value {
        let make = || {
            map! {
                name: &*self.archive[id].name,
                slug: self.urls.project_slug(id),
                title: &*self.archive[id].title,
                path: self.urls.project(id),
            }
        };
        self.shared.projects[id].get_or_init(make).clone()
    }

    fn stream_link(&self, id: StreamId) -> Value {
        let support = self.archive.support[id];
        map! {
            name: &*self.archive[id].name,
            path: self.urls.stream(id),
            support_ends: support.and_then(SupportEnd::date).map(|date| date.to_string()),
            long_support_ends: support.and_then(SupportEnd::date).map(|date| self.words.date(date)),
            support_has_ended: support == Some(SupportEnd::Past),
        }
    }

    fn release_name(&self, id: ReleaseId) -> String {
        let release = &self.archive[id];
        format!(
            "{} {}",
            self.archive[release.project].title, release.version
        )
    }

    /// "4 Mar 2025".
    fn long_date(&self, id: ReleaseId) -> Option<&'a str> {
        let date = self.archive[id].facts.date?;
        Some(self.shared.long_dates[id].get_or_init(|| self.words.date(date)))
    }

    fn release_link(&self, id: ReleaseId) -> Value {
        let make = || {
            let release = &self.archive[id];
            map! {
                version: release.version.as_str(),
                path: self.urls.release(id),
                date: release.facts.date.map(|date| date.to_string()),
                long_date: self.long_date(id),
                status: release.status(),
                prerelease: release.is_prerelease(),
                project: self.project_link(release.project),
                stream: release.stream.map(|stream| self.stream_link(stream)),
            }
        };
        self.shared.releases[id].get_or_init(make).clone()
    }

    fn release_links(&self, ids: impl IntoIterator<Item = ReleaseId>) -> Value {
        list(ids.into_iter().map(|id| self.release_link(id)))
    }

    fn latest_link(&self, releases: &[ReleaseId]) -> Option<Value> {
        crate::answer::latest(self.archive, releases).map(|id| self.release_link(id))
    }

    fn component_link(&self, id: ComponentId) -> Value {
        let make = || map! { name: &*self.archive[id].name, path: self.urls.component(id) };
        self.shared.components[id].get_or_init(make).clone()
    }

    fn issue_link(&self, id: IssueId) -> Value {
        let issue = &self.archive[id];
        map! { label: &*issue.label, path: self.urls.issue(id), severity: issue.severity().map(Severity::name) }
    }
}

/// tera takes a map only by copying one of the standard library's. A tree is the cheapest of those to make, if its keys
/// need no comparing. The values are taken out of a slice, so that one function serves maps of every length.
fn map_of(entries: &mut [(&'static str, Value)]) -> Value {
    let mut map = BTreeMap::new();
    for (place, (name, value)) in entries.iter_mut().enumerate() {
        map.insert(
            Field { place, name },
            std::mem::replace(value, Value::none()),
        );
    }
    map.into()
}

/// A key of a map, ordered by its place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Field {
    place: usize,
    name: &'static str,
}

impl From<Field> for Key<'static> {
    fn from(field: Field) -> Self {
        Self::Str(field.name)
    }
}

/// Free values as a template sees them.
fn extra<'a>(values: impl IntoIterator<Item = (&'a String, &'a serde_json::Value)>) -> Value {
    let mut json = serde_json::json!(BTreeMap::from_iter(values));
    write_out_dates(&mut json);
    Value::from_serializable(&json)
}

/// The toml crate hands a date over as a table with one private key.
fn write_out_dates(value: &mut serde_json::Value) {
    if let Some(date) = value.get_mut("$__toml_private_datetime") {
        *value = date.take();
    } else if let Some(table) = value.as_object_mut() {
        table.values_mut().for_each(write_out_dates);
    } else if let Some(list) = value.as_array_mut() {
        list.iter_mut().for_each(write_out_dates);
    }
}

fn repository_link(repository: &Repository) -> Value {
    map! { name: repository.path(), url: repository.url() }
}

fn list<T: Into<Value>>(values: impl IntoIterator<Item = T>) -> Value {
    values
        .into_iter()
        .map(Into::into)
        .collect::<Vec<Value>>()
        .into()
}
