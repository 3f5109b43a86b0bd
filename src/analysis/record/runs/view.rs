//! How much of a command's output its pipes let through.

use regex::{Captures, Regex, RegexBuilder, regex};
use serde::{Deserialize, Serialize};

use crate::formats::shell::{
    Command, Script,
    options::{has_letter, operands, value_of},
};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct View {
    filters: Vec<Filter>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Filter {
    /// The first so many lines.
    Head(usize),
    Tail,
    Matching {
        pattern: String,
        ignores_case: bool,
        is_inverted: bool,
    },
    /// Any other program, or a file.
    Other,
}

impl View {
    pub fn of(command: &Command, script: &Script) -> Self {
        // `pytest > log; tail log` shows what its reader does.
        let reader = script.commands.iter().filter(|_| !command.writes.is_empty()).find(|other| {
            other.writes.is_empty()
                && names(other, |path| {
                    command.writes.iter().any(|log| log == path && !log.starts_with("/dev/"))
                })
        });
        if let Some(reader) = reader {
            return Self::through(reader, script);
        }
        let diverted = command.is_diverted.then_some(Filter::Other);
        Self {
            filters: diverted
                .into_iter()
                .chain(script.filters_of(command).filter_map(Filter::of))
                .collect(),
        }
    }

    /// For a file, as `reader` shows it.
    pub fn through(reader: &Command, script: &Script) -> Self {
        let commands = [reader].into_iter().chain(script.filters_of(reader));
        Self { filters: commands.filter_map(Filter::of).collect() }
    }

    pub fn is_whole(&self) -> bool {
        self.filters.is_empty()
    }

    /// Whether there would be something to see, had the command printed anything.
    pub fn keeps_any_line(&self) -> bool {
        self.filters.iter().all(|filter| matches!(filter, Filter::Head(_) | Filter::Tail))
    }

    pub fn cut_off_the_end_of(&self, output: &str) -> bool {
        let shown = output.lines().count();
        self.filters.iter().any(|filter| matches!(filter, Filter::Head(most) if shown >= *most))
    }

    /// Whether `output` would look the same with tests failing: none of its lines that show a pass
    /// would have come through as a failure.
    pub fn hides_failures_in(&self, output: &str) -> bool {
        let patterns: Vec<_> = self.filters.iter().filter_map(Filter::compiled).collect();
        let comes_through = |line: String| {
            patterns.iter().all(|(pattern, is_inverted)| pattern.is_match(&line) != *is_inverted)
        };
        let mut failing =
            output.lines().filter(|_| !patterns.is_empty()).filter_map(as_failure).peekable();
        failing.peek().is_some() && !failing.any(comes_through)
    }
}

/// Whether one of its arguments is a path that passes this test.
pub fn names(command: &Command, is_wanted: impl Fn(&str) -> bool) -> bool {
    command.argv.iter().skip(1).any(|word| is_wanted(&command.setting.path(word)))
}

/// The line that a runner prints in place of this one when tests fail.
fn as_failure(line: &str) -> Option<String> {
    let passing = regex!(r"\b(?:ok|OK|PASS(?:ED)?|[Pp]ass(?:ed!?|ing)?|0 fail)\b|[✓✔]");
    let failing = |found: &Captures| match &found[0] {
        "ok" | "OK" | "PASS" | "PASSED" => "FAILED",
        "pass" | "Pass" => "fail",
        "passing" => "failing",
        "0 fail" => "1 fail",
        "✓" | "✔" => "✗",
        // Such a summary counts its failures on the same line.
        "Passed" => "Passed Failed",
        _ => "passed failed",
    };
    passing.is_match(line).then(|| passing.replace_all(line, failing).into_owned())
}

impl Filter {
    /// `None` for a program that lets all through.
    fn of(command: &Command) -> Option<Self> {
        let arguments = command.arguments();
        let has = |letter| arguments.iter().any(|word| has_letter(word, letter));
        Some(match command.program() {
            _ if command.is_diverted => Self::Other,
            "cat" | "tee" => return None,
            "tail" => Self::Tail,
            "head" => {
                let numbers = arguments.iter().map(|word| word.trim_start_matches(['-', 'n']));
                Self::Head(numbers.filter_map(|number| number.parse().ok()).next().unwrap_or(10))
            }
            // With context, the lines around a match come through too.
            "grep" | "egrep" | "rg" if !has('A') && !has('B') && !has('C') => {
                let several = arguments.array_windows().filter(|[option, _]| *option == "-e");
                let mut patterns: Vec<_> = several.map(|[_, pattern]| *pattern).collect();
                if value_of(&arguments, &["-e"]).is_none() {
                    patterns.extend(operands(&arguments, "-m").first());
                }
                let is_basic = command.program() == "grep" && !has('E') && !has('P');
                let spelled = |pattern: &&str| match pattern {
                    _ if has('F') => regex::escape(pattern),
                    _ if is_basic => from_basic(pattern),
                    _ => (*pattern).to_owned(),
                };
                let pattern = patterns.iter().map(spelled).collect::<Vec<_>>().join("|");
                Self::Matching { pattern, ignores_case: has('i'), is_inverted: has('v') }
            }
            "sed" | "awk"
                if let Some(found) = arguments
                    .iter()
                    .find_map(|word| regex!(r"^/([^/]+)/\s*([pd]?)$").captures(word)) =>
            {
                Self::Matching {
                    pattern: found[1].to_owned(),
                    ignores_case: false,
                    is_inverted: &found[2] == "d",
                }
            }
            _ => Self::Other,
        })
    }

    fn compiled(&self) -> Option<(Regex, bool)> {
        let Self::Matching { pattern, ignores_case, is_inverted } = self else { return None };
        let built =
            RegexBuilder::new(pattern).case_insensitive(*ignores_case).size_limit(1 << 20).build();
        Some((built.ok()?, *is_inverted))
    }
}

/// In grep's basic syntax, these characters are special only after a backslash.
fn from_basic(pattern: &str) -> String {
    let swapped = regex!(r"\\?[|(){}+?]").replace_all(pattern, |found: &Captures| {
        found[0].strip_prefix('\\').map_or_else(|| format!(r"\{}", &found[0]), str::to_owned)
    });
    swapped.into_owned()
}
