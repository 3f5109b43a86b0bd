//! The examples under each command's `--help`.

use clap::Command;

/// Each is what follows the program's name, and what it is for where that needs saying.
#[rustfmt::skip]
const EXAMPLES: &[(&str, &str)] = &[
    ("demo", ""),
    ("demo --no-ui --dir ../demo", "Only write the invented night"),
    ("status", ""),
    ("status --follow", "Go on, with alerts and no screen"),
    ("check", ""),
    ("check --json --base main --head HEAD", "Only what is committed, for a script"),
    ("claims session.jsonl", ""),
    ("grade --signal ../signal --follow", "Grade each increment as it is signalled"),
    ("pair --slice refunds-1 --since main", ""),
    ("escalate --slice refunds-1 A --reason 'Known, and accepted'", ""),
    ("spec specs/refunds", ""),
    ("verify --dry-run", "What would run"),
    ("verify --name export-done", ""),
    ("verify --prove --budget 10m", "Test the tests too"),
    ("baseline", ""),
    ("checkpoints", ""),
    ("checkpoints export-done --against start", ""),
    ("evaluate --contract contract.md --task 2", ""),
    ("findings --state open --severity high", "What blocks"),
    ("override k3f9 --reason 'Known, and tracked elsewhere'", ""),
    ("dismiss --rule untraced-hunk --reason 'Generated code'", ""),
    ("undo k3f9", ""),
    ("send-back --to-agent", "Show how it would get there, ask, and send it"),
    ("send-back --clipboard", "Paste it to the agent"),
    ("reviewed src/refund.py", ""),
    ("since", ""),
    ("comment src/refund.py:41 --text 'This rounds the wrong way'", ""),
    ("comments", ""),
    ("uncomment 7hq2", ""),
    ("attach src/refund.py:41 --to F2", ""),
    ("quiz", ""),
    ("quiz --sample", "Practise, with nothing recorded"),
    ("report --output ../report.html", ""),
    ("report --format sarif", ""),
    ("gate --note", "Store the receipt on the commit"),
    ("gate --verify --base origin/main", "Check it in CI"),
    ("recover", ""),
    ("log", ""),
    ("hook install", "For each agent that you use"),
    ("hook install pre-push", "Gate pushes to the default branch"),
    ("doctor", ""),
    ("keys", ""),
    ("completions fish", "Save it as ~/.config/fish/completions/dawnwatch.fish"),
    ("man --dir ~/.local/share/man/man1", ""),
];

#[rustfmt::skip]
const FIRST_STEPS: &[(&str, &str)] = &[
    ("", "Watch every worktree of this repository"),
    ("demo", "Look around an invented night first"),
    ("--screen diff --base main", "Open on the diff against main"),
    ("doctor", "See what was found, and where"),
];

pub fn added_to(program: Command) -> Command {
    let with_own = |command: Command| {
        let own: Vec<_> = EXAMPLES
            .iter()
            .copied()
            .filter(|(line, _)| line.split(' ').next() == Some(command.get_name()))
            .collect();
        with(command, &own)
    };
    with(program, FIRST_STEPS).mut_subcommands(with_own)
}

fn with(command: Command, examples: &[(&str, &str)]) -> Command {
    let width = examples.iter().map(|(line, _)| line.len()).max().unwrap_or(0);
    let lines = examples.iter().map(|(line, purpose)| {
        format!("\n  dawnwatch {line:width$}  # {purpose}").trim_end_matches([' ', '#']).to_owned()
    });
    let rest = command.get_after_help().map(|rest| format!("\n\n{rest}")).unwrap_or_default();
    command.after_help(format!("Examples:{}{rest}", lines.collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::grammar;

    #[test]
    fn every_command_has_an_example_and_every_example_parses() {
        for command in grammar().get_subcommands() {
            assert!(
                command.get_after_help().unwrap().to_string().contains("  dawnwatch "),
                "{command}"
            );
        }
        for (line, _) in EXAMPLES.iter().chain(FIRST_STEPS) {
            let words = shlex::split(&format!("dawnwatch {line}")).unwrap();
            assert_eq!(
                grammar().try_get_matches_from(words).err().map(|error| error.to_string()),
                None
            );
        }
    }
}
