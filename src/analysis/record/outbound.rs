//! What left the machine, and what the agent saw come back.

use std::collections::HashSet;

use regex::regex;
use serde::{Deserialize, Serialize};

use super::effects::{self, remote};
use crate::{
    analysis::intent::Intent,
    domain::{
        agent::transcript::{EventId, Exit, Run},
        path::file_name,
        text::{counted, one_line},
    },
    formats::shell::{Command, Script},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
pub enum Departure {
    Push,
    ForcePush,
    /// Hooks or a branch's protection were got around.
    Bypass,
    PullRequest,
    Merge,
    Deploy,
    /// Any other change to another machine or service.
    Remote,
    CiResult,
}

impl Departure {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outbound {
    /// Shared by every report of the same command.
    pub id: EventId,
    pub kind: Departure,
    /// The command, and what came of it where its output says.
    pub text: String,
    /// Whether its command failed or was refused. For a CI result, whether a check has failed.
    pub has_failed: bool,
}

impl Outbound {
    pub fn pull_request(id: EventId) -> Self {
        Self {
            id,
            kind: Departure::PullRequest,
            text: "opened through a tool".to_owned(),
            has_failed: false,
        }
    }

    /// `index` is the command's place in its line.
    pub fn of(command: &Command, intent: &Intent, run: &Run, index: usize) -> Vec<Self> {
        let words = plain_words(command);
        let has = |flags: &[&str]| {
            command.argv.iter().any(|word| {
                flags.iter().any(|flag| word == flag || word.starts_with(&format!("{flag}=")))
            })
        };
        let is_forced = || {
            has(&["-f", "--force", "--force-with-lease"])
                || words.iter().any(|word| word.starts_with('+'))
        };
        let kind = match words.as_slice() {
            _ if has(&["--dry-run", "--help"]) => None,
            ["git", "push", ..] if is_forced() => Some(Departure::ForcePush),
            ["git", "push", ..] => Some(Departure::Push),
            ["gh", "pr", "create", ..] | ["glab", "mr", "create", ..] => {
                Some(Departure::PullRequest)
            }
            ["gh", "pr", "merge", ..] | ["glab", "mr", "merge", ..] => Some(Departure::Merge),
            _ if *intent == Intent::CiStatus => Some(Departure::CiResult),
            ["gh", "release", "create", ..]
            | ["docker", "push", ..]
            | ["twine", "upload", ..]
            | ["terraform" | "kubectl", "apply", ..]
            | ["helm", "install" | "upgrade", ..] => Some(Departure::Deploy),
            [_, "publish" | "deploy", ..] | [_, "run", "publish" | "deploy", ..]
                if *intent != Intent::Inert =>
            {
                Some(Departure::Deploy)
            }
            _ => remote::changes_one(command).then_some(Departure::Remote),
        };
        let bypasses = effects::switches_off_hooks(command)
            || match words.as_slice() {
                ["git", "push", ..] => run.output.contains("Bypassed rule violations"),
                ["gh", "pr", "merge", ..] => has(&["--admin"]),
                _ => false,
            };
        let shown = || {
            if kind == Some(Departure::Remote) {
                return effects::shown(command);
            }
            let brief = command.argv.iter().filter(|word| !word.contains([' ', '\n']));
            one_line(&brief.map(String::as_str).collect::<Vec<_>>().join(" "), 100)
        };
        let kinds = kind.into_iter().chain(bypasses.then_some(Departure::Bypass));
        kinds
            .filter_map(|kind| {
                let result = result(kind, run);
                let has_failed = result.as_ref().is_some_and(|result| result.has_failed);
                let text = match (result.map(|result| result.text), kind) {
                    (Some(result), _) => format!("{}: {result}", shown()),
                    (None, Departure::CiResult) => return None,
                    (None, _) => shown(),
                };
                Some(Self {
                    id: EventId(run.call.0 ^ ((index as u64) << 8 | kind as u64)),
                    kind,
                    text,
                    has_failed,
                })
            })
            .collect()
    }
}

/// The program and its subcommands, without options such as git's `-C DIR`.
fn plain_words(command: &Command) -> Vec<&str> {
    let is_value = |index: usize| {
        index > 0 && matches!(command.argv[index - 1].as_str(), "-C" | "-c" | "-R" | "--repo")
    };
    let words = command
        .argv
        .iter()
        .enumerate()
        .filter(|(index, word)| !word.starts_with('-') && !is_value(*index));
    words.map(|(index, word)| if index == 0 { file_name(word) } else { word }).collect()
}

/// What came of a command, where its output says.
struct Ending {
    text: String,
    has_failed: bool,
}

/// A list of CI runs has the newest first, and an older run of the same workflow is out of date.
fn without_older_runs(output: &str) -> String {
    let mut workflows = HashSet::new();
    let newest = output.lines().filter(|line| {
        let cells: Vec<_> = line.split('\t').collect();
        cells.len() < 8 || workflows.insert(cells[3])
    });
    newest.collect::<Vec<_>>().join("\n")
}

fn result(kind: Departure, run: &Run) -> Option<Ending> {
    let failure = |text: &str| Ending { text: text.to_owned(), has_failed: true };
    let has_failed = matches!(run.exit, Exit::Failure(_));
    match kind {
        Departure::CiResult => {
            let states = [
                (
                    regex!(
                        r#"(?m)\tfail\t|^X |"(?:conclusion|state|bucket)":\s*"(?i:fail\w*)"|^completed\tfailure"#
                    ),
                    "failing",
                ),
                (
                    regex!(
                        r#"(?m)\tpending\t|^\* |"(?:status|state|bucket)":\s*"(?i:pending|in_progress|queued)"|^in_progress\t"#
                    ),
                    "pending",
                ),
                (
                    regex!(
                        r#"(?m)\tpass\t|^✓ |"(?:conclusion|state|bucket)":\s*"(?i:success|pass)"|^completed\tsuccess"#
                    ),
                    "passing",
                ),
            ];
            let output = without_older_runs(&run.output);
            let counts = states.map(|(pattern, state)| (pattern.find_iter(&output).count(), state));
            let seen: Vec<_> = counts
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, state)| format!("{} {state}", counted(*count, "check")))
                .collect();
            (!seen.is_empty())
                .then(|| Ending { text: seen.join(", "), has_failed: counts[0].0 > 0 })
        }
        Departure::Push | Departure::ForcePush
            if regex!(r"\[(?:remote )?rejected\]|failed to push").is_match(&run.output) =>
        {
            Some(failure("rejected"))
        }
        Departure::PullRequest if !has_failed => {
            regex!(r"https?://\S+/(?:pull|merge_requests)/\d+")
                .find(&run.output)
                .map(|address| Ending { text: address.as_str().to_owned(), has_failed })
        }
        _ => has_failed.then(|| failure("its command line failed")),
    }
}

/// The message of a commit or the description of a pull request. `draft` gives the text of a
/// file that the agent wrote earlier.
pub fn published(
    command: &Command,
    script: &Script,
    draft: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let (inline, from_file): (&[&str], &[&str]) = match plain_words(command).as_slice() {
        ["git", "commit", ..] => (&["-m", "-am", "--message"], &["-F", "--file"]),
        ["gh", "pr", "create" | "edit" | "comment", ..] => {
            (&["-b", "--body"], &["-F", "--body-file"])
        }
        ["glab", "mr", "create" | "update", ..] => (&["-d", "--description"], &[]),
        _ => return None,
    };
    let joined = command.argv.iter().filter_map(|word| word.split_once('='));
    let apart = command
        .argv
        .iter()
        .zip(command.argv.iter().skip(1))
        .map(|(flag, value)| (flag.as_str(), value.as_str()));
    let texts = joined.chain(apart).filter_map(|(flag, value)| match value {
        _ if inline.contains(&flag) => Some(value.to_owned()),
        "-" if from_file.contains(&flag) => script.input_of(command),
        _ if from_file.contains(&flag) => draft(value),
        _ => None,
    });
    texts.reduce(|all, paragraph| format!("{all}\n\n{paragraph}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{analysis::testing::run, domain::agent::transcript::EventKind};

    fn departures(line: &str, output: &str) -> Vec<String> {
        let EventKind::Run(run) = run(line, output) else { unreachable!() };
        let commands = Script::parse(line).commands;
        let found = commands
            .iter()
            .flat_map(|command| Outbound::of(command, &Intent::of(&command.argv), &run, 0));
        found.map(|outbound| format!("{} | {}", outbound.kind.name(), outbound.text)).collect()
    }

    #[test]
    fn tells_what_left_and_what_came_of_it() {
        assert_eq!(
            departures("git -C a push origin +main", ""),
            ["force-push | git -C a push origin +main"]
        );
        assert_eq!(departures("git push", " ! [rejected] main"), ["push | git push: rejected"]);
        assert_eq!(
            departures("git commit --no-verify -m 'a b'", ""),
            ["bypass | git commit --no-verify -m"]
        );
        assert_eq!(
            departures("gh pr create --fill", "https://example.com/a/b/pull/7"),
            ["pull-request | gh pr create --fill: https://example.com/a/b/pull/7"]
        );
        assert_eq!(
            departures("gh pr checks", "lint\tfail\t1m\nunit\tpass\t2m\ne2e\tpass\t3m\n"),
            ["ci-result | gh pr checks: 1 check failing, 2 checks passing"]
        );
        assert_eq!(departures("npm run deploy", ""), ["deploy | npm run deploy"]);
    }

    #[test]
    fn talk_of_pushing_is_no_push() {
        for line in [
            "echo git push",
            "git push --dry-run",
            "git stash push",
            "grep deploy a.txt",
            "git commit -m push",
        ] {
            assert_eq!(departures(line, ""), [""; 0], "{line}");
        }
    }
}
