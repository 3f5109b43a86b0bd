//! Notices an agent that meets the same failure again and again.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::runs::CheckRun;
use crate::domain::{
    agent::transcript::{EventId, Exit, Run},
    checks::report::Outcome,
    digest::Digest,
    text::one_line,
};

/// Three tries at one failure are ordinary debugging.
const LOOP: usize = 4;
/// How many commands back a failure still counts.
const WINDOW: usize = 24;
const COMPARED_LINES: usize = 14;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Repeats {
    /// The latest commands, oldest first.
    recent: VecDeque<(EventId, Option<Failure>)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Failure {
    /// What would have to succeed to put an end to it.
    attempt: Digest,
    symptom: Digest,
    name: String,
}

impl Repeats {
    pub fn observe(&mut self, run: &Run, checks: &[&CheckRun]) {
        let of_check = |check: &CheckRun| Digest::of(check.subject.run_noun());
        let green = checks.iter().filter(|check| check.outcome == Outcome::Green);
        let mut succeeded: Vec<Digest> = green.map(|check| of_check(check)).collect();
        succeeded.extend((run.exit == Exit::Success).then(|| Digest::of(&run.command)));
        for (_, failure) in &mut self.recent {
            failure.take_if(|failure| succeeded.contains(&failure.attempt));
        }

        let failure = match checks.iter().find(|check| check.outcome == Outcome::Red) {
            Some(red) => Some(Failure {
                attempt: of_check(red),
                symptom: Digest::of_parts([
                    red.failures().to_string(),
                    red.failed_tests.join("\n"),
                    ending(&red.output_tail),
                ]),
                name: one_line(red.failed_tests.first().unwrap_or(&run.command), 80),
            }),
            // A search that finds nothing fails too, but silently.
            None if matches!(run.exit, Exit::Failure(_)) && !run.output.trim().is_empty() => {
                Some(Failure {
                    attempt: Digest::of(&run.command),
                    symptom: Digest::of_parts([&run.command, &ending(&run.output)]),
                    name: one_line(&run.command, 80),
                })
            }
            None => None,
        };
        // A command in the background is reported each time that it is polled.
        self.recent.retain(|(call, _)| *call != run.call);
        self.recent.push_back((run.call, failure));
        self.recent.drain(..self.recent.len().saturating_sub(WINDOW));
    }

    /// Says what keeps failing, if the latest failure does.
    pub fn looping(&self) -> Option<String> {
        let failures = || self.recent.iter().filter_map(|(_, failure)| failure.as_ref());
        let latest = failures().next_back()?;
        let times = failures().filter(|failure| failure.symptom == latest.symptom).count();
        (times >= LOOP).then(|| format!("The same failure {times} times: {}", latest.name))
    }
}

/// Less the times, addresses and line numbers that differ from run to run.
fn ending(output: &str) -> String {
    let lines = output.lines().rev().take(COMPARED_LINES);
    let words = lines.flat_map(str::split_whitespace);
    words.filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect()
}
