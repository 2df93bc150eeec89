//! Knows the exports of trackers and the lists of releases by signs in their text, so that one is known even if it is
//! damaged or in a format that no reader takes. Either may hold what is not public, so neither is ever an attachment.

use crate::model::text::pattern;

/// The title of the column of keys, for a pattern that ignores case.
pub const KEY_COLUMN: &str = "(issue[ -]?|work item )?key";

const KEY: &str = r"\b[A-Z][A-Z0-9_]+-[0-9]+\b";

/// The titles of a table's columns are looked for in this many lines, since a title may stand above them.
const MAX_LINES_TO_TITLES: usize = 10;

pub fn is_csv(name: &str) -> bool {
    pattern!(r"(?i)\.csv$").is_match(name)
}

/// Whether a CSV text is Jira's in English, by its column "Issue key", or by "Key" beside "Summary".
pub fn is_jira_csv(text: &str) -> bool {
    let named = pattern!(r#"(?im)(^|[,;|^\t])[" ]*(issue[ -]?|work item )key[" ]*([,;|^\t]|$)"#);
    let short = pattern!(
        r#"(?im)(^|[,;|^\t])[" ]*key[" ]*[,;|^\t].*\bsummary\b|\bsummary\b.*[,;|^\t][" ]*key\b"#
    );
    let key = pattern!(KEY);
    named.is_match(text) || (short.is_match(text) && key.is_match(text))
}

/// Whether a text, which may be cut short, is a tracker's export or a list of releases.
pub fn is_export(text: &str) -> bool {
    match text.trim_start().chars().next() {
        Some('[' | '{') => is_export_in_json(text) || is_export_in_table(text),
        Some('<') => is_export_in_xml(text),
        _ => is_export_in_table(text),
    }
}

/// A release has a tag. An issue has GitLab's or Bugzilla's own fields, Jira's key with its fields, or GitHub's number
/// with a title and a state or labels.
fn is_export_in_json(text: &str) -> bool {
    let own_field = pattern!(
        r#""(tag_name|tagName)"\s*:\s*"|"iid"\s*:\s*[0-9]|"(confidential|is_private|is_creator_accessible)"\s*:\s*(true|false)"#
    );
    let has_number = pattern!(r#""number"\s*:\s*[0-9]"#).is_match(text);
    let has_title = pattern!(r#""title"\s*:\s*""#).is_match(text);
    let has_state = pattern!(r#"(?i)"state"\s*:\s*"(open|closed)|"labels"\s*:"#).is_match(text);
    own_field.is_match(text) || is_jira_json(text) || (has_number && has_title && has_state)
}

pub fn is_jira_json(text: &str) -> bool {
    pattern!(r#""key"\s*:\s*"[A-Za-z]\w*-[0-9]+""#).is_match(text)
        && pattern!(r#""(fields|issues)"\s*:"#).is_match(text)
}

/// Jira's feed and its table for spreadsheets, and the lists of Bugzilla and Redmine.
fn is_export_in_xml(text: &str) -> bool {
    pattern!(
        r#"<key\b[^>]*>\s*[A-Z]\w*-[0-9]+\s*</key>|\bid="issuetable"|<bugzilla\b|<is_private>"#
    )
    .is_match(text)
}

/// A column is named for an issue's id or for who may see the issue. Or one is named "ID", in any language, and the
/// table has keys such as SHOP-7, with a number after each or with a column for their status.
fn is_export_in_table(text: &str) -> bool {
    let own_column = pattern!(
        r#"(?ix) ( ^ | [,;|^\t] ) ["\ ]*
          ( (issue|bug|ticket) [\ _-]? (id|key) | work\ item\ (key|type) | security\ ?level | confidential | tracker )
          ["\ ]* ( [,;|^\t] | $ )"#
    );
    let summary_column = pattern!(r"(?i)\bsummary\b");
    let status_column = pattern!(r"(?i)\b(status|state)\b");
    let key = pattern!(KEY);
    let id_column = pattern!(r"(?-u:\b)ID(?-u:\b)|Идентификатор");
    let key_and_number =
        pattern!(r#"(?m)(^|[,;|^\t])"?[A-Z][A-Z0-9_]+-[0-9]+"?[,;|^\t]"?[0-9]+"?([,;|^\t]|$)"#);
    // The tables of a page begin with a bar, and those of an export do not.
    let mut rows = text
        .lines()
        .take(MAX_LINES_TO_TITLES)
        .filter(|line| line.contains([',', ';', '|', '^', '\t']) && !line.starts_with('|'));
    rows.any(|titles| {
        own_column.is_match(titles)
            || (summary_column.is_match(titles) && is_jira_csv(text))
            || (id_column.is_match(titles) && key_and_number.is_match(text))
            || (id_column.is_match(titles) && status_column.is_match(titles) && key.is_match(text))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn tables_of_jira() {
        check_rule(
            is_jira_csv,
            &[
                "Summary,Issue key,Status\n",
                "My filter\n\"ISSUE KEY\";\"Summary\"\n",
                "Key,Summary\nSHOP-7,Basket is lost",
            ],
            &[
                "version,seconds\n1.0,3",
                "key,summary\ntimeout,How long to wait",
                "part,price,name\nSKU-100,12500,Till",
            ],
        );
    }

    #[test]
    fn exports() {
        check_rule(
            is_export,
            &[
                "Issue key\tSummary\n",
                "Key\tSummary\nSHOP-7\tBasket is lost",
                "ID,Team,Title,Status\nSHOP-7,Till,Basket,Done",
                "Title,Issue ID,Confidential\n",
                "bug_id,\"product\",\"short_desc\"\n",
                "Zusammenfassung,Vorgangsschlüssel,Vorgangs-ID,Status\nKorb,SHOP-7,10023,Offen",
                r#"{"iid":9,"title":"Bas"#,
                r#"[{"number":9,"state":"OPEN","title":"Basket"}]"#,
                r#"[{"tag_name":"v2.0.0","dra"#,
                "<rss><item><key id=\"1\">SHOP-9</key>",
            ],
            &[
                "part,price,name\nSKU-100,12500,Till",
                "digest,bytes,name\nSHA-256,32,a",
                "Confidential\n\nThe manual of the till",
                "| Issue ID | Title |\n|-|-|",
                "Send this:\n\n{\"tag_name\": \"v1\"}",
                r#"{"title":"An API","example":{"number":5}}"#,
                "<plist><key>Name</key></plist>",
            ],
        );
    }
}
