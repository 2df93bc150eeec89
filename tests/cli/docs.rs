//! The manual's examples work.

use std::path::Path;

use crate::driver::{REPOSITORY, Site, files_in, has};
use crate::host::Host;

/// Their examples build on each other.
const GUIDES: [&str; 5] = [
    "library.md",
    "branches.md",
    "products.md",
    "checking.md",
    "troubleshooting.md",
];

const GIT_SETTINGS: &str =
    "export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=a GIT_COMMITTER_NAME=a EMAIL=a@example.org";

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

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join("docs").join(name)).unwrap()
}

/// The text of a page from this heading to the next.
fn section(name: &str, heading: &str) -> String {
    let text = page(name);
    let mut is_in_fence = false;
    let lines = text.lines().skip_while(|&line| line != heading).skip(1);
    let own = lines.take_while(|line| {
        is_in_fence ^= line.starts_with("```");
        is_in_fence || !line.starts_with('#')
    });
    own.flat_map(|line| [line, "\n"]).collect()
}

/// Follows a text from an empty folder. An `sh` block is run, and a `console` block has commands, each with lines that
/// its output contains. Any other block begins with a path in a comment: it is a file to save or, under `public/`, lines
/// that the build writes there.
fn follow(text: &str) -> Site {
    follow_in(Site::new(&[]), text)
}

fn follow_in(site: Site, text: &str) -> Site {
    let fence = regex::Regex::new(r"(?s)```(\w+)\n(.*?)```").unwrap();
    let file = regex::Regex::new(r"(?s)^(?:#|//|<!--|\{#) (\S+)(?: -->| #\})?\n(.*)").unwrap();
    let word = regex::Regex::new(r"'([^']*)'|(\S+)").unwrap();
    let mut checks = 0;
    for (_, [language, block]) in fence.captures_iter(text).map(|it| it.extract()) {
        if language == "sh" {
            site.shell(&format!("set -e\n{GIT_SETTINGS}\n{block}"))
                .succeeds();
            continue;
        }
        if language != "console" {
            let (_, [path, content]) = file.captures(block).expect(block).extract();
            if let Some(inside) = path.strip_prefix("public/") {
                site.run(&["build"]).succeeds();
                let files = site
                    .output()
                    .into_iter()
                    .filter(|(name, _)| name.starts_with(inside));
                let written: Vec<_> = files.flat_map(|(_, bytes)| bytes).collect();
                has(
                    &String::from_utf8(written).unwrap(),
                    &Vec::from_iter(content.lines()),
                );
                checks += 1;
            } else {
                site.write(path, content);
            }
            continue;
        }
        for step in block.split("$ relsite ").skip(1) {
            let (command, printed) = step.split_once('\n').unwrap();
            let words = word.captures_iter(command).map(|it| it.extract::<1>().1[0]);
            let run = site.run(&words.collect::<Vec<_>>());
            has(&(run.out + &run.err), &printed.lines().collect::<Vec<_>>());
            checks += 1;
        }
    }
    assert!(checks > 0);
    site.run(&["build", "--strict"]).succeeds();
    site
}

#[test]
fn the_guide_to_a_library_works() {
    has(
        &follow(&page("library.md")).page("issues/cve-2025-1000.html"),
        &["1.1.0</a>"],
    );
}

#[test]
fn the_guide_to_release_branches_works() {
    let found = follow(&page("branches.md")).page("issues/cve-2025-1000.html");
    has(&found, &["1.0.1</a>", "Git shows the fix there"]);
}

#[test]
fn the_guide_to_a_product_works() {
    let found = follow(&page("products.md")).page("releases/distro/1.28.3_r1/index.html");
    has(
        &found,
        &["1 known vulnerability affects", "1.28.4+r1", "2026-10-28"],
    );
}

#[test]
fn the_guide_for_operators_works() {
    let guide = page("checking.md");
    let (steps, notes) = guide.split_once("## The notes of the examples").unwrap();
    let site = follow(&format!("{notes}```console\n$ relsite build\nBuilt\n```"));
    let host = Host::of(&site);
    follow_in(
        site,
        &steps.replace("https://example.org/releases/", &host.url),
    );
}

#[test]
fn the_guide_to_troubleshooting_works() {
    follow(&page("troubleshooting.md"));
}

#[test]
fn the_example_of_content_works() {
    follow(&section("content.md", "## Example"));
}

#[test]
fn the_example_of_formats_works() {
    follow(&section("formats.md", "## Example"));
}

#[test]
fn the_example_of_configuration_works() {
    follow(&section("configuration.md", "## Example"));
}

#[test]
fn the_example_of_data_works() {
    follow(&section("data.md", "## Example"));
}

#[test]
fn the_example_of_git_works() {
    follow(&section("git.md", "## Example"));
}

#[test]
fn the_example_of_fixes_works() {
    follow(&section("fixes.md", "## Example"));
}

#[test]
fn the_example_of_commands_works() {
    follow(&section("commands.md", "## Example"));
}

#[test]
fn the_example_of_search_works() {
    follow(&section("search.md", "## Example"));
}

#[test]
fn the_example_of_a_published_site_works() {
    let site = Site::example().built();
    let host = Host::of(&site);
    let opening = section("answers.md", "# Answers from a published site");
    follow_in(
        site,
        &opening.replace("https://example.org/releases/", &host.url),
    );
}

#[test]
fn the_example_of_deploying_works() {
    follow_in(Site::example(), &section("deploying.md", "# Deploying"));
}

#[test]
fn the_example_of_each_strength_works() {
    follow(&section("fixes.md", "## Is it in my version?"));
}

#[test]
fn the_example_of_variables_works() {
    follow(&section("themes.md", "## Variables"));
}

#[test]
fn the_example_of_the_index_works() {
    follow(&section("architecture.md", "## The search index"));
}

#[test]
fn the_readme_shows_what_has_prints() {
    let readme = section("../README.md", "## Use it on your project");
    let (_, example) = readme.split_once("```console\n$ relsite ").unwrap();
    let (command, rest) = example.split_once('\n').unwrap();
    let printed = Site::example().run(&Vec::from_iter(command.split(' '))).out;
    assert_eq!(printed, rest.split("```").next().unwrap());
}

#[test]
fn the_changelog_of_relsite_makes_a_site() {
    let site = Site::new(&[
        ("config.toml", "projects.main.notes = [\"CHANGELOG.md\"]"),
        ("CHANGELOG.md", include_str!("../../CHANGELOG.md")),
    ]);
    let site = site.built();
    has(&site.versions(), &[env!("CARGO_PKG_VERSION")]);
    let all = site.json(&["diff", "0.1.0", "unreleased", "--format", "json"]);
    has(
        &all["actions"].to_string(),
        &["breaking", "attachments", "public_tracker"],
    );
}
