//! relsite turns a folder of release notes into a cross-linked, searchable static site.
//!
//! The command line is the interface, so the library offers only [`run`]. Each module is a stage. The stages are listed
//! in the order in which data moves, and each imports only from those before it. `docs/architecture.md` has the map.

mod model;

mod read;

mod link;

mod answer;

mod site;

mod git;

mod cli;

pub use cli::run;
