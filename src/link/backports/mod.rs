//! Joins each backport to its original.

mod clones;
mod inferred;
mod near_titles;
mod reworded;
mod rule;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::inferred::Inference;
use super::reports::Reports;
use super::repository::Code;
use super::{Catalog, ChangeId, Changes, Issues, ProjectId, ProvisionalLineage, Reverts};
use crate::model::diagnostic::Diagnostic;
use crate::model::mentions::reference_in;
use crate::model::reference::{ForgeItem, Reference};

pub struct Backports {
    /// An original is never itself a backport.
    originals: HashMap<ChangeId, Original>,
    copies: HashMap<ChangeId, Vec<ChangeId>>,
}

#[derive(Clone, Copy)]
pub struct Original {
    pub change: ChangeId,
    pub reason: Reason,
}

/// Why a change is taken for a backport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Declared,
    /// The tracker links its issue and the original's as clones.
    Cloned,
    History,
    /// Git shows both to be copies of one that the notes lack.
    SameOriginal,
    Stated,
    SameTitle,
    /// The titles are short, or differ by a scope, a typo or a cut end.
    LikeTitle,
    SharedKey,
    SamePullRequest,
    SameAdvisory,
}

#[derive(Clone, Copy)]
struct Join {
    backport: ChangeId,
    original: ChangeId,
    reason: Reason,
}

pub fn backports(
    code: Code,
    lineage: &ProvisionalLineage,
    issues: &Issues,
    reverts: &Reverts,
    reports: &Reports,
    diagnostics: &mut Vec<Diagnostic>,
) -> Backports {
    let inference = Inference {
        code,
        lineage,
        reverts,
    };
    let (by_title, by_weaker_signs) = rayon::join(
        || inference.by_title(|title| title.key),
        || {
            [
                inference.by_title(|title| title.unscoped_key),
                inference.by_key(issues),
                inference.by_cut_title(),
                inference.by_mistyped_title(),
                inference.by_pull_request(),
                inference.by_advisories(issues),
            ]
            .concat()
        },
    );
    let strongest_first = [
        declared(code, issues, diagnostics),
        clones::joins(&reports.clone_families(), code, issues),
        shown_by_git(code),
        stated(code),
        by_title,
        by_weaker_signs,
    ];
    Backports::from_joins(strongest_first.into_iter().flatten())
}

/// The joins that metadata declares.
fn declared(code: Code, issues: &Issues, diagnostics: &mut Vec<Diagnostic>) -> Vec<Join> {
    // A pair in the site's settings holds for every project, so it is wrong only if it fits none.
    let mut by_pair: BTreeMap<(&String, &String), Vec<Join>> = BTreeMap::new();
    for (id, project) in code.catalog.projects.iter() {
        let mut seen = HashSet::default();
        let in_notes = project
            .releases
            .iter()
            .flat_map(|&release| &code.catalog.releases[release].facts.backports)
            .filter(|&table| seen.insert(Arc::as_ptr(table)))
            .flat_map(|table| table.iter());
        for (backport, original) in project.config.backports.iter().chain(in_notes) {
            let joins = by_pair.entry((backport, original)).or_default();
            let Some(&original) = changes_named(original, id, code, issues).first() else {
                continue;
            };
            for backport in changes_named(backport, id, code, issues) {
                joins.push(Join {
                    backport,
                    original,
                    reason: Reason::Declared,
                });
            }
        }
    }
    for ((backport, original), _) in by_pair.iter().filter(|(_, joins)| joins.is_empty()) {
        let message = format!(
            "[backports] declares `{backport}` a backport of `{original}`, \
             but at least one of the two matches no change in this project"
        );
        let remedy =
            "in [backports], identify each change by an issue key, a #number or a pull request URL";
        diagnostics.push(Diagnostic::warning(message, remedy));
    }
    by_pair.into_values().flatten().collect()
}

/// The changes of a project that have this pull request, or else this issue.
fn changes_named(name: &str, project: ProjectId, code: Code, issues: &Issues) -> Vec<ChangeId> {
    let reference = match reference_in(name) {
        Some(Reference::Forge(item)) => {
            Reference::Forge(item.or_in(code.catalog.projects[project].repository.as_ref()))
        }
        Some(reference) => reference,
        None => Reference::Ticket(name.into()),
    };
    let changes = match (&reference, issues.find(&reference)) {
        (Reference::Forge(item), _) if !code.changes.of_pull_request(item).is_empty() => {
            code.changes.of_pull_request(item)
        }
        (_, Some(issue)) => &issues.all[issue].changes,
        _ => &[],
    };
    changes
        .iter()
        .copied()
        .filter(|&id| code.changes.all[id].project == project)
        .collect()
}

/// The notes may lack the original itself. Its copies are then joined to that of the newest stream.
fn shown_by_git(code: Code) -> Vec<Join> {
    let mut joins = Vec::new();
    for backport in code.changes.all.ids() {
        let Some((history, git_change)) = code
            .in_history(backport)
            .filter(|(history, git_change)| history.original(*git_change).is_some())
        else {
            continue;
        };
        let family = history.family(git_change);
        let of_original = code.changes_beside(backport, family[0]).last();
        let of_copies = family
            .iter()
            .flat_map(|&member| code.changes_beside(backport, member));
        if let Some(&original) = of_original
            .or(of_copies.max())
            .filter(|&&it| code.git_changes.of(it) != Some(git_change))
        {
            joins.push(Join {
                backport,
                original,
                reason: if of_original.is_some() {
                    Reason::History
                } else {
                    Reason::SameOriginal
                },
            });
        }
    }
    joins
}

/// The joins that titles state, as in "backport of #123".
fn stated(code: Code) -> Vec<Join> {
    let mut joins = Vec::new();
    for backport in code.changes.all.ids() {
        let Some(item) = Backports::named_original(backport, code.changes, code.catalog) else {
            continue;
        };
        let mut candidates = code.changes.of_pull_request(&item).iter().copied();
        if let Some(original) =
            candidates.find(|&original| is_in_newer_stream(code, original, backport))
        {
            joins.push(Join {
                backport,
                original,
                reason: Reason::Stated,
            });
        }
    }
    joins
}

/// What every original but a declared one must be: a change to the same code, in a newer stream.
fn is_in_newer_stream(code: Code, original: ChangeId, backport: ChangeId) -> bool {
    code.first_release(original).version.series() > code.first_release(backport).version.series()
        && code.is_shared(original, backport)
}

impl Backports {
    /// The first join of a backport wins, unless it would close a loop.
    fn from_joins(joins: impl Iterator<Item = Join>) -> Self {
        let mut direct: HashMap<ChangeId, Join> = HashMap::default();
        for join in joins {
            let closes_loop = || {
                join.original == join.backport
                    || steps(&direct, join.original).any(|step| step.original == join.backport)
            };
            if !direct.contains_key(&join.backport) && !closes_loop() {
                direct.insert(join.backport, join);
            }
        }
        let mut backports: Vec<_> = direct.keys().copied().collect();
        backports.sort();
        let mut table = Self {
            originals: HashMap::default(),
            copies: HashMap::default(),
        };
        for backport in backports {
            let steps: Vec<_> = steps(&direct, backport).collect();
            let change = steps[steps.len() - 1].original;
            // A copy of a copy is only as certain as the weakest step to the original.
            let weakest = steps.iter().min_by_key(|step| step.reason.certainty());
            let weakest = weakest.expect("a backport has a join");
            table.originals.insert(
                backport,
                Original {
                    change,
                    reason: weakest.reason,
                },
            );
            table.copies.entry(change).or_default().push(backport);
        }
        table
    }

    /// What a change is a backport of.
    pub fn original(&self, change: ChangeId) -> Option<Original> {
        self.originals.get(&change).copied()
    }

    pub fn is_original(&self, change: ChangeId) -> bool {
        self.original(change).is_none()
    }

    /// The original of a change and all its backports.
    pub fn family(&self, change: ChangeId) -> impl Iterator<Item = ChangeId> {
        let original = self
            .original(change)
            .map_or(change, |original| original.change);
        [original]
            .into_iter()
            .chain(self.copies.get(&original).into_iter().flatten().copied())
    }

    /// The weakest inferred join on the way between two changes of one family. `None` where no join is inferred.
    pub fn inferred_join(&self, a: ChangeId, b: ChangeId) -> Option<Reason> {
        let joins = [a, b].into_iter().filter_map(|id| self.original(id));
        let weakest = joins.map(|it| it.reason).min_by_key(|it| it.certainty());
        weakest.filter(|it| a != b && it.is_inferred())
    }

    /// The pull request that a title calls its original, whether or not the archive has it.
    pub fn named_original(id: ChangeId, changes: &Changes, catalog: &Catalog) -> Option<ForgeItem> {
        let title = &changes.all[id].entry.title;
        // A revert quotes the title of what it undoes.
        if title.reverts.is_some() {
            return None;
        }
        Some(changes.named_by(id, title.backport_of.as_ref()?, catalog))
    }
}

/// The join from a change to its original, from that to its own, and so on.
fn steps(direct: &HashMap<ChangeId, Join>, start: ChangeId) -> impl Iterator<Item = &Join> {
    std::iter::successors(direct.get(&start), |step| direct.get(&step.original))
}

impl Reason {
    pub fn is_inferred(self) -> bool {
        !matches!(
            self,
            Self::Declared | Self::Cloned | Self::History | Self::SameOriginal | Self::Stated
        )
    }

    /// Whether a release that lists one of the two surely has the other.
    pub fn is_proof(self) -> bool {
        !matches!(self, Self::LikeTitle | Self::SharedKey | Self::SameAdvisory)
    }

    fn certainty(self) -> (bool, bool) {
        (self.is_proof(), !self.is_inferred())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::Id;
    use crate::link::testing::{archive, change};

    #[test]
    fn each_kind_of_join_gives_its_reason() {
        let long = "Keep the basket when the page is loaded again after a very long";
        for (backport, original, expected) in [
            (
                "Other words (backport of #10)",
                "Keep the basket",
                Some(Reason::Stated),
            ),
            (
                "[release-1.0] Keep the basket",
                "Keep the basket",
                Some(Reason::SameTitle),
            ),
            (
                "Keep the basket",
                "cart: keep the basket",
                Some(Reason::LikeTitle),
            ),
            (
                &format!("{long}…"),
                &format!("{long} pause"),
                Some(Reason::LikeTitle),
            ),
            (
                "SHOP-1: other words",
                "SHOP-1: keep the basket",
                Some(Reason::SharedKey),
            ),
            ("till: keep the basket", "cart: keep the basket", None),
            ("Other words", "Keep the basket", None),
        ] {
            let archive = archive(&format!(
                "## 1.1.0\n- {original} (#10)\n## 1.0.1\n- {backport} (#12)"
            ));
            let found = archive.backports.original(change(&archive.changes, 12));
            assert_eq!(
                found.map(|original| original.reason),
                expected,
                "{backport}"
            );
        }
    }

    #[test]
    fn a_chain_ends_at_one_original_and_has_its_weakest_reason() {
        let [a, b, c] = [0, 1, 2].map(ChangeId::new);
        let join = |backport, original, reason| Join {
            backport,
            original,
            reason,
        };
        let joins = [
            join(a, b, Reason::Stated),
            join(b, c, Reason::SameTitle),
            join(c, a, Reason::SameTitle),
        ];
        let backports = Backports::from_joins(joins.into_iter());
        let original = backports.original(a).unwrap();
        assert_eq!((original.change, original.reason), (c, Reason::SameTitle));
        assert_eq!(backports.family(b).collect::<Vec<_>>(), [c, a, b]);
    }
}
