//! How a slice stands after its passes, and what may happen to it next.

use jiff::Timestamp;
use strum::IntoStaticStr;

use super::pair::{Choice, Pass, Stop};
use crate::domain::{
    digest::Digest,
    error::{Error, Result},
    findings::{
        finding::{Finding, FindingId},
        rule::Severity,
        verdict::Verdict,
    },
};

/// Not a setting: a review that may go on for longer does.
pub const ROUNDS: u8 = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slice {
    /// The latest pass, and when it was made.
    pub pass: Pass,
    pub time: Timestamp,
    /// Those before it, oldest first.
    pub earlier: Vec<(Timestamp, Pass)>,
    /// The latest pass's, under the present config and decisions.
    pub findings: Vec<Finding>,
    /// What was chosen since the latest pass.
    choice: Option<Choice>,
    has_had_rerun: bool,
    pub was_sent_to_spec: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum SliceState {
    Cleared,
    /// Nothing blocks, but something could not be read or judged.
    Undecided,
    /// It blocks, and a further pass is allowed.
    Fixing,
    Stopped(Stop),
    /// Until its spec or envelope changes.
    Closed,
}

impl SliceState {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Slice {
    /// The slice with one more pass, which is its first if it is not `known`.
    pub fn after(known: Option<Self>, time: Timestamp, pass: Pass) -> Self {
        let (findings, choice) = (Vec::new(), None);
        let Some(mut known) = known else {
            return Self {
                pass,
                time,
                earlier: Vec::new(),
                findings,
                choice,
                has_had_rerun: false,
                was_sent_to_spec: false,
            };
        };
        known.earlier.push((known.time, known.pass));
        Self { pass, time, findings, choice, ..known }
    }

    pub fn add_choice(&mut self, choice: Choice) {
        self.choice = Some(choice);
        self.has_had_rerun |= choice == Choice::Rerun;
        self.was_sent_to_spec |= choice == Choice::BackToSpec;
    }

    pub fn id(&self) -> &str {
        &self.pass.slice
    }

    /// Another letter case buys no further rounds.
    pub fn is_named(&self, id: &str) -> bool {
        self.id().to_lowercase() == id.trim().to_lowercase()
    }

    /// Oldest first.
    pub fn passes(&self) -> impl DoubleEndedIterator<Item = (Timestamp, &Pass)> {
        self.earlier.iter().map(|(time, pass)| (*time, pass)).chain([(self.time, &self.pass)])
    }

    /// The one that a further round is compared with.
    pub fn last_blocked(&self) -> Option<(Timestamp, &Pass)> {
        self.passes().rfind(|(_, pass)| pass.verdict == Verdict::Block)
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings, &self.pass.not_read)
    }

    pub fn blocking(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.blocks())
    }

    pub fn state(&self) -> SliceState {
        match (self.choice, self.verdict(), self.pass.stop) {
            (Some(Choice::BackToSpec), ..) => SliceState::Closed,
            (_, Verdict::Clear, _) => SliceState::Cleared,
            (_, Verdict::Undecided, _) => SliceState::Undecided,
            (Some(Choice::Rerun), ..) | (.., None) => SliceState::Fixing,
            (.., Some(stop)) => SliceState::Stopped(stop),
        }
    }

    /// `terms` is the digest of the spec and envelope as they are now.
    pub fn next_round(&self, terms: Digest) -> Result<u8> {
        let (id, Pass { round, verdict, stop, .. }) = (self.id(), &self.pass);
        match self.state() {
            SliceState::Closed if terms == self.pass.terms.digest => Err(Error::usage(
                format!(
                    "slice {id} went back to the spec, and neither its spec nor its envelope has changed"
                ),
                "change one of them, and run this again",
            )),
            SliceState::Closed => Ok(1),
            SliceState::Stopped(stop) => Err(Error::usage(
                format!(
                    "slice {id} stopped in round {round} ({}), and gets no further pass",
                    stop.name()
                ),
                format!("a person chooses: {}", self.menu()),
            )),
            // A pass that could not decide uses up no round.
            _ if *verdict == Verdict::Undecided => Ok(*round),
            _ if *verdict == Verdict::Block
                && (stop.is_none() || self.choice == Some(Choice::Rerun)) =>
            {
                Ok(round + 1)
            }
            _ => Ok(1),
        }
    }

    /// Why `choice` is not open, if it is not.
    pub fn check(&self, choice: Choice) -> Result<()> {
        let id = self.id();
        let critical = self.blocking().find(|finding| finding.severity == Severity::Critical);
        let is_at_stop = self.pass.stop.is_some()
            && matches!(self.state(), SliceState::Stopped(_) | SliceState::Fixing);
        let (message, next_step) = match (choice, critical) {
            _ if !is_at_stop => (
                format!(
                    "slice {id} is not stopped: it is {} after round {}",
                    self.state().name(),
                    self.pass.round
                ),
                "there is a choice only when round two still blocks".to_owned(),
            ),
            (Choice::Rerun, _) if self.has_had_rerun => (
                format!("slice {id} has had its one rerun granted"),
                "once that is spent, only B and C remain".to_owned(),
            ),
            (Choice::Override, Some(Finding { id, rule, .. })) => (
                format!("{id} ({rule}) is CRITICAL, and B overrides only HIGH findings"),
                "fix it with A, or choose C".to_owned(),
            ),
            _ => return Ok(()),
        };
        Err(Error::usage(message, next_step))
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        Choice::ALL.into_iter().filter(|choice| self.check(*choice).is_ok())
    }

    fn menu(&self) -> String {
        let each: Vec<_> = self
            .choices()
            .map(|choice| format!("{} ({})", choice.letter(), choice.meaning()))
            .collect();
        format!("{}, with `dawnwatch escalate --slice {}`", each.join(", "), self.id())
    }
}

/// Whether a pass in `round` stops the slice, given what blocks now and what did the round before.
pub fn stop(round: u8, now: &[FindingId], before: &[FindingId]) -> Option<Stop> {
    let has_shrunk = now.len() < before.len() && now.iter().all(|id| before.contains(id));
    (round >= ROUNDS && !now.is_empty()).then_some(if has_shrunk {
        Stop::RoundLimit
    } else {
        Stop::NoProgress
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::domain::{findings::rule::Rule, location::Location, reviews::pair::Terms};

    fn stub(name: &str) -> Finding {
        Finding::new(Rule::Stub, Location::new("a.py", 1), name, "", "")
    }

    fn blocked(round: u8) -> Pass {
        let blocking = vec![stub("a").id];
        Pass {
            slice: "T1".to_owned(),
            round,
            verdict: Verdict::Block,
            stop: stop(round, &blocking, &blocking),
            start: String::new(),
            from: Digest::default(),
            to: Digest::default(),
            binding: Default::default(),
            content: Digest::default(),
            terms: Terms::default(),
            size: String::new(),
            is_judged: false,
            findings: Vec::new(),
            blocking,
            flagged: Default::default(),
            set_aside: Vec::new(),
            not_read: Vec::new(),
            report: String::new(),
        }
    }

    #[test]
    fn progress_is_a_strict_subset() {
        let [a, b, c] = ["a", "b", "c"].map(|name| stub(name).id);
        assert_eq!(stop(1, &[a], &[]), None);
        assert_eq!(stop(2, &[], &[a]), None);
        assert_eq!(stop(2, &[a], &[a, b]), Some(Stop::RoundLimit));
        assert_eq!(stop(2, &[a, b], &[a, b]), Some(Stop::NoProgress));
        assert_eq!(stop(2, &[c], &[a, b]), Some(Stop::NoProgress));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn no_order_of_requests_gives_a_blocked_slice_a_fourth_pass(requests in prop::collection::vec(0..4usize, 0..30)) {
            let mut slice = Slice::after(None, Timestamp::UNIX_EPOCH, blocked(1));
            slice.findings = vec![stub("a")];
            for request in requests {
                match Choice::ALL.get(request) {
                    Some(choice) if slice.check(*choice).is_ok() => slice.add_choice(*choice),
                    Some(_) => {}
                    None => if let Ok(round) = slice.next_round(Digest::default()) {
                        slice = Slice::after(Some(slice), Timestamp::UNIX_EPOCH, blocked(round));
                        slice.findings = vec![stub("a")];
                    },
                }
                prop_assert!(slice.passes().count() <= 2 + usize::from(slice.has_had_rerun));
            }
        }
    }
}
