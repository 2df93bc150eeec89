//! What the clone shows not to be out yet: the work after its last tag, and the versions that only the notes have.

use foldhash::HashSet;

use super::{Branch, Folder, Git, message};
use crate::model::date::Date;
use crate::model::diagnostic::Result;
use crate::model::history::{GitChange, Pending, Tag, Untagged};
use crate::model::notes::Rule;
use crate::model::version::Version;

/// `HEAD` is the branch that `origin` calls its default.
pub fn main_branch(branches: &[Branch]) -> Option<&Branch> {
    let named = |name| branches.iter().find(|branch| branch.name == name);
    ["HEAD", "main", "master", "trunk"]
        .into_iter()
        .find_map(named)
}

/// A lone commit is left out, since the one that stores the import would change the next import.
pub fn pending(main: &Branch, tags: &[Tag], last_tagged: i64, git: &Git) -> Result<Pending> {
    let tagged: Vec<_> = tags.iter().map(|tag| format!("^{}", tag.commit)).collect();
    let tips = tagged.iter().chain([&main.commit]).map(String::as_str);
    let mut pending = Pending::default();
    git.commits(tips, |commit| {
        // Older work may be in a tag of a branch, as a copy.
        if commit.committed >= last_tagged {
            let message = message::read(commit.message);
            pending
                .merges
                .extend(message.number.map(GitChange::PullRequest));
            pending.fixes.extend(message.fixes);
        }
    })?;
    Ok(pending)
}

/// The releases with no tag. One is unreleased if it is newer than every tag, and has no date or one after `today`,
/// which is that of the newest commit.
pub fn untagged(folder: &Folder, tags: &[Tag], today: Option<Date>) -> Vec<Untagged> {
    let archive = folder.archive;
    let mut found = Vec::new();
    for &id in &folder.projects {
        let project = &archive[id];
        let own = folder.tags_of(id, tags);
        let tagged = own
            .iter()
            .flat_map(|tag| tag.beside.iter().chain([&tag.version]));
        let tagged: HashSet<_> = tagged
            .filter_map(|it| archive.catalog.find_release(id, it))
            .collect();
        for release in project.releases.iter().filter(|it| !tagged.contains(it)) {
            let (version, facts) = (&archive[*release].version, &archive[*release].facts);
            // The file could not give back a version that only a packager's scheme allows.
            if facts.unreleased || Version::parse(version.as_str()).is_none() {
                continue;
            }
            let is_newest = own
                .last()
                .is_some_and(|it| it.version.precedence(version).is_lt());
            // A forge lists only what is out, and a maintainer may say so too.
            let is_known_to_be_out = facts.yanked
                || facts.forge_page.is_some()
                || facts.status_rule == Some(Rule::Metadata);
            found.push(Untagged {
                version: version.clone(),
                date: facts.date,
                package: project.package.clone(),
                is_unreleased: is_newest
                    && !is_known_to_be_out
                    && (facts.date.is_none() || facts.date > today),
            });
        }
    }
    found
}
