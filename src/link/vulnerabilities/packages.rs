//! Decides which package of an advisory is the project.

use super::go;
use crate::link::Project;
use crate::model::notes::{AffectedPackage, Records};
use crate::model::text::pattern;
use crate::model::version::Scheme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// It is the project.
    Whole,
    /// It has the project's name in a scope or a group that may be anyone's.
    LastPart,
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

/// How the ecosystems in which these records have the project order its versions.
pub fn schemes_of<'a>(
    project: &Project,
    records: impl Iterator<Item = &'a Records>,
) -> Vec<Scheme> {
    let identity = Identity::of(project, project.package.as_deref());
    let packages = records
        .flat_map(|it| &it.advisories)
        .flat_map(|it| &it.affected);
    let own = packages.filter(|package| identity.likeness(package).is_some());
    let mut schemes: Vec<_> = own.filter_map(|it| scheme_of(&it.ecosystem)).collect();
    schemes.sort_unstable();
    schemes.dedup();
    schemes
}

fn scheme_of(ecosystem: &str) -> Option<Scheme> {
    match ecosystem.split(':').next()? {
        "npm" | "crates.io" | "Go" | "Hex" | "Pub" | "SwiftURL" => Some(Scheme::Semver),
        "PyPI" => Some(Scheme::Pep440),
        "Maven" => Some(Scheme::Maven),
        "RubyGems" => Some(Scheme::Rubygems),
        _ => None,
    }
}

/// What the entries of one package share. Each release of a distribution is an ecosystem of its own, while the major
/// versions of a Go module are one package.
pub fn key_of(package: &AffectedPackage) -> (&str, &str) {
    (&package.ecosystem, go::split_major(&package.name).0)
}

impl Identity {
    /// `package_names` are those that a package of a monorepo goes by.
    pub fn of<'a>(project: &'a Project, package_names: impl IntoIterator<Item = &'a str>) -> Self {
        let is_package = project.package.is_some();
        let repository = project.repository.as_ref().filter(|_| !is_package);
        let own = [project.name.as_str(), &project.title]
            .into_iter()
            .chain(repository.map(|it| it.name()));
        let stated = project.config.packages.iter().filter(|_| !is_package);
        Self {
            stated: stated.map(|name| spelled(name)).collect(),
            names: own.chain(package_names).map(spelled).collect(),
            repository: repository.map(|it| without_scheme(it.url())),
            is_package,
            is_of_a_distribution: project
                .numbering
                .scheme
                .is_some_and(Scheme::is_of_packagers),
        }
    }

    pub fn is_called(&self, name: &str) -> bool {
        let name = spelled(name);
        self.stated.contains(&name) || self.names.contains(&name)
    }

    pub fn likeness(&self, package: &AffectedPackage) -> Option<Likeness> {
        if is_distribution(&package.ecosystem) && !self.is_of_a_distribution {
            return None;
        }
        match &package.repository {
            _ if package.ecosystem == "PyPI" => {
                let mut own = self.stated.iter().chain(&self.names);
                let name = as_in_pypi(&spelled(&package.name));
                own.any(|own| as_in_pypi(own) == name)
                    .then_some(Likeness::Whole)
            }
            _ if !package.name.is_empty() => self.likeness_of_name(&package.name),
            Some(repository) => self.likeness_of_name(&without_scheme(repository.url())),
            None if self.is_package => None,
            None => Some(Likeness::Whole),
        }
    }

    fn likeness_of_name(&self, name: &str) -> Option<Likeness> {
        let whole = spelled(name);
        let (name, _) = go::split_major(&whole);
        if self.is_called(&whole) || self.is_called(name) {
            return Some(Likeness::Whole);
        }
        let Some((home, inner)) = split_import_path(name).filter(|_| !self.is_package) else {
            return self.likeness_in_scope(name);
        };
        let is_own_home = match &self.repository {
            Some(own) if is_on_a_forge(home) => own == home,
            _ => home.rsplit('/').next().is_some_and(|it| self.is_called(it)),
        };
        match inner {
            _ if !is_own_home => None,
            "" => Some(Likeness::Whole),
            _ => Some(Likeness::Module),
        }
    }

    /// Of `@acme/shop`, `acme/shop` or `org.acme:shop`.
    fn likeness_in_scope(&self, name: &str) -> Option<Likeness> {
        let (scope, last) = name.rsplit_once(['/', ':'])?;
        // `@types/shop` describes the package `shop`.
        if !self.names.iter().any(|own| own == last) || scope == "@types" {
            return None;
        }
        let owner = self.repository.as_ref().and_then(|it| it.split('/').nth(1));
        if scope.split(['@', '.']).any(|part| Some(part) == owner) {
            Some(Likeness::Whole)
        } else {
            self.stated.is_empty().then_some(Likeness::LastPart)
        }
    }
}

/// PEP 503 makes one dash of each run of dots, dashes and underscores.
fn as_in_pypi(name: &str) -> String {
    let words = name.split(['-', '.']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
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
pub fn is_distribution(ecosystem: &str) -> bool {
    pattern!(
        r"(?i)^(debian|ubuntu|alpine|alpaquita|red hat|rocky|alma|suse|opensuse|openeuler|mageia|photon|azure linux|wolfi|chainguard|minimos|echo|bellsoft|cleanstart|docker hardened|tuxcare|root|freebsd)"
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
    use crate::link::testing::catalog;
    use crate::model::testing::check_rule;

    #[test]
    fn packages_of_the_project_shop() {
        let shop = Identity::of(&catalog("## 1.0.0").projects.rows()[0], []);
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
                "@fork/shop",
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
