//! What the archive knows of an issue, and which issues a release names.

use std::borrow::Cow;

use crate::link::{Archive, Backports, ChangeId, EventKind, IssueId, ReleaseId};
use crate::model::category::Category;
use crate::model::history::GitChange;
use crate::model::notes::{Body, Mention, Rich};
use crate::model::reference::ForgeItem;
use crate::model::text::{first_line, truncate};

const MAX_TITLE_CHARS: usize = 200;
/// One entry may name thousands of issues, so only its start is searched for the end of the title.
const MAX_SEARCHED_BYTES: usize = 1000;
/// One issue may have thousands of changes, each of which asks for its title.
const MAX_CANDIDATES: usize = 50;

/// The changes that address an issue, with their originals and backports.
pub fn fixes(archive: &Archive, issue: IssueId) -> Vec<ChangeId> {
    let own = archive[issue]
        .changes
        .iter()
        .copied()
        .filter(|&change| !only_undoes(archive, change, issue));
    let mut fixes: Vec<_> = own
        .flat_map(|change| archive.backports.family(change))
        .collect();
    fixes.sort_unstable();
    fixes.dedup();
    fixes
}

/// A revert quotes the key of the change that it undoes, and is no fix for that key.
pub(super) fn only_undoes(archive: &Archive, change: ChangeId, issue: IssueId) -> bool {
    let reverted_title = archive[change].entry.title.reverts.as_ref();
    let may_undo_a_fix = || {
        let mut events = archive[issue]
            .changes
            .iter()
            .flat_map(|&fix| archive.evidence.events(fix));
        events.any(|it| {
            it.kind == EventKind::MayBeReverted && it.release == archive[change].first_release
        })
    };
    reverted_title
        .is_some_and(|title| archive[issue].is_named_in(&title.quoted) || may_undo_a_fix())
        || archive
            .reverts
            .target(change)
            .is_some_and(|target| archive.issues.of_change(target).contains(&issue))
}

/// An issue has the title that an OSV file or its tracker gives it, or else one from the notes.
pub fn issue_title(archive: &Archive, issue: IssueId) -> Option<Cow<'_, str>> {
    let (vulnerability, report) = (
        archive[issue].vulnerability.as_ref(),
        archive[issue].report.as_ref(),
    );
    let summary = vulnerability.and_then(|it| it.summary.as_deref());
    if let Some(stated) = summary.or_else(|| report?.title.as_deref()) {
        return Some(stated.into());
    }
    title_in_notes(archive, issue).or_else(|| Some(vulnerability?.opening.as_deref()?.into()))
}

/// That of its advisory's section, or else that of its first fix. A reverted try is passed over, and so is a backport,
/// which often has a branch tag.
fn title_in_notes(archive: &Archive, issue: IssueId) -> Option<Cow<'_, str>> {
    let label = archive[issue].label.as_str();
    let change = archive[issue]
        .changes
        .iter()
        .copied()
        .take(MAX_CANDIDATES)
        .min_by_key(|&change| {
            (
                only_undoes(archive, change, issue),
                !archive[change].entry.details().is_advisory_section,
                !archive.reverts.of(change).is_empty(),
                archive[change].wording.text == label,
                archive.backports.original(change).is_some(),
            )
        })?;
    let text = &archive[change].wording.text;
    let title = first_line(&text[..text.floor_char_boundary(MAX_SEARCHED_BYTES)]);
    let after_label = title
        .strip_prefix(label)
        .and_then(|rest| rest.strip_prefix(": "))
        .filter(|rest| !rest.starts_with("and "));
    let title = after_label.unwrap_or(title);
    let before_label = title
        .strip_suffix(')')
        .and_then(|it| it.strip_suffix(label)?.strip_suffix(" ("));
    Some(truncate(before_label.unwrap_or(title), MAX_TITLE_CHARS))
}

/// Whether a change is filed under security, or names an advisory.
pub fn is_security(archive: &Archive, change: ChangeId) -> bool {
    archive[change].category == Some(Category::Security)
        || archive[change].entry.body.names_an_advisory()
        || archive
            .issues
            .of_change(change)
            .iter()
            .any(|&issue| archive[issue].reference.is_about_security())
}

/// The issues that a release names in prose, or in a change that does not fix them.
pub fn mentioned_issues(archive: &Archive, release: ReleaseId) -> impl Iterator<Item = IssueId> {
    let release = &archive[release];
    let in_entries = release.bodies().flat_map(Body::entries).flat_map(|entry| {
        let is_only_named = |it: &&Mention| entry.details().only_named.contains(&it.reference);
        entry.body.mentions().filter(is_only_named)
    });
    let in_prose = release
        .bodies()
        .flat_map(Body::prose)
        .flat_map(Rich::mentions);
    let mentions = in_prose.chain(in_entries);
    mentions.filter_map(|mention| {
        archive.issues.find(
            &*archive
                .trackers
                .resolve(mention, release.repository.as_ref())?,
        )
    })
}

/// The label of every issue and pull request that a release mentions, each once, in order.
pub fn references(archive: &Archive, release: ReleaseId) -> Vec<String> {
    let release = &archive[release];
    let mentions = release
        .bodies()
        .flat_map(Body::texts)
        .flat_map(Rich::mentions);
    let references = mentions.filter_map(|mention| {
        archive
            .trackers
            .resolve(mention, release.repository.as_ref())
    });
    let mut labels: Vec<_> = references.map(|reference| reference.to_string()).collect();
    labels.sort();
    labels.dedup();
    labels
}

/// The pull request of a backport's original, which its title may name even if the archive lacks it.
pub fn original_pull_request(archive: &Archive, change: ChangeId) -> Option<ForgeItem> {
    if let Some((history, git_change)) = archive.code().in_history(change)
        && let Some(GitChange::PullRequest(number)) = history.original(git_change)
    {
        let item = ForgeItem {
            is_called_pull_request: true,
            ..ForgeItem::bare(number)
        };
        return Some(item.or_in(archive[archive[change].project].repository.as_ref()));
    }
    if let Some(original) = archive.backports.original(change) {
        let of_original = archive[original.change].pull_request.clone();
        return if of_original == archive[change].pull_request {
            None
        } else {
            of_original
        };
    }
    let named = Backports::named_original(change, &archive.changes, &archive.catalog)?;
    if archive.changes.of_pull_request(&named).is_empty() {
        Some(named)
    } else {
        None
    }
}
