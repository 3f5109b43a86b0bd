//! The commands that a harness keeps for a project, sorted into phases.

use regex::regex;

use super::Read;
use crate::{
    analysis::intent::{Intent, subject_of_name},
    domain::checks::{report::Subject, verification::CheckCommand},
    formats::{
        harness::{lsa_config, profile},
        shell::Script,
    },
};

/// One list for each file, the strongest first. An error names its file.
pub fn commands(read: Read) -> Result<Vec<Vec<CheckCommand>>, String> {
    let gate = read(lsa_config::FILE).map(|text| lsa_config::gate(&text)).transpose();
    let gate =
        gate.map_err(|error| format!("{}: {error}", lsa_config::FILE))?.into_iter().flatten();
    let gate = gate.map(|(name, command)| (subject_of(&name, &command), command)).collect();
    let profiles =
        profile::FILES.map(|file| (file, profile::commands(&read(file).unwrap_or_default())));
    let listed = |(file, found): (&str, Vec<(Subject, String)>)| {
        let command = |(subject, command): (Subject, _)| CheckCommand {
            phase: subject.into(),
            command,
            source: file.to_owned(),
        };
        found.into_iter().map(command).collect()
    };
    Ok([(lsa_config::FILE, gate)].into_iter().chain(profiles).map(listed).collect())
}

/// A check of no known kind must still pass, so it runs with the linters.
fn subject_of(name: &str, command: &str) -> Subject {
    let steps = Script::parse(command).commands;
    let checked = steps.iter().filter_map(|step| match Intent::of(&step.argv) {
        Intent::Check(check) => Some(check.subject),
        _ => None,
    });
    let is_suite = regex!(r"(?i)unit|integration|spec|smoke").is_match(name);
    (checked.min().or_else(|| subject_of_name(name))).unwrap_or(if is_suite {
        Subject::Tests
    } else {
        Subject::Lint
    })
}
