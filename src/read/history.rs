//! Reads the imported history as a note with a section for each tag.

use std::sync::Arc;

use super::{Input, entry};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::history::{GitChange, History, Merge};
use crate::model::notes::{Block, Body, Entry, Facts, Mention, Note, Role, Rule, Section};
use crate::model::reference::{ForgeItem, Reference, Repository};
use crate::read::markup::{Markup, Writer};

pub fn read(input: &Input) -> Result<Note> {
    let history = History::parse(input.text)?;
    let lister = Lister {
        history: &history,
        markup: input.markup(),
        repository: input
            .settings
            .repository
            .as_ref()
            .or(history.repository.as_ref()),
    };
    let lists_changes = input.settings.changes_from_git == Some(true);
    let lines = (1..)
        .zip(input.text.lines())
        .filter(|(_, line)| line.trim_start().starts_with("tag "));
    let mut sections = Vec::new();
    for ((at, tag), (line, _)) in history.tags.iter().enumerate().zip(lines) {
        let mut facts = Facts {
            tag: Some(tag.name.as_str().into()),
            git_tag: Some(at),
            is_in_history: true,
            ..Facts::default()
        };
        facts.set_date(tag.date, Rule::GitTag);
        sections.push(Section {
            version: tag.version.clone(),
            version_rule: Rule::GitTag,
            package: tag.package.clone(),
            product: String::new(),
            line,
            anchor: None,
            facts,
            body: Arc::new(if lists_changes {
                lister.changes_of(at)
            } else {
                Body::default()
            }),
        });
    }
    let mut diagnostics = Vec::new();
    if lists_changes && merges(&history).all(|merge| merge.title.is_none()) {
        let message = "`changes_from_git` is set, but this file was imported without commit and pull request titles";
        diagnostics.push(Diagnostic::warning(
            message,
            "run `relsite import git` again",
        ));
    }
    Ok(Note {
        dialect: "git history",
        sections,
        history: Some(Arc::new(history)),
        diagnostics,
        ..Note::default()
    })
}

fn merges(history: &History) -> impl Iterator<Item = &Merge> {
    history.tags.iter().flat_map(|tag| &tag.merges)
}

struct Lister<'a> {
    history: &'a History,
    markup: Markup<'a>,
    repository: Option<&'a Repository>,
}

impl Lister<'_> {
    fn changes_of(&self, tag: usize) -> Body {
        let merges = self.history.new_merges(tag).into_iter().rev();
        let entries: Vec<_> = merges
            .filter_map(|merge| self.entry(merge))
            .map(Arc::new)
            .collect();
        let mut body = Body::default();
        if !entries.is_empty() {
            body.blocks.push(Block::Changes {
                entries,
                start: None,
            });
        }
        body
    }

    /// A title is text, whatever it looks like.
    fn entry(&self, merge: &Merge) -> Option<Entry> {
        let mut writer = Writer::new(self.markup);
        writer.text(merge.title.as_deref()?);
        match merge.git_change {
            GitChange::PullRequest(number) => {
                let item = ForgeItem {
                    is_called_pull_request: true,
                    ..ForgeItem::bare(number)
                };
                let label = item.or_in(self.repository).label();
                writer.separator(" (");
                writer.mention(
                    Mention {
                        reference: Reference::Forge(item),
                        url: None,
                        role: Role::PullRequest,
                    },
                    &label,
                );
                writer.separator(")");
                Some(entry::from_fragment(writer.finish(), &Default::default()))
            }
            GitChange::Commit(hash) => Some(Entry {
                commit: Some(hash.to_string().into()),
                ..entry::from_fragment(writer.finish(), &Default::default())
            }),
        }
    }
}
