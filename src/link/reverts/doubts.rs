//! A revert whose target is not found still casts doubt, on each change that it could mean by its words.
//! Every revert also casts doubt on each change other than its target that it could mean by a number.

use foldhash::HashSet;
use rayon::prelude::*;

use super::Reverts;
use super::numbers::{Citations, NamedNumbers, forge_items, numbers_in};
use super::targets::Search;
use super::words::Words;
use crate::link::{Change, ChangeId, Id, ReleaseId};
use crate::model::mentions::reference_in;
use crate::model::notes::{Block, Entry, Prose, Rich, Role};
use crate::model::reference::{ForgeItem, Reference};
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
    doubts.extend(by_numbers(search, reverts));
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
        let is_open = reverts.target(id).is_none() && !restores(&change.entry);
        is_open.then_some(Retraction {
            release: change.first_release,
            change: Some(id),
            words,
            is_a_title,
        })
    };
    changes.filter_map(retraction).collect()
}

/// Whether an entry lands a change again, as `Reapply "…"` and `Revert "Revert …"` do.
fn restores(entry: &Entry) -> bool {
    let reverted = entry.title.reverts.as_ref();
    entry.title.lands_again
        || reverted
            .is_some_and(|it| it.is_a_title && it.quoted.to_lowercase().starts_with("revert"))
}

/// Each change that a number in a revert could mean, apart from the target that the revert is linked to.
fn by_numbers(search: &Search, reverts: &Reverts) -> Vec<(ChangeId, ReleaseId)> {
    let changes = search.code.changes.all.rows().par_iter().enumerate();
    let in_entries = changes.flat_map_iter(|(at, change)| {
        let id = ChangeId::new(at);
        let items = numbers_of_entry(&change.entry, reverts.target(id).is_some());
        items.into_iter().flat_map(move |items| {
            search.evidence.of(id).iter().map(move |it| NamedNumbers {
                release: it.release,
                change: Some(id),
                items: items.clone(),
            })
        })
    });
    let mut named: Vec<_> = in_entries.collect();
    named.extend(
        retracting_prose(search).map(|(release, prose, words)| NamedNumbers {
            release,
            change: None,
            items: numbers_of_targets(&prose.rich, &prose.text, &words, false),
        }),
    );
    let citations = Citations::index(search, &named);
    let mut doubts = Vec::new();
    for it in &named {
        let linked = it.change.and_then(|id| reverts.target(id));
        for target in citations.possible_targets(search, it) {
            if Some(target) != linked {
                // To undo the revert of a revert is to undo the first change again.
                let chain = std::iter::successors(Some(target), |&id| reverts.target(id));
                doubts.extend(chain.step_by(2).map(|id| (id, it.release)));
            }
        }
    }
    doubts
}

/// The numbers that may be targets of an entry, or `None` if the entry takes nothing back.
fn numbers_of_entry(entry: &Entry, has_target: bool) -> Option<Vec<ForgeItem>> {
    if restores(entry) {
        return None;
    }
    let words = match &entry.title.reverts {
        Some(reverted) => {
            let mut text = entry.text.clone();
            if reverted.is_a_title && has_target {
                // In a quoted title, only a number in brackets is that of the change itself.
                let own = pattern!(r"\([#!][0-9]+\)").find_iter(&reverted.quoted);
                let own: String = own.map(|it| it.as_str()).collect();
                text = text.replacen(&reverted.quoted, &own, 1);
            }
            let further = takes_something_back(&text).unwrap_or_default();
            format!("{} {further}", without_the_cause(&text))
        }
        None => takes_something_back(&entry.text)?,
    };
    Some(numbers_of_targets(
        &entry.body,
        &entry.text,
        &words,
        has_target,
    ))
}

/// The numbers in `words`, which are the part of `text` that speaks of targets, and those among the credits. A credit
/// counts because "Revert the cache (#4)" may give the number of its target. An issue among the credits of a revert
/// with a known target is what that revert fixes.
fn numbers_of_targets(body: &Rich, text: &str, words: &str, has_target: bool) -> Vec<ForgeItem> {
    let [in_text, in_words] = [text, words].map(|it| numbers_in(it).collect::<HashSet<_>>());
    let items = forge_items(body).filter(|&(item, role)| {
        let is_credit = !in_text.contains(&item.number);
        in_words.contains(&item.number) || (is_credit && !(has_target && role == Role::Issue))
    });
    items.map(|(item, _)| item.clone()).collect()
}

fn in_prose(search: &Search) -> Vec<Retraction> {
    let retractions = retracting_prose(search).map(|(release, _, words)| Retraction {
        release,
        change: None,
        words,
        is_a_title: false,
    });
    retractions.collect()
}

/// Each paragraph that takes something back, with its release and the sentences that say so.
fn retracting_prose<'a>(
    search: &Search<'a>,
) -> impl Iterator<Item = (ReleaseId, &'a Prose, String)> {
    let mut retractions = Vec::new();
    for (release, notes) in search.code.catalog.releases.iter() {
        for block in notes.bodies().flat_map(|body| &body.blocks) {
            if let Block::Prose(prose) = block
                && let Some(words) = takes_something_back(&prose.text)
            {
                retractions.push((release, prose, words));
            }
        }
    }
    retractions.into_iter()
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
