//! Which numbers are pull requests. `(#12)` after a change mostly is one, but git can tell for a release that it covers.

use super::git_changes::git_change_of_item;
use crate::link::{Project, Release};
use crate::model::history::{GitChange, State, previous_release};
use crate::model::notes::{Entry, Mention, Role};
use crate::model::reference::{ForgeItem, Reference};
use crate::model::text::has_whole_key;

/// A pull request that a branch takes early is in a tag of the main line within this many days.
const MAX_DAYS_TO_MERGE: i32 = 730;

/// That of an entry. `written` is the one that its words alone suggest.
pub fn pull_request_of(
    entry: &Entry,
    written: Option<ForgeItem>,
    release: &Release,
    project: &Project,
) -> Option<ForgeItem> {
    if project.history.is_none() {
        return written;
    }
    let is_shown = |item: &ForgeItem| {
        let mut own = entry
            .body
            .mentions()
            .filter(|it| number_of(it) == Some(item.number))
            .peekable();
        own.peek().is_none() || own.any(|it| shows_pull_request(it.role, item, release, project))
    };
    written
        .filter(is_shown)
        .or_else(|| credited(entry, release, project))
        .or_else(|| fixing(entry, release, project))
}

/// Whether a mention in this role makes a number a pull request.
pub fn shows_pull_request(
    role: Role,
    item: &ForgeItem,
    release: &Release,
    project: &Project,
) -> bool {
    let git_can_tell = release.facts.is_in_history
        && (item.repository.is_none() || item.repository == project.repository);
    match role {
        Role::PullRequest => true,
        Role::Credit => {
            !git_can_tell
                || (git_change_of_item(item, project).is_some()
                    && !is_of_an_older_tracker(item, release, project))
        }
        Role::Issue | Role::Unknown => false,
    }
}

/// Whether git shows a number to be a pull request, on a forge where issues are numbered with them.
pub fn is_pull_request(item: &ForgeItem, project: &Project) -> bool {
    let shares_numbers = item
        .repository
        .as_ref()
        .is_none_or(|repository| !repository.numbers_apart());
    let is_merged = |git_change| {
        project
            .history
            .as_ref()
            .is_some_and(|history| history.merges_of(git_change).next().is_some())
    };
    shares_numbers && git_change_of_item(item, project).is_some_and(is_merged)
}

/// A project that moves to a forge counts from 1 again. So a number that was merged years after a release is not what
/// that release cites.
fn is_of_an_older_tracker(item: &ForgeItem, release: &Release, project: &Project) -> bool {
    let dates = || {
        let history = project.history.as_ref()?;
        history
            .date_of(GitChange::PullRequest(item.number))
            .zip(history.tags[release.facts.git_tag?].date)
    };
    dates().is_some_and(|(merged, tagged)| (merged - tagged).get_days() > MAX_DAYS_TO_MERGE)
}

fn number_of(mention: &Mention) -> Option<u64> {
    match &mention.reference {
        Reference::Forge(item) => Some(item.number),
        _ => None,
    }
}

/// The one among the credits of an entry. Some generators link every number as an issue.
fn credited(entry: &Entry, release: &Release, project: &Project) -> Option<ForgeItem> {
    entry.body.mentions().find_map(|mention| {
        let Reference::Forge(item) = &mention.reference else {
            return None;
        };
        let item = item.or_in(release.repository.as_ref());
        let label = item.label();
        let is_in_a_sentence =
            has_whole_key(&entry.text, &label) && !entry.text.contains(&format!("({label})"));
        if !is_in_a_sentence
            && is_pull_request(&item, project)
            && !is_of_an_older_tracker(&item, release, project)
        {
            Some(item)
        } else {
            None
        }
    })
}

/// The only work that says it fixes the entry's only issue, if that is a pull request which came with this release.
fn fixing(entry: &Entry, release: &Release, project: &Project) -> Option<ForgeItem> {
    let (history, tag) = (project.history.as_ref()?, release.facts.git_tag?);
    let mut keys = entry
        .body
        .mentions()
        .map(|it| &it.reference)
        .filter(|it| !entry.details().only_named.contains(it));
    let key = keys
        .next()
        .filter(|first| keys.all(|it| it == *first) && entry.title.reverts.is_none())?;
    let mut fixes = history.fixes_of(key, project.repository.as_ref());
    fixes.retain(|&it| history.state(tag, it) == State::Merged);
    let before = previous_release(&history.tags, tag);
    match fixes[..] {
        [only @ GitChange::PullRequest(number)]
            if before.is_none_or(|at| !history.state(at, only).is_held()) =>
        {
            Some(
                project
                    .repository
                    .as_ref()
                    .map_or(ForgeItem::bare(number), |it| it.pull_request(number)),
            )
        }
        _ => None,
    }
}
