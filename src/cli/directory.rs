//! The projects of a site and their releases, whether they come from its source or from its published files.

use std::collections::HashMap;

use crate::cli::load::Loaded;
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::site::answers::{PRE_RELEASE, ProjectName, Releases};

/// A release is known by its place among those of its project, oldest first.
pub struct Project {
    pub names: ProjectName,
    pub releases: Releases,
    versions: Vec<Version>,
    places: HashMap<String, usize>,
}

/// A version to ask about.
#[derive(Clone, PartialEq)]
pub enum Point {
    Release(usize),
    /// The archive lacks its notes.
    Absent(Version),
}

/// In the order of the archive's projects.
pub fn of_source(Loaded { archive, urls, .. }: &Loaded) -> Vec<Project> {
    let names = ProjectName::all(archive, urls);
    let ids = archive.catalog.projects.ids();
    let projects = ids.zip(names);
    projects
        .map(|(id, names)| Project::new(names, Releases::of(archive, urls, id)))
        .collect()
}

impl Project {
    pub fn new(names: ProjectName, releases: Releases) -> Self {
        let numbering = releases.numbering;
        let read = |text: &String| {
            let in_any_scheme = || Some(Version::parse(text)?.read_in(numbering));
            let version = Version::parse_in(text, numbering).or_else(in_any_scheme);
            version.unwrap_or_else(Version::unreleased)
        };
        Self {
            names,
            versions: releases.versions.iter().map(read).collect(),
            places: releases.versions.iter().cloned().zip(0..).collect(),
            releases,
        }
    }

    pub fn version<'a>(&'a self, point: &'a Point) -> &'a Version {
        match point {
            Point::Release(release) => &self.versions[*release],
            Point::Absent(version) => version,
        }
    }

    pub fn name_of<'a>(&'a self, point: &'a Point) -> &'a str {
        match point {
            Point::Release(release) => &self.releases.versions[*release],
            Point::Absent(version) => version.as_str(),
        }
    }

    /// The release at which a run begins. The empty version stands for the oldest.
    pub fn place_of(&self, version: &str) -> Option<usize> {
        match version {
            "" => Some(0),
            _ => self.places.get(version).copied(),
        }
    }

    /// How many releases come before a version.
    pub fn count_before(&self, point: &Point) -> usize {
        match point {
            Point::Release(release) => *release,
            Point::Absent(version) => self.versions.partition_point(|it| it < version),
        }
    }

    /// Why a release has not shipped.
    pub fn status(&self, release: usize) -> Option<&str> {
        let status = self.releases.statuses.get(&self.releases.versions[release]);
        status.map(String::as_str).filter(|&it| it != PRE_RELEASE)
    }

    /// Whether it has shipped, and is no pre-release.
    pub fn is_final(&self, release: usize) -> bool {
        let version = &self.releases.versions[release];
        !self.releases.statuses.contains_key(version)
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        0..self.versions.len()
    }

    /// The release of a version, or its only build. `latest` is the project's latest release, and `1.28.x` a stream's.
    pub fn find(&self, typed: &str) -> Option<usize> {
        if let Some(release) = self.find_exactly(typed) {
            return Some(release);
        }
        if typed.eq_ignore_ascii_case("latest") {
            return self.latest(self.all());
        }
        if let Some(found) = pattern!(r"(?i)^v?([0-9]+(?:\.[0-9]+)*)\.x$").captures(typed) {
            let numbers = self.parse(&found[1])?;
            let begins_so = |&at: &usize| self.versions[at].begins_with(numbers.numbers());
            return self.latest(self.all().filter(begins_so));
        }
        match self.builds_of(typed)[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The release of that version, or else of one that differs only in trailing zeros.
    pub fn find_exactly(&self, typed: &str) -> Option<usize> {
        if let Some(&release) = self.places.get(&typed.to_lowercase()) {
            return Some(release);
        }
        let version = self.parse(typed)?;
        let is_level = |it: &Version| it.precedence(&version).is_eq();
        let same = self.versions.iter().position(|it| *it == version);
        same.or_else(|| self.versions.iter().position(is_level))
    }

    pub fn builds_of(&self, typed: &str) -> Vec<usize> {
        let Some(version) = self.parse(typed) else {
            return Vec::new();
        };
        let is_its_build = |&at: &usize| self.versions[at].is_build_of(&version);
        self.all().filter(is_its_build).collect()
    }

    /// Only a version of plain numbers can be placed without its notes.
    pub fn absent(&self, typed: &str) -> Option<Point> {
        let numbers = pattern!(r"^[vV]?[0-9.]+$").find(typed)?;
        self.parse(numbers.as_str()).map(Point::Absent)
    }

    pub fn parse(&self, text: &str) -> Option<Version> {
        Version::parse_in(text, self.releases.numbering)
    }

    /// The newest to have shipped, and a final one if there is any.
    fn latest(&self, releases: impl DoubleEndedIterator<Item = usize> + Clone) -> Option<usize> {
        let mut shipped = releases.filter(|&it| self.status(it).is_none());
        let last_final = shipped.clone().rfind(|&it| self.is_final(it));
        last_final.or(shipped.next_back())
    }
}
