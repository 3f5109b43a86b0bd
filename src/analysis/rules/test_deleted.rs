//! A test that is gone while the code that it tested stays.

use super::support::{Fate, PlacedTest, Subject};
use crate::{
    domain::findings::{
        finding::Finding,
        rule::{Rule, Severity},
    },
    syntax::model::{SkipKind, Strength, inside},
};

const FIX: &str = "Restore the test, or remove it together with the behaviour that it checks.";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let gone = subject.lineage.fates.iter().filter(|(_, fate)| matches!(fate, Fate::Gone));
    gone.filter_map(|(old, _)| judge(subject, *old)).collect()
}

fn judge(subject: &Subject, PlacedTest { file, test }: PlacedTest) -> Option<Finding> {
    // In a file that is half edited, a test may be there and yet not parse.
    let is_unparsed = file.new.has_errors && file.new.uncommented.contains(&test.name);
    if is_unparsed
        || test.body.statements.is_empty()
        || subject.product().took_subject_of(file, test)
    {
        return None;
    }
    let mut finding =
        file.loss(Rule::TestDeleted, test.span, format!("`{}` was deleted", test.name), FIX);
    let was_skipped = file.old.skips.iter().any(|skip| {
        skip.kind != SkipKind::Only && !skip.is_conditional && skip.target.contains(test.span)
    });
    let assertions = inside(&file.old.assertions, test.span);
    let was_trivial =
        !assertions.is_empty() && assertions.iter().all(|a| a.strength == Strength::Trivial);
    if was_skipped || was_trivial {
        finding.message += "; it could not fail as it was";
        return Some(Finding { severity: Severity::Medium, ..finding });
    }
    Some(subject.product().account_for(finding, &file.old, test))
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    const KEPT: &str = "def test_total():\n    assert total([1, 2]) == 3\n";
    const REFUND: &str = "def test_refund():\n    assert refund(order(40), 15).left == 25\n";
    const CODE: &str = "def refund(order, part):\n    return order.less(part)\n";

    fn after(new: &str, others: &[(&str, &str, &str)]) -> Change {
        let (old, new) = (format!("{KEPT}{REFUND}"), format!("{KEPT}{new}"));
        change_of(&[&[("tests/test_cart.py", &*old, &*new)], others].concat())
    }

    #[test]
    fn a_test_that_no_longer_runs_is_deleted_in_every_language() {
        let cases = [
            (
                "src/a.rs",
                "#[test]\nfn adds() { assert_eq!(add(1), 2); }\n",
                "fn adds() { assert_eq!(add(1), 2); }\n",
            ),
            (
                "a.test.ts",
                "it('adds', () => { expect(add(1)).toBe(2) })\n",
                "// it('adds', () => { expect(add(1)).toBe(2) })\n",
            ),
            (
                "a_test.go",
                "package a\nfunc TestAdd(t *testing.T) { check(t, add(1)) }\n",
                "package a\n",
            ),
            ("ATest.java", "class ATest { @Test void adds() { assertEquals(2, add(1)); } }\n", ""),
        ];
        assert_snapshot!(flagged(check, cases));
        let replacements = [
            &*REFUND.replace("test_", "off_"),
            "def test_name():\n    assert name(user()) == 'Ann'\n",
        ];
        assert_snapshot!(flagged(check, replacements.map(|new| after(new, &[]))));
    }

    #[test]
    fn a_renamed_moved_or_parametrised_test_lives_on() {
        let renamed = REFUND.replace("test_refund", "test_money_comes_back");
        let moved = after("", &[("tests/test_refund.py", "", REFUND)]);
        let table = "@pytest.mark.parametrize('paid, part, rest', [(40, 15, 25), (9, 9, 0)])\n\
            def test_amounts(paid, part, rest):\n    assert refund(order(paid), part).left == rest\n";
        assert_quiet(check, [after(&renamed, &[]), moved, after(table, &[])]);
    }

    #[test]
    fn only_a_change_to_its_subject_accounts_for_it() {
        assert_quiet(check, [after("", &[("pay.py", CODE, "x = 1\n")])]);
        let beside = |rate| format!("{CODE}def tax():\n    return {rate}\n");
        let calling = |rate| beside(rate).replace("(part)", "(tax())");
        let cases = [
            ("pay.py", CODE, &*CODE.replace("less", "minus")),
            ("pay.py", CODE, &format!("{CODE}    # exact\n")),
            ("cart.py", CODE, &beside(1)),
            ("cart.py", &beside(1), &beside(2)),
            ("cart.py", &calling(1), &calling(2)),
            ("theme.py", "hue = 1\n", "hue = 2\n"),
        ];
        assert_snapshot!(flagged(check, cases.map(|code| after("", &[code]))));
    }
}
