//! Writes a site to disk without ever losing anything.
//!
//! Files that differ from what is there are written to a staging folder. Only when all have rendered are they
//! renamed into place, and a refusal on the way undoes those renames. So a failure leaves the old site whole, and a
//! kill leaves no file half-written. The record of what relsite wrote is widened before that step and narrowed after
//! it, so the next build can always finish the job.

mod caps;
mod folder;
mod record;
mod stage;
mod swap;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;

use self::folder::Folder;
use self::record::Record;
use self::stage::Stage;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::site::Site;

pub struct Report {
    pub files: usize,
    pub bytes: u64,
    pub written: usize,
    pub removed: usize,
    /// The hosts' caps that the site passes.
    pub notes: Vec<String>,
}

/// One file of the site.
struct Emitted {
    path: String,
    bytes: u64,
    is_written: bool,
}

/// `on_wait` is called if another build holds the folder, and `on_file` as each file is done.
pub fn publish(
    site: &Site,
    root: &Path,
    output: &Path,
    on_wait: impl FnOnce(),
    on_file: impl Fn() + Sync,
) -> Result<Report> {
    let folder = Folder::claim(root, output, on_wait)?;
    let before = Record::read(&folder)?;
    refuse_loss_of_every_release(site, &before, output)?;
    let files = stage_all(site, &Stage::new(&folder, &before), on_file)?;

    let now: BTreeSet<_> = files.iter().map(|file| file.path.as_str()).collect();
    let stale: Vec<_> = before.files().filter(|path| !now.contains(path)).collect();
    let plan = swap::Plan::new(&folder, &stale, &now)?;
    Record::write(&folder, now.iter().chain(&stale).copied())?;
    if let Err(failure) = plan.carry_out() {
        if failure.is_undone {
            Record::write(&folder, before.files())?;
        }
        return Err(failure.cause);
    }
    if !stale.is_empty() {
        Record::write(&folder, now.iter().copied())?;
    }
    Ok(Report {
        files: files.len(),
        bytes: files.iter().map(|file| file.bytes).sum(),
        written: files.iter().filter(|file| file.is_written).count(),
        removed: stale.len(),
        notes: caps::passed(&files, site.config.group_issues),
    })
}

/// A changelog that was emptied by accident must not empty the site. Drafts are taken down on purpose.
fn refuse_loss_of_every_release(site: &Site, before: &Record, output: &Path) -> Result<()> {
    let catalog = &site.archive().catalog;
    let had_releases = before.files().any(|path| path.starts_with("streams/"));
    if !had_releases || !catalog.releases.is_empty() || !catalog.drafts.is_empty() {
        return Ok(());
    }
    let message = "no release was found, so relsite did not replace the site in this folder, which has releases";
    let remedy = "restore the release notes; to publish an empty site, build into an empty folder";
    Err(Diagnostic::error(message, remedy).in_file(output.display().to_string()))
}

/// Every file of the site, in the order of their paths.
fn stage_all(site: &Site, stage: &Stage, on_file: impl Fn() + Sync) -> Result<Vec<Emitted>> {
    let emitted = Mutex::new(Vec::with_capacity(site.page_count()));
    let note = |file: Emitted| {
        emitted.lock().expect("no holder panics").push(file);
        on_file();
    };
    site.emit(&|path, bytes| stage.bytes(path, bytes).map(note))?;
    site.attachments()
        .par_bridge()
        .try_for_each(|(path, file)| stage.attachment(path, file).map(note))?;
    let mut files = emitted.into_inner().expect("no holder panics");
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    Ok(files)
}

fn in_the_way(path: &Path) -> Diagnostic {
    let message = "the build needs to write to this path, but the path already exists and the last build did not create it";
    let remedy = "move the existing file or folder away, then build again; \
        if an earlier build did create it, start from an empty output folder";
    Diagnostic::error(message, remedy).in_file(path.display().to_string())
}
