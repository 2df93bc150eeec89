//! The questions that readers put to the finished archive. Pages, commands and the browser's data all ask them here.

mod actions;
mod advisories;
mod bundled;
mod compare;
mod contents;
mod exposure;
mod fix;
mod gaps;
mod groups;
mod holding;
mod issue;
mod pieces;
mod presumption;
mod reason;
mod recency;
mod reconcile;
mod release;
mod route;
mod standing;
mod stream;
mod timeline;
mod trace;
mod unlisted;
mod upstreams;
mod verdict;

pub use self::actions::{Action, Source, action_of, own_actions};
pub use self::advisories::{ShiftedAdvisory, advisories_fixed_by, denies_a_fix};
pub use self::compare::{
    Comparison, Fate, Mark, compare, enters_by_a_guess, fate, is_news, is_only_a_version,
    is_only_prose, marks, undone_by, unlisted_candidates,
};
pub use self::contents::{dependencies, dependency_lines, image_count};
pub use self::exposure::{Exposure, Shift, Trail, doubt, shift, trails};
pub use self::fix::{Fix, projects_of_issue};
pub use self::groups::{Group, LONG_GROUP, MAX_KEYS, filed_under, groups, headline};
pub use self::holding::{Holding, holding};
pub use self::issue::{
    fixes, is_security, issue_title, issues_in_prose, original_pull_request, references,
};
pub use self::recency::{Recent, newest_first};
pub use self::release::{
    is_one_line, latest, previous_version, superseding, support_end, support_in_words,
};
pub use self::route::{Via, part_name, through};
pub use self::standing::Strength;
pub use self::stream::{Basis, FirstRelease, first_releases_of_change, first_releases_of_issue};
pub use self::timeline::{Timeline, holding_timeline, verdict_timeline, worded_timeline};
pub use self::unlisted::unlisted_git_change;
pub use self::upstreams::{Upstream, compared_parts};
pub use self::verdict::Verdict;
