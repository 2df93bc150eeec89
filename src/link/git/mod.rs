//! What the imported history adds to the notes: releases, their lineage, and evidence.

mod evidence;
mod git_changes;
mod lineage;
mod tags;

pub use self::evidence::{Tables, add_evidence};
pub use self::git_changes::{GitChanges, credited_pull_request, git_changes, is_pull_request};
pub use self::lineage::predecessor;
pub use self::tags::{add_tags, releases_past_the_file};
