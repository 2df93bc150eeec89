//! What the imported history adds to the notes: releases, their lineage, and evidence.

mod dates;
mod evidence;
mod git_changes;
mod lineage;
mod pull_requests;
mod tags;
mod untagged;

pub use self::evidence::{Tables, add_evidence};
pub use self::git_changes::{GitChanges, git_changes};
pub use self::lineage::predecessor;
pub use self::pull_requests::{is_pull_request, pull_request_of, shows_pull_request};
pub use self::tags::add_imports;
pub use self::untagged::note_on_untagged;
