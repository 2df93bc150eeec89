//! The questions that readers put to the finished archive. Pages, commands and the browser's data all ask them here.

mod compare;
mod holding;
mod issue;
mod release;
mod stream;
mod timeline;

pub use self::compare::{
    Comparison, Fate, GroupKind, Mark, compare, fate, groups, image_count, marks, rank, undone_by,
};
pub use self::holding::{Holding, holding};
pub use self::issue::{
    fixes, is_security, issue_title, issues_in_prose, original_pull_request, references,
};
pub use self::release::{latest, newest_first, previous_version};
pub use self::stream::{Basis, FirstRelease, first_releases_of_change, first_releases_of_issue};
pub use self::timeline::{Timeline, holding_timeline, verdict_timeline};
