//! The one small set of categories that every project's headings, tags and commit prefixes map to.

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::RegexSet;
use serde::Serialize;

use crate::model::text::pattern;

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
    /// In the order of their numbers.
    pub const ALL: [Self; 9] = [
        Self::Breaking,
        Self::Security,
        Self::Added,
        Self::Changed,
        Self::Fixed,
        Self::Deprecated,
        Self::Removed,
        Self::Dependencies,
        Self::Other,
    ];

    /// Its heading in a report.
    pub fn title(self) -> &'static str {
        match self {
            Self::Breaking => "Breaking changes",
            Self::Security => "Security",
            Self::Added => "Features",
            Self::Changed => "Changes",
            Self::Fixed => "Fixes",
            Self::Deprecated => "Deprecations",
            Self::Removed => "Removals",
            Self::Dependencies => "Dependencies",
            Self::Other => "Other",
        }
    }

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

    /// How much a reader who upgrades loses by not hearing of the category.
    pub fn severity(category: Option<Self>) -> u8 {
        match category {
            Some(Self::Breaking) => 5,
            Some(Self::Security) => 4,
            Some(Self::Removed) => 3,
            Some(Self::Deprecated) => 2,
            Some(_) => 1,
            None => 0,
        }
    }

    /// The category that a heading or a tag such as `[BUGFIX]` names. A long heading is a topic, and names none.
    pub fn from_label(label: &str) -> Option<Self> {
        let label = label.to_lowercase();
        let label = pattern!(r"\b(non|no|not)\W?security").replace(&label, "");
        if label.split_whitespace().count() > MAX_LABEL_WORDS
            || is_about_all_changes(&label)
            || joins_two_categories(&label)
        {
            return None;
        }
        let first = LABEL_PATTERNS.matches(&label).into_iter().next()?;
        // What is removed has usually been deprecated, and the label may say so.
        match LABELS[first].0 {
            Self::Deprecated if pattern!(r"^\W*remove").is_match(&label) => Some(Self::Removed),
            category => Some(category),
        }
    }

    /// The category of a Conventional Commits type, the `fix` of `fix(parser): …`.
    pub fn from_commit_type(kind: &str) -> Option<Self> {
        Some(match CompactString::from_str_to_lowercase(kind).as_str() {
            "fix" | "fixed" | "fixes" | "bug" | "bugfix" | "bug fix" | "hotfix" => Self::Fixed,
            "feat" | "feature" | "new" | "new feature" | "add" | "added" => Self::Added,
            "perf" | "performance" | "change" | "changed" | "enhancement" | "improvement"
            | "improved" | "updated" => Self::Changed,
            "breaking" | "breaking change" | "breaking changes" | "bc break" => Self::Breaking,
            "security" | "security fix" => Self::Security,
            "deprecated" | "deprecation" => Self::Deprecated,
            "removed" | "removal" => Self::Removed,
            "deps" | "deps-dev" => Self::Dependencies,
            "chore" | "ci" | "build" | "doc" | "docs" | "refactor" | "style" | "test" | "tests" => {
                Self::Other
            }
            _ => return None,
        })
    }

    /// The category of the verb that opens a change's words, after any scope. No verb gives `breaking` or `security`.
    pub fn from_verb(words: &str) -> Option<Self> {
        let scope = pattern!(r"(?-u)^(\[[\w .:/@-]+\]:? |[\w./@(),-]+: )*").find(words)?;
        let words = &words[scope.end()..];
        let (category, _) = VERBS[VERB_PATTERNS.matches(words).into_iter().next()?];
        let is_about_the_git_change = pattern!(
            r"(?ix-u) ^ \w+\  ( (a|an|the|some|more|missing|unit|e2e|integration|flaky|broken|minor|regression)\  )*
              ( tests? | docs? | documentation | readme | typos? | comments? | ci | changelog | examples? | unused | dead\ code ) \b"
        );
        Some(
            if category != Self::Fixed && is_about_the_git_change.is_match(words) {
                Self::Other
            } else {
                category
            },
        )
    }
}

/// The first to match wins.
const VERBS: [(Category, &str); 6] = [
    (
        Category::Dependencies,
        r"bump(s|ed)? \s | (update|upgrade)[sd]? \s ( dependenc | deps\b | [!-~]+ \s ([!-~]+\s)? (to|from) \s (version\s)? v?[0-9]+\.[0-9] )",
    ),
    (
        Category::Added,
        r"( add(s|ed)? | introduce[sd]? | implement(s|ed)? ) \s",
    ),
    (
        Category::Fixed,
        r"( fix(es|ed)? | correct(s|ed)? | resolved | repair(s|ed)? ) \s",
    ),
    (Category::Removed, r"( remove[sd]? | drop(s|ped)? ) \s"),
    (Category::Deprecated, r"deprecate[sd]? \s"),
    (
        Category::Changed,
        r"( changed? | improve[sd]? | rename[sd]? | update[sd]? | optimi[sz]e[sd]? ) \s",
    ),
];

static VERB_PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(VERBS.map(|(_, verbs)| format!("(?ix-u) ^ ( {verbs} )"))).expect("valid patterns")
});

const MAX_LABEL_WORDS: usize = 5;

/// The words that name each category. Where a label has several, the first here wins.
const LABELS: [(Category, &str); 9] = [
    (
        Category::Breaking,
        r"(?x) \b breaking ( [^\pL]* $ | : | \b .* \b (chang|api|updat|improv|fix) ) | \b bc.break
             | incompatib(le|ilities) | urgent\ upgrade | action\ required | 非兼容 | 不兼容 | 破坏 | 破壊 | несовмест",
    ),
    (
        Category::Security,
        r"(?x) ( ^ [^\pL]* | : | / | \b (important|critical|notable|for|and)\  ) \ ? security [^\pL]* ( $ | [(:/] | cve )
             | \b security \W+ ( fix | bug | updat | advisor | patch | issue | not[ei] | chang | improv | enhanc | releas
                               | harden | related | alert | announc | and\  ) | \b security\ &
             | ^sec$ | vulnerab | sicherheit | sécurité | seguridad | 安全 | セキュリティ | безопасн",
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
        r"(?x) \b ( add(ed|itions?)? | feat(ures?)? | new | usecase ) \b
             | hinzugefügt | ajout | añadid | 新增 | 新特性 | 新功能 | 追加 | 新機能 | добавл",
    ),
    (
        Category::Other,
        r"(?x) \b ( other | misc\w* | chores? | doc(s|umentation)? | internals? | maintenance
                  | tests? | testing | ci | build | refactor\w* | cleanup ) \b | 其他 | その他",
    ),
    (
        Category::Changed,
        r"(?x) \b ( changed? | updated | perf(ormance)? ) \b | improve | enhance
             | geändert | modifi | cambiad | 优化 | 変更 | 改善 | измен | улучш",
    ),
];

static LABEL_PATTERNS: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(LABELS.map(|(_, words)| words)).expect("valid patterns"));

/// Under "Security and bug fixes" no one change is known to be of either kind.
fn joins_two_categories(label: &str) -> bool {
    let Some((left, right)) = label.split_once(" and ").or(label.split_once(" & ")) else {
        return false;
    };
    let [left, right] = [left, right].map(|half| LABEL_PATTERNS.matches(half).into_iter().next());
    let is_vague = |at: usize| LABELS[at].0 == Category::Other;
    // A reader must see both of "Breaking changes and deprecations" before an upgrade.
    let warns = |at: usize| {
        matches!(
            LABELS[at].0,
            Category::Breaking | Category::Deprecated | Category::Removed
        )
    };
    left.zip(right).is_some_and(|(left, right)| {
        let is_breaking = LABELS[left.min(right)].0 == Category::Breaking && warns(left.max(right));
        left != right && !is_vague(left) && !is_vague(right) && !is_breaking
    })
}

/// A label that has a category's word, but stands over changes of every kind.
fn is_about_all_changes(label: &str) -> bool {
    pattern!(r"what.?s changed|changes (by|since|from|in)|all changes|change ?log|non.?breaking|no breaking").is_match(label)
}

#[cfg(test)]
mod tests {
    use super::Category::{self, *};

    #[test]
    fn verbs() {
        for (words, expected) in [
            ("Added a wish list", Some(Added)),
            ("cart: fix the total", Some(Fixed)),
            ("Drop the fax form", Some(Removed)),
            ("Update zlib to 1.3.1", Some(Dependencies)),
            ("Add unit tests for the till", Some(Other)),
            ("Fix a security hole", Some(Fixed)),
            ("Fixed-width receipts", None),
            ("Addresses are checked", None),
        ] {
            assert_eq!(Category::from_verb(words), expected, "{words}");
        }
    }

    #[test]
    fn labels() {
        for (label, expected) in [
            ("⚠ BREAKING CHANGES", Some(Breaking)),
            ("Security fixes", Some(Security)),
            ("New Features", Some(Added)),
            ("Behoben", Some(Fixed)),
            ("What's Changed", None),
            ("Non-breaking changes", None),
            ("Non-security fixes", Some(Fixed)),
            ("Updated", Some(Changed)),
            ("Security and bug fixes", None),
            ("🔒 Security", Some(Security)),
            ("BUGFIX/SECURITY", Some(Security)),
            ("Spring Security", None),
            ("Security groups", None),
            ("Avoid breaking long lines", None),
            ("Prefixes", None),
            ("How we fixed the basket at last", None),
        ] {
            assert_eq!(Category::from_label(label), expected, "{label}");
        }
    }
}
