//! "No" needs proof too. Where only the order of things speaks against a change, other work may stand in for it.

use super::{Layer, is_only_by_order};
use crate::answer::issue::{is_security, only_undoes};
use crate::answer::{Answer, Answers, Exposure, Reason, Runs, Status};
use crate::link::{Archive, Bump, ChangeId, IssueId, is_for_one_stream};

/// A release that has a later line of the change's series has not lost the change.
pub fn by_series(archive: &Archive, change: ChangeId, mut layer: Layer) -> Layer {
    let first = archive[change].first_release;
    let is_open = |status: Option<Status>| match status.map(|it| it.reason) {
        Some(Reason::ShippedAfter(..)) => true,
        Some(Reason::Later(listing)) => listing > first,
        _ => false,
    };
    let open_runs = layer.iter().filter(|&(_, status)| is_open(status));
    let Some((last_open, _)) = open_runs.last() else {
        return layer;
    };
    let series = archive.series.after(change);
    for later in series.take_while(|&id| archive[id].first_release < last_open.end) {
        let release = archive[later].first_release;
        if archive[release].stream != archive[first].stream
            && archive.code().is_shared(change, later)
            && let Some(answer) = stands_in(archive, later, change)
        {
            let superseded = Some(answer.because(Reason::Superseded(later)));
            let descendants = archive.lineage.descendants(release);
            layer.update(descendants, |it| if is_open(it) { superseded } else { it });
        }
    }
    let stream = archive[first].stream.map_or("", |it| &archive[it].name);
    if is_security(archive, change)
        || !is_for_one_stream(archive[change].entry.first_line(), stream)
    {
        return layer;
    }
    layer.map(|status| match status?.reason {
        Reason::ShippedAfter(_, listing) => {
            Some(Answer::Unknown.because(Reason::OnlyABump(listing)))
        }
        _ => status,
    })
}

/// A later version of a dependency probably has all that an earlier one has, though not always its security patches.
/// The same sentence may be the same work. `None` where `later` is a bump to a lower version.
fn stands_in(archive: &Archive, later: ChangeId, change: ChangeId) -> Option<Answer> {
    let bump = |id: ChangeId| Bump::of(archive[id].entry.first_line());
    match bump(later).zip(bump(change)) {
        Some((theirs, ours)) if theirs.version < ours.version => None,
        Some(_) if !is_security(archive, change) => Some(Answer::Likely),
        _ => Some(Answer::Unknown),
    }
}

/// A key has all the evidence of its changes, and ranges besides. So where nothing shows a change itself, it follows
/// the weakest of the keys that it fixes.
pub fn by_keys(answers: &Answers, change: ChangeId, layer: Layer) -> Layer {
    let archive = answers.archive();
    let project = archive[change].project;
    let before = archive.lineage.parent(archive[change].first_release);
    let mut is_the_fix = false;
    let mut keys = Vec::new();
    for &issue in archive.issues.of_change(change) {
        let fix = answers.issue(issue);
        if let Some(map) = fix
            .map(project)
            .filter(|_| !only_undoes(archive, change, issue))
        {
            // Work on a key that was fixed already is more than that fix.
            is_the_fix |= before.is_none_or(|it| !map.at(it).answer.has_the_fix());
            keys.push(map.map(|status| answer_of_key(issue, status)));
        }
    }
    let Some(weakest) = Runs::reduce(&keys, &Ord::min) else {
        return layer;
    };
    layer.zip(&weakest, |own, (answer, issue)| {
        let by_key = answer
            .min(Answer::Likely)
            .because(Reason::ByKey(issue, answer));
        let gives_way = match answer {
            Answer::Partly => false,
            Answer::No => own?.answer != Answer::No,
            Answer::Unknown => is_the_fix && own?.answer == Answer::No,
            Answer::Likely => is_the_fix && own?.answer != Answer::Likely,
            Answer::Yes => is_the_fix,
        };
        if gives_way && is_only_by_order(own?) {
            Some(by_key)
        } else {
            own
        }
    })
}

/// A release that is older than a vulnerability needs no fix for it, which says nothing of the change.
fn answer_of_key(issue: IssueId, status: Status) -> (Answer, IssueId) {
    match status.exposure() {
        Exposure::BeforeIntroduced | Exposure::Untraced => (Answer::Partly, issue),
        _ => (status.answer, issue),
    }
}
