//! Gives each fragment to the first tag that holds it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use foldhash::HashSet;

use super::shelves::relative;
use crate::git::Folder;
use crate::git::objects::{Entry, Objects};
use crate::model::diagnostic::Result;
use crate::model::history::excerpts::Excerpt;
use crate::model::history::{Tag, previous_release};
use crate::model::text::pattern;
use crate::read::format::places;
use crate::read::fragments::{Fragment, gather};
use crate::read::source::{self, File, Role};

/// The notes of the tags that are `lacking` any, each with its tag's place.
type Gathered = Vec<(usize, Excerpt)>;

/// Also gives the names of the checkout's fragments that some tag holds. Those of a package are left to its own
/// changelog.
pub fn at_tags(
    tags: &[Tag],
    lacking: &BTreeSet<usize>,
    top: Option<&Path>,
    folder: &Folder,
    objects: &mut Objects,
) -> Result<(Gathered, BTreeSet<String>)> {
    let (mut of_tags, mut released) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for source in &folder.files.notes {
        let Role::Fragments {
            files,
            package: None,
        } = &source.role
        else {
            continue;
        };
        let path = source.file.path.parent().and_then(|it| relative(it, top));
        // A changeset waits for the release of its own packages, whatever else is tagged.
        let Some(path) = path.filter(|it| !it.ends_with(".changeset")) else {
            continue;
        };
        let in_checkout: BTreeMap<_, &File> = files
            .iter()
            .map(|it| (identity(it.base_name()), it))
            .collect();
        for at in (0..tags.len()).filter(|&at| tags[at].package.is_none()) {
            let (own, before) = (
                objects.entries_at(&tags[at].commit, &path)?,
                entries_before(at, tags, &path, objects)?,
            );
            if Rc::ptr_eq(&own, &before) {
                continue;
            }
            let known: HashSet<_> = before.iter().map(|it| identity(&it.name)).collect();
            let is_new = |it: &&Entry| {
                !it.is_folder
                    && places::may_be_fragment(&it.name)
                    && !known.contains(identity(&it.name))
            };
            for entry in own.iter().filter(is_new) {
                let file = in_checkout.get(identity(&entry.name));
                let text = match file {
                    Some(file) => source::read_text(file, &mut Vec::new())?,
                    None => objects.text(&entry.id)?,
                };
                released.extend(file.map(|it| it.name.clone()));
                let name = format!("{path}/{}", entry.name);
                of_tags.entry(at).or_default().push(Fragment { name, text });
            }
        }
    }
    of_tags.retain(|at, _| lacking.contains(at));
    let excerpts = of_tags
        .into_iter()
        .filter_map(|(at, fragments)| Some((at, excerpt(&tags[at], &fragments)?)));
    Ok((excerpts.collect(), released))
}

/// Those of the tag that it follows. A final release sums up its own pre-releases.
fn entries_before(
    tag: usize,
    tags: &[Tag],
    path: &str,
    objects: &mut Objects,
) -> Result<Rc<[Entry]>> {
    let before = if tags[tag].version.is_prerelease() {
        tags[tag].follows
    } else {
        previous_release(tags, tag)
    };
    match before {
        Some(at) => objects.entries_at(&tags[at].commit, path),
        None => Ok(Rc::default()),
    }
}

/// Reno knows a fragment by the digits at the end of its name, so that it can be renamed.
fn identity(name: &str) -> &str {
    pattern!(r"[0-9a-f]{16}\.ya?ml$")
        .find(name)
        .map_or(name, |it| it.as_str())
}

fn excerpt(tag: &Tag, fragments: &[Fragment]) -> Option<Excerpt> {
    let gathered = gather(fragments, &mut Vec::new())
        .into_iter()
        .find(|it| it.package.is_none())?;
    Some(Excerpt {
        path: fragments[0].name.clone(),
        syntax: gathered.syntax.name.into(),
        text: [gathered.text.trim_end(), "\n"].concat(),
        ..Excerpt::new(tag.version.clone(), &tag.name)
    })
}
