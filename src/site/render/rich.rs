//! Fills the placeholders in a note's HTML with links, now that the archive and the page's place are known.

use std::borrow::Cow;
use std::ops::Range;

use tera::Value;

use super::View;
use super::html::Html;
use crate::link::{Issue, NoteId, ReleaseId};
use crate::model::notes::{Link, Mention, Place, Placeholder, Rich};
use crate::model::reference::Reference;
use crate::model::version::Version;
use crate::site::urls::{Destination, named_anchor};

/// Where a piece of text was written.
#[derive(Clone, Copy)]
pub struct Origin {
    pub note: NoteId,
    pub release: Option<ReleaseId>,
}

enum Target<'a> {
    /// `tracker` is where the note itself linked it to, or else its page in its tracker.
    Issue {
        issue: &'a Issue,
        path: &'a str,
        tracker: Option<&'a str>,
    },
    Inside(Cow<'a, str>),
    Outside(Cow<'a, str>),
}

impl<'a> View<'a> {
    pub(super) fn html(&self, rich: &Rich, origin: Origin) -> Value {
        self.filled(rich, &|link| self.target(link, origin))
    }

    /// For a change away from its release. The link to an issue's tracker is left to the issue's own page, unless the
    /// note gives another.
    pub(super) fn html_elsewhere(&self, rich: &Rich, origin: Origin) -> Value {
        self.filled(rich, &|link| {
            let mut target = self.target(link, origin)?;
            if let Target::Issue { issue, tracker, .. } = &mut target
                && *tracker == issue.url.as_deref()
            {
                *tracker = None;
            }
            Some(target)
        })
    }

    fn filled<'r>(
        &self,
        rich: &'r Rich,
        target_of: &dyn Fn(&'r Link) -> Option<Target<'r>>,
    ) -> Value {
        if rich.placeholders.is_empty() {
            return Value::safe_string(&rich.html);
        }
        let mut out = Html::new(self.root);
        fill(
            &mut out,
            &rich.html,
            0..rich.html.len(),
            &rich.placeholders,
            target_of,
        );
        out.value()
    }

    /// For use outside the site: an issue leads to its tracker, and nothing leads into a site that has no host.
    pub(super) fn write_portable(&self, out: &mut Html, rich: &Rich, origin: Origin) {
        let has_host = self.config.base_url.has_host();
        let portable = |link| match self.target(link, origin)? {
            Target::Issue {
                tracker: Some(url), ..
            } => Some(Target::Outside(url.into())),
            Target::Issue { path, .. } if has_host => Some(Target::Inside(path.into())),
            Target::Issue { .. } | Target::Inside(_) if !has_host => None,
            other => Some(other),
        };
        fill(
            out,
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
                tracker: mention.url.as_deref().or(archive[id].url.as_deref()),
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
                        fill(out, html, start..done, inner, target_of)
                    });
                }
                write_tracker_link(out, target.as_ref());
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

fn write_tracker_link(out: &mut Html, target: Option<&Target>) {
    if let Some(Target::Issue {
        tracker: Some(url), ..
    }) = target
    {
        out.markup("<a class=\"out\" href=")
            .url(url)
            .markup(" title=\"Open in the tracker\"></a>");
    }
}

fn write_url<'h, 'r>(out: &'h mut Html<'r>, target: &Target) -> &'h mut Html<'r> {
    match target {
        Target::Issue { path, .. } => out.path(path),
        Target::Inside(path) => out.path(path),
        Target::Outside(url) => out.url(url),
    }
}
