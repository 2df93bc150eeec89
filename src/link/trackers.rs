//! Learns from the links that the notes have where a bare key leads, and whether it is a key at all.

use std::borrow::Cow;

use compact_str::CompactString;
use foldhash::HashMap;

use super::reports::Reports;
use super::{Catalog, Release};
use crate::model::notes::{Body, Mention, Rich, Role};
use crate::model::reference::{Forge, Reference, Repository};
use crate::model::text::pattern;

pub struct Trackers {
    /// By the prefix of their keys. The main Bugzilla's is empty.
    by_prefix: HashMap<CompactString, Option<UrlPattern>>,
    /// The host that most Bugzilla links lead to, and so the one that a bare `Bug 1715020` is in.
    main_bugzilla: Option<CompactString>,
}

/// What stands around the number in the URL of an issue.
struct UrlPattern {
    before: String,
    after: String,
}

pub fn trackers(catalog: &Catalog, reports: &Reports) -> Trackers {
    let bodies = catalog.releases.rows().iter().flat_map(Release::bodies);
    let mentions = bodies.flat_map(Body::texts).flat_map(Rich::mentions);
    let certain: Vec<_> = mentions
        .filter(|mention| mention.role == Role::Issue)
        .collect();
    let mut trackers = Trackers {
        by_prefix: HashMap::default(),
        main_bugzilla: main_bugzilla(&certain),
    };
    for mention in certain {
        let reference = trackers.without_main_host(&mention.reference);
        let Some((prefix, number)) = prefix_and_number(&reference) else {
            continue;
        };
        let pattern = trackers.by_prefix.entry(prefix.into()).or_default();
        if pattern.is_none() {
            let url = mention
                .url
                .as_deref()
                .map(String::from)
                .or_else(|| mention.reference.well_known_url());
            *pattern = url.and_then(|url| UrlPattern::of(&url, number));
        }
    }
    for (prefix, _) in reports.references().filter_map(Reference::ticket_parts) {
        trackers.by_prefix.entry(prefix.into()).or_default();
    }
    trackers
}

fn main_bugzilla(mentions: &[&Mention]) -> Option<CompactString> {
    let mut counts: HashMap<&CompactString, usize> = HashMap::default();
    for mention in mentions {
        if let Reference::Bug {
            host: Some(host), ..
        } = &mention.reference
        {
            *counts.entry(host).or_default() += 1;
        }
    }
    let total: usize = counts.values().sum();
    let (host, _) = counts.into_iter().find(|(_, count)| count * 2 > total)?;
    Some(host.clone())
}

fn prefix_and_number(reference: &Reference) -> Option<(&str, u64)> {
    match reference {
        Reference::Bug { number, host: None } => Some(("", *number)),
        _ => reference.ticket_parts(),
    }
}

impl UrlPattern {
    /// What follows the number is about the one issue, such as its title or a comment, unless it is an extension.
    fn of(url: &str, number: u64) -> Option<Self> {
        let mut numbers = pattern!(r"[-/=]([0-9]+)(\.\w+|/$)?($|[/?&#])").captures_iter(url);
        let found = numbers.find(|found| found[1].parse() == Ok(number))?;
        Some(Self {
            before: url[..found.get(1)?.start()].into(),
            after: found.get(2).map_or("", |ending| ending.as_str()).into(),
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
                Some(self.without_main_host(&mention.reference))
            } else {
                None
            };
        };
        let item = item.or_in(repository);
        let named = item.repository.as_ref()?;
        // Elsewhere `src/cart/till.rs#12` is a line of a file.
        if named.is_in_subgroup() && named.forge() == Some(Forge::GitHub) {
            return None;
        }
        Some(Cow::Owned(Reference::Forge(item)))
    }

    pub fn main_bugzilla(&self) -> Option<&str> {
        self.main_bugzilla.as_deref()
    }

    pub fn without_main_host<'a>(&self, reference: &'a Reference) -> Cow<'a, Reference> {
        match *reference {
            Reference::Bug { number, ref host } if *host == self.main_bugzilla => {
                Cow::Owned(Reference::Bug { number, host: None })
            }
            _ => Cow::Borrowed(reference),
        }
    }

    /// Something with only the shape of a key is one if another key of its prefix is certain.
    fn is_key(&self, mention: &Mention) -> bool {
        mention.role != Role::Unknown
            || mention.reference.as_bug().is_some()
            || prefix_and_number(&mention.reference)
                .is_none_or(|(prefix, _)| self.by_prefix.contains_key(prefix))
    }

    pub fn url_of(&self, reference: &Reference) -> Option<String> {
        let (prefix, number) = prefix_and_number(reference)?;
        let UrlPattern { before, after } = self.by_prefix.get(prefix)?.as_ref()?;
        Some(format!("{before}{number}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::catalog;

    #[test]
    fn one_link_gives_the_url_of_every_key_of_its_tracker() {
        let catalog =
            catalog("## 1.0.0\n- [SHOP-1](https://jira.example/browse/SHOP-1#comment): a");
        let trackers = trackers(&catalog, &Reports::default());
        let url_of = |key: &str| trackers.url_of(&Reference::Ticket(key.into()));
        assert_eq!(
            url_of("SHOP-22").as_deref(),
            Some("https://jira.example/browse/SHOP-22")
        );
        assert_eq!(url_of("TILL-22"), None);
    }
}
