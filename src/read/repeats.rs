//! Lets the files of a project share the changes that they list word for word, as a release does those of its
//! pre-releases. It saves time and memory, and alters no result.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use crate::model::notes::{Entry, Link};

#[derive(Default)]
pub struct Repeats(Mutex<HashMap<u128, Arc<Entry>>>);

impl Repeats {
    /// The entry for `line`. `context` is all else that `read` depends on.
    pub(super) fn entry(
        &self,
        line: &str,
        context: &[&str],
        read: impl FnOnce() -> Entry,
    ) -> Arc<Entry> {
        let seed = context
            .iter()
            .fold(0, |seed, text| xxh3_64_with_seed(text.as_bytes(), seed));
        let key = xxh3_128_with_seed(line.as_bytes(), seed);
        let known = || self.0.lock().expect("no reader panicked");
        if let Some(entry) = known().get(&key) {
            return Arc::clone(entry);
        }
        let entry = Arc::new(read());
        // A relative link knows its line, so it belongs to one file.
        if !entry
            .body
            .links()
            .any(|link| matches!(link, Link::Local { .. }))
        {
            known().insert(key, Arc::clone(&entry));
        }
        entry
    }
}
