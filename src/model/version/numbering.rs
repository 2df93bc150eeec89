//! How a project numbers its releases: what decides their order, and which of them make a stream.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Numbering {
    /// `None` reads each spelling as most projects mean it.
    pub scheme: Option<Scheme>,
    pub streams: StreamNumbers,
    /// The first and the last minor version in which letters count the patches, so that 1.0.1 and 1.0.2 are two streams.
    pub lettered: Option<[Minor; 2]>,
    pub retired: Option<Retired>,
}

/// The first two numbers of a version.
pub type Minor = [u64; 2];

/// High versions that a project has left for lower ones, as when it goes from 2024.11 to 1.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retired {
    /// Versions from this first number up are the retired ones.
    pub lowest_major: u64,
    /// The first of the versions that came after them.
    pub followed_by: Minor,
}

/// Where a version stands in time, in a project that has retired a way of numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Era {
    BeforeRetired,
    Retired,
    Current,
}

/// The rules for order, for equality and for what is a pre-release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    /// Whatever follows a dash comes before the release. Go's versions and pseudo-versions are these.
    #[serde(alias = "go")]
    Semver,
    /// `1.0-1` comes after 1.0, and `1.0.0a` before it.
    Pep440,
    /// Only a few words make a pre-release, and `2.0-jre` comes after 2.0.
    Maven,
    /// Any letter makes a pre-release.
    Rubygems,
    /// `3.5a` is a patch of 3.5.
    Letters,
    Debian,
    Rpm,
    /// Perl's, in which 1.1 is 1.10 and comes after 1.09.
    Decimal,
}

/// How many numbers name a stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub enum StreamNumbers {
    One = 1,
    #[default]
    Two = 2,
    Three = 3,
}

impl Numbering {
    pub fn of(scheme: Scheme) -> Self {
        Self {
            scheme: Some(scheme),
            ..Self::default()
        }
    }

    /// Whether versions of plain numbers come in the order of those numbers.
    pub fn follows_whole_numbers(&self) -> bool {
        self.scheme != Some(Scheme::Decimal) && self.retired.is_none()
    }

    pub(super) fn stream_numbers_in(&self, minor: Minor) -> StreamNumbers {
        match self.lettered {
            Some([first, last]) if (first..=last).contains(&minor) => StreamNumbers::Three,
            _ => self.streams,
        }
    }

    pub(super) fn era_of(&self, minor: Minor) -> Era {
        match self.retired {
            Some(retired) if minor[0] >= retired.lowest_major => Era::Retired,
            Some(retired) if minor < retired.followed_by => Era::BeforeRetired,
            _ => Era::Current,
        }
    }
}

impl Scheme {
    /// Whether it is that of a Linux distribution's packages.
    pub fn is_of_packagers(self) -> bool {
        matches!(self, Self::Debian | Self::Rpm)
    }
}

impl From<StreamNumbers> for u8 {
    fn from(count: StreamNumbers) -> Self {
        count as Self
    }
}

impl TryFrom<u8> for StreamNumbers {
    type Error = &'static str;

    fn try_from(count: u8) -> Result<Self, Self::Error> {
        match count {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            3 => Ok(Self::Three),
            _ => Err("a stream name must have 1, 2 or 3 numbers"),
        }
    }
}
