//! Fills the holes in a note's HTML with links, now that the archive and the page's place are known.

use std::ops::Range;

use tera::Value;

use super::View;
use super::html::Html;
use crate::addresses::{Destination, named_anchor};
use crate::archive::{Issue, NoteId, ReleaseId};
use crate::notes::{Hole, Link, Mention, Place, Rich, Role};
use crate::reference::Reference;
use crate::version::Version;

/// Where a piece of text was written.
#[derive(Clone, Copy)]
pub struct Origin {
    pub note: NoteId,
    pub release: Option<ReleaseId>,
}

enum Target<'a> {
    /// `written` is where the note itself linked it to.
    Issue {
        issue: &'a Issue,
        path: &'a str,
        written: Option<Box<str>>,
    },
    Inside(String),
    Outside(String),
}

impl<'a> View<'a> {
    pub(super) fn html(&self, rich: &Rich, origin: Origin) -> Value {
        if rich.holes.is_empty() {
            return Value::safe_string(&rich.html);
        }
        let mut out = Html::new(self.root);
        self.fill(
            &mut out,
            &rich.html,
            0..rich.html.len(),
            &rich.holes,
            &|link| self.target(link, origin),
        );
        out.value()
    }

    /// For use outside the site: an issue leads to its tracker, and nothing leads into a site that has no host.
    pub(super) fn write_portable(&self, out: &mut Html, rich: &Rich, origin: Origin) {
        let inside = |path: String| {
            self.config
                .base_url
                .has_host()
                .then_some(Target::Inside(path))
        };
        let portable = |link: &Link| match self.target(link, origin)? {
            Target::Issue {
                issue,
                path,
                written,
            } => match written.as_deref().or(issue.url.as_deref()) {
                Some(url) => Some(Target::Outside(url.to_owned())),
                None => inside(path.to_owned()),
            },
            Target::Inside(path) => inside(path),
            outside => Some(outside),
        };
        self.fill(out, &rich.html, 0..rich.html.len(), &rich.holes, &portable);
    }

    /// Writes a range of `html`, with the holes that are in it.
    fn fill(
        &self,
        out: &mut Html,
        html: &str,
        range: Range<usize>,
        mut holes: &[Hole],
        target_of: &dyn Fn(&Link) -> Option<Target<'a>>,
    ) {
        let mut done = range.start;
        while let Some(hole) = holes.split_off_first() {
            let start = hole.place.start();
            out.markup(&html[done..start]);
            let target = target_of(&hole.link);
            match hole.place {
                Place::ImageSource(_) => {
                    if let Some(target) = &target {
                        write_address(out.markup(" src="), target);
                    }
                    done = start;
                }
                Place::Label { end, .. } => {
                    done = end as usize;
                    let (inner, later) =
                        holes.split_at(holes.partition_point(|it| it.place.start() < done));
                    holes = later;
                    if let Link::Anchor(name) = &hole.link {
                        out.markup("<span id=\"")
                            .text(&named_anchor(name))
                            .markup("\"></span>");
                    } else if start == done {
                        write_unlabelled_link(out, target.as_ref());
                    } else {
                        write_link(out, target.as_ref(), |out| {
                            self.fill(out, html, start..done, inner, target_of)
                        });
                    }
                    write_tracker_link(out, target.as_ref());
                }
            }
        }
        out.markup(&html[done..range.end]);
    }

    fn target(&self, link: &Link, origin: Origin) -> Option<Target<'a>> {
        match link {
            Link::Mention(mention) => self.target_of_mention(mention, origin),
            Link::Anchor(_) => None,
            Link::Version(version) => self.target_of_version(version, origin.release?),
            Link::Local { target, .. } => {
                match self
                    .addresses
                    .follow(self.archive, origin.note, origin.release, target)
                {
                    Destination::Inside(path) => Some(Target::Inside(path)),
                    Destination::Outside(url) => Some(Target::Outside(url)),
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
            Some(Target::Inside(self.addresses.release(release).to_owned()))
        }
    }

    fn target_of_mention(&self, mention: &Mention, origin: Origin) -> Option<Target<'a>> {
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
                path: self.addresses.issue(id),
                written: mention.url.clone(),
            });
        }
        let url = match (&mention.url, &*reference) {
            (Some(written), _) => written.to_string(),
            (None, Reference::Forge(item)) if mention.role == Role::PullRequest => {
                item.pull_request_url()?
            }
            (None, reference) => reference.well_known_url()?,
        };
        Some(Target::Outside(url))
    }
}

fn write_link(out: &mut Html, target: Option<&Target>, write_label: impl FnOnce(&mut Html)) {
    let Some(target) = target else {
        return write_label(out);
    };
    write_address(out.markup("<a href="), target).markup(">");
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
    if let Some(Target::Issue { issue, written, .. }) = target
        && let Some(url) = written.as_deref().or(issue.url.as_deref())
    {
        out.markup("<a class=\"out\" href=")
            .url(url)
            .markup(" title=\"Open in the tracker\"></a>");
    }
}

fn write_address<'h, 'r>(out: &'h mut Html<'r>, target: &Target) -> &'h mut Html<'r> {
    match target {
        Target::Issue { path, .. } => out.path(path),
        Target::Inside(path) => out.path(path),
        Target::Outside(url) => out.url(url),
    }
}
