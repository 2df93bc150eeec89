//! The sentences and headings of a comparison, for `relsite diff` and for the compare page.

use super::sentence::{filled, wordings};

wordings! {
    /// The compare page asks for these by name.
    ReportWording {
        Move: "{} to {}",
        Route: "Route: {}.",
        Counts: "{} added, {} missing, {} reverted, {} unconfirmed; {}, {} fixed.",
        OneAdvisory: "{} advisory",
        Advisories: "{} advisories",
        SecurityLosses: "Security fixes among the lost: {}.",
        Filtered: "Filtered by {}, which hides {}",
        ByComponent: "component {}",
        ByCategory: "category {}",
        ByText: "the text “{}”",
        SameRelease: "These are the same release.",
        Downgrade: "This is a downgrade: {} is older than {}.",
        Yanked: "{} was yanked. Choose another target.",
        OpenedCount: "Advisories that {} is open to and {} is not: {}.",
        RegressionCount: "Regressions and known issues that this move would meet: {}.",
        WithoutLoss: "{} is the first release of {} that loses nothing.",
        WithLeastLoss: "Every later release of {} loses something too. {} is the first that loses as little as any.",
        NoneWithoutLoss: "No later release of {} avoids these losses.",
        Gaps: "The way passes through {}, which this archive lacks, so these lists may be incomplete.",
        TagOnly: "There are no notes for {}, so these lists may be incomplete.",
        Guesses: "The notes name no predecessor for {}, so the way there is a guess.",
        AndMore: "{} and {} more",

        Actions: "Before you upgrade: {}",
        AtStop: "To reach {}",
        Repeated: "repeated up to {}",
        InProse: "Notes in prose, to read whole",
        Fixed: "Advisories fixed",
        Opened: "Advisories opened",
        Regressions: "Regressions and known issues",
        RangeWithFix: "since {}, fixed in {}",
        RangeWithListing: "since {}, last listed in {}",
        OpenRange: "since {}, and no later release is known to end it",
        Missing: "Missing from {}: {}",
        WhyMissing: "{} has these, and the notes show that {} does not.",
        Reverted: "Reverted on the way: {}",
        Added: "Added: {}",
        Unconfirmed: "Unconfirmed: {}",
        WhyUnconfirmed:
            "Nothing shows that {} has these, and nothing rules them out. Most fixes reach the main line first, so it probably has them.",

        Upstreams: "Upstream projects",
        UpstreamCounts: "{} added, {} missing.",
        NotCompared: "not compared.",
        LacksNotes: "This archive lacks the notes of {}.",
        Bundled: "Bundled versions",
        Moved: "{}: {} to {}",
        NoLongerListed: "{}: {}, no longer listed",
        NewlyListed: "{}: {}, not listed before",
        Images: "Images",
        ImageAdded: "{} added",
        ImageRemoved: "{} removed",
    }
}

impl ReportWording {
    pub fn with(self, values: &[&str]) -> String {
        filled(self.text(), values.iter().copied())
    }
}
