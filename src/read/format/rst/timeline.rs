//! The one list of Sphinx's `releases` plugin, in which changes and releases stand in the order of time, newest first.
//! It becomes what that plugin shows: a heading for each release, above the changes that went into it.

use std::collections::BTreeMap;

use super::Reader;
use super::blocks::{item_length, item_mark};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::{line_at, pattern, thousands};
use crate::model::version::{Minor, Version};
use crate::read::format::lines::{self, Line, count_while};
use crate::read::format::{DEEPEST_HEADING, Kind};

/// Each release is held against the changes that wait for one, so their product has a limit.
const MAX_COMPARISONS: usize = 1_000_000;

/// The roles of changes, with their headings. An item with no role is a bug.
const ROLES: [(&str, &str); 3] = [
    ("feature", "Features"),
    ("bug", "Bug fixes"),
    ("support", "Support"),
];

struct Item<'a> {
    role: &'a str,
    /// The text in the role's backticks.
    argument: &'a str,
    /// Without the bullet and the role.
    lines: Vec<Line<'a>>,
}

/// For each release, by its place in the list, the places of its changes.
type Contents = BTreeMap<usize, Vec<usize>>;

pub fn is_timeline(lines: &[Line]) -> bool {
    let margin = lines[0].indent;
    let mut items = lines
        .iter()
        .filter(|line| !line.is_blank() && line.indent <= margin)
        .map_while(|line| Some(line.after(item_mark(line)?)));
    items.any(|item| item.text.starts_with(":release:`"))
}

impl<'a> Reader<'a> {
    pub(super) fn timeline(&mut self, lines: &[Line<'a>]) -> Result<usize> {
        let (mut items, mut at) = (Vec::new(), 0);
        while let Some(mark) = lines.get(at).and_then(item_mark) {
            let end = at + item_length(&lines[at..]);
            items.push(Item::of(&lines[at..end], mark));
            at = end + count_while(&lines[end..], Line::is_blank);
        }
        let Some((contents, unreleased)) = share_out(&items) else {
            let message = format!(
                "this list is too long: matching its changes to its releases exceeds the limit of {} comparisons",
                thousands(MAX_COMPARISONS)
            );
            let error = Diagnostic::error(message, "move the older entries to another file");
            return Err(error.on_line(line_at(self.text, lines[0].start)));
        };
        if !unreleased.is_empty() {
            self.release("Unreleased".into(), &lines[0], &unreleased, &items)?;
        }
        for (release, changes) in contents {
            let Item {
                argument, lines, ..
            } = &items[release];
            self.release(
                argument.replace('<', "(").replace('>', ")"),
                &lines[0],
                &changes,
                &items,
            )?;
        }
        Ok(at)
    }

    fn release(
        &mut self,
        title: String,
        line: &Line,
        changes: &[usize],
        items: &[Item<'a>],
    ) -> Result<()> {
        let level = DEEPEST_HEADING.min(self.level + 2);
        self.builder
            .text_in(Kind::Heading(level - 1), title, line.source())?;
        for (role, heading) in ROLES {
            let mut of_role = changes
                .iter()
                .map(|&at| &items[at])
                .filter(|it| it.role == role)
                .peekable();
            if of_role.peek().is_none() {
                continue;
            }
            self.builder
                .text_in(Kind::Heading(level), heading, line.source())?;
            self.builder
                .open(Kind::List { start: None }, line.source())?;
            for item in of_role {
                self.builder.open(Kind::Item, lines::source(&item.lines))?;
                let number = item.number().map(|number| format!("#{number}"));
                self.item_with_issue(&mut item.lines.clone(), number)?;
                self.builder.close()?;
            }
            self.builder.close()?;
        }
        Ok(())
    }
}

impl<'a> Item<'a> {
    fn of(lines: &[Line<'a>], mark: usize) -> Self {
        let mut lines = lines.to_vec();
        lines[0] = lines[0].after(mark);
        let found = pattern!(r"^:(release|feature|bug|support):`([^`]*)`").captures(lines[0].text);
        let (written, [role, argument]) = found.map_or(("", ["bug", ""]), |found| found.extract());
        lines[0] = lines[0].after(written.len());
        Self {
            role,
            argument,
            lines,
        }
    }

    fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.argument
            .split([' ', '(', ')', ','])
            .filter(|word| !word.is_empty())
    }

    /// `-` and `0` stand for none.
    fn number(&self) -> Option<u64> {
        self.words()
            .next()?
            .parse()
            .ok()
            .filter(|&number| number > 0)
    }

    /// Bugs go into patches unless they are `major`, and other changes only if they are `backported`.
    fn goes_into_patches(&self) -> bool {
        match self.role {
            "bug" => self.words().all(|word| word != "major"),
            _ => self.words().any(|word| word == "backported"),
        }
    }

    /// What `(1.3+)` or `(>=1.0,<2.0)` says of a stream. `None` where the change has no such limits.
    fn admits(&self, stream: Minor) -> Option<bool> {
        let holds = |limit: &str| {
            let written = limit.trim_matches(['<', '>', '=', '!', '+']);
            let order = stream.cmp(&Version::parse(written)?.minor());
            Some(match limit.split(written).next()? {
                "<" => order.is_lt(),
                "<=" => order.is_le(),
                ">" => order.is_gt(),
                "==" => order.is_eq(),
                "!=" => order.is_ne(),
                _ => order.is_ge(),
            })
        };
        self.words().skip(1).filter_map(holds).reduce(|a, b| a && b)
    }
}

/// The changes of each release, and those that none has yet. `None` past the limit.
///
/// A patch takes what was fixed since the last release of its stream. The first release of a stream takes the features
/// since the last such release of its major version, and the fixes that no patch has put out by then.
fn share_out(items: &[Item]) -> Option<(Contents, Vec<usize>)> {
    let is_release = |&at: &usize| items[at].role == "release";
    let version_at = |at: usize| Version::parse(items[at].words().next()?);
    let (mut contents, mut comparisons) = (Contents::new(), 0);
    // The place of the last release of each stream, and of the first release that has each change.
    let mut last_of_stream: BTreeMap<Minor, usize> = BTreeMap::new();
    let mut last_feature_release: BTreeMap<u64, usize> = BTreeMap::new();
    let mut first_release = vec![None; items.len()];
    let places: Vec<_> = (0..items.len()).rev().collect();
    // Releases that stand together are made from the same changes.
    for together in places
        .chunk_by(|a, b| is_release(a) == is_release(b))
        .filter(|it| is_release(&it[0]))
    {
        let majors = together
            .iter()
            .filter_map(|&at| Some(version_at(at)?.minor()[0]));
        let newest_major = majors.chain(last_feature_release.keys().copied()).max();
        let released_major = last_feature_release.keys().last().copied();
        let last_of_any_major = last_feature_release.values().min().copied();
        for &release in together {
            let stream = version_at(release).map(|it| it.minor()).unwrap_or_default();
            let patched = last_of_stream.insert(stream, release);
            let since = patched.or_else(|| {
                last_feature_release
                    .insert(stream[0], release)
                    .or(last_of_any_major)
            });
            let is_current = Some(stream[0])
                >= if patched.is_some() {
                    released_major
                } else {
                    newest_major
                };
            let named: Vec<u64> = items[release].lines[0]
                .text
                .split(',')
                .filter_map(|it| it.trim().parse().ok())
                .collect();
            let waiting = release..since.filter(|_| named.is_empty()).unwrap_or(items.len());
            comparisons += waiting.len();
            if comparisons > MAX_COMPARISONS {
                return None;
            }
            let goes_in = |&at: &usize| {
                let item = &items[at];
                if !named.is_empty() {
                    return item.number().is_some_and(|number| named.contains(&number));
                }
                let is_new = first_release[at].is_none_or(|first| first <= together[0]);
                let is_of_its_kind = match patched {
                    Some(_) => item.goes_into_patches(),
                    None => is_new || item.role != "bug" || !item.goes_into_patches(),
                };
                is_of_its_kind && item.admits(stream).unwrap_or(is_current)
            };
            let changes: Vec<_> = waiting
                .filter(|at| !is_release(at))
                .filter(goes_in)
                .collect();
            for &at in &changes {
                first_release[at].get_or_insert(release);
            }
            contents.insert(release, changes);
        }
    }
    let unreleased = (0..items.len()).filter(|at| !is_release(at) && first_release[*at].is_none());
    Some((contents, unreleased.collect()))
}
