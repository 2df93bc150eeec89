//! `relsite search`.

use std::io::{self, Write};

use super::Outcome;
use super::arguments::Search;
use super::terminal::{self, FAINT, STRONG, Terminal};
use crate::archive::Archive;
use crate::search::{Answer, Index, Row};
use crate::text::{count, printable, truncate};

pub fn run(archive: &Archive, options: &Search, terminal: Terminal) -> Outcome {
    let query = [std::slice::from_ref(&options.query), &options.more]
        .concat()
        .join(" ");
    let index = std::mem::ManuallyDrop::new(Index::for_query(archive, &query)?);
    let answer = index.answer(archive, &query, options.limit)?;
    if options.json {
        return terminal::print(|out| writeln!(out, "{}", serde_json::to_string(&answer)?));
    }
    terminal::print(|out| {
        answer
            .results
            .iter()
            .try_for_each(|row| write_row(archive, row, out))
    })?;
    summarize(&answer, terminal);
    Ok(())
}

fn write_row(archive: &Archive, row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let text = truncate(row.text.lines().next().unwrap_or_default(), 200);
    let title: Vec<_> = row
        .name
        .into_iter()
        .chain([&*text])
        .filter(|part| !part.is_empty())
        .collect();
    writeln!(out, "{STRONG}{}{STRONG:#}", printable(&title.join(": ")))?;
    let project = row.project.filter(|_| archive.projects.len() > 1);
    let links = row
        .components
        .iter()
        .chain(&row.issues)
        .map(|link| link.name);
    let facts: Vec<_> = [row.kind]
        .into_iter()
        .chain(project)
        .chain(links)
        .chain(row.pull_request.as_deref())
        .collect();
    writeln!(out, "  {}", printable(&facts.join(" · ")))?;
    for it in row.own_streams() {
        let project = if row.project.is_none() && archive.projects.len() > 1 {
            format!("{} ", printable(it.project))
        } else {
            String::new()
        };
        writeln!(
            out,
            "  {project}{}: {}{}",
            it.stream,
            it.version,
            it.caveat
                .as_ref()
                .map(|caveat| format!(" ({caveat})"))
                .unwrap_or_default()
        )?;
    }
    match row.inheriting_streams(archive).as_str() {
        "" => {}
        streams => writeln!(out, "  inherited by {streams}")?,
    }
    writeln!(out, "  {FAINT}{}{FAINT:#}\n", row.url)
}

fn summarize(answer: &Answer, terminal: Terminal) {
    for correction in &answer.corrections {
        terminal.status(&format!(
            "Searched for {} instead of {}",
            correction.searched.join(" or "),
            correction.typed
        ));
    }
    answer
        .absent
        .iter()
        .for_each(|key| terminal.status(&format!("{key} was not found in this archive")));
    match answer.results.len() {
        shown if shown < answer.total => terminal.status(&format!(
            "{shown} of {}; --limit shows more",
            count(answer.total, "result")
        )),
        _ => terminal.status(&count(answer.total, "result")),
    }
}
