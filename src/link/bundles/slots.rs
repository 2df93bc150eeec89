//! Follows each bundled project through the releases of a vendor, so that an answer for the upstream can be carried
//! over to the vendor without a look at every release.

use std::collections::BTreeMap;

use super::{Bundle, BundledVersion};
use crate::link::{BundledVersionId, Catalog, ProjectId, ReleaseId, SlotId, Table};

pub struct Slots {
    pub all: Table<SlotId, Slot>,
    of_vendors: Table<ProjectId, Vec<SlotId>>,
    direct_vendors: Table<ProjectId, Vec<ProjectId>>,
}

/// The place of one upstream in a vendor's releases. A vendor that ships two versions of it at once has two slots.
pub struct Slot {
    pub vendor: ProjectId,
    pub upstream: ProjectId,
    /// Each release that ships another version than the one before it in version order, or none.
    pub steps: Vec<(ReleaseId, Option<BundledVersionId>)>,
    /// The lengths of the stretches that `steps` falls into. Within one, each step is a later release of the upstream.
    stretches: Vec<usize>,
}

impl Slots {
    pub(super) fn of(
        catalog: &Catalog,
        bundles: &Table<ReleaseId, Vec<Bundle>>,
        versions: &Table<BundledVersionId, BundledVersion>,
    ) -> Self {
        let mut slots = Self {
            all: Table::default(),
            of_vendors: Table::filled(Vec::new(), catalog.projects.len()),
            direct_vendors: Table::filled(Vec::new(), catalog.projects.len()),
        };
        for (vendor, project) in catalog.projects.iter() {
            for ((upstream, nth), steps) in steps(&project.releases, bundles, versions) {
                let release_of = |step: &Step| versions[step.1?].release;
                let rises =
                    |a: &Step, b: &Step| release_of(a).is_some() && release_of(a) < release_of(b);
                let stretches = steps.chunk_by(rises).map(<[_]>::len).collect();
                let id = slots.all.push(Slot {
                    vendor,
                    upstream,
                    steps,
                    stretches,
                });
                slots.of_vendors[vendor].push(id);
                if nth == 0 {
                    slots.direct_vendors[upstream].push(vendor);
                }
            }
        }
        slots
    }

    pub fn of_vendor(&self, vendor: ProjectId) -> &[SlotId] {
        &self.of_vendors[vendor]
    }

    /// The projects with a slot for this one.
    pub fn direct_vendors(&self, upstream: ProjectId) -> &[ProjectId] {
        &self.direct_vendors[upstream]
    }
}

type Step = (ReleaseId, Option<BundledVersionId>);

/// The steps of each slot of one vendor, by its upstream and its number among the slots for that upstream.
fn steps(
    releases: &[ReleaseId],
    bundles: &Table<ReleaseId, Vec<Bundle>>,
    versions: &Table<BundledVersionId, BundledVersion>,
) -> BTreeMap<(ProjectId, usize), Vec<Step>> {
    let mut steps: BTreeMap<_, Vec<Step>> = BTreeMap::new();
    let mut before = BTreeMap::new();
    for &release in releases {
        let mut shipped = BTreeMap::new();
        for version in bundles[release].iter().filter_map(|it| it.shipped) {
            let mut key = (versions[version].project, 0);
            while shipped.get(&key).is_some_and(|&other| other != version) {
                key.1 += 1;
            }
            shipped.insert(key, version);
        }
        for (key, &version) in &shipped {
            if before.get(key) != Some(&version) {
                steps
                    .entry(*key)
                    .or_default()
                    .push((release, Some(version)));
            }
        }
        for key in before.keys().filter(|key| !shipped.contains_key(key)) {
            steps.entry(*key).or_default().push((release, None));
        }
        before = shipped;
    }
    steps
}

impl Slot {
    /// The version that a release of the vendor ships in this slot.
    pub fn version_in(&self, release: ReleaseId) -> Option<BundledVersionId> {
        let so_far = self.steps.partition_point(|step| step.0 <= release);
        self.steps[..so_far].last()?.1
    }

    /// The steps, in stretches that can be searched by the upstream's release.
    pub fn stretches(&self) -> impl Iterator<Item = &[Step]> {
        self.stretches
            .iter()
            .scan(&self.steps[..], |rest, &length| rest.split_off(..length))
    }
}
