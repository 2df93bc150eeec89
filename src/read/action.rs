//! Which headings and blocks tell a reader what to do or to know before an upgrade.

use super::aside::is_about_people;
use crate::model::category::Category;
use crate::model::notes::ActionKind;
use crate::model::text::pattern;
use crate::read::format::{Alert, Kind, Node};

/// What the text under a heading is.
pub fn under_heading(title: &str) -> Option<ActionKind> {
    if names_known_issues(title) {
        return Some(ActionKind::KnownIssue);
    }
    match Category::from_label(title) {
        Some(Category::Breaking) => Some(ActionKind::Breaking),
        _ if is_about_upgrading(title) => Some(ActionKind::UpgradeNote),
        Some(Category::Removed) => Some(ActionKind::Removal),
        Some(Category::Deprecated) => Some(ActionKind::Deprecation),
        _ => None,
    }
}

pub fn names_known_issues(title: &str) -> bool {
    pattern!(r"(?ix) ^ \W* ( limitations \W+ (and\ )? )? known\ (issues?|problems|limitations|bugs) \b ( \W*$ | \W+ (for|and|in|with|v?[0-9]) )")
        .is_match(title)
}

/// A heading about upgrading the product itself. "Upgrade zlib" and "Dependency upgrades" are changes.
fn is_about_upgrading(title: &str) -> bool {
    pattern!(
        r"(?ix) ^ \W* (
            ( important\  | installing\ and\  | how\ to\  | notes\ (on|for)\  )? ( upgrade | upgrading | migrating | migration )
            ( \W* $ | \  ( notes? | notices? | guide | steps | instructions | path | warnings? | considerations ) \b
                    | \  ( to | from ) \  ( v?[0-9] | (an?\ )? (earlier|older|previous) ) )
          | ( upgrading | migrating ) \  ( to | from ) \b
          | ( read\ (this\ )? )? before\ ( you\ upgrade | upgrading )
          | actions?\ required | required\ actions? | compatibility\ notes? )"
    )
    .is_match(title)
}

/// An alert that warns, or a quote or a paragraph that opens with such a word as its label.
pub fn is_warning(block: &Node) -> bool {
    match block.kind() {
        Kind::Alert(alert) => matches!(alert, Alert::Important | Alert::Warning | Alert::Caution),
        Kind::Quote | Kind::Paragraph => opens_with_a_warning(&block.plain()),
        _ => false,
    }
}

fn opens_with_a_warning(text: &str) -> bool {
    pattern!(
        r"(?ix) ^ \W* ( warning | caution | danger | important | attention | breaking(\ changes?)? | action\ required )
                \ * [:!\n] \s* \w
              | ^ ⚠ \W* \w+ (\W+\w+){4}"
    )
    .is_match(text)
}

/// Whether an entry marks itself as one to act on.
pub fn calls_for_action(text: &str) -> bool {
    pattern!(r"(?-u)ACTION REQUIRED|(?m:^|\[|\. )(?i:action required)[:\]]").is_match(text)
}

/// What closes a release or fills an empty section is no action, whatever heading it is under.
pub fn says_nothing(block: &Node) -> bool {
    let text = block.plain();
    let is_filler = pattern!(
        r"(?i)^\W*(full changelog\b|(none|n/a|nothing( has changed)?|(there are )?no( \w+){1,3}( in this release)?)\W*$)"
    );
    block.is_paragraph() && (is_filler.is_match(&text) || is_about_people(&text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn headings_about_upgrading() {
        check_rule(
            is_about_upgrading,
            &[
                "Upgrade notes",
                "Upgrading from 1.x",
                "Migration guide",
                "Before you upgrade",
                "⚠ Upgrading",
            ],
            &[
                "Upgrade zlib",
                "Upgrade to zlib 1.3",
                "Dependency upgrades",
                "Migration to the new till begins",
            ],
        );
    }

    #[test]
    fn headings_of_known_issues() {
        check_rule(
            names_known_issues,
            &[
                "Known issues",
                "Limitations/Known issues",
                "Known issue in 1.2",
            ],
            &["Known issues fixed", "Fixed known issues"],
        );
    }

    #[test]
    fn paragraphs_that_warn() {
        check_rule(
            opens_with_a_warning,
            &[
                "WARNING: back up first",
                "Important! Back up first",
                "⚠️ Back up the till before you start",
            ],
            &[
                "Important fixes are below",
                "Warning:",
                "⚠ Breaking changes",
            ],
        );
    }

    #[test]
    fn entries_that_call_for_action() {
        check_rule(
            calls_for_action,
            &[
                "ACTION REQUIRED rename the till",
                "The till moved. Action required: rename it",
            ],
            &["The till moved, with no action required"],
        );
    }
}
