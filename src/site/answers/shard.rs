//! One file of `answers/`, with the answers for some keys in every version.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_tuple::{Deserialize_tuple, Serialize_tuple};
use smallvec::{SmallVec, smallvec};

use super::keys::{Meaning, Subject, key_of};
use crate::answer::{self, Answer, Answers, Fix, MAX_SHOWN_VENDORS};
use crate::link::{Archive, ChangeId, IssueId, ProjectId};
use crate::model::notes::Severity;
use crate::model::reference::Reference;
use crate::site::data::runs::{by_version, slots};
use crate::site::urls::Urls;
use crate::site::words::{self, Piece, Sentences, Words};

/// A place in the `names` of a shard.
type NameId = i32;

/// Far more than all the keys of a shard take.
const MAX_KEY_BYTES: usize = 1 << 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Shard {
    /// What all its keys begin with. In a file, the keys of `keys` go without it.
    prefix: CompactString,
    pub keys: BTreeMap<CompactString, Entry>,
    /// The slugs, versions and other words that the entries share.
    pub names: Vec<CompactString>,
    /// More about those of the keys that are advisories.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub advisories: BTreeMap<CompactString, Advisory>,
    /// The keys that were followed into only some of the projects that ship them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub cut: BTreeSet<CompactString>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Entry {
    /// The answers are under this other key.
    Alias(CompactString),
    Answers(Vec<ProjectAnswers>),
}

#[derive(Serialize, Deserialize)]
pub struct Advisory {
    pub label: String,
    pub title: Option<String>,
    pub severity: Option<Severity>,
    pub url: String,
}

#[derive(Serialize_tuple, Deserialize_tuple)]
pub struct ProjectAnswers {
    pub slug: NameId,
    /// Each run is the name of the version where it begins, and then a [`Verdict`]. The first begins at the empty name.
    pub of_releases: Vec<Verdict>,
    /// For versions of plain numbers that the archive lacks. Each holds from its numbers up to those of the next, and
    /// its verdict is empty where nothing speaks of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of_absent: Option<Vec<(SmallVec<[u64; 4]>, Verdict)>>,
    /// The versions that an advisory calls fixed and that the archive lacks. With them, `of_absent` is there too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent_fixes: Vec<NameId>,
}

/// The number of the answer and then, for each sentence of the reason, the number of its wording and a value for each
/// gap. A value is a name or, from -1 down, a slot: there the version goes that the release ships in that slot.
pub type Verdict = SmallVec<[i32; 8]>;

impl Shard {
    /// As a file has it.
    pub(super) fn without_prefix(self) -> Self {
        let mut keys = self.keys.keys();
        let first = keys.next().map_or("", CompactString::as_str);
        let last = keys.next_back().map_or(first, CompactString::as_str);
        let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a == b);
        let prefix: CompactString = shared.map(|(it, _)| it).collect();
        let keys = self.keys.into_iter();
        let keys = keys.map(|(key, entry)| (key[prefix.len()..].into(), entry));
        Self {
            keys: keys.collect(),
            prefix,
            ..self
        }
    }

    /// The reverse. `None` for a prefix that no site would have, since it is repeated for each key.
    pub fn with_whole_keys(self) -> Option<Self> {
        let prefix = Some(self.prefix).filter(|it| it.len() * self.keys.len() <= MAX_KEY_BYTES)?;
        let keys = self.keys.into_iter();
        let keys = keys.map(|(key, entry)| (prefix.clone() + &key, entry));
        Some(Self {
            keys: keys.collect(),
            prefix: CompactString::default(),
            ..self
        })
    }
}

pub struct ShardWriter<'a> {
    answers: &'a Answers,
    urls: &'a Urls,
    words: &'a Words,
    /// Whether a key that is no advisory is followed into every project that ships it.
    has_all_vendors: bool,
    name_ids: HashMap<CompactString, NameId>,
    shard: Shard,
}

impl<'a> ShardWriter<'a> {
    /// A site follows a key into only so many vendors, or it would grow with the square of its packages.
    pub fn for_site(answers: &'a Answers, urls: &'a Urls, words: &'a Words) -> Self {
        Self {
            answers,
            urls,
            words,
            has_all_vendors: false,
            name_ids: HashMap::default(),
            shard: Shard::default(),
        }
    }

    pub fn for_question(answers: &'a Answers, urls: &'a Urls) -> Self {
        Self {
            has_all_vendors: true,
            ..Self::for_site(answers, urls, Words::built_in())
        }
    }

    pub fn finish(self) -> Shard {
        self.shard
    }

    pub fn add(&mut self, key: &str, meaning: &Meaning) {
        let subjects = match meaning {
            Meaning::Own(subjects) => subjects,
            Meaning::Alias(other) => {
                let alias = Entry::Alias(other.clone());
                self.shard.keys.insert(key.into(), alias);
                return;
            }
        };
        let archive = self.answers.archive();
        let (mut fixes, mut changes) = (Vec::new(), Vec::new());
        for &subject in subjects {
            match subject {
                Subject::Issue(issue) => fixes.push(self.fix_of_issue(key, issue)),
                Subject::Change(change) => changes.push(change),
            }
        }
        for of_project in changes.chunk_by(|&a, &b| archive[a].project == archive[b].project) {
            fixes.push(self.fix_of_changes(key, of_project));
        }
        if let ([only], &[change]) = (&fixes[..], &changes[..])
            && let Some(issue) = self.ticket_with_the_same_answers(only, change)
        {
            let alias = Entry::Alias(key_of(&archive[issue].reference));
            self.shard.keys.insert(key.into(), alias);
            return;
        }
        self.add_fixes(key, &fixes);
    }

    /// Many a change is the whole fix for a ticket, and then the site has their answers once.
    fn ticket_with_the_same_answers(&self, fix: &Fix, change: ChangeId) -> Option<IssueId> {
        let archive = fix.archive();
        let &issue = archive.issues.of_change(change).first()?;
        let reference = &archive[issue].reference;
        let is_ticket =
            reference.ticket_parts().is_some() || matches!(reference, Reference::Bug { .. });
        let (of_issue, project) = (self.answers.issue(issue), archive[change].project);
        let is_alone =
            archive[issue].projects[..] == [project] && archive.bundles.vendors(project).is_empty();
        let is_the_same =
            of_issue.ranges(project).is_none() && of_issue.map(project) == fix.map(project);
        (is_ticket && is_alone && is_the_same).then_some(issue)
    }

    /// A project answers by the first of the fixes that is an issue or its own, or else by the first that it ships.
    pub fn add_fixes(&mut self, key: &str, fixes: &[Fix]) {
        let mut chosen: Vec<_> = fixes
            .iter()
            .flat_map(|fix| fix.projects().into_iter().map(move |it| (it, fix)))
            .collect();
        chosen.sort_by_key(|&(project, fix)| {
            let is_only_shipped = fix.issue.is_none() && !fix.has_own_evidence(project);
            (project, is_only_shipped)
        });
        chosen.dedup_by_key(|(project, _)| *project);
        let packed = chosen.iter().map(|&(project, fix)| self.pack(fix, project));
        let entry = Entry::Answers(packed.collect());
        self.shard.keys.insert(key.into(), entry);
    }

    fn fix_of_issue(&mut self, key: &str, id: IssueId) -> Fix<'a> {
        let archive = self.answers.archive();
        let issue = &archive[id];
        if issue.reference.is_advisory() {
            let advisory = Advisory {
                label: issue.label.to_string(),
                title: answer::issue_title(archive, id).map(String::from),
                severity: issue.severity(),
                url: self.urls.issue(id).into(),
            };
            self.shard.advisories.insert(key.into(), advisory);
            return self.answers.issue(id);
        }
        let vendors = || issue.projects.iter().map(|&it| archive.bundles.vendors(it));
        if vendors().any(|it| it.len() > MAX_SHOWN_VENDORS) {
            if self.has_all_vendors {
                return Fix::of_issue(self.answers, id, &vendors().collect::<Vec<_>>().concat());
            }
            self.shard.cut.insert(key.into());
        }
        self.answers.issue(id)
    }

    /// `changes` are of one project.
    fn fix_of_changes(&mut self, key: &str, changes: &[ChangeId]) -> Fix<'a> {
        let archive = self.answers.archive();
        let project = archive[changes[0]].project;
        let mut vendors = archive.bundles.vendors(project).to_vec();
        // With no repository before it, a number means something else in each folder.
        if key.starts_with(['#', '!']) {
            vendors.retain(|&id| archive[id].folder == archive[project].folder);
        }
        if !self.has_all_vendors && vendors.len() > MAX_SHOWN_VENDORS {
            vendors.truncate(MAX_SHOWN_VENDORS);
            self.shard.cut.insert(key.into());
        }
        Fix::of_changes(self.answers, changes, &vendors)
    }

    fn pack(&mut self, fix: &Fix, project: ProjectId) -> ProjectAnswers {
        let of_absent = self.of_absent(fix, project);
        let absent_fixes: Vec<_> = absent_fixes(fix.archive(), fix, project)
            .map(|version| self.name(version))
            .collect();
        let has_more = !of_absent.is_empty() || !absent_fixes.is_empty();
        ProjectAnswers {
            slug: self.name(self.urls.project_slug(project)),
            of_releases: self.of_releases(fix, project),
            of_absent: has_more.then_some(of_absent),
            absent_fixes,
        }
    }

    fn of_releases(&mut self, fix: &Fix, project: ProjectId) -> Vec<Verdict> {
        let map = fix.map(project).expect("each of its projects has a map");
        let runs = by_version(fix.archive(), map, |release, status| {
            let sentences = words::sentences(self.words, fix, release);
            self.verdict(status.answer, &sentences, slots(fix, release))
        });
        let with_start = |(start, mut verdict): (_, Verdict)| {
            verdict.insert(0, self.name(start));
            verdict
        };
        runs.into_iter().map(with_start).collect()
    }

    fn of_absent(&mut self, fix: &Fix, project: ProjectId) -> Vec<(SmallVec<[u64; 4]>, Verdict)> {
        let mut runs: Vec<(_, Verdict)> = Vec::new();
        for start in fix.places(project) {
            let verdict = fix.status_by_place(project, &start).map(|status| {
                let sentences = words::own_sentences(self.words, fix, project, &start, status);
                self.verdict(status.answer, &sentences, Vec::new())
            });
            let verdict = verdict.unwrap_or_default();
            if runs.last().map_or(&[][..], |(_, last)| last) != &verdict[..] {
                runs.push((start.numbers().into(), verdict));
            }
        }
        runs
    }

    /// Each sentence about a bundled version has no value for that version, and takes the next of the `slots`.
    fn verdict(&mut self, answer: Answer, sentences: &Sentences, slots: Vec<usize>) -> Verdict {
        let mut slots = slots.into_iter().map(|slot| -1 - slot as i32);
        let mut verdict = smallvec![answer as i32];
        for sentence in sentences {
            let words = self.words;
            verdict.push(words.number_of_reason(sentence.key) as i32);
            for name in words
                .pieces(sentence.key, None)
                .filter_map(Piece::placeholder)
            {
                match sentence.values.iter().find(|it| it.0 == name) {
                    Some((_, value)) => verdict.push(self.name(value)),
                    None => verdict.extend(slots.next()),
                }
            }
        }
        verdict
    }

    fn name(&mut self, text: &str) -> NameId {
        if let Some(&id) = self.name_ids.get(text) {
            return id;
        }
        let id = self.shard.names.len() as NameId;
        self.shard.names.push(text.into());
        self.name_ids.insert(text.into(), id);
        id
    }
}

fn absent_fixes<'a>(
    archive: &'a Archive,
    fix: &Fix<'a>,
    project: ProjectId,
) -> impl Iterator<Item = &'a str> {
    let declared = fix.ranges(project).into_iter().flat_map(|it| &it.fixed);
    let absent = declared.filter(move |version| archive.catalog.lacks(project, version));
    absent.map(|version| version.as_str())
}
