//! What the preview shows, shared between the thread that builds and those that answer.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use crate::model::diagnostic::Diagnostic;
use crate::site::Site;
use crate::site::data::OnDemand;

#[derive(Clone, Default)]
pub struct State {
    /// The last site that built.
    pub site: Option<Arc<Site>>,
    /// That of `site`.
    pub index: Option<Arc<OnDemand>>,
    /// Differs for each site, also across restarts, so that an open page knows when it is old.
    pub generation: String,
    /// Whether files have changed, and their build is under way.
    pub is_outdated: bool,
    pub errors: Vec<Diagnostic>,
    /// As they are printed.
    pub warnings: Arc<[String]>,
}

#[derive(Default)]
pub struct SharedState {
    current: Mutex<State>,
    changed: Condvar,
}

impl SharedState {
    pub fn get(&self) -> State {
        self.current.lock().expect("no holder panics").clone()
    }

    /// Returns the state before.
    pub fn replace(&self, state: State) -> State {
        let old = std::mem::replace(&mut *self.current.lock().expect("no holder panics"), state);
        self.changed.notify_all();
        old
    }

    /// Waits until `is_unchanged` is false of the state, or for `patience`.
    pub fn wait_while(&self, patience: Duration, is_unchanged: impl Fn(&State) -> bool) {
        let current = self.current.lock().expect("no holder panics");
        drop(
            self.changed
                .wait_timeout_while(current, patience, |state| is_unchanged(state)),
        );
    }
}
