use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use super::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/runners");

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Everything that a report holds, a fact to a line.
fn in_full(report: &ToolReport) -> String {
    let mut text = format!("  {} ({}): {:?}", report.tool, report.subject, report.outcome);
    text += if report.cached { ", cached" } else { "" };
    text += if report.is_vacuous() { ", vacuous\n" } else { "\n" };
    if let Some(files) = report.files_checked {
        writeln!(text, "    files: {files}").unwrap();
    }
    report.counts.iter().for_each(|counts| writeln!(text, "    {counts:?}").unwrap());
    report.passed_tests.iter().for_each(|name| writeln!(text, "    passed: {name}").unwrap());
    report.failed_tests.iter().for_each(|name| writeln!(text, "    failed: {name}").unwrap());
    for found in &report.diagnostics {
        let level = if found.is_error { "error" } else { "warning" };
        let place = found.location.as_ref().map_or("-".into(), ToString::to_string);
        let code = found.code.as_deref().unwrap_or("-");
        writeln!(text, "    {level} {place} [{code}] {}", found.message).unwrap();
    }
    text
}

/// A snapshot lists every report, so it also shows that no other parser claims the output.
#[test]
fn each_tools_output_is_read_in_full() {
    for tool in entries(Path::new(FIXTURES)).iter().filter(|path| path.is_dir()) {
        let mut text = String::new();
        for file in entries(tool) {
            let output = fs::read_to_string(&file).unwrap();
            let found = match file.extension().unwrap().to_str() {
                Some("txt") => reports(&plain(&output)),
                _ => continue,
            };
            writeln!(text, "{}", file.file_name().unwrap().display()).unwrap();
            text.extend(found.iter().map(in_full));
        }
        insta::with_settings!(
            { snapshot_path => tool, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!("reports", text) }
        );
    }
}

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
    let output = "ERROR failed to connect (expected)\nerror: retrying\n=== 2 passed in 0.1s ===";
    assert_eq!(read(output), ["pytest Green 2/0"]);
    assert_eq!(read("the build passed in 3 steps\nok then"), [""; 0]);
}
