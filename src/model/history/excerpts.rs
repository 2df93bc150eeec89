//! The file with the notes that only tags have. `docs/git.md` describes it.

use std::collections::BTreeSet;

use super::text::{damaged, is_newer_than, list_line, read_date};
use crate::model::date::Date;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::reference::Repository;
use crate::model::version::Version;

/// Its name in a project's folder.
pub const FILE_NAME: &str = "git.notes";
const FORMAT: u64 = 1;
const HEADING: &str = "; Notes that only tags have. `relsite import git` writes this file, so run that instead of editing it.";
/// Sets the lines of the notes apart from those about them.
const INDENT: &str = "    ";

/// The contents of the file.
#[derive(Debug, Default, PartialEq)]
pub struct Excerpts {
    pub repository: Option<Repository>,
    /// The fragments of the checkout that a tag holds, by their names in the site's folder.
    pub released: BTreeSet<String>,
    /// By package, then in version order.
    pub all: Vec<Excerpt>,
}

/// What one file says about one release, as it was written.
#[derive(Debug, PartialEq)]
pub struct Excerpt {
    pub version: Version,
    pub tag: String,
    /// It was read with the whole file, whose other dates may show the order of day and month.
    pub date: Option<Date>,
    pub package: Option<String>,
    pub component: Option<String>,
    /// That of the file in the repository.
    pub path: String,
    pub syntax: String,
    /// Each of its lines is ended.
    pub text: String,
}

impl Excerpts {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.released.is_empty()
    }

    pub fn print(&self) -> String {
        let mut out = format!("{HEADING}\nformat {FORMAT}\n");
        out += &list_line("repository", self.repository.iter().map(Repository::url));
        out.extend(
            self.released
                .iter()
                .map(|name| list_line("released", [name])),
        );
        for it in &self.all {
            out += &format!("\nrelease {} {}\n", it.version, it.tag);
            out += &list_line("date", it.date);
            out += &list_line("package", &it.package);
            out += &list_line("component", &it.component);
            out += &format!("from {} {}\n", it.syntax, it.path);
            for line in it.text.lines() {
                out.extend([if line.is_empty() { "" } else { INDENT }, line, "\n"]);
            }
        }
        out
    }

    /// With the line on which the text of each begins.
    pub fn parse(text: &str) -> Result<(Self, Vec<usize>)> {
        if let Some(error) = is_of_newer_format(text) {
            return Err(error);
        }
        let (mut excerpts, mut first_lines) = (Self::default(), Vec::new());
        for (number, line) in (1..).zip(text.lines()) {
            if excerpts.read_line(line).is_none() {
                return Err(damaged("this line cannot be read").on_line(number));
            }
            if line.starts_with("from ") {
                first_lines.resize(excerpts.all.len(), number + 1);
            }
        }
        if first_lines.len() < excerpts.all.len() {
            return Err(damaged("the file is truncated").on_line(text.lines().count()));
        }
        for it in &mut excerpts.all {
            it.text = [it.text.trim_end_matches('\n'), "\n"].concat();
        }
        Ok((excerpts, first_lines))
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        match (line.strip_prefix(INDENT), self.all.last_mut()) {
            (Some(text), Some(last)) => last.text.extend([text, "\n"]),
            (None, Some(last)) if line.trim().is_empty() => last.text.push('\n'),
            (_, None) if line.trim().is_empty() || line.starts_with(';') => {}
            (_, last) => match (line.split_once(' ')?, last) {
                (("format", _), None) => {}
                (("repository", url), None) => self.repository = Some(Repository::parse(url)?),
                (("released", name), None) => _ = self.released.insert(name.into()),
                (("release", words), _) => self.all.push(Excerpt::named(words)?),
                (("date", date), Some(last)) => last.date = read_date(date)?,
                (("package", name), Some(last)) => last.package = Some(name.into()),
                (("component", name), Some(last)) => last.component = Some(name.into()),
                (("from", words), Some(last)) => {
                    let (syntax, path) = words.split_once(' ')?;
                    (last.syntax, last.path) = (syntax.into(), path.into());
                }
                _ => return None,
            },
        }
        Some(())
    }
}

impl Excerpt {
    /// It has no text yet.
    pub fn new(version: Version, tag: &str) -> Self {
        Self {
            version,
            tag: tag.into(),
            date: None,
            package: None,
            component: None,
            path: String::new(),
            syntax: String::new(),
            text: String::new(),
        }
    }

    fn named(words: &str) -> Option<Self> {
        let (version, tag) = words.split_once(' ')?;
        Some(Self::new(Version::parse(version)?, tag))
    }
}

/// The error for a file that a later relsite wrote.
pub fn is_of_newer_format(text: &str) -> Option<Diagnostic> {
    is_newer_than(FORMAT, text)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::option;
    use proptest::prelude::*;

    use super::*;

    fn excerpts() -> impl Strategy<Value = Excerpts> {
        let line = prop_oneof![
            "[ \t;#a-z]{0,6}",
            Just("release 9.9 v9.9".into()),
            Just("format 9".into())
        ];
        let excerpt = (
            option::of("@?[a-z]+"),
            option::of("[a-z] ?[a-z]"),
            vec(line, 0..5),
        )
            .prop_map(|(package, component, lines)| Excerpt {
                date: package.as_ref().and_then(|_| "2024-01-02".parse().ok()),
                package,
                component,
                path: "the docs/NEWS".into(),
                syntax: "text".into(),
                text: format!("{}\nend\n", lines.join("\n")),
                ..Excerpt::named("1.0.1 v1.0.1").unwrap()
            });
        vec(excerpt, 0..3).prop_map(|all| Excerpts {
            repository: Repository::parse("acme/shop"),
            released: ["notes/a b.yaml".into()].into(),
            all,
        })
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn excerpts_read_back_as_they_are_printed(excerpts in excerpts()) {
            let text = excerpts.print();
            let (read, first_lines) = Excerpts::parse(&text).unwrap();
            for (excerpt, line) in read.all.iter().zip(first_lines) {
                let in_file = text.lines().nth(line - 1).map(str::trim);
                prop_assert_eq!(in_file, excerpt.text.lines().next().map(str::trim));
            }
            prop_assert_eq!(read, excerpts);
        }

        #[test]
        fn a_damaged_file_is_read_or_refused(excerpts in excerpts(), at in any::<prop::sample::Index>(), junk in "[ ~\n0-9a-z]{0,3}") {
            let mut text = excerpts.print();
            text.insert_str(at.index(text.len()), &junk);
            match Excerpts::parse(&text) {
                Ok((read, first_lines)) => prop_assert_eq!(read.all.len(), first_lines.len()),
                Err(error) => prop_assert!(error.details().contains("relsite import git")),
            }
        }
    }
}
