//! `config.toml` and `project.toml`. Every key has a default, and an unknown key is an error.

mod date;
pub mod filter;
mod values;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::date::Day;
pub use self::date::WrittenDate;
pub use self::values::{BaseUrl, Colour, Extra, Tracker};
use crate::model::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::model::reference::{Forge, Repository};
use crate::model::text::{line_at, pattern};
use crate::model::version::{Scheme, StreamNumbers};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(deserialize_with = "filter::one_line")]
    pub title: Option<String>,
    #[serde(deserialize_with = "filter::printable")]
    pub description: Option<String>,
    pub base_url: BaseUrl,
    #[serde(deserialize_with = "filter::one_line")]
    pub language: Option<String>,
    pub output: Option<String>,
    pub theme: Option<String>,
    pub logo: Option<String>,
    pub logo_dark: Option<String>,
    pub accent: Option<Colour>,
    pub navigation: Vec<MenuLink>,
    pub footer: Vec<MenuLink>,
    pub group_issues: bool,
    /// Files that are published although no note links to them, relative to `content/`.
    pub attachments: Vec<String>,
    pub public_tracker: Option<bool>,
    pub repository: Option<Repository>,
    pub forge: Option<Forge>,
    pub versions: Option<Scheme>,
    pub stream_numbers: Option<StreamNumbers>,
    pub trackers: Vec<Tracker>,
    #[serde(deserialize_with = "filter::one_line")]
    pub aliases: BTreeMap<String, String>,
    #[serde(deserialize_with = "filter::one_line")]
    pub projects: BTreeMap<String, ProjectConfig>,
    #[serde(deserialize_with = "filter::printable")]
    pub extra: Extra,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MenuLink {
    #[serde(deserialize_with = "filter::one_line")]
    pub title: String,
    #[serde(deserialize_with = "filter::one_line")]
    pub url: String,
}

/// A `project.toml`, or a `[projects.NAME]` table of `config.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectConfig {
    #[serde(deserialize_with = "filter::one_line")]
    pub title: Option<String>,
    #[serde(deserialize_with = "filter::printable")]
    pub summary: Option<String>,
    pub repository: Option<Repository>,
    pub forge: Option<Forge>,
    pub versions: Option<Scheme>,
    pub stream_numbers: Option<StreamNumbers>,
    /// Files and folders outside `content/` that hold notes, relative to the site's root.
    pub notes: Vec<String>,
    /// The same, for the notes of packages, which have the names in their manifests.
    pub package_notes: Vec<String>,
    /// The same, for packages that are released together, and so are components of one release.
    pub component_notes: Vec<String>,
    /// Folders with a file for each change.
    pub fragments: Vec<String>,
    /// Files that are published although no note links to them, relative to the project's folder.
    pub attachments: Vec<String>,
    /// Whether an export that cannot show security levels holds no issue that has one.
    pub public_tracker: Option<bool>,
    /// Whether a tag with no notes lists its pull requests and commits.
    pub changes_from_git: Option<bool>,
    /// Whether `import git` brings the notes that only tags have.
    pub notes_from_git: Option<bool>,
    pub trackers: Vec<Tracker>,
    /// From a component's name as written to the name that the site uses.
    #[serde(deserialize_with = "filter::one_line")]
    pub aliases: BTreeMap<String, String>,
    /// From a backport's issue or pull request to its original's.
    #[serde(deserialize_with = "filter::one_line")]
    pub backports: BTreeMap<String, String>,
    /// From the name of a bundled part to the project that it is.
    #[serde(deserialize_with = "filter::one_line")]
    pub bundles: BTreeMap<String, String>,
    /// The names that advisories call the project by, besides its own.
    pub packages: Vec<String>,
    /// By the name of a stream.
    pub support: BTreeMap<String, Support>,
    pub upgrade_through: Option<UpgradeThrough>,
    pub known_issues: Vec<DeclaredIssue>,
    #[serde(deserialize_with = "filter::printable")]
    pub extra: Extra,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Support {
    pub ends: Day,
}

/// What an upgrade may not pass over.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UpgradeThrough {
    Streams,
    Majors,
}

/// A regression or a known issue that the settings list.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeclaredIssue {
    #[serde(deserialize_with = "filter::one_line")]
    pub text: String,
    #[serde(deserialize_with = "filter::one_line")]
    pub introduced_in: String,
    #[serde(default)]
    pub fixed_in: Vec<String>,
    /// The key of the issue or the pull request that ends it.
    #[serde(default, deserialize_with = "filter::one_line")]
    pub issue: Option<String>,
}

/// Each of its fields is filtered as it is read.
impl filter::HasText for ProjectConfig {
    fn map_text(self, _: fn(&str) -> String) -> Self {
        self
    }
}

impl ProjectConfig {
    /// What each setting for notes outside `content/` names, with its key.
    pub fn places(&self) -> [(&'static str, &[String]); 4] {
        [
            ("notes", &self.notes),
            ("package_notes", &self.package_notes),
            ("component_notes", &self.component_notes),
            ("fragments", &self.fragments),
        ]
    }

    pub fn names_a_place(&self) -> bool {
        self.places().iter().any(|(_, paths)| !paths.is_empty())
    }
}

impl Config {
    pub fn theme(&self) -> &str {
        self.theme.as_deref().unwrap_or("default")
    }

    pub fn output(&self) -> &str {
        self.output.as_deref().unwrap_or("public")
    }

    /// The settings of a project: its own file, then its table here, then the site's.
    pub fn project(&self, name: &str, own: ProjectConfig) -> ProjectConfig {
        let table = self.projects.get(name).cloned().unwrap_or_default();
        ProjectConfig {
            title: own.title.or(table.title),
            summary: own.summary.or(table.summary),
            repository: own
                .repository
                .or(table.repository)
                .or_else(|| self.repository.clone()),
            forge: own.forge.or(table.forge).or(self.forge),
            versions: own.versions.or(table.versions).or(self.versions),
            stream_numbers: own
                .stream_numbers
                .or(table.stream_numbers)
                .or(self.stream_numbers),
            notes: [own.notes, table.notes].concat(),
            package_notes: [own.package_notes, table.package_notes].concat(),
            component_notes: [own.component_notes, table.component_notes].concat(),
            fragments: [own.fragments, table.fragments].concat(),
            notes_from_git: own.notes_from_git.or(table.notes_from_git),
            attachments: [own.attachments, table.attachments].concat(),
            public_tracker: own
                .public_tracker
                .or(table.public_tracker)
                .or(self.public_tracker),
            changes_from_git: own.changes_from_git.or(table.changes_from_git),
            trackers: [own.trackers, table.trackers, self.trackers.clone()].concat(),
            aliases: self
                .aliases
                .clone()
                .into_iter()
                .chain(table.aliases)
                .chain(own.aliases)
                .collect(),
            backports: table.backports.into_iter().chain(own.backports).collect(),
            bundles: table.bundles.into_iter().chain(own.bundles).collect(),
            packages: [own.packages, table.packages].concat(),
            support: table.support.into_iter().chain(own.support).collect(),
            upgrade_through: own.upgrade_through.or(table.upgrade_through),
            known_issues: [own.known_issues, table.known_issues].concat(),
            extra: table.extra.into_iter().chain(own.extra).collect(),
        }
    }
}

/// Differs whenever settings do, also where `==` would not, as with the letter case of a repository.
pub fn fingerprint(settings: &impl std::fmt::Debug) -> u64 {
    xxhash_rust::xxh3::xxh3_64(format!("{settings:?}").as_bytes())
}

/// Reads TOML. An error has its line, and leaves naming the file to the caller.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let message = error.message();
        let diagnostic = match pattern!(r"^unknown field `(.*?)`, expected (?:one of )?(.*)")
            .captures(message)
        {
            Some(found) => {
                let hint = did_you_mean(&found[1], found[2].split('`').skip(1).step_by(2));
                let remedy = place_of_key(&found[1], text)
                    .unwrap_or_else(|| format!("{hint}the valid keys here are {}", &found[2]));
                Diagnostic::error(format!("unknown key `{}`", &found[1]), remedy)
            }
            None if message.starts_with("duplicate key") => Diagnostic::error(
                "this key or table is set twice",
                "edit the earlier line that sets this key or table; \
                 after a line such as `projects.main.notes = …`, \
                 write that project's other keys in the same dotted form",
            ),
            None if message.ends_with("expected a string") => {
                Diagnostic::error(message, "put the value in quotes")
            }
            None => Diagnostic::error(
                message,
                "correct this line; TOML is written as key = \"value\"",
            ),
        };
        diagnostic.on_line(error.span().map_or(1, |span| line_at(text, span.start)))
    })
}

/// Where a key belongs that is right, but stands in the wrong table or file.
fn place_of_key(key: &str, text: &str) -> Option<String> {
    if key.parse::<u64>().is_ok() {
        return Some("put the version in quotes, as in [support.\"1.28\"]".into());
    }
    if has_key::<Config>(key) {
        return Some(format!(
            "`{key}` belongs at the top of config.toml, above the first line in [brackets]"
        ));
    }
    if has_key::<ProjectConfig>(key) {
        let named = pattern!(r#"(?m)^\[?projects\.([\w-]+|"[^"]*")"#).captures(text);
        let name = named.as_ref().map_or("main", |found| &found[1]);
        return Some(format!(
            "`{key}` is a project setting: in config.toml, \
             write `projects.{name}.{key} = …` or put the key under [projects.{name}]"
        ));
    }
    None
}

fn has_key<T: DeserializeOwned>(key: &str) -> bool {
    let trial = serde_json::from_value::<T>(serde_json::json!({ key: null }));
    !trial.is_err_and(|error| error.to_string().starts_with("unknown field"))
}
