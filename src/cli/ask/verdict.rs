//! An answer with its reason, as it holds for a run of releases, and its words for one of them.

use compact_str::CompactString;

use super::Lookup;
use crate::answer::Answer;
use crate::cli::directory::{Point, Project};
use crate::site::answers::Wordings;
use crate::site::words::Via;

/// No chain of bundled versions is this long, so a longer one comes from a damaged or a hostile site.
const MAX_SLOTS: usize = 2000;
/// The same for a reason.
const MAX_REASON_BYTES: usize = 1 << 18;

#[derive(Clone)]
pub struct Verdict<'a> {
    pub answer: Answer,
    /// The number of each wording, with the values for its gaps.
    sentences: Vec<(usize, Vec<Value<'a>>)>,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Text(&'a str),
    /// The version in this slot of the release or, after another slot, of the release that is shipped in that.
    Slot(usize),
}

impl<'a> Verdict<'a> {
    /// `None` where it refers to something that is not there.
    pub fn unpack(packed: &[i32], names: &'a [CompactString], wordings: &Wordings) -> Option<Self> {
        let mut numbers = packed.iter().copied();
        let answer = *wordings.answers.get(numbers.next()? as usize)?;
        let mut sentences = Vec::new();
        while let Some(wording) = numbers.next() {
            let gaps = wordings.reasons.get(wording as usize)?.matches("{}");
            let values = gaps.map(|_| match numbers.next()? {
                slot @ ..0 => Some(Value::Slot((-1 - slot) as usize)),
                name => Some(Value::Text(names.get(name as usize)?)),
            });
            sentences.push((wording as usize, values.collect::<Option<_>>()?));
        }
        Some(Self { answer, sentences })
    }

    /// For a version that the archive lacks, after this release of its stream that has the fix.
    pub fn after_a_yes(earlier: &'a str, wordings: &Wordings) -> Self {
        Self {
            answer: Answer::Likely,
            sentences: vec![(wordings.after_a_yes, vec![Value::Text(earlier)])],
        }
    }

    pub fn ends_with(&self, wording: usize) -> bool {
        self.sentences.last().is_some_and(|last| last.0 == wording)
    }

    /// The reason in words, and the bundled versions that it names. `None` where those are not there.
    pub fn explain(
        &self,
        lookup: &'a Lookup,
        project: &'a Project,
        point: &Point,
    ) -> Option<(String, Option<Via<'a>>)> {
        let mut reason = String::new();
        let mut bundled = Vec::new();
        let mut vendor = (project, Some(project.count_before(point)));
        for (wording, values) in &self.sentences {
            let mut parts = lookup.manifest.wordings.reasons.get(*wording)?.split("{}");
            let mut texts = vec![" ", parts.next()?];
            for (&value, part) in values.iter().zip(parts) {
                let text = match value {
                    Value::Text(text) => text,
                    Value::Slot(slot) => {
                        let (upstream, version, release) = shipped(lookup, vendor, slot)?;
                        vendor = (upstream, release);
                        bundled.push((upstream.names.name.as_str(), version));
                        version
                    }
                };
                texts.extend([text, part]);
            }
            let length = reason.len() + texts.iter().map(|it| it.len()).sum::<usize>();
            if length > MAX_REASON_BYTES || bundled.len() > MAX_SLOTS {
                return None;
            }
            reason.extend(texts);
        }
        let via = Via::nested(bundled.into_iter());
        Some((reason.trim_start().to_owned(), via))
    }
}

/// The project and the version that a release ships in a slot, with the release of the archive that this is.
fn shipped<'a>(
    lookup: &'a Lookup,
    (vendor, release): (&'a Project, Option<usize>),
    slot: usize,
) -> Option<(&'a Project, &'a str, Option<usize>)> {
    let slot = vendor.releases.slots.get(slot)?;
    let mut projects = lookup.projects.iter();
    let upstream = projects.find(|it| it.names.slug == slot.upstream_slug)?;
    let has_begun = |start: &str| vendor.place_of(start) <= release;
    let (_, shipped) = slot.versions.iter().rfind(|(start, _)| has_begun(start))?;
    let (version, in_archive) = shipped.as_ref()?;
    let release = in_archive.as_deref().and_then(|it| upstream.place_of(it));
    Some((upstream, version, release))
}
