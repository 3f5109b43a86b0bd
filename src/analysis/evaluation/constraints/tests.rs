use super::Work;
use crate::analysis::diff::change_of;

/// The places that break it, or `None` if it is left to the judge.
fn breaches(constraint: &str, files: &[(&str, &str)]) -> Option<String> {
    let files: Vec<_> = files.iter().map(|(path, text)| (*path, "", *text)).collect();
    let change = change_of(&files);
    let found = Work::of(&change).check(constraint)?;
    Some(found.iter().map(|breach| breach.at.to_string()).collect::<Vec<_>>().join(" "))
}

#[test]
fn an_import_is_known_in_each_language_and_a_mention_is_none() {
    let rule = "Code in `src/export/` must not import from `src/ui/`";
    let broken = [
        ("a.py", "from ui.theme import dark"),
        ("a.py", "from ..ui import theme"),
        ("a.py", "from src import ui"),
        ("a.py", "import src.ui.theme as t"),
        ("a.ts", "import { dark } from '../ui/theme';"),
        ("a.js", "const t = require('@/ui');"),
        ("a.rs", "use crate::{money, ui::theme};"),
        ("a.rs", "fn f() { crate::ui::draw(); }"),
        ("a.go", "import \"example.com/shop/src/ui\""),
    ];
    for (name, line) in broken {
        let path = format!("src/export/{name}");
        assert_eq!(breaches(rule, &[(&path, line)]), Some(format!("{path}:1")), "{line}");
    }
    let kept = [
        ("src/export/a.py", "# import ui\nfrom build import guide\nui = 1"),
        ("src/export/a.ts", "import { ui } from './uid';"),
        ("src/cli.py", "import ui"),
    ];
    assert_eq!(breaches(rule, &kept).as_deref(), Some(""));
    let turned = "Do not import src/ui/ in src/export/";
    assert_eq!(
        breaches(turned, &[("src/export/a.py", "import ui")]).as_deref(),
        Some("src/export/a.py:1")
    );
}

#[test]
fn placement_naming_and_reuse_are_checked_where_the_wording_is_plain() {
    let files = [
        (
            "src/csv_writer.py",
            "def writeRow(row):\n    return format_money(row)\nclass Sink: ...\n",
        ),
        ("src/export/rows.py", "def parse_date(text):\n    return eval(text)\n"),
        ("tests/test_rows.py", "def test_rows():\n    assert 1\n"),
    ];
    let cases = [
        ("New files go in `src/export/`", Some("src/csv_writer.py:1")),
        (
            "The CSV writer must live in `src/export/`, not in `src/ui/`",
            Some("src/csv_writer.py:1"),
        ),
        ("`Sink` belongs in `src/export/`", Some("src/csv_writer.py:3")),
        ("Tests live under `tests/`", Some("")),
        ("No business logic in `src/ui/`", Some("")),
        ("No business logic in `src/export/`", None),
        ("HTTP handlers go in `src/api/`", None),
        ("Do not modify `src/export/`", Some("src/export/rows.py:1")),
        ("`src/legacy/` must not be modified", Some("")),
        ("Function names use snake_case", Some("src/csv_writer.py:1")),
        ("Classes must end with `Writer`", Some("src/csv_writer.py:3")),
        ("Test files are named `test_*.py`", Some("")),
        ("Functions that write must start with `write_`", None),
        ("Reuse `format_money` from `src/money.py`; do not reimplement it", Some("")),
        ("Reuse the existing `parse_date()`", Some("src/export/rows.py:1")),
        ("Use `round_half_up` for amounts", Some("src/csv_writer.py:1")),
        ("Do not use `eval`", Some("src/export/rows.py:2")),
        ("Keep the design simple", None),
        ("Code in `src/export/` must not import `os` except for paths", None),
    ];
    for (constraint, expected) in cases {
        assert_eq!(breaches(constraint, &files).as_deref(), expected, "{constraint}");
    }
}
