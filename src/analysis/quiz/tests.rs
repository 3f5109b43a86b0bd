use std::collections::{HashMap, HashSet};

use super::*;
use crate::{
    analysis::{
        diff::change_of,
        reach::{self, Codebase},
    },
    domain::{
        change::Change,
        digest::Digest,
        quiz::question::{Question, QuestionKind},
        spec::trace::Tracings,
    },
};

const NOUNS: [&str; 8] =
    ["basket", "voucher", "parcel", "invoice", "account", "address", "payment", "review"];

/// Each noun has a rule whose limit changed. Two unchanged functions call it, and every other rule
/// has a test.
fn shop() -> (Change, Codebase) {
    let rule = |noun: &str, limit: usize| {
        format!(
            "def check_{noun}(item):\n    if item.{noun}_size > {limit}:\n        raise TooLarge('{noun}')\n    return weigh(item.{noun})\n"
        )
    };
    let changed = NOUNS.map(|noun| (format!("src/{noun}.py"), rule(noun, 10), rule(noun, 20)));
    let change = change_of(
        &changed.iter().map(|(path, old, new)| (&**path, &**old, &**new)).collect::<Vec<_>>(),
    );
    let callers = NOUNS.iter().enumerate().map(|(index, noun)| {
        let calls = |verb| format!("def {verb}_step_{index}(item):\n    check_{noun}(item)\n");
        (
            format!("src/flow{index}.py"),
            format!("from src.{noun} import check_{noun}\n{}{}", calls("start"), calls("finish")),
        )
    });
    let tests = NOUNS.iter().enumerate().step_by(2).map(|(index, noun)| {
        (format!("tests/test_{index}.py"), format!("from src.{noun} import check_{noun}\ndef test_case_{index}():\n    assert check_{noun}(sample)\n"))
    });
    let codebase = Codebase::new(&change, callers.chain(tests).collect());
    (change, codebase)
}

fn with_quizzes<T>(
    (change, codebase): (Change, Codebase),
    work: impl FnOnce(&dyn Fn(&Wishes) -> Vec<Question>) -> T,
) -> T {
    let material = Material {
        change: &change,
        codebase: &codebase,
        sites: &reach::sites(&codebase, &[]),
        spec: None,
        tracings: &Tracings::default(),
        authors: &HashMap::new(),
        findings: &[],
        uncovered: &|_| &[],
    };
    work(&|wishes| {
        generate(&material, wishes).map(|selection| selection.questions).unwrap_or_default()
    })
}

fn wishes(purpose: Purpose, seed: u64, asked: &HashSet<Digest>) -> Wishes<'_> {
    static NONE: std::sync::LazyLock<HashSet<Digest>> = std::sync::LazyLock::new(HashSet::new);
    Wishes { purpose, seed, asked, faulty: &NONE, fresh: None }
}

#[test]
fn exactly_the_right_option_holds_and_no_habit_passes() {
    with_quizzes(shop(), |quiz| {
        for seed in 0..12 {
            let questions = quiz(&wishes(Purpose::Attempt, seed, &HashSet::new()));
            assert_eq!(
                (questions.len(), questions.iter().map(|q| q.kind).collect::<HashSet<_>>().len()),
                (5, 3)
            );
            let guesses = questions.iter().fold(Guesses::default(), |guesses, q| {
                guesses.after(&q.prompt, &q.options, q.answer)
            });
            assert!(guesses.best() <= 2, "{questions:#?}");
            for Question { prompt, options, answer, changed, .. } in &questions {
                let index = NOUNS.iter().position(|noun| changed.file.contains(noun)).unwrap();
                let holds = |option: &String| match option.as_str() {
                    _ if prompt.contains("no test call") => {
                        NOUNS.iter().skip(1).step_by(2).any(|noun| option.contains(noun))
                    }
                    _ if option.contains("_size >") => {
                        *option == format!("item.{}_size > 20", NOUNS[index])
                    }
                    _ => [
                        format!("_step_{index} "),
                        format!("test_case_{index} "),
                        format!("'{}'", NOUNS[index]),
                    ]
                    .iter()
                    .any(|mark| option.contains(mark)),
                };
                assert_eq!(
                    (0..4).filter(|option| holds(&options[*option])).collect::<Vec<_>>(),
                    [*answer],
                    "{prompt} {options:?}"
                );
            }
        }
    });
}

#[test]
fn practice_never_shows_a_real_question_and_a_retry_asks_new_ones() {
    with_quizzes(shop(), |quiz| {
        // One wording can have two right answers, and is then two questions.
        let marks = |question: &Question| {
            [
                question.fact,
                Digest::of_parts([&question.prompt, &question.options[question.answer]]),
            ]
        };
        let none = HashSet::new();
        let practised: Vec<_> =
            (0..12).flat_map(|seed| quiz(&wishes(Purpose::Practice, seed, &none))).collect();
        let mut seen: HashSet<_> = practised.iter().flat_map(marks).collect();
        assert!(!seen.is_empty());
        let mut asked = HashSet::new();
        for attempt in 0..2 {
            let questions = quiz(&wishes(Purpose::Attempt, attempt, &asked));
            assert_eq!(
                questions.iter().flat_map(marks).filter(|mark| seen.insert(*mark)).count(),
                10
            );
            asked.extend(questions.iter().flat_map(|q| [q.fact, Digest::of(&q.prompt)]));
        }
    });
}

#[test]
fn after_a_pass_only_the_further_change_is_asked_about() {
    with_quizzes(shop(), |quiz| {
        let fresh = NOUNS[..3].iter().map(|noun| (format!("src/{noun}.py"), vec![2])).collect();
        let questions =
            quiz(&Wishes { fresh: Some(&fresh), ..wishes(Purpose::Attempt, 1, &HashSet::new()) });
        assert!(
            questions.len() >= 3
                && questions.iter().all(|question| fresh.contains_key(&*question.changed.file))
        );
    });
}

#[test]
fn a_small_change_gets_no_quiz() {
    let change =
        change_of(&[("a.py", "def f(x):\n    return x + 1\n", "def f(x):\n    return x + 2\n")]);
    let codebase = Codebase::new(&change, Vec::new());
    assert_eq!(
        with_quizzes((change, codebase), |quiz| quiz(&wishes(
            Purpose::Attempt,
            0,
            &HashSet::new()
        ))),
        []
    );
}

#[test]
fn a_new_dependency_a_migration_and_an_example_are_asked_about() {
    let (had, step) =
        ("alpha\nbravo\ndelta\n", |name: &str| format!("ALTER TABLE shop ADD {name} int;\n"));
    let checks: String = (1..5).map(|n| format!("    assert double({n}) == {}\n", n * 2)).collect();
    let tests = format!("from sums import double\ndef test_it():\n{checks}");
    for (path, old, new, risk) in [
        ("migrations/004.sql", "", step("fourth"), step("fourth").trim()),
        ("requirements.txt", had, format!("{had}gamma\n"), "gamma"),
    ] {
        let change = change_of(&[
            (path, old, &new),
            ("sums.py", "", "def double(n):\n    return n * 2\n"),
            ("test_sums.py", "", &tests),
        ]);
        let earlier =
            ["first", "second", "third"].map(|name| (format!("migrations/{name}.sql"), step(name)));
        let codebase = Codebase::new(&change, earlier.into());
        let questions = with_quizzes((change, codebase), |quiz| {
            quiz(&wishes(Purpose::Attempt, 3, &HashSet::new()))
        });
        let right = |kind| {
            let of_kind = questions.iter().filter(|q| q.kind == kind);
            of_kind.map(|q| q.options[q.answer].as_str()).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(Vec::from_iter(right(QuestionKind::Risk)), [risk]);
        assert_eq!(Vec::from_iter(right(QuestionKind::What)), ["2", "4", "6", "8"]);
    }
}
