//! RSpec, Minitest and RuboCop.

use crate::{
    domain::{
        checks::report::{
            Counts, Diagnostic,
            Subject::{Lint, Tests},
            ToolReport,
        },
        path::Ecosystem::Ruby,
    },
    formats::runner::{
        place,
        scan::{count, fits, fits_any, holes},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["rspec"],
        flags: &[
            (Idle, "--init"),
            (Filter, "-e --example -E -t --tag"),
            (Part, "--only-failures -n --next-failure"),
            (Value, "-f --format -o --out -r --require -I --order --exclude-pattern"),
        ],
        reader: Some(rspec),
        ..Tool::new("RSpec", Tests, Ruby)
    },
    Tool {
        commands: &["rails test"],
        flags: &[(Filter, "-n --name -i --include"), (Value, "-e --exclude")],
        reader: Some(minitest),
        ..Tool::new("Minitest", Tests, Ruby)
    },
    Tool {
        commands: &["rubocop", "standardrb"],
        flags: &[
            (Idle, "--show-cops --auto-gen-config -L"),
            (NamedPart, "--only"),
            (Value, "-c --config -f --format --except"),
        ],
        reader: Some(rubocop),
        ..Tool::new("RuboCop", Lint, Ruby)
    },
];

fn rspec(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for line in lines {
        if fits_any(line, &["{#} example, {#} failure{}", "{#} examples, {#} failure{}"]) {
            let (total, failed) =
                (count(line, &["example", "examples"]), count(line, &["failure", "failures"]));
            report.saw_counts(Counts::of_total(total, failed, count(line, &["pending"])));
            // A file that does not load fails no example.
            report.saw(count(line, &["error", "errors"]) == 0);
        } else if let Some([_, _, name]) = holes(line, "rspec {}_spec.rb{} # {}") {
            report.saw_name(name, false);
        }
    }
    report
}

fn minitest(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut previous = "";
    for line in lines {
        if fits(line, "{#} runs, {#} assertions, {#} failures, {#} errors, {#} skips") {
            let failed = count(line, &["failures", "errors"]);
            report.saw_counts(Counts::of_total(
                count(line, &["runs"]),
                failed,
                count(line, &["skips"]),
            ));
        } else if let Some([name]) =
            holes(line, "{} = {#}.{#} s = .").filter(|[name]| is_method(name))
        {
            report.saw_name(name, true);
        } else if fits_any(
            previous.trim_start_matches(' '),
            &["{#}) Failure:", "{#}) Error:", "Failure:", "Error:"],
        ) && let Some(name) =
            line.strip_suffix(':').and_then(|line| line.split(" [").next())
            && is_method(name)
        {
            report.saw_name(name, false);
        }
        previous = line;
    }
    report
}

/// `CartTest#test_adds`
fn is_method(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains("#test_")
}

fn rubocop(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for line in lines {
        if fits(line, "{#} file{} inspected, {} offense{} detected{}") {
            report.saw_files(count(line, &["file", "files"]));
            let numbers = |word: &str| {
                let parts = line.split(", ").filter(|part| part.ends_with(word));
                parts.map(|part| count(part, &["offense", "offenses"])).max().unwrap_or(0)
            };
            report.saw(numbers(" detected") == numbers(" corrected"));
        } else if let Some(found) = offense(line) {
            report.saw_diagnostic(found);
        }
    }
    report
}

fn offense(line: &str) -> Option<Diagnostic> {
    let [at, level, rule, message] = holes(line, "{}: {}: {}: {}")?;
    let rule = rule.trim_start_matches("[Correctable] ");
    let is_open = matches!(level, "R" | "C" | "W" | "E" | "F")
        && !rule.starts_with('[')
        && rule.contains('/');
    is_open.then(|| Some(Diagnostic::new(place::parse(at)?, Some(rule), message, true)))?
}
