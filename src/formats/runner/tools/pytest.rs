//! pytest.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Counts, Subject::Tests, ToolReport},
        path::Ecosystem::Python,
    },
    formats::runner::{
        scan::{count, groups},
        selection::{Selection, quoted},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["pytest", "py.test"],
    flags: &[
        (Idle, "--collect-only --co --collectonly --fixtures --markers --setup-plan --setup-only"),
        (Filter, "-k -m"),
        (Part, "--lf --last-failed --testmon --picked"),
        (Suite, "-c"),
        (
            Value,
            "-n -o -p -r -W --tb --timeout --maxfail --cov --cov-report --cov-config --ignore \
             --ignore-glob --deselect --color --rootdir --junitxml --junit-xml --dist \
             --basetemp --log-level --log-cli-level --import-mode --capture --override-ini \
             --ds --asyncio-mode",
        ),
    ],
    rewrite: Some(rewrite),
    reader: Some(read),
    ..Tool::new("pytest", Tests, Python)
}];

/// Naming the wanted files would add to the command's own paths, and get around an ignore list.
fn rewrite(command: &str, only: Option<&Selection>) -> String {
    let others = only.iter().flat_map(|only| &only.other_files);
    let ignored = quoted(others.map(|file| format!("--ignore={file}")));
    format!("{command} -rpfE --tb=short --maxfail=0 --continue-on-collection-errors{ignored}")
}

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let summary = regex!(
        r"^=* ?(?:no tests ran|(?:\d+ (?:subtests? )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun),? )*\d+ (?:subtests? )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun)) in \d+\.\d+ ?s(?:econds)?(?: \([\d:]+\))? ?=*$"
    );
    // A parameter, in brackets, may hold spaces.
    let verdict_first = regex!(
        r"^(?:\[gw\d+\] \[ *\d+%\] )?(?<verdict>PASSED|FAILED|ERROR) (?<name>[\w.][^\s:]*\.py::[^\s\[]+(?:\[.*?\])?)(?: - |$)"
    );
    let name_first = regex!(
        r"^(?<name>[\w.][^\s:]*\.py::[^\s\[]+(?:\[.*?\])?) (?<verdict>PASSED|FAILED|ERROR)(?: +\[.*\])?$"
    );
    let (mut in_recap, mut named_passes) = (false, false);
    for line in lines {
        if summary.is_match(line) {
            (in_recap, named_passes) = (false, false);
            report.saw_counts(Counts {
                passed: count(line, &["passed", "xpassed"]),
                failed: count(line, &["failed", "error", "errors"]),
                skipped: count(line, &["skipped", "xfailed"]),
                filtered: count(line, &["deselected"]),
            });
        } else if line.starts_with('=') {
            in_recap = line.contains(" short test summary info ");
        } else if let Some(test) = groups(verdict_first, line).or_else(|| groups(name_first, line))
        {
            let passed = &test["verdict"] == "PASSED";
            // `-v -rA` names each test twice.
            if !(passed && in_recap && named_passes) {
                report.saw_name(&test["name"], passed);
            }
            named_passes |= passed && !in_recap;
        } else if in_recap && let Some(file) = groups(regex!(r"^ERROR (\S+\.py)(?: - |$)"), line) {
            report.saw_name(&file[1], false);
        }
    }
    report
}
