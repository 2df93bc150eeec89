//! What a commit's message says: its pull request, what it is a copy of, and what it reverts. The text is untrusted.

use std::collections::BTreeSet;

use regex::Regex;

use super::fixes;
use crate::model::history::Hash;
use crate::model::notes::RevertedTitle;
use crate::model::reference::Reference;
use crate::model::text::{first_line, normalized, pattern, truncate};
use crate::model::title;

const MAX_TITLE_CHARS: usize = 200;
/// A longer message is read by its start, and a longer list of originals is no backport.
const MAX_MESSAGE_CHARS: usize = 20_000;
const MAX_NAMED: usize = 50;

#[derive(Debug, Default)]
pub struct Message {
    /// That of the pull request, if it merges one. It has no e-mail address.
    pub title: String,
    /// Its first line, where that is not the title. A revert of a merge quotes it.
    pub subject: String,
    pub number: Option<u64>,
    /// The pull requests that its branch or its subject call its originals.
    pub originals: Vec<u64>,
    /// The 12 of `Fix (#12) (#34)`, which is an original only if it is a pull request.
    pub quoted_number: Option<u64>,
    pub picked_from: Vec<Hash>,
    /// The lowest and the highest hash that each may be, since it may be cut short.
    pub reverted_commits: Vec<(Hash, Hash)>,
    pub reverted_numbers: Vec<u64>,
    /// What its title says that it reverts.
    pub reverted_title: Option<Box<RevertedTitle>>,
    pub is_partial_revert: bool,
    /// The advisories and the issues that it says it fixes.
    pub fixes: BTreeSet<Reference>,
}

/// The number, the branch and the title of a merged pull request.
struct Heading<'a> {
    number: Option<u64>,
    branch: &'a str,
    title: &'a str,
}

pub fn read(message: &str) -> Message {
    let message = normalized(&truncate(message, MAX_MESSAGE_CHARS));
    let subject = first_line(&message).trim();
    let body = message[first_line(&message).len()..].trim();
    let Heading {
        number,
        branch,
        title,
    } = heading(subject, body);
    let mut read = Message {
        title: publishable(title),
        number,
        picked_from: hashes(
            pattern!(r"(?im)^\W*cherry.picked from commit ([0-9a-f]{12,64})"),
            body,
        ),
        subject: if subject.starts_with(title) {
            String::new()
        } else {
            publishable(subject)
        },
        reverted_commits: reverted_commits(&message),
        ..Message::default()
    };
    if pattern!(r"(?i-u)revert").is_match(&message) {
        let partial = pattern!(
            r"(?im)^(this |[\w./-]+: )?(partial(ly)?|partly) revert|^(this )?reverts? (a |the )?(parts?|some|portions?) of"
        );
        read.is_partial_revert = partial.is_match(title) || partial.is_match(body);
        let title = pattern!(r"(?i)^(partial(ly)?|partly) ").replace(title, "");
        read.reverted_title = title::read(&title, &title).reverts;
        if !read.is_partial_revert {
            read.reverted_numbers =
                Vec::from_iter(reverted_number(branch, body, read.reverted_title.is_some()));
        }
    }
    if read.reverted_title.is_some() {
        return read;
    }
    read.fixes = fixes::in_message(title, body, number);
    read.originals = [
        originals_in_branch(branch),
        originals_in_title(title),
        originals_in_opening(first_line(body)),
    ]
    .concat();
    read.originals.retain(|&original| Some(original) != number);
    read.originals.sort_unstable();
    read.originals.dedup();
    read.originals.truncate(MAX_NAMED);
    read.quoted_number = closing_number(title).map(|(_, number)| number);
    read
}

/// "This reverts commit abc1234", "Revert abc1234 and def5678".
fn reverted_commits(message: &str) -> Vec<(Hash, Hash)> {
    let lists = pattern!(
        r"(?imx-u) ^ (?u:\W)* ( this\ (commit\ )? )? ( partial(ly)?\ | partly\ )? revert(s|ed)? \ ( (parts?|some)\ of\ )? ( commits?:?\s+ )?
                   (?<hashes> [0-9a-f]{7,64} ( (,|,?\sand)? \s [0-9a-f]{7,64} )* ) \b"
    );
    let words = lists
        .captures_iter(message)
        .filter_map(|it| it.name("hashes"))
        .flat_map(|it| it.as_str().split([',', ' ', '\n']));
    words.filter_map(Hash::span).take(MAX_NAMED).collect()
}

/// The number in the sentence or the branch that a forge's "Revert" button writes.
fn reverted_number(branch: &str, body: &str, is_called_a_revert: bool) -> Option<u64> {
    let of_gitlab = pattern!(r"(?m)^This reverts merge request [\w./-]*!([0-9]+)").captures(body);
    let of_github = || {
        let sentence = pattern!(r"(?m)^Reverts [\w./-]*#([0-9]+)").captures(body);
        sentence.or_else(|| pattern!(r"(?:^|/)revert-([0-9]+)-").captures(branch))
    };
    of_gitlab.or_else(|| of_github().filter(|_| is_called_a_revert))?[1]
        .parse()
        .ok()
}

impl Message {
    /// The title without what a copy may add to it: a tag such as `[release-1.0]`, and numbers.
    pub fn bare_title(&self) -> &str {
        let words = pattern!(r"^(?:\[[^\]]*[0-9]\.[0-9][^\]]*\]:? )?(.*?)(?: \([#!][0-9]+\))*$")
            .captures(&self.title);
        words
            .and_then(|found| found.get(1))
            .map_or(&self.title, |words| words.as_str())
    }
}

fn heading<'a>(subject: &'a str, body: &'a str) -> Heading<'a> {
    let merges = [
        pattern!(r"^Merge pull request #(?<number>[0-9]+) (from|in) (?<branch>\S+)"),
        // Gitea, Bitbucket and bors.
        pattern!(r"^Merge pull request '(?<title>.*)' \(#(?<number>[0-9]+)\) from (?<branch>\S+)"),
        pattern!(r"^Merged in (?<branch>\S+) \(pull request #(?<number>[0-9]+)\)"),
        pattern!(
            r"^((Auto|Rollup) merge of|Merge( PR| pull request)?) #(?<number>[0-9]+)( - (?<branch>\S+)|: (?<title>.*))?"
        ),
    ];
    let in_body = if body.is_empty() {
        subject
    } else {
        first_line(body)
    };
    if let Some(found) = merges.iter().find_map(|merge| merge.captures(subject)) {
        return Heading {
            number: found["number"].parse().ok(),
            branch: found.name("branch").map_or("", |it| it.as_str()),
            title: found.name("title").map_or(in_body, |it| it.as_str()),
        };
    }
    let gitlab = pattern!(r"^Merge branch '(.*?)' into").captures(subject);
    let (title, in_subject) =
        closing_number(subject).map_or((subject, None), |(title, number)| (title, Some(number)));
    let trailer = pattern!(
        r"(?m)^See merge request \S*!([0-9]+)(?:\s+^[\w-]+: .*)*\s*\z|^PR-URL: \S+/pull/([0-9]+)"
    )
    .captures(body);
    let in_trailer = trailer.and_then(|found| found.get(1).or(found.get(2))?.as_str().parse().ok());
    match gitlab.and_then(|found| found.get(1)) {
        Some(branch) if in_trailer.is_some() => Heading {
            number: in_trailer,
            branch: branch.as_str(),
            title: in_body,
        },
        _ => Heading {
            number: in_subject.or(in_trailer),
            branch: "",
            title,
        },
    }
}

/// The words and the number of `Keep the basket (#12)`.
fn closing_number(subject: &str) -> Option<(&str, u64)> {
    let found = pattern!(r"\s*\([#!]([0-9]+)\)$").captures(subject)?;
    Some((
        &subject[..found.get_match().start()],
        found[1].parse().ok()?,
    ))
}

/// `cherry-pick-12-to-release-1.0`, `automated-cherry-pick-of-#12-#13-upstream`, `mergify/bp/1.0/pr-12`.
fn originals_in_branch(branch: &str) -> Vec<u64> {
    let named = pattern!(
        r"(?i)(?:(?:cherry-?pick|backport)[-/](?:of-|pr-?)?|\bbp/\S+/pr-)(#?[0-9]+(?:-#[0-9]+)*)($|[-/_][a-z])"
    );
    named
        .captures(branch)
        .map_or(Vec::new(), |found| numbers(&found[1]))
}

/// "Backport of #12 and #13". The script of Kubernetes writes each number before its own title.
fn originals_in_title(title: &str) -> Vec<u64> {
    if pattern!(r"(?i)automated cherry pick of #").is_match(title) {
        return pattern!(r"(of|[^(]) #[0-9]+(:|$| #)")
            .find_iter(title)
            .flat_map(|it| numbers(it.as_str().trim_start_matches(|c| c != '#')))
            .collect();
    }
    let named = pattern!(
        r"(?ix) (?<partial> partial(ly)?\ )? \b ( back-?port(s|ed)? | cherry[-\ ]?pick(s|ed)? ) ( \ of | \ from )? :? \  ( prs?\  | pull\ requests?\  )?
          (?<numbers> [\#!][0-9]+ ( (,|,?\ and|\ &)? \ [\#!][0-9]+ )* )"
    );
    match named.captures(title) {
        Some(found) if found.name("partial").is_none() => numbers(&found["numbers"]),
        _ => Vec::new(),
    }
}

/// The first line of a body counts only if it says no more than that. Further down, an original may be one part of
/// many.
fn originals_in_opening(line: &str) -> Vec<u64> {
    if pattern!(r"(?i)^(this is an? )?(automat\w+ |manual )?(back-?port|cherry)").is_match(line) {
        originals_in_title(line)
    } else {
        Vec::new()
    }
}

fn numbers(text: &str) -> Vec<u64> {
    pattern!("[0-9]+")
        .find_iter(text)
        .filter_map(|it| it.as_str().parse().ok())
        .collect()
}

fn hashes(line: &Regex, body: &str) -> Vec<Hash> {
    line.captures_iter(body)
        .take(MAX_NAMED)
        .filter_map(|found| Hash::parse(&found[1]))
        .collect()
}

fn publishable(title: &str) -> String {
    let without_addresses =
        pattern!(r"<?[\w.%+-]+@[\w-]+(\.[\w-]+)*\.\pL{2,}>?").replace_all(title, "…");
    let words: Vec<_> = without_addresses.split_whitespace().collect();
    truncate(&words.join(" "), MAX_TITLE_CHARS).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn merges_of_a_pull_request() {
        check_rule(
            |text| matches!(read(text), Message { number: Some(34), title, .. } if title == "Keep it"),
            &[
                "Keep it (#34)",
                "Merge pull request #34 from ada/basket\n\nKeep it",
                "Merge branch 'basket' into 'main'\n\nKeep it\n\nSee merge request acme/shop!34",
                "Merge branch 'basket' into 'main'\n\nKeep it\n\nSee merge request !34\n\nApproved-by: Ada",
                "Merge pull request 'Keep it' (#34) from basket into main",
                "Merged in basket (pull request #34)\n\nKeep it",
                "Keep it\n\nPR-URL: https://github.com/acme/shop/pull/34\nReviewed-By: Ada",
            ],
            &[
                "Keep it\n\nFixes #34",
                "Keep it, see #34",
                "Merge branch 'basket'\n\nKeep it",
            ],
        );
    }

    #[test]
    fn copies_that_name_their_original() {
        check_rule(
            |text| read(text).originals == [12],
            &[
                "Merge pull request #34 from bot/cherry-pick-12-to-release-1.0",
                "Merge pull request #34 from ada/automated-cherry-pick-of-#12-upstream-release-1.0",
                "Merge pull request #34 from mergify/bp/1.0/pr-12",
                "Automated cherry pick of #12: Keep 2 baskets (#34)",
                "Keep it (backport #12) (#34)",
                "[1.0] Keep it (#34)\n\nThis is an automated cherry-pick of #12",
            ],
            &[
                "Merge pull request #34 from ada/backport-12.1",
                "Partial backport of #12 (#34)",
                "Revert \"Backport of #12\" (#34)",
                "Update zlib (#34)\n\n* Bump it\n* Cherry-pick of #12",
            ],
        );
        assert_eq!(
            read("Automated cherry pick of #12: Keep it #13: Test it (#34)").originals,
            [12, 13]
        );
        assert_eq!(read("Keep it (#12) (#34)").quoted_number, Some(12));
    }

    #[test]
    fn reverts_that_name_their_target() {
        check_rule(
            |text| {
                let message = read(text);
                message.reverted_numbers == [12]
                    || (message.reverted_commits.len() == 1 && !message.is_partial_revert)
            },
            &[
                "Drop the basket\n\nThis reverts commit abc1234 (Keep it, 2024-01-01).",
                "Revert abc1234",
                "Revert \"Keep it\"\n\nThis reverts merge request !12",
                "Revert \"Keep it\" (#34)\n\nReverts acme/shop#12",
                "Merge pull request #34 from acme/revert-12-basket\n\nRevert \"Keep it\"",
            ],
            &[
                "Keep less\n\nThis partially reverts commit abc1234.",
                "Merge pull request #34 from acme/revert-12-basket\n\nKeep it, with a lock",
                "Keep it\n\nWe may have to revert abc1234 too.",
            ],
        );
    }

    #[test]
    fn a_title_loses_addresses_and_control_characters() {
        assert_eq!(
            read("Thank\t<ada@example.org> for cart@1.2.3\u{7}").title,
            "Thank … for cart@1.2.3\u{FFFD}"
        );
    }
}
