//! The one small set of categories that every project's headings, tags and commit prefixes map to.

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::RegexSet;
use serde::Serialize;

use crate::text::pattern;

/// In the order in which a reader who upgrades cares about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Breaking,
    Security,
    Added,
    Changed,
    Fixed,
    Deprecated,
    Removed,
    Dependencies,
    Other,
}

impl Category {
    pub fn name(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Security => "security",
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Fixed => "fixed",
            Self::Deprecated => "deprecated",
            Self::Removed => "removed",
            Self::Dependencies => "dependencies",
            Self::Other => "other",
        }
    }

    /// The category that a heading or a tag such as `[BUGFIX]` names. A long heading is a topic, and names none.
    pub fn from_label(label: &str) -> Option<Self> {
        let label = label.to_lowercase();
        if label.split_whitespace().count() > MAX_LABEL_WORDS || is_about_all_changes(&label) {
            return None;
        }
        let first = LABEL_PATTERNS.matches(&label).into_iter().next()?;
        Some(LABELS[first].0)
    }

    /// The category of a Conventional Commits type, the `fix` of `fix(parser): …`.
    pub fn from_commit_type(kind: &str) -> Option<Self> {
        Some(match CompactString::from_str_to_lowercase(kind).as_str() {
            "fix" | "fixed" | "bugfix" | "hotfix" => Self::Fixed,
            "feat" | "feature" | "added" => Self::Added,
            "perf" | "changed" => Self::Changed,
            "breaking" | "breaking change" => Self::Breaking,
            "security" => Self::Security,
            "deprecated" => Self::Deprecated,
            "removed" => Self::Removed,
            "deps" | "deps-dev" => Self::Dependencies,
            "chore" | "ci" | "build" | "doc" | "docs" | "refactor" | "style" | "test" | "tests" => {
                Self::Other
            }
            _ => return None,
        })
    }
}

const MAX_LABEL_WORDS: usize = 5;

/// The words that name each category. Where a label has several, the first here wins.
const LABELS: [(Category, &str); 9] = [
    (
        Category::Breaking,
        r"breaking|incompatib|urgent upgrade|action required|非兼容|不兼容|破坏|破壊|несовмест",
    ),
    (
        Category::Security,
        r"security|vulnerab|sicherheit|sécurité|seguridad|安全|セキュリティ|безопасн",
    ),
    (
        Category::Dependencies,
        r"dependenc|\bdeps\b|abhängig|依赖|依存|зависимост",
    ),
    (
        Category::Deprecated,
        r"deprecat|veraltet|obsolet|弃用|废弃|非推奨|устарел",
    ),
    (
        Category::Removed,
        r"\bremov|entfernt|supprim|eliminad|移除|删除|削除|удал",
    ),
    (
        Category::Fixed,
        r"\b(hot)?fix|\bbug|regression|behoben|corrig|correc[tc]ion|修复|修正|исправл",
    ),
    (
        Category::Added,
        r"(?x) \b ( add(ed|itions?)? | feat(ures?)? | new ) \b
             | hinzugefügt | ajout | añadid | 新增 | 新特性 | 新功能 | 追加 | 新機能 | добавл",
    ),
    (
        Category::Other,
        r"(?x) \b ( other | misc\w* | chores? | doc(s|umentation)? | internals? | maintenance
                  | tests? | testing | ci | build | refactor\w* | cleanup ) \b | 其他 | その他",
    ),
    (
        Category::Changed,
        r"(?x) \b ( changed? | perf(ormance)? ) \b | improve | enhance
             | geändert | modifi | cambiad | 优化 | 変更 | 改善 | измен | улучш",
    ),
];

static LABEL_PATTERNS: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(LABELS.map(|(_, words)| words)).expect("valid patterns"));

/// A label that has a category's word, but stands over changes of every kind.
fn is_about_all_changes(label: &str) -> bool {
    pattern!(r"what.?s changed|changes (by|since|from|in)|all changes|change ?log|non.?breaking|no breaking").is_match(label)
}

#[cfg(test)]
mod tests {
    use super::Category::{self, *};

    #[test]
    fn labels() {
        for (label, expected) in [
            ("⚠ BREAKING CHANGES", Some(Breaking)),
            ("Security fixes", Some(Security)),
            ("New Features", Some(Added)),
            ("Behoben", Some(Fixed)),
            ("What's Changed", None),
            ("Non-breaking changes", None),
            ("Prefixes", None),
            ("How we fixed the basket at last", None),
        ] {
            assert_eq!(Category::from_label(label), expected, "{label}");
        }
    }
}
