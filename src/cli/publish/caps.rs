//! The limits of the usual hosts, and what to do about one that a site passes.

use super::Emitted;
use crate::model::text::thousands;

const CLOUDFLARE_FILES: usize = 20_000;
const CLOUDFLARE_FILE_BYTES: u64 = 25 << 20;
const GITHUB_BYTES: u64 = 1_000_000_000;
const NETLIFY_FILES_IN_FOLDER: usize = 54_000;

pub fn passed(files: &[Emitted], groups_issues: bool) -> Vec<String> {
    let remedy = if groups_issues {
        "publish fewer projects on one site, or choose another host"
    } else {
        "set `group_issues = true` in config.toml"
    };
    let mut notes = Vec::new();
    if files.len() > CLOUDFLARE_FILES {
        notes.push(format!(
            "Cloudflare Pages allows at most {} files on its free plan, and this site has more; {remedy}",
            thousands(CLOUDFLARE_FILES)
        ));
    }
    if let Some(large) = files.iter().find(|file| file.bytes > CLOUDFLARE_FILE_BYTES) {
        notes.push(format!(
            "Cloudflare Pages allows no file over 25 MiB, and {} is larger; \
             split the release note that it comes from, or host the file elsewhere",
            large.path
        ));
    }
    if files.iter().map(|file| file.bytes).sum::<u64>() > GITHUB_BYTES {
        notes.push(format!(
            "GitHub Pages allows at most 1 GB, and this site is larger; {remedy}"
        ));
    }
    if let Some(full) = overfull_folder(files) {
        notes.push(format!(
            "Netlify allows at most {} files in a folder, and {full}/ has more; {remedy}",
            thousands(NETLIFY_FILES_IN_FOLDER)
        ));
    }
    notes
}

fn overfull_folder(files: &[Emitted]) -> Option<&str> {
    let mut counts: foldhash::HashMap<&str, usize> = foldhash::HashMap::default();
    for (folder, _) in files.iter().filter_map(|file| file.path.rsplit_once('/')) {
        *counts.entry(folder).or_default() += 1;
    }
    counts
        .into_iter()
        .filter(|&(_, count)| count > NETLIFY_FILES_IN_FOLDER)
        .map(|(folder, _)| folder)
        .min()
}
