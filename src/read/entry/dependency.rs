//! Reads an entry that says no more than a dependency's version, as in `example.org/net: v0.7.0 → v0.8.0`.

use super::Surroundings;
use crate::model::category::Category;
use crate::model::notes::Dependency;
use crate::model::text::pattern;

/// A number with a dot, or the hash of a commit.
const VERSION: &str = r"( [v^~]? [0-9]+ \. [0-9] [\w.+-]* | v[0-9]+ | [0-9a-f]{7,40} )";

/// Under a heading of dependencies, any name will do. Elsewhere it must be a path, as that of a module is.
pub fn read(line: &str, around: &Surroundings) -> Option<Dependency> {
    let is_among_dependencies = around.category == Some(Category::Dependencies);
    if !is_among_dependencies && !line.contains(['→', '>']) {
        return None;
    }
    let found = pattern!(&format!(
        r"(?x) ^ (?<name> [\w@][\w@./~-]* ) :? \  (?<first> {VERSION} ) ( \ * (→|->|=>) \ * (?<second> {VERSION} ) )? $"
    ))
    .captures(line)?;
    if !is_among_dependencies && !found["name"].contains('/') {
        return None;
    }
    let first = Some(found["first"].to_owned());
    let (from, to) = match (found.name("second"), around.nearest_category) {
        (Some(second), _) => (first, Some(second.as_str().to_owned())),
        (None, Some(Category::Added)) => (None, first),
        (None, Some(Category::Removed)) => (first, None),
        (None, _) => return None,
    };
    Some(Dependency {
        name: found["name"].to_owned(),
        from,
        to,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn lines_that_are_only_versions() {
        let added = Surroundings {
            category: Some(Category::Dependencies),
            nearest_category: Some(Category::Added),
            ..Surroundings::default()
        };
        check_rule(
            |line| read(line, &added).is_some(),
            &[
                "example.org/net: v0.7.0 → v0.8.0",
                "@shop/till 1.2.0 -> 06c439d",
                "zlib: 1.3.1",
            ],
            &[
                "Bump zlib to 1.3.1",
                "zlib: 1.3.0 → 1.3.1 for CVE-2024-1000",
                "retries: 3 → 5",
            ],
        );
        check_rule(
            |line| read(line, &Surroundings::default()).is_some(),
            &["example.org/net: v0.7.0 → v0.8.0"],
            &["timeout: 1.5 → 2.5", "example.org/net: v0.7.0"],
        );
    }
}
