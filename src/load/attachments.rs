//! Decides which files are published as they are, and says so wherever that could surprise.

use foldhash::HashSet;

use super::ReadNote;
use crate::diagnostic::Diagnostic;
use crate::format::is_named_as_notes;
use crate::notes::Drafts;
use crate::reading;
use crate::source::{self, File};
use crate::text::{composed, count, pattern};

/// The files that notes link to, by their names in the site's folder.
pub struct LinkedFiles {
    /// From text that is published.
    public: HashSet<String>,
    /// From any text. In lower case, so that a slip of case in a draft does not publish its file.
    all: HashSet<String>,
}

impl LinkedFiles {
    pub fn of<'a>(notes: impl Iterator<Item = &'a ReadNote<'a>>, drafts: Drafts) -> Self {
        let mut links = Self {
            public: HashSet::default(),
            all: HashSet::default(),
        };
        for note in notes {
            let files = |drafts| {
                let targets = note.content.local_links(drafts);
                targets
                    .map(|(target, _)| source::locate(&note.source.file.name, target).0)
                    .filter(|it| *it != note.source.file.name)
            };
            links.public.extend(files(drafts));
            if drafts == Drafts::LeftOut && note.content.has_drafts() {
                links
                    .all
                    .extend(files(Drafts::Shown).map(|name| name.to_lowercase()));
            }
        }
        links
            .all
            .extend(links.public.iter().map(|name| name.to_lowercase()));
        links
    }

    fn are_public_to(&self, file: &File) -> bool {
        self.public.contains(&composed(&file.name))
    }

    pub fn lead_to(&self, file: &File) -> bool {
        self.all.contains(&composed(&file.name).to_lowercase())
    }
}

/// Those of `files` that go out.
pub fn published(
    files: Vec<File>,
    links: &LinkedFiles,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<File> {
    let mut published = Vec::new();
    let mut harmless = Vec::new();
    for file in files {
        if links.are_public_to(&file) {
            published.push(file);
            continue;
        }
        if links.lead_to(&file) || is_leftover(&file.name) {
            continue;
        }
        let start = source::read_start(&file);
        let warning = unread_changelog(&file).or_else(|| risk(&file, &start));
        if reading::has_draft_mark(&start) {
            diagnostics.extend(unread_changelog(&file));
            continue;
        }
        match warning {
            Some(warning) => diagnostics.push(warning),
            None => harmless.push(file.name.clone()),
        }
        published.push(file);
    }
    if !harmless.is_empty() {
        let message = format!(
            "published though no note links there, {}:",
            count(harmless.len(), "file")
        );
        let remedy = "move what should stay private out of content/";
        diagnostics.push(Diagnostic::remark(
            [message, harmless.join("\n")].join("\n"),
            remedy,
        ));
    }
    published
}

/// A copy that an editor, `patch` or `sed` kept. A note may still link to one on purpose.
fn is_leftover(name: &str) -> bool {
    pattern!(
        r"(?ix)
          \. (old | save | backup | bak | bkp? | rej | orig | prev | temp | autosave | sw[a-p]) (\.?[0-9]+)? $
        | \. (md | markdown | txt | json | toml) ( -e | -r | \.[0-9]+ | \.new | \.?copy | -- | '' ) $"
    )
    .is_match(name)
}

/// The warning for a file that is named like notes, in a format that no reader takes.
pub fn unread_changelog(file: &File) -> Option<Diagnostic> {
    let remedy = match file.extension().as_str() {
        _ if !is_named_as_notes(file.base_stem()) => return None,
        "xml" | "yaml" | "yml" => {
            "convert it to the JSON that relsite reads, a list such as \
            [{\"tag_name\": \"1.2.0\", \"published_at\": \"2025-03-04\", \"body\": \"- A change\"}]; \
            if it is meant as a download, link to it from a note"
        }
        "org" | "textile" | "rdoc" | "pod" | "wiki" | "rd" => {
            "save it as Markdown, with a name that ends in .md; if it is meant as a download, link to it from a note"
        }
        _ => return None,
    };
    let warning = Diagnostic::warning(
        "this file is named like release notes, but its format is not read",
        remedy,
    );
    Some(warning.in_file(&file.name))
}

fn risk(file: &File, start: &str) -> Option<Diagnostic> {
    let what = if looks_secret(file.base_name()) || start.contains("PRIVATE KEY") {
        "looks like a key or an environment file"
    } else if can_run_script(&file.extension()) {
        "can run script on your site"
    } else {
        return None;
    };
    let message = format!("this file {what}, and is published though no note links to it");
    let remedy = "move it out of content/; if it is meant to be public, link to it from a note";
    Some(Diagnostic::warning(message, remedy).in_file(&file.name))
}

fn looks_secret(name: &str) -> bool {
    pattern!(
        r"(?ix)
          ^ id_ (rsa | dsa | ecdsa | ed25519) (_\w+)? $
        | \. (pem | key | p8 | p12 | pfx | jks | keystore | ppk | kdbx | tfvars | tfstate | ovpn) $
        | (^|\.) (env | envrc | netrc | npmrc | pgpass | htpasswd | kubeconfig) (\.|$)
        | (^|[-_.]) (credentials? | secrets?) (\.(ya?ml | toml | ini | cfg | conf | csv))? $"
    )
    .is_match(name)
}

fn can_run_script(extension: &str) -> bool {
    pattern!(r"^([sx]?html?|xht|mht(ml)?|svgz?|xml|xslt?|m?js|php[0-9]?|phtml|cgi|aspx?|jsp)$")
        .is_match(extension)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(rule: fn(&str) -> bool, takes: &str, leaves: &str) {
        let [takes, leaves] = [takes, leaves].map(|names| names.split(' ').collect::<Vec<_>>());
        crate::testing::check_rule(rule, &takes, &leaves);
    }

    #[test]
    fn leftovers() {
        check(
            is_leftover,
            "a.md.old a.md.SAVE a.md.save.1 a.png.Backup a.md.rej a.md-e a.md.1",
            "a.md.asc old.png fix.patch",
        );
    }

    #[test]
    fn secrets() {
        let takes = "id_rsa ID_ED25519 prod.env env.local site.PEM aws-credentials secrets.yaml";
        check(
            looks_secret,
            takes,
            "id_rsa.pub KEYS environment.pdf secrets.png monkey",
        );
    }
}
