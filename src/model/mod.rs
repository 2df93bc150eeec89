//! The values that every stage shares: versions, dates, references, settings, notes and diagnostics.
//!
//! - **In:** short texts, such as a version or the contents of a settings file.
//! - **Out:** checked values.
//! - **Invariant:** nothing here does I/O.

pub mod category;
pub mod config;
pub mod date;
pub mod diagnostic;
pub mod forest;
pub mod history;
pub mod mentions;
pub mod notes;
pub mod reference;
pub mod release_name;
pub mod slug;
pub mod stems;
#[cfg(test)]
pub mod testing;
pub mod text;
pub mod title;
pub mod version;
