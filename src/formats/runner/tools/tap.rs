//! The Test Anything Protocol, as `node --test`, tape and Bats print it.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Counts, Subject::Tests, ToolReport},
        path::Ecosystem::Other,
    },
    formats::runner::{
        outline::Outline,
        scan::{groups, number},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool { reader: Some(read), ..Tool::new("TAP", Tests, Other) },
    Tool {
        commands: &["bats"],
        flags: &[
            (Idle, "-c --count"),
            (Filter, "-f --filter --filter-tags"),
            (Value, "-F --formatter -j --jobs"),
        ],
        failure_lines: &["not ok {#} {}"],
        ..Tool::new("bats", Tests, Other)
    },
];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let summaries = summaries(lines, "# ");
    let marker = regex!(r"^(?:TAP version \d+$|1\.\.\d+(?:$| #)| *# Subtest: )");
    if summaries.is_empty() && !lines.iter().any(|line| marker.is_match(line)) {
        return report;
    }
    let point = regex!(r"^ *(not )?ok \d+(?: -)? ?(.*?)( ?# (?i:skip|todo)\b.*)?$");
    let (mut outline, mut counts) = (Outline::default(), Counts::default());
    let (mut planned, mut given) = (None, 0);
    for line in lines {
        if let Some(test) = groups(point, line) {
            given += u32::from(!line.starts_with(' '));
            let (name, passed) = (outline.name(line, &test[2], " > "), test.get(1).is_none());
            if outline.ends_suite(line) {
                continue;
            } else if test.get(3).is_some() {
                counts = counts + Counts::one_skipped();
            } else {
                counts = counts + Counts::one(passed);
                report.saw_name(&name, passed);
            }
        } else if let Some(title) = line.trim_start().strip_prefix("# Subtest: ") {
            outline.open(line, title);
        } else if let Some(plan) = groups(regex!(r"^1\.\.(\d+)(?:$| #)"), line) {
            planned = Some(number(&plan[1]).saturating_add(planned.unwrap_or(0)));
        } else if line.starts_with("Bail out!") {
            report.saw(false);
        }
    }
    if summaries.is_empty() && planned == Some(given) {
        report.saw_counts(counts);
    }
    summaries.into_iter().for_each(|counts| report.saw_counts(counts));
    report
}

/// The totals that end a run, each on a line that starts with `mark`: "# pass 2".
pub fn summaries(lines: &[&str], mark: &str) -> Vec<Counts> {
    let blocks = lines.chunk_by(|a, b| a.starts_with(mark) && b.starts_with(mark));
    let summary = |block: &[&str]| {
        let total = |word: &str| -> Option<u32> {
            block
                .iter()
                .find_map(|line| line.strip_prefix(mark)?.strip_prefix(word)?.trim().parse().ok())
        };
        let sum = |words: &[&str]| {
            words.iter().filter_map(|word| total(word)).fold(0, u32::saturating_add)
        };
        let (failed, skipped) = (sum(&["fail", "cancelled"]), sum(&["skip", "skipped", "todo"]));
        let passed = total("pass")?;
        // tape counts a skipped test as a pass too.
        match total("tests") {
            Some(tests) => Some(Counts::of_total(tests, failed, skipped)),
            None => total("fail").map(|_| Counts { passed, failed, skipped, filtered: 0 }),
        }
    };
    blocks.filter(|block| block.len() > 1).filter_map(summary).collect()
}
