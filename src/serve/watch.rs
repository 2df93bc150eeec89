//! Waits until the site's files may have changed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use foldhash::HashMap;
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::diagnostic::{Diagnostic, Result};
use crate::source::is_ignored;

/// A save is over when its events pause for this long.
const QUIET: Duration = Duration::from_millis(25);
/// Files that never stop changing still get a build this often.
const PATIENCE: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(400);

pub struct Watcher {
    root: PathBuf,
    /// `None` when polling. The caller compares the files with those of its last build, so polling is a timer.
    notifier: Option<(RecommendedWatcher, Receiver<()>)>,
    /// When each watched folder was made. One that was deleted and made again needs a new watch.
    watched: HashMap<PathBuf, Option<SystemTime>>,
}

impl Watcher {
    pub fn new(root: &Path, polls: bool) -> Result<Self> {
        let failed = |error: notify::Error| {
            Diagnostic::error(format!("cannot watch {}: {error}", root.display()), "check the path, or use --poll")
        };
        let mut notifier = None;
        if !polls {
            let (sender, receiver) = mpsc::channel();
            let handler = move |event: notify::Result<notify::Event>| {
                if event.as_ref().map_or(true, matters) {
                    _ = sender.send(());
                }
            };
            let mut watcher = notify::recommended_watcher(handler).map_err(failed)?;
            // The root is watched for what may appear in it, but not in depth: it holds the output, too.
            watcher.watch(root, RecursiveMode::NonRecursive).map_err(failed)?;
            notifier = Some((watcher, receiver));
        }
        Ok(Self { root: root.to_owned(), notifier, watched: HashMap::default() })
    }

    pub fn follow_folders(&mut self) {
        self.follow(&["content", "themes"].map(|name| self.root.join(name)));
    }

    /// Watches folders in depth, and files through their folder, which outlives a save by rename.
    pub fn follow(&mut self, paths: &[PathBuf]) {
        let Some((watcher, _)) = &mut self.notifier else { return };
        for path in paths {
            let (folder, mode) = if path.is_dir() {
                (&**path, RecursiveMode::Recursive)
            } else {
                (path.parent().unwrap_or(path), RecursiveMode::NonRecursive)
            };
            let is_covered = mode == RecursiveMode::NonRecursive
                && (folder == self.root
                    || self
                        .watched
                        .keys()
                        .any(|it| it != folder && it.parent() == Some(&self.root) && folder.starts_with(it)));
            let made = folder.metadata().and_then(|metadata| metadata.created().or(metadata.modified())).ok();
            if !is_covered && self.watched.get(folder) != Some(&made) && watcher.watch(folder, mode).is_ok() {
                self.watched.insert(folder.to_owned(), made);
            }
        }
    }

    pub fn wait(&self) {
        let Some((_, events)) = &self.notifier else { return std::thread::sleep(POLL_INTERVAL) };
        _ = events.recv();
        let start = Instant::now();
        while start.elapsed() < PATIENCE && events.recv_timeout(QUIET).is_ok() {}
    }
}

/// Reading a file is an event too, and a build reads.
fn matters(event: &notify::Event) -> bool {
    let is_ours = |path: &PathBuf| path.file_name().is_none_or(|name| !is_ignored(&name.to_string_lossy()));
    !event.kind.is_access() && (event.paths.is_empty() || event.paths.iter().any(is_ours))
}
