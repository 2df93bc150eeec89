//! The index as the preview serves it. Rows are half of the work and a search needs ten, so each leaf of them is made
//! when it is asked for, and is named by its place instead of its content.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::documents::Document;
use super::index::Index;
use super::row::Rows;
use super::row_leaves;
use super::shards::MANIFEST;
use super::tree::path_of;
use crate::answer::Answers;
use crate::model::diagnostic::Result;
use crate::site::urls::Urls;

pub struct OnDemand {
    answers: Arc<Answers>,
    urls: Arc<Urls>,
    /// Differs for each index, so that no page takes the rows of one for those of another.
    stamp: String,
    files: OnceLock<Result<Files>>,
}

struct Files {
    documents: Vec<Document>,
    by_path: HashMap<String, File>,
}

enum File {
    Bytes(Vec<u8>),
    /// Those of the documents with these numbers.
    Rows(Range<usize>),
}

impl OnDemand {
    pub fn new(answers: Arc<Answers>, urls: Arc<Urls>, stamp: String) -> Self {
        Self {
            answers,
            urls,
            stamp,
            files: OnceLock::new(),
        }
    }

    /// Whether it has been built.
    pub fn is_ready(&self) -> bool {
        self.files.get().is_some()
    }

    /// One file, by its path in the site. The first waits until the index is built.
    pub fn file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if !path.starts_with(MANIFEST.trim_end_matches(".json")) {
            return Ok(None);
        }
        let files = self.files.get_or_init(|| self.build());
        let files = files.as_ref().map_err(Clone::clone)?;
        let rows = Rows::new(&self.answers, &self.urls);
        match files.by_path.get(path) {
            Some(File::Bytes(bytes)) => Ok(Some(bytes.clone())),
            Some(File::Rows(range)) => {
                row_leaves::leaf(rows, &files.documents[range.clone()]).map(Some)
            }
            None => Ok(None),
        }
    }

    fn build(&self) -> Result<Files> {
        let index = Index::build(self.answers.archive())?;
        let by_path = Mutex::new(HashMap::default());
        let keep =
            |path: String, file| by_path.lock().expect("no holder panics").insert(path, file);
        let emit = |path: &str, bytes: &[u8]| {
            keep(path.to_owned(), File::Bytes(bytes.to_vec()));
            Ok(())
        };
        index.export_with(self.answers.archive(), &emit, |range| {
            let name = format!("l{}-{}", self.stamp, range.start);
            keep(path_of(&name), File::Rows(range));
            Ok(name)
        })?;
        Ok(Files {
            documents: index.documents,
            by_path: by_path.into_inner().expect("no holder panics"),
        })
    }
}
