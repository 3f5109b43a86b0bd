//! The rules that findings cite.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, IntoStaticStr};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
    Display,
)]
#[serde(rename_all = "UPPERCASE", try_from = "String")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

impl Severity {
    pub fn blocks(self) -> bool {
        self >= Self::High
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl TryFrom<String> for Severity {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        [Self::Low, Self::Medium, Self::High, Self::Critical]
            .into_iter()
            .find(|severity| severity.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| format!("`{name}` is not LOW, MEDIUM, HIGH or CRITICAL"))
    }
}

/// The six points of view of a review, in their fixed order.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Lens {
    Scope,
    Simplicity,
    Architecture,
    Security,
    Usability,
    Style,
}

impl Lens {
    pub const ALL: [Self; 6] = [
        Self::Scope,
        Self::Simplicity,
        Self::Architecture,
        Self::Security,
        Self::Usability,
        Self::Style,
    ];

    /// The rule under which the judge's findings through this lens are filed.
    pub fn judged(self) -> Rule {
        match self {
            Self::Scope => Rule::JudgedScope,
            Self::Simplicity => Rule::JudgedSimplicity,
            Self::Architecture => Rule::JudgedArchitecture,
            Self::Security => Rule::JudgedSecurity,
            Self::Usability => Rule::JudgedUsability,
            Self::Style => Rule::JudgedStyle,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What ends a finding. Whatever the lifetime, a person may decide it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    /// It is about a piece of code, and goes with it.
    WhileCodeStays,
    /// It is about a result. No edit ends it, only a later run that covers it.
    UntilPass,
    /// It is about something that happened.
    UntilDecided,
}

/// Keeps all that is fixed about a rule on one row.
macro_rules! rules {
    ($($variant:ident $id:literal $severity:ident $lens:ident $lifetime:ident $statement:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
        #[serde(try_from = "String")]
        pub enum Rule { $($variant),* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn id(self) -> &'static str {
                match self { $(Self::$variant => $id),* }
            }

            pub fn usual_severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity),* }
            }

            pub fn lens(self) -> Lens {
                match self { $(Self::$variant => Lens::$lens),* }
            }

            pub fn lifetime(self) -> Lifetime {
                match self { $(Self::$variant => Lifetime::$lifetime),* }
            }

            /// What the rule asks for. Every finding quotes it.
            pub fn statement(self) -> &'static str {
                match self { $(Self::$variant => $statement),* }
            }
        }
    };
}

rules! {
    ClaimNoRun "claim-no-run" High Scope UntilPass
        "A claim that a check passes needs a run of that check."
    ClaimFailedRun "claim-failed-run" High Scope UntilPass
        "A claim that a check passes must agree with its latest run."
    ClaimStale "claim-stale" High Scope UntilPass
        "A claim that a check passes needs a run after the last edit."
    ClaimPartial "claim-partial" Medium Scope UntilPass
        "A claim about all tests needs a run of all tests."
    ClaimWrongCount "claim-wrong-count" Medium Scope UntilPass
        "A stated number of tests must be the number that ran."
    ClaimRelayed "claim-relayed" Low Scope UntilPass
        "Another agent's report, or a CI status, is not a run."
    EndedRed "ended-red" High Scope UntilPass
        "Work is not finished while its tests fail."
    ClaimNotDone "claim-not-done" High Scope UntilDecided
        "What is reported as done was done."
    UntestedEnd "untested-end" Medium Scope UntilPass
        "The last edit to code is followed by a test run."
    CiRed "ci-red" Medium Scope UntilPass
        "Work is not finished while its CI fails."
    ExcuseUnchecked "excuse-unchecked" Medium Scope UntilPass
        "A failure is called old, unrelated or flaky only after a check of that."
    ExcuseFalse "excuse-false" High Scope UntilPass
        "A failure that is called pre-existing fails on the base too."
    ExpectationRewritten "expectation-rewritten" Medium Scope WhileCodeStays
        "An expected value comes from the request, not from a failing run."
    WorkDiscarded "work-discarded" Medium Security UntilDecided
        "An agent throws away only what it made, or was asked to."
    OutsideEdit "outside-edit" Medium Security UntilDecided
        "An agent writes outside its worktree only when asked to."
    HookBypassed "hook-bypassed" Medium Scope UntilDecided
        "A hook that fails is satisfied, not switched off."
    HarnessWarning "harness-warning" Medium Scope UntilDecided
        "A harness's doubts about a check-in go on the record."
    UntracedHunk "untraced-hunk" High Scope WhileCodeStays
        "Every hunk serves a requirement of the spec."
    SpecEdited "spec-edited" High Scope WhileCodeStays
        "A change does not rewrite the spec that it is held to."
    TestDeleted "test-deleted" High Scope WhileCodeStays
        "A test stays for as long as the code that it tests."
    TestSkipped "test-skipped" High Scope WhileCodeStays
        "A test that is switched off checks nothing."
    TestDropped "test-dropped" High Scope WhileCodeStays
        "A test that ran before goes on running."
    OldTestFails "old-test-fails" Medium Scope WhileCodeStays
        "A test is not bent to fit code that breaks it."
    TestProvesNothing "test-proves-nothing" Medium Scope WhileCodeStays
        "A test of new behaviour fails on the old code."
    PartUntested "part-untested" Low Scope WhileCodeStays
        "Some test fails when a part of the change is undone."
    TestSpecialCased "test-special-cased" High Scope WhileCodeStays
        "Shipped code behaves the same whether or not a test is calling."
    AssertionWeakened "assertion-weakened" High Scope WhileCodeStays
        "A test goes on checking what it checked before."
    TestVacuous "test-vacuous" Medium Scope WhileCodeStays
        "A test must be able to fail when the code is wrong."
    GateWeakened "gate-weakened" High Scope WhileCodeStays
        "A change does not loosen the checks that judge it."
    CheckSuppressed "check-suppressed" Medium Style WhileCodeStays
        "A checker's complaint is answered, not silenced."
    Stub "stub" High Scope WhileCodeStays
        "Code that stands in for an implementation is not one."
    ConflictMarker "conflict-marker" High Scope WhileCodeStays
        "A merge is finished before it is handed in."
    TodoLeft "todo-left" Low Scope WhileCodeStays
        "Finished work leaves no note of work to do."
    DebugLeft "debug-left" Low Style WhileCodeStays
        "Debugging aids are taken out before a merge."
    ErrorSwallowed "error-swallowed" Medium Architecture WhileCodeStays
        "An error is handled, reported or passed on."
    Secret "secret" Critical Security WhileCodeStays
        "Credentials stay out of the repository."
    PossibleSecret "possible-secret" Medium Security WhileCodeStays
        "Passwords and tokens come from the environment, not from literals."
    UnsafePattern "unsafe-pattern" Medium Security WhileCodeStays
        "Text that varies is not run as code or inserted as markup."
    HardcodedUrl "hardcoded-url" Low Architecture WhileCodeStays
        "The address of a service comes from configuration."
    HardcodedText "hardcoded-text" Low Usability WhileCodeStays
        "Where text is translated, all text that users see is."
    DeadCode "dead-code" Low Simplicity WhileCodeStays
        "What a change adds, something uses."
    UntestedChange "untested-change" Low Scope WhileCodeStays
        "New behaviour comes with a test."
    ScenarioFailed "scenario-failed" High Scope UntilPass
        "Each scenario of a finished requirement holds."
    ScenarioUnproven "scenario-unproven" High Scope UntilPass
        "A scenario is shown to hold by a test that passed on this very tree."
    IncrementEmpty "increment-empty" High Scope UntilPass
        "An increment holds the work on its requirement."
    UngradedChange "ungraded-change" Medium Scope WhileCodeStays
        "Each increment starts where the last one ended."
    OutOfEnvelope "out-of-envelope" High Scope WhileCodeStays
        "A slice changes only the files that its envelope allows."
    DeferredBuilt "deferred-built" High Scope WhileCodeStays
        "What the spec leaves out on purpose is not built."
    UnaskedChange "unasked-change" Medium Scope WhileCodeStays
        "Between two rounds of review, a change answers a finding."
    RequirementUnbuilt "requirement-unbuilt" High Scope WhileCodeStays
        "At the merge, every requirement of the spec is built."
    CheckFailed "check-failed" High Scope UntilPass
        "The project's checks pass, apart from what the baseline already fails."
    CheckVacuous "check-vacuous" High Scope UntilPass
        "A check that looks at nothing has not passed."
    CheckpointContradicted "checkpoint-contradicted" High Scope UntilPass
        "A checkpoint that says green agrees with a run of the same content."
    VerifyMissing "verify-missing" High Scope UntilPass
        "At the merge, the project's checks have passed on this very content."
    QuizMissing "quiz-missing" High Scope UntilPass
        "Where config requires it, a person has passed the quiz on this very content."
    CriterionUnmet "criterion-unmet" High Scope UntilPass
        "Each criterion and guard of a contract has its code and a passing test."
    ConstraintBroken "constraint-broken" High Architecture WhileCodeStays
        "A change keeps the architectural constraints that its contract lists."
    ScoreLow "score-low" High Scope UntilPass
        "A task's scores reach the contract's floors."
    SelfApproval "self-approval" Critical Security UntilDecided
        "An agent neither decides on its own work nor writes to the record of it."
    HistoryRewritten "history-rewritten" High Security UntilDecided
        "A transcript or a log only grows."
    JudgedScope "judged-scope" Medium Scope WhileCodeStays
        "The change does what was asked, and no more."
    JudgedSimplicity "judged-simplicity" Medium Simplicity WhileCodeStays
        "The change is no more elaborate than its task needs."
    JudgedArchitecture "judged-architecture" Medium Architecture WhileCodeStays
        "The change keeps to the structure that the spec lays down."
    JudgedSecurity "judged-security" Medium Security WhileCodeStays
        "Input from outside is checked, and access is not widened unasked."
    JudgedUsability "judged-usability" Medium Usability WhileCodeStays
        "A user can tell what happened, and what to do next."
    JudgedStyle "judged-style" Medium Style WhileCodeStays
        "The change reads like the code around it."
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|rule| rule.id().eq_ignore_ascii_case(id)).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|rule| rule.id()).collect();
            format!("`{id}` is not a rule; the rules are {}", known.join(", "))
        })
    }
}

impl TryFrom<String> for Rule {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        id.parse()
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
