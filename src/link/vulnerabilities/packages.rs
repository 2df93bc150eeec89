//! Decides which package of an advisory is the project.

use crate::link::{Catalog, ProjectId};
use crate::model::notes::AffectedPackage;
use crate::model::text::pattern;
use crate::model::version::Scheme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// It is the project.
    Whole,
    /// It is a Go module in the project's repository, which may be numbered with it.
    Module,
}

/// What a project answers to, all in one spelling.
pub struct Identity {
    /// Those of the setting `packages`.
    stated: Vec<String>,
    names: Vec<String>,
    /// Its repository, without the scheme. A package of a monorepo has none of its own.
    repository: Option<String>,
    is_package: bool,
    is_of_a_distribution: bool,
}

impl Identity {
    pub fn of(id: ProjectId, catalog: &Catalog) -> Self {
        let project = &catalog.projects[id];
        let is_package = project.package.is_some();
        let repository = project.repository.as_ref().filter(|_| !is_package);
        let own = [project.name.as_str(), &project.title]
            .into_iter()
            .chain(repository.map(|it| it.name()));
        let stated = project.config.packages.iter().filter(|_| !is_package);
        Self {
            stated: stated.map(|name| spelled(name)).collect(),
            names: own.chain(catalog.package_names(id)).map(spelled).collect(),
            repository: repository.map(|it| without_scheme(it.url())),
            is_package,
            is_of_a_distribution: matches!(
                project.numbering.scheme,
                Some(Scheme::Debian | Scheme::Rpm)
            ),
        }
    }

    pub fn likeness(&self, package: &AffectedPackage) -> Option<Likeness> {
        if is_distribution(&package.ecosystem) && !self.is_of_a_distribution {
            return None;
        }
        match &package.repository {
            _ if !package.name.is_empty() => self.likeness_of_name(&package.name),
            Some(repository) => self.likeness_of_name(&without_scheme(repository.url())),
            None if self.is_package => None,
            None => Some(Likeness::Whole),
        }
    }

    fn likeness_of_name(&self, name: &str) -> Option<Likeness> {
        let whole = spelled(name);
        let name = pattern!(r"[/.]v[0-9]+$").replace(&whole, "");
        if self.stated.contains(&whole)
            || self
                .stated
                .iter()
                .chain(&self.names)
                .any(|own| *own == name)
        {
            return Some(Likeness::Whole);
        }
        let is_own = |part: &str| self.names.iter().any(|own| own == part);
        let last = name.rsplit(['/', ':']).next().unwrap_or_default();
        let Some((home, inner)) = split_import_path(&name).filter(|_| !self.is_package) else {
            // `@types/shop` describes the package `shop`.
            return Some(Likeness::Whole).filter(|_| is_own(last) && !name.starts_with("@types/"));
        };
        let is_own_home = match &self.repository {
            Some(own) if is_on_a_forge(home) => own == home,
            _ => home.rsplit('/').next().is_some_and(is_own),
        };
        match inner {
            _ if !is_own_home => None,
            "" => Some(Likeness::Whole),
            _ => Some(Likeness::Module),
        }
    }
}

/// `go.etcd.io/etcd/server` is `server` in the repository `go.etcd.io/etcd`. On a forge, an owner comes first.
fn split_import_path(name: &str) -> Option<(&str, &str)> {
    let home = if is_on_a_forge(name) {
        pattern!(r"^[^/]+/[^/]+/[^/]+")
    } else {
        pattern!(r"^[^/@:]+\.[^/]+/(x/)?[^/]+")
    };
    Some(name.split_at(home.find(name)?.end()))
}

fn is_on_a_forge(path: &str) -> bool {
    pattern!(r"^(git(hub|lab|ea|ee)?\.|bitbucket\.|codeberg\.)").is_match(path)
}

/// Their packages have the project's name, and versions and patches of their own.
fn is_distribution(ecosystem: &str) -> bool {
    pattern!(
        r"(?i)^(debian|ubuntu|alpine|alpaquita|red hat|rocky|alma|suse|opensuse|openeuler|mageia|photon|azure linux|wolfi|chainguard|minimos|echo)"
    )
    .is_match(ecosystem)
}

fn spelled(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

fn without_scheme(url: &str) -> String {
    spelled(url.split_once("://").map_or(url, |(_, rest)| rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::Id;
    use crate::link::testing::catalog;
    use crate::model::testing::check_rule;

    #[test]
    fn packages_of_the_project_shop() {
        let shop = Identity::of(ProjectId::new(0), &catalog("## 1.0.0"));
        check_rule(
            |name| shop.likeness_of_name(name) == Some(Likeness::Whole),
            &[
                "Shop",
                "@acme/shop",
                "org.acme:shop",
                "acme.example/shop/v3",
                "github.com/acme/shop",
                "gopkg.in/shop.v2",
            ],
            &[
                "shop-client",
                "@shop/till",
                "@types/shop",
                "acme.example/till",
                "github.com/shop/till",
                "github.com/other/shop",
            ],
        );
        check_rule(
            |name| shop.likeness_of_name(name) == Some(Likeness::Module),
            &["acme.example/shop/server/v3", "github.com/acme/shop/sdk"],
            &["acme.example/till/shop"],
        );
    }
}
