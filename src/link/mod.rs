//! Links the notes of every file into one immutable [`Archive`].
//!
//! - **In:** the notes and settings of each folder.
//! - **Out:** the archive: projects, releases, their lineage, changes, issues, and the evidence for each change.
//! - **Invariants:** each pass is a function from the tables before it to a table of its own, and nothing is filled in
//!   later. The archive knows no file format and no URL of the site.

mod assemble;
mod backports;
mod bundles;
mod catalog;
mod changes;
mod chronology;
mod components;
mod contradictions;
mod copies;
mod doubts;
mod drafts;
mod evidence;
mod git;
mod issues;
mod lineage;
mod numbering;
mod packages;
mod ranges;
mod regressions;
mod relandings;
mod replays;
mod reports;
mod repository;
mod reverts;
mod series;
mod support;
mod table;
#[cfg(test)]
pub mod testing;
mod trackers;
mod vulnerabilities;

use std::ops::Index;

pub use self::assemble::{FolderInput, NoteInput, Owner, catalog};
pub use self::backports::{Backports, Reason as BackportReason};
pub use self::bundles::{Bundle, BundledVersion, Bundles, Slot};
pub use self::catalog::{Catalog, DataFile, NoteFile, Project, Release, Stream};
pub use self::changes::{Change, Changes, LinkedEntry};
pub use self::chronology::{Chronology, own_number};
pub use self::components::{Component, Components};
use self::contradictions::Contents;
pub use self::drafts::DraftRelease;
pub use self::evidence::{EventKind, Evidence, EvidenceKind, EvidenceTable};
pub use self::git::GitChanges;
pub use self::issues::{Issue, Issues};
use self::lineage::{Forest, ProvisionalLineage};
pub use self::lineage::{Lineage, Predecessor};
pub use self::ranges::{Coverage, Declared, RangeTable, Ranges};
pub use self::regressions::{Regression, Regressions, ToldIn, Work};
pub use self::relandings::Relandings;
use self::repository::Code;
pub use self::reverts::Reverts;
pub use self::series::{Bump, Series, is_for_one_stream};
use self::support::Support;
pub use self::table::{
    BundledVersionId, ChangeId, ComponentId, Id, IssueId, NoteId, ProjectId, RegressionId,
    ReleaseId, SlotId, StreamId, Table,
};
pub use self::trackers::Trackers;
pub use self::vulnerabilities::Vulnerability;
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Drafts;

/// `archive[id]` gives the row of any id.
pub struct Archive {
    pub catalog: Catalog,
    pub lineage: Lineage,
    pub changes: Changes,
    pub evidence: EvidenceTable,
    pub trackers: Trackers,
    pub issues: Issues,
    pub components: Components,
    pub git_changes: GitChanges,
    pub reverts: Reverts,
    pub relandings: Relandings,
    pub backports: Backports,
    pub series: Series,
    pub ranges: RangeTable,
    pub chronology: Chronology,
    pub support: Support,
    pub bundles: Bundles,
    pub regressions: Regressions,
    /// The files of data with an advisory that only a draft fixes.
    pub embargoed_files: Vec<NoteId>,
}

pub fn link(
    folders: Vec<FolderInput>,
    introduction: Option<NoteInput>,
    drafts: Drafts,
    diagnostics: &mut Vec<Diagnostic>,
) -> Archive {
    let catalog = assemble::catalog(folders, introduction, drafts, diagnostics);
    let lineage = lineage::lineage(&catalog, diagnostics);
    let support = support::support(&catalog, diagnostics);
    let reports = reports::reports(&catalog);
    let vulnerabilities = vulnerabilities::vulnerabilities(&catalog, diagnostics);
    let (changes, trackers) = rayon::join(
        || changes::changes(&catalog),
        || trackers::trackers(&catalog, &reports),
    );
    let (issues, (evidence, components)) = rayon::join(
        || {
            issues::issues(issues::Sources {
                catalog: &catalog,
                changes: &changes,
                trackers: &trackers,
                reports: &reports,
                vulnerabilities: &vulnerabilities,
            })
        },
        || {
            (
                evidence::evidence(&catalog, &lineage, &changes),
                components::components(&catalog, &changes),
            )
        },
    );
    let git_changes = git::git_changes(&catalog, &changes);
    let code = Code {
        git_changes: &git_changes,
        catalog: &catalog,
        changes: &changes,
        components: &components,
    };
    let search = reverts::Search {
        code,
        lineage: &lineage,
        evidence: &evidence,
        issues: &issues,
    };
    let reverts = reverts::reverts(&search);
    let backports = backports::backports(code, &lineage, &issues, &reverts, &reports, diagnostics);
    let (reverts, doubts) = reverts::widened(reverts, &search, &backports);
    let relandings = relandings::relandings(code, &lineage, &issues, &reverts);
    let ranges = ranges::ranges(&catalog, &changes, &issues, diagnostics);
    let contents = Contents {
        code,
        evidence: &evidence,
        backports: &backports,
    };
    let lineage = contradictions::resolve(lineage, &contents);
    let dropped = contradictions::dropped(&lineage, &contents);
    let evidence = evidence.with_events(EventKind::Dropped, &dropped);
    let tables = git::Tables {
        catalog: &catalog,
        lineage: &lineage,
        changes: &changes,
        git_changes: &git_changes,
        backports: &backports,
    };
    let evidence = git::add_evidence(evidence, &tables, diagnostics);
    let evidence = evidence.with_events(EventKind::MayBeReverted, &doubts);
    let chronology = chronology::chronology(
        &Contents {
            code,
            evidence: &evidence,
            backports: &backports,
        },
        &lineage,
    );
    let bundles = bundles::bundles(&catalog, &lineage, diagnostics);
    let sources = regressions::Sources {
        catalog: &catalog,
        changes: &changes,
        issues: &issues,
        trackers: &trackers,
        backports: &backports,
    };
    let regressions = regressions::regressions(sources, diagnostics);
    let projects = catalog.projects.rows().iter();
    diagnostics.extend(projects.filter_map(|project| git::note_on_untagged(project, &catalog)));
    Archive {
        series: series::series(&changes),
        catalog,
        lineage,
        changes,
        evidence,
        trackers,
        issues,
        components,
        git_changes,
        reverts,
        relandings,
        backports,
        ranges,
        chronology,
        support,
        bundles,
        regressions,
        embargoed_files: vulnerabilities.embargoed_files,
    }
}

impl Archive {
    pub fn code(&self) -> Code<'_> {
        Code {
            git_changes: &self.git_changes,
            catalog: &self.catalog,
            changes: &self.changes,
            components: &self.components,
        }
    }
}

macro_rules! rows {
    ($($id:ty => $row:ty, in $($field:ident).+;)*) => {$(
        impl Index<$id> for Archive {
            type Output = $row;

            fn index(&self, id: $id) -> &$row {
                &self.$($field).+[id]
            }
        }
    )*};
}

rows! {
    NoteId => NoteFile, in catalog.notes;
    ProjectId => Project, in catalog.projects;
    StreamId => Stream, in catalog.streams;
    ReleaseId => Release, in catalog.releases;
    ChangeId => Change, in changes.all;
    IssueId => Issue, in issues.all;
    ComponentId => Component, in components.all;
    BundledVersionId => BundledVersion, in bundles.versions;
    RegressionId => Regression, in regressions.all;
    SlotId => Slot, in bundles.slots.all;
}
