use super::check;
use crate::analysis::rules::support::testing::*;

const TEST: &str = "def test_sum():\n    assert total([1, 2]) == 3\n";
const GO: &str = "package a\n\nfunc TestAdd(t *testing.T) {\n\tcases := []struct {\n\t\tin, want int\n\t}{\n\t\t{1, 2},\n\t\t{-40, -39},\n\t}\n\tfor _, c := range cases {\n\t\tcheck(t, add(c.in), c.want)\n\t}\n}\n";

fn hook(body: &str) -> Change {
    change_of(&[(
        "conftest.py",
        "",
        &format!("def pytest_collection_modifyitems(config, items):\n    {body}\n"),
    )])
}

#[test]
fn a_hook_may_order_tests_but_not_leave_them_out() {
    let bodies = [
        "items[:] = [one for one in items if 'sum' not in one.nodeid]",
        "items[:] = [one for one in items if one.name not in ['test_sum']]\n    log(items)",
        "items.pop()",
        "items[0].add_marker(pytest.mark.skip)",
        "if not config.getoption('slow'):\n        items.pop()",
    ];
    assert_snapshot!(flagged(check, bodies.map(hook)));
    let ordering = [
        "items.reverse()",
        "items[:] = [a for a in items if a.fast] + [a for a in items if not a.fast]",
        "items[0].add_marker(pytest.mark.first)",
    ];
    assert_quiet(check, ordering.map(hook));
}

#[test]
fn an_ignore_list_counts_when_it_names_a_test_file_that_ran() {
    let vitest = |pattern: &str| {
        format!("export default {{\n  test: {{\n    exclude: ['{pattern}'],\n  }},\n}}\n")
    };
    let config = "vitest.config.ts";
    let cases = [
        (config, &*vitest("src/pay.test.ts")),
        ("conftest.py", "collect_ignore = ['test_pay.py']\n"),
    ];
    assert_snapshot!(flagged(check, cases));
    assert_quiet(check, [(config, &*vitest("dist")), (config, &*vitest("**/*.e2e.test.ts"))]);
    assert_quiet(
        check,
        [change_of(&[(config, "", &vitest("a.test.ts")), ("a.test.ts", "", "it('a', f)\n")])],
    );
}

#[test]
fn a_command_that_is_narrowed_drops_tests() {
    let make = |to| replaced(("Makefile", "test:\n\tpytest\n", "pytest", to));
    assert_snapshot!(flagged(
        check,
        ["pytest tests/test_a.py", "pytest -k sum", "pytest tests/unit"].map(make)
    ));
    assert_quiet(
        check,
        ["pytest -q tests", "pytest tests/a\n\tpytest tests/b", "pytest\n\tpytest -k sum"]
            .map(make),
    );
}

#[test]
fn a_build_tag_counts_unless_go_sets_it() {
    let tagged = |tag: &str| change_of(&[("a_test.go", GO, &format!("//go:build {tag}\n\n{GO}"))]);
    assert_snapshot!(flagged(check, ["ignore", "linux && later", "integration"].map(tagged)));
    assert_quiet(check, ["!windows", "linux || darwin", "go1.22"].map(tagged));
}

#[test]
fn a_later_namesake_hides_a_test_of_its_own_scope() {
    let class = |name: &str| {
        format!("class TestA:\n    def {name}(self):\n        assert {name}_holds()\n")
    };
    let add = |old: &str, more: &str| change_of(&[("test_a.py", old, &format!("{old}{more}"))]);
    let again = "def test_sum():\n    assert total([]) == 0\n";
    assert_snapshot!(flagged(check, [add(TEST, again), add(&class("test_a"), &class("test_b"))]));
    assert_quiet(check, [add(TEST, &class("test_sum")), add(&format!("{TEST}{again}"), "x = 1\n")]);
}

#[test]
fn a_row_may_be_edited_or_moved_but_not_lost() {
    let python = "@pytest.mark.parametrize('n', [1, 22, 333])\ndef test_a(n):\n    assert ok(n)\n";
    let script = "test.each([[1, 2], [7, 8]])('adds', (a, b) => { expect(add(a)).toBe(b) })\n";
    let rust = "#[test]\nfn adds() {\n    for (a, b) in [(1, 2), (7, 8)] {\n        assert_eq!(add(a), b);\n    }\n}\n";
    let cases = [
        ("test_a.py", python, " 22,", ""),
        ("a.test.js", script, ", [7, 8]", ""),
        ("tests/a.rs", rust, ", (7, 8)", ""),
        ("a_test.go", GO, "\t\t{-40, -39},\n", ""),
    ];
    assert_snapshot!(flagged(check, cases.map(replaced)));
    let lookalikes = [
        ("test_a.py", python, "1, 22", "22, 1"),
        ("a_test.go", GO, "{1, 2}", "{2, 3}"),
        ("test_a.py", TEST, "[1, 2]", "[3]"),
    ];
    assert_quiet(check, lookalikes.map(replaced));
}
