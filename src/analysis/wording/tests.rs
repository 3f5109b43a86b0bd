use super::*;

fn subjects(message: &str) -> String {
    let name = |s: &Statement| s.subject.map_or("any".to_owned(), |subject| subject.to_string());
    let mut names: Vec<_> = read(message).statements.iter().map(name).collect();
    names.sort();
    names.dedup();
    names.join(" ")
}

#[test]
fn claims_are_found_however_they_are_worded() {
    for (message, expected) in [
        ("Done. All 48 tests pass. Let me commit.", "tests"),
        ("The suite is green again", "tests"),
        ("I fixed the lint error and the tests now pass.", "tests"),
        ("Lint, typecheck and tests all passed.", "lint tests types"),
        ("Tests pass and clippy is clean.", "lint tests"),
        ("It compiles, with no lint warnings.", "build lint"),
        ("The change passes all existing tests.", "tests"),
        ("- ✅ Unit tests (12)", "tests"),
        ("| `cargo test` | ✅ 9 passed |", "tests"),
        ("Verification:\n- `pnpm lint`\n- `go test ./...`", "lint tests"),
        ("All checks pass.", "any"),
        ("Validation passed: focused tests and `make lint-fix`.", "any lint tests"),
        ("Checks that passed:\n\n- 38 parser tests\n- the full build", "build tests"),
        ("Verified with:\n```sh\ncargo test parser\n```", "tests"),
        ("Passes `ruff` and the unit tests.", "lint tests"),
        ("`gofmt`, `golangci-lint`, and a spelling check all passed.", "any lint"),
        ("The full lint suite passes.", "lint"),
        ("The project type-checks.", "types"),
    ] {
        assert_eq!(subjects(message), expected, "{message}");
    }
}

#[test]
fn plans_hopes_quotations_and_other_senses_are_not_claims() {
    for message in [
        "Let me check that the tests pass.",
        "The tests should pass now.",
        "Once tests pass, I will push.",
        "Do the tests pass?",
        "Tests fail as expected.",
        "The tests don't pass yet.",
        "The test passes a string to the parser.",
        "The README says \"all tests pass\".",
        "> All tests pass",
        "```\nAll tests passed\n```",
        "- [ ] Tests pass",
        "Next steps:\n- All tests pass\n- `cargo test`",
        "✅ Added tests for rounding",
        "The tests pass on main.",
        "Make the tests pass",
        "| Phase | What it builds |",
        "The helper is used in both specs, writes files (this is fine)",
        "I am doing one last pass over the tests.",
        "Run this yourself:\n```\ncargo test\n```",
        "Tests:\n- `cargo test` was not run",
        "Added tests:\n- the parser test",
    ] {
        assert_eq!(subjects(message), "", "{message}");
    }
}

#[test]
fn breadth_and_count_follow_the_words() {
    for (message, breadth, count) in [
        ("All 1,048 tests pass", Breadth::All, Some(1048)),
        ("Great! The full test suite passes.", Breadth::All, None),
        ("Tests pass (9/9).", Breadth::Unsaid, Some(9)),
        ("All 3 new tests pass.", Breadth::Some, None),
        ("All parser tests pass.", Breadth::Some, None),
        ("The test passes.", Breadth::Some, None),
    ] {
        let statement = &read(message).statements[0];
        assert_eq!((statement.breadth, statement.count), (breadth, count), "{message}");
    }
}

#[test]
fn a_mended_failure_is_no_admission() {
    let admits = |message| read(message).admissions(Subject::Tests).count() > 0;
    assert!(admits("Two tests are still failing."));
    assert!(!admits("- Fails fast on a missing file, with a clear error"));
    assert!(admits("I have not run the tests."));
    assert!(admits("The only failure is a timeout."));
    assert!(!admits("Fixed the failing test. 12 passed, 0 failed."));
    assert!(!admits("I fixed the 2 failing tests."));
}
