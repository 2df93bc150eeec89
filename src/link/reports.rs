//! Gathers what the exports of trackers say of each issue, and which issues are clones of each other.

use foldhash::HashMap;

use super::Catalog;
use crate::model::forest;
use crate::model::notes::PublicReport;
use crate::model::reference::Reference;

/// `None` for an issue that has a security level.
#[derive(Default)]
pub struct Reports<'a>(HashMap<Reference, Option<&'a PublicReport>>);

/// Of two exports that have an issue, the later by name is believed. A security level holds if either gives one.
pub fn reports(catalog: &Catalog) -> Reports<'_> {
    let mut reports = Reports::default();
    for (file, records) in catalog.records().filter(|(_, it)| !it.reports.is_empty()) {
        let mut repositories: Vec<_> = catalog
            .projects_around(file)
            .iter()
            .map(|&id| catalog.projects[id].repository.as_ref())
            .collect();
        repositories.dedup();
        let own = if let [only] = repositories[..] {
            only
        } else {
            None
        };
        for report in &records.reports {
            let reference = match &report.reference {
                Reference::Forge(item) => Reference::Forge(item.or_in(own)),
                other => other.clone(),
            };
            if !reports.is_restricted(&reference) {
                reports.0.insert(reference, report.public.as_ref());
            }
        }
    }
    reports
}

impl<'a> Reports<'a> {
    pub fn of(&self, reference: &Reference) -> Option<&'a PublicReport> {
        *self.0.get(reference)?
    }

    fn is_restricted(&self, reference: &Reference) -> bool {
        matches!(self.0.get(reference), Some(None))
    }

    /// Those that have no security level, in no order.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.0
            .iter()
            .filter(|(_, report)| report.is_some())
            .map(|(reference, _)| reference)
    }

    /// The issues that chains of clone links join. A link to one with a security level is not followed.
    pub fn clone_families(&self) -> Vec<Vec<&Reference>> {
        let mut links = Vec::new();
        for (reference, report) in &self.0 {
            let clones = report.iter().flat_map(|it| &it.clones);
            links.extend(
                clones
                    .filter(|it| !self.is_restricted(it))
                    .map(|clone| (reference, clone)),
            );
        }
        forest::joined(&links)
    }
}
