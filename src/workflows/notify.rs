//! Hands an alert to the person's own notifier.

use std::{collections::BTreeMap, time::Duration};

use crate::{
    domain::{
        checks::run::Ending,
        error::{Error, Result},
        text::one_line,
    },
    render::alert,
    review::overview::alerts::{Alarm, Alert},
    system::command::{Cancel, Job},
};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MOST_OUTPUT: usize = 1 << 20;

/// Each repository may have a notifier of its own, which hears only of that repository.
pub fn run(alert: &Alert) -> Result<()> {
    let mut by_command: BTreeMap<&str, Vec<Alarm>> = BTreeMap::new();
    for alarm in &alert.alarms {
        if let Some(command) = alarm.snapshot.code.config.notify.command() {
            by_command.entry(command).or_default().push(alarm.clone());
        }
    }
    let results: Vec<_> = by_command
        .into_iter()
        .map(|(command, alarms)| tell(command, &Alert { alarms, ..*alert }))
        .collect();
    results.into_iter().collect()
}

fn tell(command: &str, alert: &Alert) -> Result<()> {
    let Some(first) = alert.alarms.first() else { return Ok(()) };
    let failed = |why: String| {
        Error::unavailable(
            format!("the notifier failed: {why}"),
            "check `[notify] command` in your config",
        )
    };
    let input = serde_json::to_string(&alert::json(alert))
        .map_err(|error| failed(error.to_string()))?
        + "\n";
    // Not in the worktree, where the agent decides what a relative path leads to.
    let folder = &first.snapshot.worktree.context.environment.home;
    let job = Job { command, folder, variables: &[], time_limit: TIME_LIMIT };
    let said = job
        .exchange(&input, MOST_OUTPUT, &Cancel::default())
        .map_err(|error| failed(error.to_string()))?;
    match said.ending {
        Ending::Exited(0) => Ok(()),
        Ending::Exited(status) => {
            Err(failed(format!("exit status {status}. {}", one_line(&said.errors, 200))))
        }
        _ => Err(failed(format!("it was ended, having {} s to finish", TIME_LIMIT.as_secs()))),
    }
}
