//! Which tags are releases, and of which package. Tags and notes check each other.

mod homes;
mod spelling;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use self::homes::Home;
use crate::git::{Folder, GitTag};
use crate::link::Release;
use crate::model::date::are_close;
use crate::model::history::Tag;
use crate::model::release_name;
use crate::model::version::Version;

/// A tag that names a version.
struct Named<'a> {
    tag: &'a GitTag,
    /// The name before its version.
    prefix: Option<String>,
    version: Version,
}

/// A tag of a project, with the release that the notes have for it.
struct Candidate<'a> {
    named: &'a Named<'a>,
    version: Version,
    release: Option<&'a Release>,
}

/// By package, then in version order.
pub fn releases(tags: &[GitTag], folder: &Folder) -> Vec<Tag> {
    let named: Vec<_> = tags.iter().filter_map(Named::of).collect();
    let mut releases = Vec::new();
    for (home, own) in homes::of(&named, folder) {
        let mut tags = of_one_project(&home, &own, folder);
        mark_other_packages(&mut tags, &home, &named, folder);
        releases.extend(tags);
    }
    releases
}

impl<'a> Named<'a> {
    fn of(tag: &'a GitTag) -> Option<Self> {
        let without_build = || release_name::Tag::parse_known(tag.name.split_once('+')?.0);
        let name = release_name::Tag::parse_known(&tag.name).or_else(without_build)?;
        name.version.is_numbered().then_some(Self {
            tag,
            prefix: name.package,
            version: name.version,
        })
    }

    /// Whether it is of about the day that the notes give a release. `None` if they give none.
    fn agrees_with(&self, release: &Release) -> Option<bool> {
        let (noted, dates) = (release.facts.date?, [self.tag.date, self.tag.commit_date]);
        Some(dates.into_iter().flatten().any(|it| are_close(it, noted)))
    }
}

impl Candidate<'_> {
    fn agrees(&self) -> Option<bool> {
        self.named.agrees_with(self.release?)
    }

    fn is_level_with(&self, other: &Self) -> bool {
        self.version.precedence(&other.version).is_eq()
    }
}

/// In version order.
fn of_one_project(home: &Home, named: &[&Named], folder: &Folder) -> Vec<Tag> {
    let mut candidates = with_releases(home, named, folder);
    let (aliases, strays) = (aliases(&candidates), spelling::strays(&candidates));
    candidates.retain(|it| {
        let name = it.named.tag.name.as_str();
        it.release.is_some()
            || !(spelling::marks_no_release(&it.version)
                || aliases.contains(name)
                || strays.contains(name))
    });
    // Of the tags of one version, the best comes first. Of `1.2` and `1.2.0`, the shorter often moves on with its stream.
    let merit = |it: &Candidate| {
        (
            it.agrees(),
            it.named.prefix.is_some(),
            it.version.numbers().len(),
        )
    };
    candidates.sort_by(|a, b| {
        a.version
            .precedence(&b.version)
            .then(merit(b).cmp(&merit(a)))
    });
    let foreign = foreign_prefixes(&candidates);
    candidates.retain(|it| !foreign.contains(&it.named.prefix));
    candidates.dedup_by(|a, b| a.is_level_with(b));
    let tag = |Candidate {
                   named: Named { tag, .. },
                   version,
                   ..
               }: Candidate| Tag {
        package: home.package.clone(),
        ..Tag::new(&tag.name, version, &tag.commit, tag.date)
    };
    candidates.into_iter().map(tag).collect()
}

/// A build such as `1.2.0+18` stands for the 1.2.0 of the notes, if no other tag can.
fn with_releases<'a>(home: &Home, named: &[&'a Named], folder: &'a Folder) -> Vec<Candidate<'a>> {
    let numbering = folder.numbering_of(home.project);
    let versions: Vec<_> = named
        .iter()
        .map(|it| it.version.read_in(numbering))
        .collect();
    let mut builds: BTreeMap<Version, usize> = BTreeMap::new();
    for version in &versions {
        *builds
            .entry(version.without_build().unwrap_or(version.clone()))
            .or_default() += 1;
    }
    let candidate = |(&named, version): (&&'a Named, Version)| {
        let find = |version: &Version| folder.release(home.project, version);
        let only_build = || {
            version
                .without_build()
                .filter(|it| builds[it] == 1 && find(it).is_some())
        };
        let plain = || Some(spelling::without_word_for_final(&version)?.read_in(numbering));
        let version = match find(&version) {
            Some(_) => version,
            None => only_build().or_else(plain).unwrap_or(version),
        };
        Candidate {
            named,
            release: find(&version),
            version,
        }
    };
    named.iter().zip(versions).map(candidate).collect()
}

/// The tags that are a second name for their commit.
fn aliases(candidates: &[Candidate]) -> HashSet<String> {
    let mut by_commit: HashMap<&str, Vec<&Candidate>> = HashMap::default();
    for candidate in candidates {
        by_commit
            .entry(&candidate.named.tag.commit)
            .or_default()
            .push(candidate);
    }
    let is_alias = |it: &&Candidate| {
        let mut twins = by_commit[it.named.tag.commit.as_str()].iter();
        twins.any(|twin| spelling::is_alias(&it.version, &twin.version, twin.release.is_some()))
    };
    candidates
        .iter()
        .filter(is_alias)
        .map(|it| it.named.tag.name.clone())
        .collect()
}

/// The prefixes whose tags mostly lose to another that has the date of the notes. They came with another package's
/// history.
fn foreign_prefixes(best_first: &[Candidate]) -> HashSet<Option<String>> {
    let mut scores: HashMap<&Option<String>, isize> = HashMap::default();
    for rivals in best_first.chunk_by(Candidate::is_level_with) {
        for it in rivals.iter().filter(|_| rivals[0].agrees() == Some(true)) {
            *scores.entry(&it.named.prefix).or_default() +=
                if it.agrees() == Some(true) { 1 } else { -1 };
        }
    }
    let losers = scores.into_iter().filter(|&(_, score)| score < 0);
    losers.map(|(prefix, _)| prefix.clone()).collect()
}

/// A heading such as `1.5.0/0.40.0` may name the versions of several packages. It does if another package has a tag for
/// one of them. Each that has no tag of that time is then left out of the project.
fn mark_other_packages(tags: &mut [Tag], home: &Home, all: &[Named], folder: &Folder) {
    let headings = folder.shared_headings(home.project);
    if headings.is_empty() {
        return;
    }
    let own_prefixes: HashSet<_> = home.prefixes.iter().collect();
    let others = all.iter().filter(|it| !own_prefixes.contains(&it.prefix));
    let numbering = folder.numbering_of(home.project);
    let of_others: BTreeSet<_> = others.map(|it| it.version.read_in(numbering)).collect();
    for versions in headings {
        let place = |version: &Version| {
            tags.binary_search_by(|it| it.version.precedence(version))
                .ok()
        };
        let tagged = versions.iter().filter_map(|it| place(it));
        let Some(main) = tagged.min_by_key(|&at| Reverse(tags[at].date)) else {
            continue;
        };
        let is_of_that_time = |at: usize| {
            tags[at]
                .date
                .zip(tags[main].date)
                .is_none_or(|(a, b)| are_close(a, b))
        };
        let beside: Vec<_> = versions
            .into_iter()
            .filter(|it| !place(it).is_some_and(is_of_that_time))
            .cloned()
            .collect();
        if beside.iter().any(|it| of_others.contains(it)) {
            tags[main].beside.extend(beside);
        }
    }
}
