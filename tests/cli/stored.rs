//! What users stored with each earlier release opens whole.
//!
//! A folder of `tests/fixtures/stored` is named for the commit of its release. It has a site that uses every key of that
//! release, and what that release made of it: `export.jsonl` from `relsite export`, `record` from the output folder's
//! `.relsite/`, and any `git.history`. Never write them again with a later release.

use std::path::Path;

use serde_json::Value;

use crate::driver::{REPOSITORY, Site, has};

const RELEASES: [&str; 2] = ["ed0d50e", "48346fc"];

fn stored_by(release: &str) -> Site {
    let site = Site::new(&[]);
    site.copy(
        &Path::new(REPOSITORY)
            .join("tests/fixtures/stored")
            .join(release),
        ".",
    );
    site
}

/// Keys of JSON are only ever added.
#[track_caller]
fn assert_has_all_of(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields
                .iter()
                .for_each(|(key, value)| assert_has_all_of(&now[key], value));
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            ours.iter()
                .zip(theirs)
                .for_each(|(now, then)| assert_has_all_of(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn settings_metadata_and_history_give_the_releases_that_they_gave() {
    for release in RELEASES {
        let site = stored_by(release).built();
        let exported = site.read("export.jsonl");
        let then: Vec<Value> = exported
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert!(then.len() >= 5);
        assert_has_all_of(&site.export().into(), &then.into());
        has(
            &site.page(""),
            &[
                "Shop releases",
                "lang=\"en-GB\"",
                "Handbook",
                "Imprint",
                "logo.svg",
                "By Ops",
            ],
        );
    }
}

#[test]
fn an_output_folder_is_taken_over_and_keeps_its_addresses() {
    for release in RELEASES {
        let site = stored_by(release);
        let record = site.read("record");
        site.write("public/.relsite/files", &record);
        site.write("public/CNAME", "releases.example.org");
        let recorded: Vec<_> = record.lines().skip(1).collect();
        for path in &recorded {
            site.write(
                &format!("public/{path}"),
                if *path == ".nojekyll" { "" } else { "outdated" },
            );
        }
        let output = site.built().output();
        assert_eq!(output["CNAME"], b"releases.example.org");
        assert!(output.values().all(|bytes| bytes != b"outdated"));
        let is_named_by_content =
            |path: &str| path.starts_with("assets/") || path.starts_with("search/index/");
        let addresses: Vec<_> = recorded
            .iter()
            .filter(|path| !is_named_by_content(path))
            .collect();
        assert!(addresses.len() > 30);
        for path in addresses {
            assert!(output.contains_key(*path), "{release} had {path}");
        }
    }
}
