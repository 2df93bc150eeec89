//! relsite turns a folder of release notes into a cross-linked, searchable static site.
//!
//! The command line is the interface, so the library offers only [`run`]. Modules are listed in the order in
//! which data moves, and each imports only from those before it; `docs/architecture.md` has the map.

mod forest;
mod text;

mod category;
mod date;
mod diagnostic;
mod reference;
mod slug;
mod version;

mod config;
mod history;
mod release_name;

mod notes;

mod format;

mod markup;
mod source;

mod reading;

mod archive;
mod import;

mod addresses;
mod answer;

mod load;

mod render;
mod search;

mod site;

mod publish;
mod serve;

mod cli;

#[cfg(test)]
mod testing;

pub use cli::run;
