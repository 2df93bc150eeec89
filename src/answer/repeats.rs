//! Shows what several releases repeat only once. `repeats.js` does the same for the compare page.

use foldhash::HashMap;

use super::{Action, Scope, Source};
use crate::link::Archive;

/// Each line that an action has shown, under its subject, with the place of that action.
type Shown = HashMap<(String, String), usize>;

/// An action goes where earlier ones have said all of it, and so does each point of a longer one. The earlier action
/// then names the last release that repeats it.
pub(super) fn without_repeats<'a>(archive: &Archive, actions: Vec<Action<'a>>) -> Vec<Action<'a>> {
    let mut kept: Vec<Action> = Vec::new();
    let mut shown = Shown::default();
    for mut action in actions {
        if Scope::of(action.kind) == Scope::Between {
            kept.push(action);
            continue;
        }
        let subject = action.subject(archive);
        let mut is_repeat = |parts: &[String]| {
            let earlier = lines(parts).map(|line| shown.get(&(subject.clone(), line)).copied());
            let earlier: Option<Vec<_>> = earlier.collect();
            for &at in earlier.iter().flatten() {
                if kept[at].release != action.release {
                    kept[at].repeated_up_to = Some(action.release);
                }
            }
            earlier.is_some_and(|it| !it.is_empty())
        };
        let points = match action.source {
            Source::Prose { prose, .. } => &prose.points[..],
            _ => &[],
        };
        let mut rest: Vec<_> = points.iter().collect();
        rest.retain(|it| it.is_context || !is_repeat(&it.prose.parts()));
        let parts = action.parts(archive);
        if rest.len() < points.len() {
            if rest.iter().all(|it| it.is_context) {
                continue;
            }
            action.only_points = Some(rest);
        } else if is_repeat(&parts) {
            continue;
        }
        for line in lines(&parts).chain(
            points
                .iter()
                .flat_map(|it| lines(&it.prose.parts()).collect::<Vec<_>>()),
        ) {
            shown.entry((subject.clone(), line)).or_insert(kept.len());
        }
        kept.push(action);
    }
    kept
}

/// A block of code counts as one line.
fn lines(parts: &[String]) -> impl Iterator<Item = String> {
    let of_part = |(at, part): (usize, &String)| match at % 2 {
        0 => part.lines().map(String::from).collect(),
        _ => vec![part.clone()],
    };
    parts
        .iter()
        .enumerate()
        .flat_map(of_part)
        .filter(|it| !it.is_empty())
}
