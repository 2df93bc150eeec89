//! A site in a temporary folder, and the binary run on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_relsite");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Site(TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Site {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let site = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| site.write(name, text));
        site
    }

    /// A site whose project `shop` has this one changelog.
    pub fn of(changelog: &str) -> Self {
        Self::new(&[("content/shop/CHANGELOG.md", changelog)])
    }

    /// The same, in the repository `acme/shop`.
    pub fn in_repository(changelog: &str) -> Self {
        let site = Self::of(changelog);
        site.write("config.toml", "repository = \"acme/shop\"");
        site
    }

    /// The same, with a changelog of `tests/fixtures/answers`.
    pub fn of_case(name: &str) -> Self {
        let path = format!("{REPOSITORY}/tests/fixtures/answers/{name}.md");
        Self::in_repository(&fs::read_to_string(path).unwrap())
    }

    pub fn diff(&self, from: &str, to: &str) -> Value {
        self.json(&["diff", from, to, "--format", "json"])
    }

    /// The JSON of `has` or `audit`, whatever the answer.
    #[track_caller]
    pub fn ask(&self, arguments: &[&str]) -> Value {
        let run = self.run(&[arguments, &["--json"]].concat());
        serde_json::from_str(&run.out).expect(&run.err)
    }

    /// "ANSWER: REASON", from `relsite has`, whose exit status must fit its answer.
    #[track_caller]
    pub fn has(&self, key: &str, version: &str) -> String {
        let run = self.run(&["has", key, version, "--json"]);
        let found: Value = serde_json::from_str(&run.out).expect(&run.err);
        assert_eq!(run.code, Some(i32::from(found["answer"] != "yes")));
        format!(
            "{}: {}",
            found["answer"].as_str().unwrap(),
            found["reason"].as_str().unwrap()
        )
    }

    /// Holds `relsite has` to the start of its answer, for each version.
    #[track_caller]
    pub fn answers(&self, key: &str, expected: &[(&str, &str)]) {
        for (version, start) in expected {
            let found = self.has(key, version);
            assert!(found.starts_with(start), "{key} in {version}: {found}");
        }
    }

    /// A copy of the repository's own site.
    pub fn example() -> Self {
        let site = Self::new(&[("config.toml", include_str!("../../config.toml"))]);
        site.copy(&Path::new(REPOSITORY).join("content"), "content");
        site
    }

    pub fn copy(&self, from: &Path, to: &str) {
        files_in(from)
            .iter()
            .for_each(|(name, bytes)| self.write(&format!("{to}/{name}"), bytes));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// A page of the built site, by its address.
    pub fn page(&self, path: &str) -> String {
        self.read(&format!(
            "public/{path}{}",
            if path.is_empty() || path.ends_with('/') {
                "index.html"
            } else {
                ""
            }
        ))
    }

    pub fn output(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(&self.path("public"))
    }

    /// Holds every file of the built site, and its name, to lack these words in any letter case.
    #[track_caller]
    pub fn publishes_none_of(&self, words: &[&str]) {
        let output = self.output();
        assert!(output.contains_key("index.html"), "the site is not built");
        for (name, bytes) in output {
            let text = format!("{name} {}", String::from_utf8_lossy(&bytes));
            lacks(&text.to_lowercase(), words);
        }
    }

    /// Those of every release, oldest first.
    #[track_caller]
    pub fn versions(&self) -> String {
        strings(&self.export().into(), "version").join(" ")
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments).current_dir(self.0.path());
        command.env("no_proxy", "*").env("NO_PROXY", "*");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs a shell script in which `$0` is the binary.
    pub fn shell(&self, script: &str) -> Run {
        Run::of(
            Command::new("sh")
                .args(["-c", script, BINARY])
                .current_dir(self.0.path()),
        )
    }

    #[track_caller]
    pub fn built(self) -> Self {
        self.run(&["build", "--strict"]).succeeds();
        self
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(arguments).succeeds().out).unwrap()
    }

    #[track_caller]
    pub fn export(&self) -> Vec<Value> {
        self.run(&["export"])
            .succeeds()
            .out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code(),
            out,
            err,
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn fails(self, saying: &[&str]) {
        assert_eq!(self.code, Some(1), "{}", self.err);
        has(&self.err, saying);
    }

    /// For `has`, `audit` and `diff --fail-on`, whose status 1 is an answer.
    #[track_caller]
    pub fn gives_no_answer(self, saying: &[&str]) {
        assert_eq!(
            (self.code, self.out.as_str()),
            (Some(2), ""),
            "{}",
            self.err
        );
        has(&self.err, saying);
    }
}

pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap()
            .to_str()
            .unwrap()
            .replace(std::path::MAIN_SEPARATOR, "/")
    };
    files
        .map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap()))
        .collect()
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text:.6000}");
    }
}

#[track_caller]
pub fn lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text:.6000}");
    }
}

/// The strings of a JSON array or, with a key, those of its objects.
pub fn strings<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.get(key).unwrap_or(item).as_str().unwrap_or("null"))
        .collect()
}

/// A release as `oc` writes it. Each change is a key (or nothing), a title and a pull request of `acme/cart`.
pub fn oc_note(version: &str, previous: &str, date: &str, changes: &[(&str, &str, u32)]) -> String {
    let mut note = format!(
        "# {version}\n\nCreated: {date} 10:00:00 +0000 UTC\n\n## Changes from {previous}\n\n"
    );
    note += "### [cart](https://github.com/acme/cart/tree/0123456789abcdef)\n\n";
    for (key, title, number) in changes {
        let key = if key.is_empty() {
            String::new()
        } else {
            format!("[{key}](https://jira.example/browse/{key}): ")
        };
        note +=
            &format!("* {key}{title} [#{number}](https://github.com/acme/cart/pull/{number})\n");
    }
    note
}

pub type OcRelease<'a> = (&'a str, &'a str, &'a str, &'a [(&'a str, &'a str, u32)]);

/// A site whose project `shop` has these releases.
pub fn oc_site(releases: &[OcRelease]) -> Site {
    let site = Site::new(&[]);
    for (version, previous, date, changes) in releases {
        site.write(
            &format!("content/shop/{version}.md"),
            oc_note(version, previous, date, changes),
        );
    }
    site
}
