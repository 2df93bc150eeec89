//! One change as `oc` knows it: keys, a subject, and a pull request or a commit.

use std::sync::Arc;

use crate::model::category::Category;
use crate::model::mentions::mention_in_link;
use crate::model::notes::{Details, Entry, Heading, Link, Mention, Placeholder, Rich, Role};
use crate::model::reference::{Reference, Repository};
use crate::model::text::{one_line, pattern};
use crate::model::title;
use crate::read::entry::Prefix;
use crate::read::markup::Writer;
use crate::read::stance;

/// Git shortens a hash to no fewer digits.
const MIN_HASH_DIGITS: usize = 7;

pub struct Change<'a> {
    pub keys: Vec<Key<'a>>,
    /// In it nothing is markup but pairs of backticks.
    pub subject: &'a str,
    pub credit: Option<Credit<'a>>,
}

pub enum Key<'a> {
    Issue {
        label: &'a str,
        mention: Mention,
        /// What stands between it and the next key or the subject.
        separator: &'a str,
    },
    /// `oc` takes the `CVE-2024` of an id for a Jira key, and leaves the rest of it in the subject.
    StartOfCve(&'a str),
}

pub enum Credit<'a> {
    PullRequest { label: &'a str, mention: Mention },
    Commit { hash: &'a str, url: &'a str },
}

impl<'a> Key<'a> {
    pub fn from_link(label: &'a str, url: &str, separator: &'a str) -> Option<Self> {
        match mention_in_link(label, url) {
            Some(mention) => Some(Self::Issue {
                label,
                mention,
                separator,
            }),
            None if pattern!(r"^CVE-[0-9]{4}$").is_match(label) => Some(Self::StartOfCve(label)),
            None => None,
        }
    }
}

impl<'a> Credit<'a> {
    /// `url` may be empty.
    pub fn from_link(label: &'a str, url: &'a str) -> Option<Self> {
        let is_hash =
            label.len() >= MIN_HASH_DIGITS && label.bytes().all(|byte| byte.is_ascii_hexdigit());
        match mention_in_link(label, url) {
            Some(mention) if mention.role == Role::PullRequest => {
                Some(Self::PullRequest { label, mention })
            }
            _ if is_hash => Some(Self::Commit { hash: label, url }),
            _ => None,
        }
    }
}

impl Change<'_> {
    pub fn entry(self, heading: &Heading, mut writer: Writer) -> Entry {
        let subject = write_keys(self.keys, self.subject, &mut writer);
        let subject = one_line(&html_escape::decode_html_entities(subject)).into_owned();
        write_subject(&subject, &mut writer);
        let (mut pull_request, mut commit) = (None, None);
        match self.credit {
            Some(Credit::PullRequest { label, mention }) => {
                if let Reference::Forge(item) = &mention.reference {
                    pull_request = Some(item.clone());
                }
                writer.text(" ");
                writer.mention(mention, label);
            }
            Some(Credit::Commit { hash, url }) => {
                commit = Some(hash.into());
                writer.text(" ");
                writer.link(url, hash);
            }
            None => {}
        }

        let fragment = writer.finish();
        let title = title::read(&subject, &subject);
        let stated_category = Prefix::read(&subject, false).category;
        let category = stated_category.or_else(|| Category::from_verb(&subject));
        let only_named = stance::only_named(
            &fragment,
            stance::Setting {
                category,
                title: &title,
                pull_request: pull_request.as_ref(),
            },
        );
        let mut body = fragment.rich;
        let of_pull_request = pull_request
            .as_ref()
            .and_then(|item| item.repository.as_ref());
        place_bare_numbers(
            &mut body,
            of_pull_request.or(heading.source.as_ref().map(|source| &source.repository)),
        );
        body.html.shrink_to_fit();
        body.placeholders.shrink_to_fit();
        Entry {
            details: Details {
                only_named,
                ..Details::default()
            }
            .boxed(),
            body,
            title,
            is_category_stated: stated_category.is_some(),
            category,
            text: subject,
            pull_request,
            commit,
            authors: Vec::new(),
            components: Arc::clone(&heading.components),
        }
    }
}

/// Returns what is left of the subject.
fn write_keys<'a>(keys: Vec<Key>, mut subject: &'a str, writer: &mut Writer) -> &'a str {
    let key_count = keys.len();
    let last_cve = keys
        .iter()
        .rposition(|key| matches!(key, Key::StartOfCve(_)));
    for (at, key) in keys.into_iter().enumerate() {
        match key {
            Key::Issue {
                label,
                mention,
                separator,
            } => {
                writer.mention(mention, label);
                writer.text(separator);
            }
            Key::StartOfCve(start) => {
                writer.text(start);
                if Some(at) == last_cve
                    && let Some(number) = pattern!(r"^[0-9]{4,}").find(subject)
                {
                    writer.text(&format!("-{}", number.as_str()));
                    subject = subject[number.end()..].trim_start_matches([',', ':', ' ']);
                }
                writer.text(if at + 1 == key_count { ": " } else { ", " });
            }
        }
    }
    // Where a title had a colon after its keys in an unusual place, `oc` leaves it and adds its own.
    if key_count > 0 {
        subject.trim_start_matches([':', ' '])
    } else {
        subject
    }
}

/// Backticks in pairs are code, as the author meant them.
fn write_subject(subject: &str, writer: &mut Writer) {
    if !subject.matches('`').count().is_multiple_of(2) {
        return writer.text(subject);
    }
    for (at, piece) in subject.split('`').enumerate() {
        if at % 2 == 1 {
            writer.code(piece)
        } else {
            writer.text(piece)
        }
    }
}

/// A bare number in the title of a pull request is nearly always another pull request of its repository.
fn place_bare_numbers(body: &mut Rich, repository: Option<&Repository>) {
    for Placeholder { link, .. } in &mut body.placeholders {
        if let Link::Mention(Mention {
            reference: Reference::Forge(item),
            role,
            ..
        }) = link
            && item.repository.is_none()
        {
            item.repository = repository.cloned();
            if *role == Role::Unknown {
                *role = Role::PullRequest;
            }
        }
    }
}
