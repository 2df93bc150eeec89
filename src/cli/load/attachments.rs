//! Decides which files go out beside the pages. Only one that was asked for does: a published note links to it, or the
//! setting `attachments` names it.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::LeftBehind;
use super::inert;
use super::links::LinkedFiles;
use crate::model::diagnostic::Diagnostic;
use crate::read;
use crate::read::format::export;
use crate::read::source::{self, File};
use crate::site::urls::{Form, PublishedFile};

/// The files that were asked for.
pub struct Requests<'a> {
    pub links: LinkedFiles,
    /// Those that a setting `attachments` names.
    pub named: &'a BTreeSet<String>,
}

impl Requests<'_> {
    /// Whether the file is meant as an attachment, now or when a draft is published.
    pub fn include(&self, file: &File) -> bool {
        self.refusal(file).is_none() || self.links.is_linked_by_draft(file)
    }

    /// Why the file is not to go out now.
    fn refusal(&self, file: &File) -> Option<&'static str> {
        if self.links.is_linked_in_public(file) {
            None
        } else if self.links.is_linked_by_draft(file) {
            Some("only a draft links to this file")
        } else if self.named.contains(&file.name) {
            None
        } else {
            Some("no release note links to this file, and `attachments` does not list it")
        }
    }
}

/// Those of `files` that go out. The others are added to `left_behind`.
pub fn choose(
    files: Vec<File>,
    requests: &Requests,
    left_behind: &mut Vec<LeftBehind>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<PublishedFile> {
    let decide = |file: &File| match requests.refusal(file) {
        Some(reason) => (Err(reason), None),
        None => publish(file),
    };
    let decisions: Vec<_> = files.par_iter().map(decide).collect();
    let mut published = Vec::new();
    for (file, (decision, warning)) in files.into_iter().zip(decisions) {
        diagnostics.extend(warning.map(|warning| warning.in_file(&file.name)));
        match decision {
            Ok(form) => published.push(PublishedFile { file, form }),
            Err(reason) => left_behind.push(LeftBehind {
                name: file.name,
                reason,
            }),
        }
    }
    published
}

/// The form in which a file that was asked for goes out, or why it does not. What a file holds never fails the build.
fn publish(file: &File) -> (Result<Form, &'static str>, Option<Diagnostic>) {
    let start = source::read_start(file);
    if export::is_export(&start) {
        return (
            Err("this file is an issue tracker export or a list of releases"),
            Some(export_is_not_published(file)),
        );
    }
    if let Some(pointer) = read::lfs_pointer(&start) {
        return (
            Err("this file is a Git LFS pointer"),
            Some(pointer.into_warning()),
        );
    }
    let (form, warning) = inert::form_of(file, &start);
    (Ok(form), warning)
}

pub fn export_is_not_published(file: &File) -> Diagnostic {
    let warning = Diagnostic::warning(
        "this file is not published, because it is an issue tracker export or a list of releases and may contain private data",
        "remove the link or the `attachments` entry for this file; \
         to publish the whole file anyway, put it in the theme's static/ folder",
    );
    warning.in_file(&file.name)
}
