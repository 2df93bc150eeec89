//! The sentences that open a report. `summary.js` chooses the same ones for the page.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use super::Report;
use crate::answer::{self, Comparison};
use crate::link::{Archive, ReleaseId};
use crate::model::text::{and_list, count, thousands};
use crate::site::words::{self, ReportWording as Wording};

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
        let advisories = if self.advisories == 1 {
            Wording::OneAdvisory
        } else {
            Wording::Advisories
        };
        f.write_str(&Wording::Counts.with(&[
            &count(self.added, "change"),
            &thousands(self.missing),
            &thousands(self.reverted),
            &thousands(self.unconfirmed),
            &count(self.actions, "action"),
            &advisories.with(&[&thousands(self.advisories)]),
        ]))?;
        if self.security_losses > 0 {
            write!(
                f,
                " {}",
                Wording::SecurityLosses.with(&[&thousands(self.security_losses)])
            )?;
        }
        Ok(())
    }
}

impl Report<'_> {
    /// Any route, the counts, and then what a reader must know to trust them.
    pub fn summary(&self) -> Vec<String> {
        let (archive, comparison) = (self.archive, &self.comparison);
        let [from, to] = [comparison.from, comparison.to].map(|id| archive[id].version.as_str());
        let mut sentences = Vec::new();
        if comparison.route.len() > 1 {
            let route = [vec![from], self.versions(&comparison.route)].concat();
            sentences.push(Wording::Route.with(&[&route.join(" → ")]));
        }
        sentences.push(Counts::of(archive, comparison).to_string());
        sentences.extend(self.better_target());
        if let Some(hidden) = &self.hidden {
            sentences
                .push(Wording::Filtered.with(&[&and_list(&hidden.by), &hidden.counts.to_string()]));
        }
        match comparison.from.cmp(&comparison.to) {
            Ordering::Equal => sentences.push(Wording::SameRelease.with(&[])),
            Ordering::Greater => sentences.push(Wording::Downgrade.with(&[to, from])),
            Ordering::Less => {}
        }
        if archive[comparison.to].facts.yanked {
            sentences.push(Wording::Yanked.with(&[to]));
        }
        sentences.extend(words::support_in_words(archive, comparison.to));
        if !comparison.opened.is_empty() {
            sentences.push(Wording::OpenedCount.with(&[
                to,
                from,
                &thousands(comparison.opened.len()),
            ]));
        }
        if !comparison.regressions.is_empty() {
            let count = thousands(comparison.regressions.len());
            sentences.push(Wording::RegressionCount.with(&[&count]));
        }
        let gaps: Vec<_> = comparison
            .gaps
            .iter()
            .map(|version| version.as_str())
            .collect();
        if !gaps.is_empty() {
            sentences.push(Wording::Gaps.with(&[&gaps.join(", ")]));
        }
        if let Some(tag_only) = first_and_more(&self.versions(&comparison.tag_only)) {
            sentences.push(Wording::TagOnly.with(&[&tag_only]));
        }
        if let Some(guesses) = first_and_more(&self.versions(&comparison.guesses)) {
            sentences.push(Wording::Guesses.with(&[&guesses]));
        }
        sentences
    }

    /// `None` where the move loses nothing.
    fn better_target(&self) -> Option<String> {
        let (archive, comparison) = (self.archive, &self.comparison);
        let stream = archive[archive[comparison.to].stream?].name.as_str();
        let name = |release: ReleaseId| archive[release].version.as_str();
        let better = comparison.better_target;
        match (better.without_loss, better.with_least_loss) {
            (Some(target), _) if target == comparison.to => None,
            (Some(later), _) => Some(Wording::WithoutLoss.with(&[name(later), stream])),
            (None, Some(later)) => Some(Wording::WithLeastLoss.with(&[stream, name(later)])),
            (None, None) => Some(Wording::NoneWithoutLoss.with(&[stream])),
        }
    }
}

/// "1.2.0", or "1.2.0 and 3 more".
fn first_and_more(versions: &[&str]) -> Option<String> {
    match versions.split_first()? {
        (only, []) => Some((*only).to_owned()),
        (first, others) => Some(Wording::AndMore.with(&[first, &thousands(others.len())])),
    }
}
