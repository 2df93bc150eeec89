//! What holds for a whole file, and decides how its lists are read.

use foldhash::HashMap;

use crate::model::text::pattern;

#[derive(Default)]
pub struct Habits {
    /// Only then do "Major Changes" break anything. Elsewhere they are the ones that matter most.
    pub is_changesets: bool,
    /// How often each run of words is a bullet that ends in a colon. They are in lower case.
    labels: HashMap<String, usize>,
}

impl Habits {
    pub fn of(text: &str) -> Self {
        let signs = pattern!(
            r"(?m)^#+ (Patch Changes\s*$|M(aj|in)or Changes\s+[-*] +([0-9a-f]{7,}: |.*Thanks .*! - ))"
        );
        let mut labels = HashMap::default();
        for line in text.lines().filter(|line| line.trim_end().ends_with(':')) {
            *labels.entry(key(line)).or_default() += 1;
        }
        Self {
            is_changesets: signs.is_match(text),
            labels,
        }
    }

    pub fn repeats_label(&self, label: &str) -> bool {
        self.labels.get(&key(label)).is_some_and(|&uses| uses > 1)
    }
}

fn key(label: &str) -> String {
    let letters = label.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}
