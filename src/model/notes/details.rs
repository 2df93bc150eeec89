//! What only a few entries and passages say: versions of dependencies, ranges of advisories, and calls to act.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::model::reference::Reference;
use crate::model::version::{Version, VersionRange};

/// The rare parts of an entry.
#[derive(Debug, Default, PartialEq)]
pub struct Details {
    /// Where its text is a block of code.
    pub code_blocks: Vec<Range<usize>>,
    /// Whether its heading or its own words tell a reader to act before an upgrade.
    pub is_upgrade_note: bool,
    /// Set where the entry says no more than a dependency's version.
    pub dependency: Option<Dependency>,
    /// The advisories and issues that it names and does not fix.
    pub only_named: BTreeSet<Reference>,
    /// Whether it is a heading that names an advisory, with the text below.
    pub is_advisory_section: bool,
    /// The "Affected" and "Fixed" lists of an advisory's section.
    pub ranges: Vec<ProductRanges>,
    /// What it blames for the regression that it fixes.
    pub causes: Vec<Cause>,
}

/// Where a fault came from.
#[derive(Debug, PartialEq)]
pub enum Cause {
    /// `product` is the name before the version, which need not be the project's. It is empty where there is none.
    Version { product: String, version: Version },
    /// A pull request, or the fix for an issue.
    Work(Reference),
}

/// One item under a heading such as "Known issues".
#[derive(Debug)]
pub struct KnownIssue {
    /// Its first line. It is empty where the heading above names it.
    pub text: String,
    /// Those that it names and does not blame.
    pub keys: Vec<Reference>,
    pub causes: Vec<Cause>,
    /// The versions that it says have fixed it since.
    pub fixed_in: Vec<Version>,
}

/// A dependency that came has no `from`, and one that went has no `to`.
#[derive(Debug, PartialEq)]
pub struct Dependency {
    pub name: String,
    pub from: Option<String>,
    pub to: Option<String>,
}

/// The versions that an advisory gives for one product, which need not be the project itself.
#[derive(Debug, Default, PartialEq)]
pub struct ProductRanges {
    /// In lower case. Empty where the lines name none.
    pub product: String,
    pub affected: Vec<VersionRange>,
    pub fixed: Vec<Version>,
}

/// Why a reader should see a passage or a change before an upgrade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    RequiredStop,
    Breaking,
    UpgradeNote,
    Warning,
    Removal,
    Deprecation,
    KnownIssue,
}

impl ActionKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::RequiredStop => "required",
            Self::Breaking => "breaking",
            Self::UpgradeNote => "upgrade",
            Self::Warning => "warning",
            Self::Removal => "removed",
            Self::Deprecation => "deprecated",
            Self::KnownIssue => "known-issue",
        }
    }
}

impl Details {
    pub const NONE: &Self = &Self {
        code_blocks: Vec::new(),
        is_upgrade_note: false,
        dependency: None,
        only_named: BTreeSet::new(),
        is_advisory_section: false,
        ranges: Vec::new(),
        causes: Vec::new(),
    };

    /// `None` where there is nothing to keep, as for nearly every entry.
    pub fn boxed(self) -> Option<Box<Self>> {
        if self == *Self::NONE {
            None
        } else {
            Some(Box::new(self))
        }
    }
}
