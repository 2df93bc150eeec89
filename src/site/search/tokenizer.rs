//! Gives tantivy the stem of each word and, for a camelCase word, of each of its parts too.

use std::sync::{Arc, Mutex};
use std::vec::Drain;

use compact_str::CompactString;
use foldhash::HashMap;
use smallvec::SmallVec;
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use super::joins::Join;
use super::occurrence::{MAX_POSITION, Occurrence};
use super::tokens::{Stems, Word, written_words};

/// An archive repeats its words, so each is split and stemmed once, and remembered.
#[derive(Clone, Default)]
pub struct Stemming {
    known: Arc<Mutex<Known>>,
    /// Those of the current text.
    stems: Vec<(CompactString, Occurrence)>,
    token: Token,
}

#[derive(Default)]
struct Known {
    stemmer: Stems,
    /// By a word as it is written: the stems of its [`forms`].
    stems: HashMap<CompactString, SmallVec<[CompactString; 1]>>,
}

impl Stemming {
    /// Each folded word and part that it has seen, with its stem, in order.
    pub fn into_vocabulary(self) -> Vec<(CompactString, CompactString)> {
        let known = std::mem::take(&mut *self.known.lock().expect("the indexer did not panic"));
        let mut vocabulary = Vec::with_capacity(known.stems.len());
        for (written, stems) in known.stems {
            vocabulary.extend(forms(&written).map(CompactString::from).zip(stems));
        }
        vocabulary.sort_unstable();
        vocabulary.dedup();
        vocabulary
    }
}

impl Known {
    fn stems_of(&mut self, written: &str) -> &[CompactString] {
        let stem = |form: String| self.stemmer.of(&form).into();
        let stems = self.stems.entry(written.into());
        stems.or_insert_with(|| forms(written).map(stem).collect())
    }
}

/// The folded word, and then its parts.
fn forms(written: &str) -> impl Iterator<Item = String> {
    let Word { text, parts, .. } = Word::new(written, Join::None);
    [text].into_iter().chain(parts)
}

impl Tokenizer for Stemming {
    type TokenStream<'a> = Stemmed<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stemmed<'a> {
        let mut known = self.known.lock().expect("the indexer did not panic");
        let mut words = written_words(text).peekable();
        let mut start = 0;
        while let Some((word, join)) = words.next().filter(|_| start < MAX_POSITION) {
            let (stem, parts) = known
                .stems_of(word)
                .split_first()
                .expect("its own is first");
            let whole = Occurrence {
                start,
                end: start + parts.len().max(1) as u32,
                join,
                goes_on: words.peek().is_some_and(|(_, next)| next.continues_name()),
            };
            // tantivy wants a stem's positions in order, and a part may have the stem of its word.
            let mut parts = (start..).zip(parts);
            let as_part = |(at, stem): (u32, &CompactString)| (stem.clone(), part_of(whole, at));
            self.stems.extend(parts.next().map(as_part));
            self.stems.push((stem.clone(), whole));
            self.stems.extend(parts.map(as_part));
            start = whole.end;
        }
        Stemmed {
            stems: self.stems.drain(..),
            token: &mut self.token,
        }
    }
}

fn part_of(whole: Occurrence, start: u32) -> Occurrence {
    Occurrence {
        start,
        end: start + 1,
        join: if start == whole.start {
            whole.join
        } else {
            Join::Hump
        },
        goes_on: start + 1 < whole.end || whole.goes_on,
    }
}

pub struct Stemmed<'a> {
    stems: Drain<'a, (CompactString, Occurrence)>,
    token: &'a mut Token,
}

impl TokenStream for Stemmed<'_> {
    fn advance(&mut self) -> bool {
        let Some((stem, occurrence)) = self.stems.next() else {
            return false;
        };
        self.token.text.clear();
        self.token.text.push_str(&stem);
        self.token.position = occurrence.packed() as usize;
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
