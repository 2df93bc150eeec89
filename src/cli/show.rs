//! `relsite show`.

use std::io::{self, Write};

use super::arguments::{Format, Show};
use super::terminal::{self, STRONG};
use super::{Outcome, choice, export};
use crate::cli::load::Loaded;
use crate::link::{Archive, LinkedEntry, ReleaseId};
use crate::model::config::Config;
use crate::model::notes::Block;
use crate::model::text::{has_whole_key, one_line, printable};
use crate::site::render::{Shared, View};
use crate::site::urls::outline;
use crate::site::words::Words;

pub fn run(loaded: &Loaded, config: &Config, options: &Show) -> Outcome {
    let archive = &loaded.archive;
    let [id] = choice::releases(loaded, options.project.as_deref(), [&options.version])?;
    let view = View {
        words: Words::built_in(),
        archive,
        answers: &loaded.answers,
        urls: &loaded.urls,
        config,
        shared: &Shared::new(archive, false),
        root: "",
    };
    terminal::print(|out| match options.format {
        Format::Text => write_text(archive, id, out),
        Format::Markdown => writeln!(out, "{}", printable(&view.markdown(id)?)),
        Format::Json => {
            let mut record = serde_json::to_value(export::record(loaded, id))?;
            record["markdown"] = view.markdown(id)?.into();
            writeln!(out, "{record}")
        }
    })
}

fn write_text(archive: &Archive, id: ReleaseId, out: &mut dyn Write) -> io::Result<()> {
    let release = &archive[id];
    let title = format!("{} {}", archive[release.project].title, release.version);
    write!(out, "{STRONG}{}{STRONG:#}", one_line(&title))?;
    let date = release.facts.date.map(|date| date.to_string());
    for fact in date.as_deref().into_iter().chain(release.status()) {
        write!(out, ", {fact}")?;
    }
    writeln!(out)?;
    for text in [&release.facts.title, &release.facts.summary]
        .into_iter()
        .flatten()
    {
        writeln!(out, "\n{}", one_line(text))?;
    }
    let mut indent = "";
    for placed in outline(archive, id) {
        match placed.block {
            Block::Prose(prose) if prose.is_label => {
                write!(out, "\n- {}", one_line(prose.text.trim_end()))?;
                indent = "  ";
            }
            Block::Heading(heading) => {
                writeln!(out, "\n{STRONG}{}{STRONG:#}", one_line(&heading.title.text))?
            }
            Block::Prose(prose) => writeln!(out, "\n{}", printable(prose.text.trim_end()))?,
            Block::Changes { .. } => {
                writeln!(out)?;
                for linked in &archive.changes.entries(id)[placed.entries] {
                    let text = with_keys(archive, linked).replace('\n', &format!("\n{indent}  "));
                    writeln!(out, "{indent}- {}", printable(&text))?;
                }
                indent = "";
            }
            Block::FoldStart(_) | Block::FoldEnd => {}
        }
    }
    Ok(())
}

/// An entry's words, with the keys and the pull request that were taken off them after the first line.
fn with_keys(archive: &Archive, linked: &LinkedEntry) -> String {
    let entry = &linked.entry;
    let issues = archive.issues.of_change(linked.change).iter();
    let mut keys: Vec<_> = issues.map(|&it| archive[it].label.to_string()).collect();
    keys.retain(|key| !has_whole_key(&entry.text, key));
    keys.extend(entry.pull_request.as_ref().map(|it| it.label().to_string()));
    if keys.is_empty() {
        return entry.text.clone();
    }
    let (first, rest) = entry.text.split_at(entry.first_line().len());
    format!("{first} ({}){rest}", keys.join(", "))
}
