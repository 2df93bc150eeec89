//! The sentences that open a report. `summary.js` has the same for the page.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use super::Report;
use crate::answer::{self, Comparison};
use crate::link::Archive;
use crate::model::text::{and_list, count, thousands};
use crate::site::words;

#[derive(Clone, Copy, Serialize)]
pub struct Counts {
    added: usize,
    missing: usize,
    reverted: usize,
    unconfirmed: usize,
    actions: usize,
    advisories: usize,
    /// Of those that are missing or reverted.
    security_losses: usize,
}

impl Counts {
    pub fn of(archive: &Archive, comparison: &Comparison) -> Self {
        let losses = comparison.missing.iter().chain(&comparison.reverted);
        Self {
            added: comparison.added.len(),
            missing: comparison.missing.len(),
            reverted: comparison.reverted.len(),
            unconfirmed: comparison.unconfirmed.len(),
            actions: comparison.actions.len(),
            advisories: comparison.advisories.len(),
            security_losses: losses
                .filter(|&&change| answer::is_security(archive, change))
                .count(),
        }
    }

    pub fn without(self, part: Self) -> Self {
        Self {
            added: self.added - part.added,
            missing: self.missing - part.missing,
            reverted: self.reverted - part.reverted,
            unconfirmed: self.unconfirmed - part.unconfirmed,
            actions: self.actions - part.actions,
            advisories: self.advisories - part.advisories,
            security_losses: self.security_losses - part.security_losses,
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [missing, reverted, unconfirmed, advisories] = [
            self.missing,
            self.reverted,
            self.unconfirmed,
            self.advisories,
        ]
        .map(thousands);
        let (added, actions) = (count(self.added, "change"), count(self.actions, "action"));
        let noun = if self.advisories == 1 {
            "advisory"
        } else {
            "advisories"
        };
        write!(
            f,
            "{added} added, {missing} missing, {reverted} reverted, {unconfirmed} unconfirmed; "
        )?;
        write!(f, "{actions}, {advisories} {noun} fixed.")?;
        if self.security_losses > 0 {
            write!(
                f,
                " Security fixes among the lost: {}.",
                thousands(self.security_losses)
            )?;
        }
        Ok(())
    }
}

impl Report<'_> {
    /// The counts, and then what a reader must know to trust them.
    pub fn summary(&self) -> Vec<String> {
        let (archive, comparison) = (self.archive, &self.comparison);
        let (from, to) = (
            &archive[comparison.from].version,
            &archive[comparison.to].version,
        );
        let mut sentences = vec![Counts::of(archive, comparison).to_string()];
        if let Some(hidden) = &self.hidden {
            sentences.push(format!(
                "Filtered by {}, which hides {}",
                and_list(&hidden.by),
                hidden.counts
            ));
        }
        match from.cmp(to) {
            Ordering::Equal => sentences.push("These are the same release.".into()),
            Ordering::Greater => {
                sentences.push(format!("This is a downgrade: {to} is older than {from}."))
            }
            Ordering::Less => {}
        }
        if archive[comparison.to].facts.yanked {
            sentences.push(format!("{to} was yanked. Choose another target."));
        }
        sentences.extend(words::support_in_words(archive, comparison.to));
        if !comparison.opened.is_empty() {
            let opened = thousands(comparison.opened.len());
            sentences.push(format!(
                "Advisories that {to} is open to and {from} is not: {opened}."
            ));
        }
        let gaps: Vec<_> = comparison
            .gaps
            .iter()
            .map(|version| version.as_str())
            .collect();
        if !gaps.is_empty() {
            let gaps = gaps.join(", ");
            sentences.push(format!(
                "The way passes through {gaps}, which this archive lacks, so these lists may be incomplete."
            ));
        }
        if let Some(tag_only) = first_and_more(&self.versions(&comparison.tag_only)) {
            sentences.push(format!(
                "There are no notes for {tag_only}, so these lists may be incomplete."
            ));
        }
        if let Some(guesses) = first_and_more(&self.versions(&comparison.guesses)) {
            sentences.push(format!(
                "The notes name no predecessor for {guesses}, so the way there is a guess."
            ));
        }
        sentences
    }
}

/// "1.2.0", or "1.2.0 and 3 more".
fn first_and_more(versions: &[&str]) -> Option<String> {
    match versions.split_first()? {
        (only, []) => Some((*only).to_owned()),
        (first, others) => Some(format!("{first} and {} more", thousands(others.len()))),
    }
}
