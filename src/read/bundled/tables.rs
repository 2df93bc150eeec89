//! Reads bundled versions from a table with a row for each release, and from a release's own table of components.

use crate::model::notes::Bundled;
use crate::model::release_name::Tag;
use crate::model::text::{one_line, pattern};
use crate::model::version::Version;
use crate::read::format::{Kind, Node};

/// From tables such as `| Version | Release date | Kubernetes | etcd |`.
pub fn by_release(blocks: &[Node]) -> Vec<(Tag, Vec<Bundled>)> {
    let mut rows = Vec::new();
    for (titles, table) in tables_of_contents(blocks) {
        if titles
            .first()
            .is_none_or(|first| is_title_of_names(first) || is_about_a_move(first))
        {
            continue;
        }
        for row in table.children().skip(1) {
            let mut cells = row.children();
            let Some(release) = cells.next().and_then(|cell| Tag::parse(&cell.plain())) else {
                continue;
            };
            let parts = cells
                .zip(&titles[1..])
                .filter(|(_, title)| names_a_part(title));
            rows.push((
                release,
                parts
                    .flat_map(|(cell, title)| in_cell(title, cell))
                    .collect(),
            ));
        }
    }
    rows
}

/// From tables such as `| Component | Version |`.
pub fn of_own_tables(blocks: &[Node]) -> Vec<Bundled> {
    let mut bundled = Vec::new();
    for (titles, table) in tables_of_contents(blocks) {
        let name_column = titles.iter().position(|title| is_title_of_names(title));
        let version_column = titles.iter().position(|title| is_title_of_versions(title));
        let (Some(name_column), Some(version_column)) = (name_column, version_column) else {
            continue;
        };
        for row in table.children().skip(1) {
            let cells: Vec<_> = row.children().collect();
            if let (Some(name), Some(&version)) =
                (cells.get(name_column), cells.get(version_column))
            {
                bundled.extend(in_cell(name.plain().trim(), version));
            }
        }
    }
    bundled
}

/// The tables that may say what a release contains, each with the titles of its columns.
fn tables_of_contents<'a>(blocks: &[Node<'a>]) -> Vec<(Vec<String>, Node<'a>)> {
    let mut tables = Vec::new();
    let mut heading = None;
    for (at, &block) in blocks.iter().enumerate() {
        if block.is_heading() {
            heading = Some(block);
        } else if block.is_table() {
            let lead_in = blocks[..at]
                .last()
                .filter(|it| it.is_paragraph())
                .map(Node::plain);
            let lead_in = lead_in.filter(|text| text.trim_end().ends_with(':'));
            let header = block.children().take(1).flat_map(|row| row.children());
            let titles = header.map(|cell| cell.plain().trim().to_owned()).collect();
            if !heading
                .map(|it| it.plain())
                .iter()
                .chain(&lead_in)
                .any(|it| is_about_others(it))
            {
                tables.push((titles, block));
            }
        }
    }
    tables
}

/// Whether words introduce versions that a release works with or is open to, and does not ship.
fn is_about_others(words: &str) -> bool {
    pattern!(
        r"(?i)\b(compat|support|requir|prereq|tested|works with|certified|recommended|min(imum|\b)|max(imum|\b)|affected|vulnerab|deprecat|removed|known issue)"
    )
    .is_match(words)
}

fn is_about_a_move(title: &str) -> bool {
    pattern!(r"(?i)^(from|to|old|previous|next|upgrad\w*|based on|replace\w*|supersede\w*)\b")
        .is_match(title)
}

/// Whether a column's title is the name of a bundled part.
fn names_a_part(title: &str) -> bool {
    let own_fact = pattern!(
        r"(?i)^$|\b(date|released?|eol|end of|latest|status|notes?|changes|changelog|downloads?|size|score|cvss|branch|stream)\b|^(version|tag)$"
    );
    !own_fact.is_match(title) && !is_about_others(title) && !is_about_a_move(title)
}

fn is_title_of_names(title: &str) -> bool {
    pattern!(
        r"(?i)^((bundled|embedded|packaged|upstream) )?(components?|packages?|dependenc(y|ies)|charts?|images?|software|librar(y|ies)|modules?|add-?ons?|projects?|tools?|name)( name)?$"
    )
    .is_match(title)
}

fn is_title_of_versions(title: &str) -> bool {
    pattern!(r"(?i)^((new|current|bundled|shipped|included|component|upstream) )?version$")
        .is_match(title)
}

/// A cell has one version, or a line for each of several parts, such as `Flannel v0.25.5`.
fn in_cell(title: &str, cell: Node) -> Vec<Bundled> {
    let name = one_line(title);
    let name = pattern!(r"(?i) *\(.*\)$| +version$").replace(&name, "");
    if name.is_empty() {
        return Vec::new();
    }
    let lines = lines_of(cell);
    let mut bundled = Vec::new();
    for (own_name, version) in lines.iter().filter_map(|line| named_version(line)) {
        let name = match own_name {
            _ if lines.len() == 1 => name.to_string(),
            Some(own_name) => format!("{name} ({own_name})"),
            None => continue,
        };
        bundled.push(Bundled {
            name,
            version: version.to_string(),
            from: None,
        });
    }
    bundled
}

fn lines_of(cell: Node) -> Vec<String> {
    let mut text = String::new();
    for child in cell.children() {
        match child.kind() {
            Kind::Html(tag) if pattern!(r"(?i)^<br\b").is_match(tag) => text.push('\n'),
            _ => text += &child.plain(),
        }
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(String::from).collect()
}

/// One version, perhaps after a name. A range or a list says what a release works with.
fn named_version(line: &str) -> Option<(Option<&str>, Version)> {
    let found =
        pattern!(r"^((?<name>\pL[\pL-]*)[ -])?(?<version>[vV]?[0-9]+\.[0-9][\w.+~-]*)( \(.*\))?$")
            .captures(line)?;
    let name = found.name("name").map(|it| it.as_str());
    let is_bound = name
        .is_some_and(|it| pattern!(r"(?i)^(from|since|until|before|after|min|max)$").is_match(it));
    if is_bound || pattern!(r"^[vV]?[0-9.]+-[vV]?[0-9]+\.[0-9.]+$").is_match(&found["version"]) {
        return None;
    }
    Some((name, Version::parse(&found["version"])?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn titles_of_parts() {
        check_rule(
            names_a_part,
            &["Kubernetes", "Canal (Default)", "Go version", "MinIO"],
            &[
                "Release date",
                "Supported Kubernetes",
                "Min. Go",
                "Previous",
                "End of life",
            ],
        );
    }

    #[test]
    fn cells_with_one_version() {
        check_rule(
            |line| named_version(line).is_some(),
            &[
                "v3.5.9-k3s1",
                "nginx-1.9.6-hardened1",
                "Flannel v0.25.5",
                "1.2.0 (patched)",
            ],
            &[
                "1.27, 1.28",
                ">= 1.27",
                "1.25-1.28",
                "1.28+",
                "1.x",
                "since 1.2",
                "Oct 30 2024",
                "12",
            ],
        );
    }
}
