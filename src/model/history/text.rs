//! The text of the history file. `docs/git.md` describes it.

use std::fmt::{self, Write};

use foldhash::HashMap;

use super::{GitChange, Hash, Merge, Record, Tag, TitleMark, Untagged};
use crate::model::date::Date;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::mentions::reference_in;
use crate::model::reference::Repository;
use crate::model::text::pattern;
use crate::model::version::Version;

/// Format 1 has fewer kinds of line, and reads the same.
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
        let date = written_date(tag.date);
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
            *out += &list_line(word, git_changes);
        }
        *out += &list_line("includes", tag.includes.iter().map(|&at| name(Some(at))));
        *out += &list_line("beside", &tag.beside);
    }
    if !record.untagged.is_empty() || record.pending != Default::default() {
        writeln!(out)?;
    }
    for it in &record.untagged {
        let word = if it.is_unreleased {
            "unreleased"
        } else {
            "untagged"
        };
        let words = [it.version.to_string(), written_date(it.date)];
        *out += &list_line(word, words.iter().chain(&it.package));
    }
    *out += &list_line("pending", &record.pending.merges);
    *out += &list_line("pending-fixes", &record.pending.fixes);
    Ok(())
}

/// An empty list has no line.
pub(super) fn list_line(word: &str, items: impl IntoIterator<Item: ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| it.to_string()).collect();
    if items.is_empty() {
        return String::new();
    }
    format!("{word} {}\n", items.join(" "))
}

fn written_date(date: Option<Date>) -> String {
    date.map_or(NONE.into(), |date| date.to_string())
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
    for key in &merge.fixes {
        write!(out, " fixes {key}")?;
    }
    match &merge.title {
        Some(title) => writeln!(out, " | {title}"),
        None => writeln!(out),
    }
}

/// The error for a file that a later relsite wrote.
pub fn is_of_newer_format(text: &str) -> Option<Diagnostic> {
    is_newer_than(FORMAT, text)
}

pub(super) fn is_newer_than(known: u64, text: &str) -> Option<Diagnostic> {
    let found = pattern!(r"(?m)^format ([0-9]+)").captures(text)?;
    if found[1].parse().is_ok_and(|format: u64| format <= known) {
        return None;
    }
    let message = format!(
        "a newer relsite wrote this file in format {}, but this version of relsite only reads up to format {known}",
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
        "run `relsite import git` to regenerate the file",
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
        return Err(damaged("the file does not begin with a valid `format` line").on_line(1));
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
    let git_changes = || list(rest, read_git_change);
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
        ("includes", Some(tag)) => tag.includes = list(rest, |name| places.get(name).copied())?,
        ("beside", Some(tag)) => tag.beside = list(rest, Version::parse)?,
        ("untagged" | "unreleased", _) => record.untagged.push(read_untagged(word, rest)?),
        ("pending", _) => record.pending.merges = list(rest, read_git_change)?,
        ("pending-fixes", _) => record.pending.fixes = list(rest, reference_in)?,
        _ => return None,
    }
    Some(())
}

fn list<T, List: FromIterator<T>>(text: &str, read: impl Fn(&str) -> Option<T>) -> Option<List> {
    text.split(' ').map(read).collect()
}

pub(super) fn read_date(word: &str) -> Option<Option<Date>> {
    if word == NONE {
        Some(None)
    } else {
        word.parse().ok().map(Some)
    }
}

fn read_tag(text: &str) -> Option<Tag> {
    let [name, version, date, commit] = text.split(' ').collect::<Vec<_>>().try_into().ok()?;
    Hash::parse(commit)?;
    Some(Tag::new(
        name,
        Version::parse(version)?,
        commit,
        read_date(date)?,
    ))
}

fn read_untagged(word: &str, text: &str) -> Option<Untagged> {
    let mut words = text.splitn(3, ' ');
    Some(Untagged {
        version: Version::parse(words.next()?)?,
        date: read_date(words.next()?)?,
        package: words.next().map(String::from),
        is_unreleased: word == "unreleased",
    })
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
            "fixes" => merge.fixes.push(reference_in(words.next()?)?),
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
    use crate::model::reference::Reference;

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
                    includes: Vec::from_iter(base),
                    beside: Vec::from_iter(follows.and_then(|_| Version::parse("0.4.0"))),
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
                untagged: ["2.0 ~", "2.1 2024-02-01 the cart"]
                    .map(|text| read_untagged("unreleased", text).unwrap())
                    .into(),
                pending: super::super::Pending {
                    merges: [GitChange::PullRequest(7)].into(),
                    fixes: list("#8 acme/shop#9 SHOP-7 CVE-2024-1000", reference_in).unwrap(),
                },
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
