//! Small archives for unit tests.

use std::sync::Arc;

use super::Answers;
use crate::link::testing::archive;

/// Those of a project with this one changelog.
pub fn answers(changelog: &str) -> Answers {
    Answers::new(Arc::new(archive(changelog)))
}
