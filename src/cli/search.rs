//! `relsite search`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use serde::Serialize;

use super::Outcome;
use super::arguments::Search;
use super::ask::{Lookup, Records, Reply};
use super::terminal::{self, FAINT, STRONG, Terminal};
use crate::cli::load::Loaded;
use crate::link::Archive;
use crate::model::category::Category;
use crate::model::diagnostic::Result;
use crate::model::text::{and_list, count, printable, truncate};
use crate::site::answers::typed_key;
use crate::site::search::{Answer, Documents, Index, Question, Row, Rows};
use crate::site::words::{self, StreamSummary, Words, say};

const MAX_TITLE_CHARS: usize = 200;
/// A longer list of words tells a reader nothing.
const MAX_LISTED: usize = 3;

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    answer: &'a Answer<'a>,
    answers: &'a [KeyReply<'a>],
}

/// What `has` says of one key.
#[derive(Serialize)]
struct KeyReply<'a> {
    key: &'a str,
    #[serde(flatten)]
    reply: Reply<'a>,
}

pub fn run(loaded: &Loaded, options: &Search, terminal: Terminal) -> Outcome {
    let Loaded {
        archive,
        answers,
        urls,
        ..
    } = loaded;
    let query = [std::slice::from_ref(&options.query), &options.more]
        .concat()
        .join(" ");
    // The process ends sooner if the index is never freed.
    let documents = ManuallyDrop::new(Documents::of(archive));
    let index = ManuallyDrop::new(Index::build(archive, &documents)?);
    let answer = index.answer(
        Rows::new(answers, urls, Words::built_in()),
        &query,
        options.limit,
    )?;
    let asked = Asked::of(loaded, &answer)?;
    let replies = asked.as_ref().map_or(Ok(Vec::new()), Asked::replies)?;
    if options.json {
        let json = Json {
            answer: &answer,
            answers: &replies,
        };
        return terminal::print(|out| writeln!(out, "{}", serde_json::to_string(&json)?));
    }
    terminal::print(|out| {
        for reply in &replies {
            write_reply(reply, out)?;
        }
        (answer.results.iter()).try_for_each(|row| write_row(archive, row, out))
    })?;
    summarize(&answer, terminal);
    Ok(())
}

/// A search for issues and a version, with what it takes to answer it.
struct Asked<'a> {
    question: &'a Question,
    /// Each as the archive writes it, and as the records spell it.
    keys: Vec<(&'a str, String)>,
    projects: Vec<usize>,
    lookup: Lookup<'a>,
    records: Records,
}

impl<'a> Asked<'a> {
    fn of(loaded: &'a Loaded, answer: &'a Answer) -> Result<Option<Self>> {
        let Some(question) = &answer.question else {
            return Ok(None);
        };
        let lookup = Lookup::of_source(loaded);
        let mut projects: Vec<_> = (0..lookup.projects.len()).collect();
        if !question.projects.is_empty() {
            let name = |id: usize| lookup.projects[id].names.name.to_lowercase();
            projects.retain(|&id| question.projects.contains(&name(id)));
        }
        let issues = answer.results.iter().filter(|row| row.kind == "issue");
        let labels = issues.filter_map(|row| row.name);
        let keys: Vec<_> = labels.map(|label| (label, typed_key(label))).collect();
        let spelled: Vec<_> = keys.iter().map(|(_, key)| key.as_str()).collect();
        Ok(Some(Self {
            records: lookup.records(&spelled, &projects)?,
            question,
            keys,
            projects,
            lookup,
        }))
    }

    /// For each key, the reply of each project that has both it and the version.
    fn replies(&self) -> Result<Vec<KeyReply<'_>>> {
        let Self {
            lookup,
            records,
            projects,
            question,
            ..
        } = self;
        let mut all = Vec::new();
        for &(label, ref key) in &self.keys {
            let version = question.version.as_str();
            let replies =
                lookup.replies(records, [key, version], projects, question.may_be_absent)?;
            let mut replies: Vec<_> = replies.into_iter().map(|(_, reply)| reply).collect();
            if replies.is_empty() {
                replies.push(lookup.no_reply(records, [label, key, version], projects, true));
            }
            all.extend(
                replies
                    .into_iter()
                    .map(|reply| KeyReply { key: label, reply }),
            );
        }
        Ok(all)
    }
}

fn write_reply(KeyReply { key, reply }: &KeyReply, out: &mut dyn Write) -> io::Result<()> {
    let project = reply.project.map(|it| format!("{it} ")).unwrap_or_default();
    let about = format!("{key} in {project}{}", reply.version);
    writeln!(out, "{}\n{}\n", printable(&about), reply.lines())
}

fn write_row(archive: &Archive, row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let has_several_projects = archive.catalog.projects.len() > 1;
    let text = truncate(row.text.lines().next().unwrap_or_default(), MAX_TITLE_CHARS);
    let title: Vec<_> = row
        .name
        .into_iter()
        .chain([&*text])
        .filter(|part| !part.is_empty())
        .collect();
    writeln!(out, "{STRONG}{}{STRONG:#}", printable(&title.join(": ")))?;

    let mut facts = vec![row.kind];
    if has_several_projects {
        facts.extend(row.project);
    }
    facts.extend(
        row.components
            .iter()
            .chain(&row.issues)
            .map(|link| link.name),
    );
    facts.extend(row.pull_request.as_deref());
    facts.extend(row.aliases.iter().map(String::as_str));
    facts.extend(&row.tags);
    writeln!(out, "  {}", printable(&facts.join(" · ")))?;

    if (1..=MAX_LISTED).contains(&row.lacks.len()) {
        writeln!(out, "  without {}", printable(&row.lacks.join(", ")))?;
    }

    let words = Words::built_in();
    let summary = StreamSummary::of(words, archive, &row.first_releases);
    for first in summary.own {
        let stream = &archive[first.stream];
        write!(out, "  ")?;
        if summary.spans_projects || (has_several_projects && row.project.is_none()) {
            write!(out, "{} ", printable(&archive[stream.project].name))?;
        }
        write!(out, "{}: {}", stream.name, archive[first.release].version)?;
        if let Some(through) = words::through(words, archive, &first.via) {
            write!(out, ", {}", printable(&through))?;
        }
        if let Some(caveat) = words::caveat(words, archive, first) {
            write!(out, ". {caveat}")?;
        }
        writeln!(out)?;
    }
    for (key, names) in [
        ("search.also_in", summary.inheriting),
        ("search.likely_in", summary.likely),
        ("search.declared", row.fixed_versions.join(", ").into()),
    ] {
        if !names.is_empty() {
            let line = say!(words, key, streams = names, versions = names);
            writeln!(out, "  {}", printable(&line))?;
        }
    }
    writeln!(out, "  {FAINT}{}{FAINT:#}\n", row.url)
}

fn summarize(answer: &Answer, terminal: Terminal) {
    for correction in &answer.corrections {
        terminal.status(&format!(
            "Searched for {} instead of {}",
            any_of(&correction.searched),
            correction.typed
        ));
    }
    for key in &answer.absent {
        terminal.status(&format!("{key} was not found in this archive"));
    }
    for filter in &answer.unknown_filters {
        let known = Category::ALL.map(Category::name).join(", ");
        terminal.status(&format!(
            "{filter} is not a filter; the values of is: are {known}"
        ));
    }
    if !answer.found_by.is_empty() {
        let keys = and_list(&answer.found_by);
        terminal.status(&format!("Found by {keys}; the other words were ignored"));
    }
    if !answer.excluded.is_empty() {
        let words = any_of(&answer.excluded);
        terminal.status(&format!(
            "Results with {words} are hidden; to search for a flag, put it in quotes"
        ));
    }
    if answer.left_out.len() > MAX_LISTED {
        terminal.status("No result has all the words; results with the rarest words come first");
    } else if !answer.left_out.is_empty() {
        let words = and_list(&answer.left_out);
        terminal.status(&format!(
            "No result has all the words; the first result lacks {words}"
        ));
    }
    if answer.total == 0 && answer.has_filters && answer.absent.is_empty() {
        terminal.status(&match answer.filtered_out {
            0 => "Nothing matches these filters".into(),
            hidden => format!("The filters hide {}", count(hidden, "result")),
        });
    }
    let (shown, total) = (answer.results.len(), count(answer.total, "result"));
    if shown < answer.total {
        terminal.status(&format!("{shown} of {total}; --limit shows more"));
    } else {
        terminal.status(&total);
    }
}

fn any_of(words: &[String]) -> String {
    if words.len() > MAX_LISTED {
        return format!("{} or others", words[..MAX_LISTED].join(" or "));
    }
    words.join(" or ")
}
