//! What a path in a repository says: whether notes may lie there, and whose they would be.

use super::names::{is_markup, is_note_by_name};
use crate::model::text::{folder_of, last_part, pattern};

/// Whether a file's name is that of a project's changelog, or of a part of it. `Pro-Changes.md` is another product's.
pub fn is_own_changelog(name: &str) -> bool {
    pattern!(
        r"(?ix) ^ ( [0-9]+ [-_] )? ( change[-_]?logs? | changes? | history | news | releases | rel(ease)?[-_\ ]?notes | whats[-_]?new )
          ( [-_.\ ]? ( old | archived? | legacy | ( (pre|before|until) [-_.]? )? v? [0-9]+ ( [._] ([0-9]+|x) )* ) )?
          ( \. ( md | markdown | mdx | rst | adoc | asciidoc | txt | text | rdoc | textile | pod | org ) )? $"
    )
    .is_match(name)
}

pub fn holds_notes(folder: &str) -> bool {
    pattern!(r"(?i)^_?(change[-_]?logs?|changes|history|news|releases|rel(ease)?[-_ ]?notes|whats[-_]?new)$").is_match(folder)
}

pub fn is_documentation(folder: &str) -> bool {
    pattern!(r"(?i)^(docs?|documentation|source|src|en|build|site|sites|www|website|_?pages|about|project|meta|manual|asciidoc|modules|root)$")
        .is_match(folder)
}

/// Other projects' code, and samples.
pub fn holds_no_own_notes(folder: &str) -> bool {
    pattern!(
        r"(?i)^(_?vendor(ed)?|third[-_]?party|3rdparty|deps|extern(al)?|_*tests?_*|testdata|_*fixtures_*|examples?|templates?|themes|target|i18n|locales?|translations?|versioned_docs)$"
    )
    .is_match(folder)
}

/// Whether a file is notes, or a fragment of them.
pub fn is_among_notes(path: &str) -> bool {
    let (folder, name) = (folder_of(path), last_part(path));
    is_own_changelog(name)
        || is_note_by_name(name)
        || (is_markup(name) && folder.split('/').any(holds_notes))
        || is_fragment(path)
}

/// Whether a folder has a name that only a tool for fragments gives it.
pub fn holds_fragments(folder: &str) -> bool {
    pattern!(
        r"(?ix) ( ^ | / ) ( releasenotes/notes | \.changeset | \.?(changes|changelogs?)/(unreleased|fragments) | (changelog|changes|news)\.d | newsfragments ) $"
    )
    .is_match(folder)
}

/// Whether a file tells of one change, by its folder or by its name, as `12.bugfix.rst` and `fix_total.md` do.
pub fn is_fragment(path: &str) -> bool {
    let (folder, name) = (folder_of(path), last_part(path));
    let has_kind = pattern!(
        r"^([0-9]+|\+[^.]*)\.[a-z]+(\.[0-9]+)?(\.(md|rst|txt))?$|^(new|fix|change)_.*\.md$|^(major|minor|patch)\..*\.md$"
    );
    let is_only_text = pattern!(r"^[0-9]+\.[a-z]+$").is_match(name) && super::is_note(name);
    let own_folder = last_part(folder).trim_start_matches('.');
    may_be_fragment(name)
        && (holds_fragments(folder)
            || (holds_notes(own_folder) && has_kind.is_match(name) && !is_only_text))
}

/// Whether a file in a folder of fragments is one, and not what the tool keeps beside them.
pub fn may_be_fragment(name: &str) -> bool {
    let others = pattern!(
        r"(?i)^[._]|^readme|^template|^v?[0-9]+\.([0-9]|x\b)|\.(json|toml|ini|cfg|j2|jinja2?|te?mpl(ate)?|[cm]?[jt]s|py|sh|png|jpe?g|gif|svg|orig|bak)$|~$"
    );
    !others.is_match(name) && !is_own_changelog(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn own_changelogs() {
        check_rule(
            is_own_changelog,
            &[
                "CHANGELOG.rdoc",
                "00-RELEASENOTES",
                "ChangeLog-9.0.md",
                "change-archive.txt",
                "CHANGES_BEFORE_2.0.md",
                "NEWS.old",
            ],
            &[
                "Pro-Changes.md",
                "API_CHANGES_V2.md",
                "history.rb",
                "changes.xml",
                "RELEASE.md",
            ],
        );
    }

    #[test]
    fn fragments() {
        check_rule(
            is_fragment,
            &[
                "releasenotes/notes/receipts-0a1b.yaml",
                ".changeset/brave-owls-sing.md",
                ".changes/unreleased/Fixed-20240501.yaml",
                "changelog/12.bugfix.rst",
                "changes/+total.feature",
                "changelog/fix_total.md",
                "cart/.changes/patch.total.md",
            ],
            &[
                ".changeset/README.md",
                ".changeset/config.json",
                "changelog/1.2.0.md",
                "changelog/12.md",
                "changelog/1.x.md",
                "changelog/_template.rst",
                "docs/changes/hooks.md",
                "docs/12.bugfix.rst",
            ],
        );
    }
}
