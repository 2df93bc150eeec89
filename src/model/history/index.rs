//! Answers questions about a record: what a tag holds, and what differs between two.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{GitChange, Hash, Merge, Pending, Record, State, Tag, Untagged, text};
use crate::model::date::Date;
use crate::model::diagnostic::Result;
use crate::model::forest;
use crate::model::reference::{ForgeItem, Reference, Repository};

/// A tag is named by its place in `tags`.
#[derive(Debug)]
pub struct History {
    pub repository: Option<Repository>,
    pub tags: Vec<Tag>,
    pub untagged: Vec<Untagged>,
    pub pending: Pending,
    /// In the forest of bases.
    descents: Vec<Range<u32>>,
    /// The tags at which a state changes. A later one for the same tag outranks an earlier one.
    turns: HashMap<GitChange, SmallVec<[(usize, State); 2]>>,
    /// The tag and the place in it of each merge of a git change.
    merges: HashMap<GitChange, SmallVec<[(usize, usize); 1]>>,
    copies: HashMap<GitChange, Vec<GitChange>>,
    /// The git changes that say they fix each advisory or issue.
    fixes: HashMap<Reference, BTreeSet<GitChange>>,
    /// In the order of the hashes.
    commits: Vec<(Hash, GitChange)>,
}

/// How the state of a git change differs between two tags.
pub struct Shift {
    pub git_change: GitChange,
    pub before: State,
    pub after: State,
}

impl History {
    pub fn parse(text: &str) -> Result<Self> {
        let Record {
            repository,
            tags,
            untagged,
            pending,
        } = text::parse(text)?;
        let forest_of = |parent: fn(&Tag) -> Option<usize>| {
            forest::descents(&tags.iter().map(parent).collect::<Vec<_>>())
        };
        let descents = forest_of(|tag| tag.base);
        if descents
            .iter()
            .chain(&forest_of(|tag| tag.follows))
            .any(Range::is_empty)
        {
            return Err(text::damaged("the predecessors of its tags form a loop").on_line(1));
        }
        let mut history = Self {
            repository,
            tags: Vec::new(),
            untagged,
            pending,
            descents,
            turns: HashMap::default(),
            merges: HashMap::default(),
            copies: HashMap::default(),
            fixes: HashMap::default(),
            commits: Vec::new(),
        };
        for (at, tag) in tags.iter().enumerate() {
            history.add(at, tag);
        }
        history.commits.sort_unstable();
        Ok(Self { tags, ..history })
    }

    fn add(&mut self, at: usize, tag: &Tag) {
        for (git_change, state) in turns_of(tag) {
            self.turns.entry(git_change).or_default().push((at, state));
        }
        for (place, merge) in tag.merges.iter().enumerate() {
            self.merges
                .entry(merge.git_change)
                .or_default()
                .push((at, place));
            self.commits
                .extend(hashes_of(merge).map(|hash| (hash, merge.git_change)));
            for key in &merge.fixes {
                self.fixes
                    .entry(key.clone())
                    .or_default()
                    .insert(merge.git_change);
            }
            if let Some(original) = merge.original {
                self.copies
                    .entry(original)
                    .or_default()
                    .push(merge.git_change);
            }
        }
    }

    /// The git changes that say they fix a key. `own` is the repository that a bare number is in.
    pub fn fixes_of(&self, key: &Reference, own: Option<&Repository>) -> Vec<GitChange> {
        let found = spellings(key, own).filter_map(|it| self.fixes.get(&it));
        found.flatten().copied().collect()
    }

    pub fn has_pending_fix(&self, key: &Reference, own: Option<&Repository>) -> bool {
        spellings(key, own).any(|it| self.pending.fixes.contains(&it))
    }

    /// Whether it was merged after the last tag.
    pub fn is_pending(&self, git_change: GitChange) -> bool {
        self.pending.merges.contains(&git_change) && !self.turns.contains_key(&git_change)
    }

    /// Whether it is in a tag, or was merged after the last.
    pub fn knows(&self, git_change: GitChange) -> bool {
        self.turns.contains_key(&git_change) || self.pending.merges.contains(&git_change)
    }

    pub fn state(&self, tag: usize, git_change: GitChange) -> State {
        let turns = self.turns.get(&git_change).into_iter().flatten();
        let inherited = turns.filter(|(turn, _)| self.builds_on(tag, *turn));
        let nearest = inherited.max_by_key(|(turn, _)| self.descents[*turn].start);
        nearest.map_or(State::Absent, |&(_, state)| state)
    }

    /// Whether the tag, or one that it follows from, may revert the git change.
    pub fn doubts(&self, tag: usize, git_change: GitChange) -> bool {
        self.ancestry(tag)
            .any(|at| self.tags[at].doubts.contains(&git_change))
    }

    /// In the order of the git changes. With no `from`, all that `to` has.
    pub fn shifts(&self, from: Option<usize>, to: usize) -> Vec<Shift> {
        let bases = |tag: Option<usize>| std::iter::successors(tag, |&at| self.tags[at].base);
        let left = bases(from).take_while(|&at| !self.builds_on(to, at));
        let gained =
            bases(Some(to)).take_while(|&at| from.is_none_or(|from| !self.builds_on(from, at)));
        let git_changes: BTreeSet<_> = left
            .chain(gained)
            .flat_map(|at| turns_of(&self.tags[at]))
            .map(|(git_change, _)| git_change)
            .collect();
        let shifts = git_changes.into_iter().map(|git_change| Shift {
            git_change,
            before: from.map_or(State::Absent, |from| self.state(from, git_change)),
            after: self.state(to, git_change),
        });
        shifts.filter(|shift| shift.before != shift.after).collect()
    }

    /// The tag, the one that it follows, and so on.
    pub fn ancestry(&self, tag: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(tag), |&at| self.tags[at].follows)
    }

    /// The merges that a tag has and the one that it follows does not.
    pub fn new_merges(&self, tag: usize) -> Vec<&Merge> {
        let shifts = self.shifts(self.tags[tag].follows, tag).into_iter();
        let arrivals = shifts.filter(|it| {
            it.after == State::Merged || (it.before, it.after) == (State::Absent, State::Reverted)
        });
        let own_merge = |shift: Shift| {
            let &(at, place) = self
                .merges
                .get(&shift.git_change)?
                .iter()
                .rfind(|(at, _)| self.builds_on(tag, *at))?;
            Some(&self.tags[at].merges[place])
        };
        arrivals.filter_map(own_merge).collect()
    }

    /// A pull request has one for each branch that has a commit with its number.
    pub fn merges_of(&self, git_change: GitChange) -> impl Iterator<Item = &Merge> {
        let places = self.merges.get(&git_change).into_iter().flatten();
        places.map(|&(tag, place)| &self.tags[tag].merges[place])
    }

    /// That of the first tag to merge it.
    pub fn date_of(&self, git_change: GitChange) -> Option<Date> {
        self.merges
            .get(&git_change)?
            .iter()
            .filter_map(|&(tag, _)| self.tags[tag].date)
            .min()
    }

    pub fn original(&self, git_change: GitChange) -> Option<GitChange> {
        self.merges_of(git_change).find_map(|merge| merge.original)
    }

    /// The first original of a git change, and then every copy of that.
    pub fn family(&self, git_change: GitChange) -> Vec<GitChange> {
        let mut line = vec![git_change];
        while let Some(original) = self.original(line[line.len() - 1])
            && !line.contains(&original)
        {
            line.push(original);
        }
        let mut family = line.split_off(line.len() - 1);
        let mut seen = BTreeSet::from([family[0]]);
        let mut done = 0;
        while let Some(member) = family.get(done) {
            let copies = self.copies.get(member).into_iter().flatten();
            family.extend(copies.filter(|&&copy| seen.insert(copy)));
            done += 1;
        }
        family
    }

    /// Every commit of a git change.
    pub fn hashes(&self, git_change: GitChange) -> impl Iterator<Item = Hash> {
        self.merges_of(git_change).flat_map(hashes_of)
    }

    /// The one git change with a commit whose hash begins so.
    pub fn git_change_of_commit(&self, hex: &str) -> Option<GitChange> {
        Hash::only_in(Hash::span(hex)?, &self.commits)
    }

    fn builds_on(&self, tag: usize, base: usize) -> bool {
        self.descents[base].contains(&self.descents[tag].start)
    }
}

/// A message may write an issue of its own repository in full, or as a bare number.
fn spellings(key: &Reference, own: Option<&Repository>) -> impl Iterator<Item = Reference> {
    let bare = match key {
        Reference::Forge(item)
            if own.is_some() && item.repository.as_ref() == own && !item.is_merge_request =>
        {
            Some(Reference::Forge(ForgeItem::bare(item.number)))
        }
        _ => None,
    };
    [key.clone()].into_iter().chain(bare)
}

fn turns_of(tag: &Tag) -> impl Iterator<Item = (GitChange, State)> {
    let merged = tag
        .merges
        .iter()
        .map(|merge| (merge.git_change, State::Merged));
    let lists = [
        (&tag.copied, State::Copied),
        (&tag.reverted, State::Reverted),
        (&tag.lacks, State::Absent),
    ];
    merged.chain(lists.into_iter().flat_map(|(git_changes, state)| {
        git_changes
            .iter()
            .map(move |&git_change| (git_change, state))
    }))
}

fn hashes_of(merge: &Merge) -> impl Iterator<Item = Hash> {
    let own = match merge.git_change {
        GitChange::Commit(hash) => Some(hash),
        GitChange::PullRequest(_) => None,
    };
    own.into_iter().chain(merge.commits.iter().copied())
}
