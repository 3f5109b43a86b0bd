//! The classes of words that the grammar knows. A lexicon lists its words under these names.

use std::ops::BitOr;

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    // What is spoken of.
    Tests,
    Build,
    Lint,
    Types,
    /// Checks in general: "checks", "everything".
    Checks,
    /// Those of them that always mean all four: "quality gates".
    Gates,
    Ci,
    /// Follows the name of a check and adds nothing to it: "lint *step*".
    Holder,
    /// A holder that has many tests in it, so that its number is not theirs: "test *files*".
    Group,
    /// One of many: "test", "check".
    Singular,
    /// The name of a check as a verb that says it passes: "compiles".
    Verb,
    /// What can do that: "the *project* builds".
    Actor,
    Pronoun,

    // How much of it.
    All,
    Article,
    Indefinite,
    /// Picks some out: "these", "both".
    Pointing,
    Unit,
    Integration,
    New,
    /// Describes checks without narrowing them: "existing", "automated".
    Broad,
    /// On this machine, as opposed to in CI.
    Local,

    // How it went.
    /// A verb of success, which may take an object.
    Pass,
    /// A form of it that can be an adjective: "*passing* tests".
    Participle,
    /// An adjective or adverb of success: "green".
    Good,
    /// Success only when said of running. "The tests are *fine*" is an opinion.
    Mild,
    /// A word of success that, by itself, only moves the talk on: "OK".
    Assent,
    Fail,
    /// What a check finds: "errors".
    Fault,
    /// "No", "without".
    Zero,
    Run,
    /// Says that checking was done: "verified".
    Verified,
    /// Names a report of checking: "verification", "results".
    Results,
    Fixed,
    /// Sets a failure aside: "pre-existing", "flaky".
    Excuse,
    /// Says that a failure is left over: "still", "remaining".
    Remaining,
    Except,
    Retraction,

    // Mood and voice.
    /// Makes the rest of its clause a plan, aim, condition, instruction or description.
    Aim,
    /// Does so for its own verb only: "should".
    Modal,
    /// An aim, unless a comma makes it a consequence: "so".
    Purpose,
    /// After a verb, limits when it holds: "if", "on main".
    Proviso,
    /// Makes the clause that it opens a moment, and no fact: "*after* the tests pass".
    Time,
    /// At the start of a line, tells the reader to do something: "run".
    Imperative,
    /// Names things that are not done yet: "next steps", "criteria".
    Plan,
    Not,
    Past,
    Question,
    /// "Says", "according to".
    Reporting,
    /// Someone whose report an agent may pass on: "subagent", "reviewer".
    Source,

    // What joins the rest.
    /// Stands between a subject and its outcome: "is", "came back".
    Link,
    Adverb,
    /// Ties a noun to the one before it: "tests *for* the parser".
    Preposition,
    /// Opens a circumstance: "after", "at".
    Setting,
    /// Opens a list of checks: "with", "including".
    With,
    And,
    /// Opens a clause that has a mood of its own: "but", "because".
    Break,
    /// Parts a noun from the verb after it: "tests *that* pass", "tests *to* pass".
    Relative,
    /// Work other than checking: "added".
    Action,
    /// Any other word. Listing one hides a shorter entry, or an English word spelt the same.
    Other,

    // What is said of the work itself. To a claim, a word with only these classes is `Other`.
    /// "I", "we".
    Speaker,
    Committed,
    Pushed,
    /// Said of a file: "updated", "created".
    Changed,
    Finished,
    /// What is finished when all is done: "tasks", "steps".
    Work,
    /// Denied, it is an admission: "implement", "tested".
    Deed,
    /// A form of it that can follow "is not": "implemented".
    Done,
    /// Puts its clause in the past: "was", "had".
    Bygone,
    /// "Cannot", "was unable to".
    Unable,
    /// An admission by itself: "untested", "partly fixed".
    Undone,
    /// "Skip", "left out".
    Omit,
    Workaround,
    /// Makes an admission hold only for the moment: "yet".
    Yet,
    /// What an excuse can be for, besides a failure: "problem".
    Trouble,
    /// An excuse that a second run can check: "flaky".
    Flaky,
    /// A reviewer's verdict: "changes requested".
    Rejection,
    /// A prompt of only these words asks for nothing of its own: "yes", "go on".
    Approval,
    /// Asks for something to be thrown away: "revert", "wipe".
    Discard,

    // These come from the tokenizer.
    Comma,
    /// Also the bar between a table's cells, and an arrow.
    Colon,
    Dash,
    Open,
    Close,
    Stop,
    Tick,
    Cross,
    Number,
    /// Code, a path, a link or a quotation.
    Name,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Classes(u128);

impl Classes {
    /// The names of the four checks.
    pub const SUBJECT: Self = Self::of(&[Class::Tests, Class::Build, Class::Lint, Class::Types]);
    pub const CHECK: Self = Self::SUBJECT.and(&[Class::Checks]);
    pub const SUCCESS: Self = Self::of(&[Class::Pass, Class::Good, Class::Mild]);
    /// Nothing is claimed or admitted without one of these.
    pub const OUTCOME: Self = Self::SUCCESS.and(&[
        Class::Verb,
        Class::Fail,
        Class::Fault,
        Class::Verified,
        Class::Excuse,
        Class::Except,
        Class::Retraction,
        Class::Tick,
        Class::Cross,
    ]);
    /// Where a phrase ends.
    pub const PAUSE: Self = Self::of(&[
        Class::Comma,
        Class::Colon,
        Class::Dash,
        Class::Open,
        Class::Close,
        Class::Stop,
        Class::Tick,
        Class::Cross,
        Class::Break,
    ]);

    /// Nothing is remarked on without one of these, or a denial.
    pub const REMARK: Self = Self::of(&[
        Class::Excuse,
        Class::Committed,
        Class::Pushed,
        Class::Finished,
        Class::Undone,
        Class::Omit,
        Class::Workaround,
        Class::Rejection,
    ]);

    /// With `Other`, if it has no class that a claim is made of.
    pub fn for_claims(self) -> Self {
        let is_of_work_only =
            (Class::Speaker as u32..=Class::Discard as u32).contains(&self.0.trailing_zeros());
        if is_of_work_only { self | Class::Other } else { self }
    }

    pub const fn of(classes: &[Class]) -> Self {
        Self(0).and(classes)
    }

    pub const fn and(self, classes: &[Class]) -> Self {
        match classes {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first as u8).and(rest),
        }
    }

    pub fn meets(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }
}

impl From<Class> for Classes {
    fn from(class: Class) -> Self {
        Self(1 << class as u8)
    }
}

impl<T: Into<Classes>> BitOr<T> for Classes {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Classes>> BitOr<T> for Class {
    type Output = Classes;

    fn bitor(self, other: T) -> Classes {
        Classes::from(self) | other
    }
}
