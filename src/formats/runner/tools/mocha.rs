//! Mocha's `spec` reporter. Nothing before its summary is distinctive.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Counts, Subject::Tests, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        outline::Outline,
        scan::{count, groups},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["mocha", "_mocha"],
    flags: &[
        (Filter, "-g --grep -f --fgrep"),
        (Path, "--spec"),
        (Suite, "--config"),
        (
            Value,
            "-r --require -R --reporter -u --ui --timeout --file --ignore --exclude \
             --extension",
        ),
    ],
    reader: Some(read),
    ..Tool::new("mocha", Tests, JavaScript)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let is_summary = |line: &&str| regex!(r"^ *\d+ passing \(\d+(?:ms|s|m|h)\)$").is_match(line);
    let mut rest = lines;
    while let Some(at) = rest.iter().position(is_summary) {
        let more = rest[at + 1..]
            .iter()
            .take_while(|line| regex!(r"^ *\d+ (?:pending|failing)$").is_match(line));
        let end = at + 1 + more.count();
        let summary = rest[at..end].join(",");
        let failed = count(&summary, &["failing"]);
        let (passed, skipped) = (count(&summary, &["passing"]), count(&summary, &["pending"]));
        report.saw_counts(Counts { passed, failed, skipped, filtered: 0 });
        report.passed_tests.extend(passes(&rest[..at]));
        rest = &rest[end..];
        failures(rest).take(failed as usize).for_each(|name| report.saw_name(&name, false));
    }
    report
}

fn passes(listing: &[&str]) -> Vec<String> {
    let (mut outline, mut names) = (Outline::default(), Vec::new());
    for line in listing.iter().filter(|line| line.starts_with("  ")) {
        match groups(regex!(r"^ +[✔✓√] (.+?)(?: \(\d+ms\))?$"), line) {
            Some(test) => names.push(outline.name(line, &test[1], " > ")),
            None => outline.open(line, line.trim_start()),
        }
    }
    names
}

/// Each failure is headed by its number and suites, one to a line, down to "its title:".
fn failures(recap: &[&str]) -> impl Iterator<Item = String> {
    (0..recap.len()).filter_map(|start| {
        let first = &recap[start][regex!(r"^  \d+\) ").find(recap[start])?.end()..];
        let following =
            recap[start + 1..].iter().map(|line| line.trim()).take_while(|line| !line.is_empty());
        let mut titles = Vec::new();
        for title in [first].into_iter().chain(following) {
            titles.push(title.trim_end_matches(':'));
            if title.ends_with(':') {
                return Some(titles.join(" > "));
            }
        }
        None
    })
}
