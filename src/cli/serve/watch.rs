//! Waits until the site's files may have changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::model::diagnostic::{Diagnostic, Result};
use crate::read::source::is_ignored;

/// A save is over when its events pause for this long.
const QUIET: Duration = Duration::from_millis(25);
/// Files that never stop changing still get a build this often.
const PATIENCE: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(400);
/// Real chains of symbolic links have two or three. One that is longer loops.
const MAX_LINKS: usize = 10;

pub struct Watcher {
    root: PathBuf,
    /// `None` when polling. The caller compares the files with those of its last build, so polling is a timer.
    notifier: Option<RecommendedWatcher>,
    /// Whether every folder could be watched. Where one is missing, only a timer can see it come back.
    is_complete: bool,
    sender: Sender<()>,
    events: Receiver<()>,
}

impl Watcher {
    pub fn new(root: &Path, polls: bool) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let mut watcher = Self {
            root: root.to_owned(),
            notifier: None,
            is_complete: false,
            sender,
            events,
        };
        if !polls {
            let started = watcher.new_notifier().and_then(|mut notifier| {
                notifier.watch(root, RecursiveMode::NonRecursive)?;
                Ok(notifier)
            });
            watcher.notifier = Some(started.map_err(|error| {
                Diagnostic::error(
                    format!("cannot watch {}: {error}", root.display()),
                    "check the path, or use --poll",
                )
            })?);
        }
        Ok(watcher)
    }

    /// Watches the site's own folders and `elsewhere`, from scratch. A watch is lost when its folder is moved or
    /// made again, and each system shows that in another way, so none is kept from one build to the next.
    pub fn follow(&mut self, elsewhere: &[PathBuf]) {
        if self.notifier.is_none() {
            return;
        }
        let Ok(mut notifier) = self.new_notifier() else {
            self.is_complete = false;
            return;
        };
        let own = ["content", "themes", "config.toml"].map(|name| self.root.join(name));
        self.is_complete = true;
        for (folder, mode) in folders_to_watch(own.iter().chain(elsewhere)) {
            self.is_complete &= notifier.watch(&folder, mode).is_ok();
        }
        self.notifier = Some(notifier);
    }

    fn new_notifier(&self) -> notify::Result<RecommendedWatcher> {
        let sender = self.sender.clone();
        notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.as_ref().map_or(true, matters) {
                // The receiver is gone only when the preview ends.
                sender.send(()).ok();
            }
        })
    }

    pub fn wait(&self) {
        let has_event = if self.is_complete {
            self.events.recv().is_ok()
        } else {
            self.events.recv_timeout(POLL_INTERVAL).is_ok()
        };
        let start = Instant::now();
        while has_event && start.elapsed() < PATIENCE && self.events.recv_timeout(QUIET).is_ok() {}
    }
}

/// A folder is watched in depth. Every path is also watched through its parent, which outlives a save by rename and
/// sees the path come back. The parent is not watched in depth, because it may hold the output.
fn folders_to_watch<'a>(
    paths: impl Iterator<Item = &'a PathBuf>,
) -> BTreeMap<PathBuf, RecursiveMode> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut folders = BTreeMap::new();
    for path in paths.flat_map(|path| with_link_targets(path)) {
        if path.is_dir() {
            folders.insert(real(&path), RecursiveMode::Recursive);
        }
        if let Some(parent) = path.parent() {
            folders
                .entry(real(parent))
                .or_insert(RecursiveMode::NonRecursive);
        }
    }
    let deep: Vec<_> = folders
        .iter()
        .filter(|(_, mode)| **mode == RecursiveMode::Recursive)
        .map(|(it, _)| it.clone())
        .collect();
    folders.retain(|folder, _| {
        !deep
            .iter()
            .any(|above| folder != above && folder.starts_with(above))
    });
    folders
}

/// A path and, if it is a symbolic link, each step of the way to its file.
fn with_link_targets(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS)
}

/// Reading a file is an event too, and a build reads.
fn matters(event: &notify::Event) -> bool {
    let is_ours = |path: &PathBuf| {
        path.file_name()
            .is_none_or(|name| !is_ignored(&name.to_string_lossy()))
    };
    !event.kind.is_access() && (event.paths.is_empty() || event.paths.iter().any(is_ours))
}
