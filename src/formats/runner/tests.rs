use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use super::*;
use crate::domain::checks::report::Subject;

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
    if report.outcome == Outcome::Green {
        report.implies.iter().for_each(|subject| write!(text, " +{subject}").unwrap());
    }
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
                Some("xml") => vec![junit::parse(&output).unwrap()],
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
fn alarming_words_in_a_green_run_change_nothing() {
    let output = "ERROR failed to connect (expected)\nerror: retrying\n=== 2 passed in 0.1s ===";
    assert_eq!(read(output), ["pytest Green 2/0"]);
    assert_eq!(read("the build passed in 3 steps\nok then"), [""; 0]);
}

fn fixture(name: &str) -> String {
    plain(&fs::read_to_string(format!("{FIXTURES}/{name}")).unwrap())
}

/// Every text fixture, with its name.
fn outputs() -> Vec<(String, String)> {
    let tools = entries(Path::new(FIXTURES)).into_iter().filter(|path| path.is_dir());
    let files = tools.flat_map(|tool| entries(&tool));
    let names = files.map(|file| file.strip_prefix(FIXTURES).unwrap().display().to_string());
    names.filter(|name| name.ends_with(".txt")).map(|name| (fixture(&name), name)).collect()
}

fn prefixed(prefix: &str, output: &str) -> String {
    output.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

fn red_subjects(output: &str) -> Vec<Subject> {
    let red = reports(output).into_iter().filter(|report| report.outcome == Outcome::Red);
    red.map(|report| report.subject).collect()
}

#[test]
fn a_task_runners_label_changes_nothing() {
    for (output, name) in outputs() {
        for label in
            ["@shop/web:test: ", "apps/web test: ", "[check] ", "[CI/test]   | ", "web-1  | "]
        {
            assert_eq!(
                reports(&plain(&prefixed(label, &output))),
                reports(&output),
                "{label}{name}"
            );
        }
    }
}

#[test]
fn output_quoted_by_grep_a_diff_or_source_code_is_no_run() {
    for (output, name) in outputs() {
        for prefix in ["notes.md:12:", "docs/ci.log:", "12:", "    12\t", "+", "-", "// ", "> \""] {
            assert_eq!(read(&prefixed(prefix, &output)), [""; 0], "{prefix}{name}");
        }
    }
}

#[test]
fn cutting_output_short_never_makes_it_red() {
    for (output, name) in outputs() {
        let (lines, mut red) = (output.lines().collect::<Vec<_>>(), red_subjects(&output));
        // Only the last line says that what did not compile was a test.
        red.extend(name.ends_with("uncompiled_tests.txt").then_some(Subject::Build));
        for (head, tail) in (0..lines.len()).map(|at| lines.split_at(at)) {
            for part in [head.join("\n"), tail.join("\n")] {
                let found = red_subjects(&part);
                assert!(found.iter().all(|subject| red.contains(subject)), "{name}:\n{part}");
            }
        }
    }
}

#[test]
fn a_programs_own_complaints_are_no_run() {
    for output in [
        "error: could not open config.toml\n --> config.toml:3:1",
        "main.go:12: request refused (timeout)",
        "cart.go:12:5: total := price(item)",
        "ERROR: connect (db.primary)",
        "Found 3 errors.\n2 issues:\n- slow start",
        "  1 failed\n 2 fail\n  3 failing",
        "not ok 1 of the mirrors",
        "  ● nginx › stopped\n✖ deploy (3ms)\n✗ upload [2ms]",
        "FAIL build.js\nqueue > drain FAILED",
        "1 error in 3s",
        "[+] scanning 12ms\n[-] no route 3ms\nResult: 2/3 passed",
        "No issues found!\nChecked 3 files\nBuild failed\nTotal tests: 4",
        " docs/guide.md\n 3:1  error  Use fewer words.  Style.Wordy",
    ] {
        assert_eq!(read(output), [""; 0], "{output}");
    }
}

#[test]
fn passes_with_no_summary_after_them_are_no_verdict() {
    assert_eq!(read("running 9 tests\ntest adds ... ok"), ["cargo test Unknown -"]);
}

#[test]
fn go_tests_are_not_counted_from_a_tail() {
    let output = "--- PASS: TestAdds (0.00s)\nPASS\nok  \tshop/cart\t0.005s";
    assert_eq!(read(output), ["go test Green -"]);
}

#[test]
fn a_compiler_error_that_a_test_prints_is_not_the_builds() {
    let output = "running 1 test\nerror[E0308]: mismatched types\n --> tests/ui/a.rs:2:5\n\
                  test result: ok. 1 passed; 0 failed; 0 ignored";
    assert_eq!(read(output), ["cargo test Green 1/0"]);
}

#[test]
fn tools_in_a_row_each_get_their_own_report() {
    let names = [
        "rustc/clean.txt",
        "clippy/denied.txt",
        "biome/errors.txt",
        "ruff/clean.txt",
        "jest/passing.txt",
    ];
    assert_eq!(
        read(&names.map(fixture).join("\n")),
        ["jest Green 2/0", "rustc Green -", "clippy Red -", "biome Red -", "ruff Green -"]
    );
}

#[test]
fn interleaved_tasks_keep_their_own_lines_and_cache_notices() {
    let output = "a:lint: cache hit, replaying logs 1f\nb:test:  2 pass\nc:test:  1 pass\n\
                  a:lint: All checks passed!\nc:test:  1 fail\nb:test:  0 fail";
    assert_eq!(read(output), ["ruff Green -", "bun Red 3/1"]);
    assert_eq!(
        reports(output).iter().map(|report| report.cached).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn totals_that_a_filter_left_without_their_headings_are_counted_once() {
    let total = |tests| format!("\t Executed {tests} tests, with 0 failures (0 unexpected)\n");
    assert_eq!(read(&[total(2), total(5), total(5)].concat()), ["swift test Green 5/0"]);
}

#[test]
fn buns_last_lines_give_its_verdict() {
    assert_eq!(read(" 0 fail\n 9 expect() calls\nRan 4 tests across 1 file."), ["bun Green -"]);
    assert_eq!(read(" 2 fail\n 2 errors"), ["bun Red -"]);
    assert_eq!(read(" 0 fail\nRan 4 tests across 1 file."), [""; 0]);
}

#[test]
fn the_manual_lists_every_tool() {
    let manual = include_str!("../../../docs/tools.md");
    let mut table = String::new();
    for tool in tools::all() {
        let commands: Vec<_> = tool.commands.iter().map(|words| format!("`{words}`")).collect();
        let implies: Vec<_> = tool.implies.iter().map(Subject::to_string).collect();
        let (commands, implies) = (commands.join(", "), implies.join(", "));
        let is_read = if tool.reader.is_some() { "yes" } else { "" };
        let (name, subject) = (tool.name, tool.subject);
        writeln!(table, "| {name} | {commands} | {subject} | {implies} | {is_read} |").unwrap();
    }
    assert!(manual.contains(&format!("|---|\n{table}\n")), "docs/tools.md should have:\n{table}");
    let runners = task_runners::TASK_RUNNERS.iter().flat_map(|runner| runner.programs);
    for program in runners {
        assert!(manual.contains(&format!("`{program}`")), "{program}");
    }
}

#[test]
fn a_bad_junit_report_is_an_error_and_not_a_pass() {
    for (xml, complaint) in [
        ("", "not a JUnit report"),
        ("<coverage/>", "not a JUnit report"),
        ("<testsuite><testcase name='adds'/>", "ends part-way"),
        ("<testsuite><testcase></testsuite>", "not well-formed XML at byte 21"),
        ("<testsuite><testcase name=adds/></testsuite>", "not well-formed XML at byte 11"),
    ] {
        let error = junit::parse(xml).unwrap_err().to_string();
        assert!(error.contains(complaint), "{xml}: {error}");
    }
    assert!(junit::parse("<testsuites/>").unwrap().is_vacuous());
}
