//! The URLs of issues. Each id of an issue has one, so that no link breaks when a better known id turns up.

use crate::link::{Archive, IssueId, Table};
use crate::model::slug::Slugs;

/// With `group_issues`, keys that differ only in this many last digits share a page.
const GROUPED_DIGITS: usize = 2;

pub struct IssuePaths {
    own: Table<IssueId, String>,
    aliases: Vec<(IssueId, String)>,
}

/// An issue under one of its ids.
#[derive(Clone, Copy)]
pub struct IssueKey {
    pub issue: IssueId,
    /// Its place among all aliases.
    pub alias: Option<u32>,
}

impl IssuePaths {
    pub(super) fn new(archive: &Archive, groups_issues: bool) -> Self {
        let mut taken = Slugs::reserving(&["index"]);
        let mut claim = |label: &str| {
            let slug = taken.claim(label);
            if groups_issues {
                format!("issues/{}.html#{slug}", group_of(&slug))
            } else {
                ["issues/", &slug, ".html"].concat()
            }
        };
        let own = archive
            .issues
            .all
            .rows()
            .iter()
            .map(|issue| claim(&issue.label))
            .collect();
        let mut aliases = Vec::new();
        for (id, issue) in archive.issues.all.iter() {
            aliases.extend(
                issue
                    .aliases()
                    .iter()
                    .map(|alias| (id, claim(&alias.to_string()))),
            );
        }
        Self { own, aliases }
    }

    pub fn keys(&self) -> impl Iterator<Item = IssueKey> {
        let own = self.own.ids().map(|issue| IssueKey { issue, alias: None });
        own.chain((0..).zip(&self.aliases).map(|(at, &(issue, _))| IssueKey {
            issue,
            alias: Some(at),
        }))
    }

    pub fn path(&self, key: IssueKey) -> &str {
        match key.alias {
            Some(at) => &self.aliases[at as usize].1,
            None => &self.own[key.issue],
        }
    }
}

/// A hundred keys in a row share a page, named for what they have in common: shop-358xx.
fn group_of(slug: &str) -> String {
    let digits = slug.len() - slug.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    format!("{}xx", &slug[..slug.len() - digits.min(GROUPED_DIGITS)])
}
