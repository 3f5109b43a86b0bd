//! What task runners and hook managers print about the steps that they ran. It is how a check
//! inside `make ci` or `git push` is known when its own tool is silent.

use regex::regex;

use crate::{
    analysis::intent::{self, Intent, Invocation},
    domain::checks::report::{Outcome, Subject},
    formats::{
        runner::{scan::holes, task_runners::TASK_RUNNERS},
        shell::Script,
    },
};

/// The checks whose command lines were echoed: `> tsc --noEmit`, `[test] $ go test ./...`.
pub fn echoed(output: &str) -> Vec<Invocation> {
    let lines = regex!(r"(?m)^(?:\[[\w:-]+\] |[@\w/.-]+[: ][\w:-]+: )?[$>+] ([a-z][^@\n]{2,300})$")
        .captures_iter(output);
    let commands = lines.take(40).flat_map(|line| Script::parse(&line[1]).commands);
    let checks = commands.filter_map(|command| match Intent::of(&command.argv) {
        Intent::Check(invocation) if invocation.task.is_none() => Some(invocation),
        _ => None,
    });
    checks.collect()
}

/// Steps that are reported by name, as pre-commit, lefthook, act and Turborepo report them.
pub fn reported(output: &str) -> Vec<(Subject, Outcome)> {
    let forms = [
        regex!(r"(?m)^(?<name>\S.{1,60}?)\.{4,}(?:Passed|(?<red>Failed))$"),
        regex!(r"(?m)^\[[^\]]+\] +(?:✅ +Success|(?<red>❌) +Failure) - Main (?<name>[^\[\n]+)"),
        regex!(
            r"(?m)^(?:[✔✓]\x{fe0f}?|(?<red>[✗🥊])) +(?<name>[a-z][\w:-]*)(?: \([\d.]+ seconds\))?$"
        ),
        regex!(r"(?m)^(?<red>Failed): +\S+#(?<name>[\w:-]+)"),
    ];
    let steps = forms.iter().flat_map(|form| form.captures_iter(output));
    steps
        .filter_map(|step| {
            let outcome = if step.name("red").is_some() { Outcome::Red } else { Outcome::Green };
            Some((subject_of_step(&step["name"])?, outcome))
        })
        .chain(output.lines().filter_map(failed_task).map(|subject| (subject, Outcome::Red)))
        .collect()
}

/// A task runner's last word, which survives a `tail` that cuts the tool's own.
fn failed_task(line: &str) -> Option<Subject> {
    let mut shapes = TASK_RUNNERS.iter().flat_map(|runner| runner.failure_lines);
    let [place] = shapes.find_map(|shape| holes(line, shape))?;
    // That is the shell's status for a program that is not installed.
    let has_started = !line.ends_with(" 127");
    // Make puts a file and a line before the name.
    intent::subject_of_name(place.rsplit(' ').next().filter(|_| has_started)?)
}

fn subject_of_step(name: &str) -> Option<Subject> {
    let name =
        name.trim().to_lowercase().replace("linting", "lint").replace("type check", "typecheck");
    let is_other =
        regex!(r"format|fmt|install|setup|set up|cache|upload|markdown|commit|action|naming")
            .is_match(&name);
    let mut words = name.split_whitespace().filter(|_| !is_other);
    words.find_map(|word| intent::subject_of_tool(word).or_else(|| intent::subject_of_name(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_steps_are_read_from_each_manager() {
        let output = "Unit tests.........Passed\nruff-format........Failed\n✗ eslint\n\
                      [CI/check]   ✅  Success - Main Run type checking [1s]\nFailed:    @shop/web#build";
        let expected = [
            (Subject::Tests, Outcome::Green),
            (Subject::Types, Outcome::Green),
            (Subject::Lint, Outcome::Red),
            (Subject::Build, Outcome::Red),
        ];
        assert_eq!(reported(output), expected);
    }

    #[test]
    fn a_failed_task_is_read_from_the_last_line_unless_its_tool_was_missing() {
        let output = "make: *** [Makefile:9: lint] Error 1\nerror: script \"build\" exited with code 2\n\
                      error: script \"test\" exited with code 127\nmake: *** [deploy] Error 1";
        assert_eq!(
            reported(output),
            [(Subject::Lint, Outcome::Red), (Subject::Build, Outcome::Red)]
        );
    }

    #[test]
    fn echoed_commands_are_read_and_a_packages_banner_is_not() {
        let found = echoed("> shop@1.0.0 test\n> tsc --noEmit && eslint src\n");
        assert_eq!(
            found.iter().map(|check| check.subject).collect::<Vec<_>>(),
            [Subject::Types, Subject::Lint]
        );
    }
}
