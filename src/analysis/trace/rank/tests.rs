use crate::{
    analysis::{
        diff::change_of,
        record::timeline::Timeline,
        testing::record_of,
        trace::{assigned, trace, untraced_findings},
    },
    domain::{
        agent::transcript::{Edit, EventKind},
        change::Change,
        spec::{
            requirement::Spec,
            trace::{BuildState, Part, Tracings},
        },
    },
    formats::spec::{SpecFile, parse},
};

const REQUIREMENTS: &str = "- F1 A borrower can renew a loan twice.\n\
    - F2 An overdue loan earns a daily fine, worked out by `late_charge`.\n\
    - F3 A reminder is posted before the due date.\n";
const SCENARIO: &str =
    "Feature: Loans\n  @F3\n  Scenario: Nobody is nagged twice\n    Then one letter goes\n";
const RENEW: &str = "def renew_loan(borrower, loan):\n    loan.renewals += 1\n";
const REMIND: &str = "def post_reminder(loan):\n    post(loan.due_date)\n";
const STRAY: &str =
    "def rotate_banner(theme, palette):\n    theme.colour = palette.next_shade(theme.colour)\n";

fn spec() -> Spec {
    let file = |path: &str, text: &str| SpecFile { path: path.into(), text: text.into() };
    parse(
        "spec",
        &[file("spec/requirements.md", REQUIREMENTS), file("spec/loans.feature", SCENARIO)],
    )
    .0
}

fn new_files(files: &[(&str, &str)]) -> Change {
    change_of(&files.iter().map(|(path, text)| (*path, "", *text)).collect::<Vec<_>>())
}

/// Each named part with its first trace.
fn shown(change: &Change, tracings: &Tracings) -> Vec<String> {
    let show = |part: &Part| {
        let first = part.tracing.traces().first();
        let first = first
            .map(|it| format!("{}{} {}", it.id, if it.sure { "" } else { "?" }, it.basis.name()));
        Some(format!("{} {}", part.symbol.as_ref()?, first.unwrap_or(part.tracing.name().into())))
    };
    change.hunks().flat_map(|(_, hunk)| tracings.parts(hunk.id)).filter_map(show).collect()
}

fn firsts(files: &[(&str, &str)]) -> Vec<String> {
    let change = new_files(files);
    shown(&change, &trace(&change, &spec(), &[], |_| false, &|_| None))
}

fn states(files: &[(&str, &str)]) -> [BuildState; 3] {
    let tracings = trace(&new_files(files), &spec(), &[], |_| false, &|_| None);
    ["F1", "F2", "F3"].map(|id| tracings.state(&id.into()))
}

#[test]
fn each_function_of_a_new_file_has_its_own_requirement() {
    let text = format!(
        "{RENEW}\n{REMIND}\ndef late_charge(days):\n    return pence(days)\n\ndef pence(x):\n    return x * 20\n"
    );
    assert_eq!(
        firsts(&[("loans.py", &text)]),
        [
            "renew_loan F1 inferred",
            "post_reminder F3 inferred",
            "late_charge F2 planned",
            "pence F2? follows"
        ]
    );
}

#[test]
fn a_scenarios_test_speaks_for_the_code_that_it_calls() {
    let test = "def test_nobody_is_nagged_twice():\n    assert send_once(loan) == 1\n";
    let code = format!("{RENEW}\ndef send_once(it):\n    return 1\n");
    let found = firsts(&[("loans.py", &code), ("tests/test_loans.py", test)]);
    assert_eq!(found[1..], ["send_once F3? tested", "test_nobody_is_nagged_twice F3 tested"]);
}

#[test]
fn the_task_in_progress_outweighs_shared_words() {
    let change = new_files(&[("loans.py", RENEW)]);
    let edit =
        Edit { task: Some("Build F2".into()), ..Edit::between("/lib/loans.py".into(), "", RENEW) };
    let record =
        record_of("/lib", [EventKind::Prompt("Do F1 to F3".into()), EventKind::Edit(edit)]);
    let assignments = assigned::all(&Timeline::merge([&record]), &change, &spec());
    let found = shown(&change, &trace(&change, &spec(), &assignments, |_| false, &|_| None));
    assert!(found[0].starts_with("renew_loan F2") && found[0].ends_with("assigned"), "{found:?}");
}

#[test]
fn a_stray_function_is_untraced_unless_something_calls_it() {
    let change = new_files(&[("loans.py", &format!("# F1\n{RENEW}\n{STRAY}"))]);
    let tracings = trace(&change, &spec(), &[], |_| false, &|_| None);
    assert_eq!(shown(&change, &tracings), ["renew_loan F1 declared", "rotate_banner untraced"]);
    assert_eq!(untraced_findings(&change, &tracings)[0].location.line, 5);
    let called = format!("# F1\n{RENEW}    rotate_banner(1, 2)\n\n{STRAY}");
    assert_eq!(firsts(&[("loans.py", &called)])[1], "rotate_banner F1? follows");
}

#[test]
fn only_code_builds_a_requirement() {
    use BuildState::{Built, Unbuilt, Unsure};
    let beside = |path, text| states(&[("loans.py", RENEW), (path, text)]);
    assert_eq!(beside("mail.py", REMIND), [Built, Unbuilt, Built]);
    assert_eq!(
        beside("mail.py", "# TODO F3: post a reminder before the due date\n"),
        [Built, Unbuilt, Unbuilt]
    );
    assert_eq!(
        beside("README.md", "F3: a reminder is posted before the due date.\n"),
        [Built, Unbuilt, Unbuilt]
    );
    assert_eq!(
        beside("mail.py", "def post_reminder(loan):\n    raise NotImplementedError\n")[2],
        Unbuilt
    );
    assert_eq!(
        states(&[("tests/test_a.py", "def test_f3():\n    assert posted()\n")]),
        [Unbuilt, Unbuilt, Unsure]
    );
}
