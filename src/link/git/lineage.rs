//! Holds the predecessor that the notes give a release against the one that git shows.

use crate::link::{Catalog, Predecessor, ReleaseId};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::{GitChange, History, State};
use crate::model::notes::Rule;

/// Git outranks a guess, and a statement that it shows to be untrue. It does not outrank metadata, and says nothing of
/// a release with no tag.
pub fn predecessor(
    release: ReleaseId,
    by_notes: Predecessor,
    catalog: &Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) -> Predecessor {
    let Some((history, tag)) = catalog.git_tag(release) else {
        return by_notes;
    };
    let own = &catalog.releases[release];
    let earlier_tags = || history.ancestry(tag).skip(1);
    // A draft's tag is no release.
    let followed =
        earlier_tags().find_map(|at| catalog.find_release(own.project, &history.tags[at].version));
    let Some(followed) = followed.filter(|&followed| followed < release) else {
        return by_notes;
    };
    match by_notes {
        Predecessor::Guessed(parent) if parent > followed && catalog.git_tag(parent).is_none() => {
            by_notes
        }
        Predecessor::None | Predecessor::Guessed(_) => Predecessor::History(followed),
        Predecessor::Stated(parent) if own.facts.previous_rule != Some(Rule::Metadata) => {
            // Notes may sum up several releases. That a final one sums up its own pre-releases is the rule.
            if earlier_tags().any(|at| Some(at) == catalog.releases[parent].facts.git_tag) {
                let skips_a_release =
                    followed != parent && !catalog.releases[followed].is_prerelease();
                return if skips_a_release {
                    Predecessor::History(followed)
                } else {
                    by_notes
                };
            }
            let Some(number) = catalog
                .git_tag(parent)
                .and_then(|(_, stated)| lacking_pull_request(history, stated, tag))
            else {
                return by_notes;
            };
            let [own, stated, shown] =
                [release, parent, followed].map(|id| &catalog.releases[id].version);
            let message = format!(
                "the release notes say that {own} follows {stated}, \
                 but git shows that {own} follows {shown} and does not contain #{number}"
            );
            let remedy = "correct the release notes or, if the notes are right, set `previous` in the release's metadata";
            diagnostics.push(catalog.warning(release, message, remedy));
            Predecessor::History(followed)
        }
        Predecessor::Stated(_) | Predecessor::Gap { .. } | Predecessor::History(_) => by_notes,
    }
}

/// One that the stated predecessor has.
fn lacking_pull_request(history: &History, stated: usize, tag: usize) -> Option<u64> {
    history
        .shifts(Some(stated), tag)
        .into_iter()
        .find_map(|shift| match (shift.git_change, shift.after) {
            (GitChange::PullRequest(number), State::Absent) if shift.before.is_held() => {
                Some(number)
            }
            _ => None,
        })
}
