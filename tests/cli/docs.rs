//! The manual's examples work.

use std::path::Path;

use crate::driver::{REPOSITORY, Site, files_in};

/// An example is a fenced block whose first line is a comment with its path.
#[test]
fn every_example_of_settings_or_templates_builds() {
    let fence = regex::Regex::new(r"(?s)```(toml|jinja)\n(.*?)```").unwrap();
    let mut tried = 0;
    for (page, bytes) in files_in(&Path::new(REPOSITORY).join("docs"))
        .iter()
        .filter(|(name, _)| name.ends_with(".md"))
    {
        for example in fence.captures_iter(str::from_utf8(bytes).unwrap()) {
            let name = example[2].split_whitespace().nth(1).unwrap();
            let site = Site::new(&[
                (
                    "content/shop/2.1.0.md",
                    "- keep the basket, CVE-2025-1000 (#41)\n",
                ),
                (
                    "content/shop/CHANGELOG.md",
                    "## 2.0.1\n- an old basket (#45)\n## 2.0.0\n## 1.9.0\n",
                ),
                ("CHANGELOG.md", "## 1.0.0\n"),
                ("logo.svg", "<svg/>"),
                (name, &example[2]),
            ]);
            if name.ends_with(".toml") || name.starts_with("themes/") {
                let run = site.run(&["build", "--strict"]);
                assert_eq!(run.code, Some(0), "{page}, {name}: {}", run.err);
                tried += 1;
            } else {
                panic!("an example in {page} does not begin with its path");
            }
        }
    }
    assert!(tried >= 5);
}
