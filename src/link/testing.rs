//! Small archives for unit tests.

use std::sync::Arc;

use super::{Archive, Catalog, ChangeId, Changes, FolderInput, NoteInput, Owner, ReleaseId};
use crate::model::config::ProjectConfig;
use crate::model::history::FILE_NAME;
use crate::model::notes::Drafts;
use crate::model::reference::Repository;

pub fn note(name: &str, text: &str) -> NoteInput {
    NoteInput {
        content: Arc::new(crate::read::read_text(name, text)),
        name: name.into(),
        inner: name.into(),
        stem: name.rsplit_once('.').map_or(name, |it| it.0).into(),
        is_changelog: name == "CHANGELOG.md",
        owner: Owner::ByFolder,
    }
}

/// The project `shop`, in the repository `acme/shop`, with this one changelog.
pub fn folder(changelog: &str) -> FolderInput {
    let config = ProjectConfig {
        repository: Repository::parse("acme/shop"),
        ..ProjectConfig::default()
    };
    FolderInput {
        name: "shop".into(),
        config,
        manifest_schemes: Vec::new(),
        notes: vec![note("CHANGELOG.md", changelog)],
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

/// The folder with the text of an imported history.
pub fn with_history(folder: FolderInput, history: &str) -> FolderInput {
    let history = NoteInput {
        content: Arc::new(crate::read::read_history(history)),
        name: FILE_NAME.into(),
        inner: FILE_NAME.into(),
        stem: "git".into(),
        is_changelog: false,
        owner: Owner::Project,
    };
    FolderInput {
        history: Some(history),
        ..folder
    }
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
