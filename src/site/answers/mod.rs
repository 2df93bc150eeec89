//! The folder `answers/`: for each key, the runs of its status map with their reasons. `has`, `audit` and the pages look
//! their answers up in it, and `docs/answers.md` gives its format to other programs.
//!
//! The commands pack the same records in memory where they have the site's source, so both give the same answers.

mod keys;
mod projects;
mod shapes;
mod shard;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use self::keys::{COMMIT, KeyIndex, Vocabulary, group_of, key_of, typed_key};
pub use self::projects::{PRE_RELEASE, ProjectName, Releases, advisories_of};
use self::shapes::Reading;
pub use self::shapes::{Found, keys_in};
pub use self::shard::{Advisory, Entry, ProjectAnswers, Shard, ShardWriter};
use super::data::Emit;
use super::data::tree::to_json;
use super::urls::Urls;
use super::words::Words;
use crate::answer::{Answer, Answers};
use crate::link::Archive;
use crate::model::diagnostic::Result;
use crate::model::notes::Severity;

pub const FOLDER: &str = "answers/";
/// The one file of the folder that keeps its name.
pub const MANIFEST: &str = "answers/index.json";
/// It changes whenever a reader of the last format would misread the files.
pub const FORMAT: u64 = 1;
pub const GENERATOR: &str = "relsite";

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    generator: String,
    format: u64,
    pub projects: Vec<ProjectName>,
    /// The file with the [`Releases`] of each project.
    pub releases: String,
    /// The first key that each [`Shard`] may have, and its file.
    pub files: Vec<(String, String)>,
    pub wordings: Wordings,
    pub vocabulary: Vocabulary,
    /// The commands have their own copy of this.
    #[serde(skip_deserializing)]
    for_pages: Option<ForPages>,
}

#[derive(Serialize)]
struct ForPages {
    reading: Reading,
    worst_first: [Answer; 5],
    most_severe_first: [Severity; 4],
}

/// What the numbers of answers and of wordings stand for.
#[derive(Serialize, Deserialize)]
pub struct Wordings {
    pub answers: Vec<Answer>,
    pub reasons: Vec<String>,
    /// The reason for a version that the archive lacks, after a release of its stream that has the fix.
    pub after_a_yes: usize,
    /// The reason for a version that is older than the vulnerability.
    pub not_yet_affected: usize,
}

impl Manifest {
    /// It names no file yet, and has nothing for the pages.
    pub fn of(archive: &Archive, urls: &Urls, words: &Words) -> Self {
        Self {
            generator: GENERATOR.into(),
            format: FORMAT,
            projects: ProjectName::all(archive, urls),
            releases: String::new(),
            files: Vec::new(),
            wordings: Wordings {
                answers: Answer::ALL.into(),
                reasons: words.reasons(),
                after_a_yes: words.number_of_reason("reason.after_release"),
                not_yet_affected: words.number_of_reason("reason.before_introduced"),
            },
            vocabulary: Vocabulary::of(archive),
            for_pages: None,
        }
    }
}

/// Hands every file of the folder to `emit`.
pub fn export(answers: &Answers, urls: &Urls, words: &Words, emit: Emit) -> Result<()> {
    let archive = answers.archive();
    let store = |bytes: Vec<u8>| {
        let name = file_name(&bytes);
        emit(&[FOLDER, &name].concat(), &bytes).map(|()| name)
    };
    let index = KeyIndex::of(archive);
    let shards = index.shards().into_par_iter().with_max_len(1).map(|keys| {
        let mut writer = ShardWriter::for_site(answers, urls, words);
        for (key, meaning) in keys {
            writer.add(key, meaning);
        }
        let first = group_of(&keys[0].0).to_owned();
        Ok((first, store(to_json(&writer.finish().without_prefix()))?))
    });
    let releases = archive.catalog.projects.ids().map(|project| Releases {
        advisories: advisories_of(answers, project),
        ..Releases::of(archive, urls, project)
    });
    let manifest = Manifest {
        files: shards.collect::<Result<_>>()?,
        releases: store(to_json(&releases.collect::<Vec<_>>()))?,
        for_pages: Some(ForPages {
            reading: Reading::default(),
            worst_first: Answer::WORST_FIRST,
            most_severe_first: Severity::ALL,
        }),
        ..Manifest::of(archive, urls, words)
    };
    emit(MANIFEST, &to_json(&manifest))
}

/// A file is named by its content, so a reader cannot mix the files of two deployments.
pub fn file_name(bytes: &[u8]) -> String {
    format!("{:012x}.json", xxh3_64(bytes) >> 16)
}
