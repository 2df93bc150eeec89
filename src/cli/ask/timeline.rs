//! The answers for one key in every version of one project.

use compact_str::CompactString;

use super::records::Record;
use super::verdict::Verdict;
use super::{Lookup, damaged};
use crate::answer::Answer;
use crate::cli::directory::{Point, Project};
use crate::model::diagnostic::Result;
use crate::model::version::Version;
use crate::site::answers::Advisory;
use crate::site::words::Via;

pub struct Timeline<'a> {
    lookup: &'a Lookup<'a>,
    pub project: &'a Project,
    pub advisory: Option<&'a Advisory>,
    /// Each verdict with the release from which it holds, in order.
    of_releases: Vec<(usize, Verdict<'a>)>,
    of_absent: Vec<(Version, Option<Verdict<'a>>)>,
    /// The versions that an advisory calls fixed, and that the archive lacks.
    pub(super) absent_fixes: Vec<Version>,
}

impl<'a> Timeline<'a> {
    pub fn new(lookup: &'a Lookup, project: usize, record: Record<'a>) -> Result<Self> {
        Self::unpack(lookup, &lookup.projects[project], record).ok_or_else(damaged)
    }

    /// `None` where the record refers to something that is not there.
    fn unpack(lookup: &'a Lookup, project: &'a Project, record: Record<'a>) -> Option<Self> {
        let name = |id: i32| record.names.get(id as usize).map(CompactString::as_str);
        let verdict = |packed| Verdict::unpack(packed, record.names, &lookup.manifest.wordings);
        let mut of_releases = Vec::new();
        for run in &record.answers.of_releases {
            let (&start, packed) = run.split_first()?;
            of_releases.push((project.place_of(name(start)?)?, verdict(packed)?));
        }
        let mut of_absent = Vec::new();
        for (numbers, packed) in record.answers.of_absent.iter().flatten() {
            let numbers = Some(numbers.clone()).filter(|it| !it.is_empty())?;
            let start = Version::of_numbers(numbers, project.releases.numbering);
            let verdict = if packed.is_empty() {
                None
            } else {
                Some(verdict(packed)?)
            };
            of_absent.push((start, verdict));
        }
        let absent_fixes = record.answers.absent_fixes.iter();
        let is_in_order = of_releases.first()?.0 == 0 && of_releases.is_sorted_by_key(|it| it.0);
        is_in_order.then(|| Self {
            lookup,
            project,
            advisory: record.advisory,
            of_releases,
            of_absent,
            absent_fixes: absent_fixes
                .filter_map(|&id| project.parse(name(id)?))
                .collect(),
        })
    }

    /// `None` where nothing speaks of a version that the archive lacks.
    pub fn at(&self, point: &Point) -> Option<Verdict<'a>> {
        let version = match point {
            Point::Release(release) => return Some(self.in_release(*release).clone()),
            Point::Absent(version) => version,
        };
        let by_place = self.of_absent.iter().rfind(|(start, _)| start <= version);
        if let Some((_, Some(verdict))) = by_place {
            return Some(verdict.clone());
        }
        let earlier = self.project.count_before(point).checked_sub(1)?;
        let is_in_stream =
            self.project.version(&Point::Release(earlier)).series() == version.series();
        let name = &self.project.releases.versions[earlier];
        (is_in_stream && self.in_release(earlier).answer == Answer::Yes)
            .then(|| Verdict::after_a_yes(name, &self.lookup.manifest.wordings))
    }

    fn in_release(&self, release: usize) -> &Verdict<'a> {
        let after = self.of_releases.partition_point(|it| it.0 <= release);
        &self.of_releases[after - 1].1
    }

    pub fn answer(&self, point: &Point) -> Answer {
        match point {
            Point::Release(release) => self.in_release(*release).answer,
            Point::Absent(_) => self.at(point).map_or(Answer::Unknown, |it| it.answer),
        }
    }

    /// Whether the version is older than the vulnerability.
    pub fn is_not_yet_affected(&self, point: &Point) -> bool {
        let wording = self.lookup.manifest.wordings.not_yet_affected;
        self.at(point).is_some_and(|it| it.ends_with(wording))
    }

    /// The first version of the same stream to ship with the whole fix.
    pub fn first_in_stream(&self, point: &Point) -> Option<String> {
        let project = self.project;
        let series = project.version(point).series();
        let in_archive = project.all().find(|&release| {
            self.in_release(release).answer == Answer::Yes
                && project.version(&Point::Release(release)).series() == series
                && project.status(release).is_none()
        });
        let absent = self.absent_fixes.iter().find(|it| it.series() == series);
        let both = [
            in_archive.map(Point::Release),
            absent.cloned().map(Point::Absent),
        ];
        let first = both.iter().flatten().min_by_key(|it| project.version(it))?;
        Some(project.name_of(first).to_owned())
    }

    /// The reason in words, and the bundled versions through which the answer comes.
    pub fn explain(
        &self,
        verdict: &Verdict<'a>,
        point: &Point,
    ) -> Result<(String, Option<Via<'a>>)> {
        let explained = verdict.explain(self.lookup, self.project, point);
        explained.ok_or_else(damaged)
    }
}
