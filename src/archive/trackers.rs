//! Learns from the links that the notes have where a bare key leads, and whether it is a key at all.

use compact_str::{CompactString, ToCompactString};
use foldhash::HashMap;

use super::Archive;
use crate::notes::{Evidence, Mention};
use crate::reference::Reference;

/// By the prefix of their keys. Bugzilla's is empty.
#[derive(Default)]
pub struct Trackers(HashMap<CompactString, Option<Address>>);

/// What stands before and after the number in the address of an issue.
type Address = (String, String);

impl Trackers {
    pub fn learn(archive: &Archive) -> Self {
        let mut trackers = Self::default();
        let texts = archive
            .releases
            .iter()
            .flat_map(|release| &release.parts)
            .flat_map(|part| part.body.texts());
        for mention in texts
            .flat_map(|rich| rich.mentions())
            .filter(|mention| mention.evidence == Evidence::Issue)
        {
            let Some((prefix, number)) = parts(&mention.reference) else {
                continue;
            };
            let address = trackers.0.entry(prefix.into()).or_default();
            if address.is_none() {
                let url = mention.url.as_deref().and_then(|url| url.split('#').next());
                let split =
                    url.and_then(|url| url.rsplit_once(number.to_compact_string().as_str()));
                *address = split.map(|(before, after)| (before.into(), after.into()));
            }
        }
        trackers
    }

    /// Whether something with the shape of a key is one.
    pub fn believes(&self, mention: &Mention) -> bool {
        mention.evidence != Evidence::Shape
            || parts(&mention.reference).is_none_or(|(prefix, _)| self.0.contains_key(prefix))
    }

    pub fn url_of(&self, reference: &Reference) -> Option<String> {
        let (prefix, number) = parts(reference)?;
        let (before, after) = self.0.get(prefix)?.as_ref()?;
        Some(format!("{before}{number}{after}"))
    }
}

fn parts(reference: &Reference) -> Option<(&str, u64)> {
    if let Reference::Bug(number) = reference {
        Some(("", *number))
    } else {
        reference.ticket_parts()
    }
}
