//! The URLs of attachments.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::model::slug::{Slugs, file_slug};
use crate::model::text::composed;
use crate::read::source::File;

/// A file of `content/` that goes out.
pub struct PublishedFile {
    pub file: File,
    pub form: Form,
}

pub enum Form {
    AsItIs,
    /// These bytes stand in for its own.
    Cleaned(Vec<u8>),
    /// Its own bytes, under a name that ends in `.txt`.
    PlainText,
}

pub struct Attachment {
    pub file: File,
    pub form: Form,
    pub path: String,
}

/// By their names in the site's folder.
pub fn attachments(mut files: Vec<PublishedFile>) -> BTreeMap<String, Attachment> {
    files.sort_by(|a, b| a.file.name.cmp(&b.file.name));
    let mut paths = FilePaths::default();
    let mut attachments = BTreeMap::new();
    for PublishedFile { file, form } in files {
        let (folder, own) = file.name.rsplit_once('/').expect("it is in content/");
        let path = match form {
            // No extension may stay, since some hosts run `a.php.txt` as a program.
            Form::PlainText => {
                paths.claim(folder, &format!("{}.txt", file_slug(own).replace('.', "-")))
            }
            Form::AsItIs | Form::Cleaned(_) => paths.claim(folder, own),
        };
        attachments.insert(composed(&file.name), Attachment { file, form, path });
    }
    attachments
}

/// Gives the files under `content/` URLs under `files/`, with the same folders and safe names.
#[derive(Default)]
struct FilePaths {
    taken_in_folders: HashMap<String, Slugs>,
    of_folders: HashMap<String, String>,
}

impl FilePaths {
    fn claim(&mut self, folder: &str, own: &str) -> String {
        let folder = self.of_folder(folder);
        let taken = self.taken_in_folders.entry(folder.clone()).or_default();
        format!("{folder}/{}", taken.claim_file(own))
    }

    fn of_folder(&mut self, name: &str) -> String {
        let Some((parent, own)) = name.rsplit_once('/') else {
            return "files".into();
        };
        if let Some(known) = self.of_folders.get(name) {
            return known.clone();
        }
        let path = self.claim(parent, own);
        self.of_folders.insert(name.into(), path.clone());
        path
    }
}
