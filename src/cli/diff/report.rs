//! A comparison in words, with what a reader must act on first.

use std::io;

use super::Report;
use super::pen::Pen;
use crate::answer::{self, Action, Mark, ShiftedAdvisory, Upstream};
use crate::link::{ChangeId, ReleaseId};
use crate::model::text::{and_list, count, thousands};
use crate::site::words::{self, Group, LONG_GROUP, ReportWording as Wording};

impl Report<'_> {
    pub fn write(&self, pen: &mut Pen) -> io::Result<()> {
        let (archive, comparison) = (self.archive, &self.comparison);
        let (from, to) = (&archive[comparison.from], &archive[comparison.to]);
        let versions = Wording::Move.with(&[from.version.as_str(), to.version.as_str()]);
        pen.heading(1, &format!("{} {versions}", archive[from.project].title))?;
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
        list(pen, Wording::InProse.text(), in_prose)?;
        list(
            pen,
            Wording::Fixed.text(),
            self.advisories(pen, &comparison.advisories),
        )?;
        list(
            pen,
            Wording::Opened.text(),
            self.advisories(pen, &comparison.opened),
        )?;
        list(pen, Wording::Regressions.text(), self.regressions(pen))?;
        let [missing, reverted] =
            [&comparison.missing, &comparison.reverted].map(|it| count(it.len(), "change"));
        self.losses(
            pen,
            &Wording::Missing.with(&[to.version.as_str(), &missing]),
            &comparison.missing,
        )?;
        self.losses(
            pen,
            &Wording::Reverted.with(&[&reverted]),
            &comparison.reverted,
        )?;
        let upstreams = comparison.upstreams.iter().map(|it| self.upstream(pen, it));
        list(pen, Wording::Upstreams.text(), upstreams.collect())?;
        self.contents(pen)?;
        pen.heading(
            2,
            &Wording::Added.with(&[&count(comparison.added.len(), "change")]),
        )?;
        self.groups(pen, &words::groups(archive, &comparison.added), 3, true)?;
        self.unconfirmed(pen)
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
        pen.heading(
            2,
            &Wording::Actions.with(&[&count(actions.len(), "action")]),
        )?;
        let has_stops = self.comparison.route.len() > 1;
        for of_stop in actions.chunk_by(|a, b| a.stop == b.stop) {
            if has_stops {
                let stop = self.archive[of_stop[0].stop].version.as_str();
                pen.heading(3, &Wording::AtStop.with(&[stop]))?;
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
            notes.push(Wording::Repeated.with(&[self.archive[last].version.as_str()]));
        }
        let label = [action.kind.name(), &in_brackets(&notes)].concat();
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
                words::range_of_regression(archive, id, span)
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

    fn advisories(&self, pen: &Pen, advisories: &[ShiftedAdvisory]) -> Vec<String> {
        let archive = self.archive;
        let mut lines = Vec::new();
        for advisory in advisories {
            let title = answer::issue_title(archive, advisory.issue).unwrap_or_default();
            let mut notes = vec![archive[advisory.release].version.to_string()];
            notes.extend(words::through(archive, &advisory.via));
            notes
                .extend(words::doubt(advisory.exposures.0, advisory.exposures.1).map(String::from));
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
        let name = Wording::Move.with(&[
            &words::bundled_name(archive, upstream.from),
            archive[upstream.to].version.as_str(),
        ]);
        let mut line = match &upstream.comparison {
            Some(inner) => {
                let url = [
                    self.base_url.for_copied_text(),
                    &self.urls.comparison(archive, inner.from, inner.to),
                ]
                .concat();
                let (added, missing) = (
                    count(inner.added.len(), "change"),
                    thousands(inner.missing.len()),
                );
                let counts = Wording::UpstreamCounts.with(&[&added, &missing]);
                format!("{}: {counts}", pen.link(&name, &url))
            }
            None => pen.inert(&format!("{name}: {}", Wording::NotCompared.text())),
        };
        let absent = upstream.absent_versions(archive);
        if !absent.is_empty() {
            line.extend([
                " ",
                &pen.inert(&Wording::LacksNotes.with(&[&and_list(&absent)])),
            ]);
        }
        line
    }

    /// What is lost is never folded.
    fn losses(&self, pen: &mut Pen, title: &str, changes: &[ChangeId]) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        pen.heading(2, title)?;
        self.groups(pen, &words::groups(self.archive, changes), 3, false)
    }

    fn contents(&self, pen: &mut Pen) -> io::Result<()> {
        let comparison = &self.comparison;
        let bundled = comparison
            .bundled
            .iter()
            .map(|(name, moved)| match (moved.from, moved.to) {
                (Some(from), Some(to)) => Wording::Moved.with(&[name, from, to]),
                (Some(from), None) => Wording::NoLongerListed.with(&[name, from]),
                (None, to) => Wording::NewlyListed.with(&[name, to.unwrap_or_default()]),
            });
        let added = comparison
            .images_added
            .iter()
            .map(|name| Wording::ImageAdded.with(&[name]));
        let removed = comparison
            .images_removed
            .iter()
            .map(|name| Wording::ImageRemoved.with(&[name]));
        let lists: [(&str, Vec<_>); 2] = [
            (
                Wording::Bundled.text(),
                bundled.map(|line| pen.inert(&line)).collect(),
            ),
            (
                Wording::Images.text(),
                added.chain(removed).map(|line| pen.inert(&line)).collect(),
            ),
        ];
        for (title, lines) in lists {
            if lines.len() > LONG_GROUP {
                pen.heading(2, title)?;
                pen.fold(&count(lines.len(), "row"), |pen| pen.list(lines))?;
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
        let (how_many, to) = (
            count(changes.len(), "change"),
            &self.archive[self.comparison.to].version,
        );
        pen.heading(2, &Wording::Unconfirmed.with(&[&how_many]))?;
        pen.paragraph(&Wording::WhyUnconfirmed.with(&[to.as_str()]))?;
        pen.fold(&how_many, |pen| {
            self.groups(pen, &words::groups(self.archive, changes), 3, false)
        })
    }

    fn groups(
        &self,
        pen: &mut Pen,
        groups: &[Group],
        level: usize,
        may_fold: bool,
    ) -> io::Result<()> {
        for group in groups {
            if !group.title.is_empty() {
                pen.heading(level, group.title)?;
            }
            let write = |pen: &mut Pen| {
                if group.inner.is_empty() {
                    let lines: Vec<_> = group
                        .changes
                        .iter()
                        .map(|&change| self.line(pen, change))
                        .collect();
                    return pen.list(lines);
                }
                self.groups(
                    pen,
                    &group.inner,
                    level + usize::from(!group.title.is_empty()),
                    may_fold,
                )
            };
            if may_fold && group.is_folded {
                pen.fold(&count(group.changes.len(), "change"), write)?;
            } else {
                write(pen)?;
            }
        }
        Ok(())
    }

    fn line(&self, pen: &Pen, change: ChangeId) -> String {
        let notes = self.notes(pen, change, &self.comparison.marks_of(change));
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
        notes.extend(marks.iter().map(|&mark| words::mark(mark).to_owned()));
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
