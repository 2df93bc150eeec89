//! Small archives for unit tests.

use std::sync::Arc;

use super::{Archive, Catalog, ChangeId, Changes, FolderInput, NoteInput, ReleaseId};
use crate::model::config::ProjectConfig;
use crate::model::history::FILE_NAME;
use crate::model::notes::Drafts;
use crate::model::reference::Repository;

/// The project `shop`, in the repository `acme/shop`, with this one changelog.
pub fn folder(changelog: &str) -> FolderInput {
    let name = "CHANGELOG.md".to_owned();
    let note = NoteInput {
        content: Arc::new(crate::read::read_text(&name, changelog)),
        inner: name.clone(),
        stem: "CHANGELOG".into(),
        is_changelog: true,
        name,
    };
    let config = ProjectConfig {
        repository: Repository::parse("acme/shop"),
        ..ProjectConfig::default()
    };
    FolderInput {
        name: "shop".into(),
        config,
        notes: vec![note],
        history: None,
    }
}

pub fn catalog(changelog: &str) -> Catalog {
    super::assemble::catalog(
        vec![folder(changelog)],
        None,
        Drafts::LeftOut,
        &mut Vec::new(),
    )
}

pub fn archive(changelog: &str) -> Archive {
    super::link(
        vec![folder(changelog)],
        None,
        Drafts::LeftOut,
        &mut Vec::new(),
    )
}

/// The same, with the text of an imported history.
pub fn archive_with_history(changelog: &str, history: &str) -> Archive {
    let content = Arc::new(crate::read::read_history(history));
    let history = Some(NoteInput {
        content,
        name: FILE_NAME.into(),
        inner: FILE_NAME.into(),
        stem: "git".into(),
        is_changelog: false,
    });
    super::link(
        vec![FolderInput {
            history,
            ..folder(changelog)
        }],
        None,
        Drafts::LeftOut,
        &mut Vec::new(),
    )
}

pub fn release(catalog: &Catalog, version: &str) -> ReleaseId {
    catalog
        .releases
        .ids()
        .find(|&id| catalog.releases[id].version.as_str() == version)
        .expect(version)
}

/// The change of the pull request with this number.
pub fn change(changes: &Changes, number: u64) -> ChangeId {
    changes
        .all
        .ids()
        .find(|&id| changes.all[id].number() == Some(number))
        .expect("a change of that number")
}
