//! Sorts the changes of a fix into the sub-fixes that a release needs, each of which may have several forms.

use foldhash::HashSet;

use crate::link::{Archive, BackportReason, ChangeId, EventKind, IssueId};
use crate::model::notes::Few;

/// An issue with more changes than this is an epic. They are not compared, so each counts as a sub-fix of its own.
pub const MAX_COMPARED: usize = 200;

/// One step of a fix. A release has it if it has any one of its forms.
#[derive(Clone)]
pub struct SubFix {
    /// The first one needs no inferred join.
    pub forms: Few<Form>,
}

/// The change that was asked about, its original or a backport, or one that lands any of those again.
#[derive(Clone, Copy)]
pub struct Form {
    pub change: ChangeId,
    /// The inferred join by which it counts.
    pub join: Option<BackportReason>,
}

impl SubFix {
    /// The forms of some changes that are one piece of work, such as those of a pull request.
    pub fn of(archive: &Archive, changes: &[ChangeId]) -> Self {
        let mut sub_fix = Self { forms: Few::new() };
        for &change in changes {
            sub_fix.forms.push(Form { change, join: None });
            for form in family(archive, Form { change, join: None }) {
                sub_fix.forms.push(form);
                for &change in archive.relandings.of(form.change) {
                    sub_fix
                        .forms
                        .extend(family(archive, Form { change, ..form }));
                }
            }
        }
        sub_fix.keep_the_surest_joins();
        sub_fix
    }

    pub fn changes(&self) -> Few<ChangeId> {
        self.forms.iter().map(|form| form.change).collect()
    }

    /// Those that need no inferred join.
    pub fn stated_changes(&self) -> Few<ChangeId> {
        let stated = self.forms.iter().filter(|form| form.join.is_none());
        stated.map(|form| form.change).collect()
    }

    /// Those that are surely the same work.
    fn proven_changes(&self) -> impl Iterator<Item = ChangeId> {
        let proven = self.forms.iter().filter(|form| form.is_proven());
        proven.map(|form| form.change)
    }

    fn first(&self) -> ChangeId {
        self.forms[0].change
    }

    fn add(&mut self, other: &Self) {
        self.forms.extend_from_slice(&other.forms);
        self.keep_the_surest_joins();
    }

    /// Leaves each change in once.
    fn keep_the_surest_joins(&mut self) {
        self.forms
            .sort_by_key(|form| (!form.is_proven(), form.join.is_some()));
        let mut seen = HashSet::default();
        if self.forms.len() > 2 {
            self.forms.retain(|form| seen.insert(form.change));
        } else {
            self.forms.dedup_by_key(|form| form.change);
        }
    }
}

impl Form {
    fn is_proven(self) -> bool {
        self.join.is_none_or(BackportReason::is_proof)
    }
}

/// The original of a form and all its backports. Each is only as certain as the weakest join on the way to it.
fn family(archive: &Archive, form: Form) -> impl Iterator<Item = Form> {
    archive.backports.family(form.change).map(move |change| {
        let join = archive.backports.inferred_join(form.change, change);
        Form {
            change,
            join: if form.is_proven() {
                join.or(form.join)
            } else {
                form.join
            },
        }
    })
}

/// `changes` are those of one project that name the issue as fixed, oldest first.
pub fn of_issue(archive: &Archive, issue: IssueId, changes: &[ChangeId]) -> Vec<SubFix> {
    let works = distinct_works(archive, changes);
    if works.len() > MAX_COMPARED {
        return works;
    }
    let is_advisory = archive[issue].reference.is_advisory();
    let mut sub_fixes: Vec<SubFix> = Vec::with_capacity(works.len());
    for work in &works {
        let same = sub_fixes
            .iter_mut()
            .find(|it| is_same_step(archive, it, work, is_advisory));
        match same {
            Some(sub_fix) => sub_fix.add(work),
            None => sub_fixes.push(work.clone()),
        }
    }
    if is_advisory && sub_fixes.len() > 1 {
        for sub_fix in &mut sub_fixes {
            let at_once: Vec<_> = works
                .iter()
                .filter(|it| does_it_at_once(archive, it, sub_fix))
                .collect();
            for work in at_once {
                sub_fix.add(work);
            }
        }
    }
    sub_fixes
}

/// One for each group of changes that are surely the same work. A change that names the issue speaks for itself, and
/// needs no join.
fn distinct_works(archive: &Archive, changes: &[ChangeId]) -> Vec<SubFix> {
    let names_it = |form: &Form| changes.binary_search(&form.change).is_ok();
    let mut seen = HashSet::default();
    let mut works = Vec::new();
    for &change in changes {
        if seen.contains(&change) {
            continue;
        }
        let forms = SubFix::of(archive, &[change]).forms;
        let same: Vec<_> = forms
            .iter()
            .filter(|it| it.is_proven() && names_it(it))
            .map(|it| it.change)
            .collect();
        let mut work = if same.len() > 1 {
            SubFix::of(archive, &same)
        } else {
            SubFix { forms }
        };
        work.forms
            .retain(|form| form.is_proven() || !names_it(form));
        seen.extend(same);
        works.push(work);
    }
    works
}

/// Two changes to the same code are one step if no release has both, as with the wordings of two branches, or if one
/// was reverted. Those of an advisory also are, unless each is in a component of its own, or a patch follows up on the
/// other.
fn is_same_step(archive: &Archive, ours: &SubFix, theirs: &SubFix, is_advisory: bool) -> bool {
    let is_reverted = |it: &SubFix| {
        it.proven_changes()
            .all(|form| is_ever_reverted(archive, form))
    };
    let is_one_advisory_fix = || {
        archive.components.may_overlap(ours.first(), theirs.first())
            && !any_pair(ours, theirs, |a, b| {
                follows_up(archive, a, b) || follows_up(archive, b, a)
            })
    };
    any_pair(ours, theirs, |a, b| a == b)
        || archive.code().is_shared(ours.first(), theirs.first())
            && (are_parallel(archive, ours, theirs)
                || is_reverted(ours)
                || is_reverted(theirs)
                || (is_advisory && is_one_advisory_fix()))
}

/// One stream may fix in one change what another fixes in two, if that change is no older than the second.
fn does_it_at_once(archive: &Archive, work: &SubFix, sub_fix: &SubFix) -> bool {
    let dates = |it: &SubFix| -> Option<Vec<_>> {
        it.proven_changes()
            .map(|id| archive[archive[id].first_release].facts.date)
            .collect()
    };
    let is_no_older = match (dates(work), dates(sub_fix)) {
        (Some(ours), Some(theirs)) => ours.iter().min() >= theirs.iter().min(),
        _ => false,
    };
    is_no_older
        && archive.code().is_shared(work.first(), sub_fix.first())
        && archive
            .components
            .may_overlap(work.first(), sub_fix.first())
        && are_parallel(archive, work, sub_fix)
}

/// Whether a patch has the `later` change as its own, and had the `earlier` one before.
fn follows_up(archive: &Archive, later: ChangeId, earlier: ChangeId) -> bool {
    let patch = archive[later].first_release;
    let parent = archive.lineage.parent(patch);
    archive[patch].version.is_patch()
        && parent.is_some_and(|parent| {
            !archive[parent]
                .version
                .has_numbers_of(&archive[patch].version)
                && archive.evidence.shows(parent, earlier, &archive.lineage)
        })
}

/// Whether no release that brings a change of the one has a change of the other.
fn are_parallel(archive: &Archive, ours: &SubFix, theirs: &SubFix) -> bool {
    let has = |a: ChangeId, b| {
        archive
            .evidence
            .shows(archive[a].first_release, b, &archive.lineage)
    };
    !any_pair(ours, theirs, |a, b| has(a, b) || has(b, a))
}

fn any_pair(ours: &SubFix, theirs: &SubFix, holds: impl Fn(ChangeId, ChangeId) -> bool) -> bool {
    ours.proven_changes()
        .any(|a| theirs.proven_changes().any(|b| holds(a, b)))
}

fn is_ever_reverted(archive: &Archive, change: ChangeId) -> bool {
    let mut events = archive.evidence.events(change).iter();
    !archive.reverts.of(change).is_empty()
        || events.any(|it| matches!(it.kind, EventKind::Reverted | EventKind::MayBeReverted))
}
