//! Works out how a project numbers its releases, where its settings do not say.

mod retired;
mod scheme;
mod streams;
mod timeline;

use self::timeline::Timeline;
use super::NoteId;
use crate::model::config::ProjectConfig;
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Section;
use crate::model::version::{Numbering, Scheme};

/// `expected` are the schemes that its advisories and manifests suggest. A warning comes with its note.
pub fn of(
    sections: &[(NoteId, Section)],
    config: &ProjectConfig,
    expected: &[Scheme],
) -> (Numbering, Option<(NoteId, Diagnostic)>) {
    let written = Timeline::of(sections);
    let scheme = config
        .versions
        .or_else(|| scheme::likeliest(&written, expected));
    let timeline = written.read_in(scheme);
    let mut numbering = Numbering {
        scheme,
        retired: retired::find(&timeline),
        ..Numbering::default()
    };
    if let Some(stated) = config.stream_numbers {
        numbering.streams = stated;
    } else {
        numbering.streams = streams::numbers(&timeline, numbering.retired);
        numbering.lettered = streams::lettered(&timeline);
    }
    let doubt = scheme.is_none().then(|| scheme::doubt(&timeline));
    (numbering, doubt.flatten())
}

#[cfg(test)]
mod tests {
    use crate::link::testing::catalog;
    use crate::model::testing::check_rule;

    #[test]
    fn doubtful_spellings_that_are_later_releases() {
        check_rule(
            |changelog| {
                catalog(changelog)
                    .releases
                    .rows()
                    .iter()
                    .all(|release| !release.is_prerelease())
            },
            &[
                "## 3.5a - 2024-02-01\n## 3.5 - 2024-01-01",
                "## 7.1.1-2\n## 7.1.0-9",
                "## 1.0-1ubuntu1\n## 1.0-1",
                "## 2.1-jre\n## 2.0-jre\n## 1.9",
            ],
            &[
                "## 3.5 - 2024-02-01\n## 3.5a - 2024-01-01",
                "## 2.0.0-0\n## 1.0.0",
                "## 1.0.0-1\n## 1.0.0",
                "## 2.1.0-next.0\n## 2.0.0-next.0\n## 1.9.0",
                "## 3.0.0-otter\n## 2.1.0\n## 2.0.0-otter",
            ],
        );
    }

    fn streams(changelog: &str) -> String {
        let catalog = catalog(changelog);
        let names = catalog.streams.rows().iter().map(|it| it.name.as_str());
        names.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn streams_in_their_order() {
        for (changelog, expected) in [
            (
                "2.1 - 2024-03-01, 1.2 - 2024-03-01, 2.0 - 2024-01-01, 1.1 - 2024-02-01",
                "1 2",
            ),
            (
                "2.0 - 2024-03-01, 1.2 - 2024-02-01, 1.1 - 2024-01-01",
                "1.1 1.2 2.0",
            ),
            (
                "3.0.1, 3.0.0, 1.0.2a, 1.0.2, 1.0.1b, 1.0.1a, 1.0.1",
                "1.0.1 1.0.2 3.0",
            ),
            ("2.3.1a, 2.3.1, 2.3.0", "2.3"),
            // A project has left calendar versions, by its dates or by the order of its file.
            ("1.0.0 - 2025-03-01, 2024.6.1 - 2024-06-03", "2024.6 1.0"),
            ("1.1.0, 1.0.0, 24.11, 24.6", "24.6 24.11 1.0 1.1"),
            (
                "1.1.0, 1.0.0, 2024.6, 0.9.0, 0.8.0",
                "0.8 0.9 2024.6 1.0 1.1",
            ),
            ("1.1.0, 1.0.0, Version 7, Version 6", "6 7 1.0 1.1"),
            // A patch of an older stream is no change of scheme.
            ("1.9.5 - 2025-03-01, 2.0.0 - 2024-06-03", "1.9 2.0"),
            (
                "1.9.1 - 2025-03-01, 2024.6 - 2024-06-03, 1.9.0 - 2023-01-01",
                "1.9 2024.6",
            ),
        ] {
            let changelog = format!("## {}", changelog.replace(", ", "\n## "));
            assert_eq!(streams(&changelog), expected, "{changelog}");
        }
    }
}
