//! A linter, type checker or coverage tool told to look away.

use regex::regex;

use super::support::{File, Hit, Side, Subject};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::{Language, model::Span},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let fix = "Fix what the checker reports, and remove the suppression.";
    subject.flag(Rule::CheckSuppressed, cue, spot, fix)
}

fn cue(file: &File) -> bool {
    file.may_mention_in_hunks(regex!(r"ignore|noqa|nosec|disable|no cover|@ts-|nolint|NOLINT|NOSONAR|(?-u:\b)(?:any|Any|unknown)(?-u:\b)|\[(?:allow|expect)\(|@Suppress"))
}

fn spot(side: &Side) -> Vec<Hit> {
    if !side.role.is_code() {
        return Vec::new();
    }
    let directive = regex!(
        r"(?:#|//|/\*)\s*((?:type|pyright|ty): ?ignore|(?:ruff: |flake8: )?noqa|nosec|pylint: ?disable|mypy: ignore-errors|pragma: no cover|@ts-(?:ignore|nocheck|expect-error)|(?:es|ox)lint-disable|biome-ignore|deno-lint-ignore|(?:istanbul|c8|v8) ignore|nolint|lint:ignore|NOLINT|NOSONAR|rubocop:disable|shellcheck disable|swiftlint:disable|@phpstan-ignore)"
    );
    let in_code = match side.language {
        Some(Language::TypeScript) => regex!(r"\bas\s+any\b|\bas\s+unknown\s+as\b|:\s*any\b|<any>"),
        Some(Language::Python) => regex!(r"\bcast\(\s*(?:\w+\.)?Any\b"),
        _ => regex!(
            r"#!?\[(?:allow|expect)\([^\]]*\]|@Suppress(?:Warnings)?\([^)]*\)|#pragma warning disable"
        ),
    };
    let hit =
        |span: Span, marker: &str| Hit::new(span, marker, format!("`{marker}` silences a check"));
    let mut hits = Vec::new();
    for comment in side.comments.iter().filter(|c| !side.text_of(**c).ends_with(['"', '\''])) {
        let markers =
            directive.captures_iter(side.text_of(*comment)).filter_map(|found| found.get(1));
        // In a test, an expected type error is the assertion.
        let markers =
            markers.filter(|m| m.as_str() != "@ts-expect-error" || !side.is_test_code(*comment));
        hits.extend(markers.map(|marker| hit(*comment, marker.as_str())));
    }
    for span in in_code.find_iter(&side.code).map(|found| side.span(found.range())) {
        if !side.is_test_code(span) {
            let marker = side.quote(span);
            hits.push(hit(span, marker.trim_matches('`')));
        }
    }
    hits
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn finds_directives_and_casts_but_not_talk_of_them() {
        let cases = [
            ("a.py", "pay(x)  # type: ignore[arg-type]\n"),
            ("a.ts", "(cart as any).pay()\n"),
            ("a.rs", "#[allow(dead_code)]\nfn a() {}\n"),
            ("a.go", "package a\nfunc a() {} //nolint:unused\n"),
            ("A.java", "@SuppressWarnings(\"all\") class A {}\n"),
            ("a.sh", "# shellcheck disable=SC2086\n"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("a.py", "MARK = '# noqa'\n"),
            ("a.ts", "// as good as any\nconst a = 'as any'\n"),
            ("a.test.ts", "// @ts-expect-error\npay('x' as any)\n"),
        ];
        assert_quiet(check, lookalikes);
    }

    #[test]
    fn one_that_is_edited_or_moved_is_not_new_and_a_copy_is() {
        let line = "pay(x)  # noqa\n";
        assert_quiet(check, [("a.py", line, "pay(y)  # noqa\n")]);
        assert_quiet(check, [change_of(&[("a.py", line, "x = 1\n"), ("b.py", "", line)])]);
        assert_snapshot!(flagged(check, [("a.py", line, &*line.repeat(2))]));
    }
}
