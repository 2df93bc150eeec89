//! Learns from the links that the notes have where a bare key leads, and whether it is a key at all.

use std::borrow::Cow;

use compact_str::{CompactString, ToCompactString};
use foldhash::HashMap;

use super::{Catalog, Release};
use crate::notes::{Body, Mention, Rich, Role};
use crate::reference::{ForgeItem, Reference, Repository};

/// By the prefix of their keys. Bugzilla's is empty.
pub struct Trackers(HashMap<CompactString, Option<UrlPattern>>);

/// What stands around the number in the address of an issue.
struct UrlPattern {
    before: String,
    after: String,
}

pub fn trackers(catalog: &Catalog) -> Trackers {
    let mut trackers: HashMap<CompactString, Option<UrlPattern>> = HashMap::default();
    let texts = catalog
        .releases
        .rows()
        .iter()
        .flat_map(Release::bodies)
        .flat_map(Body::texts);
    for mention in texts
        .flat_map(Rich::mentions)
        .filter(|mention| mention.role == Role::Issue)
    {
        let Some((prefix, number)) = prefix_and_number(&mention.reference) else {
            continue;
        };
        let pattern = trackers.entry(prefix.into()).or_default();
        if pattern.is_none() {
            *pattern = mention
                .url
                .as_deref()
                .and_then(|url| UrlPattern::of(url, number));
        }
    }
    Trackers(trackers)
}

fn prefix_and_number(reference: &Reference) -> Option<(&str, u64)> {
    match reference {
        Reference::Bug(number) => Some(("", *number)),
        _ => reference.ticket_parts(),
    }
}

impl UrlPattern {
    fn of(url: &str, number: u64) -> Option<Self> {
        let page = url.split('#').next()?;
        let (before, after) = page.rsplit_once(number.to_compact_string().as_str())?;
        Some(Self {
            before: before.into(),
            after: after.into(),
        })
    }
}

impl Trackers {
    /// What a mention in notes of `repository` refers to, unless it is only text after all.
    pub fn resolve<'a>(
        &self,
        mention: &'a Mention,
        repository: Option<&Repository>,
    ) -> Option<Cow<'a, Reference>> {
        let Reference::Forge(item) = &mention.reference else {
            return if self.is_key(mention) {
                Some(Cow::Borrowed(&mention.reference))
            } else {
                None
            };
        };
        let repository = match (&item.repository, repository) {
            (None, None) => return None,
            (None, Some(own)) => Some(own.clone()),
            // `owner/name#12` is on the host of the notes' own repository.
            (Some(named), Some(own))
                if mention.role == Role::Unknown
                    && !own.url().starts_with("https://github.com/") =>
            {
                own.sibling(named.path())
            }
            (Some(_), _) => return Some(Cow::Borrowed(&mention.reference)),
        };
        Some(Cow::Owned(Reference::Forge(ForgeItem {
            repository,
            ..*item
        })))
    }

    /// Something with only the shape of a key is one if another key of its prefix is certain.
    fn is_key(&self, mention: &Mention) -> bool {
        mention.role != Role::Unknown
            || prefix_and_number(&mention.reference)
                .is_none_or(|(prefix, _)| self.0.contains_key(prefix))
    }

    pub fn url_of(&self, reference: &Reference) -> Option<String> {
        let (prefix, number) = prefix_and_number(reference)?;
        let UrlPattern { before, after } = self.0.get(prefix)?.as_ref()?;
        Some(format!("{before}{number}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::testing::catalog;

    #[test]
    fn one_link_gives_the_address_of_every_key_of_its_tracker() {
        let trackers = trackers(&catalog(
            "## 1.0.0\n- [SHOP-1](https://jira.example/browse/SHOP-1#comment): a",
        ));
        let url_of = |key: &str| trackers.url_of(&Reference::Ticket(key.into()));
        assert_eq!(
            url_of("SHOP-22").as_deref(),
            Some("https://jira.example/browse/SHOP-22")
        );
        assert_eq!(url_of("TILL-22"), None);
    }
}
