//! relsite turns a folder of release notes into a cross-linked, searchable static site.
//!
//! The command line is the interface, so the library offers only [`run`]. Modules are listed in the order in
//! which data moves, and each imports only from those before it; `docs/architecture.md` has the map.

mod text;

mod category;
mod date;
mod diagnostic;
mod reference;
mod slug;
mod version;

mod config;
mod notes;

mod source;

mod parse;

mod archive;

mod load;

mod render;
mod search;

mod site;

mod publish;
mod serve;

mod cli;

pub use cli::run;

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
