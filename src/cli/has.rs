//! `relsite has`.

use super::arguments::Has;
use super::ask::{Lookup, Records, Reply};
use super::{Outcome, choice, terminal};
use crate::answer::Answer;
use crate::model::diagnostic::Result;
use crate::site::answers::typed_key;

pub fn run(lookup: &Lookup, options: &Has) -> Outcome {
    let projects = choice::projects(&lookup.projects, options.asking.project.as_deref())?;
    let key = typed_key(options.key.trim());
    let records = lookup.records(&[&key], &projects)?;
    let reply = reply(lookup, &records, &key, &projects, options)?;
    terminal::print_answer(reply.answer == Answer::Yes, |out| {
        if options.asking.json {
            writeln!(out, "{}", serde_json::to_string(&reply)?)
        } else {
            writeln!(out, "{}", reply.lines())
        }
    })
}

fn reply<'a>(
    lookup: &'a Lookup,
    records: &'a Records,
    key: &str,
    projects: &[usize],
    options: &Has,
) -> Result<Reply<'a>> {
    let (all, version) = (&lookup.projects, options.version.trim());
    let may_be_absent = choice::is_absent_from(all, projects, version);
    let mut replies = lookup.replies(records, [key, version], projects, may_be_absent)?;
    if replies.len() > 1 {
        let projects: Vec<_> = replies.iter().map(|(project, _)| *project).collect();
        let message = "several projects have that key and that version";
        return Err(choice::ambiguous(all, message, &projects));
    }
    if let Some((_, only)) = replies.pop() {
        return Ok(only);
    }
    // A project that the site's record stops short of is an error, and no reason for `unknown`.
    for project in choice::having(all, projects, &[version]) {
        lookup.timeline(records, key, project)?;
    }
    let question = [options.key.trim(), key, version];
    Ok(lookup.no_reply(
        records,
        question,
        projects,
        options.asking.project.is_some(),
    ))
}
