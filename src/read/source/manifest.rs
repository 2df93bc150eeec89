//! What the manifest of a package says: its name, whether it is private, and how its versions are ordered.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde_json::Value;

use crate::model::text::{one_line, pattern};
use crate::model::version::Scheme;

/// A folder with one of these is a package. One that begins with a dot is an extension, after the package's name.
const MANIFESTS: [(&str, Option<Scheme>); 24] = [
    ("package.json", Some(Scheme::Semver)),
    ("Cargo.toml", Some(Scheme::Semver)),
    ("pyproject.toml", Some(Scheme::Pep440)),
    ("setup.py", Some(Scheme::Pep440)),
    ("go.mod", Some(Scheme::Semver)),
    ("pom.xml", Some(Scheme::Maven)),
    ("build.gradle", Some(Scheme::Maven)),
    ("build.gradle.kts", Some(Scheme::Maven)),
    ("composer.json", Some(Scheme::Semver)),
    ("pubspec.yaml", Some(Scheme::Semver)),
    ("mix.exs", Some(Scheme::Semver)),
    (".gemspec", Some(Scheme::Rubygems)),
    ("Gemfile", Some(Scheme::Rubygems)),
    ("deno.json", None),
    ("Chart.yaml", None),
    ("Project.toml", None),
    ("Package.swift", None),
    ("DESCRIPTION", None),
    ("dist.ini", None),
    (".cabal", None),
    (".csproj", None),
    (".fsproj", None),
    (".opam", None),
    (".podspec", None),
];

pub struct Manifest {
    /// That of its folder, where the manifest is a program or gives none.
    pub name: String,
    pub is_private: bool,
}

impl Manifest {
    /// Of several, the one that is public and has the folder's name counts, since the others are there for tools.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let own_name = folder.file_name()?.to_string_lossy();
        let all = manifests_in(folder).into_iter();
        let all = all.map(|(file, kind, _)| (Self::read(folder, &file, kind, &own_name), kind));
        // A Gemfile says nothing of its package.
        let best =
            all.min_by_key(|(it, kind)| (*kind == "Gemfile", it.is_private, it.name != own_name));
        best.map(|(manifest, _)| manifest)
    }

    fn read(folder: &Path, file: &str, kind: &str, name_of_folder: &str) -> Self {
        let text = fs::read_to_string(folder.join(file)).unwrap_or_default();
        let text = text.trim_start_matches('\u{feff}');
        let fields: Value = match kind.rsplit('.').next() {
            Some("json") => serde_json::from_str(text).unwrap_or_default(),
            Some("toml") => toml::from_str(text).unwrap_or_default(),
            Some("yaml") => serde_saphyr::from_str(text).unwrap_or_default(),
            _ => Value::Null,
        };
        let places = [
            "/name",
            "/package/name",
            "/project/name",
            "/tool/poetry/name",
        ];
        let stated = places.iter().find_map(|it| fields.pointer(it)?.as_str());
        let of_file = file.strip_suffix(kind).filter(|it| !it.is_empty());
        let name = stated.filter(|it| pattern!(r"^[@\w][\w./-]*$").is_match(it));
        // This holds in a manifest with a mistake too.
        let private =
            pattern!(r#"(?m)"private"\s*:\s*true|^publish\s*=\s*false|^publish_to:\s*['"]?none"#);
        Self {
            name: one_line(name.or(of_file).unwrap_or(name_of_folder)).into_owned(),
            is_private: private.is_match(text),
        }
    }
}

/// Remembers which folders are packages. To find out takes a listing, and each file in a folder asks.
#[derive(Default)]
pub struct PackageFolders(HashMap<PathBuf, bool>);

impl PackageFolders {
    pub fn contains(&mut self, folder: &Path) -> bool {
        let known = self.0.entry(folder.into());
        *known.or_insert_with(|| !manifests_in(folder).is_empty())
    }
}

pub fn schemes_in(folder: &Path) -> Vec<Scheme> {
    manifests_in(folder).iter().filter_map(|it| it.2).collect()
}

/// Each file with its row of the table, in the table's order.
fn manifests_in(folder: &Path) -> Vec<(String, &'static str, Option<Scheme>)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .filter_map(|it| it.file_name().into_string().ok())
        .collect();
    names.sort();
    let with_file = |(kind, scheme): (&'static str, _)| {
        let file = names
            .iter()
            .find(|it| *it == kind || (kind.starts_with('.') && it.ends_with(kind)))?;
        Some((file.clone(), kind, scheme))
    };
    MANIFESTS.into_iter().filter_map(with_file).collect()
}
