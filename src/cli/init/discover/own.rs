//! Chooses the notes of the project itself: the best source, and each that completes it.

use std::cmp::Reverse;

use super::candidates::{Candidate, Standing};
use super::{Found, Tags};
use crate::model::text::{and_list, pattern};
use crate::read::format;

/// `is_in_packages` says whether the changelogs of packages have the releases of the whole repository.
pub fn choose<'a>(
    candidates: &'a [Candidate],
    is_in_packages: bool,
    name: &str,
    tags: &Tags,
    found: &mut Found,
) -> Vec<&'a Candidate> {
    let mut best_first: Vec<_> = candidates.iter().collect();
    best_first.sort_by_cached_key(|it| {
        let merit = tags.count(it, |_| true) + it.releases.len() + it.dated_releases();
        (
            it.newest().is_none(),
            it.standing.max(Standing::Named),
            it.standing == Standing::Unnamed && !shows_itself(it, tags),
            Reverse(merit),
            it.standing,
            it.path.len(),
        )
    });
    let mut chosen: Vec<&Candidate> = Vec::new();
    for &candidate in &best_first {
        let is_needless = is_in_packages && candidate.standing >= Standing::Unnamed;
        let needless =
            is_needless.then(|| "the packages' changelogs already cover the releases".to_owned());
        match objection(candidate, &chosen, name, tags).or(needless) {
            None => chosen.push(candidate),
            // Many a page of a manual names one version.
            Some(_)
                if candidate.standing == Standing::Unnamed
                    && candidate.releases.len() < 2
                    && !candidate.is_named_as_notes() => {}
            Some(reason) => found.pass_over(candidate, reason),
        }
    }
    found.has_releases = !chosen.is_empty();
    // A changelog that gives no release yet is still the one to read, and a build will say what is wrong with it.
    let is_the_changelog =
        |it: &&Candidate| it.standing == Standing::Top && format::is_changelog(&it.path);
    if chosen.is_empty()
        && tags.all.is_empty()
        && let Some(only) = best_first.into_iter().find(is_the_changelog)
    {
        found.passed_over.retain(|(path, _)| *path != only.path);
        found.settings.notes.push(only.path.clone());
    }
    found
        .settings
        .notes
        .extend(chosen.iter().map(|it| it.path.clone()));
    found.settings.notes.sort();
    chosen
}

fn objection(
    candidate: &Candidate,
    chosen: &[&Candidate],
    name: &str,
    tags: &Tags,
) -> Option<String> {
    let is_linked_archive = chosen.iter().any(|it| {
        candidate.files.iter().any(|file| it.links.contains(file))
            && candidate.newest() <= it.versions().min()
    });
    let reason = match candidate.standing {
        _ if candidate.releases.is_empty() => "no release was found there",
        _ if candidate.newest().is_none() && !(chosen.is_empty() && tags.all.is_empty()) => {
            "its headings are dates, but this project's releases have version numbers"
        }
        Standing::Packager if !chosen.is_empty() => {
            "it is a packaging changelog, and the project has its own release notes"
        }
        Standing::Unnamed if !is_linked_archive && !shows_itself(candidate, tags) => {
            "its versions could not be matched to this project's releases"
        }
        Standing::Unnamed
            if !is_linked_archive
                && !chosen.is_empty()
                && is_of_something_else(&candidate.files[0], name) =>
        {
            "its release notes are about another product"
        }
        _ => return lacks_news(candidate, chosen, tags),
    };
    Some(reason.into())
}

/// Text alone makes notes of a file that has several releases, and calls them so or dates them. Where the repository has
/// tags, most of them must have one.
fn shows_itself(candidate: &Candidate, tags: &Tags) -> bool {
    let is_most = |count: usize| count * 2 > candidate.releases.len();
    let has_several = candidate.releases.len() > 1
        && (candidate.has_heading_of_notes || is_most(candidate.dated_releases()));
    (has_several || candidate.is_named_as_notes())
        && (tags.all.is_empty() || is_most(tags.count(candidate, |_| true)))
}

/// `Pro-Changes.md`, and a changelog in a folder of code.
fn is_of_something_else(path: &str, name: &str) -> bool {
    let prefix = pattern!(
        r"(?i)(?:^|/)(\pL[^/]*?)[-_./ ](?:change|history|news|rel(?:ease)?[-_ ]?notes)[^/]*$"
    )
    .captures(path);
    prefix.is_some_and(|found| {
        !found[1].eq_ignore_ascii_case(name) && !format::places::is_documentation(&found[1])
    })
}

/// Why a source adds nothing to those that are chosen. One that tells of the same releases in other words would list
/// them twice, so it has to bring much: mostly other releases, the newest, or dates where no tag gives them.
pub fn lacks_news(candidate: &Candidate, chosen: &[&Candidate], tags: &Tags) -> Option<String> {
    let (mut new, mut dated, mut repeated, mut retold) = (0, 0, 0, 0);
    for (release, own) in &candidate.releases {
        let known: Vec<_> = chosen
            .iter()
            .filter_map(|it| it.releases.get(release))
            .collect();
        new += usize::from(known.is_empty());
        dated += usize::from(
            !known.is_empty() && own.date.is_some() && known.iter().all(|it| it.date.is_none()),
        );
        if known
            .iter()
            .any(|it| !own.changes.is_empty() && own.changes.is_subset(&it.changes))
        {
            repeated += 1;
        } else if known.iter().any(|it| own.shares_a_change(it)) {
            retold += 1;
        }
    }
    let all = candidate.releases.len();
    let is_newest = candidate.newest() > chosen.iter().filter_map(|it| it.newest()).max();
    let brings_much = new * 2 > all
        || (dated * 2 > all && tags.all.is_empty())
        || (is_newest && candidate.standing != Standing::Unnamed);
    // What is repeated word for word is listed once.
    let is_harmless = new > 0
        && retold == 0
        && (repeated + new == all || candidate.standing != Standing::Unnamed);
    if brings_much || is_harmless {
        return None;
    }
    let shares = |it: &&&Candidate| {
        it.releases
            .keys()
            .any(|release| candidate.releases.contains_key(release))
    };
    let others: Vec<_> = chosen
        .iter()
        .filter(shares)
        .map(|it| it.path.as_str())
        .collect();
    Some(format!(
        "{} of its releases are already in {}",
        if new == 0 { "all" } else { "most" },
        and_list(&others)
    ))
}
