//! `relsite diff`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::arguments::{Diff, Format};
use super::export::ChangeRecord;
use super::{Outcome, terminal};
use crate::archive::{Archive, ChangeId, Comparison, ProjectId, ReleaseId};
use crate::category::Category;
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::text::{count, one_line, pattern};
use crate::version::Version;

struct Report<'a> {
    archive: &'a Archive,
    from: ReleaseId,
    to: ReleaseId,
    comparison: Comparison<'a>,
    is_markdown: bool,
}

pub fn run(archive: &Archive, options: &Diff) -> Outcome {
    let (project, from, to) = choose(archive, options)?;
    let mut comparison = archive.compare(from, to);
    if let Some(name) = &options.component {
        let component = archive.find_component(project, name).ok_or_else(|| {
            let hint = did_you_mean(
                name,
                archive[project]
                    .components
                    .iter()
                    .map(|&id| archive[id].name.as_str()),
            );
            Diagnostic::error(
                format!("{} has no component `{name}`", archive[project].name),
                format!("{hint}the site's components page lists them"),
            )
        })?;
        for changes in [
            &mut comparison.added,
            &mut comparison.missing,
            &mut comparison.reverted,
        ] {
            changes.retain(|&change| archive[change].components.contains(&component));
        }
    }
    let report = Report {
        archive,
        from,
        to,
        comparison,
        is_markdown: options.format == Format::Markdown,
    };
    terminal::print(|out| {
        if options.format == Format::Json {
            writeln!(out, "{}", report.json())
        } else {
            report.write(out)
        }
    })
}

/// The one project that has both versions.
fn choose(archive: &Archive, options: &Diff) -> Result<(ProjectId, ReleaseId, ReleaseId)> {
    let is_named = |&id: &ProjectId| {
        options.project.as_ref().is_none_or(|name| {
            [archive[id].name.as_str(), &archive[id].slug]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name))
        })
    };
    let projects: Vec<_> = archive.project_ids().filter(is_named).collect();
    let names = |ids: &mut dyn Iterator<Item = ProjectId>| {
        ids.map(|id| archive[id].name.as_str()).collect::<Vec<_>>()
    };
    if let Some(name) = options.project.as_ref().filter(|_| projects.is_empty()) {
        let known = names(&mut archive.project_ids());
        return Err(Diagnostic::error(
            format!("there is no project `{name}`"),
            format!(
                "{}the projects are {}",
                did_you_mean(name, known.clone()),
                known.join(", ")
            ),
        ));
    }
    let find = |project: ProjectId, typed: &str| match typed {
        "latest" => archive.latest(&archive[project].releases),
        _ if typed.eq_ignore_ascii_case("unreleased") => {
            archive.find_release(project, &Version::unreleased())
        }
        _ => archive.find_release(project, &Version::parse(typed)?),
    };
    if let Some(unknown) = [&options.from, &options.to]
        .into_iter()
        .find(|typed| projects.iter().all(|&id| find(id, typed).is_none()))
    {
        let versions = projects
            .iter()
            .flat_map(|&id| archive[id].releases.iter().rev())
            .map(|&id| archive[id].version.as_str());
        let remedy = format!(
            "{}`relsite check --verbose` lists the versions",
            did_you_mean(unknown.trim_start_matches('v'), versions)
        );
        return Err(Diagnostic::error(
            format!("version {unknown} was not found in this archive"),
            remedy,
        ));
    }
    let found: Vec<_> = projects
        .iter()
        .filter_map(|&id| Some((id, find(id, &options.from)?, find(id, &options.to)?)))
        .collect();
    match found[..] {
        [only] => Ok(only),
        [] => Err(Diagnostic::error(
            "no one project has both versions",
            "compare two releases of the same project",
        )),
        _ => {
            let remedy = format!(
                "choose with --project: {}",
                names(&mut found.iter().map(|it| it.0)).join(", ")
            );
            Err(Diagnostic::error(
                "several projects have both versions",
                remedy,
            ))
        }
    }
}

impl Report<'_> {
    fn json(&self) -> serde_json::Value {
        #[derive(Serialize)]
        struct Record<'a> {
            #[serde(flatten)]
            change: ChangeRecord<'a>,
            already_backported: bool,
            reverted: bool,
        }
        let Self {
            archive,
            comparison,
            ..
        } = self;
        let records = |changes: &[ChangeId]| -> Vec<_> {
            let record = |id| Record {
                change: ChangeRecord::new(archive, id, &archive[id].entry),
                already_backported: self.had(id),
                reverted: self.is_undone(id),
            };
            self.groups(changes)
                .into_values()
                .flatten()
                .map(record)
                .collect()
        };
        json!({
            "project": archive[archive[self.from].project].name,
            "from": archive[self.from].version.as_str(),
            "to": archive[self.to].version.as_str(),
            "added": records(&comparison.added),
            "missing": records(&comparison.missing),
            "reverted": records(&comparison.reverted),
            "gaps": comparison.gaps.iter().map(|version| version.as_str()).collect::<Vec<_>>(),
            "bundled": comparison.bundled.iter().map(|(name, [from, to])| json!({ "name": name, "from": from, "to": to })).collect::<Vec<_>>(),
            "images_added": comparison.images_added,
            "images_removed": comparison.images_removed,
        })
    }

    /// Whether the start has an added change already, in another form.
    fn had(&self, change: ChangeId) -> bool {
        !self.archive.contains(self.from, change) && self.archive.has_in_any_form(self.from, change)
    }

    fn is_undone(&self, change: ChangeId) -> bool {
        self.archive.contains(self.to, change) && !self.archive.is_in_force(self.to, change)
    }

    /// Breaking changes, then security, then the rest by component; and within each, by category.
    fn groups(&self, changes: &[ChangeId]) -> BTreeMap<(u8, String), Vec<ChangeId>> {
        let archive = self.archive;
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &id in changes {
            let components: Vec<_> = archive[id]
                .components
                .iter()
                .map(|&component| archive[component].name.as_str())
                .collect();
            let group = match () {
                () if archive[id].entry.category == Some(Category::Breaking) => {
                    (0, "Breaking changes".into())
                }
                () if archive.is_security(id) => (1, "Security".into()),
                () if components.is_empty() => (3, "General".into()),
                () => (2, components.join(", ")),
            };
            groups.entry(group).or_default().push(id);
        }
        groups.values_mut().for_each(|group| {
            group.sort_by_key(|&id| archive[id].entry.category.unwrap_or(Category::Other))
        });
        groups
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self {
            archive,
            comparison,
            ..
        } = self;
        let (from, to) = (&archive[self.from].version, &archive[self.to].version);
        self.heading(
            out,
            1,
            &format!(
                "{} {from} to {to}",
                archive[archive[self.from].project].title
            ),
        )?;
        match from.cmp(to) {
            std::cmp::Ordering::Equal => writeln!(out, "These are the same release.\n")?,
            std::cmp::Ordering::Greater => {
                writeln!(out, "This is a downgrade: {to} is older than {from}.\n")?
            }
            std::cmp::Ordering::Less => {}
        }
        if !comparison.gaps.is_empty() {
            let gaps: Vec<_> = comparison
                .gaps
                .iter()
                .map(|version| version.as_str())
                .collect();
            writeln!(
                out,
                "The way passes through {}, which this archive lacks, so these lists may be incomplete.\n",
                gaps.join(", ")
            )?;
        }
        let bundled = comparison.bundled.iter().map(|(name, [from, to])| {
            format!(
                "{name}: {} to {}",
                from.unwrap_or("not listed"),
                to.unwrap_or("not listed")
            )
        });
        let images = comparison
            .images_added
            .iter()
            .map(|name| format!("{name} added"))
            .chain(
                comparison
                    .images_removed
                    .iter()
                    .map(|name| format!("{name} removed")),
            );
        for (title, lines) in [
            ("Bundled versions", bundled.collect::<Vec<_>>()),
            ("Images", images.collect()),
        ]
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        {
            self.heading(out, 2, title)?;
            lines
                .iter()
                .try_for_each(|line| writeln!(out, "- {}", self.text(line)))?;
            writeln!(out)?;
        }
        let sections = [
            (format!("Missing from {to}"), &comparison.missing),
            ("Reverted on the way".into(), &comparison.reverted),
            ("Added".into(), &comparison.added),
        ];
        for (title, changes) in sections
            .into_iter()
            .filter(|(title, changes)| !changes.is_empty() || title == "Added")
        {
            self.heading(
                out,
                2,
                &format!("{title}: {}", count(changes.len(), "change")),
            )?;
            for ((_, name), group) in self.groups(changes) {
                self.heading(out, 3, &name)?;
                group
                    .into_iter()
                    .try_for_each(|change| writeln!(out, "- {}", self.line(change)))?;
                writeln!(out)?;
            }
        }
        Ok(())
    }

    fn heading(&self, out: &mut dyn Write, level: usize, title: &str) -> io::Result<()> {
        let (title, strong) = (self.text(title), terminal::STRONG);
        match (self.is_markdown, level) {
            (true, _) => writeln!(out, "{} {title}\n", "#".repeat(level)),
            (false, 3) => writeln!(out, "{title}"),
            (false, _) => writeln!(out, "{strong}{title}{strong:#}\n"),
        }
    }

    fn line(&self, id: ChangeId) -> String {
        let change = &self.archive[id];
        let category = change
            .entry
            .category
            .map(|category| format!("{}: ", category.name()))
            .unwrap_or_default();
        let pull_request = change
            .pull_request
            .as_ref()
            .map(|item| match item.pull_request_url() {
                Some(url) if self.is_markdown => format!("[{}]({url})", item.label()),
                _ => item.to_string(),
            });
        let marks = [
            (self.had(id), "already had as a backport"),
            (self.is_undone(id), "reverted"),
        ]
        .into_iter()
        .filter(|mark| mark.0)
        .map(|mark| mark.1.into());
        let notes: Vec<_> = change
            .issues
            .iter()
            .map(|&issue| self.text(&self.archive[issue].label))
            .chain(pull_request)
            .chain(marks)
            .collect();
        let notes = if notes.is_empty() {
            String::new()
        } else {
            format!(" ({})", notes.join(", "))
        };
        format!("{category}{}{notes}", self.text(change.entry.first_line()))
    }

    /// Text from the notes, made inert for the format.
    fn text(&self, text: &str) -> String {
        let text = one_line(text);
        if self.is_markdown {
            pattern!(r"[\\`*_\[\]<>&|~]|^[#+-]")
                .replace_all(&text, r"\$0")
                .into_owned()
        } else {
            text.into_owned()
        }
    }
}
