//! The sentences that give the reason for an answer.

use super::sentence::{Sentence, wordings};

wordings! {
    /// The table of changes refers to these by number, and is published together with them.
    ReasonWording {
        Lists: "{} lists it{}.",
        ListsInferred: "{} lists a change{} that is inferred to be the same, by {}.",
        ListedLater: "It is listed only later, in {}.",
        ListedInSomeForm: "Its line of releases lists one of the fix's many backports.",
        GuessedPredecessor: "That {} follows {} is a guess.",
        SummedUp: "The notes of {} list it, but they cover earlier releases too.",
        Lacks: "It has {} of the fix's {} parts, and lacks {}.",
        TooManyToCompare: "So many are not compared with each other, and some may be the same work.",

        Reverted: "It was reverted in {}.",
        RevertedElsewhere: "It was reverted in {}, and nothing shows whether this stream kept it.",
        MayBeReverted: "{} reverts something that may be this fix.",
        Affected: "Its notes say that it is affected.",
        AffectedAndFixed: "The notes list a fix, and also say that it is affected.",
        WasAffected: "The notes of {} say that it is affected, and none since lists a fix.",

        ShippedAfter: "Its notes do not list it, and it came in {} after this stream was cut{}.",
        ShippedBefore: "Its notes do not list it, but it shipped in {} before this stream was cut{}.",
        ListedEarlier: "Its notes do not list it, but those of the earlier {} do.",
        Unordered: "Its notes do not list it. Those of {} do, and no date or number shows which came first.",
        BehindGap: "No note on the way lists it, but this archive lacks those of {}.",
        Mentioned: "The notes of {} name it, and do not say that they fix it.",
        ByKey: "Its notes do not list it. It is a fix for {}, for which the answer is {}.",
        Superseded: "Its notes do not list it, but {} lists {}, which may replace it.",
        OnlyABump: "Its notes do not list it. Those of {} do, but each stream updates versions by itself.",
        OtherProduct: "Only the notes of what seems to be another product list it.",
        OnlyMentioned: "The notes mention it, and list no fix.",

        NotInArchive: "This archive lacks the notes of that version.",
        AfterRelease: "This archive lacks the notes of that version, but the earlier {} has it.",

        Ships: "It ships {} {}.",
        SomeParts: "Only some of its parts have the fix.",
        NotBundled: "Nothing says which version of {} it ships.",

        GitMerged: "Git shows that {} has it{}.",
        GitMergedInferred: "Git shows that {} has a change{} that is inferred to be the same, by {}.",
        GitCopied: "Git shows that {} has it{}, as a copy or as its original.",
        GitCopiedInferred:
            "Git shows that {} has a change{} that is inferred to be the same, by {}, as a copy or as its original.",
        GitLater: "Git shows it only later, in {}.",
        GitRevertedIn: "Git shows it reverted in {}.",
        GitReverted: "Git shows it reverted.",
        GitMayBeReverted: "Git shows a revert that may be of this change.",
        GitPending: "Git shows that the fix was merged after the last tag.",
        GitNoCopy: "Git shows no copy of it there, but it may have been redone by hand.",
        GitNoTag: "No note lists it, and the imported history has no tag for this version.",
        NamedInCommit: "Its tag has a commit that says it is the fix.",
        NamedInCommitListedLater: "Its tag has a commit that says it is the fix, but the notes list the fix only later.",
        FollowedUp: "It has a fix, but git shows a further one in {}.",
        FollowedUpAfterTags: "It has a fix, but git shows a further one after the last tag.",

        DeclaredFixed: "The advisory says that {} is fixed.",
        DeclaredAffected: "The advisory's affected versions include it: {}.",
        DeclaredFixedLater: "The advisory says that the fix comes in {}.",
        DeclaredBoth: "The advisory says that {} is fixed, and also that this version is affected.",
        DeclaredButDisputed: "The advisory's sources disagree: one calls it affected, and another has it fixed since {}.",
        DeclaredButReverted: "The advisory calls it fixed, but the fix was reverted in {}.",
        OutsideRanges: "It is outside the advisory's affected versions, which end with the fix in {}.",
        AfterLastAffected: "The advisory names no fix, but its last affected version is the earlier {}.",
        BeforeIntroduced: "The advisory does not call it affected: the flaw came only in {}.",
        AfterAllRanges: "The advisory names no version of this stream, which is newer than its last fix, {}.",
        IncompleteRanges: "Not all of its ranges could be read.",
        NoRange: "No range of the advisory speaks for it, and the notes list no fix.",
        Withdrawn: "The advisory was withdrawn, and the notes list no fix.",
    }
}

impl ReasonWording {
    pub(super) fn with(self, values: &[&str]) -> Sentence<Self> {
        Sentence {
            wording: self,
            values: values.iter().map(|&value| value.into()).collect(),
        }
    }
}
