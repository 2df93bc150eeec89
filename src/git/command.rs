//! Reads a local clone through the `git` command. Nothing else runs git.
//!
//! Only plumbing is used, so a clone's settings cannot change the output or have a program run, and nothing is fetched.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::model::date::Date;
use crate::model::diagnostic::{Diagnostic, Result};

pub struct Git {
    folder: PathBuf,
}

pub struct GitTag {
    pub name: String,
    pub commit: String,
    /// That of the tag itself or, for a light one, of its commit, as its maker's clock had it.
    pub date: Option<Date>,
    pub commit_date: Option<Date>,
}

pub struct Branch {
    /// Without the `origin/` of one that was fetched.
    pub name: String,
    pub commit: String,
    pub date: Option<Date>,
}

pub struct GitCommit<'a> {
    pub hash: &'a str,
    pub parents: Vec<&'a str>,
    /// The author and the time of writing, which a copy keeps.
    pub authorship: &'a str,
    pub committed: i64,
    pub message: &'a str,
}

impl Git {
    /// The repository that the folder is, or is in.
    pub fn open(folder: &Path) -> Result<Self> {
        let git = Self {
            folder: folder.to_owned(),
        };
        git.output(&["rev-parse", "--git-dir"])?
            .map_err(|complaint| {
                Diagnostic::error(
                    format!(
                        "{} is not a git repository, or git cannot read it ({complaint})",
                        folder.display()
                    ),
                    "pass the path of a local clone: `relsite import git PATH`",
                )
            })?;
        Ok(git)
    }

    /// A part of the history would give wrong answers.
    pub fn refuse_part_of_history(&self) -> Result<()> {
        let folder = self.folder.display();
        if self
            .listing(&["rev-parse", "--is-shallow-repository"])?
            .trim()
            == "true"
        {
            return Err(Diagnostic::error(
                format!(
                    "{folder} is a shallow clone, so relsite cannot tell which commits each tag contains"
                ),
                "run `git fetch --unshallow --tags` in that clone; in CI, check out with `fetch-depth: 0` or `GIT_DEPTH: 0`",
            ));
        }
        if self.lacks_objects()? {
            return Err(Diagnostic::error(
                format!("{folder} is a partial clone, so the files of older tags are missing"),
                "run `git fetch --refetch --no-filter --tags` in that clone; in CI, check out without `filter`",
            ));
        }
        Ok(())
    }

    /// A clone that was made with a filter stays marked so, even after it has fetched the rest.
    fn lacks_objects(&self) -> Result<bool> {
        let marks = r"^(remote\..*\.promisor|extensions\.partialclone)$";
        if self.output(&["config", "--get-regexp", marks])?.is_err() {
            return Ok(false);
        }
        let missing = self.listing(&[
            "rev-list",
            "--objects",
            "--quiet",
            "--missing=print",
            "--tags",
        ])?;
        Ok(!missing.is_empty())
    }

    /// The top of the work tree around a folder. A bare clone has none.
    pub fn top_of(folder: &Path) -> Option<PathBuf> {
        let folder = folder.to_owned();
        let top = Self { folder }
            .output(&["rev-parse", "--show-toplevel"])
            .ok()?
            .ok()?;
        Path::new(top.trim_end_matches('\n')).canonicalize().ok()
    }

    pub fn top(&self) -> Option<PathBuf> {
        Self::top_of(&self.folder)
    }

    /// The URL that the repository around a folder was cloned from, however little of its history it has.
    pub fn origin_of(folder: &Path) -> Option<String> {
        let folder = folder.to_owned();
        Self { folder }.origin()
    }

    /// Those that lead to a commit, by name.
    pub fn tags(&self) -> Result<Vec<GitTag>> {
        let format = "--format=%(refname:strip=2) %(creatordate:short) %(objecttype) %(objectname) %(*objecttype) \
            %(*objectname) %(*committerdate:short)";
        let listing = self.listing(&["for-each-ref", format, "refs/tags"])?;
        let mut tags = Vec::new();
        for line in listing.lines() {
            let words: Vec<_> = line.split(' ').collect();
            let peeled = match words[..] {
                [_, date, "commit", commit, ..] | [_, _, _, _, "commit", commit, date] => {
                    Some((commit.to_owned(), date.parse().ok()))
                }
                // Before 2.45, git looks through one tag only.
                [_, _, _, _, "tag", inner, _] => self.commit_of(inner),
                _ => None,
            };
            tags.extend(peeled.map(|(commit, commit_date)| GitTag {
                name: words[0].into(),
                commit,
                date: words[1].parse().ok(),
                commit_date,
            }));
        }
        Ok(tags)
    }

    /// The hash and the date of the commit that a name leads to.
    pub fn commit_of(&self, name: &str) -> Option<(String, Option<Date>)> {
        let name = format!("{name}^{{commit}}");
        let listing = self
            .listing(&["rev-list", "-1", "--format=%cs", &name, "--"])
            .ok()?;
        let [_, commit, date] = listing
            .split_whitespace()
            .collect::<Vec<_>>()
            .try_into()
            .ok()?;
        Some((commit.into(), date.parse().ok()))
    }

    /// Those of `origin`, or the clone's own if it has fetched none. A branch that was never pushed may be private.
    pub fn branches(&self) -> Result<Vec<Branch>> {
        let format = "--format=%(refname) %(objectname) %(committerdate:short)";
        let mut branches = Vec::new();
        for folder in ["refs/remotes/origin/", "refs/heads/"] {
            for line in self.listing(&["for-each-ref", format, folder])?.lines() {
                if let [name, commit, date] = line.split(' ').collect::<Vec<_>>()[..] {
                    branches.push(Branch {
                        name: name.trim_start_matches(folder).into(),
                        commit: commit.into(),
                        date: date.parse().ok(),
                    });
                }
            }
            if !branches.is_empty() {
                break;
            }
        }
        Ok(branches)
    }

    pub fn is_ancestor(&self, commit: &str, of: &str) -> bool {
        self.listing(&["merge-base", "--is-ancestor", commit, of])
            .is_ok()
    }

    /// The URL that it was cloned from.
    pub fn origin(&self) -> Option<String> {
        self.output(&["config", "--get", "remote.origin.url"])
            .ok()?
            .ok()
    }

    /// Gives `take` these commits and all their ancestors, in no particular order. A tip with `^` before it leaves
    /// out that commit and its ancestors.
    pub fn commits<'t>(
        &self,
        tips: impl Iterator<Item = &'t str>,
        mut take: impl FnMut(GitCommit),
    ) -> Result<()> {
        let format = "--format=%P%x00%an %ae %at%x00%ct%x00%B%x00";
        let mut command = self.command(&["rev-list", "--stdin", "--encoding=UTF-8", format]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(cannot_run)?;
        // git reads all of its input before it writes.
        let tips: String = tips.flat_map(|tip| [tip, "\n"]).collect();
        child
            .stdin
            .take()
            .expect("it is piped")
            .write_all(tips.as_bytes())
            .map_err(cannot_run)?;
        let mut fields = Vec::new();
        for field in BufReader::new(child.stdout.take().expect("it is piped")).split(0) {
            fields.push(String::from_utf8_lossy(&field.map_err(cannot_run)?).into_owned());
            if let [head, authorship, committed, message] = &fields[..] {
                let mut hashes = head.split_whitespace().skip(1);
                take(GitCommit {
                    hash: hashes.next().unwrap_or_default(),
                    parents: hashes.collect(),
                    authorship,
                    committed: committed.parse().unwrap_or_default(),
                    message,
                });
                fields.clear();
            }
        }
        if child.wait().map_err(cannot_run)?.success() {
            Ok(())
        } else {
            Err(self.failure("see git's message above"))
        }
    }

    /// The files that each commit changes. A merge and a first commit are left out.
    pub fn changed_files(&self, commits: &[String]) -> Result<Vec<(String, Vec<String>)>> {
        let listing = printed_for(
            self.command(&["diff-tree", "--stdin", "-r", "--raw", "--no-renames"]),
            commits.join("\n"),
        )?;
        let mut changes: Vec<(String, Vec<String>)> = Vec::new();
        for line in listing.lines() {
            match (line.split_once('\t'), changes.last_mut()) {
                (Some((_, file)), Some((_, files))) => files.push(file.into()),
                _ => changes.push((line.into(), Vec::new())),
            }
        }
        Ok(changes)
    }

    /// The lines that each commit adds and removes, each patch after its commit's hash. A clone that lacks one of the
    /// files gives nothing, since a patch that is cut short would mislead.
    pub fn patches(&self, commits: &[String]) -> Result<String> {
        let command = self.command(&[
            "diff-tree",
            "--stdin",
            "--always",
            "--unified=0",
            "--no-renames",
        ]);
        let output = output_for(command, commits.join("\n"))?;
        let whole = if output.status.success() {
            &output.stdout[..]
        } else {
            &[]
        };
        Ok(String::from_utf8_lossy(whole).into_owned())
    }

    /// Each commit with an id of its patch.
    pub fn patch_ids(&self, commits: &[String]) -> Result<Vec<(String, String)>> {
        let patches = printed_for(
            self.command(&["diff-tree", "--stdin", "-p", "--no-renames"]),
            commits.join("\n"),
        )?;
        let ids = printed_for(self.command(&["patch-id", "--stable"]), patches)?;
        let pairs = ids.lines().filter_map(|line| line.split_once(' '));
        Ok(pairs
            .map(|(id, commit)| (commit.into(), id.into()))
            .collect())
    }

    pub(super) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command
            .arg("-C")
            .arg(&self.folder)
            .arg("--no-replace-objects")
            .args(arguments);
        // A hook that runs relsite has these set to its own repository.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        command.env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
        command
    }

    fn listing(&self, arguments: &[&str]) -> Result<String> {
        self.output(arguments)?
            .map_err(|complaint| self.failure(&complaint))
    }

    /// What git prints, or else the first line of its complaint.
    fn output(&self, arguments: &[&str]) -> Result<std::result::Result<String, String>> {
        let output = self.command(arguments).output().map_err(cannot_run)?;
        let [printed, complaint] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(if output.status.success() {
            Ok(printed)
        } else {
            Err(crate::model::text::first_line(&complaint).to_owned())
        })
    }

    fn failure(&self, complaint: &str) -> Diagnostic {
        let message = format!("git could not read {} ({complaint})", self.folder.display());
        Diagnostic::error(
            message,
            "run `git fsck` in that repository, or clone the repository again",
        )
    }
}

/// What a command prints for some lines of input, as far as it gets.
fn printed_for(command: Command, input: String) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_for(command, input)?.stdout).into_owned())
}

fn output_for(mut command: Command, input: String) -> Result<Output> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(cannot_run)?;
    let mut pipe = child.stdin.take().expect("it is piped");
    // The command writes while it reads, and may stop early.
    std::thread::spawn(move || writeln!(pipe, "{input}").ok());
    child.wait_with_output().map_err(cannot_run)
}

pub(super) fn cannot_run(error: io::Error) -> Diagnostic {
    Diagnostic::error(
        format!("git could not be run: {error}"),
        "install git, and put it on the PATH",
    )
}
