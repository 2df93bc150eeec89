//! Which files the notes link to.

use foldhash::HashSet;

use super::ReadNote;
use crate::model::notes::Drafts;
use crate::model::text::composed;
use crate::read::source::{self, File};

/// The files that notes link to, by their names in the site's folder.
pub struct LinkedFiles {
    /// From text that is published.
    public: HashSet<String>,
    /// From any text of a note that has drafts. In lower case, so that a mistake of case does not publish a draft's
    /// file.
    of_drafts: HashSet<String>,
}

impl LinkedFiles {
    pub fn of<'a>(notes: impl Iterator<Item = &'a ReadNote<'a>>, drafts: Drafts) -> Self {
        let mut links = Self {
            public: HashSet::default(),
            of_drafts: HashSet::default(),
        };
        for note in notes {
            let files = |drafts| {
                let targets = note.content.local_links(drafts);
                targets
                    .map(|(target, _)| source::locate(&note.source.file.name, target).0)
                    .filter(|it| *it != note.source.file.name)
            };
            links.public.extend(files(drafts));
            if drafts == Drafts::LeftOut && note.content.has_drafts() {
                let names = files(Drafts::Shown).map(|name| name.to_lowercase());
                links.of_drafts.extend(names);
            }
        }
        links
    }

    pub fn is_linked_in_public(&self, file: &File) -> bool {
        self.public.contains(&composed(&file.name))
    }

    pub fn is_linked_by_draft(&self, file: &File) -> bool {
        self.of_drafts
            .contains(&composed(&file.name).to_lowercase())
    }
}
