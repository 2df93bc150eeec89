//! The table, the index and the answers as the preview serves them: made when the first of their files is asked for, and kept.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::{MANIFEST, export};
use crate::answer::Answers;
use crate::model::diagnostic::Result;
use crate::site::answers;
use crate::site::urls::Urls;

pub struct OnDemand {
    answers: Arc<Answers>,
    urls: Arc<Urls>,
    files: OnceLock<Result<HashMap<String, Vec<u8>>>>,
}

impl OnDemand {
    pub fn new(answers: Arc<Answers>, urls: Arc<Urls>) -> Self {
        Self {
            answers,
            urls,
            files: OnceLock::new(),
        }
    }

    /// Whether it has been built.
    pub fn is_ready(&self) -> bool {
        self.files.get().is_some()
    }

    /// One file, by its path in the site. The first waits until all are made.
    pub fn file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let folders = [
            MANIFEST.trim_end_matches(".json"),
            "compare/",
            answers::FOLDER,
        ];
        if !path.ends_with(".json") || !folders.iter().any(|it| path.starts_with(it)) {
            return Ok(None);
        }
        let files = self.files.get_or_init(|| self.build());
        Ok(files.as_ref().map_err(Clone::clone)?.get(path).cloned())
    }

    fn build(&self) -> Result<HashMap<String, Vec<u8>>> {
        let files = Mutex::new(HashMap::default());
        export(&self.answers, &self.urls, &|path, bytes| {
            let mut files = files.lock().expect("no holder panics");
            files.insert(path.to_owned(), bytes.to_vec());
            Ok(())
        })?;
        Ok(files.into_inner().expect("no holder panics"))
    }
}
