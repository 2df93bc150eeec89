//! What an advisory's ranges say of one version.

use std::ops::Bound;

use crate::model::version::{Version, VersionRange};

/// What an advisory declares for one project.
#[derive(Clone, Default, PartialEq)]
pub struct Ranges {
    pub affected: Vec<VersionRange>,
    /// The single versions that it calls affected besides, in order.
    pub listed: Vec<VersionRange>,
    /// In order.
    pub fixed: Vec<Version>,
    pub coverage: Coverage,
    /// Whether the advisory has more ranges for the project, which could not be read.
    pub is_incomplete: bool,
    /// Where it sums up several records or packages that differ, the ranges of each.
    pub sources: Vec<Ranges>,
}

/// What may be concluded for a version outside the ranges.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// People wrote them into notes, for the streams that they had in mind.
    #[default]
    Prose,
    /// They are those of an OSV record that could be trusted, and it has others.
    Part,
    /// The OSV schema says that it is not affected.
    Whole,
}

/// What ranges say of one version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declared<'a> {
    Fixed(&'a Version),
    /// It is outside every range, after this fix in an older stream.
    Unaffected(&'a Version),
    Affected(&'a VersionRange),
    /// Its stream is fixed in this later version.
    FixedLater(&'a Version),
    /// This version is called both affected and fixed.
    Contradictory(&'a Version),
    /// One record or package calls it affected, and another has it fixed since this version.
    Disputed(&'a Version),
    /// Its stream is newer than this, the last fixed version.
    AfterAll(&'a Version),
    /// It is newer than this, the last version that was known to be affected.
    AfterLastAffected(&'a Version),
    /// The vulnerability came only in this later version.
    BeforeIntroduced(&'a Version),
}

impl Ranges {
    /// Of several records or packages. Only what none of them contradicts is declared.
    pub(in crate::link) fn of_sources(all: Vec<Self>) -> Self {
        let mut sources = Vec::new();
        for source in all {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        let mut sum = sources
            .iter()
            .cloned()
            .reduce(Self::united)
            .unwrap_or_default();
        if sources.len() > 1 {
            sum.sources = sources;
        }
        sum
    }

    /// For ranges of one package: a version that either calls affected is so.
    pub(in crate::link) fn unite(&mut self, other: Self) {
        for range in other.affected {
            if !self.affected.contains(&range) {
                self.affected.push(range);
            }
        }
        self.fixed.extend(other.fixed);
        self.fixed.sort();
        self.fixed.dedup();
        self.coverage = self.coverage.min(other.coverage);
        self.is_incomplete |= other.is_incomplete;
        self.add_listed(
            other
                .listed
                .iter()
                .filter_map(|it| it.ends().next().cloned()),
        );
    }

    pub(in crate::link) fn united(mut self, other: Self) -> Self {
        self.unite(other);
        self
    }

    pub(in crate::link) fn add_listed(&mut self, versions: impl Iterator<Item = Version>) {
        let mut all: Vec<_> = self
            .listed
            .iter()
            .filter_map(|it| it.ends().next().cloned())
            .chain(versions)
            .collect();
        all.retain(|version| !self.affected.iter().any(|range| range.contains(version)));
        all.sort();
        all.dedup();
        self.listed = all.into_iter().map(VersionRange::only).collect();
        let mut fixed = std::mem::take(&mut self.fixed);
        fixed.retain(|version| self.range_with(version).is_none());
        self.fixed = fixed;
    }

    /// Every version at which an answer may turn.
    pub fn ends(&self) -> impl Iterator<Item = &Version> {
        [self].into_iter().chain(&self.sources).flat_map(|ranges| {
            let spans = ranges.affected.iter().chain(&ranges.listed);
            spans.flat_map(VersionRange::ends).chain(&ranges.fixed)
        })
    }

    /// The first fixed version in the stream of this one.
    pub fn fixed_in_stream_of(&self, version: &Version) -> Option<&Version> {
        self.fixed
            .iter()
            .find(|fixed| fixed.series() == version.series())
    }

    /// A build stands where its version does, unless the ranges tell builds apart.
    pub fn declare(&self, version: &Version) -> Option<Declared<'_>> {
        let base = version.without_build().filter(|base| {
            !self
                .ends()
                .any(|end| end.has_numbers_of(base) && end.without_build().is_some())
        });
        let version = base.as_ref().unwrap_or(version);
        match self.coverage {
            Coverage::Prose => self.declare_as_notes_mean(version),
            Coverage::Part | Coverage::Whole => self.declare_as_the_schema_means(version),
        }
    }

    fn range_with(&self, version: &Version) -> Option<&VersionRange> {
        let is_earlier = |only: &VersionRange| only.ends().all(|it| it.precedence(version).is_lt());
        let listed = self.listed.get(self.listed.partition_point(is_earlier));
        self.affected
            .iter()
            .chain(listed)
            .find(|range| range.contains(version))
    }

    fn declare_as_the_schema_means(&self, version: &Version) -> Option<Declared<'_>> {
        if !version.is_numbered() {
            return None;
        }
        if let Some(range) = self.range_with(version) {
            let disputed = self
                .sources
                .iter()
                .find_map(|it| match it.declare(version)? {
                    Declared::Fixed(fix) | Declared::Unaffected(fix) => {
                        Some(Declared::Disputed(fix))
                    }
                    _ => None,
                });
            return disputed.or(Some(Declared::Affected(range)));
        }
        let starts = self.affected.iter().filter_map(|range| match &range.from {
            Bound::Included(start) if start > version => Some(start),
            _ => None,
        });
        let next_start = starts.min();
        // "Introduced in 1.28.0" is rarely meant to clear the candidates for 1.28.0.
        if next_start.is_some_and(|start| start.has_numbers_of(version)) {
            return None;
        }
        let ends = self.affected.iter().filter_map(|range| match &range.to {
            Bound::Included(end) => Some((end, true)),
            Bound::Excluded(end) => Some((end, false)),
            Bound::Unbounded => None,
        });
        let last_end = ends
            .filter(|(end, _)| end.precedence(version).is_le())
            .max();
        let is_in_own_stream = |other: &Version| other.series() == version.series();
        let is_whole = self.coverage == Coverage::Whole;
        match (last_end, next_start) {
            (Some((end, false)), _) if is_in_own_stream(end) && self.fixed.contains(end) => {
                Some(Declared::Fixed(end))
            }
            (None, Some(start)) if is_whole => Some(Declared::BeforeIntroduced(start)),
            (_, Some(start)) if is_whole && is_in_own_stream(start) => {
                Some(Declared::BeforeIntroduced(start))
            }
            (None, _) => None,
            (Some((end, true)), _) => Some(Declared::AfterLastAffected(end)),
            // It is past a limit, where the range says nothing.
            (Some((end, false)), _) if !self.fixed.contains(end) => None,
            // A pre-release of a newer stream may well be older than the fix.
            (Some((end, false)), _) if version.is_prerelease() || !is_whole => {
                Some(Declared::AfterAll(end))
            }
            (Some((end, false)), _) => Some(Declared::Unaffected(end)),
        }
    }

    /// Advisories write "1.3.0 and earlier" beside "fixed in 1.2.5", so a fix outranks a range that ends in another
    /// stream.
    fn declare_as_notes_mean(&self, version: &Version) -> Option<Declared<'_>> {
        let mut affecting = self.affected.iter().filter(|range| range.contains(version));
        let ends_in_its_stream = |range: &VersionRange| matches!(&range.to, Bound::Included(end) | Bound::Excluded(end) if end.series() == version.series());
        let own_fix = self.fixed_in_stream_of(version);
        if let Some(fixed) = own_fix
            && version.precedence(fixed).is_ge()
        {
            return Some(if affecting.any(ends_in_its_stream) {
                Declared::Contradictory(fixed)
            } else {
                Declared::Fixed(fixed)
            });
        }
        let last_fix = self.fixed.last();
        let is_after_all = last_fix.is_some_and(|last| last.series() < version.series());
        // "1.0 and later" ends with the last fix.
        let affecting = affecting.filter(|range| !is_after_all || range.to != Bound::Unbounded);
        if let Some(range) = affecting.min_by_key(|range| !ends_in_its_stream(range)) {
            return Some(Declared::Affected(range));
        }
        if is_after_all {
            return last_fix.map(Declared::AfterAll);
        }
        own_fix.map(Declared::FixedLater)
    }
}
