//! Joins each backport to its original.
//!
//! A backport has a pull request of its own and usually a key of its own, but its title survives. A title alone
//! proves little, so a join also needs the same repository, a newer stream, a date nearby, and the order of the
//! pull requests: a copy is opened after its original.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Archive, ChangeId, ProjectId, Reason};
use crate::diagnostic::Diagnostic;
use crate::notes::Title;
use crate::parse::{comparable, reference_in};
use crate::reference::{ForgeItem, Reference};
use crate::text::pattern;

/// An original may first be listed months after its backport, in the next stream's first release.
const MAX_DAYS_APART: i32 = 500;
/// Weaker evidence, such as a title of two words, needs dates as close as this.
const NEAR_DAYS: i32 = 200;
/// A title that comes back this often within one stream is a routine, such as a bot's.
const ROUTINE: usize = 3;
/// More changes than this with one title or key are a routine or an epic in any case.
const MAX_GROUP: usize = 40;

type Join = (ChangeId, ChangeId, Reason);

impl Archive {
    pub(super) fn link_backports(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let declared = self.declared_backports(diagnostics);
        let stated = self
            .change_ids()
            .filter_map(|id| Some((id, self.stated_original(id)?, Reason::Stated)))
            .collect();
        let (by_title, (by_unscoped, by_key)) = rayon::join(
            || self.joins_by_title(|title| title.key),
            || {
                (
                    self.joins_by_title(|title| title.unscoped_key),
                    self.joins_by_key(),
                )
            },
        );
        let mut originals: HashMap<ChangeId, (ChangeId, Reason)> = HashMap::default();
        // Stronger evidence comes first. A join that would close a loop is dropped.
        for (backport, original, reason) in
            [declared, stated, by_title, by_unscoped, by_key].concat()
        {
            if !originals.contains_key(&backport)
                && chain(&originals, original).all(|(id, _)| id != backport)
            {
                originals.insert(backport, (original, reason));
            }
        }
        let mut backports: Vec<_> = originals.keys().copied().collect();
        backports.sort();
        for backport in backports {
            let steps: Vec<_> = chain(&originals, backport).skip(1).collect();
            let root = steps[steps.len() - 1].0;
            // A copy of a copy is only as certain as the weakest step to the original.
            let reason = steps
                .iter()
                .map(|step| step.1)
                .find(|reason| reason.is_inferred())
                .unwrap_or(steps[0].1);
            self[backport].original = Some((root, reason));
            self[root].backports.push(backport);
        }
    }

    fn declared_backports(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Join> {
        let mut pairs = std::collections::BTreeMap::new();
        for project in self.project_ids() {
            let in_notes = self[project]
                .releases
                .iter()
                .flat_map(|&id| &self[id].facts.backports);
            for pair in self[project].config.backports.iter().chain(in_notes) {
                let [backports, originals] =
                    [pair.0, pair.1].map(|name| self.changes_named(project, name));
                let joins: &mut Vec<Join> = pairs.entry(pair).or_default();
                let original = originals.first().copied();
                joins.extend(
                    backports
                        .into_iter()
                        .filter_map(|id| Some((id, original?, Reason::Declared))),
                );
            }
        }
        for (backport, original) in pairs
            .iter()
            .filter(|(_, joins)| joins.is_empty())
            .map(|(pair, _)| pair)
        {
            let message = format!(
                "`{backport}` is declared a backport of `{original}`, but the project has no change for one of them"
            );
            diagnostics.push(Diagnostic::warning(
                message,
                "in [backports], name each by an issue's key, a #number or a pull request's URL",
            ));
        }
        pairs.into_values().flatten().collect()
    }

    fn changes_named(&self, project: ProjectId, name: &str) -> Vec<ChangeId> {
        let reference = match reference_in(name) {
            Some(Reference::Forge(item)) => {
                Reference::Forge(item.or_in(self[project].repository.as_ref()))
            }
            other => other.unwrap_or_else(|| Reference::Ticket(name.into())),
        };
        let of_pull_request = if let Reference::Forge(item) = &reference {
            self.pull_requests.get(item)
        } else {
            None
        };
        let changes = of_pull_request.or_else(|| Some(&self[self.find_issue(&reference)?].changes));
        changes
            .into_iter()
            .flatten()
            .copied()
            .filter(|&id| self[self[id].first_release()].project == project)
            .collect()
    }

    /// The pull request of a backport's original, which its title may name even if the archive lacks it.
    pub fn original_url(&self, id: ChangeId) -> Option<String> {
        match self[id].original {
            Some((original, _)) => self[original].pull_request_url(),
            None => self
                .named_original(id)
                .filter(|item| !self.pull_requests.contains_key(item))?
                .pull_request_url(),
        }
    }

    fn named_original(&self, id: ChangeId) -> Option<ForgeItem> {
        let title = &self[id].entry.title;
        Some(
            title
                .backport_of
                .as_ref()
                .filter(|_| title.reverts.is_none())?
                .or_in(self.repository_of(id)),
        )
    }

    fn stated_original(&self, id: ChangeId) -> Option<ChangeId> {
        let item = self.named_original(id)?;
        let is_elsewhere =
            |&other: &ChangeId| self.share_code(id, other) && self.series(other) > self.series(id);
        self.pull_requests
            .get(&item)?
            .iter()
            .copied()
            .find(is_elsewhere)
    }

    fn joins_by_title(&self, key: fn(&Title) -> u64) -> Vec<Join> {
        let mut keyed: Vec<_> = self
            .change_ids()
            .filter(|&id| self[id].entry.title.words > 0)
            .map(|id| (key(&self[id].entry.title), id))
            .collect();
        keyed.par_sort_unstable();
        let mut joins = Vec::new();
        for same in keyed
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|same| same.len() > 1)
        {
            let mut groups: HashMap<_, Vec<ChangeId>> = HashMap::default();
            for &(_, id) in same {
                let repository = self[id]
                    .pull_request
                    .as_ref()
                    .and_then(|item| item.repository.as_ref());
                groups
                    .entry((self[self[id].first_release()].project, repository))
                    .or_default()
                    .push(id);
            }
            for group in groups
                .values()
                .filter(|group| group.len() > 1 && !self.is_routine(group))
            {
                joins.extend(group.iter().filter_map(|&id| {
                    Some((id, self.best_original(id, group)?, Reason::SameTitle))
                }));
            }
        }
        joins
    }

    fn is_routine(&self, group: &[ChangeId]) -> bool {
        let by_bot = pattern!(
            r"(?i)^\W*(\w+(\(\w+\))?: )?(update .*references\b|updating .* to be consistent with|synchroni[sz]e (from|versions)|lock file maintenance)|\[bot\]"
        );
        let mut streams: Vec<_> = group
            .iter()
            .filter(|&&id| self[id].reverted_by.is_empty())
            .map(|&id| self.series(id))
            .collect();
        streams.sort_unstable();
        group.len() > MAX_GROUP
            || streams
                .chunk_by(|a, b| a == b)
                .any(|same| same.len() >= ROUTINE)
            || (group.len() > 1 && by_bot.is_match(self[group[0]].entry.first_line()))
    }

    /// Changes that share an issue's key, or whose title the forge cut short, as long as the pair is unique.
    fn joins_by_key(&self) -> Vec<Join> {
        let mut joins = Vec::new();
        for issue in self.issues.iter().filter(|issue| {
            !issue.reference.is_advisory() && (2..=MAX_GROUP).contains(&issue.changes.len())
        }) {
            for &id in issue
                .changes
                .iter()
                .filter(|&&id| self.is_on_branch(id) && self[id].entry.title.reverts.is_none())
            {
                let mut newer = issue.changes.iter().copied().filter(|&other| {
                    self.share_code(id, other) && self.series(other) > self.series(id)
                });
                let Some(original) = newer.next() else {
                    continue;
                };
                let is_alone = |change: ChangeId| {
                    issue.changes.iter().all(|&other| {
                        other == change
                            || self.series(other) != self.series(change)
                            || !self.share_code(change, other)
                    })
                };
                if is_alone(id)
                    && is_alone(original)
                    && self[original].entry.title.reverts.is_none()
                    && self.may_copy(id, original)
                {
                    joins.push((id, original, Reason::SharedKey));
                }
            }
        }
        joins.extend(self.joins_by_cut_title());
        joins
    }

    fn joins_by_cut_title(&self) -> Vec<Join> {
        let is_cut = |id: ChangeId| self[id].entry.first_line().ends_with('…');
        let start = |id: ChangeId| self[id].entry.title.start_key;
        let mut groups: HashMap<u64, Vec<ChangeId>> = self
            .change_ids()
            .filter(|&id| is_cut(id))
            .map(|id| (start(id), Vec::new()))
            .collect();
        self.change_ids().for_each(|id| {
            groups
                .get_mut(&start(id))
                .into_iter()
                .for_each(|group| group.push(id))
        });
        let mut joins = Vec::new();
        for group in groups
            .values()
            .filter(|group| (2..=MAX_GROUP).contains(&group.len()))
        {
            let titles: Vec<_> = group
                .iter()
                .map(|&id| (id, comparable(self[id].entry.first_line())))
                .collect();
            for (id, title) in titles
                .iter()
                .filter(|(_, title)| title.len() >= Title::START)
            {
                let agrees = |(other, theirs): &&(ChangeId, String)| {
                    theirs.len() >= Title::START
                        && ((is_cut(*id) && theirs.starts_with(title))
                            || (is_cut(*other) && title.starts_with(theirs)))
                };
                let alike: Vec<_> = titles
                    .iter()
                    .filter(agrees)
                    .map(|(other, _)| *other)
                    .collect();
                joins.extend(
                    self.best_original(*id, &alike)
                        .filter(|_| !self.is_routine(&alike))
                        .map(|original| (*id, original, Reason::SameTitle)),
                );
            }
        }
        joins.sort_by_key(|join| join.0);
        joins
    }

    /// Of the changes that this one may be a copy of, the one opened last before it, or else the nearest in version.
    fn best_original(&self, id: ChangeId, group: &[ChangeId]) -> Option<ChangeId> {
        let candidates = group.iter().copied().filter(|&other| {
            self.series(other) > self.series(id)
                && self.share_code(id, other)
                && self[id]
                    .entry
                    .title
                    .may_share_scope(&self[other].entry.title)
                && self.may_copy(id, other)
        });
        candidates.max_by_key(|&other| {
            (
                self.number(other)
                    .filter(|&number| Some(number) < self.number(id)),
                std::cmp::Reverse(other),
            )
        })
    }

    fn may_copy(&self, id: ChangeId, original: ChangeId) -> bool {
        let (ours, theirs) = (
            &self[self[id].first_release()],
            &self[self[original].first_release()],
        );
        let days = ours
            .facts
            .date
            .zip(theirs.facts.date)
            .map(|(ours, theirs)| ours.duration_since(theirs).as_hours().abs() / 24);
        let (title, other) = (&self[id].entry.title, &self[original].entry.title);
        if days.is_some_and(|days| days > MAX_DAYS_APART.into())
            || title.reverts.is_some() != other.reverts.is_some()
        {
            return false;
        }
        let is_near = days.is_none_or(|days| days <= NEAR_DAYS.into());
        match self.number(id).zip(self.number(original)) {
            Some((ours, theirs))
                if ours > theirs && (title.words >= 3 || is_near || self.is_on_branch(id)) =>
            {
                true
            }
            // Otherwise the title must say enough, and the original must not simply come later in the same line.
            _ => {
                let is_apart = !self
                    .descends(self[original].first_release(), self[id].first_release())
                    || title.is_marked_backport;
                self.is_on_branch(id) && title.words >= 4 && is_apart && is_near
            }
        }
    }

    fn is_on_branch(&self, id: ChangeId) -> bool {
        self[self[id].first_release()].version.is_patch() || self[id].entry.title.is_marked_backport
    }

    fn series(&self, id: ChangeId) -> (u64, u64) {
        self[self[id].first_release()].version.series()
    }

    fn number(&self, id: ChangeId) -> Option<u64> {
        self[id].pull_request.as_ref().map(|item| item.number)
    }
}

/// A change, its original, and so on, each with the reason for the step to it.
fn chain(
    originals: &HashMap<ChangeId, (ChangeId, Reason)>,
    start: ChangeId,
) -> impl Iterator<Item = (ChangeId, Reason)> {
    std::iter::successors(Some((start, Reason::Declared)), |(id, _)| {
        originals.get(id).copied()
    })
}
