//! The text of the history file. `docs/git.md` describes it.

use std::fmt::{self, Write};

use foldhash::HashMap;

use super::{GitChange, Hash, Merge, Record, Tag, TitleMark};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::reference::{Reference, Repository};
use crate::model::text::pattern;
use crate::model::version::Version;

/// Format 1 is the same without `fixes` and `doubts`.
const FORMAT: u64 = 2;
const HEADING: &str = "; What each tag holds. `relsite import git` writes this file, so run that instead of editing it.";
/// Stands for no date, and for no base. No tag can have this name.
const NONE: &str = "~";

pub fn print(record: &Record) -> String {
    let mut out = String::new();
    write_record(&mut out, record).expect("a String accepts every write");
    out
}

fn write_record(out: &mut String, record: &Record) -> fmt::Result {
    writeln!(out, "{HEADING}\nformat {FORMAT}")?;
    if let Some(repository) = &record.repository {
        writeln!(out, "repository {}", repository.url())?;
    }
    let name = |place: Option<usize>| place.map_or(NONE, |at| &record.tags[at].name);
    for tag in &record.tags {
        let date = tag.date.map_or(NONE.into(), |date| date.to_string());
        writeln!(
            out,
            "\ntag {} {} {date} {}",
            tag.name, tag.version, tag.commit
        )?;
        if let Some(package) = &tag.package {
            writeln!(out, "package {package}")?;
        }
        if tag.follows.is_some() {
            writeln!(out, "follows {}", name(tag.follows))?;
        }
        if tag.base != tag.follows {
            writeln!(out, "base {}", name(tag.base))?;
        }
        for merge in &tag.merges {
            write_merge(out, merge)?;
        }
        for (word, git_changes) in [
            ("copied", &tag.copied),
            ("reverted", &tag.reverted),
            ("lacks", &tag.lacks),
            ("doubts", &tag.doubts),
        ] {
            if !git_changes.is_empty() {
                let git_changes: Vec<_> = git_changes.iter().map(GitChange::to_string).collect();
                writeln!(out, "{word} {}", git_changes.join(" "))?;
            }
        }
    }
    Ok(())
}

fn write_merge(out: &mut String, merge: &Merge) -> fmt::Result {
    write!(out, "+ {} {:06x}", merge.git_change, merge.title_mark.0)?;
    for commit in &merge.commits {
        write!(out, " {commit}")?;
    }
    for (word, git_change) in [("copies", merge.original), ("reverts", merge.reverts)] {
        if let Some(git_change) = git_change {
            write!(out, " {word} {git_change}")?;
        }
    }
    for advisory in &merge.fixes {
        write!(out, " fixes {advisory}")?;
    }
    match &merge.title {
        Some(title) => writeln!(out, " | {title}"),
        None => writeln!(out),
    }
}

/// The error for a file that a later relsite wrote.
pub fn is_of_newer_format(text: &str) -> Option<Diagnostic> {
    let found = pattern!(r"(?m)^format ([0-9]+)").captures(text)?;
    if found[1].parse().is_ok_and(|format: u64| format <= FORMAT) {
        return None;
    }
    let message = format!(
        "a newer relsite wrote this file, in format {}; this one reads format {FORMAT}",
        &found[1]
    );
    let error = Diagnostic::error(
        message,
        "upgrade relsite, or delete the file and run `relsite import git`",
    );
    Some(error.on_line(crate::model::text::line_at(text, found.get_match().start())))
}

pub(super) fn damaged(what: &str) -> Diagnostic {
    Diagnostic::error(
        format!("this history file is damaged: {what}"),
        "run `relsite import git` to write it again",
    )
}

pub(super) fn parse(text: &str) -> Result<Record> {
    if let Some(error) = is_of_newer_format(text) {
        return Err(error);
    }
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(';'));
    if lines
        .next()
        .is_none_or(|(_, line)| !(1..=FORMAT).any(|it| line == format!("format {it}")))
    {
        return Err(damaged("it does not begin with its format").on_line(1));
    }
    let names = lines
        .clone()
        .filter_map(|(_, line)| line.strip_prefix("tag ")?.split(' ').next());
    let places = names.zip(0..).collect();
    let mut record = Record::default();
    for (number, line) in lines {
        if read_line(line, &mut record, &places).is_none() {
            return Err(damaged("this line cannot be read").on_line(number));
        }
    }
    Ok(record)
}

fn read_line(line: &str, record: &mut Record, places: &HashMap<&str, usize>) -> Option<()> {
    let (word, rest) = line.split_once(' ')?;
    let git_changes = || {
        rest.split(' ')
            .map(read_git_change)
            .collect::<Option<Vec<_>>>()
    };
    match (word, record.tags.last_mut()) {
        ("repository", None) => record.repository = Some(Repository::parse(rest)?),
        ("tag", _) => record.tags.push(read_tag(rest)?),
        ("package", Some(tag)) => tag.package = Some(rest.into()),
        ("follows", Some(tag)) => {
            tag.follows = Some(*places.get(rest)?);
            tag.base = tag.follows;
        }
        ("base", Some(tag)) if rest == NONE => tag.base = None,
        ("base", Some(tag)) => tag.base = Some(*places.get(rest)?),
        ("+", Some(tag)) => tag.merges.push(read_merge(rest)?),
        ("copied", Some(tag)) => tag.copied = git_changes()?,
        ("reverted", Some(tag)) => tag.reverted = git_changes()?,
        ("lacks", Some(tag)) => tag.lacks = git_changes()?,
        ("doubts", Some(tag)) => tag.doubts = git_changes()?,
        _ => return None,
    }
    Some(())
}

fn read_tag(text: &str) -> Option<Tag> {
    let [name, version, date, commit] = text.split(' ').collect::<Vec<_>>().try_into().ok()?;
    Hash::parse(commit)?;
    let date = if date == NONE {
        None
    } else {
        Some(date.parse().ok()?)
    };
    Some(Tag::new(name, Version::parse(version)?, commit, date))
}

fn read_merge(text: &str) -> Option<Merge> {
    let (facts, title) = text
        .split_once(" | ")
        .map_or((text, None), |(facts, title)| (facts, Some(title)));
    let mut words = facts.split(' ');
    let mut merge = Merge {
        git_change: read_git_change(words.next()?)?,
        title_mark: TitleMark(u32::from_str_radix(words.next()?, 16).ok()?),
        commits: Vec::new(),
        original: None,
        reverts: None,
        fixes: Vec::new(),
        title: title.map(String::from),
    };
    while let Some(word) = words.next() {
        match word {
            "copies" => merge.original = Some(read_git_change(words.next()?)?),
            "reverts" => merge.reverts = Some(read_git_change(words.next()?)?),
            "fixes" => merge.fixes.push(Reference::advisory(words.next()?)),
            hash => merge.commits.push(Hash::parse(hash)?),
        }
    }
    Some(merge)
}

fn read_git_change(word: &str) -> Option<GitChange> {
    match word.strip_prefix('#') {
        Some(number) => number.parse().ok().map(GitChange::PullRequest),
        None => Hash::parse(word).map(GitChange::Commit),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::option;
    use proptest::prelude::*;

    use super::*;
    use crate::model::history::History;

    fn git_change() -> impl Strategy<Value = GitChange> {
        prop_oneof![
            any::<u64>().prop_map(GitChange::PullRequest),
            (0..1_u64 << 48).prop_map(|it| GitChange::Commit(Hash(it)))
        ]
    }

    fn merge() -> impl Strategy<Value = Merge> {
        let title = option::of("[a-z|#;é]([ a-z|#;]{0,9}[a-z|])?");
        (
            git_change(),
            vec(0..1_u64 << 48, 0..3),
            option::of(git_change()),
            option::of(git_change()),
            title,
        )
            .prop_map(|(git_change, commits, original, reverts, title)| Merge {
                git_change,
                commits: commits.into_iter().map(Hash).collect(),
                title_mark: TitleMark::of(title.as_deref().unwrap_or_default()),
                original,
                fixes: Vec::from_iter(original.map(|_| Reference::advisory("GHSA-2222-cccc-4444"))),
                reverts,
                title,
            })
    }

    fn record() -> impl Strategy<Value = Record> {
        let place = || option::of(0..3_usize);
        let tag = (
            place(),
            place(),
            option::of("@?[a-z]+"),
            vec(merge(), 0..3),
            vec(git_change(), 0..3),
        );
        vec(tag, 3).prop_map(|drawn| {
            let tags = drawn.into_iter().enumerate().map(
                |(at, (follows, base, package, merges, lacks))| Tag {
                    follows,
                    base,
                    package,
                    merges,
                    doubts: lacks.iter().copied().skip(1).collect(),
                    lacks,
                    ..read_tag(&format!(
                        "v1.{at} 1.{at} 2024-01-0{} 0123456789abcdef",
                        at + 1
                    ))
                    .unwrap()
                },
            );
            Record {
                repository: Repository::parse("acme/shop"),
                tags: tags.collect(),
            }
        })
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn a_record_reads_back_as_it_is_printed(record in record()) {
            prop_assert_eq!(parse(&print(&record)).unwrap(), record);
        }

        #[test]
        fn a_damaged_file_is_read_or_refused(record in record(), at in any::<prop::sample::Index>(), junk in "[ #~\n0-9a-z]{0,3}") {
            let mut text = print(&record);
            text.insert_str(text.floor_char_boundary(at.index(text.len())), &junk);
            if let Err(error) = History::parse(&text) {
                prop_assert!(error.details().contains("relsite import git"));
            }
        }
    }
}
