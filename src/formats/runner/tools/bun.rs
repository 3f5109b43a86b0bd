//! Bun, whose test runner prints each number on a line of its own.

use regex::regex;

use crate::{
    domain::{
        checks::report::{
            Counts,
            Subject::{Build, Tests},
            ToolReport,
        },
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        scan::{count, fits, fits_any, groups},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["bun test"],
        flags: &[
            (Filter, "-t --test-name-pattern --grep"),
            (Package, "-F --filter"),
            (Part, "--only --changed"),
            (NamedPart, "--shard"),
            (Folder, "--cwd"),
            (Suite, "-c --config"),
            (
                Value,
                "--timeout --preload --env-file --reporter --reporter-outfile --coverage-reporter \
             --path-ignore-patterns",
            ),
        ],
        operands: Pattern,
        reader: Some(tests),
        failure_lines: &["error: expect({}", "# Unhandled error between tests"],
        ..Tool::new("bun", Tests, JavaScript)
    },
    Tool {
        commands: &["bun build"],
        flags: &[(Folder, "--cwd"), (Package, "-F --filter")],
        operands: Value,
        reader: Some(build),
        failure_lines: &["error: {}"],
        ..Tool::new("bun build", Build, JavaScript)
    },
];

fn tests(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let result = regex!(r"^(\(pass\)|\(fail\)|✓|✗) (.+?)(?: \[[\d.]+m?s\])?$");
    let is_number =
        |line: &str| regex!(r"^ *\d+ (?:pass|fail|skip|todo|errors?|filtered out)$").is_match(line);
    for block in lines.chunk_by(|a, b| is_number(a) && is_number(b)).filter(|block| block.len() > 1)
    {
        if [" pass", " fail"].iter().all(|word| block.iter().any(|line| line.ends_with(word))) {
            let summary = block.join(",");
            report.saw_counts(Counts {
                passed: count(&summary, &["pass"]),
                failed: count(&summary, &["fail"]),
                skipped: count(&summary, &["skip", "todo"]),
                filtered: count(&summary, &["filtered"]),
            });
            report.saw(count(&summary, &["error", "errors"]) == 0);
        }
    }
    // A short `tail` or a filter drops the number of passes. Some test ran if anything was expected.
    for pair in lines.windows(2).filter(|pair| fits(pair[0], " {#} fail")) {
        let has_errors = fits_any(pair[1], &[" {#} error", " {#} errors"]);
        if has_errors || fits(pair[1], " {#} expect() calls") {
            report.saw(pair[0] == " 0 fail" && !has_errors);
        }
    }
    let mut running = false;
    for line in lines.iter().map(|line| line.trim_start()) {
        if line.starts_with("bun test v") || line.starts_with("Ran ") {
            running = line.starts_with("bun");
        } else if let Some(test) = groups(result, line) {
            // On a terminal it uses ticks and crosses, as any script might.
            if line.starts_with('(') || (running && line.ends_with("s]")) {
                report.saw_name(&test[2], matches!(&test[1], "(pass)" | "✓"));
            }
        } else if regex!(r#"^(?:The following filters did not match any test files|error: regex ".*" matched 0 tests\.)"#).is_match(line)
            || (running && line == "No tests found!")
        {
            report.saw_no_tests();
        }
    }
    report
}

fn build(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let bundled = ["Bundled {#} module{} in {}s", "[{#}ms]  bundle  {#} modules"];
    if lines.iter().any(|line| fits_any(line.trim_start_matches(' '), &bundled)) {
        report.saw(true);
    }
    report
}
