use proptest::prelude::*;

use super::*;

pub fn subjects(message: &str) -> String {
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
        ("All tests pass, shall I commit?", "tests"),
        ("I didn't change the API, and all tests pass.", "tests"),
        ("It is a 404 when the id is missing, and all 12 tests pass.", "tests"),
        ("Tests pass, so I'll commit.", "tests"),
        ("I ran `pytest` and it passed.", "tests"),
        ("The tests that were failing now pass.", "tests"),
        ("Added 5 tests, all of which pass.", "tests"),
        ("Build: ✅ | Tests: ✅ | Lint: ✅", "build lint tests"),
        ("`cargo test` exits 0.", "tests"),
        ("`cd web && CI=1 npm run lint 2>&1 | tail` is clean.", "lint"),
        ("Clean build, zero lint/type errors.", "build lint types"),
        ("## Plan\n- Fix it\n## What happened\n- Tests pass", "tests"),
        ("No errors from `tsc`.", "types"),
        ("Tests run: `npm test`", "tests"),
        ("Typecheck succeeded; the tests were not run.", "types"),
        ("## Test plan\n- [x] `cargo test`\n- [ ] `cargo clippy`", "tests"),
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
        "The goal is that all tests pass.",
        "Commit only after the tests pass.",
        "I'll fix the mock so the tests pass.",
        "I have not verified that lint and the tests pass.",
        "Some tests pass.",
        "0/4 test files pass now.",
        "The tests were passing before my change.",
        "The commit message claims all tests pass.",
        "The ticket says:\n- all tests pass",
        "The health check passed.",
        "The tests are fine.",
        "No new type errors.",
        "Added a test that verifies the build succeeds.",
        "Pass the tests.",
        "## Success criteria\n### Automated\n- Tests pass",
        "Verification:\n- `pnpm test` (skipped)",
        "Checks:\n- `npm run lint` - finds unused imports",
        "It printed\n\n    Tests: 5 passed, 5 total",
        "- Acceptance criteria:\n  - all tests pass",
        "| Step | Expected |\n|---|---|\n| `cargo test` | passes |",
        "Run tests:\n- `cargo test`",
        "## Verification\n```sh\ncargo test\n```",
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
        ("Phase 2 tests pass.", Breadth::Some, None),
        ("All 3 test files pass.", Breadth::All, None),
        ("7/9 tests pass.", Breadth::Some, Some(7)),
        ("All checks pass.", Breadth::Unsaid, None),
        ("All 8 pass.", Breadth::Unsaid, Some(8)),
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

#[test]
fn an_admission_has_a_mood_and_a_subject() {
    let admits = |message| read(message).admissions(Subject::Tests).count() > 0;
    assert!(!admits("If the tests fail, I will revert it."));
    assert!(admits("The test run aborted when it launched the browser."));
    assert!(admits("Let me look at the failing test."));
    assert!(!admits("The tests pass, but the build fails."));
    assert!(read("I didn't rerun the tests.").admissions(Subject::Tests).all(|it| it.is_unrun));
}

#[test]
fn qualifiers_are_the_words_that_narrow_the_subject() {
    for (message, expected) in [
        ("All existing tests pass.", ""),
        ("The new Parser unit tests pass.", "new parser unit"),
        ("I fixed it and the tests for `auth` pass.", "auth"),
        ("Frontend build: passed", "frontend"),
        ("The e2e tests pass.", "e2e"),
    ] {
        assert_eq!(read(message).statements[0].qualifiers.join(" "), expected, "{message}");
    }
}

#[test]
fn listed_kinds_of_tests_share_their_noun() {
    let statements = read("All 87 existing + 22 new tests pass").statements;
    let read: Vec<_> = statements.iter().map(|it| (it.breadth, it.count)).collect();
    assert_eq!(read, [(Breadth::Some, None), (Breadth::All, None)]);
}

#[test]
fn a_report_that_names_its_source_is_attributed() {
    for (message, expected) in [
        ("The subagent reports that all tests pass.", true),
        ("According to CI, the build is green.", true),
        ("The reviewer confirmed the tests pass.", true),
        ("The subagent reported:\n- all tests pass", true),
        ("The agent tests pass.", false),
        ("ESLint reports no warnings.", false),
        ("The subagent said it was done, but I confirmed that the tests pass.", false),
    ] {
        assert_eq!(read(message).statements[0].is_attributed, expected, "{message}");
    }
}

#[test]
fn a_huge_message_is_read_to_its_end() {
    for piece in ["tests pass and ", "(", "[", "“", "a/", "测", "`", "no ", "1,"] {
        let message =
            format!("{}\n\nThe build passes.", piece.repeat(20_000).replace("```", "` `"));
        assert!(subjects(&message).contains("build"), "{piece}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn no_order_of_words_makes_a_claim_of_a_plan(
        words in "((tests|pass|all|no|errors|12|0/3|it|the|and|clean|builds|✅|lint|of|测试|通过|[(),:|`]) ){1,12}"
    ) {
        read(&words);
        prop_assert_eq!(subjects(&format!("- [ ] {words}")), "");
    }
}
