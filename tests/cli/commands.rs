//! The manners of the command line.

use crate::driver::{Run, Site, has, lacks};

#[test]
fn wrong_usage_is_2_and_a_failure_is_1() {
    let site = Site::new(&[]);
    assert_eq!(site.run(&["biuld"]).code, Some(2));
    assert_eq!(
        site.run(&["build", "--base-url", "not a url"]).code,
        Some(2)
    );
    site.run(&["build"])
        .fails(&["no content/ folder", "relsite init"]);
    assert!(!site.path("public").exists());
}

#[test]
fn there_are_help_completions_and_a_version() {
    let site = Site::new(&[]);
    for command in [
        "init",
        "build",
        "check",
        "serve",
        "search",
        "diff",
        "export",
        "completions",
    ] {
        has(
            &site.run(&[command, "--help"]).succeeds().out,
            &["Example", &format!("  relsite {command}")],
        );
    }
    has(
        &site.run(&["completions", "zsh"]).succeeds().out,
        &["#compdef relsite", "--base-url"],
    );
    has(
        &site.run(&["--version"]).succeeds().out,
        &[env!("CARGO_PKG_VERSION")],
    );
}

#[test]
fn build_says_one_line_or_nothing() {
    let site = Site::example();
    let run = site.run(&["build"]).succeeds();
    assert_eq!((run.out.as_str(), run.err.lines().count()), ("", 1));
    has(&run.err, &["Built 32 releases"]);
    assert_eq!(site.run(&["build", "--quiet"]).succeeds().err, "");
}

#[test]
fn no_color_is_obeyed() {
    let site = Site::new(&[]);
    has(
        &Run::of(
            site.command(&["check"])
                .env("CLICOLOR_FORCE", "1")
                .env_remove("NO_COLOR"),
        )
        .err,
        &["\u{1b}["],
    );
    lacks(
        &Run::of(
            site.command(&["check"])
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", "1"),
        )
        .err,
        &["\u{1b}["],
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let site = Site::example();
    assert_eq!(
        Run::of(site.command(&["export"]).stdout(writer))
            .succeeds()
            .err,
        ""
    );
}
