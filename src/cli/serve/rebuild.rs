//! Builds again as much of the site as an edit bears on.
//!
//! A note is read again when it or a setting for reading has changed. The archive and its index are made again when
//! any note or setting of a project has. Any other edit only has the theme loaded again.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use super::Event;
use super::state::{SharedState, State};
use super::watch::Watcher;
use crate::cli::load::{Inputs, Loaded, Loader};
use crate::model::diagnostic::{Diagnostic, Result, Severity};
use crate::model::notes::Drafts;
use crate::read::source::{File, SourceFiles};
use crate::site::Site;
use crate::site::data::{self, OnDemand};
use crate::site::render::idle_theme_files;

pub struct Rebuilder {
    root: PathBuf,
    watcher: Watcher,
    loader: Loader,
    /// What is watched besides the site's own folders.
    elsewhere: Vec<PathBuf>,
    /// What the last build was made from.
    seen: Option<(Vec<File>, Vec<Diagnostic>)>,
    linked: Option<Linked>,
    /// Whether the reader has searched, and so probably will again.
    is_searched: bool,
    state: Arc<SharedState>,
}

/// The part of a site that no theme bears on.
struct Linked {
    inputs: Inputs,
    loaded: Loaded,
    /// Made when the first site is, and again when the theme's words change.
    index: Option<Arc<OnDemand>>,
}

impl Linked {
    fn new(inputs: Inputs, loaded: Loaded) -> Self {
        Self {
            inputs,
            loaded,
            index: None,
        }
    }

    fn index_for(&mut self, site: &Site) -> Arc<OnDemand> {
        self.index.take_if(|index| index.words != site.words);
        let Loaded { answers, urls, .. } = &self.loaded;
        let make = || {
            Arc::new(OnDemand::new(
                answers.clone(),
                urls.clone(),
                site.words.clone(),
            ))
        };
        Arc::clone(self.index.get_or_insert_with(make))
    }
}

impl Rebuilder {
    pub fn new(root: PathBuf, polls: bool, state: Arc<SharedState>) -> Result<Self> {
        let watcher = Watcher::new(&root, polls)?;
        Ok(Self {
            root,
            watcher,
            loader: Loader::default(),
            elsewhere: Vec::new(),
            seen: None,
            linked: None,
            is_searched: false,
            state,
        })
    }

    pub fn follow_edits(&mut self, report: &impl Fn(Event)) {
        loop {
            self.watcher.wait();
            self.refresh(report);
        }
    }

    /// Builds again if the files differ from last time. An event is only a reason to look, so one edit is one
    /// build however many events it causes.
    pub fn refresh(&mut self, report: &impl Fn(Event)) {
        let start = Instant::now();
        let source_files = self.source_files();
        let now = Some((
            source_files.files().cloned().collect(),
            source_files.diagnostics.clone(),
        ));
        if self.seen == now {
            return;
        }
        let is_first = self.seen.is_none();
        self.seen = now;

        let mut state = self.state.get();
        self.is_searched |= state.index.as_ref().is_some_and(|index| index.is_ready());
        self.state.replace(State {
            is_outdated: true,
            ..state.clone()
        });

        let generation = jiff::Timestamp::now().as_nanosecond().to_string();
        let inputs = Inputs::of(&source_files);
        let outdated = self.linked.take_if(|linked| linked.inputs != inputs);
        let is_relinked = self.linked.is_none();
        let linked = self.linked.get_or_insert_with(|| {
            Linked::new(inputs, self.loader.load(&source_files, Drafts::Shown))
        });
        let (site, diagnostics) = build(&source_files, linked.loaded.clone());
        state.errors = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .cloned()
            .collect();
        let warnings = diagnostics
            .iter()
            .filter(|it| it.severity == Severity::Warning);
        state.warnings = warnings.map(Diagnostic::to_string).collect();
        let index = site.as_ref().map(|site| linked.index_for(site));
        if site.is_some() {
            state.site.clone_from(&site);
            state.index.clone_from(&index);
            state.generation = generation;
        }
        // The old site is freed after the new one is up, so that nobody waits for it.
        let old = self.state.replace(state);
        report(Event::Problems(&diagnostics));
        if let Some(site) = &site {
            report(Event::Built {
                site,
                notes_read: is_relinked.then_some(linked.loaded.notes_read),
                time: start.elapsed(),
                is_first,
            });
        }
        if self.is_searched
            && let Some(index) = index
        {
            thread::spawn(move || index.file(data::MANIFEST));
        }
        drop((old, outdated));
    }

    /// Every file is watched before it is looked at, so that no edit falls between the two.
    fn source_files(&mut self) -> SourceFiles {
        loop {
            self.watcher.follow(&self.elsewhere);
            let source_files = SourceFiles::of(&self.root);
            if source_files.elsewhere == self.elsewhere {
                return source_files;
            }
            self.elsewhere = source_files.elsewhere;
        }
    }
}

/// There is no site if there is an error.
fn build(source_files: &SourceFiles, loaded: Loaded) -> (Option<Arc<Site>>, Vec<Diagnostic>) {
    let Loaded {
        answers,
        urls,
        mut diagnostics,
        ..
    } = loaded;
    diagnostics.extend(idle_theme_files(source_files));
    if diagnostics.iter().any(Diagnostic::is_error) {
        return (None, diagnostics);
    }
    let tried = Site::new(source_files, answers, urls).and_then(|site| {
        if !source_files.theme.is_empty() {
            site.try_templates()?;
        }
        Ok(site)
    });
    match tried {
        Ok(site) => (Some(Arc::new(site)), diagnostics),
        Err(error) => {
            diagnostics.push(error);
            (None, diagnostics)
        }
    }
}
