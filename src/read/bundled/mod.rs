//! Finds the versions of other projects that a release ships.

mod tables;
mod updates;

pub use self::tables::{by_release, of_own_tables};
pub use self::updates::updated_packages;
