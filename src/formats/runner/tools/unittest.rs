//! Python's `unittest`, which Django's runner also prints.

use regex::{Captures, regex};

use crate::{
    domain::{
        checks::report::{Counts, Subject::Tests, ToolReport},
        path::Ecosystem::Python,
    },
    formats::runner::{
        scan::{groups, number},
        selection::{Selection, quoted},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["unittest", "unittest discover", "manage.py test", "django-admin test"],
    flags: &[
        (Filter, "-k --tag"),
        (Path, "-s --start-directory"),
        (Value, "-p --pattern -t --top-level-directory --settings --parallel --exclude-tag"),
    ],
    operands: Pattern,
    rewrite: Some(rewrite),
    reader: Some(read),
    ..Tool::new("unittest", Tests, Python)
}];

/// Unless it is buffered, what a test prints comes between its name and its result.
fn rewrite(command: &str, only: Option<&Selection>) -> String {
    let verbose = if command.contains("unittest") { "-v" } else { "-v 2" };
    let titles = only.iter().flat_map(|only| &only.titles);
    format!("{command} {verbose} -b{}", quoted(titles.flat_map(|title| ["-k", title])))
}

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut ran: Option<u32> = None;
    let mut previous = "";
    for line in lines {
        if let Some(test) = groups(regex!(r"^(?:FAIL|ERROR): ([\w.]+) \(([\w.]+)\)"), line) {
            // A log line can have the same shape.
            if previous.starts_with("======") || test[1].starts_with("test") {
                report.saw_name(&full_name(&test), false);
            }
        } else if line.ends_with(" ... ok") {
            // A docstring puts the name on the line before the result.
            let test = groups(regex!(r"^(\w+) \(([\w.]+)\) \.\.\. ok$"), line)
                .or_else(|| groups(regex!(r"^(test\w*) \(([\w.]+)\)$"), previous));
            test.inspect(|test| report.saw_name(&full_name(test), true));
        } else if let Some(total) = groups(regex!(r"^Ran (\d+) tests? in [\d.]+s$"), line) {
            ran = Some(number(&total[1]));
        } else if let Some(total) =
            ran.take_if(|_| regex!(r"^(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?$").is_match(line))
        {
            report.saw_counts(counts(total, line));
        }
        previous = line;
    }
    report
}

/// Before Python 3.11 the brackets hold only the class.
fn full_name(test: &Captures) -> String {
    let (method, path) = (&test[1], &test[2]);
    if path.ends_with(&format!(".{method}")) { path.to_owned() } else { format!("{path}.{method}") }
}

fn counts(total: u32, verdict: &str) -> Counts {
    let sum = |names: &[&str]| {
        let pairs = regex!(r"([a-z][a-z ]*)=(\d+)").captures_iter(verdict);
        let wanted = pairs.filter(|pair| names.contains(&&pair[1]));
        wanted.map(|pair| number(&pair[2])).fold(0, u32::saturating_add)
    };
    let failed = sum(&["failures", "errors", "unexpected successes"]);
    Counts::of_total(total, failed, sum(&["skipped", "expected failures"]))
}
