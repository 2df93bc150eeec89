//! A revert whose target is not found still casts doubt, on each change that it could mean by its words.

use rayon::prelude::*;

use super::Reverts;
use super::targets::Search;
use super::words::Words;
use crate::link::{Change, ChangeId, Id, ReleaseId};
use crate::model::mentions::reference_in;
use crate::model::notes::Block;
use crate::model::reference::Reference;
use crate::model::stems::stems;
use crate::model::text::{pattern, truncate};
use crate::model::version::Version;

/// A sentence is read up to this length.
const MAX_CHARS: usize = 400;

/// Words of a release that take something back.
struct Retraction {
    release: ReleaseId,
    /// `None` for prose.
    change: Option<ChangeId>,
    /// What they say of the target.
    words: String,
    /// Whether that is a quoted title, which leaves little room.
    is_a_title: bool,
}

/// Each change in doubt, with the release that may revert it.
pub fn doubts(search: &Search, reverts: &Reverts) -> Vec<(ChangeId, ReleaseId)> {
    let retractions = [in_entries(search, reverts), in_prose(search)]
        .into_iter()
        .flatten();
    let retractions: Vec<_> = retractions.collect();
    let words = Words::index(
        search.code.changes,
        retractions.iter().map(|it| it.words.as_str()),
    );
    let mut doubts: Vec<_> = retractions
        .par_iter()
        .flat_map_iter(|it| {
            it.possible_targets(search, &words)
                .into_iter()
                .map(|change| (change, it.release))
        })
        .collect();
    doubts.sort_unstable();
    doubts.dedup();
    doubts
}

fn in_entries(search: &Search, reverts: &Reverts) -> Vec<Retraction> {
    let changes = search.code.changes.all.rows().par_iter().enumerate();
    let retraction = |(at, change): (usize, &Change)| {
        let (id, title) = (ChangeId::new(at), &change.entry.title);
        let (words, is_a_title) = match &title.reverts {
            Some(reverted) if reverted.is_a_title => (reverted.quoted.clone(), true),
            // A key that is all that a revert cites is as likely to be that of its target.
            Some(_) => {
                let keys = search
                    .issues
                    .of_change(id)
                    .iter()
                    .map(|&it| search.issues.all[it].label.as_str());
                let keys: Vec<_> = keys.collect();
                (
                    format!(
                        "{} {}",
                        without_the_cause(change.entry.first_line()),
                        keys.join(" ")
                    ),
                    false,
                )
            }
            None => (takes_something_back(&change.entry.text)?, false),
        };
        let restores =
            title.lands_again || (is_a_title && words.to_lowercase().starts_with("revert"));
        let is_open = reverts.target(id).is_none() && !restores;
        is_open.then_some(Retraction {
            release: change.first_release,
            change: Some(id),
            words,
            is_a_title,
        })
    };
    changes.filter_map(retraction).collect()
}

fn in_prose(search: &Search) -> Vec<Retraction> {
    let mut retractions = Vec::new();
    for (release, notes) in search.code.catalog.releases.iter() {
        for block in notes.bodies().flat_map(|body| &body.blocks) {
            if let Block::Prose(prose) = block
                && let Some(words) = takes_something_back(&prose.text)
            {
                retractions.push(Retraction {
                    release,
                    change: None,
                    words,
                    is_a_title: false,
                });
            }
        }
    }
    retractions
}

/// The sentences of a text that say that a change is undone. A program may revert and roll back things too, so the
/// verb alone is not enough.
fn takes_something_back(text: &str) -> Option<String> {
    let verb = pattern!(r"(?i-u)revert|roll(s|ed)? ?back|back(s|ed)? out|\bundo");
    let retraction = pattern!(
        r"(?ix-u) \b ( was | were | been | is | are | we | we\ have | partial(ly)? | temporarily ) \ (now\ )?
                     ( revert(s|ed)? | rolled\ back | backed\ out ) \b
                | \b ( this | it ) \ (\w+\ )? ( reverts | rolls\ back | backs\ out )
                | \b ( revert(s|ed|ing)? | roll(s|ed|ing)?\ ?back | back(s|ed|ing)?\ out | undo(es)? ) \b
                  (?u:.){0,60}? ( \b ( change | fix | commit | patch | feature | pr ) \b | [\#!][0-9] | (?-i:[A-Z]{2}-[0-9]) )"
    );
    let is_about_the_program = pattern!(
        r"(?ix-u) \b ( not | never | n't | no\ longer | can | could | may | will | would | should | how\ to | when | if | after | before )
                  \ (\w+\ ){0,4} ( revert | roll | back | undo ) | \b ( an? | the ) \ revert"
    );
    verb.find(text)?;
    let sentences = pattern!(r"[.!?] |\n")
        .split(text)
        .map(|it| truncate(it, MAX_CHARS));
    let found: Vec<_> = sentences
        .filter(|it| retraction.is_match(it) && !is_about_the_program.is_match(it))
        .map(|it| without_the_cause(&it).to_owned())
        .collect();
    (!found.is_empty()).then(|| found.join(" "))
}

/// Without the clause that says why.
fn without_the_cause(sentence: &str) -> &str {
    let cause = pattern!(
        r"(?i-u)(revert|back|undo)(?u:.)*?(?<cause>,? (because|since|which|as it|due to|that caused|to fix|to avoid)\b|[:.] [a-z]{2})"
    );
    let found = cause.captures(sentence).and_then(|it| it.name("cause"));
    let kept = &sentence[..found.map_or(sentence.len(), |it| it.start())];
    if stems(kept).is_empty() && !kept.contains(|c: char| c.is_ascii_digit()) {
        sentence
    } else {
        kept
    }
}

impl Retraction {
    /// By its keys, or else by the versions that it names, or else by its words.
    fn possible_targets(&self, search: &Search, words: &Words) -> Vec<ChangeId> {
        let mut found = self.by_keys(search);
        found.retain(|&id| self.may_undo(search, id));
        if found.is_empty() && !self.is_a_title {
            found = self.by_versions(search, words);
        }
        if found.is_empty() {
            found = self.by_words(search, words);
        }
        found
    }

    fn may_undo(&self, search: &Search, id: ChangeId) -> bool {
        search.evidence.shows(self.release, id, search.lineage)
            && search.code.changes.all[id].entry.title.reverts.is_none()
            && self.change.is_none_or(|it| search.can_undo(it, id))
    }

    /// "Revert the change of 1.2.3" may mean any of that release, and a word more narrows it down.
    fn by_versions(&self, search: &Search, words: &Words) -> Vec<ChangeId> {
        let (code, stems) = (search.code, stems(&self.words));
        let project = code.catalog.releases[self.release].project;
        let versions = pattern!(r"[0-9]+(\.[0-9]+)+(-?[a-z]+\.?[0-9]+)?").find_iter(&self.words);
        let named = versions.filter_map(|it| {
            code.catalog
                .find_release(project, &Version::parse(it.as_str())?)
        });
        let needed = if stems.len() < 2 { 0 } else { 1 };
        let mut found = Vec::new();
        for release in named.filter(|&id| id < self.release) {
            let listed = code.changes.listed(release).map(|it| it.change);
            let candidates = listed.filter(|&id| self.may_undo(search, id));
            found.extend(words.most_alike(candidates, &stems, needed));
        }
        found
    }

    fn by_words(&self, search: &Search, words: &Words) -> Vec<ChangeId> {
        let stems = stems(&self.words);
        let share = if self.is_a_title {
            (3 * stems.len()).div_ceil(4)
        } else {
            stems.len().div_ceil(2)
        };
        // A change with another number than the one that is named is not the one.
        let names_a_number = pattern!(r"[#!][0-9]").is_match(&self.words);
        let is_other =
            |id: ChangeId| names_a_number && search.code.changes.all[id].number().is_some();
        let mut candidates = words.changes_with_the_rarest(&self.words);
        candidates.retain(|&id| !is_other(id) && self.may_undo(search, id));
        words.most_alike(candidates, &stems, share.max(stems.len().min(2)))
    }

    /// The changes of each issue and pull request that it names.
    fn by_keys(&self, search: &Search) -> Vec<ChangeId> {
        let code = search.code;
        let repository = code.catalog.releases[self.release].repository.as_ref();
        let words = self
            .words
            .split(|c: char| c.is_whitespace() || "()[],;\"'".contains(c));
        let mut found = Vec::new();
        for reference in words.filter_map(|word| reference_in(word.trim_end_matches(['.', ':']))) {
            let reference = match reference {
                Reference::Forge(item) => {
                    let item = self.change.map_or_else(
                        || item.or_in(repository),
                        |id| code.changes.named_by(id, &item, code.catalog),
                    );
                    found.extend(code.changes.of_pull_request(&item));
                    Reference::Forge(item)
                }
                other => other,
            };
            found.extend(
                search
                    .issues
                    .find(&reference)
                    .iter()
                    .flat_map(|&it| &search.issues.all[it].changes),
            );
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::{archive, change};
    use crate::model::testing::check_rule;

    #[test]
    fn lines_that_may_revert_a_change() {
        let casts_doubt = |later: &str| {
            let archive = archive(&format!(
                "## 1.0.2\n{later}\n## 1.0.1\n- SHOP-7: Cache the prices of a basket (#5)\n- Round the total (#6)\n## 1.0.0"
            ));
            !archive
                .evidence
                .events(change(&archive.changes, 5))
                .is_empty()
        };
        check_rule(
            casts_doubt,
            &[
                "- Revert the caching of prices, which broke the total",
                "- Revert the change of 1.0.1",
                "- Revert the basket change of 1.0.1",
                "- Revert a change that leaked (SHOP-7)",
                "- Roll back the fix for SHOP-7",
                "- Back out #5",
                "- Stop a leak by reverting #5",
                "- The price cache has been reverted",
                "- Partially revert \"Cache the prices of a basket\"",
                "This release reverts the price cache.",
            ],
            &[
                "- Revert the rounding of totals, which broke the cache of prices",
                "- Revert the rounding change of 1.0.1",
                "- Revert #4: it made cached prices leak",
                "- Revert \"Print the prices on a receipt\"",
                "- Do not revert a change to cached prices",
                "- Explain the reverted price cache change",
                "- Roll back the basket if a cached price is stale",
            ],
        );
    }
}
