//! Where a relative link leads among the site's files.

use percent_encoding::percent_decode_str;

use crate::model::text::composed;

/// The file that a link in the file `from` names, from the site's folder and [`composed`], and its fragment in lower
/// case.
pub fn locate(from: &str, target: &str) -> (String, String) {
    let (path, fragment) = target.split_once('#').unwrap_or((target, ""));
    let path = percent_decode_str(path.split('?').next().unwrap_or_default()).decode_utf8_lossy();
    let mut parts: Vec<_> = from.split('/').collect();
    if !path.is_empty() {
        parts.pop();
    }
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => {
                parts.truncate(parts.len() - 1)
            }
            _ => parts.push(part),
        }
    }
    (
        composed(&parts.join("/")),
        percent_decode_str(fragment)
            .decode_utf8_lossy()
            .to_lowercase(),
    )
}
