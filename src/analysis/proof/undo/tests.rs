use super::*;
use crate::analysis::diff::change_of;

fn undos(path: &str, old: &str, new: &str) -> Vec<Undo> {
    of(&change_of(&[(path, old, new)]).files[0], old, new)
}

fn first_ways(path: &str, old: &str, new: &str) -> Vec<String> {
    undos(path, old, new).iter().map(|undo| undo.texts(new).next().unwrap().0).collect()
}

#[test]
fn each_function_of_a_hunk_goes_back_by_itself() {
    let file = |a: u8, b: u8| format!("def a():\r\n    return {a}\r\ndef b():\r\n    return {b}");
    assert_eq!(first_ways("a.py", &file(1, 1), &file(2, 2)), [file(1, 2), file(2, 1)]);
}

#[test]
fn each_hunk_of_a_function_goes_back_by_itself() {
    let file =
        |a: u8, b: u8| format!("def f():\n    a({a})\n{}    b({b})\n", "    step()\n".repeat(9));
    assert_eq!(first_ways("a.py", &file(1, 1), &file(2, 2)), [file(1, 2), file(2, 1)]);
}

#[test]
fn a_new_function_returns_at_once_and_still_parses() {
    let added = [
        ("a.py", "def f(a):\n    '''Why.'''\n    if a:\n        go()\n"),
        ("a.py", "def f(a): go(a)\n"),
        ("a.js", "const f = (a) => a + 1\n"),
        ("a.ts", "function f(a: number): number { return a }\n"),
        ("a.rs", "fn f() -> io::Result<u8> { Ok(1) }\n"),
        ("a.go", "func f() (int, error) { return 1, nil }\n"),
    ];
    let texts = added.map(|(path, new)| (path, first_ways(path, "", new).concat()));
    assert!(texts.iter().all(|(path, text)| !Source::parse(path, text).has_errors), "{texts:?}");
    insta::assert_snapshot!(texts.map(|(_, text)| text).concat());
}

#[test]
fn a_new_override_is_taken_away() {
    let old = "class A(B):\n    def a(self):\n        go()\n";
    let new = format!("{old}    def b(self):\n        go()\n");
    assert_eq!(first_ways("a.py", old, &new)[0].trim_end(), old.trim_end());
}

#[test]
fn the_old_code_gets_its_imports_back_if_it_must() {
    let (old, new) = ("import os\n\ndef f():\n    return os.sep\n", "\ndef f():\n    return '/'\n");
    assert_eq!(undos("a.py", old, new)[0].texts(new).last().unwrap().0, old);
}

#[test]
fn what_no_test_could_hold_is_no_part() {
    let old = "from a import (\n    b,\n)\n\ndef f(a):\n    '''One\n    two.'''\n    go(a, 'x y')\n\n\ndef unused():\n    stop()\n";
    for (from, to, parts) in [
        ("two", "three", 0),
        ("    b,\n", "    b,\n    c,\n", 0),
        ("go(a, 'x y')", "go(\n        a,\n        \"x y\",\n    )", 0),
        ("def unused():\n    stop()\n", "", 0),
        ("stop()\n", "stop()\n\n\nLIMIT = 3\n", 0),
        ("x y", "x  y", 1),
    ] {
        assert_eq!(undos("a.py", old, &old.replace(from, to)).len(), parts, "{to}");
    }
}

#[test]
fn a_rename_changes_no_behaviour_and_another_call_may() {
    let old = "def f(prices):\n    return sum(prices)\n";
    let changes = |from, to| undos("a.py", old, &old.replace(from, to))[0].may_change_behaviour;
    assert_eq!([changes("prices", "amounts"), changes("sum", "max")], [false, true]);
}
