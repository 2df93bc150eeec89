//! Stores sorted entries as a tree of small files that are named by their content. A look-up costs a few small fetches
//! at any size, and a new release leaves most files as they were.

use compact_str::CompactString;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::diagnostic::Result;

const FAN_OUT: usize = 32;
/// One key in this many may end a leaf.
const KEYS_PER_BOUNDARY: u64 = 32;
/// The brackets, quotes and commas around an entry in JSON.
const ENTRY_OVERHEAD: usize = 8;
const USUAL_FILE_BYTES: usize = 1 << 14;

/// Takes the path and the bytes of a file.
pub type Emit<'a> = &'a (dyn Fn(&str, &[u8]) -> Result<()> + Sync);

/// The first key of a file, and its name.
pub type Branch<K> = (K, String);

/// Cuts sorted entries into files of about one size.
pub struct Leaves<'a> {
    /// In bytes, for a file that has this key.
    size_for: fn(&str) -> usize,
    emit: Emit<'a>,
    entries: Vec<(CompactString, CompactString)>,
    bytes: usize,
    last_key: CompactString,
    branches: Vec<Branch<String>>,
}

impl<'a> Leaves<'a> {
    pub fn new(size_for: fn(&str) -> usize, emit: Emit<'a>) -> Self {
        Self {
            size_for,
            emit,
            entries: Vec::new(),
            bytes: 0,
            last_key: CompactString::default(),
            branches: Vec::new(),
        }
    }

    /// A frequent term gets a file of its own. Other cuts fall on keys that their hash picks, so that a new
    /// term moves one boundary and not all that follow.
    pub fn add(&mut self, key: &str, value: &str) -> Result<()> {
        let size = (self.size_for)(key);
        let is_frequent = value.len() >= size / 2;
        let is_at_boundary =
            self.bytes >= size && xxh3_64(key.as_bytes()).is_multiple_of(KEYS_PER_BOUNDARY);
        let is_overfull = self.bytes >= size * 3 / 2;
        if is_frequent || is_at_boundary || is_overfull {
            self.cut()?;
        }
        self.bytes += key.len() + value.len() + ENTRY_OVERHEAD;
        self.entries.push((key.into(), value.into()));
        if is_frequent {
            self.cut()?;
        }
        Ok(())
    }

    pub fn cut(&mut self) -> Result<()> {
        let Some((first, _)) = self.entries.first() else {
            return Ok(());
        };
        // As little of the first key as sets it apart from the file before.
        let shared = first
            .chars()
            .zip(self.last_key.chars())
            .take_while(|(a, b)| a == b)
            .count();
        self.branches.push((
            first.chars().take(shared + 1).collect(),
            store_leaf(&self.entries, self.emit)?,
        ));
        self.last_key = self.entries.drain(..).next_back().unwrap_or_default().0;
        self.bytes = 0;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<Branch<String>>> {
        self.cut()?;
        tree(self.branches, self.emit)
    }
}

/// Stacks nodes on `branches` until the top is small enough for the manifest.
pub fn tree<K: Clone + Serialize>(
    mut branches: Vec<Branch<K>>,
    emit: Emit,
) -> Result<Vec<Branch<K>>> {
    while branches.len() > FAN_OUT {
        branches = branches
            .chunks(FAN_OUT)
            .map(|node| Ok((node[0].0.clone(), store('n', &to_json(&node), emit)?)))
            .collect::<Result<_>>()?;
    }
    Ok(branches)
}

pub fn store_leaf(content: &impl Serialize, emit: Emit) -> Result<String> {
    store('l', &to_json(content), emit)
}

pub fn to_json(content: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(USUAL_FILE_BYTES);
    serde_json::to_writer(&mut bytes, content).expect("strings, numbers and lists are always JSON");
    bytes
}

/// Writes a leaf (`l`) or a node (`n`), and returns its name.
fn store(kind: char, bytes: &[u8], emit: Emit) -> Result<String> {
    let name = format!("{kind}{:012x}", xxh3_64(bytes) >> 16);
    emit(&format!("search/index/{name}.json"), bytes)?;
    Ok(name)
}
