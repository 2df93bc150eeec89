//! A fix with its status maps. This is the one place where an answer is worked out: all else only reads the maps.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::issue::only_undoes;
use super::sources::{Layer, bundled, commits, declared, git, notes, overlay, superseded};
use super::sub_fixes::{self, SubFix};
use super::{Answer, Course, Reason, Status, StatusMap, regressions};
use crate::link::{Archive, ChangeId, IssueId, ProjectId, Ranges, ReleaseId, Table};
use crate::model::history::GitChange;
use crate::model::reference::Reference;

/// The site follows a fix that is no advisory into this many of the projects that ship it, nearest first.
pub const MAX_SHOWN_VENDORS: usize = 20;

/// The archive, with the status maps of its issues. Each is worked out once, when it is first asked for.
pub struct Answers {
    archive: Arc<Archive>,
    issues: Table<IssueId, OnceLock<Vec<InProject>>>,
    regressions: Table<ProjectId, OnceLock<Vec<Course>>>,
}

#[derive(Clone)]
pub struct Fix<'a> {
    pub answers: &'a Answers,
    pub issue: Option<IssueId>,
    /// In the order of the projects.
    projects: Cow<'a, [InProject]>,
}

#[derive(Clone)]
struct InProject {
    project: ProjectId,
    sub_fixes: Vec<SubFix>,
    /// Whether the project has evidence of its own, and does not only ship one that has.
    is_source: bool,
    /// Whether it ships one that has.
    is_vendor: bool,
    map: StatusMap,
}

impl Answers {
    pub fn new(archive: Arc<Archive>) -> Self {
        let issues = Table::filled(OnceLock::new(), archive.issues.all.len());
        let regressions = archive
            .catalog
            .projects
            .ids()
            .map(|_| OnceLock::new())
            .collect();
        Self {
            archive,
            issues,
            regressions,
        }
    }

    /// The regressions and known issues of a project, the newest first.
    pub fn regressions(&self, project: ProjectId) -> &[Course] {
        self.regressions[project].get_or_init(|| regressions::courses(self, project))
    }

    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// The issue in the projects that name it, and in those that the site shows to ship them.
    pub fn issue(&self, issue: IssueId) -> Fix<'_> {
        let projects = self.issues[issue].get_or_init(|| {
            let archive = self.archive();
            let is_advisory = archive[issue].reference.is_advisory();
            let limit = if is_advisory {
                usize::MAX
            } else {
                MAX_SHOWN_VENDORS
            };
            let of_project = |&id| archive.bundles.vendors(id).iter().take(limit).copied();
            let vendors: Vec<_> = archive[issue]
                .projects
                .iter()
                .flat_map(of_project)
                .collect();
            Fix::of_issue(self, issue, &vendors).projects.into_owned()
        });
        Fix {
            answers: self,
            issue: Some(issue),
            projects: projects.into(),
        }
    }
}

impl<'a> Fix<'a> {
    /// `vendors` are the projects into which it is followed, each of which needs those on the way to it.
    pub fn of_issue(answers: &'a Answers, issue: IssueId, vendors: &[ProjectId]) -> Self {
        let archive = answers.archive();
        let mut changes = archive[issue].changes.to_vec();
        changes.retain(|&change| !only_undoes(archive, change, issue));
        changes.sort_unstable();
        let own = |&project: &ProjectId| {
            let changes = in_project(&changes, project, |id| archive[id].project);
            let sub_fixes = sub_fixes::of_issue(archive, issue, &changes);
            (
                project,
                own_layer_of_issue(archive, issue, project, &sub_fixes),
                sub_fixes,
            )
        };
        Self::new(
            answers,
            Some(issue),
            archive[issue].projects.iter().map(own),
            vendors,
        )
    }

    pub fn of_change(answers: &'a Answers, change: ChangeId, vendors: &[ProjectId]) -> Self {
        Self::of_changes(answers, &[change], vendors)
    }

    /// The changes of one pull request or commit, all in one project.
    pub fn of_changes(answers: &'a Answers, changes: &[ChangeId], vendors: &[ProjectId]) -> Self {
        let archive = answers.archive();
        let (project, sub_fix) = (archive[changes[0]].project, SubFix::of(archive, changes));
        let mut layer = notes::sub_fix(archive, &sub_fix);
        if let [change] = *changes {
            layer = superseded::by_keys(answers, change, layer);
        }
        Self::new(answers, None, [(project, layer, vec![sub_fix])], vendors)
    }

    /// A pull request or a commit that git knows and no note lists.
    pub fn of_git_change(answers: &'a Answers, project: ProjectId, git_change: GitChange) -> Self {
        let layer = git::change(answers.archive(), project, git_change);
        Self::new(answers, None, [(project, layer, Vec::new())], &[])
    }

    /// An advisory or an issue that no note names, if a commit says that it fixes it.
    pub fn of_commits(answers: &'a Answers, project: ProjectId, key: &Reference) -> Option<Self> {
        let layer = commits::layer(answers.archive(), project, [key].into_iter())?;
        Some(Self::new(
            answers,
            None,
            [(project, layer, Vec::new())],
            &[],
        ))
    }

    /// Lays what each project ships under what it says itself, upstreams first.
    fn new(
        answers: &'a Answers,
        issue: Option<IssueId>,
        own: impl IntoIterator<Item = (ProjectId, Layer, Vec<SubFix>)>,
        vendors: &[ProjectId],
    ) -> Self {
        let archive = answers.archive();
        let mut fix = Self {
            answers,
            issue,
            projects: Cow::Owned(Vec::new()),
        };
        let mut own_layers = Vec::new();
        for (project, layer, sub_fixes) in own {
            let is_source =
                layer.iter().any(|(_, status)| status.is_some()) || fix.ranges(project).is_some();
            let map = complete(&layer, Reason::OnlyMentioned);
            fix.put(InProject {
                project,
                sub_fixes,
                is_source,
                is_vendor: false,
                map,
            });
            own_layers.push((project, layer));
        }
        // Only a finished map is passed on, so that a route cannot run in a loop.
        let mut finished = HashSet::default();
        for vendor in upstreams_first(archive, fix.sources().collect(), vendors) {
            let bundled = bundled::upstreams(&fix, vendor, &finished);
            finished.insert(vendor);
            let Some(bundled) = bundled else {
                continue;
            };
            let own = own_layers.iter().find(|(project, _)| *project == vendor);
            let layer = own.map_or_else(|| bundled.clone(), |(_, own)| overlay(own, &bundled));
            let (sub_fixes, is_source) =
                (fix.sub_fixes(vendor).to_vec(), fix.has_own_evidence(vendor));
            let map = complete(&layer, Reason::NotBundled);
            fix.put(InProject {
                project: vendor,
                sub_fixes,
                is_source,
                is_vendor: true,
                map,
            });
        }
        fix
    }

    fn put(&mut self, row: InProject) {
        let rows = self.projects.to_mut();
        match rows.binary_search_by_key(&row.project, |it| it.project) {
            Ok(at) => rows[at] = row,
            Err(at) => {
                // The rows of every issue are kept, and most have one.
                rows.reserve_exact(1);
                rows.insert(at, row);
            }
        }
    }

    fn row(&self, project: ProjectId) -> Option<&InProject> {
        let at = self
            .projects
            .binary_search_by_key(&project, |it| it.project)
            .ok()?;
        Some(&self.projects[at])
    }

    pub fn archive(&self) -> &'a Archive {
        self.answers.archive()
    }

    /// `None` where the project neither names the fix nor ships a project that does.
    pub fn map(&self, project: ProjectId) -> Option<&StatusMap> {
        self.row(project).map(|it| &it.map)
    }

    pub fn status(&self, release: ReleaseId) -> Status {
        let map = self.map(self.archive()[release].project);
        map.map_or(Answer::Unknown.because(Reason::NotBundled), |it| {
            it.at(release)
        })
    }

    /// Those that name it, and then those that only ship it.
    pub fn projects(&self) -> Vec<ProjectId> {
        let mut projects: Vec<_> = self.projects.iter().map(|it| it.project).collect();
        let names_it = |id: &ProjectId| match self.issue {
            Some(issue) => self.archive()[issue].projects.contains(id),
            None => self.has_own_evidence(*id),
        };
        projects.sort_by_cached_key(|id| !names_it(id));
        projects
    }

    /// The projects with evidence of their own.
    pub fn sources(&self) -> impl Iterator<Item = ProjectId> {
        self.projects
            .iter()
            .filter(|it| it.is_source)
            .map(|it| it.project)
    }

    pub fn has_own_evidence(&self, project: ProjectId) -> bool {
        self.row(project).is_some_and(|it| it.is_source)
    }

    /// Whether the project has evidence, or ships one that has.
    pub fn has_evidence(&self, project: ProjectId) -> bool {
        self.row(project)
            .is_some_and(|it| it.is_source || it.is_vendor)
    }

    pub fn sub_fixes(&self, project: ProjectId) -> &[SubFix] {
        self.row(project).map_or(&[], |it| &it.sub_fixes)
    }

    pub fn ranges(&self, project: ProjectId) -> Option<&'a Ranges> {
        self.archive().ranges.of(self.issue?, project)
    }
}

/// What a project's own notes, history and advisories say of an issue.
fn own_layer_of_issue(
    archive: &Archive,
    issue: IssueId,
    project: ProjectId,
    sub_fixes: &[SubFix],
) -> Layer {
    let warnings = in_project(&archive[issue].affected, project, |id| archive[id].project);
    let layer = notes::sub_fixes(archive, project, sub_fixes);
    let mut mentions = in_project(&archive[issue].mentions, project, |id| archive[id].project);
    mentions.retain(|it| !warnings.contains(it));
    let layer = notes::with_mentions(archive, layer, &mentions);
    let layer = commits::lay_over(
        archive,
        project,
        layer,
        archive[issue].references(),
        sub_fixes.len(),
    );
    let layer = notes::with_warnings(archive, layer, &warnings);
    let Some(ranges) = archive.ranges.of(issue, project) else {
        return layer;
    };
    let declared = declared::ranges(archive, project, ranges);
    overlay(
        &declared::with_later_reverts(archive, ranges, &declared, &layer),
        &layer,
    )
}

fn in_project<T: Copy>(
    all: &[T],
    project: ProjectId,
    project_of: impl Fn(T) -> ProjectId,
) -> Vec<T> {
    all.iter()
        .copied()
        .filter(|&it| project_of(it) == project)
        .collect()
}

fn complete(layer: &Layer, silence: Reason) -> StatusMap {
    layer.map(|status| status.unwrap_or(Answer::Unknown.because(silence)))
}

/// The sources and those of `vendors` that ship them, each after all that it ships. Of projects that ship each other,
/// the one nearest to a source comes first.
fn upstreams_first(
    archive: &Archive,
    sources: Vec<ProjectId>,
    vendors: &[ProjectId],
) -> Vec<ProjectId> {
    if vendors.is_empty() {
        return Vec::new();
    }
    let mut unseen: HashSet<_> = vendors.iter().chain(&sources).copied().collect();
    let mut vendors_first = Vec::new();
    for source in sources {
        // A walk in depth. Each entry is a project with its vendors that are still to be visited.
        let visit = |project| {
            (
                project,
                archive.bundles.slots.direct_vendors(project).iter(),
            )
        };
        let mut path = Vec::from_iter(unseen.remove(&source).then(|| visit(source)));
        while let Some((project, rest)) = path.last_mut() {
            match rest.find(|vendor| unseen.remove(vendor)) {
                Some(&vendor) => path.push(visit(vendor)),
                None => {
                    vendors_first.push(*project);
                    path.pop();
                }
            }
        }
    }
    vendors_first.reverse();
    vendors_first
}
