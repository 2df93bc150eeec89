//! Reads the "Affected" and "Fixed" versions of an advisory from the text of its section.

use std::ops::Bound;

use crate::model::category::Category;
use crate::model::notes::ProductRanges;
use crate::model::text::pattern;
use crate::model::version::{Numbering, Version, VersionRange};
use crate::read::format::Node;

/// A longer list is no advisory's, and each release is held against every range.
const MAX_LINES: usize = 100;
/// A line with more words before its first version is a sentence.
const MAX_PRODUCT_WORDS: usize = 3;

const LABEL: &str = r"( (?<affected> affected | affects | vulnerable ) | fixed | patched ) ( \ versions? | \ releases? | \ in )?";
/// Its last number may be a wildcard, as in `1.21.x`.
const VERSION: &str = r"v? [0-9]+ (\.[0-9]+)* ( \.[x*?] | \.[0-9]+ ( [-+] [a-uw-z] [\w.+]* \w )? )";

/// Whether a heading may open a list of versions.
pub fn is_label(heading: &str) -> bool {
    pattern!(&format!(r"(?ix) ^ {LABEL} \W* $")).is_match(heading)
}

/// Whether a text opens with a line of versions.
pub fn opens_with_versions(text: &str) -> bool {
    let line = text.trim_start().lines().next().unwrap_or_default();
    read_line(line).is_some() && Category::from_verb(line).is_none()
}

pub fn ranges_of(blocks: &[Node]) -> Vec<ProductRanges> {
    let texts: Vec<_> = blocks
        .iter()
        .map(|block| {
            if block.is_table() {
                table_as_lines(block)
            } else {
                block.plain()
            }
        })
        .collect();
    ranges_in(&texts.join("\n"))
}

/// Each cell after the title of its column or, where the titles stand at the left, of its row.
fn table_as_lines(table: &Node) -> String {
    let rows: Vec<Vec<_>> = table
        .children()
        .map(|row| row.children().map(|cell| cell.plain()).collect())
        .collect();
    let mut lines = String::new();
    for row in &rows {
        match &row[..] {
            [title, cell] if is_label(title) && !is_label(cell) => {
                lines += &format!("{title}: {cell}\n")
            }
            _ => {
                let product = if rows[0].first().is_some_and(|title| is_label(title)) {
                    ""
                } else {
                    row.first().map_or("", String::as_str)
                };
                for (title, cell) in rows[0].iter().zip(row).filter(|(title, _)| is_label(title)) {
                    lines += &format!("{title}: {product} {cell}\n");
                }
            }
        }
    }
    lines
}

fn ranges_in(text: &str) -> Vec<ProductRanges> {
    let label = pattern!(&format!(
        r"(?imx) ( ^ | \s ) (versions\ )? {LABEL} \ * ( : | $ )"
    ));
    let labels: Vec<_> = label.captures_iter(text).take(MAX_LINES).collect();
    let mut products = Vec::new();
    for (at, label) in labels.iter().enumerate() {
        let end = labels
            .get(at + 1)
            .map_or(text.len(), |next| next.get_match().start());
        let lines = text[label.get_match().end()..end]
            .lines()
            .filter(|line| !line.trim().is_empty());
        for (product, ranges) in lines.take(MAX_LINES).map_while(read_line) {
            let of_product = of_product(&mut products, product);
            if label.name("affected").is_some() {
                of_product.affected.extend(ranges);
            } else {
                of_product
                    .fixed
                    .extend(ranges.into_iter().filter_map(first_version));
            }
        }
    }
    products
}

fn of_product(products: &mut Vec<ProductRanges>, product: String) -> &mut ProductRanges {
    let known = products.iter().position(|it| it.product == product);
    if known.is_none() {
        products.push(ProductRanges {
            product,
            ..ProductRanges::default()
        });
    }
    let at = known.unwrap_or(products.len() - 1);
    &mut products[at]
}

/// "Fixed: >= 1.2.1" and "Fixed: 1.2.1" say the same.
fn first_version(range: VersionRange) -> Option<Version> {
    match range.from {
        Bound::Included(version) => Some(version),
        _ => None,
    }
}

/// The product that a line names, and its ranges. `None` for a line that is no list of versions.
fn read_line(line: &str) -> Option<(String, Vec<VersionRange>)> {
    let term = pattern!(&format!(
        r"(?ix) ( (?<sign> <=? | >=? | ≤ | ≥ | \b(before|below|prior\ to|up\ to|through|since|from) ) \s* )?
                \b (?<first> {VERSION} )
                ( \s* ( - | – | to | through ) \s* (?<last> {VERSION} )
                | \ (and|or) \ (?<side> earlier | older | below | later | newer | above ) )?"
    ));
    let terms: Vec<_> = term.captures_iter(line).take(MAX_LINES).collect();
    let product = line[..terms.first()?.get_match().start()].to_lowercase();
    let product = pattern!(r"\b(all|versions?|releases?)\b|:").replace_all(&product, "");
    if product.split_whitespace().count() > MAX_PRODUCT_WORDS {
        return None;
    }
    let mut ranges: Vec<VersionRange> = Vec::new();
    for term in &terms {
        let range = read_term(term)?;
        // ">= 1.2.0, < 1.2.4" is one range.
        match ranges.last_mut() {
            Some(open) if open.to == Bound::Unbounded && range.from == Bound::Unbounded => {
                open.to = range.to
            }
            _ => ranges.push(range),
        }
    }
    Some((product.trim().to_owned(), ranges))
}

fn read_term(term: &regex::Captures) -> Option<VersionRange> {
    let (mut from, mut to) = bounds(&term["first"])?;
    if let Some(last) = term.name("last") {
        return Some(VersionRange {
            from,
            to: bounds(last.as_str())?.1,
        });
    }
    let sign = term.name("sign").or(term.name("side"));
    match sign
        .map_or("", |sign| sign.as_str())
        .to_lowercase()
        .as_str()
    {
        "" => {}
        "<" | "before" | "prior to" => (from, to) = (Bound::Unbounded, opposite(from)),
        "below" if term.name("sign").is_some() => (from, to) = (Bound::Unbounded, opposite(from)),
        ">" => (from, to) = (opposite(to), Bound::Unbounded),
        ">=" | "≥" | "since" | "from" | "later" | "newer" | "above" => to = Bound::Unbounded,
        _ => from = Bound::Unbounded,
    }
    Some(VersionRange { from, to })
}

/// Where a version begins and ends. `1.21.x` ends before 1.22.
fn bounds(written: &str) -> Option<(Bound<Version>, Bound<Version>)> {
    let Some(stream) = written
        .strip_suffix(['x', 'X', '*', '?'])
        .and_then(|it| it.strip_suffix('.'))
    else {
        let VersionRange { from, to } = VersionRange::only(Version::parse(written)?);
        return Some((from, to));
    };
    let first = Version::parse(stream)?;
    let (last, before) = first.numbers().split_last()?;
    let next = Version::of_numbers(
        [before, &[last.checked_add(1)?]].concat().into(),
        Numbering::default(),
    );
    Some((Bound::Included(first), Bound::Excluded(next)))
}

fn opposite(bound: Bound<Version>) -> Bound<Version> {
    match bound {
        Bound::Included(version) => Bound::Excluded(version),
        Bound::Excluded(version) => Bound::Included(version),
        Bound::Unbounded => Bound::Unbounded,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::site::words::Words;

    fn printed(range: &VersionRange) -> String {
        Words::built_in().range(range)
    }

    #[test]
    fn lines_of_versions() {
        for (line, expected) in [
            ("till v1.2.0 - v1.2.3", "till: 1.2.0 to 1.2.3"),
            ("1.2.0-1.2.3, 1.1.4", ": 1.2.0 to 1.2.3; 1.1.4"),
            ("till <= v1.1.?", "till: before 1.2"),
            (">= 1.0.0, < 1.2.4", ": from 1.0.0 and before 1.2.4"),
            ("All versions before 2.0.0-rc.2", ": before 2.0.0-rc.2"),
            ("1.1.4 and earlier", ": 1.1.4 and earlier"),
            ("This flaw was first seen in 1.2.0", ""),
            ("CVSS Rating", ""),
        ] {
            let found = read_line(line).map(|(product, ranges)| {
                let ranges: Vec<_> = ranges.iter().map(printed).collect();
                format!("{product}: {}", ranges.join("; "))
            });
            assert_eq!(found.unwrap_or_default(), expected, "{line}");
        }
    }

    #[test]
    fn a_list_ends_at_the_next_label_or_sentence() {
        let found =
            ranges_in("Affected: < 1.2.1 Fixed versions:\n1.2.1\nproxy 3.0.1\nFound by Ada\n9.9");
        let counts: Vec<_> = found
            .iter()
            .map(|it| (&*it.product, it.affected.len(), it.fixed.len()))
            .collect();
        assert_eq!(counts, [("", 1, 1), ("proxy", 0, 1)]);
    }

    #[test]
    fn tables_and_headings_give_the_same_ranges() {
        for section in [
            "| Affected versions | Patched versions |\n|-|-|\n| >= 1.2.0, < 1.2.1 | 1.2.1 |",
            "| Part | Affected | Fixed in |\n|-|-|-|\n| till | >= 1.2.0, < 1.2.1 | 1.2.1 |",
            "| Affected | >= 1.2.0, < 1.2.1 |\n|-|-|\n| Fixed | 1.2.1 |",
            "#### Affected\n- `>=1.2.0 <1.2.1`\n#### Fixed\n- 1.2.1",
        ] {
            let note = crate::read::read_text(
                "1.2.1.md",
                &format!("### CVE-2024-1000: Baskets leak\n\n{section}"),
            );
            let entry = note.sections[0].body.entries().next().unwrap();
            let [found] = &entry.details().ranges[..] else {
                panic!("{section}: {entry:?}")
            };
            assert_eq!(
                (found.affected.len(), found.fixed.len()),
                (1, 1),
                "{section}"
            );
            assert_eq!(
                format!("{}; {}", printed(&found.affected[0]), found.fixed[0]),
                "from 1.2.0 and before 1.2.1; 1.2.1"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn a_range_reads_back_as_it_is_printed(line in r"((<|<=|>=) )?[0-2]\.[0-2](\.[0-2x])?( - 3\.[0-2](\.[0-2x])?)?") {
            let (_, ranges) = read_line(&line).unwrap();
            prop_assert_eq!(read_line(&printed(&ranges[0])).unwrap().1, ranges);
        }
    }
}
