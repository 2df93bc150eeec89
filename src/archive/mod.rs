//! Links the notes of every file into one immutable [`Archive`], and answers questions about it.
//!
//! A change is the unit: one pull request listed by five releases is one [`Change`] with five appearances.

mod assemble;
mod backports;
mod changes;
mod compare;
mod components;
mod issues;
mod lineage;
mod links;
mod model;
mod outline;
mod reverts;
mod standing;
mod trackers;

use std::sync::Arc;

pub use self::compare::Comparison;
pub use self::links::Destination;
pub use self::model::*;
pub use self::outline::Placed;
pub use self::standing::{Basis, Standing};
use crate::config::ProjectConfig;
use crate::diagnostic::Diagnostic;
use crate::notes::Drafts;
use crate::parse::Parsed;
use crate::source::File;

pub struct Sources<'a> {
    pub projects: Vec<ProjectSource>,
    pub introduction: Option<NoteSource>,
    pub attachments: &'a [File],
    pub drafts: Drafts,
    pub groups_issues: bool,
}

pub struct ProjectSource {
    pub name: String,
    pub config: ProjectConfig,
    pub notes: Vec<NoteSource>,
}

pub struct NoteSource {
    pub file: File,
    /// Its path inside its project's folder.
    pub inner: String,
    pub parsed: Arc<Parsed>,
}

impl Archive {
    /// Each step fills in its own tables and reads only what the steps before it wrote.
    pub fn link(sources: Sources) -> (Self, Vec<Diagnostic>) {
        let mut archive = Self::default();
        let mut diagnostics = Vec::new();
        archive.assemble(
            sources.projects,
            sources.introduction,
            sources.drafts,
            &mut diagnostics,
        );
        archive.link_lineage(&mut diagnostics);
        let (changes, trackers) = rayon::join(
            || changes::identify(&archive),
            || trackers::Trackers::learn(&archive),
        );
        archive.adopt_changes(changes);
        archive.trackers = trackers;
        let (issues, components) = rayon::join(
            || issues::gather(&archive, sources.groups_issues),
            || components::gather(&archive),
        );
        archive.adopt_issues(issues);
        archive.adopt_components(components);
        archive.link_reverts();
        archive.link_backports(&mut diagnostics);
        archive.link_files(sources.attachments, sources.drafts, &mut diagnostics);
        (archive, diagnostics)
    }
}
