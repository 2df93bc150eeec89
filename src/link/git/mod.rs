//! What the imported history adds to the notes: releases, their lineage, and evidence.

mod evidence;
mod lineage;
mod tags;
mod works;

pub use self::evidence::{Tables, add_evidence};
pub use self::lineage::predecessor;
pub use self::tags::{add_tags, releases_past_the_file};
pub use self::works::{Works, credited_pull_request, is_pull_request, works};
