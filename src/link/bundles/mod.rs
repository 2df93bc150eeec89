//! Links what each release bundles to the projects of the site, in both directions.

mod names;
mod slots;
mod stated;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::names::Names;
pub use self::slots::Slot;
use self::slots::Slots;
use super::{BundledVersionId, Catalog, Lineage, ProjectId, ReleaseId, Table};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Bundled;
use crate::model::version::Version;

pub struct Bundles {
    pub versions: Table<BundledVersionId, BundledVersion>,
    pub slots: Slots,
    of_releases: Table<ReleaseId, Vec<Bundle>>,
    /// The releases that bundle each release themselves.
    carriers: HashMap<ReleaseId, Vec<ReleaseId>>,
    /// Through any chain, nearest first. A project is never its own.
    upstreams: Table<ProjectId, Vec<ProjectId>>,
    vendors: Table<ProjectId, Vec<ProjectId>>,
}

pub struct Bundle {
    pub stated: Arc<Bundled>,
    /// `None` unless its name is that of another project.
    pub shipped: Option<BundledVersionId>,
}

/// A version of one project, as another ships it.
pub struct BundledVersion {
    pub project: ProjectId,
    /// Without the vendor's build.
    pub version: Version,
    /// `None` where the archive lacks it.
    pub release: Option<ReleaseId>,
    /// That release, or else the last one of its stream before it.
    pub nearest: Option<ReleaseId>,
    /// Whether the version names only a stream, as 1.28 does where releases are called 1.28.0.
    pub is_only_a_stream: bool,
}

pub fn bundles(catalog: &Catalog, lineage: &Lineage, diagnostics: &mut Vec<Diagnostic>) -> Bundles {
    let names = Names::of(catalog);
    diagnostics.extend(
        catalog
            .projects
            .rows()
            .iter()
            .flat_map(|it| names.unknown_projects(it)),
    );
    let mut versions = Versions::default();
    let mut of_releases = Table::default();
    let mut carriers: HashMap<_, Vec<_>> = HashMap::default();
    let mut links = Vec::new();
    for (id, stated) in stated::stated(catalog, lineage, diagnostics).iter() {
        let vendor = catalog.releases[id].project;
        let mut bundles = Vec::new();
        for one in stated {
            let upstream = names
                .project_of(one, &catalog.projects[vendor])
                .filter(|&it| it != vendor);
            let shipped = upstream
                .and_then(|project| versions.intern(project, &one.bundled.version, catalog));
            if let Some(shipped) = shipped.map(|id| &versions.all[id]) {
                links.push((vendor, shipped.project));
                if let Some(shipped) = shipped.release {
                    carriers.entry(shipped).or_default().push(id);
                }
            }
            bundles.push(Bundle {
                stated: Arc::clone(&one.bundled),
                shipped,
            });
        }
        of_releases.push(bundles);
    }
    links.sort_unstable();
    links.dedup();
    let reversed: Vec<_> = links
        .iter()
        .map(|&(vendor, upstream)| (upstream, vendor))
        .collect();
    Bundles {
        slots: Slots::of(catalog, &of_releases, &versions.all),
        versions: versions.all,
        of_releases,
        carriers,
        upstreams: closure(&links, catalog),
        vendors: closure(&reversed, catalog),
    }
}

/// Each version of a project is there once, whatever the builds of it are called.
#[derive(Default)]
struct Versions {
    all: Table<BundledVersionId, BundledVersion>,
    by_text: HashMap<(ProjectId, String), Option<BundledVersionId>>,
    by_version: BTreeMap<(ProjectId, Version), BundledVersionId>,
}

impl Versions {
    fn intern(
        &mut self,
        project: ProjectId,
        written: &str,
        catalog: &Catalog,
    ) -> Option<BundledVersionId> {
        let known = self.by_text.entry((project, written.to_owned()));
        *known.or_insert_with(|| {
            let shipped = BundledVersion::of(project, written, catalog)?;
            let same = self.by_version.entry((project, shipped.version.clone()));
            Some(*same.or_insert_with(|| self.all.push(shipped)))
        })
    }
}

impl BundledVersion {
    fn of(project: ProjectId, written: &str, catalog: &Catalog) -> Option<Self> {
        let numbering = catalog.projects[project].numbering;
        let mut version =
            Version::parse_in(written, numbering).filter(|it| !it.is_pseudo_version())?;
        let find = |version: &Version| catalog.release_or_only_build(project, version);
        if find(&version).is_none()
            && let Some(upstream) = version.upstream_of_build()
        {
            version = upstream;
        }
        let releases = &catalog.projects[project].releases;
        let is_in_stream =
            |id: &ReleaseId| catalog.releases[*id].version.series() == version.series();
        let is_only_a_stream = version.as_str() == version.stream()
            && releases
                .iter()
                .filter(|id| is_in_stream(id))
                .all(|&id| catalog.releases[id].version != version)
            && releases
                .iter()
                .any(|&id| catalog.releases[id].version.numbers().len() > version.numbers().len());
        let found = find(&version);
        Some(Self {
            project,
            release: found.filter(|_| !is_only_a_stream),
            nearest: found.or(catalog.earlier_in_stream(project, &version)),
            is_only_a_stream,
            version,
        })
    }
}

/// For each project, those that the links lead to from it.
fn closure(
    links: &[(ProjectId, ProjectId)],
    catalog: &Catalog,
) -> Table<ProjectId, Vec<ProjectId>> {
    let mut direct = Table::filled(Vec::new(), catalog.projects.len());
    for &(from, to) in links {
        direct[from].push(to);
    }
    catalog
        .projects
        .ids()
        .map(|id| nearest_first(id, |project| direct[project].clone()))
        .collect()
}

/// All that `next` leads to from `start`, each once and without `start`, so that a loop ends.
fn nearest_first<T: Copy + Eq + std::hash::Hash>(start: T, next: impl Fn(T) -> Vec<T>) -> Vec<T> {
    let mut found = vec![start];
    let mut seen = HashSet::from_iter([start]);
    let mut at = 0;
    while let Some(&current) = found.get(at) {
        found.extend(next(current).into_iter().filter(|&it| seen.insert(it)));
        at += 1;
    }
    found.split_off(1)
}

impl Bundles {
    pub fn of(&self, release: ReleaseId) -> &[Bundle] {
        &self.of_releases[release]
    }

    pub fn stated(&self, release: ReleaseId) -> impl DoubleEndedIterator<Item = &Bundled> {
        self.of(release).iter().map(|bundle| &*bundle.stated)
    }

    /// Those that the release bundles itself.
    pub fn versions_in(&self, release: ReleaseId) -> impl Iterator<Item = BundledVersionId> {
        self.of(release).iter().filter_map(|bundle| bundle.shipped)
    }

    /// One version for each project inside the release, through any chain: the nearest.
    pub fn inside(&self, release: ReleaseId, catalog: &Catalog) -> Vec<BundledVersionId> {
        let mut seen = HashSet::from_iter([catalog.releases[release].project]);
        let mut is_new = |shipped: &BundledVersionId| seen.insert(self.versions[*shipped].project);
        let mut found: Vec<_> = self.versions_in(release).filter(&mut is_new).collect();
        let mut at = 0;
        while let Some(&shipped) = found.get(at) {
            if let Some(inner) = self.versions[shipped].release {
                found.extend(self.versions_in(inner).filter(&mut is_new));
            }
            at += 1;
        }
        found
    }

    /// The releases of other projects that have this one inside, through any chain. In order.
    pub fn shipped_in(&self, release: ReleaseId, catalog: &Catalog) -> Vec<ReleaseId> {
        let mut found = nearest_first(release, |id| {
            self.carriers.get(&id).cloned().unwrap_or_default()
        });
        found.retain(|&id| catalog.releases[id].project != catalog.releases[release].project);
        found.sort_unstable();
        found
    }

    pub fn upstreams(&self, project: ProjectId) -> &[ProjectId] {
        &self.upstreams[project]
    }

    pub fn vendors(&self, project: ProjectId) -> &[ProjectId] {
        &self.vendors[project]
    }
}
