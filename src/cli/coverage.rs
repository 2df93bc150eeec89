//! How much of a repository the site has: "127 tags, 125 with notes; latest 4.9.4".

use std::path::Path;

use super::terminal::Terminal;
use crate::answer;
use crate::link::Archive;
use crate::model::text::{count, thousands};
use crate::read::source::SourceFiles;

/// Reads the site again, as it now is.
pub fn report_on_site(root: &Path, terminal: Terminal) {
    if terminal.is_quiet {
        return;
    }
    let source_files = SourceFiles::of(root);
    if source_files
        .projects
        .values()
        .any(|it| it.history.is_some())
    {
        report(&super::load(&source_files).archive, false, terminal);
    }
}

/// A line for each project that has tags. Those of pre-releases are not counted, since few have notes of their own.
pub fn report(archive: &Archive, lists_gaps: bool, terminal: Terminal) {
    let projects = archive.catalog.projects.rows();
    // The folder's own project comes last, where it is seen.
    for project in projects.iter().rev().filter(|it| it.history.is_some()) {
        let releases = project.releases.iter().map(|&id| &archive[id]);
        let tagged: Vec<_> = releases
            .filter(|it| it.facts.git_tag.is_some() && !it.is_prerelease())
            .collect();
        let gaps: Vec<_> = tagged
            .iter()
            .filter(|it| !it.has_notes())
            .filter_map(|it| it.tag.as_deref())
            .collect();
        let Some(latest) =
            answer::latest(archive, &project.releases).filter(|_| !tagged.is_empty())
        else {
            continue;
        };
        let name = if projects.len() > 1 {
            format!("{}: ", project.name)
        } else {
            String::new()
        };
        if lists_gaps && !gaps.is_empty() {
            terminal.status(&format!(
                "{name}Tags without release notes: {}",
                gaps.join(", ")
            ));
        }
        terminal.status(&format!(
            "{name}{}, {} with notes; latest {}",
            count(tagged.len(), "tag"),
            thousands(tagged.len() - gaps.len()),
            archive[latest].version
        ));
    }
}
