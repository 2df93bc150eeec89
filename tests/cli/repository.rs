//! A repository that the real `git` builds, with a day for each commit.

use std::cell::Cell;
use std::path::PathBuf;
use std::process::Command;

use crate::driver::{Run, Site};

pub struct Repository {
    pub folder: PathBuf,
    days: Cell<i64>,
}

impl Repository {
    /// In the folder `clone` of the site.
    pub fn beside(site: &Site) -> Self {
        Self::at(site.path("clone"))
    }

    pub fn at(folder: PathBuf) -> Self {
        std::fs::create_dir_all(&folder).unwrap();
        let repository = Self {
            folder,
            days: Cell::new(0),
        };
        repository.git(&["init", "--quiet", "--initial-branch=main"]);
        repository
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        // The first day is 2024-01-01.
        let now = format!("{} +0000", 1_704_024_000 + self.days.get() * 86_400);
        let mut command = Command::new("git");
        command
            .arg("-C")
            .arg(&self.folder)
            .args(["-c", "user.name=Ada", "-c", "user.email=ada@example.org"])
            .args(arguments);
        command.envs([("GIT_AUTHOR_DATE", &now), ("GIT_COMMITTER_DATE", &now)]);
        command.envs([
            ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
        ]);
        Run::of(&mut command).succeeds().out.trim().to_owned()
    }

    /// Runs a command that makes a commit, on the next day, and gives that commit's hash.
    #[track_caller]
    pub fn next_day(&self, arguments: &[&str]) -> String {
        self.days.set(self.days.get() + 1);
        self.git(arguments);
        self.git(&["rev-parse", "HEAD"])
    }

    /// A commit with a patch of its own.
    pub fn commit(&self, message: &str) -> String {
        let file = format!("file-{}", self.days.get());
        std::fs::write(self.folder.join(&file), message).unwrap();
        self.git(&["add", &file]);
        self.next_day(&["commit", "--message", message])
    }

    /// Merges the commits that `work` makes on a branch.
    pub fn pull_request(
        &self,
        number: u32,
        branch: &str,
        title: &str,
        work: impl FnOnce(),
    ) -> String {
        self.git(&["switch", "--create", branch]);
        work();
        self.git(&["switch", "-"]);
        let message = format!("Merge pull request #{number} from ada/{branch}\n\n{title}");
        self.next_day(&["merge", "--no-ff", "--message", &message, branch])
    }

    pub fn wait(&self, days: i64) {
        self.days.set(self.days.get() + days);
    }

    pub fn tag(&self, name: &str) {
        self.git(&["tag", name]);
    }

    /// Makes the branch at `start`, or goes to it if `start` is empty.
    pub fn switch(&self, branch: &str, start: &str) {
        match start {
            "" => self.git(&["switch", branch]),
            _ => self.git(&["switch", "--create", branch, start]),
        };
    }
}
