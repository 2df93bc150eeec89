//! The ways in which a text says that it is a draft.

use crate::model::text::pattern;

/// A mark of a draft in text that its syntax hides.
#[derive(Clone, Copy)]
pub struct DraftMark {
    pub line: usize,
    /// A comment may speak of what follows it, where an attribute or a field is about what it stands in.
    pub is_comment: bool,
    pub is_in_list: bool,
}

/// Whether a line says that its file is a draft, in any syntax, right or not.
pub fn has_draft_mark(text: &str) -> bool {
    has_the_word(text)
        && pattern!(
            r#"(?imx)
            ^ [\ \t]* ( [-+]{2,} | [{:\#] | // | \.\. )? [\ \t]* ["']? (is[-_]?)? drafts? ["']?
              [\ \t]* [:=：] [\ \t]* ["']? (true|yes|on|1) ["']? [\ \t]* ( [-+]{2,} | [,;}] | \#.* )? [\ \t]* $"#
        )
        .is_match(text)
}

/// Whether hidden text marks a draft: a comment without its delimiters, an attribute, a field or a script. It is the
/// one word, perhaps with a "do not publish", or it has the setting by itself on a line or among others. A sentence
/// about drafts is no mark.
pub fn marks_a_draft(hidden: &str) -> bool {
    has_the_word(hidden)
        && pattern!(
            r#"(?imx)
              \A \W* (page-)? draft ( \W+ (do\ not|don.t|not\ for|not\ yet) \b .* )? \W* \z
            | ( ^ | [{,;] | \b (const|let|var) \b ) [\ \t]* ["':]? (page-)?
              ( (is[-_]?)? draft ["']? [\ \t]* (::?|=) [\ \t]* ["']? (true|yes|on|1)
              | status ["']? [\ \t]* [:=] [\ \t]* ["']? draft )
              ["']? [\ \t]* ( $ | [,;}\#] | // )"#
        )
        .is_match(hidden)
}

/// Few texts have the word, and looking for it alone is many times faster.
fn has_the_word(text: &str) -> bool {
    pattern!("(?i-u)draft").is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn lines_that_mark_a_draft() {
        check_rule(
            has_draft_mark,
            &[
                "draft:true",
                "Draft = yes",
                "  \"draft\": true,",
                "--- draft: true ---",
                "is_draft: on # soon",
                ":draft: true",
                "# draft: true",
            ],
            &[
                "- draft: true",
                "draft: false",
                "Draft: true stories",
                "Posts with draft: true",
            ],
        );
    }

    #[test]
    fn hidden_text_that_marks_a_draft() {
        check_rule(
            marks_a_draft,
            &[
                " DRAFT ",
                "Draft: do not publish",
                ":draft:",
                ":page-draft: true",
                ":Status: draft",
                "title: Otter\ndraft: true\n",
                "export const meta = { title: 'Otter', draft: true }",
                "export const draft = true;",
            ],
            &[
                ":draft: false",
                "Set draft: true to hide a note",
                "Drafted by a bot",
                ":status: drafted",
                "export const meta = { draft: false, redraft: true }",
            ],
        );
    }
}
