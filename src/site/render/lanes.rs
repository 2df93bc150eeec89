//! The picture on an issue's page: a row for each stream, with a dot for each release and a few words.

use std::fmt::Write;

use super::View;
use super::html::Html;
use crate::answer::{Answer, Basis, Exposure, FirstRelease, Status, StatusMap};
use crate::link::{Id, ProjectId, ReleaseId, StreamId};
use crate::model::notes::SupportEnd;
use crate::site::words::{self, say};

/// A project with more streams than this has one row for those in a row that are all alike.
const MAX_SINGLE_STREAMS: usize = 8;
const MIN_ALIKE: usize = 3;
/// A stream with more releases than this is drawn as a bar, since its dots would be too small to see.
const MAX_DOTS: usize = 48;
/// Bars all have one length, which grows in steps of this many releases. So a new release changes few pages.
const BAR_STEP: usize = 50;

/// One row.
pub struct Lane<'a> {
    /// Oldest first.
    streams: &'a [StreamId],
    /// For a row of one stream that has the fix or speaks of it.
    pub first: Option<&'a FirstRelease>,
}

/// What a dot says of its release.
#[derive(Clone, Copy, PartialEq)]
enum Dot {
    Fixed,
    Likely,
    Partly,
    Unknown,
    NotAffected,
    Lacking,
}

impl Dot {
    fn of(status: Status) -> Self {
        match status.answer {
            Answer::Yes => Self::Fixed,
            Answer::Likely => Self::Likely,
            Answer::Partly => Self::Partly,
            _ if status.exposure() == Exposure::BeforeIntroduced => Self::NotAffected,
            Answer::Unknown => Self::Unknown,
            Answer::No => Self::Lacking,
        }
    }

    fn class(self) -> &'static str {
        match self {
            Self::Fixed => " class=\"yes\"",
            Self::Likely | Self::Partly | Self::Unknown => " class=\"maybe\"",
            Self::NotAffected | Self::Lacking => "",
        }
    }

    /// The key of the words for a stream that ends with such a release.
    fn sentence(self) -> &'static str {
        match self {
            Self::Fixed => "lane.has_it",
            Self::Likely => "lane.likely_has_it",
            Self::Partly => "caveat.partly",
            Self::Unknown => "lane.unknown",
            Self::NotAffected => "lane.not_affected",
            Self::Lacking => "lane.not_fixed",
        }
    }
}

impl<'a> View<'a> {
    /// Newest first. `firsts` are those of the project, oldest first.
    pub(super) fn lanes<'f>(
        &self,
        project: ProjectId,
        map: &StatusMap,
        firsts: &'f [FirstRelease],
    ) -> Vec<Lane<'f>>
    where
        'a: 'f,
    {
        let streams = &self.archive[project].streams[..];
        let first_of = |stream: StreamId| {
            let found = firsts.binary_search_by_key(&stream, |it| it.stream);
            found.ok().map(|at| &firsts[at])
        };
        let only_dots: Vec<_> = streams
            .iter()
            .map(|&it| self.only_dot(it, map, first_of(it)))
            .collect();
        let mut lanes = Vec::new();
        let mut rest = streams;
        for run in only_dots.chunk_by(|a, b| a.is_some() && a == b) {
            let streams_of_run = rest
                .split_off(..run.len())
                .expect("each stream has a value");
            if streams.len() > MAX_SINGLE_STREAMS && run.len() >= MIN_ALIKE {
                lanes.push(Lane {
                    streams: streams_of_run,
                    first: None,
                });
            } else {
                let singles = streams_of_run.chunks(1);
                lanes.extend(singles.map(|streams| Lane {
                    streams,
                    first: first_of(streams[0]),
                }));
            }
        }
        lanes.reverse();
        lanes
    }

    /// The dot that every release of a stream has, where there is no more to say of the stream.
    fn only_dot(
        &self,
        stream: StreamId,
        map: &StatusMap,
        first: Option<&FirstRelease>,
    ) -> Option<Dot> {
        let mut dots = map
            .within(self.archive[stream].release_range())
            .map(|(_, it)| Dot::of(it));
        let dot = dots.next()?;
        let is_plain = |it: &FirstRelease| match it.basis {
            Basis::Affected => it.fixed_later.is_none(),
            _ => words::is_only_inherited(self.archive, it) || words::is_only_likely(it),
        };
        (dots.all(|it| it == dot) && first.is_none_or(is_plain)).then_some(dot)
    }

    /// The table. All its rows have one scale, so that the dots line up.
    pub(super) fn lanes_html(
        &self,
        project: ProjectId,
        map: &StatusMap,
        lanes: &[Lane],
    ) -> Html<'a> {
        let singles = lanes.iter().filter(|it| it.streams.len() == 1);
        let lengths = singles.map(|it| self.archive[it.streams[0]].releases.len());
        let longest = lengths.max().unwrap_or_default();
        let width = if longest > MAX_DOTS {
            longest.next_multiple_of(BAR_STEP)
        } else {
            longest
        };
        let mut html = Html::new(self.root);
        html.markup(if width > MAX_DOTS {
            "<table class=\"lanes bars\">"
        } else {
            "<table class=\"lanes\">"
        });
        for lane in lanes {
            html.markup("<tr><th>");
            self.write_name(&mut html, project, lane.streams);
            match *lane.streams {
                [stream] => html
                    .markup("<td>")
                    .markup(&self.picture(stream, map, width)),
                // The stylesheet fills an empty cell with a bar.
                _ => {
                    let dot = Dot::of(map.at(self.archive[lane.streams[0]].releases[0]));
                    html.markup("<td").markup(dot.class()).markup(">")
                }
            };
            self.write_words(html.markup("<td>"), lane, map);
        }
        html.markup("</table>");
        html
    }

    fn write_name(&self, html: &mut Html, project: ProjectId, streams: &[StreamId]) {
        let all = &self.archive[project].streams;
        let name = |id: StreamId| self.archive[id].name.as_str();
        let [first, .., last] = *streams else {
            html.text(name(streams[0]));
            return;
        };
        html.text(
            &match (all.first() == Some(&first), all.last() == Some(&last)) {
                (true, true) => say!(self.words, "lane.every_stream"),
                (true, false) => say!(self.words, "lane.and_earlier", stream = name(last)),
                (false, true) => say!(self.words, "lane.and_later", stream = name(first)),
                (false, false) => say!(
                    self.words,
                    "lane.between",
                    first = name(first),
                    last = name(last)
                ),
            },
        );
    }

    /// A line for each run of releases, which the stylesheet draws as dots.
    fn picture(&self, stream: StreamId, map: &StatusMap, width: usize) -> String {
        let releases = self.archive[stream].release_range();
        let start = releases.start.index();
        let runs = map
            .within(releases)
            .map(|(run, status)| (Dot::of(status).class(), run.end.index() - start));
        let mut runs = runs.peekable();
        let mut svg = format!("<svg viewBox=\"0 0 {width} 1\">");
        let mut from = 0;
        while let Some((class, end)) = runs.next() {
            if runs.peek().is_none_or(|next| next.0 != class) {
                let fills_the_bar = width > MAX_DOTS && runs.peek().is_none();
                let end = if fills_the_bar { width } else { end };
                write!(svg, "<path{class} d=\"M{from} 0H{end}\"/>")
                    .expect("a String accepts every write");
                from = end;
            }
        }
        svg + "</svg>"
    }

    fn write_words(&self, html: &mut Html, lane: &Lane, map: &StatusMap) {
        let (words, archive) = (self.words, self.archive);
        let stream = lane.streams[lane.streams.len() - 1];
        let mut releases = archive[stream].releases.iter().copied();
        let last = releases
            .clone()
            .rfind(|&id| archive[id].is_shipped())
            .or(releases.next_back());
        let dot = last.map_or(Dot::Unknown, |id| Dot::of(map.at(id)));
        match lane.first {
            Some(first) if first.basis != Basis::Affected => self.write_first(html, first, map),
            Some(FirstRelease {
                fixed_later: Some(version),
                ..
            }) => {
                html.text(&say!(
                    words,
                    "caveat.affected_until",
                    version = version.as_str()
                ));
            }
            _ => {
                html.text(words.text(dot.sentence()));
            }
        }
        if dot == Dot::Lacking
            && lane.streams.len() == 1
            && let Some(end) = archive.support[stream]
        {
            let sentence = last.and_then(|id| words::support_in_words(words, archive, id));
            match end {
                SupportEnd::On(date) => html.markup(&format!(" <small data-ends=\"{date}\">")),
                SupportEnd::Past => html.markup(" <small>"),
            };
            html.text(&sentence.unwrap_or_default()).markup("</small>");
        }
    }

    fn write_first(&self, html: &mut Html, first: &FirstRelease, map: &StatusMap) {
        let (words, archive) = (self.words, self.archive);
        if first.via.is_empty()
            && first.inherits_it
            && let Some(dot) = self.only_dot(first.stream, map, Some(first))
        {
            html.text(words.text(dot.sentence()));
            return;
        }
        let key = match (first.basis, first.status.answer) {
            (Basis::Mentioned, _) => "lane.mentioned_in",
            (_, Answer::Yes) => "lane.fixed_in",
            (_, Answer::Likely) => "lane.likely_fixed_in",
            (_, Answer::Partly) => "lane.partly_fixed_in",
            (_, Answer::No | Answer::Unknown) => "lane.listed_in",
        };
        html.say(words, key, |html, _| {
            self.write_dated_release(html, first.release, self.urls.anchor_in(first));
            if let Some(through) = words::through(words, archive, &first.via) {
                html.markup(", ").text(&through);
            }
        });
        let status = archive[first.release]
            .status()
            .map(|it| words.name("caveat", it).to_owned());
        let turns = words::turns(first)
            .into_iter()
            .filter(|_| first.basis != Basis::Mentioned);
        let turns = turns.map(|(key, it)| say!(words, key, version = archive[it].version.as_str()));
        for sentence in status.into_iter().chain(turns) {
            html.markup(" <b>").text(&sentence).markup("</b>");
        }
        if let Some(release) = first.first_final {
            html.markup(" ").say(words, "lane.first_final", |html, _| {
                html.link(
                    self.urls.release(release),
                    archive[release].version.as_str(),
                );
            });
        }
    }

    fn write_dated_release(&self, html: &mut Html, id: ReleaseId, anchor: Option<&str>) {
        let write_link = |html: &mut Html| {
            html.open_link(self.urls.release(id), anchor).markup(">");
            html.text(self.archive[id].version.as_str()).markup("</a>");
        };
        let Some(date) = self.long_date(id) else {
            return write_link(html);
        };
        html.say(self.words, "lane.dated", |html, name| match name {
            "date" => {
                html.text(date);
            }
            _ => write_link(html),
        });
    }
}
