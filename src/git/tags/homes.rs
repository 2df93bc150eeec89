//! Sorts tags into projects, by the names before their versions.

use std::collections::{BTreeMap, BTreeSet};

use super::Named;
use crate::git::Folder;
use crate::link::ProjectId;
use crate::model::text::{last_part, pattern, plain_name};

/// The project that some tags go to.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    /// `None` for the folder's own.
    pub package: Option<String>,
    /// `None` where the notes do not have it.
    pub project: Option<ProjectId>,
    pub prefixes: Vec<Option<String>>,
}

type Groups<'a> = BTreeMap<Option<String>, Vec<&'a Named<'a>>>;

/// In the order of the packages. The tags of anything else are left out.
pub fn of<'a>(named: &'a [Named], folder: &Folder) -> Vec<(Home, Vec<&'a Named<'a>>)> {
    let mut groups = Groups::new();
    for it in named {
        groups.entry(it.prefix.clone()).or_default().push(it);
    }
    let mut homes = Vec::new();
    for &project in &folder.projects {
        if let Some(package) = &folder.archive[project].package {
            let prefixes = prefixes_of_package(package, &groups, folder);
            homes.push(take(
                Some(package.clone()),
                Some(project),
                prefixes,
                &mut groups,
            ));
        }
    }
    // Where every tag has the same prefix, that is the product's name.
    let has_one_prefix = named.iter().all(|it| it.prefix == named[0].prefix);
    let is_own = |prefix: &&Option<String>| {
        has_one_prefix
            || prefix
                .as_ref()
                .is_none_or(|it| names_the_folder(it, folder))
    };
    let mut own: Vec<_> = groups.keys().filter(is_own).cloned().collect();
    let project = folder
        .projects
        .iter()
        .copied()
        .find(|&id| folder.archive[id].package.is_none());
    own.extend(former_names(&own, project, &groups, folder));
    let without_tags: Vec<_> = (0..homes.len())
        .filter(|&at| homes[at].1.is_empty())
        .collect();
    match (project, &without_tags[..]) {
        (Some(_), _) => homes.push(take(None, project, own, &mut groups)),
        (None, [_]) if homes.len() == 1 => {
            homes[0] = take(
                homes[0].0.package.clone(),
                homes[0].0.project,
                own,
                &mut groups,
            );
        }
        // Beside tags of the whole repository, the others are mostly Go's for its inner modules.
        (None, []) if !own.is_empty() => homes.push(take(None, None, own, &mut groups)),
        (None, _) if homes.is_empty() => {
            for prefix in Vec::from_iter(groups.keys().cloned()) {
                homes.push(take(prefix.clone(), None, vec![prefix], &mut groups));
            }
        }
        (None, _) => {}
    }
    homes.sort_by(|a, b| a.0.cmp(&b.0));
    homes
}

fn take<'a>(
    package: Option<String>,
    project: Option<ProjectId>,
    prefixes: Vec<Option<String>>,
    groups: &mut Groups<'a>,
) -> (Home, Vec<&'a Named<'a>>) {
    let tags = prefixes
        .iter()
        .filter_map(|it| groups.remove(it))
        .flatten()
        .collect();
    (
        Home {
            package,
            project,
            prefixes,
        },
        tags,
    )
}

/// Those that spell its name, as `@shop/cart` and `shop_cart` do that of `shop-cart`. Failing that, those with the same
/// last part, unless they are another's.
fn prefixes_of_package(package: &str, groups: &Groups, folder: &Folder) -> Vec<Option<String>> {
    let named = |is_meant: &dyn Fn(&str) -> bool| -> Vec<_> {
        groups
            .keys()
            .filter(|it| it.as_deref().is_some_and(is_meant))
            .cloned()
            .collect()
    };
    let same = named(&|prefix| plain_name(prefix) == plain_name(package));
    if !same.is_empty() {
        return same;
    }
    let is_anothers = |prefix: &str| {
        let mut packages = folder
            .projects
            .iter()
            .filter_map(|&id| folder.archive[id].package.as_deref());
        names_the_folder(prefix, folder) || packages.any(|it| plain_name(it) == plain_name(prefix))
    };
    named(&|prefix| {
        plain_name(last_part(prefix)) == plain_name(last_part(package)) && !is_anothers(prefix)
    })
}

/// `shop`, `@acme/shop`, `rel/shop`, and Maven's `shop-parent` and `parent`.
fn names_the_folder(prefix: &str, folder: &Folder) -> bool {
    let decoration =
        pattern!(r"(?i)^(@[^/]+|rel|releases?|tags?|packages)/|(^|-)(parent|root|project|pom)$");
    let name = plain_name(&decoration.replace_all(prefix, ""));
    name.is_empty()
        || folder
            .own_names()
            .any(|own| [&name, &plain_name(prefix)].contains(&&plain_name(own)))
}

/// The other prefixes that mostly tag the releases of the notes which have no tag yet.
fn former_names(
    own: &[Option<String>],
    project: Option<ProjectId>,
    groups: &Groups,
    folder: &Folder,
) -> Vec<Option<String>> {
    let own_tags = own.iter().flat_map(|it| &groups[it]);
    let releases = own_tags.filter_map(|it| folder.release(project, &it.version));
    let mut taken: BTreeSet<_> = releases.map(|it| &it.version).collect();
    // The other versions of a heading may be those of other packages.
    taken.extend(folder.shared_headings(project).into_iter().flatten());
    let fills_a_gap = |tag: &&&Named| {
        let release = folder.release(project, &tag.version);
        release.is_some_and(|it| !taken.contains(&it.version) && tag.agrees_with(it) != Some(false))
    };
    let is_former_name = |tags: &[&Named]| {
        let finals = || tags.iter().filter(|it| !it.version.is_prerelease());
        finals().filter(fills_a_gap).count() * 2 > finals().count()
    };
    let others = groups
        .iter()
        .filter(|(prefix, tags)| !own.contains(prefix) && is_former_name(tags));
    others.map(|(prefix, _)| prefix.clone()).collect()
}
