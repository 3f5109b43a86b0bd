//! `go test`, which gives a line for each package, and names passing tests only with `-v` or `-json`.

use std::collections::HashSet;

use regex::regex;
use serde::Deserialize;

use super::go::{self, Source};
use crate::{
    domain::{
        checks::report::{
            Counts,
            Subject::{Build, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::Go,
    },
    formats::runner::{
        scan::groups,
        selection::{Selection, quoted},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["go test", "gotestsum"],
    implies: &[Build, Types],
    flags: &[
        (Skips(Tests), "-c -list -run=^$ --run=^$ -count=0"),
        (Filter, "-run --run"),
        (
            Value,
            "-count -timeout -parallel -skip -bench -benchtime -fuzz -fuzztime -cpu -shuffle \
             -vet -exec -coverprofile -covermode -coverpkg -cpuprofile -memprofile -f \
             --format --junitfile --jsonfile",
        ),
        go::PRINTS_ONLY,
        go::FOLDER,
        go::TAGS,
        go::VALUES,
    ],
    rewrite: Some(rewrite),
    reader: Some(read),
    failure_lines: &["FAIL"],
    ..Tool::new("go test", Tests, Go)
}];

fn rewrite(command: &str, only: Option<&Selection>) -> String {
    // gotestsum prints no names, whatever it hands on.
    if command.contains("gotestsum") {
        return command.to_owned();
    }
    let pattern = only.filter(|only| only.has_few_titles()).map(|only| {
        let titles: Vec<_> = only.titles.iter().map(|title| regex::escape(title)).collect();
        format!("-run=^({})$", titles.join("|"))
    });
    format!("{command} -v -count=1 -failfast=false{}", quoted(pattern))
}

/// A line of `-json`, which wraps a line of `-v`.
#[derive(Deserialize)]
struct Event {
    #[serde(rename = "Output")]
    output: String,
}

fn read(blank: ToolReport, lines: &[&str]) -> ToolReport {
    let events = lines.iter().filter(|line| regex!(r#"^\{"(?:Time|ImportPath)":"#).is_match(line));
    let events = events.filter_map(|line| serde_json::from_str::<Event>(line).ok());
    let unwrapped: String = events.map(|event| event.output).collect();
    let mut report = read_text(blank.clone(), lines);
    report.merge(read_text(blank, &unwrapped.lines().collect::<Vec<_>>()));
    report
}

fn read_text(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let package = regex!(
        r"^(ok|FAIL|\?)\s+\S+\s+(?:\d+\.\d+s|\(cached\)|\[(?:build failed|setup failed|no test files)\])"
    );
    let mut counts = Counts::default();
    let (mut packages, mut empty_packages) = (0, 0);
    // Go prints no total, and a count of our own is right only if `-v` is there from its start.
    let mut is_whole = None;
    for line in lines {
        if let Some(name) = line.strip_prefix("=== RUN ") {
            is_whole.get_or_insert(!name.contains('/'));
        } else if let Some(test) =
            groups(regex!(r"^( *)--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)"), line)
        {
            is_whole.get_or_insert(false);
            let (is_subtest, passed) = (test[3].contains('/'), &test[2] == "PASS");
            // Indented without being a subtest, it is something that a test logged.
            if !is_subtest && !test[1].is_empty() {
                continue;
            }
            let one = if &test[2] == "SKIP" { Counts::one_skipped() } else { Counts::one(passed) };
            if one.skipped == 0 {
                report.saw_name(&test[3], passed);
            }
            if !is_subtest {
                counts = counts + one;
            }
        } else if let Some(result) = groups(package, line) {
            report.saw(&result[1] != "FAIL");
            report.cached |= line.contains("(cached)");
            packages += 1;
            empty_packages += usize::from(line.contains("[no test"));
        }
    }
    if packages > 0 && (is_whole == Some(true) || packages == empty_packages) {
        report.counts.push(counts);
    }
    drop_failed_parents(&mut report.failed_tests);
    go::diagnostics(lines, Source::TestCompiler)
        .into_iter()
        .for_each(|found| report.saw_diagnostic(found));
    report
}

/// A test fails whenever one of its subtests does, which is one failure and not two.
fn drop_failed_parents(failed: &mut Vec<String>) {
    let parents = failed.iter().filter_map(|name| name.rsplit_once('/'));
    let parents: HashSet<String> = parents.map(|(parent, _)| parent.to_owned()).collect();
    failed.retain(|name| !parents.contains(name));
}
