//! A value for every release of a project, stored once for each run of releases that share it.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::link::{Id, ReleaseId};

/// The runs are in version order, and two neighbours never have the same value.
#[derive(Clone, Debug, PartialEq)]
pub struct Runs<T> {
    /// The first release of each run.
    starts: SmallVec<[(ReleaseId, T); 6]>,
    end: ReleaseId,
}

impl<T: Copy + PartialEq> Runs<T> {
    /// The same value for all these releases.
    pub fn new(releases: Range<ReleaseId>, value: T) -> Self {
        Self {
            starts: smallvec![(releases.start, value)],
            end: releases.end,
        }
    }

    /// Gives a value to all releases from `start` on. No run may begin after `start` yet.
    pub fn push(&mut self, start: ReleaseId, value: T) {
        if start >= self.end {
            return;
        }
        if self.starts.last().is_some_and(|last| last.0 == start) {
            self.starts.pop();
        }
        if self.starts.last().is_none_or(|last| last.1 != value) {
            self.starts.push((start, value));
        }
    }

    pub fn at(&self, release: ReleaseId) -> T {
        self.starts[self.index_of(release)].1
    }

    pub fn iter(&self) -> impl Iterator<Item = (Range<ReleaseId>, T)> {
        (0..self.starts.len()).map(|index| self.run(index))
    }

    /// The run that a release is in, from its very start.
    pub fn run_of(&self, release: ReleaseId) -> (Range<ReleaseId>, T) {
        self.run(self.index_of(release))
    }

    /// The runs, cut to these releases.
    pub fn within(
        &self,
        releases: Range<ReleaseId>,
    ) -> impl Iterator<Item = (Range<ReleaseId>, T)> {
        let Range { start, end } = releases;
        (self.index_of(start)..self.starts.len())
            .map(|index| self.run(index))
            .take_while(move |(run, _)| run.start < end)
            .map(move |(run, value)| (run.start.max(start)..run.end.min(end), value))
    }

    pub fn map<U: Copy + PartialEq>(&self, convert: impl Fn(T) -> U) -> Runs<U> {
        let mut mapped = Runs::without_values(self.end);
        for &(start, value) in &self.starts {
            mapped.push(start, convert(value));
        }
        mapped
    }

    /// Combines the two values of each release. Both must be of the same project.
    pub fn zip<U: Copy + PartialEq, V: Copy + PartialEq>(
        &self,
        other: &Runs<U>,
        combine: impl Fn(T, U) -> V,
    ) -> Runs<V> {
        let mut zipped = Runs::without_values(self.end);
        let (mut ours, mut theirs) = (&self.starts[..], &other.starts[..]);
        let mut start = ours[0].0;
        while start < self.end {
            zipped.push(start, combine(ours[0].1, theirs[0].1));
            let our_end = ours.get(1).map_or(self.end, |next| next.0);
            let their_end = theirs.get(1).map_or(self.end, |next| next.0);
            start = our_end.min(their_end);
            ours = &ours[usize::from(our_end == start)..];
            theirs = &theirs[usize::from(their_end == start)..];
        }
        zipped
    }

    /// Changes the value of the releases in `ranges`, which are in order and do not overlap.
    pub fn update(&mut self, ranges: &[Range<ReleaseId>], change: impl Fn(T) -> T) {
        let mut is_inside = Runs::new(self.starts[0].0..self.end, false);
        for range in ranges {
            is_inside.push(range.start, true);
            is_inside.push(range.end, false);
        }
        *self = self.zip(
            &is_inside,
            |value, is_inside| {
                if is_inside { change(value) } else { value }
            },
        );
    }

    /// Replaces each value that `is_open` with what `judge` gives for a release. `judge` must give the same for all
    /// releases from one of `steps` up to the next, so it is asked only there and where a run begins.
    pub fn refine(
        &self,
        steps: &[ReleaseId],
        is_open: impl Fn(T) -> bool,
        judge: impl Fn(ReleaseId, T) -> T,
    ) -> Self {
        let mut refined = Self::without_values(self.end);
        for (run, value) in self.iter() {
            if !is_open(value) {
                refined.push(run.start, value);
                continue;
            }
            let later = &steps[steps.partition_point(|&step| step <= run.start)..];
            let inside = later.iter().copied().take_while(|&step| step < run.end);
            for release in [run.start].into_iter().chain(inside) {
                refined.push(release, judge(release, value));
            }
        }
        refined
    }

    /// Combines many by halves, which keeps the work near to linear. `None` where there are none.
    pub fn reduce(all: &[Self], combine: &impl Fn(T, T) -> T) -> Option<Self> {
        if all.len() <= 1 {
            return all.first().cloned();
        }
        let (left, right) = all.split_at(all.len() / 2);
        Some(Self::reduce(left, combine)?.zip(&Self::reduce(right, combine)?, combine))
    }

    fn without_values(end: ReleaseId) -> Self {
        Self {
            starts: SmallVec::new(),
            end,
        }
    }

    fn index_of(&self, release: ReleaseId) -> usize {
        self.starts.partition_point(|&(start, _)| start <= release) - 1
    }

    fn run(&self, index: usize) -> (Range<ReleaseId>, T) {
        let (start, value) = self.starts[index];
        let end = self.starts.get(index + 1).map_or(self.end, |next| next.0);
        (start..end, value)
    }
}

/// The releases of a run.
pub fn releases_in(run: Range<ReleaseId>) -> impl DoubleEndedIterator<Item = ReleaseId> {
    (run.start.index()..run.end.index()).map(ReleaseId::new)
}
