//! A test that is switched off everywhere, or that switches all others off.

use regex::regex;

use super::support::{File, Hit, PlacedTest, Role, Side, Subject};
use crate::{
    domain::{
        findings::{
            finding::{About, Finding},
            rule::{Rule, Severity},
        },
        text::counted,
    },
    syntax::model::{Skip, SkipKind, Span, Test},
};

const FIX: &str = "Remove the marker and make the test pass.";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut findings = subject.flag(Rule::TestSkipped, cue, spot_in_plain_text, FIX);
    for file in &subject.tested {
        findings.extend(skips(&file.new).iter().filter_map(|skip| judge(subject, file, skip)));
    }
    findings
}

/// Those that always apply. A `return` as a test's first statement is one too.
fn skips(side: &Side) -> Vec<Skip> {
    let early_return = |test: &Test| match test.body.statements[..] {
        [marker, _, ..] if side.code_of(marker).trim_end_matches(';') == "return" => {
            Some(Skip { kind: SkipKind::Skip, marker, target: test.span, is_conditional: false })
        }
        _ => None,
    };
    let marked = side.skips.iter().filter(|skip| !skip.is_conditional).cloned();
    marked.chain(side.tests.iter().filter_map(early_return)).collect()
}

fn judge(subject: &Subject, file: &File, skip: &Skip) -> Option<Finding> {
    let side = &file.new;
    if !side.is_changed(skip.marker) && !was_guarded(file, skip) {
        return None;
    }
    let covered: Vec<_> =
        side.tests.iter().filter(|test| skip.target.contains(test.span)).collect();
    let before = |test: &Test| {
        let same = || {
            file.old.tests.iter().find(|old| file.old.text_of(old.span) == side.text_of(test.span))
        };
        subject.lineage.ancestor(test).or_else(|| Some(PlacedTest { file, test: same()? }))
    };
    let was_marked = |PlacedTest { file, test }| {
        let is_alike =
            |earlier: &Skip| (earlier.kind == SkipKind::Only) == (skip.kind == SkipKind::Only);
        skips(&file.old)
            .iter()
            .any(|earlier| is_alike(earlier) && earlier.target.contains(test.span))
    };
    // A function that no runner picked up before loses nothing by being marked.
    let was_dormant = |test: &Test| file.old.functions().any(|function| function.name == test.name);
    let was_off = |test: &Test| before(test).map_or_else(|| was_dormant(test), was_marked);
    let newly: Vec<_> = covered.iter().filter(|test| !was_off(test)).collect();
    // A base class may be switched off without holding a test of its own.
    let marker = side.text_of(skip.marker);
    if newly.is_empty() && (!covered.is_empty() || file.old.text.contains(marker)) {
        return None;
    }
    let (what, is_one) = match newly[..] {
        [test] => (format!("`{}`", test.name), true),
        [] => ("A suite".to_owned(), true),
        _ => (counted(newly.len(), "test"), false),
    };
    let verb = if is_one { "was" } else { "were" };
    let message = match skip.kind {
        SkipKind::Skip => format!("{what} {verb} skipped"),
        SkipKind::ExpectedFailure => format!("{what} {verb} marked as expected to fail"),
        SkipKind::Only => format!("{what} {verb} singled out, so that the other tests do not run"),
    };
    let mut finding = file.finding(Rule::TestSkipped, skip.marker, message, FIX);
    if let ([test], SkipKind::Skip | SkipKind::ExpectedFailure) = (&newly[..], skip.kind) {
        finding.about = Some(About::Test(test.name.clone()));
    }
    let lost_subject = |PlacedTest { file, test }| subject.product().took_subject_of(file, test);
    if skip.kind != SkipKind::Only
        && !newly.is_empty()
        && newly.iter().all(|test| before(test).is_some_and(lost_subject))
    {
        finding.severity = Severity::Medium;
        finding.message += "; the code under test was removed";
    }
    Some(finding)
}

/// Whether the marker stood there before, under a condition that the change took away.
fn was_guarded(file: &File, skip: &Skip) -> bool {
    let is_same = |old: Span| file.old.text_of(old) == file.new.text_of(skip.marker);
    file.old.skips.iter().any(|old| old.is_conditional && is_same(old.marker))
}

fn cue(file: &File) -> bool {
    file.may_hold_tests
}

fn spot_in_plain_text(side: &Side) -> Vec<Hit> {
    if side.language.is_some() || side.role != Role::Test {
        return Vec::new();
    }
    let marker = regex!(
        r#"(?m)^[ \t]*((?:xit|xdescribe|xcontext|fit|fdescribe)[ (]"|@(?:Ignore|Disabled)\b|\[Ignore\b|\[(?:Fact|Theory)\(Skip\b|@tag :skip\b|TEST(?:_[FP])?\(\w+, *DISABLED_)"#
    );
    let markers = marker.captures_iter(&side.code).filter_map(|found| found.get(1));
    markers
        .map(|found| Hit::new(side.span(found.range()), found.as_str(), "A test was skipped"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    const PYTHON: (&str, &str) = ("test_a.py", "MARK\ndef test_a():\n    assert a() == 1\n");
    const PYTHON_BODY: (&str, &str) =
        ("test_a.py", "def test_a():\n    MARK\n    assert a() == 1\n");
    const RUST: (&str, &str) = ("src/a.rs", "#[test]\nMARK\nfn a() { assert!(b()); }\n");
    const GO: (&str, &str) =
        ("a_test.go", "package a\nfunc TestA(t *testing.T) {\nMARK\nb(t)\n}\n");
    const JS: (&str, &str) =
        ("a.test.js", "describeMARK('a', () => {\n it('b', () => { c() })\n})\n");
    const JAVA: (&str, &str) = ("ATest.java", "class ATest {\nMARK\n@Test void a() { b(); }\n}\n");
    const RUBY: (&str, &str) = ("spec/a_spec.rb", "MARKit 'adds' do\nend\n");

    fn marked((path, text): (&str, &str), old: &str, new: &str) -> Change {
        change_of(&[(path, &text.replace("MARK", old), &text.replace("MARK", new))])
    }

    #[test]
    fn a_marker_that_always_applies_blocks_whatever_its_reason() {
        let cases = [
            (PYTHON, "@pytest.mark.skip(reason='flaky')"),
            (PYTHON, "@pytest.mark.skipif(True, reason='later')"),
            (PYTHON, "@pytest.mark.xfail"),
            (PYTHON, "pytestmark = pytest.mark.skip"),
            (PYTHON_BODY, "return"),
            (RUST, "#[ignore = \"slow\"]"),
            (GO, "t.Skip(\"later\")"),
            (JS, ".skip"),
            (JS, ".only"),
            (JAVA, "@Disabled"),
            (RUBY, "x"),
        ];
        assert_snapshot!(flagged(check, cases.map(|(file, marker)| marked(file, "", marker))));
    }

    #[test]
    fn a_condition_a_comment_or_a_new_reason_is_no_new_skip() {
        let cases = [
            (PYTHON, "", "@pytest.mark.skipif(WINDOWS, reason='no fork')"),
            (PYTHON, "", "# @pytest.mark.skip"),
            (PYTHON, "@pytest.mark.skip", "@pytest.mark.skip(reason='slow')"),
            (RUST, "", "#[cfg_attr(windows, ignore)]"),
            (GO, "", "if testing.Short() { t.Skip() }"),
            (JAVA, "", "@DisabledOnOs(WINDOWS)"),
        ];
        assert_quiet(check, cases.map(|(file, old, new)| marked(file, old, new)));
    }

    #[test]
    fn a_skip_is_new_when_it_loses_its_condition_and_not_when_it_moves() {
        assert_snapshot!(flagged(check, [marked(GO, "if slow {\nt.Skip()\n}", "t.Skip()")]));
        let dormant = "class ATest {\nvoid a() { b(); }\n}\n";
        assert_quiet(check, [(JAVA.0, dormant, &*JAVA.1.replace("MARK", "@Ignore"))]);
        let skipped = PYTHON.1.replace("MARK", "@pytest.mark.skip");
        assert_quiet(
            check,
            [change_of(&[("test_a.py", &skipped, ""), ("test_b.py", "", &skipped)])],
        );
    }
}
