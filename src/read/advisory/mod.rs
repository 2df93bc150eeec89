//! What notes say of security advisories: which they fix, which they warn of, and for which versions.

mod prose;
mod ranges;

pub use self::prose::{affecting, fixed_in_prose};
pub use self::ranges::ranges_of;
use super::topic::Topic;
use crate::model::mentions::advisories_in;
use crate::read::format::Node;

/// How many of `blocks` are the section of an advisory that the release fixes. `None` if the first heads none.
pub fn section_length(blocks: &[Node]) -> Option<usize> {
    let (heading, later) = blocks.split_first()?;
    let level = heading.heading_level()?;
    let title = heading.plain();
    if advisories_in(&title).is_empty() {
        return None;
    }
    let length = (0..later.len())
        .take_while(|&at| !ends_section(&later[at], later.get(at + 1), level))
        .count();
    let below: Vec<_> = later[..length].iter().map(Node::plain).collect();
    if prose::section_denies_a_fix(&title, &below.concat()) {
        return None;
    }
    Some(1 + below.len())
}

/// A heading of the section's level ends it. So does a deeper one that begins another advisory or a list of changes.
fn ends_section(block: &Node, next: Option<&Node>, level: u8) -> bool {
    let Some(own_level) = block.heading_level() else {
        return false;
    };
    let title = block.plain();
    let begins_versions = ranges::is_label(&title)
        && next.is_some_and(|next| ranges::opens_with_versions(&next.plain()));
    let begins_changes = Topic::of(&title) != Topic::Changes(None) && !begins_versions;
    own_level <= level || begins_changes || !advisories_in(&title).is_empty()
}

#[cfg(test)]
mod tests {
    use crate::model::testing::check_rule;
    use crate::read::read_text;

    #[test]
    fn sections_that_are_one_fix() {
        check_rule(
            |text| {
                let note = read_text(
                    "1.0.1.md",
                    &format!("{text}\n### Bug fixes\n- Round the total"),
                );
                let titles: Vec<_> = note.sections[0]
                    .body
                    .entries()
                    .map(|it| it.first_line())
                    .collect();
                titles.len() == 2 && titles[0].contains("CVE-2024-1000")
            },
            &[
                "### CVE-2024-1000: Baskets leak\nAffected:\n- 1.0.0\n\nFixed:\n- 1.0.1",
                "## Baskets leak (CVE-2024-1000)\n### Fixed versions\n- 1.0.1\n- 0.9.4",
            ],
            &[
                "### Baskets leak\nSee CVE-2024-1000.",
                "### Not affected by CVE-2024-1000",
                "### CVE-2024-1000\nNo fix is available yet.",
                "### CVE-2024-1000\nThe shop is not affected.",
                "## Known issues\n### CVE-2024-1000: Baskets leak",
            ],
        );
    }
}
