//! The one small set of categories that every project's headings, tags and commit prefixes map to.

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
        let neutral = pattern!(
            r"what.?s changed|changes (by|since|from|in)|all changes|change ?log|non.?breaking|no breaking"
        );
        if label.split_whitespace().count() > 5 || neutral.is_match(&label) {
            return None;
        }
        [
            (Self::Breaking, pattern!(r"breaking|incompatib|urgent upgrade|action required|非兼容|不兼容|破坏|破壊|несовмест")),
            (Self::Security, pattern!(r"security|vulnerab|sicherheit|sécurité|seguridad|安全|セキュリティ|безопасн")),
            (Self::Dependencies, pattern!(r"dependenc|\bdeps\b|abhängig|依赖|依存|зависимост")),
            (Self::Deprecated, pattern!(r"deprecat|veraltet|obsolet|弃用|废弃|非推奨|устарел")),
            (Self::Removed, pattern!(r"\bremov|entfernt|supprim|eliminad|移除|删除|削除|удал")),
            (Self::Fixed, pattern!(r"\b(hot)?fix|\bbug|regression|behoben|corrig|correc[tc]ion|修复|修正|исправл")),
            (Self::Added, pattern!(r"\badd(ed|itions?)?\b|\bfeat(ures?)?\b|\bnew\b|hinzugefügt|ajout|añadid|新增|新特性|新功能|追加|新機能|добавл")),
            (Self::Other, pattern!(r"\b(other|misc\w*|chores?|doc(s|umentation)?|internals?|maintenance|tests?|testing|ci|build|refactor\w*|cleanup)\b|其他|その他")),
            (Self::Changed, pattern!(r"\bchanged?\b|improve|enhance|\bperf(ormance)?\b|geändert|modifi|cambiad|优化|変更|改善|измен|улучш")),
        ]
        .into_iter()
        .find_map(|(category, words)| words.is_match(&label).then_some(category))
    }

    /// The category of a Conventional Commits type, the `fix` of `fix(parser): …`.
    pub fn from_commit_type(kind: &str) -> Option<Self> {
        let is = |kinds: &[&str]| kinds.iter().any(|known| known.eq_ignore_ascii_case(kind));
        [
            (Self::Fixed, &["fix", "fixed", "bugfix", "hotfix"][..]),
            (Self::Added, &["feat", "feature", "added"]),
            (Self::Changed, &["perf", "changed"]),
            (Self::Breaking, &["breaking", "breaking change"]),
            (Self::Security, &["security"]),
            (Self::Deprecated, &["deprecated"]),
            (Self::Removed, &["removed"]),
            (Self::Dependencies, &["deps", "deps-dev"]),
            (
                Self::Other,
                &[
                    "chore", "ci", "build", "doc", "docs", "refactor", "style", "test", "tests",
                ],
            ),
        ]
        .into_iter()
        .find_map(|(category, kinds)| is(kinds).then_some(category))
    }
}
