//! Fills the holes in a note's HTML with links, now that the archive and the page's place are known.

use tera::Value;

use super::View;
use crate::archive::{Destination, NoteId, ReleaseId};
use crate::notes::{Evidence, Link, Mention, Rich};
use crate::reference::Reference;
use crate::text::escape_html;
use crate::version::Version;

/// Where a piece of text was written.
#[derive(Clone, Copy)]
pub struct Origin {
    pub note: NoteId,
    pub release: Option<ReleaseId>,
}

enum Target<'a> {
    /// A page of the site and, for an issue, its key and its page in the tracker.
    Inside(std::borrow::Cow<'a, str>, Option<(&'a str, Option<&'a str>)>),
    Outside(String),
}

impl<'a> View<'a> {
    pub(super) fn html(&self, rich: &Rich, origin: Origin) -> Value {
        if rich.links.is_empty() {
            return Value::safe_string(&rich.html);
        }
        let mut out = String::with_capacity(rich.html.len() + 160 * rich.links.len());
        let mut rest = rich.html.as_str();
        while let Some((before, after)) = rest.split_once(Rich::HOLE) {
            let (number, after) = after.split_once('"').unwrap_or_default();
            let is_tag = before.ends_with("<a") || before.ends_with("<img");
            let link = number.parse().ok().and_then(|at: usize| rich.links.get(at)).filter(|_| is_tag);
            let target = link.and_then(|link| self.target(link, origin));
            let Some(before) = before.strip_suffix("<a") else {
                out.push_str(before);
                target.inspect(|target| self.write_address(&mut out, " src=\"", target));
                rest = after;
                continue;
            };
            let (label, after) = after.trim_start_matches('>').split_once("</a>").unwrap_or_default();
            out.push_str(before);
            self.write_link(&mut out, label, target);
            rest = after;
        }
        out.push_str(rest);
        Value::safe_string(&out)
    }

    fn write_link(&self, out: &mut String, label: &str, target: Option<Target>) {
        let Some(target) = target else { return out.push_str(label) };
        let Target::Inside(_, Some((key, tracker))) = target else {
            if !label.is_empty() {
                self.write_address(out, "<a href=\"", &target);
                out.extend([">", label, "</a>"]);
            }
            return;
        };
        // An issue named inside code or inside another link is linked right after it.
        self.write_address(out, if label.is_empty() { " <a class=\"key\" href=\"" } else { "<a href=\"" }, &target);
        out.push('>');
        if label.is_empty() {
            escape_html(out, key)
        } else {
            out.push_str(label)
        }
        out.push_str("</a>");
        if let Some(url) = tracker {
            out.push_str("<a class=\"out\" href=\"");
            escape_html(out, url);
            out.push_str("\" title=\"Open in the tracker\"></a>");
        }
    }

    fn write_address(&self, out: &mut String, opening: &str, target: &Target) {
        out.push_str(opening);
        match target {
            Target::Inside(path, _) => [self.root, path].into_iter().for_each(|part| escape_html(out, part)),
            Target::Outside(url) => escape_html(out, url),
        }
        out.push('"');
    }

    fn target(&self, link: &Link, origin: Origin) -> Option<Target<'a>> {
        let archive = self.archive;
        match link {
            Link::Mention(mention) => self.target_of_mention(mention, origin),
            Link::Version(version) => {
                let own = origin.release?;
                let release =
                    archive.find_release(archive[own].project, &Version::parse(version)?).filter(|&id| id != own)?;
                Some(Target::Inside(archive.release_path(release).into(), None))
            }
            Link::Local { target, .. } => match archive.follow(origin.note, origin.release, target) {
                Destination::Inside(path) => Some(Target::Inside(path.into(), None)),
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
            return Some(Target::Inside(issue.path.as_str().into(), Some((&issue.label, issue.url.as_deref()))));
        }
        let url = mention.url.as_deref().map(String::from).or_else(|| match &*reference {
            Reference::Forge(item) if mention.evidence == Evidence::PullRequest => item.pull_request_url(),
            reference => reference.well_known_url(),
        });
        url.map(Target::Outside)
    }
}
