//! Parts the sections of a monorepo's folder into its packages.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{NoteId, NoteInput, Owner};
use crate::model::notes::{Facts, Section};
use crate::model::text::{last_part, pattern};
use crate::model::version::Version;

/// The sections that make one project.
pub struct Package {
    /// `None` for the folder's own.
    pub name: Option<String>,
    pub sections: Vec<(NoteId, Section)>,
}

/// The sections of some notes, each with the package that its tag or else its folder names.
pub fn sections_of(notes: &[(NoteId, &NoteInput)]) -> Vec<(NoteId, Section)> {
    let mut sections = Vec::new();
    let note_count = notes
        .iter()
        .filter(|(_, it)| it.content.records.is_none() && it.owner == Owner::ByFolder)
        .count();
    for &(id, note) in notes.iter().filter(|(_, it)| !it.content.is_from_tags) {
        // The folder of the one changelog that settings name is only where it lies.
        let is_read_in_place = note_count == 1 && note.inner == note.name;
        let folder = match &note.owner {
            Owner::Package(name) => Some(name.as_str()),
            Owner::ByFolder if note.is_changelog && !is_read_in_place => {
                package_folder(&note.inner)
            }
            Owner::ByFolder | Owner::Project => None,
        };
        for section in &note.content.sections {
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

/// In a monorepo, `cart/CHANGELOG.md` is the changelog of the package `cart`. A folder named for a version, or for
/// what it holds, is none.
fn package_folder(changelog: &str) -> Option<&str> {
    let folder = changelog.rsplit('/').nth(1)?;
    let is_version_or_hidden = pattern!(
        r"(?i)[0-9]\.[0-9]|^v?[0-9]|^\.|^(docs?|documentation|src|source|en|build|_?pages|www|about|debian|notes|changelogs?|changes|releases?|release[-_]?notes|old|archived?)$"
    )
    .is_match(folder);
    if is_version_or_hidden {
        None
    } else {
        Some(folder)
    }
}

/// By name, the folder's own first. `own_names` are those of the folder, its repository and its title.
///
/// A package's name alone decides where its tags go, so that no later release moves them.
pub fn split(own_names: &[&str], mut sections: Vec<(NoteId, Section)>) -> Vec<Package> {
    let is_own = |package: &str| own_names.iter().any(|own| is_same_name(package, own));
    name_other_products(&mut sections, is_own);
    // "Shop-1.1" is no package where other headings say "Shop 1.2".
    let unpackaged = sections
        .iter()
        .filter(|(_, section)| section.package.is_none());
    let products: BTreeSet<_> = unpackaged
        .map(|(_, section)| section.product.clone())
        .collect();
    let is_own = |package: &str| is_own(package) || products.contains(&package.to_lowercase());
    let mut by_name: BTreeMap<Option<String>, Vec<_>> = BTreeMap::new();
    for (note, section) in sections {
        let name = section.package.clone().filter(|package| !is_own(package));
        by_name.entry(name).or_default().push((note, section));
    }
    by_name
        .into_iter()
        .map(|(name, sections)| Package { name, sections })
        .collect()
}

/// `shop` is the package of the folders `Shop` and `acme-shop`, and `@acme/shop` that of `shop`.
fn is_same_name(package: &str, own: &str) -> bool {
    let [package, own] = [package, own].map(|name| name.to_lowercase().replace(['_', ' '], "-"));
    (package.starts_with('@') && last_part(&package) == own)
        || package == own
        || own.ends_with(&format!("-{package}"))
}

/// Gives a package to the sections whose heading names another product, as "shop-themes 37.1" among "shop 1.8.1".
fn name_other_products(sections: &mut [(NoteId, Section)], is_own: impl Fn(&str) -> bool) {
    let mut by_product: BTreeMap<&str, Vec<&Section>> = BTreeMap::new();
    for (_, section) in sections
        .iter()
        .filter(|(_, section)| section.package.is_none())
    {
        by_product
            .entry(&section.product)
            .or_default()
            .push(section);
    }
    let by_claim = |&(name, sections): &(&&str, &Vec<&Section>)| {
        (
            is_own(name),
            name.is_empty(),
            sections.len(),
            Reverse(name.len()),
        )
    };
    let Some((main, own)) = by_product.iter().max_by_key(by_claim) else {
        return;
    };
    let own: BTreeMap<_, _> = own
        .iter()
        .map(|section| (&section.version, &section.facts))
        .collect();
    let extends_own_name = |name: &str| {
        name.match_indices(['-', '_'])
            .any(|(at, _)| name[..at] == **main || is_own(&name[..at]))
    };
    let mut others = BTreeSet::new();
    for (&name, theirs) in &by_product {
        if name != *main
            && !is_own(name)
            && may_be_product(name)
            && (extends_own_name(name) || has_own_numbering(name, theirs, &own))
        {
            others.insert(name.to_owned());
        }
    }
    for (_, section) in sections {
        if section.package.is_none() && others.contains(&section.product) {
            section.package = Some(section.product.replace(' ', "-"));
        }
    }
}

/// "Hotfix 1.2.1" says what kind of release it is.
fn may_be_product(words: &str) -> bool {
    let kinds = pattern!(
        r"\b((hot|bug)?-?fix(es)?|patch|security|stable|major|minor|final|beta|alpha|pre|initial|first|update|new|in|for|of|lts|maintenance)\b"
    );
    !words.is_empty() && !kinds.is_match(words)
}

/// Whether a product uses one of the project's versions on another day or, if it is named like a package, has a
/// higher version on an earlier day. A product that was only renamed does neither.
fn has_own_numbering(name: &str, theirs: &[&Section], own: &BTreeMap<&Version, &Facts>) -> bool {
    theirs.iter().any(|Section { version, facts, .. }| {
        let is_twin = own
            .get(version)
            .is_some_and(|twin| twin.came_after(facts) || facts.came_after(twin));
        let is_out_of_step = own
            .range::<&Version, _>(..version)
            .next_back()
            .is_some_and(|(_, lower)| lower.came_after(facts));
        is_twin || (is_out_of_step && name.contains(['-', '_', '/', '@']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::catalog;
    use crate::model::testing::check_rule;

    #[test]
    fn a_changelog_names_its_folder_as_a_package() {
        let leaves = ["CHANGELOG.md", "v2/CHANGELOG.md", "shop-1.2/NEWS.md"];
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
            ("## cart@1.0.0\n## cart@1.1.0", "shop/cart"),
            (
                "## Shop 1.1.0 (2024-02-01)\n## shop-themes 37.1 (2024-01-01)",
                "shop shop/shop-themes",
            ),
            (
                "## Shop 2.0.0 (2024-02-01)\n## Store 1.0.0 (2024-01-01)",
                "shop",
            ),
            (
                "## Shop 1.1.0 (2024-02-01)\n## Hotfix 1.0.1 (2024-03-01)",
                "shop",
            ),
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
