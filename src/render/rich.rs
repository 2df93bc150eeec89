//! Fills the holes in a note's HTML with links, now that the archive and the page's place are known.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use tera::Value;

use super::View;
use super::html::Html;
use crate::archive::{Destination, Issue, NoteId, ReleaseId};
use crate::notes::{Evidence, Link, Mention, Rich};
use crate::reference::Reference;
use crate::version::Version;

/// Where a piece of text was written.
#[derive(Clone, Copy)]
pub struct Origin {
    pub note: NoteId,
    pub release: Option<ReleaseId>,
}

enum Target<'a> {
    Issue(&'a Issue),
    Inside(String),
    Outside(String),
}

static HOLE: LazyLock<Finder> = LazyLock::new(|| Finder::new(Rich::HOLE));
static END_OF_LINK: LazyLock<Finder> = LazyLock::new(|| Finder::new("</a>"));

impl<'a> View<'a> {
    pub(super) fn html(&self, rich: &Rich, origin: Origin) -> Value {
        if rich.links.is_empty() {
            return Value::safe_string(&rich.html);
        }
        let mut out = Html::new(self.root);
        let mut rest = rich.html.as_str();
        while let Some((before, after)) = split(rest, &HOLE) {
            let (number, after) = after.split_once('"').unwrap_or_default();
            let is_tag = before.ends_with("<a") || before.ends_with("<img");
            let link = number.parse().ok().and_then(|at: usize| rich.links.get(at)).filter(|_| is_tag);
            let target = link.and_then(|link| self.target(link, origin));
            let Some(before) = before.strip_suffix("<a") else {
                out.markup(before);
                target.inspect(|target| _ = write_address(out.markup(" src="), target));
                rest = after;
                continue;
            };
            let (label, after) = split(after.trim_start_matches('>'), &END_OF_LINK).unwrap_or_default();
            write_link(out.markup(before), label, target.as_ref());
            rest = after;
        }
        out.markup(rest).value()
    }

    fn target(&self, link: &Link, origin: Origin) -> Option<Target<'a>> {
        let archive = self.archive;
        match link {
            Link::Mention(mention) => self.target_of_mention(mention, origin),
            Link::Version(version) => {
                let own = origin.release?;
                let release =
                    archive.find_release(archive[own].project, &Version::parse(version)?).filter(|&id| id != own)?;
                Some(Target::Inside(archive.release_path(release)))
            }
            Link::Local { target, .. } => match archive.follow(origin.note, origin.release, target) {
                Destination::Inside(path) => Some(Target::Inside(path)),
                Destination::Outside(url) => Some(Target::Outside(url)),
                Destination::Nowhere | Destination::Dead => None,
            },
        }
    }

    fn target_of_mention(&self, mention: &Mention, origin: Origin) -> Option<Target<'a>> {
        let archive = self.archive;
        let of_project = || archive[archive[origin.note].project?].repository.as_ref();
        let reference =
            archive.resolve(mention, origin.release.map_or_else(of_project, |id| archive[id].repository.as_ref()))?;
        if let Some(issue) = archive.find_issue(&reference).map(|id| &archive[id]) {
            return Some(Target::Issue(issue));
        }
        let url = mention.url.as_deref().map(String::from).or_else(|| match &*reference {
            Reference::Forge(item) if mention.evidence == Evidence::PullRequest => item.pull_request_url(),
            reference => reference.well_known_url(),
        });
        url.map(Target::Outside)
    }
}

fn split<'a>(text: &'a str, separator: &Finder) -> Option<(&'a str, &'a str)> {
    separator.find(text.as_bytes()).map(|at| (&text[..at], &text[at + separator.needle().len()..]))
}

/// `label` is HTML already.
fn write_link(out: &mut Html, label: &str, target: Option<&Target>) {
    match target {
        // An issue named inside code or inside another link is linked right after it.
        Some(Target::Issue(issue)) if label.is_empty() => out.markup(" ").link(&issue.path, &issue.label),
        Some(target) if !label.is_empty() => {
            write_address(out.markup("<a href="), target).markup(">").markup(label).markup("</a>")
        }
        _ => out.markup(label),
    };
    if let Some(Target::Issue(Issue { url: Some(url), .. })) = target {
        out.markup("<a class=\"out\" href=").url(url).markup(" title=\"Open in the tracker\"></a>");
    }
}

fn write_address<'h, 'r>(out: &'h mut Html<'r>, target: &Target) -> &'h mut Html<'r> {
    match target {
        Target::Issue(issue) => out.path(&issue.path),
        Target::Inside(path) => out.path(path),
        Target::Outside(url) => out.url(url),
    }
}
