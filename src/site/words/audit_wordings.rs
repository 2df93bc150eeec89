//! The sentences and headings of an audit, for `relsite audit` and for the audit page.

use super::sentence::{filled, wordings};

wordings! {
    /// The pages ask for these by name.
    AuditWording {
        Key: "Key",
        Answer: "Fixed?",
        Severity: "Severity",
        UpgradeTo: "Upgrade to",
        Reason: "Reason",
        Probably: "probably {}",

        Counts: "{}: {}.",
        NoAdvisory: "{} is not known to lack the fix for any advisory in this archive.",
        NoFinding: "The report has no findings.",
        Upgrade: "Upgrade to {}, which fixes {} of these.",
        LikelyUpgrade: "Upgrade to {}, which probably fixes all that can be fixed.",
        NoOneRelease: "No single release has all the fixes. Each row names the release for its own.",
        NotFixable: "For {} of these, no later final release is known to have the fix.",
        LikelyLeftOut: "Not listed: {} more that it probably has the fix for.",

        UpgradeForOne: "Upgrade to {}.",
        UpgradeToBeSure: "To be sure, upgrade to {}.",
        LikelyUpgradeForOne: "Upgrade to {}, which probably has the fix.",
        NoUpgradeForOne: "No later final release is known to have the fix.",
        NotFound: "{} was not found in this {}.",
        NotInArchive: "Version {} is not in this archive.",
    }
}

impl AuditWording {
    pub fn with(self, values: &[&str]) -> String {
        filled(self.text(), values.iter().copied())
    }
}
