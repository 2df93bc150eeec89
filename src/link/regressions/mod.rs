//! Gathers the regressions that changes fix and the known issues that releases or settings list, with what begins and
//! what ends each. `answer::regressions` turns that into ranges.

mod known_issues;

use foldhash::HashMap;

use super::{
    Backports, Catalog, ChangeId, Changes, IssueId, Issues, ProjectId, RegressionId, ReleaseId,
    Table, Trackers,
};
use crate::model::diagnostic::Diagnostic;
use crate::model::forest;
use crate::model::history::GitChange;
use crate::model::notes::{Cause, Few};
use crate::model::reference::Reference;
use crate::model::version::Version;

pub struct Regressions {
    pub all: Table<RegressionId, Regression>,
    of_projects: Table<ProjectId, Vec<RegressionId>>,
}

pub struct Regression {
    pub project: ProjectId,
    pub text: String,
    pub told_in: ToldIn,
    /// The releases that are said to have brought it, in order.
    pub introduced_in: Vec<ReleaseId>,
    pub blamed: Vec<Work>,
    /// The releases that have it among their known issues, in order.
    pub listed_in: Vec<ReleaseId>,
    /// It ends where a release has all of these.
    pub fixes: Vec<Work>,
    /// It ends at each of these too.
    pub fixed_in: Vec<ReleaseId>,
}

/// Where a reader can see more of a regression.
#[derive(Clone, Copy)]
pub enum ToldIn {
    /// The change that fixes it.
    Change(ChangeId),
    /// A list of known issues, under the heading that has this place among the release's blocks.
    Notes(ReleaseId, Option<usize>),
    Settings,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Work {
    Issue(IssueId),
    /// The forms of one change.
    Changes(Few<ChangeId>),
    /// A pull request that the imported history has, and no note lists.
    InGit(GitChange),
}

/// The tables that regressions are gathered from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub catalog: &'a Catalog,
    pub changes: &'a Changes,
    pub issues: &'a Issues,
    pub trackers: &'a Trackers,
    pub backports: &'a Backports,
}

pub fn regressions(sources: Sources, diagnostics: &mut Vec<Diagnostic>) -> Regressions {
    let mut all = sources.fixed_by_changes();
    for project in sources.catalog.projects.ids() {
        all.extend(sources.known_issues_of_notes(project));
    }
    all.extend(sources.known_issues_of_settings(diagnostics));
    let all: Table<RegressionId, _> = all.into();
    let mut of_projects = Table::filled(Vec::new(), sources.catalog.projects.len());
    for (id, regression) in all.iter() {
        of_projects[regression.project].push(id);
    }
    Regressions { all, of_projects }
}

impl Regressions {
    pub fn of_project(&self, project: ProjectId) -> &[RegressionId] {
        &self.of_projects[project]
    }
}

impl Regression {
    fn new(project: ProjectId, text: &str, told_in: ToldIn) -> Self {
        Self {
            project,
            text: text.to_owned(),
            told_in,
            introduced_in: Vec::new(),
            blamed: Vec::new(),
            listed_in: Vec::new(),
            fixes: Vec::new(),
            fixed_in: Vec::new(),
        }
    }

    pub fn is_known_issue(&self) -> bool {
        !matches!(self.told_in, ToldIn::Change(_))
    }
}

impl Sources<'_> {
    /// A fix, its backports and the changes in the same words tell of one regression.
    fn fixed_by_changes(self) -> Vec<Regression> {
        let mut links = Vec::new();
        let mut by_text = HashMap::default();
        for (id, change) in self.changes.all.iter() {
            if !change.wording.details().causes.is_empty() {
                let first = *by_text
                    .entry((change.project, &change.wording.text))
                    .or_insert(id);
                links.push((id, first));
                links.extend(self.backports.family(id).next().map(|it| (id, it)));
            }
        }
        let of_group = |mut fixes: Vec<ChangeId>| {
            fixes.sort_unstable();
            let tells_it =
                |id: &&ChangeId| !self.changes.all[**id].wording.details().causes.is_empty();
            let told_in = *fixes.iter().find(tells_it)?;
            let first = &self.changes.all[told_in];
            let mut regression = Regression::new(
                first.project,
                first.wording.first_line(),
                ToldIn::Change(told_in),
            );
            fixes.retain(|&id| self.changes.all[id].project == first.project);
            for change in fixes.iter().map(|&id| &self.changes.all[id]) {
                self.add_causes(
                    &mut regression,
                    &change.wording.details().causes,
                    change.worded_in.release,
                );
            }
            regression.fixes.push(Work::Changes(fixes.into()));
            Some(regression)
        };
        forest::joined(&links)
            .into_iter()
            .filter_map(of_group)
            .collect()
    }

    /// `release` is the one whose notes name them. A cause comes no later than that.
    fn add_causes(self, regression: &mut Regression, causes: &[Cause], release: ReleaseId) {
        let project = regression.project;
        for cause in causes {
            match cause {
                Cause::Version { product, version } if self.is_called(project, product) => {
                    let start = self.first_of(project, version);
                    regression
                        .introduced_in
                        .extend(start.filter(|&it| it <= release));
                }
                Cause::Version { .. } => {}
                Cause::Work(reference) => regression.blamed.extend(self.work(reference, release)),
            }
        }
        regression.introduced_in.sort_unstable();
        regression.introduced_in.dedup();
        regression.blamed.sort_unstable();
        regression.blamed.dedup();
    }

    /// "A regression in Python 3.3" names no release of the project.
    fn is_called(self, project: ProjectId, product: &str) -> bool {
        let project = &self.catalog.projects[project];
        let repository = project.repository.as_ref().map(|it| it.name());
        let names = [&project.name, &project.title].map(|it| it.rsplit(['/', ' ']).next());
        let mut names = names.into_iter().chain([repository]).flatten();
        product.is_empty() || names.any(|name| name.eq_ignore_ascii_case(product))
    }

    /// The release of a version. Where the archive lacks it, the next one of its stream has what it brought.
    fn first_of(self, project: ProjectId, version: &Version) -> Option<ReleaseId> {
        let own = &self.catalog.projects[project];
        let version = version.read_in(own.numbering);
        let version_of = |id: ReleaseId| &self.catalog.releases[id].version;
        let at = own
            .releases
            .partition_point(|&id| version_of(id).precedence(&version).is_lt());
        let next = own.releases.get(at).copied();
        next.filter(|&id| version_of(id).series() == version.series())
    }

    /// What a key in the notes of a release stands for, in that release's project.
    fn work(self, reference: &Reference, release: ReleaseId) -> Option<Work> {
        let release = &self.catalog.releases[release];
        let reference = match reference {
            Reference::Forge(item) => Reference::Forge(item.or_in(release.repository.as_ref())),
            other => self.trackers.without_main_host(other).into_owned(),
        };
        if let Reference::Forge(item) = &reference {
            let mut changes = Few::from_slice(self.changes.of_pull_request(item));
            changes.retain(|&mut id| self.changes.all[id].project == release.project);
            if !changes.is_empty() {
                return Some(Work::Changes(changes));
            }
            let project = &self.catalog.projects[release.project];
            let git_change = GitChange::PullRequest(item.number);
            let mut history = project.history.iter();
            if item.repository == project.repository && history.any(|it| it.knows(git_change)) {
                return Some(Work::InGit(git_change));
            }
        }
        self.issues.find(&reference).map(Work::Issue)
    }
}
