//! What the headings above a list say that it is.

use super::action;
use crate::model::category::Category;
use crate::model::notes::ActionKind;
use crate::model::text::pattern;

/// The level of a paragraph that acts as a heading, such as "BUG FIXES:". It is below every real one.
pub const LABEL_LEVEL: u8 = 7;
/// The level of a topic that no heading ends.
const WHOLE_TEXT: u8 = 0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Changes(Option<Category>),
    NewContributors,
    /// Downloads, thanks, known issues: lists, but not of what changed.
    Aside,
}

impl Topic {
    pub fn of(title: &str) -> Self {
        if pattern!(r"(?i)^\W*(new|first.time) contributors").is_match(title) {
            Self::NewContributors
        } else if is_aside(title) || action::names_known_issues(title) {
            Self::Aside
        } else {
            Self::Changes(Category::from_label(title))
        }
    }

    pub fn lists_changes(self) -> bool {
        matches!(self, Self::Changes(_))
    }

    pub fn category(self) -> Option<Category> {
        match self {
            Self::Changes(category) => category,
            _ => None,
        }
    }

    /// What is "Added" under "Dependencies" is still a dependency.
    fn binds_inner_headings(self) -> bool {
        matches!(
            self,
            Self::Changes(Some(
                Category::Breaking | Category::Security | Category::Dependencies
            ))
        )
    }
}

/// Whether a heading is about people or downloads. "Install script" is a topic of changes.
fn is_aside(title: &str) -> bool {
    pattern!(
        r"(?ix) ^ \W* (
          ( community\  | special\  )? thank
        | ( \w+\  ){0,2} ( contributors | committers | credits | acknowledge?ments ) \b
        | ( authors | downloads? | assets | checksums | install(ing|ation) | container\ images?
          | (table\ of\ )? contents | sponsors ) \b
          ( \W* $ | \W+ ( for | and | in | with | v?[0-9] ) )
        )"
    )
    .is_match(title)
}

/// The headings that are open, outermost first.
#[derive(Default)]
pub struct Topics(Vec<Open>);

struct Open {
    level: u8,
    topic: Topic,
    action: Option<ActionKind>,
    lists_reverts: bool,
}

impl Topics {
    /// For a text in which no list is of changes.
    pub fn without_changes() -> Self {
        Self(vec![Open {
            level: WHOLE_TEXT,
            topic: Topic::Aside,
            action: None,
            lists_reverts: false,
        }])
    }

    pub fn open(&mut self, level: u8, title: &str) {
        let topic = Topic::of(title);
        self.close(level);
        // Authors are careless with levels: "Fixes" one below "Downloads" is still a list of changes.
        if matches!(topic, Topic::Changes(Some(_))) || pattern!(r"(?i)\bchange").is_match(title) {
            self.0
                .retain(|outer| outer.level == WHOLE_TEXT || outer.topic.lists_changes());
        }
        self.0.push(Open {
            level,
            topic,
            action: action::under_heading(title),
            lists_reverts: pattern!(r"(?i)^\W*revert(s|ed)?( (changes|commits))?\W*$")
                .is_match(title),
        });
    }

    /// Ends the topics of this level and below.
    pub fn close(&mut self, level: u8) {
        self.0.retain(|outer| outer.level < level);
    }

    /// An aside silences all below it. Otherwise the nearest heading with a category decides, unless one above binds.
    pub fn current(&self) -> Topic {
        let topics = || self.0.iter().map(|open| open.topic);
        let aside = topics().rfind(|topic| !topic.lists_changes());
        let binding = topics().find(|topic| topic.binds_inner_headings());
        let nearest = topics().rfind(|topic| *topic != Topic::Changes(None));
        aside
            .or(binding)
            .or(nearest)
            .unwrap_or(Topic::Changes(None))
    }

    pub fn lists_reverts(&self) -> bool {
        self.0.last().is_some_and(|open| open.lists_reverts)
    }

    pub fn nearest_category(&self) -> Option<Category> {
        self.0.last()?.topic.category()
    }

    /// What the text here asks of a reader who upgrades. The nearest heading that says anything decides.
    pub fn action(&self) -> Option<ActionKind> {
        match self.current() {
            Topic::Changes(Some(Category::Breaking)) => return Some(ActionKind::Breaking),
            Topic::Changes(Some(Category::Dependencies)) => return None,
            _ => {}
        }
        let says_anything =
            |open: &&Open| open.action.is_some() || open.topic != Topic::Changes(None);
        self.0.iter().rfind(says_anything)?.action
    }

    /// Whether the nearest heading names a subject of its own, and not a kind of text.
    pub fn is_under_subject(&self) -> bool {
        self.0
            .last()
            .is_some_and(|open| open.action.is_none() && open.level != LABEL_LEVEL)
    }

    pub fn is_under_label(&self) -> bool {
        self.0.last().is_some_and(|open| open.level == LABEL_LEVEL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn asides() {
        let takes = ["Special thanks", "Code contributors", "Downloads for v1.2"];
        check_rule(
            is_aside,
            &takes,
            &["Download manager", "Bug fixes", "Assets pipeline"],
        );
    }

    #[test]
    fn nested_headings() {
        for (outer, inner, expected) in [
            (
                "Dependencies",
                "Added",
                Topic::Changes(Some(Category::Dependencies)),
            ),
            ("Added", "Basket", Topic::Changes(Some(Category::Added))),
            ("Downloads", "Linux", Topic::Aside),
            ("Downloads", "Fixes", Topic::Changes(Some(Category::Fixed))),
        ] {
            let mut topics = Topics::default();
            topics.open(2, outer);
            topics.open(3, inner);
            assert_eq!(topics.current(), expected, "{inner} under {outer}");
        }
    }
}
