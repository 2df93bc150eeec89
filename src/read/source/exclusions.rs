//! What a walk through a repository passes over: what git ignores, and other people's code.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use crate::model::text::pattern;

/// Only `.gitignore` files count, so that every clone gives the same site.
pub struct Exclusions {
    /// The folder that is walked, with no link in its path.
    start: PathBuf,
    /// The rules of the folders above `start` and then of those that the walk is in, outermost first.
    rules: Vec<Gitignore>,
    count_above: usize,
}

impl Exclusions {
    /// The folders above `start` count up to the top of its repository or, outside any, up to the site's `root`.
    pub fn new(root: &Path, start: &Path) -> Self {
        let [root, start] =
            [root, start].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        let top = start
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(&root);
        let above = start
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(top));
        let mut rules: Vec<_> = above.map(rules_of).collect();
        rules.reverse();
        Self {
            count_above: rules.len(),
            rules,
            start,
        }
    }

    /// `inner` is a path from the start. A folder must be asked about before what is in it.
    pub fn admit(&mut self, inner: &Path, is_folder: bool) -> bool {
        let depth = inner.components().count();
        let path = self.start.join(inner);
        self.rules.truncate(self.count_above + depth);
        let mut verdicts = self
            .rules
            .iter()
            .rev()
            .map(|rules| rules.matched(&path, is_folder));
        let is_ignored = verdicts
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore());
        if depth > 0 && (is_ignored || is_folder && holds_dependencies(&path)) {
            return false;
        }
        if is_folder {
            self.rules.push(rules_of(&path));
        }
        true
    }
}

/// A missing file has no rules, and git too passes over a line that it cannot read.
fn rules_of(folder: &Path) -> Gitignore {
    Gitignore::new(folder.join(".gitignore")).0
}

fn holds_dependencies(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    pattern!(r"^(node_modules|bower_components|site-packages)$").is_match(&name)
}
