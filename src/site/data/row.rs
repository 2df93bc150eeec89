//! A row of the table, as the array that `table.js` unpacks.

use std::borrow::Cow;

use serde::Serialize;
use serde_tuple::Serialize_tuple;
use smallvec::{SmallVec, smallvec};

use super::names::{self, Name, NameId, Names, Pattern};
use super::runs::by_version;
use super::step::PackedAction;
use crate::answer::{self, Action, FirstRelease, Presence, Runs, Source};
use crate::link::{ChangeId, Id, IssueId, ProjectId, ReleaseId, Table};
use crate::model::category::Category;
use crate::model::reference::ForgeItem;
use crate::model::text::truncate;
use crate::site::search::{Document, MAX_TEXT_CHARS, Rows, push_number};
use crate::site::words::{self, StreamSummary, say};

/// A row links to this many of the newest streams that have something of their own to say.
const MAX_STREAMS: usize = 40;

#[derive(Serialize_tuple)]
pub struct PackedRow<'a> {
    kind: usize,
    /// Its name and slug. The patterns of the row's links take that slug.
    project: NameId,
    page: Link,
    anchor: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    streams: Option<PackedStreams<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Link {
    Shared(NameId),
    /// One that few other rows of the leaf have, as with an issue.
    Own(Name),
}

#[derive(Serialize_tuple)]
struct PackedStreams<'a> {
    own: SmallVec<[OwnStream<'a>; 4]>,
    inheriting: NameId,
    likely: NameId,
    /// The numbers of all its streams, encoded: the first and the last of each run.
    numbers: NameId,
}

/// The link to a stream's first release with the fix. Most need only that.
#[derive(Serialize)]
#[serde(untagged)]
enum OwnStream<'a> {
    /// At the row's own anchor, and with no caveat.
    Usual(NameId),
    Anchored(NameId, Anchor<'a>),
    WithCaveat(NameId, Anchor<'a>, NameId),
}

#[derive(Serialize)]
#[serde(untagged)]
enum Anchor<'a> {
    /// The 12 of `pr-12`.
    PullRequest(u64),
    Other(&'a str),
}

impl<'a> Anchor<'a> {
    fn of(anchor: &'a str) -> Self {
        let number = anchor.strip_prefix("pr-").and_then(|it| it.parse().ok());
        number.map_or(Self::Other(anchor), Self::PullRequest)
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details<'a> {
    Change(Box<ChangeDetails<'a>>),
    Issue(IssueDetails<'a>),
}

#[derive(Serialize_tuple)]
struct ChangeDetails<'a> {
    components: SmallVec<[NameId; 2]>,
    issues: SmallVec<[Name; 1]>,
    /// What comes before the number in the pull request's label and URL. It is the empty name where there is none.
    pull_request: NameId,
    number: u64,
    /// The version from which a presence holds and the number of that presence, by turns.
    presences: SmallVec<[usize; 12]>,
    category: NameId,
    /// The number of the category that a report files it under.
    filed_under: u8,
    #[serde(skip_serializing_if = "Rare::is_empty")]
    rare: Rare<'a>,
}

/// What few changes have.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Rare<'a> {
    /// The version of a release in no stream. Nothing else in a search result would say that it is unreleased.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    /// The line that a report shows, where that is not the whole text.
    #[serde(skip_serializing_if = "Option::is_none")]
    headline: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_security: bool,
    /// The id of the change that a reader loses by this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    undoes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<Box<PackedAction>>,
    /// The label of each that it fixes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    advisories: Vec<&'a str>,
}

impl Rare<'_> {
    fn is_empty(&self) -> bool {
        self.name.is_none()
            && self.headline.is_none()
            && !self.is_security
            && self.undoes.is_none()
            && self.action.is_none()
            && self.advisories.is_empty()
    }
}

#[derive(Serialize_tuple)]
struct IssueDetails<'a> {
    /// The versions that its advisory calls fixed.
    fixed: NameId,
    /// Its other ids, its severity, its state and its labels.
    tags: Vec<Cow<'a, str>>,
}

type WithText<'a> = (Cow<'a, str>, PackedRow<'a>);

impl<'a> PackedRow<'a> {
    /// `ids` are those of all changes.
    pub fn of(
        document: &'a Document,
        rows: Rows<'a>,
        ids: &Table<ChangeId, u32>,
        names: &mut Names,
    ) -> WithText<'a> {
        let mut packer = Packer {
            rows,
            names,
            project: document.project(rows.archive),
        };
        match *document {
            Document::Change(id) => packer.change(id, ids),
            Document::Issue(id) => packer.issue(id),
            _ => packer.other(document),
        }
    }
}

/// Packs one row.
struct Packer<'a, 'n> {
    rows: Rows<'a>,
    names: &'n mut Names,
    project: Option<ProjectId>,
}

impl<'a> Packer<'a, '_> {
    fn change(&mut self, id: ChangeId, ids: &Table<ChangeId, u32>) -> WithText<'a> {
        let Rows {
            archive,
            answers,
            urls,
            ..
        } = self.rows;
        let (change, release) = (&archive[id], archive[id].worded_in.release);
        let fix = answer::shown_fix_of_change(answers, id);
        let text = truncate(&change.wording.text, MAX_TEXT_CHARS);
        let (pull_request, number) = self.pull_request(change.pull_request.as_ref());
        let components = archive.components.of_change(id).iter().map(|&it| {
            let link = self.link(Pattern::COMPONENT, &archive[it].name, urls.component(it));
            self.names.add(link)
        });
        let components = components.collect();
        let issues = archive.issues.of_change(id).iter().take(words::MAX_KEYS);
        let details = ChangeDetails {
            components,
            issues: issues
                .map(|&it| self.link(Pattern::ISSUE, &archive[it].label, urls.issue(it)))
                .collect(),
            pull_request,
            number,
            presences: self.presences(&answer::presences(&fix, id)),
            category: self.names.text(change.category.map_or("", Category::name)),
            filed_under: words::filed_under(archive, id) as u8,
            rare: self.rare(id, &text, ids),
        };
        // The anchor is left out where it follows from the pull request.
        let anchor = urls.anchor_of_wording(change);
        let follows = matches!(Anchor::of(anchor), Anchor::PullRequest(it) if it == number);
        let row = PackedRow {
            kind: names::kind("change").0,
            project: self.project(),
            page: Link::Shared(self.release(archive[release].version.as_str(), release)),
            anchor: if follows { "" } else { anchor }.into(),
            streams: Some(self.streams(&fix.first_releases(), anchor, || urls.wording(change))),
            details: Some(Details::Change(Box::new(details))),
        };
        (text, row)
    }

    fn rare(&self, id: ChangeId, text: &str, ids: &Table<ChangeId, u32>) -> Rare<'a> {
        let archive = self.rows.archive;
        let release = archive[id].first_release;
        let action = answer::action_of(archive, id)
            .map(|kind| Action::new(kind, release, Source::Change(id)));
        let advisories = answer::advisories_fixed_by(archive, id);
        Rare {
            name: archive[release]
                .stream
                .is_none()
                .then(|| archive[release].version.as_str()),
            headline: Some(words::headline(archive, id)).filter(|it| it != text),
            is_security: answer::is_security(archive, id),
            undoes: answer::undone_by(archive, id).map(|it| ids[it]),
            action: action.map(|it| Box::new(PackedAction::of(&it, self.rows, None))),
            advisories: advisories.map(|it| archive[it].label.as_str()).collect(),
        }
    }

    fn issue(&mut self, id: IssueId) -> WithText<'a> {
        let Rows {
            archive,
            answers,
            urls,
            ..
        } = self.rows;
        let (issue, fix) = (&archive[id], answers.issue(id));
        let aliases = issue.aliases().iter().map(|it| it.to_string().into());
        let words = self.rows.words;
        let translated = |tag: &'a str| match issue.severity() {
            Some(severity) if severity.name() == tag => words.name("severity", tag),
            _ => tag,
        };
        let details = IssueDetails {
            fixed: self.names.text(&self.rows.fixed_versions(id).join(", ")),
            tags: aliases
                .chain(issue.tags().into_iter().map(translated).map(Cow::from))
                .collect(),
        };
        let row = PackedRow {
            kind: names::kind("issue").0,
            project: self.project(),
            page: Link::Own(self.link(Pattern::ISSUE, &issue.label, urls.issue(id))),
            anchor: "".into(),
            streams: Some(self.streams(&fix.first_releases(), "", || urls.issue(id).to_owned())),
            details: Some(Details::Issue(details)),
        };
        (answer::issue_title(archive, id).unwrap_or_default(), row)
    }

    /// A release, a stream, a component or a passage.
    fn other(&mut self, document: &'a Document) -> WithText<'a> {
        let row = self.rows.of(document);
        let (kind, pattern) = names::kind(row.kind);
        let (page, anchor) = row.url.split_once('#').unwrap_or((&row.url, ""));
        let link = self.link(pattern, row.name.unwrap_or_default(), page);
        let packed = PackedRow {
            kind,
            project: self.project(),
            page: Link::Shared(self.names.add(link)),
            anchor: anchor.to_owned().into(),
            streams: None,
            details: None,
        };
        (row.text, packed)
    }

    /// `url_of_row` is where a reader sees the streams that the row leaves out.
    fn streams(
        &mut self,
        firsts: &[FirstRelease],
        anchor_of_row: &str,
        url_of_row: impl FnOnce() -> String,
    ) -> PackedStreams<'a> {
        let Rows {
            archive,
            urls,
            words,
            ..
        } = self.rows;
        let summary = StreamSummary::of(words, archive, firsts);
        let left_out = summary.own.len().saturating_sub(MAX_STREAMS);
        let mut own = smallvec![];
        if left_out > 0 {
            let link = self.names.pair(
                &say!(words, "search.more_streams", count = left_out),
                &url_of_row(),
            );
            let caveat = self.names.text(words.text("search.not_shown"));
            own.push(OwnStream::WithCaveat(link, Anchor::of(""), caveat));
        }
        for first in &summary.own[left_out..] {
            let link = self.release(&summary.label(words, archive, first), first.release);
            let anchor = urls.anchor_in(first).unwrap_or_default();
            own.push(match words::caveat(words, archive, first) {
                Some(it) => OwnStream::WithCaveat(link, Anchor::of(anchor), self.names.text(&it)),
                None if anchor == anchor_of_row => OwnStream::Usual(link),
                None => OwnStream::Anchored(link, Anchor::of(anchor)),
            });
        }
        let mut numbers = String::new();
        for run in firsts.chunk_by(|a, b| a.stream.next() == b.stream) {
            push_number(&mut numbers, run[0].stream.index() as u32);
            push_number(&mut numbers, run[run.len() - 1].stream.index() as u32);
        }
        PackedStreams {
            own,
            inheriting: self.names.text(&summary.inheriting),
            likely: self.names.text(&summary.likely),
            numbers: self.names.text(&numbers),
        }
    }

    fn presences(&mut self, runs: &Runs<Presence>) -> SmallVec<[usize; 12]> {
        let mut packed = smallvec![];
        for (start, presence) in by_version(self.rows.archive, runs, |_, it| it) {
            packed.extend([self.names.text(start), presence as usize]);
        }
        packed
    }

    fn pull_request(&mut self, item: Option<&ForgeItem>) -> (NameId, u64) {
        let Some(item) = item else {
            return (0, 0);
        };
        let (label, url) = (item.label(), item.pull_request_url().unwrap_or_default());
        let [label, url] =
            [&*label, &*url].map(|it| it.trim_end_matches(|c: char| c.is_ascii_digit()));
        (self.names.pair(label, url), item.number)
    }

    fn project(&mut self) -> NameId {
        match self.project {
            Some(id) => self
                .names
                .pair(&self.rows.archive[id].name, self.rows.urls.project_slug(id)),
            None => 0,
        }
    }

    fn release(&mut self, label: &str, id: ReleaseId) -> NameId {
        let link = self.link(Pattern::RELEASE, label, self.rows.urls.release(id));
        self.names.add(link)
    }

    fn link(&self, pattern: Pattern, name: &str, url: &str) -> Name {
        let slug = self
            .project
            .map_or("", |id| self.rows.urls.project_slug(id));
        pattern.link(slug, name, url)
    }
}
