//! "Where is it fixed?": for each stream, the first release that has a change or an issue's fix.

use super::{Appearance, Archive, ChangeId, IssueId, ReleaseId, StreamId};

/// How one stream stands with a change or an issue.
#[derive(Clone, Debug)]
pub struct Standing {
    pub stream: StreamId,
    /// The first release of the stream that has it, and one that shipped if there is any.
    pub release: ReleaseId,
    /// The first final release that has it, when the stream lists it first in a pre-release.
    pub first_final: Option<ReleaseId>,
    pub basis: Basis,
    /// The releases in which it was reverted, restored, reverted again, and so on.
    pub turns: Vec<ReleaseId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A release of the stream lists this change, there.
    Listed(ChangeId, Appearance),
    /// The stream has it through the predecessors of its releases.
    Inherited,
    /// The notes name the issue, but not as something that they fix.
    Mentioned,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Listed(..) => "listed",
            Self::Inherited => "inherited",
            Self::Mentioned => "mentioned",
        }
    }
}

impl Archive {
    /// What a reader must know before taking a standing for a shipped fix.
    pub fn caveat(&self, standing: &Standing) -> Option<String> {
        let turns = standing
            .turns
            .iter()
            .zip(["reverted", "restored"].iter().cycle());
        let turns: Vec<_> = turns
            .map(|(&release, turn)| format!("{turn} in {}", self[release].version))
            .collect();
        match self[standing.release].status() {
            _ if standing.basis == Basis::Mentioned => Some("only mentioned".into()),
            Some(status) => Some(status.into()),
            None => (!turns.is_empty()).then(|| turns.join(", ")),
        }
    }

    /// The changes that address an issue, with their originals and backports.
    pub fn fixes(&self, issue: IssueId) -> Vec<ChangeId> {
        let own = self[issue]
            .changes
            .iter()
            .copied()
            .filter(|&change| !self.only_undoes(change, issue));
        let mut fixes: Vec<_> = own.flat_map(|change| self.family(change)).collect();
        fixes.sort_unstable();
        fixes.dedup();
        fixes
    }

    /// A revert quotes the key of the change that it undoes, and is no fix for that key.
    fn only_undoes(&self, change: ChangeId, issue: IssueId) -> bool {
        let quotes = self[change]
            .entry
            .title
            .reverts
            .as_ref()
            .is_some_and(|it| it.quoted.contains(self[issue].label.as_str()));
        quotes
            || self[change]
                .reverts
                .is_some_and(|target| self[target].issues.contains(&issue))
    }

    /// Oldest stream first, project by project.
    pub fn standings_of_issue(&self, issue: IssueId) -> Vec<Standing> {
        let fixes = self.fixes(issue);
        let mut standings = self.standings(&fixes);
        let others = self[issue]
            .changes
            .iter()
            .filter(|change| fixes.binary_search(change).is_err());
        let mut mentions: Vec<_> = others
            .map(|&change| self[change].first_release())
            .chain(self[issue].mentions.iter().copied())
            .collect();
        mentions.sort_unstable();
        for release in mentions {
            let Some(stream) = self[release].stream else {
                continue;
            };
            if let Err(at) = standings.binary_search_by_key(&stream, |standing| standing.stream) {
                standings.insert(
                    at,
                    Standing {
                        stream,
                        release,
                        first_final: None,
                        basis: Basis::Mentioned,
                        turns: Vec::new(),
                    },
                );
            }
        }
        standings
    }

    pub fn standings_of_change(&self, change: ChangeId) -> Vec<Standing> {
        self.standings(&self.family(change).collect::<Vec<_>>())
    }

    fn standings(&self, changes: &[ChangeId]) -> Vec<Standing> {
        // A release that lists what its predecessor had takes no credit for it.
        let is_news = |&(change, at): &(ChangeId, Appearance)| {
            at == self[change].appearances[0]
                || self[at.release]
                    .parent
                    .is_none_or(|it| !self.contains(it, change))
        };
        let mut sources: Vec<_> = changes
            .iter()
            .flat_map(|&change| self[change].appearances.iter().map(move |&at| (change, at)))
            .filter(is_news)
            .collect();
        sources.sort_by_key(|(_, at)| at.release);
        sources.dedup_by_key(|(_, at)| at.release);
        let is_ever_reverted = changes
            .iter()
            .any(|&change| !self[change].reverted_by.is_empty());
        let revertible = if is_ever_reverted { changes } else { &[] };
        let mut standings = Vec::new();
        for sources in
            sources.chunk_by(|a, b| self[a.1.release].project == self[b.1.release].project)
        {
            let Some(oldest) = self[sources[0].1.release].stream else {
                continue;
            };
            let streams = &self[self[oldest].project].streams;
            let later = &streams[streams.partition_point(|&stream| stream < oldest)..];
            standings.extend(
                later
                    .iter()
                    .filter_map(|&stream| self.standing(stream, revertible, sources)),
            );
        }
        standings
    }

    /// `revertible` holds the changes if any of them is ever reverted, and is empty otherwise.
    fn standing(
        &self,
        stream: StreamId,
        revertible: &[ChangeId],
        sources: &[(ChangeId, Appearance)],
    ) -> Option<Standing> {
        let has = |&release: &ReleaseId| {
            sources
                .iter()
                .any(|(_, at)| self.descends(release, at.release))
        };
        let own = || {
            sources
                .iter()
                .filter(|(_, at)| self[at.release].stream == Some(stream))
        };
        let inherited = || {
            self[stream]
                .entrances
                .iter()
                .copied()
                .find(|&id| self[id].parent.as_ref().is_some_and(has))
        };
        // A replay passes a change on like any listing, but is credited only where nothing else shows it.
        let listed = own()
            .find(|&&(change, at)| at == self[change].appearances[0] || !self.line(at).is_replay)
            .or_else(|| own().next().filter(|_| inherited().is_none()));
        let first = listed.map(|(_, at)| at.release).or_else(inherited)?;
        let releases = &self[stream].releases;
        let onwards = || {
            releases[first.index() - releases[0].index()..]
                .iter()
                .copied()
                .filter(|&id| self[id].is_shipped())
                .filter(has)
        };
        let release = onwards().next().unwrap_or(first);

        let is_in_force = |release: ReleaseId| {
            revertible.is_empty() || revertible.iter().any(|&it| self.is_in_force(release, it))
        };
        let mut turns = Vec::new();
        for id in onwards().take_while(|_| !revertible.is_empty()) {
            if is_in_force(id) != (turns.len() % 2 == 0) {
                turns.push(id);
            }
        }
        // What was reverted before the stream began was never in it.
        let release = match (listed, &turns[..]) {
            (None, [only]) if *only == release => return None,
            (None, [first, ..]) if *first == release => turns.drain(..2).next_back()?,
            _ => release,
        };
        let first_final = (listed.is_some() && self[release].is_prerelease())
            .then(|| {
                onwards().find(|&id| id > release && !self[id].is_prerelease() && is_in_force(id))
            })
            .flatten();
        Some(Standing {
            stream,
            release,
            first_final,
            basis: listed.map_or(Basis::Inherited, |&(change, at)| Basis::Listed(change, at)),
            turns,
        })
    }
}
