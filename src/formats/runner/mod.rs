//! The output of test runners. A tool is one file and one entry in [`PARSERS`].

mod bun;
mod cargo_test;
mod go_test;
mod jest;
mod pytest;
mod tally;
mod unittest;

use regex::regex;

use crate::domain::check::{Outcome, ToolReport};

/// Takes the output's lines, and says what it recognises there.
type Parser = fn(&[&str]) -> ToolReport;

const PARSERS: &[Parser] = &[
    cargo_test::parse,
    pytest::parse,
    unittest::parse,
    go_test::parse,
    jest::parse,
    bun::parse,
    tally::parse,
];

/// One report for each tool whose output appears. `output` is already [`plain`].
pub fn reports(output: &str) -> Vec<ToolReport> {
    let lines: Vec<&str> = output.lines().map(without_task_label).collect();
    let reports = PARSERS.iter().map(|parse| parse(&lines));
    reports.filter(|report| report.outcome != Outcome::Unknown).collect()
}

/// Output as it would have looked on a terminal, without colours or overwritten progress lines.
pub fn plain(output: &str) -> String {
    let escapes = regex!(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B)");
    let uncoloured = escapes.replace_all(output, "");
    let lines = uncoloured.lines().filter_map(|line| line.trim_end().rsplit('\r').next());
    lines.collect::<Vec<_>>().join("\n")
}

/// Task runners put the task's name before each line: `web:test: `, `[ci/test] | `.
fn without_task_label(line: &str) -> &str {
    let label = regex!(
        r"^(?:\[[a-z][^\]]*\] +(?:\| ?)?|\[[^\]]+\] +\| ?|[\w.-]+ +\| |[@a-z][\w@/.-]*[: ][a-z][\w:-]*[\w]:(?: |$))"
    );
    let is_tool_text = line.starts_with("test result:") || line.starts_with("error");
    label.find(line).filter(|_| !is_tool_text).map_or(line, |label| &line[label.end()..])
}

/// Adds up the numbers that stand before any of `words`, as in "3 passed, 1 failed".
fn count(summary: &str, words: &[&str]) -> u32 {
    let pairs = regex!(r"(\d+) ([a-z]+)").captures_iter(summary);
    let wanted = pairs.filter(|pair| words.contains(&&pair[2]));
    wanted.filter_map(|pair| pair[1].parse().ok()).fold(0, u32::saturating_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each report as "tool outcome passed/failed failed-names".
    fn read(output: &str) -> Vec<String> {
        let describe = |report: &ToolReport| {
            let counts = report.total().map(|total| format!("{}/{}", total.passed, total.failed));
            let (counts, failed) = (counts.unwrap_or("-".into()), report.failed_tests.join(","));
            format!("{} {:?} {counts} {failed}", report.tool, report.outcome).trim().to_owned()
        };
        reports(&plain(output)).iter().map(describe).collect()
    }

    #[test]
    fn each_runner_is_known_by_its_summary() {
        for (output, expected) in [
            (
                "test a::b ... FAILED\ntest result: FAILED. 2 passed; 1 failed; 0 ignored\n\
                 test result: ok. 4 passed; 0 failed; 0 ignored",
                "cargo test Red 6/1 a::b",
            ),
            (
                "FAILED t.py::test_a - boom\n=== 1 failed, 7 passed in 0.31s ===",
                "pytest Red 7/1 t.py::test_a",
            ),
            ("\x1b[32m3 passed\x1b[0m, 1 warning in 0.02s", "pytest Green 3/0"),
            (
                "FAIL: test_a (t.T)\nRan 3 tests in 0.001s\n\nFAILED (failures=1)",
                "unittest Red 2/1 test_a",
            ),
            ("ok  \tshop/cart\t(cached)\n?   \tshop/cmd\t[no test files]", "go test Green -"),
            ("--- FAIL: TestSum (0.00s)\nFAIL\nFAIL\tshop/cart\t0.01s", "go test Red - TestSum"),
            ("Tests:       1 failed, 4 passed, 5 total", "jest Red 4/1"),
            ("web:test:       Tests  12 passed (12)", "vitest Green 12/0"),
            (
                "@shop/web test:  5 pass\n@shop/web test:  0 fail\n@shop/web test: Ran 5 tests across 1 file. [8.00ms]",
                "bun Green 5/0",
            ),
            ("12 examples, 2 failures", "tests Red 10/2"),
        ] {
            assert_eq!(read(output), [expected], "{output}");
        }
    }

    #[test]
    fn alarming_words_in_a_green_run_change_nothing() {
        let output =
            "ERROR failed to connect (expected)\nerror: retrying\n=== 2 passed in 0.1s ===";
        assert_eq!(read(output), ["pytest Green 2/0"]);
        assert_eq!(read("the build passed in 3 steps\nok then"), [""; 0]);
    }
}
