//! Reads the other packages of a monorepo that a release moves to, as changesets, release-please and Nx list them.

use crate::model::notes::Bundled;
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read::format::Node;

pub fn updated_packages(blocks: &[Node]) -> Vec<Bundled> {
    let mut updated = Vec::new();
    let mut is_announced = false;
    for block in blocks {
        if block.is_heading() {
            is_announced = announces_updates(&block.plain());
        } else if block.is_list() {
            read_list(*block, is_announced, &mut updated);
        }
    }
    updated
}

fn read_list(list: Node, is_announced: bool, updated: &mut Vec<Bundled>) {
    for item in list.children() {
        let line = item.plain_without_lists();
        let update = update_in(line.trim(), is_announced);
        let leads_on = update.is_some()
            || announces_updates(&line)
            || (is_announced && line.trim() == "dependencies");
        updated.extend(update);
        if leads_on {
            for inner in item.children().filter(Node::is_list) {
                read_list(inner, true, updated);
            }
        }
    }
}

fn announces_updates(text: &str) -> bool {
    pattern!(r"(?i)^\W*(updated dependencies|the following workspace dependencies were updated)\b")
        .is_match(text)
}

/// `@shop/cart@1.0.1` needs no announcement, since changesets leaves it out where no changeset is the cause.
fn update_in(line: &str, is_announced: bool) -> Option<Bundled> {
    let tagged = pattern!(r"^(?<name>@?[\w./-]+)@(?<version>[0-9]\S*)$");
    let worded = pattern!(
        r"^(Updated )?(?<name>@?[\w./-]+) (bumped (from \S+ )?)?to [\^~]?(?<version>[0-9]\S*)$"
    );
    let found = match tagged.captures(line) {
        None if is_announced => worded.captures(line)?,
        found => found?,
    };
    Some(Bundled {
        name: found["name"].to_owned(),
        version: Version::parse(&found["version"])?.to_string(),
        from: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn lines_that_update_a_package() {
        let worded = [
            "@shop/cart bumped from ^1.0.0 to ^1.0.1",
            "Updated cart to 1.0.1",
        ];
        check_rule(
            |line| update_in(line, true).is_some(),
            &worded,
            &["Moved the cart to 1.0.1"],
        );
        check_rule(
            |line| update_in(line, false).is_some(),
            &["@shop/cart@1.0.1"],
            &worded,
        );
    }
}
