//! What tests share: invented sessions, and findings written out whole for snapshots.

use jiff::Timestamp;

use super::record::Record;
use crate::domain::{
    agent::transcript::{Event, EventId, EventKind, Exit, Moment, Run, Voice},
    findings::finding::Finding,
};

pub fn described<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let describe = |finding: &Finding| {
        let Finding { id, rule, severity, location, message, suggested_fix, state, .. } = finding;
        let (severity, state) = (severity.name(), state.name());
        let mut text = format!("{location}: {severity} {rule} ({id}, {state})\n  {message}\n");
        for evidence in &finding.evidence {
            text += &format!("  {} at {}\n", evidence.label, evidence.location);
            text.extend(evidence.text.lines().map(|line| format!("    | {line}\n")));
        }
        text + &format!("  Fix: {suggested_fix}\n")
    };
    findings.into_iter().map(describe).collect()
}

pub fn exits(command: &str, output: &str, exit: Exit) -> EventKind {
    let (call, started) = (EventId(0), Moment::default());
    EventKind::Run(Run {
        call,
        started,
        command: command.into(),
        folder: None,
        output: output.into(),
        exit,
        is_unsandboxed: false,
    })
}

pub fn run(command: &str, output: &str) -> EventKind {
    exits(command, output, Exit::Success)
}

/// One step a minute.
pub fn record_of(cwd: &str, steps: impl IntoIterator<Item = EventKind>) -> Record {
    let mut record = Record::new("night.jsonl".into());
    for (mut kind, line) in steps.into_iter().zip(1..) {
        let at = Moment { time: Timestamp::from_second(i64::from(line) * 60).unwrap(), line };
        let id = EventId(u64::from(line) << 8);
        if let EventKind::Run(run) = &mut kind {
            (run.call, run.started) = (id, at);
        }
        record.observe(Event { id, at, cwd: cwd.into(), branch: None, voice: Voice::Main, kind });
    }
    record
}
