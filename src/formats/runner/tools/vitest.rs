//! Vitest.

use regex::regex;

use super::jest;
use crate::{
    domain::{
        checks::report::{Subject::Tests, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        scan::groups,
        selection::{Selection, quoted},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["vitest", "vitest run", "vitest watch", "vitest related"],
    flags: &[
        (Idle, "list init bench"),
        (Filter, "-t --testNamePattern"),
        (Part, "--changed"),
        (NamedPart, "--shard --project"),
        (Path, "--dir"),
        (Folder, "-r --root"),
        (Suite, "-c --config --mode"),
        (Value, "--reporter --exclude --environment --pool --outputFile"),
    ],
    operands: Pattern,
    naming_flag: Some("--reporter=verbose"),
    rewrite: Some(rewrite),
    reader: Some(read),
    ..Tool::new("vitest", Tests, JavaScript)
}];

fn rewrite(command: &str, only: Option<&Selection>) -> String {
    let files = only.iter().flat_map(|only| &only.files);
    let command = regex!(r" --(?:reporter|bail)[= ]\S+").replace_all(command, "");
    format!("{command} --reporter=verbose --bail=0{}", quoted(files))
}

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    // A project's name may stand before the file's.
    let result = regex!(
        r"^(✓|FAIL) +(?:\S+ +)?(\S+\.[cm]?[jt]sx?(?: > .+?)?)( \[ \S+ \])?(?: \d+ms)?(?: \(retry x\d+\))?$"
    );
    for line in lines.iter().map(|line| line.trim_start()) {
        if regex!(r"^Tests +(?:\d+ [a-z ]+\| )*\d+ [a-z ]+\(\d+\)$").is_match(line) {
            report.saw_counts(jest::summary(line));
        } else if line == "Tests  no tests" || line.starts_with("No test files found, exiting with code ") {
            report.saw_no_tests();
        } else if regex!(r"^(?:Test Files +[1-9]\d* failed|Errors  [1-9]\d* errors?$|Vitest caught \d+ unhandled)").is_match(line) {
            // A file that does not load, or a stray rejection, fails the run but no test.
            report.saw(false);
        } else if let Some(test) = groups(result, line)
            && (test[2].contains(" > ") || test.get(3).is_some())
        {
            report.saw_name(&test[2], &test[1] == "✓");
        }
    }
    report
}
