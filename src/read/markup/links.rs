//! Writes links and images, and notes what they refer to.

use super::Writer;
use super::fragment::SpanKind;
use super::safe_html::{LinkTarget, SafeUrl};
use crate::model::mentions::{self, Found, mention_in_link, reference_in};
use crate::model::notes::{Link, Mention, Role};
use crate::model::reference::{ForgePage, Reference, Repository, advisory};
use crate::model::text::{pattern, printable};

impl Writer<'_> {
    /// Writes `label` as a link to what it mentions.
    pub fn mention(&mut self, mention: Mention, label: &str) {
        self.flush();
        let (start, placeholder) = (self.out.text.len(), self.html.placeholders().len());
        let cve = match &mention.reference {
            Reference::Advisory(id) => advisory::inner_cve(id).map(Reference::advisory),
            _ => None,
        };
        self.placeholder(Link::Mention(mention), label);
        self.span(start, SpanKind::Reference(placeholder), true);
        if let Some(reference) = cve {
            self.placeholder(
                Link::Mention(Mention {
                    reference,
                    url: None,
                    role: Role::Issue,
                }),
                "",
            );
        }
    }

    /// Writes a number that is known to be that of an issue, or of a pull request.
    pub(super) fn numbered(&mut self, written: &str, role: Role) {
        let mut mention = match mentions::scan(written, self.markup.trackers).pop() {
            Some((place, Found::Mention(mention)))
                if place.len() == written.len() && self.in_label.is_none() =>
            {
                mention
            }
            _ => return self.text(written),
        };
        if let Reference::Forge(item) = &mut mention.reference {
            item.is_called_pull_request = role == Role::PullRequest;
            mention.role = role;
        }
        self.mention(mention, written);
    }

    /// Marks a place that links in notes can lead to.
    pub fn anchor(&mut self, name: &str) {
        self.flush();
        if self.in_label.is_none() {
            self.placeholder(Link::Anchor(name.to_lowercase().into()), "");
        }
    }

    /// Writes a link whose label is plain text.
    pub fn link(&mut self, url: &str, label: &str) {
        self.link_around(url, label, |writer| writer.literal(label));
    }

    /// A forge shortens the URL of one of its own pages, and so do we.
    pub(super) fn bare_url(&mut self, url: &str) {
        match reference_in(url) {
            Some(reference @ Reference::Forge(_)) => {
                self.link_around(url, url, |writer| writer.literal(&reference.to_string()))
            }
            _ => self.link(url, url),
        }
    }

    /// `label` is the plain text of what `write_label` writes.
    pub(super) fn link_around(
        &mut self,
        url: &str,
        label: &str,
        write_label: impl FnOnce(&mut Self),
    ) {
        self.flush();
        let start = self.out.text.len();
        let kind = self.open_link(url, label);
        write_label(self);
        self.flush();
        if let Some(kind) = kind {
            let is_bare =
                label == url || is_only_a_reference(label) || matches!(kind, SpanKind::Author(_));
            self.span(start, kind, is_bare);
        }
        self.close_link();
    }

    /// Opens a link unless its URL could run code, and says what it refers to.
    pub(super) fn open_link(&mut self, url: &str, label: &str) -> Option<SpanKind> {
        self.close_link();
        let url = &*self.markup.absolute(printable(url));
        let (url, kind) = match mention_in_link(label, url) {
            Some(mention) => (
                LinkTarget::Later(Link::Mention(mention)),
                Some(SpanKind::Reference(self.html.placeholders().len())),
            ),
            None => (self.url(url.trim())?, commit_or_author(url, label)),
        };
        self.html.open_link(url);
        self.last_opened = None;
        self.in_label = Some(Vec::new());
        kind
    }

    pub(super) fn close_link(&mut self) {
        self.flush();
        let Some(mut in_label) = self.in_label.take() else {
            return;
        };
        self.html.close_link();
        // A number in a label repeats its link, rightly or not. An advisory or a key there is news.
        in_label.retain(|mention| {
            !matches!(mention.reference, Reference::Forge(_))
                && Some(&mention.reference) != self.last_reference()
        });
        for mention in in_label {
            self.placeholder(Link::Mention(mention), "");
        }
    }

    fn last_reference(&self) -> Option<&Reference> {
        self.html
            .placeholders()
            .iter()
            .rev()
            .find_map(|placeholder| Some(&placeholder.link.mention()?.reference))
    }

    /// Code is full of things that look like keys, but an advisory's id is never anything else.
    pub(super) fn advisories_in_code(&mut self, code: &str) {
        for (_, found) in mentions::scan(code, &[]) {
            let Found::Mention(mention) = found else {
                continue;
            };
            if !mention.reference.is_advisory() {
                continue;
            }
            match &mut self.in_label {
                Some(in_label) => in_label.push(mention),
                None => self.placeholder(Link::Mention(mention), ""),
            }
        }
    }

    pub(super) fn placeholder(&mut self, link: Link, label: &str) {
        self.html.open_link(LinkTarget::Later(link));
        self.literal(label);
        self.html.close_link();
        self.last_opened = None;
    }

    pub(super) fn image(&mut self, url: &str, description: &str, width: Option<u32>) {
        self.flush();
        let url = self.markup.absolute(printable(url.trim()));
        let Some(url) = self.url(&url) else {
            return self.literal(description);
        };
        let width = width.map(|width| width.to_string());
        let mut attributes = vec![("alt", description)];
        if let Some(width) = &width {
            attributes.push(("width", width));
        }
        attributes.push(("loading", "lazy"));
        self.html.image(url, &attributes);
        self.out.has_image = true;
        self.last_opened = None;
    }

    /// `None` for a URL whose scheme could run code.
    fn url<'u>(&self, url: &'u str) -> Option<LinkTarget<'u>> {
        if let Some(url) = SafeUrl::new(url) {
            return Some(LinkTarget::Known(url));
        }
        let has_scheme = pattern!(r"^[^/?#]*:").is_match(url);
        if url.is_empty() || has_scheme {
            return None;
        }
        Some(LinkTarget::Later(Link::Local {
            target: url.to_owned(),
            line: self.line(),
        }))
    }
}

fn commit_or_author(url: &str, label: &str) -> Option<SpanKind> {
    if let Some((_, ForgePage::Commit(hash))) = Repository::locate(url) {
        return Some(SpanKind::Commit(hash.into()));
    }
    if let Some((_, hash)) = Repository::short_commit(url) {
        return Some(SpanKind::Commit(hash.into()));
    }
    let profile = pattern!(r"^https://[^/]*git[^/]+/(?:apps/)?([\w-]+)/?$").captures(url)?;
    let name = label.trim_start_matches('@');
    if name.starts_with(&profile[1]) {
        Some(SpanKind::Author(name.into()))
    } else {
        None
    }
}

/// Whether a link's label is a number, a key, a hash or a name, and no part of a sentence.
fn is_only_a_reference(label: &str) -> bool {
    pattern!(r"^\W*(((?i:pr|issue|bug|(pull|merge) request) )?([^\s]*[0-9]|[0-9a-f]{7,}|@\S+)|(?i:(pull|merge) request))\W*$").is_match(label)
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_that_are_only_a_reference() {
        let takes = ["#12", "(PR #12)", "SHOP-7", "abcdefa", "@ada"];
        crate::model::testing::check_rule(
            super::is_only_a_reference,
            &takes,
            &["the basket", "Keep the basket #12"],
        );
    }
}
