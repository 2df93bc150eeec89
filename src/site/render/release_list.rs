//! `releases.json` and `latest.json`. Users' scripts read these keys, so they are only ever added to.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::View;
use crate::answer;
use crate::link::{ProjectId, ReleaseId};
use crate::model::notes::SupportEnd;
use crate::model::version::Version;
use crate::site::data::tree::to_json;

impl View<'_> {
    /// Every release of a project, newest first.
    pub fn releases_json(&self, project: ProjectId) -> Vec<u8> {
        let newest_first = self.archive[project].releases.iter().rev();
        to_json(
            &newest_first
                .map(|&id| self.release_record(id))
                .collect::<Vec<_>>(),
        )
    }

    /// The latest release of a project and of each of its streams.
    pub fn latest_json(&self, project: ProjectId) -> Vec<u8> {
        let archive = self.archive;
        let latest = |releases| answer::latest(archive, releases).map(|id| self.release_record(id));
        let streams = archive[project].streams.iter().map(|&id| &archive[id]);
        let streams: BTreeMap<_, _> = streams
            .filter_map(|stream| Some((&stream.name, latest(&stream.releases)?)))
            .collect();
        to_json(&json!({ "latest": latest(&archive[project].releases), "streams": streams }))
    }

    fn release_record(&self, id: ReleaseId) -> Value {
        let release = &self.archive[id];
        json!({
            "version": release.version.as_str(),
            "stream": release.stream.map(|stream| &self.archive[stream].name),
            "date": release.facts.date,
            "support_ends": answer::support_end(self.archive, id).and_then(SupportEnd::date),
            "previous": answer::previous_version(self.archive, id).map(Version::as_str),
            "prerelease": release.is_prerelease(),
            "unreleased": release.facts.unreleased,
            "yanked": release.facts.yanked,
            "url": self.urls.release(id),
        })
    }
}
