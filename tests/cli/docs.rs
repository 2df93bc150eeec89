//! The manual's examples work.

use std::path::Path;

use crate::driver::{REPOSITORY, Site, files_in, has};

/// Their examples build on each other.
const GUIDES: [&str; 1] = ["products.md"];

/// An example is a fenced block whose first line is a comment with its path.
#[test]
fn every_example_of_settings_or_templates_builds() {
    let fence = regex::Regex::new(r"(?s)```(toml|jinja)\n(.*?)```").unwrap();
    let mut tried = 0;
    for (page, bytes) in files_in(&Path::new(REPOSITORY).join("docs"))
        .iter()
        .filter(|(name, _)| name.ends_with(".md") && !GUIDES.contains(&name.as_str()))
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

/// Follows a guide from an empty folder. A block that begins with a path in a comment is a file to save, and a `console`
/// block has commands, each with lines that its output contains.
fn follow(guide: &str) -> Site {
    let text = std::fs::read_to_string(Path::new(REPOSITORY).join("docs").join(guide)).unwrap();
    let fence = regex::Regex::new(r"(?s)```(\w+)\n(.*?)```").unwrap();
    let file = regex::Regex::new(r"(?s)^(?:#|//|<!--) (\S+)(?: -->)?\n(.*)").unwrap();
    let word = regex::Regex::new(r"'([^']*)'|(\S+)").unwrap();
    let site = Site::new(&[]);
    let mut commands = 0;
    for (_, [language, block]) in fence.captures_iter(&text).map(|it| it.extract()) {
        if language != "console" {
            let (_, [path, content]) = file.captures(block).expect(block).extract();
            site.write(path, content);
            continue;
        }
        for step in block.split("$ relsite ").skip(1) {
            let (command, printed) = step.split_once('\n').unwrap();
            let words = word.captures_iter(command).map(|it| it.extract::<1>().1[0]);
            let run = site.run(&words.collect::<Vec<_>>());
            has(&(run.out + &run.err), &printed.lines().collect::<Vec<_>>());
            commands += 1;
        }
    }
    assert!(commands > 0);
    site.run(&["build", "--strict"]).succeeds();
    site
}

#[test]
fn the_guide_to_a_product_works() {
    let page = follow("products.md").page("releases/distro/1.28.3_r1/index.html");
    has(
        &page,
        &["1 known advisory affects", "1.28.4+r1", "2026-10-28"],
    );
}
