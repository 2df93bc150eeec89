//! Finds the notes that the checkout lacks, at the tags and on the branches of the clone.

mod excerpt;
mod fragments;
mod refs;
mod shelves;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use rayon::prelude::*;

use self::excerpt::OldFile;
use self::shelves::Shelf;
use super::objects::Objects;
use super::{Folder, LocalClone};
use crate::model::diagnostic::Result;
use crate::model::history::Tag;
use crate::model::history::excerpts::{Excerpt, Excerpts};
use crate::model::version::Version;

/// So much text is read at once, in parallel.
const BYTES_PER_BATCH: usize = 2 << 20;

/// The notes of one tag, on one shelf.
struct Wanted<'a> {
    tag: usize,
    shelf: &'a Shelf,
    found: Option<Found>,
}

struct Found {
    excerpts: Vec<Excerpt>,
    /// Whether it is empty or only says where the notes are, so that the search goes on.
    is_pointer: bool,
    is_empty: bool,
}

/// A file to read, and the places among the wanted of those that it may have.
struct Job {
    commit: String,
    id: String,
    path: String,
    text: String,
    wanted: Vec<usize>,
}

struct Search<'a> {
    tags: &'a [Tag],
    folder: &'a Folder<'a>,
    objects: Objects,
    wanted: Vec<Wanted<'a>>,
    /// The versions in each file that was read, by its id, so that it is not read again in vain.
    versions_in: HashMap<String, BTreeSet<String>>,
}

pub fn find(tags: &[Tag], clone: &LocalClone, folder: &Folder) -> Result<Excerpts> {
    let top = clone.git.top();
    let shelves = shelves::of(tags, folder, top.as_deref());
    let mut search = Search {
        tags,
        folder,
        objects: Objects::of(&clone.git)?,
        wanted: Vec::new(),
        versions_in: HashMap::default(),
    };
    let lacks_notes = |tag: &Tag| {
        let release = folder.release_of(tag);
        release.is_none_or(|it| it.sections.iter().all(|(_, section)| section.is_pointer()))
    };
    let mut lacking: BTreeSet<_> = (0..tags.len())
        .filter(|&at| lacks_notes(&tags[at]))
        .collect();
    for &tag in &lacking {
        let own = shelves[&tags[tag].package].iter();
        search.wanted.extend(own.map(|shelf| Wanted {
            tag,
            shelf,
            found: None,
        }));
    }
    for commits in refs::to_search(tags, clone) {
        search.round(&commits)?;
    }

    let mut excerpts = Vec::new();
    for Wanted { tag, found, .. } in search.wanted {
        let is_worth_keeping =
            |it: &Found| !it.is_pointer || (it.is_empty && folder.release_of(&tags[tag]).is_none());
        if let Some(found) = found.filter(is_worth_keeping) {
            lacking.remove(&tag);
            excerpts.extend(found.excerpts.into_iter().map(|it| (tag, it)));
        }
    }
    let (gathered, released) =
        fragments::at_tags(tags, &lacking, top.as_deref(), folder, &mut search.objects)?;
    excerpts.extend(gathered);
    excerpts.sort_by_key(|&(tag, _)| tag);
    Ok(Excerpts {
        repository: folder.repository.clone(),
        released,
        all: excerpts.into_iter().map(|(_, it)| it).collect(),
    })
}

impl Search<'_> {
    /// Looks for the notes of each tag in the commit at its place.
    fn round(&mut self, commits: &[Option<&str>]) -> Result<()> {
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (at, wanted) in self
            .wanted
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_open())
        {
            if let Some(commit) = commits[wanted.tag] {
                groups.entry((commit, wanted.shelf)).or_default().push(at);
            }
        }
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for ((commit, shelf), wanted) in groups {
            for (path, id) in shelf.files_at(commit, &mut self.objects)? {
                if let Some(job) = self.job(commit, path, id, &wanted)? {
                    bytes += job.text.len();
                    batch.push(job);
                }
            }
            if bytes > BYTES_PER_BATCH {
                self.read(std::mem::take(&mut batch));
                bytes = 0;
            }
        }
        self.read(batch);
        Ok(())
    }

    /// `None` where the file's name or its text shows that it has none of them.
    fn job(
        &mut self,
        commit: &str,
        path: String,
        id: String,
        wanted: &[usize],
    ) -> Result<Option<Job>> {
        let version = |at: usize| &self.tags[self.wanted[at].tag].version;
        let named = shelves::numbers_in_name(&path);
        let mut wanted = wanted.to_vec();
        wanted.retain(|&at| {
            named.as_ref().is_none_or(|numbers| {
                version(at)
                    .numbers()
                    .iter()
                    .zip(numbers)
                    .all(|(a, b)| a == b)
            }) && self
                .versions_in
                .get(&id)
                .is_none_or(|it| named.is_some() || it.contains(plain_numbers(version(at))))
        });
        if wanted.is_empty() {
            return Ok(None);
        }
        let text = self.objects.text(&id)?;
        let may_have_one = named.is_some()
            || wanted
                .iter()
                .any(|&at| text.contains(plain_numbers(version(at))));
        Ok(may_have_one.then_some(Job {
            commit: commit.into(),
            id,
            path,
            text,
            wanted,
        }))
    }

    /// The first file to have a release's notes gives them.
    fn read(&mut self, batch: Vec<Job>) {
        let (tags, folder, wanted) = (self.tags, self.folder, &self.wanted);
        let read_one = |job: &Job| {
            let file = OldFile::read(&job.path, &job.text);
            let of_wanted = |&at: &usize| {
                Some((
                    at,
                    file.notes_of(&tags[wanted[at].tag], &job.commit, wanted[at].shelf, folder)?,
                ))
            };
            let found: Vec<_> = job.wanted.iter().filter_map(of_wanted).collect();
            (
                file.versions()
                    .map(|it| plain_numbers(it).to_owned())
                    .collect(),
                found,
            )
        };
        let results: Vec<_> = batch.par_iter().map(read_one).collect();
        for (job, (versions, found)) in batch.into_iter().zip(results) {
            self.versions_in.insert(job.id, versions);
            for (at, found) in found {
                if self.wanted[at].is_open() {
                    self.wanted[at].found = Some(found);
                }
            }
        }
    }
}

impl Wanted<'_> {
    fn is_open(&self) -> bool {
        self.found.as_ref().is_none_or(|it| it.is_pointer)
    }
}

/// What every spelling of a version has: the `1.2` of `1.2.0-rc.1`.
fn plain_numbers(version: &Version) -> &str {
    let text = version.as_str();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.');
    text[..end.unwrap_or(text.len())]
        .trim_end_matches('.')
        .trim_end_matches(".0")
}
