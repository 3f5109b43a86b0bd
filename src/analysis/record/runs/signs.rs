//! What the output of any tool says, where no reader of that tool recognises it.

use regex::regex;

use crate::domain::checks::report::Subject;

/// The tool was missing or misused, so nothing was checked.
pub fn could_not_start(output: &str) -> bool {
    const SIGNS: [&str; 19] = [
        "command not found",
        "is not recognized as",
        "not installed",
        "failed to spawn",
        "could not determine executable",
        "no such command",
        "missing script",
        "script not found",
        "no rule to make target",
        "unexpected argument",
        "unrecognized arguments",
        "unknown option",
        "unknown flag",
        "unknown command",
        "for help, run",
        "file or directory not found",
        "could not find `cargo.toml`",
        "did not match any",
        "not the tsc command",
    ];
    let by_shape = regex!(
        r"(?m): not found$|^usage:|python[\d.]*(?:\.exe)?: no module named|^\S*(?:sh|cd)\b.*no such file|no tests? (?:files )?found"
    );
    let output = output.to_lowercase();
    SIGNS.iter().any(|sign| output.contains(sign)) || by_shape.is_match(&output)
}

/// Whether a task runner or build tool ends by saying that it failed. A pipe hides its exit
/// status, but not this.
pub fn reports_failure(output: &str) -> bool {
    let failure = regex!(
        r"(?im)\b(?:command|script|recipe|task|build|compilation)\b.{0,80}\b(?:exited with|failed with)(?: exit)? (?:code|status):? [1-9]|^\W*(?:build|compilation) (?:failed|error)|^\W*failed to compile|^g?make(?:\[\d+\])?: \*\*\* .*error [1-9]|^npm (?:error|ERR!) (?:lifecycle script|code ELIFECYCLE)"
    );
    failure.is_match(output)
}

/// Compilers and linters print nothing when all is well, or a word of success. Test runners always
/// say more, so for them only a task runner's own tally will do.
pub fn reports_success(subject: Subject, output: &str) -> bool {
    if let Some(tally) = regex!(r"Tasks: +(\d+) successful, (\d+) total").captures(output) {
        return tally[1] == tally[2] && &tally[1] != "0";
    }
    // A task runner's echo of its command, or a remark of the agent's program.
    let is_remark = |line: &str| {
        line.is_empty()
            || line.starts_with(['>', '$', '('])
            || line.starts_with("npm warn")
            || line.starts_with("Shell cwd")
    };
    // What stands before the last such echo is from other commands.
    let own = output
        .rsplit_once("\n$ ")
        .map_or(output, |(_, rest)| rest.split_once('\n').unwrap_or_default().1);
    let mut said = own.lines().map(str::trim).filter(|line| !is_remark(line)).peekable();
    let trouble = regex!(r"(?i-u)error|fail|cannot|not found|no such|problem|undefined|:\d+:\d+");
    let success =
        regex!(r"(?i)\b(?:success\w*|succeeded|built|compiled|complete|done|finished|passed)\b");
    subject != Subject::Tests
        && (said.peek().is_none()
            || (!said.clone().any(|line| trouble.is_match(line))
                && said.any(|line| success.is_match(line))))
}

/// Whether a program that is not known as a check printed something like a check's results.
pub fn looks_like_results(command: &str, output: &str) -> bool {
    let result = regex!(
        r"(?i-u:\b(?:tests?|specs?|checks?|cases?|assertions?)\b(?u:.){0,60}\b(?:pass(?:ed|ing)?|ok|succe\w+|failed)\b|\b\d+ pass(?:ed|ing)?\b)|(?-u:\bPASS(?:ED)?\b)"
    );
    // What stands in the command was only echoed, or is a probe of the agent's own.
    result.find_iter(output).take(20).any(|found| !command.contains(found.as_str()))
}
