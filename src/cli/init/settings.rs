//! The text of the settings that `init` writes.

use super::surroundings::Surroundings;
use crate::model::text::{one_line, pattern};

pub const OPENING: &str = "# Settings of this relsite site. Every key is optional.\n";

const SUGGESTIONS: &str = r##"
# title = "Shop releases"
# description = "Which release has the fix, and what changes when you upgrade."

# Where the site is published. Feeds, the sitemap and the 404 page need it.
# base_url = "https://example.org/releases/"

# accent = "#0b7261"
# navigation = [{ title = "Documentation", url = "https://example.org/docs/" }]

# A tracker whose keys the notes never link. $0 stands for the whole key.
# trackers = [{ pattern = 'SHOP-\d+', url = "https://issues.example.org/browse/$0" }]
"##;

/// `project` is that of the repository's own notes, if the site has them.
pub fn text(project: Option<&str>, around: &Surroundings) -> String {
    let mut text = format!("{OPENING}\n# What a bare #12 in the notes refers to.\n");
    // A new folder for a site may lie in any repository.
    match around
        .repository
        .as_ref()
        .filter(|_| project.is_some() || around.is_top_of_clone)
    {
        Some(repository) => text += &format!("repository = {}\n", quoted(repository.url())),
        None => text += "# repository = \"https://github.com/acme/shop\"\n",
    }
    text.extend(project.map(|it| of_project(it, around)));
    text + SUGGESTIONS
}

/// No line opens a table, so that a key which is added at the end is one of the site.
fn of_project(project: &str, around: &Surroundings) -> String {
    let table = format!("projects.{}", key_of(project));
    let mut settings = format!("\n{table}.title = {}\n", quoted(&around.name));
    for (key, paths) in around.places() {
        let comment = match key {
            "notes" => "Notes are read where they are. More can go in content/.",
            "package_notes" => {
                "Each package has releases of its own, and the name in its manifest."
            }
            "component_notes" => "These packages are released together, so each is a component.",
            _ => "Each file here is one change. Those that no tag holds are unreleased.",
        };
        settings += &format!("# {comment}\n{table}.{key} = {}\n", list_of(&paths));
    }
    if !around.found.has_releases && around.may_have_tags() {
        settings += &format!(
            "# A tag with no notes lists its pull requests and commits.\n{table}.changes_from_git = true\n"
        );
    }
    settings
}

fn key_of(name: &str) -> String {
    if pattern!(r"^[A-Za-z0-9_-]+$").is_match(name) {
        name.into()
    } else {
        quoted(name)
    }
}

pub fn list_of(paths: &[String]) -> String {
    format!(
        "[{}]",
        Vec::from_iter(paths.iter().map(|path| quoted(path))).join(", ")
    )
}

/// A string of JSON is one of TOML too.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(one_line(text)).to_string()
}
