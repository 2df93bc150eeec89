//! Parts the sections of a monorepo's folder into its packages.

use std::collections::{BTreeMap, BTreeSet};

use super::{NoteId, NoteInput};
use crate::notes::{Drafts, Section};
use crate::text::pattern;

/// The sections that make one project.
pub struct Package {
    /// `None` for the folder's own.
    pub name: Option<String>,
    pub sections: Vec<(NoteId, Section)>,
}

/// The sections that are shown, each with the package that its tag or else its folder names.
pub fn sections_of(notes: &[(NoteId, &NoteInput)], drafts: Drafts) -> Vec<(NoteId, Section)> {
    let mut sections = Vec::new();
    for &(id, note) in notes {
        let folder = package_folder(&note.inner);
        for section in note.content.shown_sections(drafts) {
            let package = section.package.as_deref().or(folder).map(String::from);
            sections.push((
                id,
                Section {
                    package,
                    ..section.clone()
                },
            ));
        }
    }
    sections
}

/// In a monorepo, `cart/CHANGELOG.md` is the changelog of the package `cart`. A folder named for a version is none.
fn package_folder(note: &str) -> Option<&str> {
    let found =
        pattern!(r"(?i)([^/]+)/(changelog|changes|history|news|releases)\.\w+$").captures(note)?;
    let folder = found.get(1)?.as_str();
    let is_version_or_hidden = pattern!(r"[0-9]\.[0-9]|^v?[0-9]|^\.").is_match(folder);
    if is_version_or_hidden {
        None
    } else {
        Some(folder)
    }
}

/// By name, the folder's own first.
pub fn split(folder: &str, sections: Vec<(NoteId, Section)>) -> Vec<Package> {
    let mut by_name: BTreeMap<Option<String>, Vec<_>> = BTreeMap::new();
    for (note, section) in sections {
        let name = match &section.package {
            Some(package) if !names_the_folder(package, folder) => Some(package.clone()),
            _ => None,
        };
        by_name.entry(name).or_default().push((note, section));
    }
    let packages: Vec<_> = by_name
        .into_iter()
        .map(|(name, sections)| Package { name, sections })
        .collect();
    if is_only_a_prefix(&packages) {
        let sections = packages
            .into_iter()
            .flat_map(|package| package.sections)
            .collect();
        return vec![Package {
            name: None,
            sections,
        }];
    }
    packages
}

fn names_the_folder(package: &str, folder: &str) -> bool {
    package.eq_ignore_ascii_case(folder) || folder.ends_with(&format!("-{package}"))
}

/// A single name is only a prefix of the project's tags, unless a version stands both with it and without.
fn is_only_a_prefix(packages: &[Package]) -> bool {
    let sections = packages.iter().flat_map(|package| &package.sections);
    let versions: Vec<_> = sections
        .map(|(_, section)| &section.version)
        .filter(|version| version.is_numbered())
        .collect();
    let has_twins = packages.len() > 1 && BTreeSet::from_iter(&versions).len() < versions.len();
    packages
        .iter()
        .filter(|package| package.name.is_some())
        .count()
        == 1
        && !has_twins
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::testing::catalog;
    use crate::testing::check_rule;

    #[test]
    fn a_changelog_names_its_folder_as_a_package() {
        let leaves = [
            "CHANGELOG.md",
            "cart/1.0.0.md",
            "v2/CHANGELOG.md",
            "shop-1.2/NEWS.md",
        ];
        check_rule(
            |note| package_folder(note) == Some("cart"),
            &["cart/CHANGELOG.md", "packages/cart/news.txt"],
            &[],
        );
        check_rule(|note| package_folder(note).is_some(), &[], &leaves);
    }

    #[test]
    fn packages_are_projects_of_their_own() {
        for (changelog, expected) in [
            ("## cart@1.0.0\n## till@1.0.0", "shop/cart shop/till"),
            ("## cart@1.0.0\n## cart@1.1.0", "shop"),
            ("## shop@1.0.0\n## cart@1.0.0", "shop shop/cart"),
        ] {
            let names: Vec<_> = catalog(changelog)
                .projects
                .rows()
                .iter()
                .map(|it| it.name.clone())
                .collect();
            assert_eq!(names.join(" "), expected, "{changelog}");
        }
    }
}
