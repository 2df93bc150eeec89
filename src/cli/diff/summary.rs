//! The sentences that open a report. `summary.js` chooses the same ones for the page.

use serde::Serialize;

use super::Report;
use super::filter::Hidden;
use crate::answer::{self, Comparison};
use crate::link::{Archive, ReleaseId};
use crate::site::words::{self, Words, say};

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

    /// "3 things to do and 86 new changes." What there is none of is left out.
    fn in_words(self, words: &Words) -> String {
        let all = [
            ("compare.count_actions", self.actions),
            ("compare.count_advisories", self.advisories),
            ("compare.count_missing", self.missing),
            ("compare.count_reverted", self.reverted),
            ("compare.count_added", self.added),
            ("compare.count_unconfirmed", self.unconfirmed),
        ];
        let some = all.into_iter().filter(|&(_, count)| count > 0);
        let mut parts: Vec<_> = some
            .map(|(key, count)| say!(words, key, count = count))
            .collect();
        if parts.is_empty() {
            parts.push(say!(words, "compare.no_difference"));
        }
        say!(words, "compare.counts", list = words.list(&parts))
    }
}

/// The worst thing that the move does. Changes that an included project loses count too.
pub fn headline(words: &Words, archive: &Archive, comparison: &Comparison) -> String {
    if comparison.from == comparison.to {
        return say!(words, "compare.same_release");
    }
    let upstreams = || comparison.upstreams.iter();
    let all = || {
        upstreams()
            .filter_map(|it| it.comparison.as_ref())
            .chain([comparison])
    };
    let lost: usize = all().map(|it| it.missing.len() + it.reverted.len()).sum();
    let security: usize = all()
        .map(|it| Counts::of(archive, it).security_losses)
        .sum();
    let has_doubt = |it: &Comparison| {
        it.unconfirmed.len() + it.gaps.len() + it.tag_only.len() + it.in_prose.len() > 0
    };
    let is_unsure =
        all().any(has_doubt) || upstreams().any(|it| !it.absent_versions(archive).is_empty());
    let (key, count) = if security > 0 {
        ("compare.loses_security", security)
    } else if !comparison.opened.is_empty() {
        ("compare.opens", comparison.opened.len())
    } else if lost > 0 {
        ("compare.loses", lost)
    } else if is_unsure {
        ("compare.may_lose", 0)
    } else {
        ("compare.loses_nothing", 0)
    };
    let direction = if comparison.from < comparison.to {
        "compare.upgrade"
    } else {
        "compare.downgrade"
    };
    say!(words, key, count = count, step = words.text(direction))
}

impl Report<'_> {
    /// The answer, any route, the counts, and then what a reader must know to trust them.
    pub fn summary(&self) -> Vec<String> {
        let (words, archive, comparison) = (self.words, self.archive, &self.comparison);
        let [from, to] = [comparison.from, comparison.to].map(|id| archive[id].version.as_str());
        let mut sentences = vec![self.headline.clone()];
        sentences.extend(self.better_target());
        if comparison.route.len() > 1 {
            let route = [vec![from], self.versions(&comparison.route)].concat();
            sentences.push(say!(words, "compare.route", route = route.join(" → ")));
        }
        sentences.push(Counts::of(archive, comparison).in_words(words));
        if let Some(Hidden { by, counts }) = &self.hidden {
            sentences.push(say!(
                words,
                "compare.filtered",
                filters = words.list(by),
                counts = counts.in_words(words)
            ));
        }
        if comparison.from > comparison.to {
            sentences.push(say!(words, "compare.is_downgrade", from = from, to = to));
        }
        if archive[comparison.to].facts.yanked {
            sentences.push(say!(words, "compare.yanked", version = to));
        }
        sentences.extend(words::support_in_words(words, archive, comparison.to));
        for (key, count) in [
            ("compare.opened_count", comparison.opened.len()),
            ("compare.regression_count", comparison.regressions.len()),
        ] {
            sentences
                .extend((count > 0).then(|| say!(words, key, count = count, from = from, to = to)));
        }
        let gaps: Vec<_> = comparison.gaps.iter().map(|it| it.as_str()).collect();
        for (key, versions) in [
            ("compare.gaps", words.list(&gaps)),
            (
                "compare.tag_only",
                self.first_and_more(&comparison.tag_only),
            ),
            ("compare.guesses", self.first_and_more(&comparison.guesses)),
        ] {
            sentences.extend((!versions.is_empty()).then(|| say!(words, key, versions = versions)));
        }
        sentences
    }

    /// `None` where the move loses nothing.
    fn better_target(&self) -> Option<String> {
        let (archive, comparison) = (self.archive, &self.comparison);
        let stream = archive[archive[comparison.to].stream?].name.as_str();
        let name = |release: ReleaseId| archive[release].version.as_str();
        let better = comparison.better_target;
        let (key, version) = match (better.without_loss, better.with_least_loss) {
            (Some(target), _) if target == comparison.to => return None,
            (Some(later), _) => ("compare.without_loss", name(later)),
            (None, Some(later)) => ("compare.with_least_loss", name(later)),
            (None, None) => ("compare.none_without_loss", ""),
        };
        Some(say!(self.words, key, version = version, stream = stream))
    }

    /// "1.2.0", or "1.2.0 and 3 more".
    fn first_and_more(&self, releases: &[ReleaseId]) -> String {
        match self.versions(releases)[..] {
            [first, _, ..] => self.words.list(&[
                first,
                &say!(self.words, "common.more", count = releases.len() - 1),
            ]),
            ref few => few.concat(),
        }
    }
}
