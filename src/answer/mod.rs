//! The questions that readers put to the finished archive. Pages, commands and the browser's data all ask them here.
//!
//! - **In:** the archive.
//! - **Out:** a [`StatusMap`] for each fix and project, and its projections: the rows of streams, comparisons and
//!   exposure. They hold ids, and `site::words` makes the sentences.
//! - **Invariants:** only `fix` and `sources` decide an answer, and only `sources::rank` knows which evidence wins. A
//!   projection reads the maps and has no rule of its own, so no two of them can disagree.

mod actions;
mod advisories;
mod bundled_route;
mod compare;
mod contents;
mod exposure;
mod first_release;
mod fix;
mod issue;
mod losses;
mod presence;
mod regressions;
mod release;
mod repeats;
mod route;
mod runs;
mod sources;
mod status;
mod stream;
mod sub_fixes;
#[cfg(test)]
pub mod tests;
mod upstreams;

pub use self::actions::{Action, Scope, Source, action_of, own_actions};
pub use self::advisories::{Shift, ShiftedAdvisory, advisories_fixed_by, shift};
pub use self::compare::{
    Comparison, compare, enters_by_a_guess, is_only_a_version, is_only_prose, undone_by,
    unlisted_candidates,
};
pub use self::contents::{dependencies, dependency_lines, image_count};
pub use self::exposure::{Trail, trails};
pub use self::first_release::{Basis, FirstRelease};
pub use self::fix::{Answers, Fix, MAX_SHOWN_VENDORS};
pub use self::issue::{
    fixes, is_security, issue_title, mentioned_issues, original_pull_request, references,
};
pub use self::losses::{loses_advisory, loses_change, undone_in};
pub use self::presence::{Fate, Mark, Presence, fate, is_news, marks, presences};
pub use self::regressions::{Course, Span};
pub use self::release::{is_one_line, latest, previous_version, superseding, support_end};
pub use self::route::stops;
pub use self::runs::Runs;
use self::status::Claim;
pub use self::status::StatusMap;
pub use self::status::{Answer, Clock, Exposure, InGit, Lacking, Listing, Reason, Status};
pub use self::stream::shown_fix_of_change;
pub use self::sub_fixes::MAX_COMPARED;
pub use self::upstreams::Upstream;
