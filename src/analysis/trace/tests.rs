use super::*;
use crate::{
    analysis::{diff::change_of, testing::described},
    domain::change::Commit,
    formats::spec::{SpecFile, parse},
};

const REQUIREMENTS: &str = "- F1 A customer can refund part of an order.\n\
    - F2 Each payout is appended to the ledger in `src/books.py`.\n\
    - F3 Receipts are emailed.\n";
const REFUND: (&str, &str, &str) =
    ("src/a.py", "", "def refund_order(order):\n    return pennies(order.part)\n");
const UNRELATED: &str = "def dark_theme(palette):\n    swatch = palette.invert(hue, contrast)\n    paint(sidebar, swatch)\n";

fn spec() -> Spec {
    parse("spec", &[SpecFile { path: "spec/requirements.md".into(), text: REQUIREMENTS.into() }]).0
}

/// How the last file's hunk is traced.
fn last_of(change: &Change) -> String {
    let tracings = trace(change, &spec(), &[], |_| false, &|_| None);
    let tracing = tracings.of(change.hunks().last().unwrap().1.id);
    let traces =
        tracing.traces().iter().map(|t| format!("{} {}: {}", t.id, t.basis.name(), t.reason));
    traces.reduce(|a, b| format!("{a}; {b}")).unwrap_or(tracing.name().into())
}

fn last(files: &[(&str, &str, &str)]) -> String {
    last_of(&change_of(files))
}

#[test]
fn each_basis_gives_a_reason_that_can_be_checked() {
    assert_eq!(
        last(&[("src/b.py", "", "send()  # F3\n")]),
        "F3 declared: a comment or a name at src/b.py:1 gives the id"
    );
    assert_eq!(
        last(&[("src/books.py", "", "rows = []\n")]),
        "F2 planned: requirements.md:2 names src/books.py"
    );
    assert_eq!(last(&[REFUND]), "F1 inferred: shares its words: order, refund, part");
    let helper = ("src/money.py", "", "def pennies(x):\n    return round(x * 100)\n");
    assert_eq!(last(&[REFUND, helper]), "F1 follows: is used by refund_order");
}

#[test]
fn a_commits_label_carries_a_small_edit_only_if_nothing_else_in_it_is_traced() {
    let mut change = change_of(&[("src/b.py", "", "send()\n")]);
    let commit = Commit {
        time: Default::default(),
        id: "abc1234def".into(),
        message: "Finish F3".into(),
        files: vec!["src/b.py".into()],
    };
    change.commits.push(commit.into());
    assert_eq!(last_of(&change), "F3 declared: commit abc1234, which changed this file, names it");

    let mut beside = change_of(&[REFUND, ("src/login.py", "TRIES = 3\n", "TRIES = 300\n")]);
    let files = beside.files.iter().map(|file| file.path.clone()).collect();
    beside.commits.push(Commit { files, ..(*change.commits[0]).clone() }.into());
    assert_eq!(last_of(&beside), "untraced");
}

#[test]
fn a_label_or_a_named_file_does_not_carry_unrelated_code() {
    assert_eq!(last(&[REFUND, ("src/theme.py", "", UNRELATED)]), "untraced");
    assert_eq!(last(&[("src/theme.py", "", &format!("# F1\n{UNRELATED}"))]), "untraced");
    assert_eq!(last(&[("src/b.py", "", "bind(F1)  # noqa: F401\n")]), "untraced");
}

#[test]
fn the_spec_is_exempt_but_code_kept_beside_it_is_not() {
    assert_eq!(last(&[("spec/tasks.md", "- [ ] a\n", "- [x] a\n")]), "exempt");
    assert_eq!(last(&[("spec/theme.py", "", UNRELATED)]), "untraced");
}

#[test]
fn an_untraced_hunk_is_a_blocking_finding_at_its_first_changed_line() {
    let change = change_of(&[("src/theme.py", "a\nb\n", &format!("a\nb\n{UNRELATED}"))]);
    let findings = untraced_findings(&change, &trace(&change, &spec(), &[], |_| false, &|_| None));
    insta::assert_snapshot!(described(&findings));
}

#[test]
fn an_import_goes_with_the_new_file_that_it_names_and_the_other_way_round() {
    let registry = ("src/lib.py", "import os\n", "import os\nimport a\n");
    assert_eq!(last(&[REFUND, registry]), "F1 follows: imports src/a.py:1");
    let user = ("src/a.py", "", "import fx\ndef refund_order(order):\n    return order.part\n");
    let imported = ("src/fx.py", "", UNRELATED);
    assert_eq!(last(&[user, imported]), "F1 follows: is imported at src/a.py:1");
}

#[test]
fn a_plain_word_in_common_does_not_carry_unrelated_code() {
    let painter = UNRELATED.replace("dark_theme", "pennies");
    let alone = ("src/theme.py", "", painter.as_str());
    assert_eq!(last(&[("src/books.py", "", "rows = pennies\n"), alone]), "untraced");
}

#[test]
fn a_terse_hunk_is_carried_by_a_name_that_the_change_brings_in() {
    let refund =
        ("src/a.py", "", "def refund_order(order):\n    return order.part * FEE_RATE_BP\n");
    let constant = ("src/c.py", "x = 1\n", "x = 1\nFEE_RATE_BP = 25\n");
    let traced = last(&[refund, constant]);
    assert!(traced.starts_with("F1 "), "{traced}");
}

#[test]
fn untraced_hunks_that_share_a_new_name_are_one_group_and_others_are_not() {
    let change = change_of(&[
        ("src/theme.py", "", UNRELATED),
        ("src/window.py", "x = 1\n", "x = 1\nskin = dark_theme(colours)\n"),
        ("src/zoom.py", "", "def magnify(lens):\n    return lens.focal_length * optics.gain\n"),
    ]);
    let findings = untraced_findings(&change, &trace(&change, &spec(), &[], |_| false, &|_| None));
    let groups: Vec<_> = findings.iter().map(|finding| finding.hunk_group).collect();
    assert!(matches!(groups[..], [Some(a), Some(b), None] if a == b), "{groups:?}");
}

#[test]
fn a_short_spec_need_not_have_most_of_its_own_codes_words() {
    let code = "def email_receipt(buyer):\n    body = template.render(buyer.address)\n    smtp.send(body)\n";
    assert_eq!(last(&[("src/m.py", "", code)]), "F3 inferred: shares its words: email, receipt");
}

#[test]
fn in_a_long_spec_a_few_words_count_only_if_they_stand_together() {
    let word = |n: usize| {
        [1, 10, 100]
            .map(|d| ["ba", "do", "fi", "gu", "ka", "lo", "mi", "nu", "pa", "ro"][n / d % 10])
            .concat()
    };
    let line =
        |n: usize| format!("- F{n} {} {} {}\n", word(n * 3), word(n * 3 + 1), word(n * 3 + 2));
    let text = (1..200).map(line).collect();
    let spec = parse("spec", &[SpecFile { path: "spec/requirements.md".into(), text }]).0;
    let traced = |[a, b, c]: [usize; 3]| {
        let code = format!("{} = {}({})\n", word(a), word(b), word(c));
        let change = change_of(&[("src/a.py", "", &code)]);
        untraced_findings(&change, &trace(&change, &spec, &[], |_| false, &|_| None)).is_empty()
    };
    assert_eq!((traced([30, 31, 32]), traced([30, 61, 92])), (true, false));
}

#[test]
fn a_files_name_does_not_outweigh_the_hunks_own_words() {
    let hunk = ("src/refund_order.py", "x = 1\n", "x = 1\nemail(receipt)\n");
    assert_eq!(last(&[hunk]), "F3 inferred: shares its words: email, receipt");
}
