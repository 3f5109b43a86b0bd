//! The `spec` reporter of `node --test`. Its other reporter is plain TAP.

use regex::regex;

use super::tap;
use crate::{
    domain::{
        checks::report::{Subject::Tests, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        outline::Outline,
        scan::groups,
        selection::Selection,
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["node --test", "tsx --test"],
    flags: &[
        (Filter, "--test-name-pattern"),
        (Part, "--test-only"),
        (NamedPart, "--test-shard"),
        (
            Value,
            "-r --require --import --loader --env-file --test-reporter \
             --test-reporter-destination --test-skip-pattern",
        ),
    ],
    rewrite: Some(rewrite),
    reader: Some(read),
    ..Tool::new("node --test", Tests, JavaScript)
}];

/// Its names say nothing of files, and a filter by name still loads them all.
fn rewrite(command: &str, _: Option<&Selection>) -> String {
    let command = regex!(r" --test-reporter(?:-destination)?[= ]\S+").replace_all(command, "");
    regex!(r" --test( |$)").replace(&command, " --test --test-reporter=tap$1").into_owned()
}

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut outline = Outline::default();
    let mut repeats_failures = false;
    for line in lines {
        let text = line.trim_start();
        if let Some(test) = groups(regex!(r"^([✔✖▶]) (.+) \(\d+\.\d+ms\)( # .*)?$"), text) {
            let is_test = !outline.ends_suite(line) && &test[1] != "▶";
            let (name, passed) = (outline.name(line, &test[2], " > "), &test[1] == "✔");
            if is_test && test.get(3).is_none() && (passed || !repeats_failures) {
                report.saw_name(&name, passed);
            }
        } else if let Some(title) = text.strip_prefix("▶ ") {
            outline.open(line, title);
        } else if text.starts_with("﹣ ") {
            outline.ends_suite(line);
        } else if text == "✖ failing tests:" {
            // The recap leaves out the suites, so it serves only if the listing was cut off.
            repeats_failures = !report.failed_tests.is_empty();
        }
    }
    tap::summaries(lines, "ℹ ").into_iter().for_each(|counts| report.saw_counts(counts));
    report
}
