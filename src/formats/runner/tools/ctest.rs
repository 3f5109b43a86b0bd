//! CTest, which builds nothing, and counts a skipped test as passed.

use crate::{
    domain::{
        checks::report::{Counts, Subject::Tests, ToolReport},
        path::Ecosystem::C,
    },
    formats::runner::{
        scan::{count, holes, number},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["ctest"],
    flags: &[
        (Idle, "-N --show-only --print-labels --list-presets"),
        (Filter, "-R --tests-regex -L --label-regex"),
        (Part, "--rerun-failed"),
        (NamedPart, "-I"),
        (Suite, "--preset"),
        (
            Value,
            "--test-dir -C --build-config -E --exclude-regex -LE -j --parallel --repeat -T \
             --output-junit",
        ),
    ],
    operands: Value,
    reader: Some(read),
    ..Tool::new("CTest", Tests, C)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut in_failures = false;
    for (index, line) in lines.iter().enumerate() {
        if let Some([failed, total]) = holes(line, "{#}% tests passed{} out of {}") {
            let rest =
                lines[index + 1..].iter().take_while(|line| !line.contains("% tests passed"));
            let skipped = rest.filter(|line| listed(line).is_some_and(|[_, how]| how == "Skipped"));
            report.saw_counts(Counts::of_total(
                number(total),
                count(failed, &["tests"]),
                skipped.count() as u32,
            ));
        } else if line.starts_with("The following tests ") {
            in_failures = line.ends_with("FAILED:");
        } else if *line == "No tests were found!!!" {
            report.saw_no_tests();
        } else if *line == "Errors while running CTest" || line.starts_with("Use \"--rerun-failed ")
        {
            report.saw(false);
        } else if in_failures && let Some([name, _]) = listed(line) {
            report.saw_name(name, false);
        } else if let Some([_, _, name]) =
            holes(line.trim_start_matches(' '), "{#}/{#} Test {}#{}: {} ..{} Passed {} sec")
        {
            report.saw_name(name, true);
        }
    }
    report
}

/// A test in the lists under the summary, and how it ended.
fn listed(line: &str) -> Option<[&str; 2]> {
    holes(line.strip_prefix(['\t', ' '])?.trim_start(), "{#} - {} ({}){}")
}
