//! The table, the index and the answers as the preview serves them: made when the first of their files is asked for, and kept.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::{Emit, MANIFEST, export};
use crate::answer::Answers;
use crate::model::diagnostic::Result;
use crate::site::answers;
use crate::site::urls::Urls;
use crate::site::words::Words;

type Files = OnceLock<Result<HashMap<String, Vec<u8>>>>;
type Export = fn(&Answers, &Urls, &Words, Emit) -> Result<()>;

pub struct OnDemand {
    answers: Arc<Answers>,
    urls: Arc<Urls>,
    pub words: Arc<Words>,
    of_index: Files,
    of_answers: Files,
}

impl OnDemand {
    pub fn new(answers: Arc<Answers>, urls: Arc<Urls>, words: Arc<Words>) -> Self {
        Self {
            answers,
            urls,
            words,
            of_index: OnceLock::new(),
            of_answers: OnceLock::new(),
        }
    }

    /// Whether the index has been built.
    pub fn is_ready(&self) -> bool {
        self.of_index.get().is_some()
    }

    /// One file, by its path in the site. The first of the index, or of the answers, waits until all of those are made.
    pub fn file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let is_in = |folder: &str| path.starts_with(folder) && path.ends_with(".json");
        let files = if is_in(MANIFEST.trim_end_matches(".json")) || is_in("compare/") {
            self.of_index.get_or_init(|| self.build(export))
        } else if is_in(answers::FOLDER) {
            self.of_answers.get_or_init(|| self.build(answers::export))
        } else {
            return Ok(None);
        };
        Ok(files.as_ref().map_err(Clone::clone)?.get(path).cloned())
    }

    fn build(&self, export: Export) -> Result<HashMap<String, Vec<u8>>> {
        let files = Mutex::new(HashMap::default());
        export(&self.answers, &self.urls, &self.words, &|path, bytes| {
            let mut files = files.lock().expect("no holder panics");
            files.insert(path.to_owned(), bytes.to_vec());
            Ok(())
        })?;
        Ok(files.into_inner().expect("no holder panics"))
    }
}
