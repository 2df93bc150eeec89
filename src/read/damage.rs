//! What git leaves in a file in place of its text.

use crate::model::diagnostic::Diagnostic;
use crate::model::text::pattern;
use crate::read::format;

/// The error for the stand-in that a clone has where Git LFS did not fetch the file.
pub fn lfs_pointer(text: &str) -> Option<Diagnostic> {
    if !pattern!(r"\Aversion https://\S+/spec/v1\n(.*\n)*?oid \w+:[0-9a-f]+\n").is_match(text) {
        return None;
    }
    let error = Diagnostic::error(
        "this file is a Git LFS pointer, so the real content is missing",
        "run `git lfs pull`; in CI, check out with LFS turned on",
    );
    Some(error.on_line(1))
}

/// The error for the first marker of a merge conflict. A sample in a block of code is none.
pub fn conflict_marker(name: &str, text: &str) -> Option<Diagnostic> {
    // Each has a label. Seven such signs alone may underline a title.
    let marker = pattern!(r"(?m)^(<{7}|>{7}|\|{7}) +[^\s<>|]");
    if !marker.is_match(text) {
        return None;
    }
    let lines = (format::syntax_of(name, text).lines_outside_code)(text);
    let (number, _) = lines.into_iter().find(|(_, line)| marker.is_match(line))?;
    let error = Diagnostic::error(
        "this line is a merge conflict marker",
        "resolve the conflict and delete the markers; if the line is an example, indent it",
    );
    Some(error.on_line(number))
}

#[cfg(test)]
mod tests {
    #[test]
    fn conflicts() {
        crate::model::testing::check_rule(
            |text| super::conflict_marker("a.md", text).is_some(),
            &[
                "<<<<<<< HEAD\n- a",
                "- a\n>>>>>>> 1a2b3c4 (Keep it)",
                "||||||| base",
            ],
            &[
                "Changes\n=======",
                "Changes\n<<<<<<<",
                "```\n<<<<<<< HEAD\n```",
                "    <<<<<<< HEAD",
                "- Find <<<<<<< markers",
                "||||||| |",
            ],
        );
    }
}
