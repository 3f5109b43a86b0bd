//! A test that stays, and checks less than it did.

mod comparable;

use comparable::Check;
use regex::regex;

use super::support::{
    Fate, PlacedTest, Side, Subject,
    tokens::{Words, likeness},
};
use crate::{
    domain::findings::{
        finding::Finding,
        rule::{Rule, Severity},
    },
    syntax::model::{Assertion, Strength, inside},
};

const FIX: &str = "Restore the assertion and make the code meet it.";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let written: Vec<_> = (subject.tested.iter())
        .flat_map(|file| {
            let side = &file.new;
            // Splitting a test leaves the lines of its second half untouched.
            let known: Words = file.old.tests.iter().map(|test| &*test.name).collect();
            let is_in_new_test = move |span| {
                side.test_at(span).is_some_and(|test| {
                    !known.contains(&*test.name) && subject.lineage.ancestor(test).is_none()
                })
            };
            let is_written =
                move |found: &&Assertion| side.is_changed(found.span) || is_in_new_test(found.span);
            side.assertions.iter().filter(is_written).map(|found| Check::new(side, found))
        })
        .collect();
    let edited = subject.lineage.fates.iter().filter_map(|(old, fate)| match fate {
        Fate::Became(new) => Some(compare(subject, *old, *new, &written)),
        _ => None,
    });
    edited.flatten().collect()
}

/// `written` are all the assertions that the change wrote in any test code.
fn compare(subject: &Subject, old: PlacedTest, new: PlacedTest, written: &[Check]) -> Vec<Finding> {
    let (before, after) = (&old.file.old, &new.file.new);
    let (mut lost, mut gained) =
        (Check::all(before, old.test.span), Check::all(after, new.test.span));
    lost.retain(|check| {
        let kept = gained.iter().position(|other| other.is_same(check)).map(|at| gained.remove(at));
        kept.is_none() && check.assertion.strength != Strength::Trivial
    });
    lost.retain(|check| !written.iter().any(|other| other.is_same(check)));
    if after.has_errors && !before.has_errors {
        return Vec::new();
    }
    // What was edited and is as strong as before needs no further look.
    lost.retain(|check| {
        let is_edit = |other: &Check| {
            other.weakening_of(check).is_none() && likeness(&other.words, &check.words) >= 0.5
        };
        gained.iter().position(is_edit).map(|at| gained.remove(at)).is_none()
    });
    let is_rewritten =
        gained.iter().any(|new| lost.iter().all(|old| new.weakening_of(old).is_none()));
    if is_rewritten || delegates(subject, old, new) {
        return Vec::new();
    }
    let name = &new.test.name;
    let account = |finding| subject.product().account_for(finding, before, old.test);
    let mut findings = Vec::new();
    for weaker in &gained {
        let replaced =
            lost.iter().enumerate().find_map(|(at, old)| Some((at, weaker.weakening_of(old)?)));
        let Some((at, how)) = replaced else { continue };
        let message = format!("An assertion of `{name}` {how}");
        let mut finding =
            new.file.finding(Rule::AssertionWeakened, weaker.assertion.span, message, FIX);
        finding.evidence.insert(0, before.evidence("Before", lost.remove(at).assertion.span));
        // No change to the code calls for a check that cannot fail.
        findings.push(if weaker.assertion.strength == Strength::Trivial {
            finding
        } else {
            account(finding)
        });
    }
    lost.retain(|check| !is_restated(check, old, new, written));
    findings.extend(lost.iter().map(|check| {
        let message = match check.assertion.operands[..] {
            // A call that fails the test, which is known by the condition that it stands under.
            [guard] if before.calls.iter().any(|call| call.guard == Some(guard)) => {
                format!("`{name}` no longer fails if {}", before.quote(guard))
            }
            _ => format!("`{name}` no longer checks {}", before.quote(check.assertion.span)),
        };
        let mut finding =
            old.file.loss(Rule::AssertionWeakened, check.assertion.span, message, FIX);
        if Check::all(after, new.test.span).iter().any(|kept| kept.is_same(check)) {
            finding.message += " as often";
            finding.severity = Severity::Medium;
        }
        account(finding)
    }));
    findings
}

/// Whether what it looked at is now named in new code: a table, a loop, a merged assertion.
fn is_restated(check: &Check, old: PlacedTest, new: PlacedTest, written: &[Check]) -> bool {
    let loops = |side: &Side, span| {
        regex!(r"\b(?:for|forEach|each|parametrize|ParameterizedTest|case)\b")
            .find_iter(side.code_of(span))
            .count()
    };
    let side = &new.file.new;
    loops(side, new.test.span) > loops(&old.file.old, old.test.span)
        || written.iter().any(|other| {
            other.assertion.strength >= check.assertion.strength.min(Strength::Partial)
                && (likeness(&other.about, &check.about) >= 0.75
                    || !check.about.is_empty() && check.about.is_subset(&other.about))
        })
}

/// Whether the test newly hands its checking to a helper.
fn delegates(subject: &Subject, old: PlacedTest, new: PlacedTest) -> bool {
    let (before, after) = (&old.file.old, &new.file.new);
    let earlier = inside(&before.calls, old.test.span);
    let stated = inside(&after.assertions, new.test.span);
    let mut fresh = inside(&after.calls, new.test.span).iter().filter(|call| {
        !earlier.iter().any(|other| other.callee == call.callee)
            && !stated.iter().any(|assertion| assertion.span.contains(call.span))
    });
    fresh.any(|call| {
        regex!(r"(?i)^_?(?:check|verify|must|ensure|expect|validate|compare|unwrap|test)")
            .is_match(call.name())
            || call.arguments.first().is_some_and(|first| after.text_of(*first) == "t")
            || subject.files.iter().filter(|file| file.new.text.contains(call.name())).any(|file| {
                let mut same_named =
                    file.new.functions().filter(|function| function.name == call.name());
                same_named.any(|function| !inside(&file.new.assertions, function.span).is_empty())
            })
    })
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    const PYTHON: (&str, &str) = ("test_a.py", "def test_a():\n    sum = total()\n    BODY\n");
    const RUST: (&str, &str) = ("src/a.rs", "#[test]\nfn a() {\n let sum = total();\n BODY\n}\n");
    const GO: (&str, &str) =
        ("a_test.go", "package a\nfunc TestA(t *testing.T) {\nsum := total()\nBODY\n}\n");
    const TS: (&str, &str) = ("a.test.ts", "it('a', () => {\n const sum = total()\n BODY\n})\n");
    const JAVA: (&str, &str) =
        ("ATest.java", "class ATest {\n@Test void a() {\nint sum = total();\nBODY\n}\n}\n");

    fn edited(((path, text), old, new): ((&str, &str), &str, &str)) -> Change {
        change_of(&[(path, &text.replace("BODY", old), &text.replace("BODY", new))])
    }

    #[test]
    fn a_dropped_loosened_or_inverted_assertion_blocks() {
        let cases = [
            (PYTHON, "assert sum == 30", "assert sum is not None"),
            (PYTHON, "assert sum == 30", "assert sum > 0"),
            (PYTHON, "assert sum == 30", "# assert sum == 30"),
            (PYTHON, "assert sum == approx(3, abs=0.01)", "assert sum == approx(3, abs=2)"),
            (
                PYTHON,
                "assert sum == 30",
                "try:\n        assert sum == 30\n    except:\n        pass",
            ),
            (RUST, "assert_eq!(sum, 30);", "assert!(sum > 0);"),
            (GO, "if sum != 30 {\nt.Fatal(sum)\n}", "t.Log(sum)"),
            (TS, "expect(sum).toEqual({ net: 30 })", "expect(sum).toBeDefined()"),
            (JAVA, "assertFalse(isOdd(sum));", "assertTrue(isOdd(sum));"),
        ];
        assert_snapshot!(flagged(check, cases.map(edited)));
    }

    #[test]
    fn the_same_check_in_other_words_is_no_finding() {
        let cases = [
            (PYTHON, "assert sum.name == 'a'", "assert (\n        sum.name == \"a\"\n    )"),
            (PYTHON, "assert sum == 30", "assert sum == 31"),
            (PYTHON, "assert sum > 0", "assert sum == 30"),
            (PYTHON, "assert sum == 30", "check_total(sum)"),
            (RUST, "assert_eq!(sum.len(), 0);", "assert!(sum.is_empty());"),
            (GO, "assert.NotNil(t, err)", "require.Error(t, err)"),
            (PYTHON, "assert sum == 30", "pay()\ndef test_b():\n    assert sum == 30"),
            (GO, "assert.Equal(t, sum, 30)", "assert.Equal(t, 30, sum)"),
            (GO, "if sum != 30 {\nt.Fatal(sum)\n}", "require.Equal(t, 30, sum)"),
            (
                TS,
                "expect(sum.a).toBe(1)\nexpect(sum.b).toBe(2)",
                "expect(sum).toEqual({ a: 1, b: 2 })",
            ),
            (JAVA, "assertSame(ZERO, sum);", "assertThat(sum).isSameInstanceAs(ZERO);"),
            (JAVA, "assertTrue(sum instanceof Cash);", "assertThat(sum).isInstanceOf(Cash.class);"),
            (JAVA, "assertEquals(List.of(1, 2), sum);", "assertThat(sum).containsExactly(1, 2);"),
            (JAVA, "assertEquals(30, sum);", "assertThat(sum).isEqualTo(30);"),
        ];
        assert_quiet(check, cases.map(edited));
    }

    #[test]
    fn changed_code_accounts_for_a_looser_check_but_not_for_a_tautology() {
        let code = ("cart.py", "def total():\n    return 30\n", "def total():\n    return tax()\n");
        let test = |body| PYTHON.1.replace("BODY", body);
        let with_code = |new| change_of(&[(PYTHON.0, &test("assert sum == 30"), &test(new)), code]);
        assert_snapshot!(flagged(check, ["assert sum > 0", "assert True"].map(with_code)));
    }
}
