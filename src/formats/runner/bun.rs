//! `bun test`, which prints each number on a line of its own.

use regex::regex;

use super::scan::{count, groups};
use crate::domain::{
    checks::report::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("bun", Subject::Tests, Ecosystem::JavaScript);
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
