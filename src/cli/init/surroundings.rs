//! The repository that a new site is about.

use std::path::Path;

use super::discover::{self, Found, Tags};
use super::settings::OPENING;
use crate::git::{Git, LocalClone};
use crate::model::config::{self, Config};
use crate::model::diagnostic::Diagnostic;
use crate::model::reference::Repository;
use crate::read::source::{self, File};

pub struct Surroundings {
    /// That of the repository, or else of its folder.
    pub name: String,
    pub repository: Option<Repository>,
    /// `None` outside any clone.
    pub clone: Option<LocalClone>,
    /// Why its history cannot be imported.
    pub refusal: Option<Diagnostic>,
    pub is_top_of_clone: bool,
    pub found: Found,
    /// The way from the site's folder to the one that the notes were found in, such as `../`.
    way_up: String,
}

impl Surroundings {
    /// A site in a folder with no notes is about the clone around it, or about the `root` that another tool has taken.
    pub fn of(root: &Path, folder: &Path) -> Self {
        let top = Git::top_of(folder);
        let own = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let of_another_tool = || {
            root.canonicalize()
                .ok()
                .filter(|it| settings_of_another_tool(it).is_some())
        };
        let outer = top
            .clone()
            .or_else(of_another_tool)
            .filter(|it| *it != own && own.starts_with(it));
        let clone = top.as_ref().and_then(|_| LocalClone::open(folder).ok());
        let mut around = Self {
            name: String::new(),
            repository: Git::origin_of(folder)
                .as_deref()
                .and_then(Repository::of_remote),
            refusal: clone
                .as_ref()
                .and_then(|it| it.git.refuse_part_of_history().err()),
            clone,
            is_top_of_clone: top.as_ref() == Some(&own),
            found: Found::default(),
            way_up: String::new(),
        };
        around.search(&own, &own);
        // Notes that were put there before the settings are what the site is for.
        let has_own_notes = !around.found.is_empty()
            || (has_content(folder) && !folder.join("config.toml").exists());
        if let Some(outer) = outer.filter(|_| !has_own_notes) {
            around.search(&outer, &own);
        }
        around
    }

    fn search(&mut self, place: &Path, site: &Path) {
        let of_folder = place.file_name().unwrap_or_default().to_string_lossy();
        self.name = self
            .repository
            .as_ref()
            .map_or(&*of_folder, Repository::name)
            .to_owned();
        let tags = self.clone.as_ref().map_or(&[][..], |it| &it.tags);
        let inner = site.strip_prefix(place).unwrap_or(site);
        self.found = discover::notes_in(place, &inner.join("content"), &self.name, &Tags::of(tags));
        self.way_up = "../".repeat(inner.iter().count());
    }

    /// A shallow clone may have fetched none.
    pub fn may_have_tags(&self) -> bool {
        self.refusal.is_some() || self.clone.as_ref().is_some_and(|it| !it.tags.is_empty())
    }

    /// The values of each setting, from the site's folder.
    pub fn places(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let from_site = |paths: &[String]| {
            paths
                .iter()
                .map(|it| [&self.way_up, it.as_str()].concat())
                .collect()
        };
        let places = self.found.settings.places().into_iter();
        places
            .filter(|(_, paths)| !paths.is_empty())
            .map(move |(key, paths)| (key, from_site(paths)))
    }
}

pub fn has_content(folder: &Path) -> bool {
    std::fs::read_dir(folder.join("content")).is_ok_and(|mut entries| entries.next().is_some())
}

/// The name of the file. Hugo, Zola and others have a `config.toml` too, or at least a `content/`.
pub fn settings_of_another_tool(folder: &Path) -> Option<&'static str> {
    let Some(file) = File::at(folder, "config.toml") else {
        let others = ["hugo.toml", "hugo.yaml", "hugo.json", "zola.toml"];
        return others.into_iter().find(|name| folder.join(name).is_file());
    };
    let text = source::read_start(&file);
    let is_ours = text.starts_with(OPENING)
        || text.contains("projects.")
        || config::from_toml::<Config>(&text).is_ok();
    (!is_ours).then_some("config.toml")
}
