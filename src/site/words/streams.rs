//! The streams that have a fix, in as few words as a search result has room for.

use std::borrow::Cow;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::{Words, is_only_inherited, is_only_likely, say, through};
use crate::answer::FirstRelease;
use crate::link::{Archive, Id};

type Streams<'a> = SmallVec<[&'a FirstRelease; 16]>;

pub struct StreamSummary<'a> {
    /// The streams of which there is more to say than that they inherit the fix.
    pub own: Streams<'a>,
    /// The other streams, with runs shortened: "4.16, 4.18 to 4.21".
    pub inheriting: CompactString,
    pub likely: CompactString,
    /// Whether a version has to be named with its project.
    pub spans_projects: bool,
}

impl<'a> StreamSummary<'a> {
    pub fn of(words: &Words, archive: &Archive, firsts: &'a [FirstRelease]) -> Self {
        let project = |first: &FirstRelease| archive[first.stream].project;
        let spans_projects = firsts.iter().any(|it| project(it) != project(&firsts[0]));
        let ByWords {
            own,
            inheriting,
            likely,
        } = ByWords::of(archive, firsts);
        Self {
            own,
            inheriting: names(words, archive, &inheriting, spans_projects),
            likely: names(words, archive, &likely, spans_projects),
            spans_projects,
        }
    }

    /// The version of one of its own streams, with its project and the way that it came where those matter.
    pub fn label<'r>(
        &self,
        words: &Words,
        archive: &'r Archive,
        first: &FirstRelease,
    ) -> Cow<'r, str> {
        let release = &archive[first.release];
        let (project, version) = (&archive[release.project].name, release.version.as_str());
        match through(words, archive, &first.via) {
            Some(through) => format!("{project} {version} {through}").into(),
            None if self.spans_projects => format!("{project} {version}").into(),
            None => version.into(),
        }
    }
}

/// Streams, sorted by how much there is to say of each.
#[derive(Default)]
pub struct ByWords<'a> {
    pub own: Streams<'a>,
    pub inheriting: Streams<'a>,
    pub likely: Streams<'a>,
}

impl<'a> ByWords<'a> {
    pub fn of(archive: &Archive, firsts: &'a [FirstRelease]) -> Self {
        let mut sorted = Self::default();
        for first in firsts {
            if is_only_likely(first) {
                sorted.likely.push(first);
            } else if is_only_inherited(archive, first) {
                sorted.inheriting.push(first);
            } else {
                sorted.own.push(first);
            }
        }
        sorted
    }
}

fn names(
    words: &Words,
    archive: &Archive,
    firsts: &[&FirstRelease],
    names_projects: bool,
) -> CompactString {
    let project = |first: &FirstRelease| archive[first.stream].project;
    let mut names = CompactString::default();
    let mut last_project = None;
    for run in firsts.chunk_by(|a, b| a.stream.next() == b.stream && project(a) == project(b)) {
        if !names.is_empty() {
            names.push_str(", ");
        }
        if names_projects && last_project.replace(project(run[0])) != Some(project(run[0])) {
            names.extend([&archive[project(run[0])].name, " "]);
        }
        let first = &archive[run[0].stream].name;
        match run {
            [_, .., last] => {
                let last = &archive[last.stream].name;
                names.push_str(&say!(words, "lane.between", first = first, last = last));
            }
            _ => names.push_str(first),
        }
    }
    names
}
