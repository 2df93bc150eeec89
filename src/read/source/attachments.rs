//! Finds the files that the setting `attachments` names.

use std::path::MAIN_SEPARATOR;

use super::named::{compile_glob, is_glob};
use super::{MAIN, SourceFiles};
use crate::model::diagnostic::Diagnostic;
use crate::model::text::composed;

const CONTENT: &str = "content/";

impl SourceFiles {
    /// A project's paths start from its folder. Those of the site and of the project `main` start from `content/`.
    pub(super) fn find_attachments(&mut self) {
        let mut settings = Vec::new();
        for path in &self.config.attachments {
            settings.push((path.clone(), vec![CONTENT.to_owned()]));
        }
        for (name, project) in &self.projects {
            let mut folders = vec![format!("{CONTENT}{name}/")];
            if name == MAIN {
                folders.insert(0, CONTENT.to_owned());
            }
            let paths = project.config.attachments.iter();
            settings.extend(paths.map(|path| (path.clone(), folders.clone())));
        }
        for (path, folders) in settings {
            self.add_attachments(&path, &folders);
        }
    }

    /// A folder counts with all that is in it, but only if it is named in full: `*` takes no folder along.
    fn add_attachments(&mut self, written: &str, folders: &[String]) {
        let path = composed(&written.replace(MAIN_SEPARATOR, "/"));
        let path = path.trim_start_matches("./").trim_end_matches('/');
        let glob = match is_glob(path).then(|| compile_glob(path)).transpose() {
            Ok(glob) => glob,
            Err(message) => {
                let remedy = "correct the `attachments` setting; a glob looks like downloads/*.zip";
                return self.diagnostics.push(Diagnostic::error(message, remedy));
            }
        };
        let is_named = |inner: &str| {
            let is_it_or_inside = inner
                .strip_prefix(path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            is_it_or_inside || glob.as_ref().is_some_and(|glob| glob.is_match(inner))
        };
        let mut names = Vec::new();
        for file in self.content() {
            let name = composed(&file.name);
            let mut inner_names = folders.iter().filter_map(|it| name.strip_prefix(it));
            if inner_names.any(is_named) {
                names.push(file.name.clone());
            }
        }
        if names.is_empty() {
            self.diagnostics.push(Diagnostic::warning(
                format!("`attachments` lists {written}, which matches no file"),
                format!("correct the path, which is relative to {}", folders[0]),
            ));
        }
        self.attachments.extend(names);
    }
}
