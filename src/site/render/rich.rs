//! Fills the placeholders in a note's HTML with links, now that the archive and the page's place are known.

use std::borrow::Cow;
use std::ops::Range;

use super::html::Html;
use crate::link::{Archive, ChangeId, Issue, NoteId, ReleaseId};
use crate::model::notes::{Link, Mention, Place, Placeholder, Rich};
use crate::model::reference::Reference;
use crate::model::version::Version;
use crate::site::urls::{Destination, Urls, named_anchor};
use crate::site::words::Words;

/// Where a piece of text was written.
#[derive(Clone, Copy)]
pub struct Origin {
    pub note: NoteId,
    pub release: Option<ReleaseId>,
}

#[derive(Clone, Copy)]
pub struct Linker<'a> {
    pub archive: &'a Archive,
    pub urls: &'a Urls,
    pub words: &'a Words,
    /// The way from the page to the site's root.
    pub root: &'a str,
}

enum Target<'a> {
    /// `written` is where the note itself linked it to.
    Issue {
        issue: &'a Issue,
        path: &'a str,
        written: Option<&'a str>,
    },
    Inside(Cow<'a, str>),
    Outside(Cow<'a, str>),
}

impl<'a> Linker<'a> {
    pub fn html(&self, rich: &'a Rich, origin: Origin) -> Html<'a> {
        self.filled(rich, &|link| self.target(link, origin))
    }

    pub(super) fn write(&self, out: &mut Html, rich: &'a Rich, origin: Origin) {
        let (html, placeholders) = (&rich.html, &rich.placeholders);
        fill(
            out,
            self.words,
            html,
            0..html.len(),
            placeholders,
            &|link| self.target(link, origin),
        );
    }

    /// A change in the words that readers get.
    pub fn wording(&self, id: ChangeId) -> Html<'a> {
        self.html(&self.archive[id].wording.body, self.origin_of(id))
    }

    /// The same, with the change's own pull request as text.
    pub(super) fn wording_without_pull_request(&self, id: ChangeId) -> Html<'a> {
        let (entry, origin) = (&self.archive[id].wording, self.origin_of(id));
        self.filled(&entry.body, &|link| match link {
            Link::Mention(Mention {
                reference: Reference::Forge(item),
                ..
            }) if entry.pull_request.as_ref() == Some(item) => None,
            _ => self.target(link, origin),
        })
    }

    fn filled(
        &self,
        rich: &'a Rich,
        target_of: &dyn Fn(&'a Link) -> Option<Target<'a>>,
    ) -> Html<'a> {
        let mut out = Html::new(self.root);
        let whole = 0..rich.html.len();
        fill(
            &mut out,
            self.words,
            &rich.html,
            whole,
            &rich.placeholders,
            target_of,
        );
        out
    }

    fn origin_of(&self, id: ChangeId) -> Origin {
        let worded_in = &self.archive[id].worded_in;
        Origin {
            note: worded_in.note,
            release: Some(worded_in.release),
        }
    }

    /// For use outside the site: an issue leads to its tracker, and nothing leads into a site that has no host.
    pub(super) fn write_portable(
        &self,
        out: &mut Html,
        rich: &'a Rich,
        origin: Origin,
        has_host: bool,
    ) {
        let portable = |link| match self.target(link, origin)? {
            Target::Issue { issue, written, .. }
                if let Some(url) = written.or(issue.url.as_deref()) =>
            {
                Some(Target::Outside(url.into()))
            }
            Target::Issue { path, .. } if has_host => Some(Target::Inside(path.into())),
            Target::Issue { .. } | Target::Inside(_) if !has_host => None,
            other => Some(other),
        };
        fill(
            out,
            self.words,
            &rich.html,
            0..rich.html.len(),
            &rich.placeholders,
            &portable,
        );
    }

    fn target(&self, link: &'a Link, origin: Origin) -> Option<Target<'a>> {
        match link {
            Link::Mention(mention) => self.target_of_mention(mention, origin),
            Link::Anchor(_) => None,
            Link::Version(version) => self.target_of_version(version, origin.release?),
            Link::Local { target, .. } => {
                match self
                    .urls
                    .follow(self.archive, origin.note, origin.release, target)
                {
                    Destination::Inside(path) => Some(Target::Inside(path.into())),
                    Destination::Outside(url) => Some(Target::Outside(url.into())),
                    Destination::Nowhere | Destination::Dead => None,
                }
            }
        }
    }

    /// Another release of the same project.
    fn target_of_version(&self, version: &str, own: ReleaseId) -> Option<Target<'a>> {
        let release = self
            .archive
            .catalog
            .find_release(self.archive[own].project, &Version::parse(version)?)?;
        if release == own {
            None
        } else {
            Some(Target::Inside(self.urls.release(release).into()))
        }
    }

    fn target_of_mention(&self, mention: &'a Mention, origin: Origin) -> Option<Target<'a>> {
        let archive = self.archive;
        let repository = match (origin.release, archive[origin.note].project) {
            (Some(release), _) => archive[release].repository.as_ref(),
            (None, Some(project)) => archive[project].repository.as_ref(),
            (None, None) => None,
        };
        let reference = archive.trackers.resolve(mention, repository)?;
        if let Some(id) = archive.issues.find(&reference) {
            return Some(Target::Issue {
                issue: &archive[id],
                path: self.urls.issue(id),
                written: mention.url.as_deref(),
            });
        }
        let url = match (&mention.url, &*reference) {
            (Some(written), _) => Cow::from(&**written),
            (None, Reference::Forge(item)) if mention.role.may_be_pull_request() => {
                item.pull_request_url()?.into()
            }
            (None, reference) => reference.well_known_url()?.into(),
        };
        Some(Target::Outside(url))
    }
}

/// Writes a range of `html`, with the placeholders that are in it.
fn fill<'r>(
    out: &mut Html,
    words: &Words,
    html: &str,
    range: Range<usize>,
    mut placeholders: &'r [Placeholder],
    target_of: &dyn Fn(&'r Link) -> Option<Target<'r>>,
) {
    let mut done = range.start;
    while let Some(placeholder) = placeholders.split_off_first() {
        let start = placeholder.place.start();
        out.markup(&html[done..start]);
        let target = target_of(&placeholder.link);
        match placeholder.place {
            Place::ImageSource(_) => {
                if let Some(target) = &target {
                    write_url(out.markup(" src="), target);
                }
                done = start;
            }
            Place::Label { end, .. } => {
                done = end as usize;
                let (inner, later) = placeholders
                    .split_at(placeholders.partition_point(|it| it.place.start() < done));
                placeholders = later;
                if let Link::Anchor(name) = &placeholder.link {
                    out.markup("<span id=\"")
                        .text(&named_anchor(name))
                        .markup("\"></span>");
                } else if start == done {
                    write_unlabelled_link(out, target.as_ref());
                } else {
                    write_link(out, target.as_ref(), |out| {
                        fill(out, words, html, start..done, inner, target_of)
                    });
                }
                write_tracker_link(out, words, target.as_ref());
            }
        }
    }
    out.markup(&html[done..range.end]);
}

fn write_link(out: &mut Html, target: Option<&Target>, write_label: impl FnOnce(&mut Html)) {
    let Some(target) = target else {
        return write_label(out);
    };
    write_url(out.markup("<a href="), target).markup(">");
    write_label(out);
    out.markup("</a>");
}

/// An issue that is named inside code or inside another link is linked right after it.
fn write_unlabelled_link(out: &mut Html, target: Option<&Target>) {
    if let Some(Target::Issue { issue, path, .. }) = target {
        out.markup(" ").link(path, &issue.label);
    }
}

/// An issue's page leads on to its tracker. Only a link to somewhere else, such as a comment, is kept beside the key.
fn write_tracker_link(out: &mut Html, words: &Words, target: Option<&Target>) {
    if let Some(Target::Issue {
        issue,
        written: Some(url),
        ..
    }) = target
        && issue.url.as_deref() != Some(url)
    {
        out.markup("<a class=\"out\" href=")
            .url(url)
            .markup(" title=\"")
            .text(words.text("change.tracker"))
            .markup("\"></a>");
    }
}

fn write_url<'h, 'r>(out: &'h mut Html<'r>, target: &Target) -> &'h mut Html<'r> {
    match target {
        Target::Issue { path, .. } => out.path(path, None),
        Target::Inside(path) => out.path(path, None),
        Target::Outside(url) => out.url(url),
    }
}
