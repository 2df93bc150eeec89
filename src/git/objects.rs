//! Reads the folders and files of any commit, through one run of `git cat-file`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::rc::Rc;

use foldhash::HashMap;

use super::Git;
use super::command::cannot_run;
use crate::model::diagnostic::Result;
use crate::model::text::normalized;

/// A larger file is passed over.
const MAX_BYTES: u64 = 64 << 20;
/// So many listings are remembered, since most folders stay the same from one tag to the next.
const MAX_REMEMBERED: usize = 2000;

pub struct Objects {
    child: Child,
    output: BufReader<ChildStdout>,
    folders: HashMap<String, Rc<[Entry]>>,
}

/// A file or a folder. Links and submodules are left out.
pub struct Entry {
    pub name: String,
    /// The hash of its content.
    pub id: String,
    pub is_folder: bool,
}

impl Objects {
    pub fn of(git: &Git) -> Result<Self> {
        let mut command = git.command(&["cat-file", "--batch"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(cannot_run)?;
        Ok(Self {
            output: BufReader::new(child.stdout.take().expect("it is piped")),
            child,
            folders: HashMap::default(),
        })
    }

    /// What is in a folder, or at the top of a commit.
    pub fn entries(&mut self, id: &str) -> Result<Rc<[Entry]>> {
        if let Some(known) = self.folders.get(id) {
            return Ok(Rc::clone(known));
        }
        let bytes = self.read(&format!("{id}^{{tree}}")).map_err(cannot_run)?;
        let entries: Rc<[_]> = entries_of(&bytes, id.len() / 2).into();
        if self.folders.len() == MAX_REMEMBERED {
            self.folders.clear();
        }
        self.folders.insert(id.into(), Rc::clone(&entries));
        Ok(entries)
    }

    /// What is in the folder with this path, if the commit has it.
    pub fn entries_at(&mut self, commit: &str, path: &str) -> Result<Rc<[Entry]>> {
        let mut entries = self.entries(commit)?;
        for name in path.split('/').filter(|name| !name.is_empty()) {
            entries = match entries.iter().find(|it| it.is_folder && it.name == name) {
                Some(folder) => self.entries(&folder.id)?,
                None => return Ok(Rc::default()),
            };
        }
        Ok(entries)
    }

    pub fn text(&mut self, id: &str) -> Result<String> {
        let bytes = self.read(id).map_err(cannot_run)?;
        Ok(normalized(&encoding_rs::UTF_8.decode(&bytes).0))
    }

    /// Git answers with `HASH TYPE SIZE`, the content and a line end, or with `NAME missing`, which gives nothing.
    fn read(&mut self, name: &str) -> io::Result<Vec<u8>> {
        let input = self.child.stdin.as_mut().expect("it is piped");
        input.write_all([name, "\n"].concat().as_bytes())?;
        let mut heading = String::new();
        if self.output.read_line(&mut heading)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let size = heading
            .split_whitespace()
            .nth(2)
            .and_then(|it| it.parse::<u64>().ok());
        let Some(size) = size else {
            return Ok(Vec::new());
        };
        let mut bytes = Vec::new();
        let mut content = self.output.by_ref().take(size + 1);
        if size > MAX_BYTES {
            io::copy(&mut content, &mut io::sink())?;
        }
        content.read_to_end(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // This closes its input, so that it ends.
        self.child.wait().ok();
    }
}

/// Each is its mode, a space, its name, a NUL and its hash in bytes.
fn entries_of(mut tree: &[u8], hash_length: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    while let Some(end) = memchr::memchr(0, tree)
        && let Some((hash, rest)) = tree[end + 1..].split_at_checked(hash_length)
    {
        let heading = String::from_utf8_lossy(&tree[..end]);
        if let Some((mode @ ("40000" | "100644" | "100755"), name)) = heading.split_once(' ')
            && !name.contains(char::is_control)
        {
            let digits = hash.iter().flat_map(|byte| [byte >> 4, byte & 15]);
            entries.push(Entry {
                name: name.into(),
                id: digits
                    .filter_map(|it| char::from_digit(it.into(), 16))
                    .collect(),
                is_folder: mode == "40000",
            });
        }
        tree = rest;
    }
    entries
}
