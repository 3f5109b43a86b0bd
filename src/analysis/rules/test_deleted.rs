//! A test that is gone while the code that it tested stays.

use std::cell::LazyCell;

use super::support::{
    Fate, PlacedTest, Subject,
    behaviour::{Behaviour, Removals},
};
use crate::{
    domain::findings::{
        finding::{About, Finding},
        rule::{Rule, Severity},
    },
    syntax::model::{SkipKind, Strength, inside},
};

const FIX: &str = "Restore the test, or remove it together with the behaviour that it checks.";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let gone = subject.lineage.fates.iter().filter(|(_, fate)| matches!(fate, Fate::Gone));
    let removals = LazyCell::new(|| Removals::of(subject));
    gone.filter_map(|(old, _)| judge(subject, &removals, *old)).collect()
}

pub(super) fn judge(subject: &Subject, removals: &Removals, placed: PlacedTest) -> Option<Finding> {
    let PlacedTest { file, test } = placed;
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
    finding.about = Some(About::Test(test.name.clone()));
    match removals.behaviour_of(placed) {
        Behaviour::Removed => return None,
        Behaviour::PerhapsRemoved(evidence) => {
            finding.severity = Severity::Medium;
            finding.message += "; what it checked may be gone too";
            finding.evidence.push(evidence);
        }
        Behaviour::Ships(Some(evidence)) => {
            finding.message += "; what it checked still ships";
            finding.evidence.push(evidence);
        }
        Behaviour::Ships(None) => {}
    }
    Some(finding)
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
    fn an_edit_to_its_subject_does_not_account_for_it() {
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

    const GUARD: &str = "    if part > order.paid:\n        raise Refused('more than was paid')\n";

    /// Deletes a test, and edits a `refund` that has a guard.
    fn without(test: &str, (from, to): (&str, &str)) -> Change {
        let old = format!("def refund(order, part):\n{GUARD}    return order.less(part)\n");
        let tests = format!("{KEPT}def test_too_much():\n    {test}\n");
        change_of(&[("tests/test_pay.py", &tests, KEPT), ("pay.py", &old, &old.replace(from, to))])
    }

    #[test]
    fn it_blocks_while_its_behaviour_ships_however_the_test_reaches_that() {
        let direct = "with raises(Refused):\n        refund(order(4), 5)";
        let by_command = "assert 'more than was paid' in shell('pay back 5').stderr";
        let moved = format!(
            "    check(order, part)\n    return order.less(part)\ndef check(order, part):\n{GUARD}"
        );
        let whole_body = format!("{GUARD}    return order.less(part)\n");
        let edits = [("less", "minus"), (&*whole_body, &*moved)];
        let cases =
            [direct, by_command].into_iter().flat_map(|test| edits.map(|edit| without(test, edit)));
        assert_snapshot!(flagged(check, cases));
        assert_quiet(check, [direct, by_command].map(|test| without(test, (GUARD, ""))));
    }

    #[test]
    fn one_sign_of_a_removal_leaves_it_in_doubt() {
        let cases = [
            without("assert refund(order(4), 5) is None", (GUARD, "")),
            without(
                "assert 'more than was paid' in shell('pay back 5')",
                ("more than was paid", "too much"),
            ),
        ];
        assert_snapshot!(flagged(check, cases));
    }
}
