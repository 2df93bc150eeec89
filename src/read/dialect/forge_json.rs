//! Releases as the APIs of GitHub and GitLab return them: one object, an array, or several of either in a row.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::Value;

use super::{Dialect, json_error};
use crate::model::date;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::{Download, Facts, Note, Rule, Section};
use crate::model::reference::{Forge, Repository, is_web_url};
use crate::model::release_name::{ReleaseName, Tag};
use crate::model::text::{normalized, one_line, pattern, truncate};
use crate::model::version::Version;
use crate::read::body::{self, Habits};
use crate::read::format::{self, Node, markdown};
use crate::read::markup::Markup;
use crate::read::{Input, present};

pub const DIALECT: Dialect = Dialect {
    name: "forge-json",
    claims: |input| format::is_json(input.name),
    read,
};

/// How much of a value an error quotes.
const MAX_QUOTED_CHARS: usize = 100;

#[derive(Deserialize)]
struct Release {
    #[serde(alias = "tagName")]
    tag_name: String,
    name: Option<String>,
    #[serde(alias = "description")]
    body: Option<String>,
    /// `Some(None)` for `null`.
    #[serde(
        default,
        deserialize_with = "present",
        alias = "publishedAt",
        alias = "released_at"
    )]
    published_at: Option<Option<String>>,
    #[serde(alias = "isDraft")]
    draft: Option<bool>,
    #[serde(default, alias = "isPrerelease")]
    prerelease: Option<bool>,
    #[serde(default)]
    upcoming_release: bool,
    html_url: Option<String>,
    url: Option<String>,
    #[serde(default, rename = "_links")]
    links: Value,
    #[serde(default)]
    assets: Value,
}

fn read(input: &Input) -> Result<Note> {
    if input.text.trim().is_empty() {
        let message = "this file is empty, possibly because a download failed";
        return Err(Diagnostic::error(message, "download the file again, or delete it").on_line(1));
    }
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(input.text).into_iter() {
        flatten(value.map_err(|error| json_error(&error))?, &mut values);
    }
    let mut note = Note::default();
    let (mut releases, mut others) = (Vec::new(), Vec::new());
    for value in values {
        match Release::deserialize(&value) {
            Ok(release) => releases.push(release),
            Err(_) => others.push(value),
        }
    }
    let tags = releases
        .iter()
        .filter_map(|release| Tag::parse_known(&release.tag_name));
    let tagged = Tagged::among(tags.map(|tag| tag.version).collect());
    let tag_lines = LazyCell::new(|| tag_lines(input.text));
    for release in &releases {
        let mut problems = Vec::new();
        match release.section(input, &tagged, &mut problems) {
            Ok(section) => note.sections.push(section),
            Err(problem) => problems.push(problem),
        }
        for problem in problems {
            let line = tag_lines.get(release.tag_name.as_str()).copied();
            let message = format!("release `{}`: {}", release.tag_name, problem.message);
            note.diagnostics
                .push(Diagnostic { message, ..problem }.on_line(line.unwrap_or(1)));
        }
    }
    note.diagnostics
        .extend(unread_values(&others, !releases.is_empty()));
    Ok(note)
}

/// A value among releases, one with a tag, and an API's refusal each stand where releases should, so they are errors.
fn unread_values(values: &[Value], is_among_releases: bool) -> Option<Diagnostic> {
    let has_tag = |value: &Value| value.get("tag_name").or(value.get("tagName")).is_some();
    let is_refusal =
        |value: &Value| value["message"].is_string() && value["documentation_url"].is_string();
    let first = values.first()?;
    let diagnostic = if is_among_releases || values.iter().any(|it| has_tag(it) || is_refusal(it)) {
        let message = format!(
            "part of this JSON cannot be read as a release, so releases may be missing: {}",
            truncate(&first.to_string(), MAX_QUOTED_CHARS)
        );
        Diagnostic::error(
            message,
            "download the file again, or correct or remove that part of the JSON",
        )
    } else {
        let remedy = "relsite reads JSON from the GitHub and GitLab releases APIs, `oc adm release info --changelog -o json`, OSV, \
            endoflife.date, Jira and `gh issue list --json number,title`; \
            to publish other JSON as a download, link to the file from a release note";
        Diagnostic::warning(
            "this JSON file was skipped, because it is not release notes in a known format",
            remedy,
        )
    };
    Some(diagnostic.on_line(1))
}

/// The line on which each tag first stands.
fn tag_lines(json: &str) -> HashMap<&str, usize> {
    let mut lines = HashMap::default();
    let (mut line, mut counted) = (1, 0);
    for found in pattern!(r#""(?:tag_name|tagName)"\s*:\s*"([^"]*)""#).captures_iter(json) {
        let start = found.get_match().start();
        line += json[counted..start].matches('\n').count();
        counted = start;
        lines.entry(found.extract::<1>().1[0]).or_insert(line);
    }
    lines
}

fn flatten(value: Value, values: &mut Vec<Value>) {
    let Value::Array(items) = value else {
        return values.push(value);
    };
    for item in items {
        flatten(item, values);
    }
}

/// The versions that the tags of a file name.
struct Tagged {
    versions: BTreeSet<Version>,
    are_mostly_dates: bool,
    /// The highest first number of those with three, if most have three.
    highest_major: Option<u64>,
}

impl Tagged {
    fn among(versions: BTreeSet<Version>) -> Self {
        let dates = versions.iter().filter(|version| is_date(version)).count();
        let full = || versions.iter().filter(|it| it.numbers().len() > 2);
        let highest_major = full().map(|it| it.numbers()[0]).max();
        Self {
            are_mostly_dates: dates * 2 > versions.len(),
            highest_major: highest_major.filter(|_| full().count() * 2 > versions.len()),
            versions,
        }
    }

    /// `v1` among tags such as `v1.2.3` is moved on with each release.
    fn moves(&self, tag: &str) -> bool {
        let is_major = |major: u64| {
            self.highest_major
                .is_some_and(|it| major <= it.saturating_add(1))
        };
        tag.strip_prefix('v')
            .and_then(|it| it.parse().ok())
            .is_some_and(is_major)
    }
}

/// With dots it would be a calendar version.
fn is_date(version: &Version) -> bool {
    pattern!(r"^20[0-9]{2}-?[01][0-9]-?[0-3][0-9]").is_match(version.as_str())
}

impl Release {
    /// A name is free text, so it counts only where no tag has its version. "Nightly build of 1.1.0" is not 1.1.0.
    fn identify(&self, name: Option<&ReleaseName>, tagged: &Tagged) -> Result<(Tag, Rule)> {
        let is_rolling = pattern!(r"(?i)nightly|continuous|canary|snapshot|^(edge|tip|dev)$")
            .is_match(&self.tag_name);
        let problem = match (Tag::parse_known(&self.tag_name), name) {
            (Some(tag), _) if is_date(&tag.version) && !tagged.are_mostly_dates => {
                "the tag is a date while the other tags are versions"
            }
            (Some(_), _) if tagged.moves(&self.tag_name) => {
                "the tag is only a major version, like a floating tag that moves with each release"
            }
            (Some(tag), _) => return Ok((tag, Rule::ForgeTag)),
            (None, Some(name)) if tagged.versions.contains(name.version()) => {
                "the tag is not a version, and the version in the release's name belongs to another release"
            }
            (None, Some(name))
                if is_rolling
                    && name.version().is_numbered()
                    && !name.version().is_prerelease() =>
            {
                "the tag is a rolling tag that moves with each build"
            }
            (None, Some(name)) => return Ok((name.tags[0].clone(), Rule::ForgeName)),
            (None, None) => "neither the tag nor the release's name contains a version",
        };
        let remedy = "give the release a tag such as v1.2.0, or remove the release from this file";
        Err(Diagnostic::warning(
            format!("{problem}, so this release is not published"),
            remedy,
        ))
    }

    fn section(
        &self,
        input: &Input,
        tagged: &Tagged,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Section> {
        let title = one_line(self.name.as_deref().unwrap_or_default().trim());
        let name = ReleaseName::parse(&title);
        let (Tag { package, version }, version_rule) = self.identify(name.as_ref(), tagged)?;
        let mut facts = self.facts(&title, name.as_ref(), &version);

        let text = normalized(self.body.as_deref().unwrap_or_default());
        let text = markdown::with_markdown_lists(&text);
        let document = markdown::parse(&text)?;
        // A body is one release, so a block that is left open swallows no other, and shows as it does on the forge.
        let unclosed = markdown::unclosed_blocks(&document).into_iter();
        warnings.extend(unclosed.map(Diagnostic::into_warning));
        if self.draft.is_none() && facts.draft {
            warnings.push(Diagnostic::note(
                "this release was never published on the forge, so relsite treats it as a draft",
                "to publish the release, give it a date or set `\"draft\": false`",
            ));
        }
        let mut blocks = document.blocks();
        if blocks
            .first()
            .is_some_and(|first| only_repeats(first, &version))
        {
            blocks.remove(0);
        }
        let repository = facts
            .home
            .clone()
            .or_else(|| input.settings.repository.clone());
        // GitLab renders a release's description as it does a file.
        let is_gitlab = repository.as_ref().and_then(Repository::forge) == Some(Forge::GitLab);
        let markup = Markup {
            forge: repository.as_ref(),
            keeps_lines: !is_gitlab,
            ..input.markup()
        };
        let body = Arc::new(body::read(&blocks, markup, &Habits::of(&text), &mut facts));
        Ok(Section {
            version,
            version_rule,
            package,
            product: String::new(),
            line: 1,
            anchor: None,
            facts,
            body,
        })
    }

    /// Where the flag was not saved, a draft still shows: it has no time of publication, and its page has no tag.
    fn is_draft(&self) -> bool {
        let is_unpublished = match &self.published_at {
            // `gh` prints the first day of year 1 for none.
            Some(Some(time)) => time.starts_with("0001-"),
            Some(None) => true,
            None => false,
        };
        let is_untagged = self
            .page()
            .is_some_and(|url| url.contains("/tag/untagged-"));
        self.draft
            .unwrap_or(is_unpublished || (self.published_at.is_none() && is_untagged))
    }

    fn page(&self) -> Option<&str> {
        let pages = [
            self.html_url.as_deref(),
            self.links["self"].as_str(),
            self.url.as_deref(),
        ];
        pages
            .into_iter()
            .flatten()
            .find(|url| Repository::locate(url).is_some())
    }

    /// The URL of the API tells Gitea from GitHub Enterprise, whose pages look alike.
    fn repository(&self) -> Option<Repository> {
        let (repository, _) = Repository::locate(self.page()?)?;
        Some(match self.url.as_deref().unwrap_or_default() {
            api if api.contains("/api/v1/repos/") => repository.on(Forge::Gitea),
            api if api.contains("/api/v3/repos/") => repository.on(Forge::GitHub),
            _ => repository,
        })
    }

    /// GitLab has them under `links`.
    fn downloads(&self) -> Vec<Download> {
        let assets = self.assets.as_array().or(self.assets["links"].as_array());
        let download = |asset: &Value| {
            let url = ["browser_download_url", "direct_asset_url", "url"]
                .iter()
                .find_map(|key| asset[key].as_str())?;
            if !is_web_url(url) {
                return None;
            }
            Some(Download {
                name: one_line(asset["name"].as_str()?).into(),
                url: one_line(url).into(),
            })
        };
        assets.into_iter().flatten().filter_map(download).collect()
    }

    fn facts(&self, title: &str, name: Option<&ReleaseName>, version: &Version) -> Facts {
        let mut facts = Facts {
            draft: self.is_draft(),
            // The flag is off unless someone sets it, so it cannot make a final release of `2.0.0-rc.1`.
            prerelease: self
                .prerelease
                .filter(|&flag| flag || !version.spells_prerelease()),
            unreleased: self.upcoming_release,
            yanked: name.is_some_and(|name| name.yanked),
            home: self.repository(),
            tag: Some(one_line(&self.tag_name).into()),
            forge_page: self.page().map(|url| one_line(url).into()),
            downloads: self.downloads(),
            ..Facts::default()
        };
        let published = self.published_at.as_ref().and_then(Option::as_deref);
        facts.set_date(published.and_then(date::exact), Rule::JsonField);
        facts.time = published.and_then(|time| time.parse().ok());
        if facts.yanked {
            facts.status_rule = Some(Rule::ForgeName);
        } else if facts.draft
            || facts.prerelease == Some(!version.is_prerelease())
            || facts.unreleased
        {
            facts.status_rule = Some(Rule::JsonField);
        }
        let says_more_than_its_version = match name {
            _ if title == self.tag_name => false,
            Some(name) => name.says_more,
            None => !title.is_empty(),
        };
        if says_more_than_its_version {
            facts.title = Some(title.to_owned());
        }
        facts
    }
}

/// Tools that copy a section of a changelog into a release copy its heading too.
fn only_repeats(block: &Node, version: &Version) -> bool {
    block.is_heading()
        && ReleaseName::parse(&block.plain()).is_some_and(|name| {
            name.is_certain() && name.trail.is_empty() && name.version() == version
        })
}
