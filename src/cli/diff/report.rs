//! A comparison in words, with what a reader must act on first.

use std::io;

use super::Report;
use super::pen::Pen;
use crate::answer::{self, Action, Mark, ShiftedAdvisory, Upstream};
use crate::link::{ChangeId, Evidence, ReleaseId};
use crate::site::words::{self, Group, LONG_GROUP, say};

/// Which end of the move has a list of changes. What is lost is never folded.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Gained,
    Lost,
}

impl Report<'_> {
    pub fn write(&self, pen: &mut Pen) -> io::Result<()> {
        let (words, archive, comparison) = (self.words, self.archive, &self.comparison);
        let versions = self.about_the_move("compare.move");
        pen.heading(
            1,
            &format!(
                "{} {versions}",
                archive[archive[comparison.from].project].title
            ),
        )?;
        for sentence in self.summary() {
            pen.paragraph(&sentence)?;
        }
        self.actions(pen)?;
        let in_prose = comparison.in_prose.iter().map(|&id| {
            pen.link(
                archive[id].version.as_str(),
                &[self.base_url.for_copied_text(), self.urls.release(id)].concat(),
            )
        });
        let in_prose = in_prose.collect();
        list(pen, words.text("compare.in_prose"), in_prose)?;
        list(
            pen,
            words.text("compare.fixed"),
            self.advisories(pen, &comparison.advisories, Part::Gained),
        )?;
        list(
            pen,
            words.text("compare.opened"),
            self.advisories(pen, &comparison.opened, Part::Lost),
        )?;
        list(
            pen,
            words.text("compare.regressions"),
            self.regressions(pen),
        )?;
        self.losses(pen, "compare.missing", &comparison.missing)?;
        self.losses(pen, "compare.reverted", &comparison.reverted)?;
        let upstreams = comparison.upstreams.iter().map(|it| self.upstream(pen, it));
        list(pen, words.text("compare.upstreams"), upstreams.collect())?;
        self.contents(pen)?;
        pen.heading(2, &self.title("compare.added", comparison.added.len()))?;
        self.groups(
            pen,
            &words::groups(archive, &comparison.added),
            3,
            Part::Gained,
        )?;
        self.unconfirmed(pen)
    }

    fn about_the_move(&self, key: &str) -> String {
        let [from, to] =
            [self.comparison.from, self.comparison.to].map(|id| self.archive[id].version.as_str());
        say!(self.words, key, from = from, to = to)
    }

    /// "New changes (86)".
    fn title(&self, key: &str, count: usize) -> String {
        say!(
            self.words,
            "compare.with_count",
            count = count,
            title = self.about_the_move(key)
        )
    }

    /// The first release that lists a change and that only `end` is based on, which is the end of the move that has it.
    /// Where there is none, it is the line that readers get as the change's wording.
    pub fn listing(&self, change: ChangeId, end: ReleaseId) -> Evidence {
        let archive = self.archive;
        let mut evidence = archive.evidence.of(change).iter().copied();
        let (from, to) = (self.comparison.from, self.comparison.to);
        let other = if end == to { from } else { to };
        let follows = |release, it: &Evidence| archive.lineage.descends(release, it.release);
        evidence
            .find(|it| it.entry.is_some() && follows(end, it) && !follows(other, it))
            .or_else(|| {
                archive
                    .evidence
                    .in_release(change, archive[change].worded_in.release)
            })
            .unwrap_or_else(|| archive.evidence.first(change))
    }

    pub fn versions(&self, releases: &[ReleaseId]) -> Vec<&str> {
        releases
            .iter()
            .map(|&id| self.archive[id].version.as_str())
            .collect()
    }

    fn actions(&self, pen: &mut Pen) -> io::Result<()> {
        let actions = &self.comparison.actions;
        if actions.is_empty() {
            return Ok(());
        }
        pen.heading(2, &self.title("compare.actions", actions.len()))?;
        let has_stops = self.comparison.route.len() > 1;
        for of_stop in actions.chunk_by(|a, b| a.stop == b.stop) {
            if has_stops {
                let stop = self.archive[of_stop[0].stop].version.as_str();
                pen.heading(3, &say!(self.words, "compare.at_stop", version = stop))?;
            }
            for of_release in of_stop.chunk_by(|a, b| a.release == b.release) {
                let name = self.release_name(of_release[0].release);
                pen.heading(3 + usize::from(has_stops), &name)?;
                of_release
                    .iter()
                    .try_for_each(|it| self.write_action(pen, it))?;
            }
        }
        Ok(())
    }

    fn write_action(&self, pen: &mut Pen, action: &Action) -> io::Result<()> {
        let of_change = action.change().map(|it| self.notes(pen, it, &action.marks));
        let mut notes = of_change.unwrap_or_default();
        if let Some(last) = action.repeated_up_to {
            notes.push(say!(
                self.words,
                "compare.repeated",
                version = self.archive[last].version.as_str()
            ));
        }
        let label = [
            self.words.name("action", action.kind.name()),
            &in_brackets(&notes),
        ]
        .concat();
        pen.item_with_code(&label, &action.parts(self.archive))
    }

    /// That of an upstream has its project's title.
    fn regressions(&self, pen: &Pen) -> Vec<String> {
        let archive = self.archive;
        let lines = self.comparison.regressions.iter().map(|&(id, span)| {
            let mut line = words::regression(archive, id).into_owned();
            if archive[id].project != archive[self.comparison.to].project {
                line = format!("{}: {line}", archive[archive[id].project].title);
            }
            pen.inert(&format!(
                "{line} ({})",
                words::range_of_regression(self.words, archive, id, span)
            ))
        });
        lines.collect()
    }

    /// That of an upstream has its project's title.
    fn release_name(&self, id: ReleaseId) -> String {
        let release = &self.archive[id];
        if release.project == self.archive[self.comparison.to].project {
            release.version.to_string()
        } else {
            format!(
                "{} {}",
                self.archive[release.project].title, release.version
            )
        }
    }

    fn advisories(&self, pen: &Pen, advisories: &[ShiftedAdvisory], part: Part) -> Vec<String> {
        let archive = self.archive;
        let mut lines = Vec::new();
        for advisory in advisories {
            let title = answer::issue_title(archive, advisory.issue).unwrap_or_default();
            let version = archive[advisory.release].version.as_str();
            let mut notes = vec![match part {
                Part::Gained => version.to_owned(),
                Part::Lost => say!(self.words, "compare.opened_note", version = version),
            }];
            notes.extend(words::through(self.words, archive, &advisory.via));
            notes.extend(
                words::doubt(advisory.exposures.0, advisory.exposures.1)
                    .map(|key| say!(self.words, key)),
            );
            lines.push(pen.inert(&format!(
                "{}: {title} ({})",
                archive[advisory.issue].label,
                notes.join(", ")
            )));
        }
        lines
    }

    fn upstream(&self, pen: &Pen, upstream: &Upstream) -> String {
        let archive = self.archive;
        let words = self.words;
        let (from, to) = (
            words::bundled_name(archive, upstream.from),
            &archive[upstream.to].version,
        );
        let name = say!(words, "compare.move", from = from, to = to.as_str());
        let mut line = match &upstream.comparison {
            Some(inner) => {
                let url = [
                    self.base_url.for_copied_text(),
                    &self.urls.comparison(archive, inner.from, inner.to),
                ]
                .concat();
                let added = say!(words, "compare.count_added", count = inner.added.len());
                let missing = say!(words, "compare.count_missing", count = inner.missing.len());
                let counts = say!(
                    words,
                    "compare.upstream_counts",
                    added = added,
                    missing = missing
                );
                format!("{}: {counts}", pen.link(&name, &url))
            }
            None => pen.inert(&format!("{name}: {}", words.text("compare.not_compared"))),
        };
        let absent = upstream.absent_versions(archive);
        if !absent.is_empty() {
            line.extend([
                " ",
                &pen.inert(&say!(
                    words,
                    "compare.lacks_notes",
                    versions = words.list(&absent)
                )),
            ]);
        }
        line
    }

    fn losses(&self, pen: &mut Pen, key: &str, changes: &[ChangeId]) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        pen.heading(2, &self.title(key, changes.len()))?;
        self.groups(pen, &words::groups(self.archive, changes), 3, Part::Lost)
    }

    fn contents(&self, pen: &mut Pen) -> io::Result<()> {
        let (words, comparison) = (self.words, &self.comparison);
        let bundled = comparison
            .bundled
            .iter()
            .map(|(name, moved)| match (moved.from, moved.to) {
                (Some(from), Some(to)) => {
                    say!(words, "compare.moved", name = name, from = from, to = to)
                }
                (Some(from), None) => say!(
                    words,
                    "compare.no_longer_listed",
                    name = name,
                    version = from
                ),
                (None, to) => say!(
                    words,
                    "compare.newly_listed",
                    name = name,
                    version = to.unwrap_or_default()
                ),
            });
        let added = comparison
            .images_added
            .iter()
            .map(|name| say!(words, "compare.image_added", name = name));
        let removed = comparison
            .images_removed
            .iter()
            .map(|name| say!(words, "compare.image_removed", name = name));
        let lists: [(&str, Vec<_>); 2] = [
            (
                words.text("compare.bundled"),
                bundled.map(|line| pen.inert(&line)).collect(),
            ),
            (
                words.text("compare.images"),
                added.chain(removed).map(|line| pen.inert(&line)).collect(),
            ),
        ];
        for (title, lines) in lists {
            if lines.len() > LONG_GROUP {
                pen.heading(2, title)?;
                pen.fold(&say!(words, "count.rows", count = lines.len()), |pen| {
                    pen.list(lines)
                })?;
            } else {
                list(pen, title, lines)?;
            }
        }
        Ok(())
    }

    fn unconfirmed(&self, pen: &mut Pen) -> io::Result<()> {
        let changes = &self.comparison.unconfirmed;
        if changes.is_empty() {
            return Ok(());
        }
        pen.heading(2, &self.title("compare.unconfirmed", changes.len()))?;
        pen.paragraph(&self.about_the_move("compare.why_unconfirmed"))?;
        pen.fold(
            &say!(self.words, "count.changes", count = changes.len()),
            |pen| self.groups(pen, &words::groups(self.archive, changes), 3, Part::Lost),
        )
    }

    fn groups(&self, pen: &mut Pen, groups: &[Group], level: usize, part: Part) -> io::Result<()> {
        for group in groups {
            if !group.title.is_empty() {
                pen.heading(level, group.title)?;
            }
            let write = |pen: &mut Pen| {
                if group.inner.is_empty() {
                    let lines: Vec<_> = group
                        .changes
                        .iter()
                        .map(|&change| self.line(pen, change, part))
                        .collect();
                    return pen.list(lines);
                }
                self.groups(
                    pen,
                    &group.inner,
                    level + usize::from(!group.title.is_empty()),
                    part,
                )
            };
            if part == Part::Gained && group.is_folded {
                pen.fold(
                    &say!(self.words, "count.changes", count = group.changes.len()),
                    write,
                )?;
            } else {
                write(pen)?;
            }
        }
        Ok(())
    }

    fn line(&self, pen: &Pen, change: ChangeId, part: Part) -> String {
        let end = match part {
            Part::Gained => self.comparison.to,
            Part::Lost => self.comparison.from,
        };
        let version = &self.archive[self.listing(change, end).release].version;
        let mut notes = vec![pen.inert(version.as_str())];
        notes.extend(self.notes(pen, change, &self.comparison.marks_of(change)));
        pen.inert(&words::headline(self.archive, change)) + &in_brackets(&notes)
    }

    /// Its keys, its pull request and its marks.
    fn notes(&self, pen: &Pen, change: ChangeId, marks: &[Mark]) -> Vec<String> {
        let archive = self.archive;
        let issues = archive
            .issues
            .of_change(change)
            .iter()
            .take(words::MAX_KEYS);
        let mut notes: Vec<_> = issues
            .map(|&issue| pen.inert(&archive[issue].label))
            .collect();
        if let Some(item) = &archive[change].pull_request {
            notes.push(match item.pull_request_url() {
                Some(url) if pen.is_markdown => format!("[{}]({url})", item.label()),
                _ => item.to_string(),
            });
        }
        notes.extend(
            marks
                .iter()
                .map(|&mark| say!(self.words, words::mark(mark))),
        );
        notes
    }
}

/// " (SHOP-7, #12, reverted)", or nothing.
fn in_brackets(notes: &[String]) -> String {
    if notes.is_empty() {
        String::new()
    } else {
        format!(" ({})", notes.join(", "))
    }
}

fn list(pen: &mut Pen, title: &str, lines: Vec<String>) -> io::Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    pen.heading(2, title)?;
    pen.list(lines)
}
