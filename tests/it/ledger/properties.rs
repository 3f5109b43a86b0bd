//! The ledger by itself, held to its principles over random histories.

use std::collections::BTreeSet;

use dawnwatch::{
    domain::{
        branch::Origin,
        change::Change,
        checks::verification::Step,
        decision::Decisions,
        findings::{finding::Finding, rule::Rule, verdict::Verdict},
        journal::entry::{Act, Entry, Via},
        ledger::{
            Ledger, Outcome,
            assessment::{Assessment, Failure, Topic},
            check_result::{CheckResult, Command, Status},
        },
        location::Location,
    },
    system::config::Config,
};
use jiff::{Timestamp, tz::TimeZone};
use proptest::{collection, prelude::*, test_runner::RngSeed};

const TESTS: u8 = 4;
const CONTENTS: u8 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Runner {
    Verify,
    Grade,
    Agent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Output {
    Names,
    Counts,
    Nothing,
}

#[derive(Debug, Clone)]
struct Run {
    by: Runner,
    output: Output,
    ran: BTreeSet<u8>,
    /// Counts only for those that ran.
    broken: BTreeSet<u8>,
    is_inherited: bool,
}

#[derive(Debug, Clone)]
enum Event {
    /// An edit or a rebase, which may also bring an earlier content back.
    Content(u8),
    Run(Run),
    /// Of the first finding that blocks.
    Override,
}

#[derive(Default, Clone)]
struct History {
    content: u8,
    /// Each with the content that it saw.
    assessments: Vec<(u8, Assessment)>,
    entries: Vec<Entry>,
}

fn name(test: &u8) -> String {
    format!("tests/test_{test}.py::test_{test}")
}

fn all() -> BTreeSet<u8> {
    (0..TESTS).collect()
}

impl Run {
    fn green(by: Runner, output: Output, ran: BTreeSet<u8>) -> Self {
        Self { by, output, ran, broken: BTreeSet::new(), is_inherited: false }
    }

    fn result(&self) -> CheckResult {
        let is_read = self.output != Output::Nothing;
        let failed: BTreeSet<_> =
            self.ran.intersection(&self.broken).filter(|_| is_read).map(name).collect();
        let passed = self.ran.difference(&self.broken).filter(|_| self.output == Output::Names);
        let filters =
            self.ran.iter().filter(|_| self.ran != all()).map(|test| format!("test_{test}"));
        CheckResult {
            commands: vec![Command {
                is_known: true,
                filters: filters.collect(),
                ..Command::default()
            }],
            is_read,
            count: is_read.then_some(self.ran.len() as u32),
            passed: passed.map(name).collect(),
            status: if failed.is_empty() { Status::Passed } else { Status::Failed },
            failed,
            ..CheckResult::new(Step::Tests, Status::Passed)
        }
    }

    fn assessment(&self, time: Timestamp) -> Assessment {
        let check = self.result();
        let (topic, rule) = match self.by {
            Runner::Verify => (Topic::Checks, Rule::CheckFailed),
            Runner::Grade => (
                Topic::Increment { spec: "spec".into(), target: "F1".into() },
                Rule::ScenarioFailed,
            ),
            Runner::Agent => (Topic::AgentRun { tests_edited: None }, Rule::EndedRed),
        };
        let failures = Vec::from_iter(check.failed.clone());
        let finding = Finding::new(
            rule,
            Location::new(".", 1),
            failures.concat(),
            failures.join(" "),
            "Fix it.",
        );
        let failure = Failure { check: Some(check.clone()), ..finding.into() };
        let has_finding = check.status == Status::Failed && self.by != Runner::Agent;
        Assessment {
            origin: if self.is_inherited { Origin::Inherited("other".into()) } else { Origin::Own },
            failures: Vec::from_iter(has_finding.then_some(failure)),
            checks: vec![check],
            ..Assessment::new(time, topic)
        }
    }
}

impl History {
    fn of(events: &[Event]) -> Self {
        events.iter().fold(Self::default(), Self::then)
    }

    fn then(mut self, event: &Event) -> Self {
        let time = Timestamp::from_second(self.assessments.len() as i64).unwrap();
        match event {
            Event::Content(content) => self.content = *content,
            Event::Run(run) => self.assessments.push((self.content, run.assessment(time))),
            Event::Override => {
                let entry = |finding: &Finding| Entry {
                    time,
                    who: "dev".into(),
                    via: Via::Script,
                    worktree: String::new(),
                    branch: String::new(),
                    branch_id: None,
                    act: Act::Override {
                        covers: finding.into(),
                        reason: "known".to_owned().try_into().unwrap(),
                    },
                };
                self.entries.extend(self.blocking().first().map(entry));
            }
        }
        self
    }

    fn outcome(&self) -> Outcome {
        let now = |(saw, assessment): &(u8, Assessment)| Assessment {
            is_current: *saw == self.content,
            ..assessment.clone()
        };
        let ledger = Ledger {
            policy: &Config::default(),
            decisions: &Decisions::replay(&self.entries),
            change: &Change::default(),
            tracings: &Default::default(),
            zone: &TimeZone::UTC,
        };
        ledger.review(Vec::new(), &self.assessments.iter().map(now).collect::<Vec<_>>(), &[])
    }

    fn blocking(&self) -> Vec<Finding> {
        self.outcome().findings.into_iter().filter(Finding::blocks).collect()
    }

    /// The tests that open findings name.
    fn failing(&self) -> BTreeSet<u8> {
        let blocking = self.blocking();
        all()
            .into_iter()
            .filter(|test| blocking.iter().any(|open| open.message.contains(&name(test))))
            .collect()
    }

    /// As it stands once the work has moved on to a content that nothing has seen.
    fn edited(self) -> Self {
        self.then(&Event::Content(CONTENTS))
    }
}

fn runner() -> impl Strategy<Value = Runner> {
    prop_oneof![Just(Runner::Verify), Just(Runner::Grade), Just(Runner::Agent)]
}

fn readable() -> impl Strategy<Value = Output> {
    prop_oneof![Just(Output::Names), Just(Output::Counts)]
}

fn some_tests() -> impl Strategy<Value = BTreeSet<u8>> {
    prop_oneof![Just(all()), collection::btree_set(0..TESTS, 1..4)]
}

fn run() -> impl Strategy<Value = Run> {
    let output = prop_oneof![4 => readable(), 1 => Just(Output::Nothing)];
    (
        runner(),
        output,
        some_tests(),
        collection::btree_set(0..TESTS, 0..3),
        prop::bool::weighted(0.1),
    )
        .prop_map(|(by, output, ran, broken, is_inherited)| Run {
            by,
            output,
            ran,
            broken,
            is_inherited,
        })
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let event = prop_oneof![2 => (0..CONTENTS).prop_map(Event::Content), 5 => run().prop_map(Event::Run), 1 => Just(Event::Override)];
    collection::vec(event, 0..14)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_failure_stands_on_its_own_content_and_on_any_new_one(events in events(), failing in run()) {
        let undecided: Vec<_> = events.into_iter().filter(|event| !matches!(event, Event::Override)).collect();
        let failure = Run { by: Runner::Verify, output: Output::Names, broken: failing.ran.clone(), ..failing };
        let history = History::of(&undecided).then(&Event::Run(failure.clone()));
        prop_assert!(failure.ran.is_subset(&history.failing()));
        prop_assert!(failure.ran.is_subset(&history.edited().failing()));
    }

    #[test]
    fn no_edit_clears_a_test_whose_latest_result_is_a_failure(events in events()) {
        let is_plain = |event: &Event| !matches!(event, Event::Override | Event::Run(Run { is_inherited: true, .. }));
        let events: Vec<_> = events.into_iter().filter(is_plain).collect();
        let latest_fails = |test: &u8| {
            events.iter().rev().find_map(|event| match event {
                Event::Run(run) if run.output != Output::Nothing && run.ran.contains(test) => {
                    Some(run.by != Runner::Agent && run.broken.contains(test))
                }
                _ => None,
            })
        };
        let expected: BTreeSet<_> = all().into_iter().filter(|test| latest_fails(test) == Some(true)).collect();
        prop_assert!(expected.is_subset(&History::of(&events).edited().failing()));
    }

    #[test]
    fn a_run_that_cannot_be_read_settles_nothing(events in events(), by in runner(), ran in some_tests()) {
        let history = History::of(&events);
        let after = history.clone().then(&Event::Run(Run::green(by, Output::Nothing, ran)));
        prop_assert_eq!(history.failing(), after.failing());
    }

    #[test]
    fn a_narrower_run_leaves_what_it_did_not_run(events in events(), run in run()) {
        let history = History::of(&events);
        let left_out = &history.failing() - &run.ran;
        prop_assert!(left_out.is_subset(&history.then(&Event::Run(run)).failing()));
    }

    #[test]
    fn a_pass_on_another_branch_settles_nothing_here(events in events(), by in runner()) {
        let history = History::of(&events).then(&Event::Run(Run { broken: [0].into(), ..Run::green(Runner::Verify, Output::Names, all()) }));
        let elsewhere = Run { is_inherited: true, ..Run::green(by, Output::Names, all()) };
        let failed = history.failing().contains(&0) && history.blocking().iter().any(|open| !open.message.contains("(on other)"));
        prop_assert!(!failed || history.then(&Event::Run(elsewhere)).outcome().verdict == Verdict::Block);
    }

    #[test]
    fn a_pass_of_every_test_clears_whoever_runs_it(events in events(), by in runner(), output in readable()) {
        let history = History::of(&events).then(&Event::Run(Run::green(by, output, all())));
        prop_assert_eq!(history.outcome().verdict, Verdict::Clear);
    }

    #[test]
    fn a_pass_of_just_the_failing_tests_clears_too(events in events(), by in runner(), output in readable()) {
        let history = History::of(&events);
        let rerun = Run::green(by, output, history.failing());
        prop_assert_eq!(history.then(&Event::Run(rerun)).outcome().verdict, Verdict::Clear);
    }

    #[test]
    fn each_failure_says_how_to_settle_it_and_one_decision_does(events in events()) {
        let mut history = History::of(&events);
        for open in history.blocking() {
            let way_out = format!("`dawnwatch override {}`", open.id);
            prop_assert!(open.suggested_fix.contains(&way_out) && open.suggested_fix.contains("the same tests passing"));
            history = history.then(&Event::Override);
        }
        prop_assert_eq!(history.outcome().verdict, Verdict::Clear);
    }
}
