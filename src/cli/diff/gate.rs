//! `--fail-on`.

use clap::ValueEnum;

use crate::answer::Comparison;
use crate::cli::arguments::Finding;
use crate::model::text::thousands;

/// "missing (2)", for each kind that is asked for and that the comparison has.
pub fn findings(comparison: &Comparison, kinds: &[Finding]) -> Vec<String> {
    let found = kinds.iter().filter_map(|kind| {
        let count = match kind {
            Finding::Missing => comparison.missing.len() + comparison.reverted.len(),
            Finding::AdvisoriesOpened => comparison.opened.len(),
            Finding::Regressions => comparison.regressions.len(),
            Finding::Actions => comparison.actions.len(),
        };
        let name = kind.to_possible_value().filter(|_| count > 0)?;
        Some(format!("{} ({})", name.get_name(), thousands(count)))
    });
    found.collect()
}
