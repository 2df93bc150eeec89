//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests draw the same cases on every run.
pub fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Holds a rule to examples of what it takes and of what it leaves.
#[track_caller]
pub fn check_rule(rule: impl Fn(&str) -> bool, takes: &[&str], leaves: &[&str]) {
    let wrongly_left: Vec<_> = takes.iter().filter(|text| !rule(text)).collect();
    let wrongly_taken: Vec<_> = leaves.iter().filter(|text| rule(text)).collect();
    assert!(
        wrongly_left.is_empty() && wrongly_taken.is_empty(),
        "left {wrongly_left:?}, and took {wrongly_taken:?}"
    );
}
