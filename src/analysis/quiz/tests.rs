use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::LazyLock,
};

use super::{draft::Answers, *};
use crate::{
    analysis::{
        diff::change_of,
        reach::{self, Codebase},
    },
    domain::{
        digest::Digest,
        quiz::question::{Form, Question},
        spec::trace::Tracings,
    },
};

const NOUNS: [&str; 8] =
    ["basket", "voucher", "parcel", "invoice", "account", "address", "payment", "review"];

const STORE_BEFORE: &str = "\
RETRIES = 2


def load(path, strict):
    text = path.read_text()
    if not text.strip():
        return {}
    if text.startswith('#!'):
        return None
    if len(text) > 4000:
        raise ValueError('far too big to read')
    table = parse(text)
    announce(table)
    record(table)
    return table


def report(rows):
    rows = sorted(rows)
    print(rows)
    return rows


def restore(path):
    kept = load(path, True)
    print(kept)
    return kept


def count(rows):
    total = len(rows)
    print(total)
    return total


def names(rows):
    found = list(rows)
    print(found)
    return found
";

const SAVE: &str = "

TIMEOUT = 45


def check(entry):
    if entry.age > 3:
        raise Refused('the token has expired')
    if entry.owner is None:
        return False
    return entry.is_signed


def save(entry, path):
    is_fine = check(entry)
    # Two writers would otherwise overwrite each other.
    guard = take_lock(path)
    body = encode(entry)
    try:
        path.write_text(body)
    except OSError:
        warn(entry)
    wait(guard, TIMEOUT)
    return is_fine
";

fn store() -> Vec<(String, String, String)> {
    let after = STORE_BEFORE
        .replace("RETRIES = 2", "RETRIES = 5")
        .replace("text.startswith('#!')", "strict and is_binary(text)")
        .replace("announce(table)\n    record(table)", "record(table)\n    announce(table)");
    let tests: String = ["keeps_a_fresh_entry", "warns_of_full_disks", "takes_turns", "closes_all"]
        .iter()
        .zip(1..)
        .map(|(name, number)| {
            format!("def test_{name}():\n    assert outcome({number}) == {number}\n\n\n")
        })
        .collect();
    vec![
        ("store.py".into(), STORE_BEFORE.into(), after + SAVE),
        ("test_store.py".into(), String::new(), tests),
    ]
}

fn shop() -> Vec<(String, String, String)> {
    let rule = |noun| include_str!("../../../tests/fixtures/rule.py").replace("NOUN", noun);
    NOUNS.map(|noun| (format!("src/{noun}.py"), String::new(), rule(noun))).into()
}

fn with_material<T>(
    files: &[(String, String, String)],
    work: impl for<'a> FnOnce(&'a Material<'a>) -> T,
) -> T {
    let change = change_of(
        &files.iter().map(|(path, old, new)| (&**path, &**old, &**new)).collect::<Vec<_>>(),
    );
    let codebase = Codebase::new(&change, Vec::new());
    work(&Material {
        change: &change,
        codebase: &codebase,
        sites: &reach::sites(&codebase, &[]),
        spec: None,
        tracings: &Tracings::default(),
        authors: &HashMap::new(),
        findings: &[],
        parts: &[],
        proof_findings: Vec::new(),
        uncovered: &|_| &[],
    })
}

fn quiz<'a>(material: &'a Material<'a>, wishes: &Wishes) -> Vec<Question> {
    generate(material, wishes).map(|selection| selection.questions).unwrap_or_default()
}

fn wishes(purpose: Purpose, seed: u64, asked: &HashSet<Digest>) -> Wishes<'_> {
    static NONE: LazyLock<HashSet<Digest>> = LazyLock::new(HashSet::new);
    Wishes { purpose, seed, asked, faulty: &NONE, fresh: None }
}

#[test]
fn each_question_has_the_right_key_and_no_word_of_its_line() {
    let drafts = with_material(&store(), drafts);
    let told = drafts.iter().map(|(_, draft)| match &draft.answers {
        Answers::Point { right, others } => {
            let wrong: Vec<_> = others.iter().filter(|line| !line.is_also_right).collect();
            assert!(!wording::gives_away(&draft.prompt, &right.text), "{}", draft.prompt);
            assert!(wrong.len() >= 3 && wrong.iter().all(|line| line.text != right.text));
            format!("{}\n    ▸ {}", draft.prompt, right.text)
        }
        Answers::Choice { right, wrong } => {
            format!("{}\n    ✔ {right}\n    ✖ {}", draft.prompt, wrong.join(" | "))
        }
    });
    insta::assert_snapshot!(Vec::from_iter(told.collect::<BTreeSet<_>>()).join("\n"));
}

#[test]
fn a_line_that_leads_to_the_same_end_is_no_wrong_place() {
    let checks: String = ["a", "b", "c", "d", "e", "f"]
        .iter()
        .zip(["None", "None", "1", "2", "3", "4"])
        .map(|(field, result)| format!("    if row.{field}:\n        return {result}\n"))
        .collect();
    let drafts = with_material(
        &[("a.py".into(), String::new(), format!("def pick(row):\n{checks}"))],
        drafts,
    );
    let asked: Vec<_> = drafts
        .iter()
        .filter(|(_, draft)| draft.prompt.contains("stop with `return None`"))
        .collect();
    assert!(!asked.is_empty());
    for (_, draft) in asked {
        let Answers::Point { others, .. } = &draft.answers else { panic!("{draft:?}") };
        let mut wrong = others.iter().filter(|line| !line.is_also_right);
        assert!(wrong.all(|line| ![2, 4].contains(&line.place.at.line)), "{others:?}");
    }
}

#[test]
fn what_follows_a_failure_is_not_asked_where_the_handler_may_end_the_program() {
    for (handler, expected) in
        [("log.warning(path)", 1), ("show_error(path)", 0), ("sys.exit(1)", 0)]
    {
        let code = format!(
            "def save(path):\n    try:\n        path.write_text('')\n    except OSError:\n        {handler}\n    count(path)\n"
        );
        let drafts = with_material(&[("a.py".into(), String::new(), code)], drafts);
        assert_eq!(
            drafts.iter().filter(|(_, draft)| draft.prompt.contains("what happens if")).count(),
            expected,
            "{handler}"
        );
    }
}

#[test]
fn the_places_follow_each_other_and_any_of_them_may_be_the_right_one() {
    let steps = |from: u8| {
        (from..from + 20).map(|n| format!("    keep(row, {n})\n\n    # Then\n")).collect::<String>()
    };
    let code =
        format!("def pick(row):\n{}    if row.is_gone:\n        return 0\n{}", steps(0), steps(20));
    let drafts = with_material(&[("a.py".into(), String::new(), code)], drafts);
    let (_, draft) = drafts.iter().find(|(_, draft)| draft.prompt.contains("stop with")).unwrap();
    let answer = |seed| {
        let asked = options::finish(
            draft,
            Guesses::default(),
            usize::MAX,
            &mut fastrand::Rng::with_seed(seed),
        )
        .unwrap();
        assert!(asked.places.windows(2).all(|pair| pair[0].at.line + 1 == pair[1].at.line));
        assert_eq!(asked.options[asked.answer], "a.py:62");
        asked.answer
    };
    assert_eq!((0..200).map(answer).collect::<HashSet<_>>().len(), 16);
}

#[test]
fn a_quiz_has_three_kinds_and_one_question_to_a_function_and_no_habit_passes() {
    with_material(&shop(), |material| {
        for seed in 0..12 {
            let questions = quiz(material, &wishes(Purpose::Attempt, seed, &HashSet::new()));
            let kinds: HashSet<_> = questions.iter().map(|one| one.kind).collect();
            let functions: HashSet<_> =
                questions.iter().map(|one| (&one.changed.file, one.changed.line > 10)).collect();
            assert!(
                questions.len() == 5 && functions.len() == 5 && kinds.len() >= 3,
                "{questions:#?}"
            );
            assert!(questions.iter().fold(Guesses::default(), Guesses::after).best() <= 2);
            assert!(questions.iter().filter(|one| one.form == Form::Point).count() >= 3);
        }
    });
}

#[test]
fn practice_never_shows_a_real_question_and_a_retry_asks_new_ones() {
    with_material(&shop(), |material| {
        let marks = |question: &Question| [question.fact, Digest::of(&question.prompt)];
        let none = HashSet::new();
        let practised =
            (0..12).flat_map(|seed| quiz(material, &wishes(Purpose::Practice, seed, &none)));
        let mut seen: HashSet<_> = practised.flat_map(|question| marks(&question)).collect();
        assert!(!seen.is_empty());
        let mut asked = HashSet::new();
        for attempt in 0..2 {
            let questions = quiz(material, &wishes(Purpose::Attempt, attempt, &asked));
            assert_eq!(
                questions.iter().flat_map(marks).filter(|mark| seen.insert(*mark)).count(),
                10
            );
            asked.extend(questions.iter().flat_map(marks));
        }
    });
}

#[test]
fn after_a_pass_only_the_further_change_is_asked_about() {
    with_material(&shop(), |material| {
        let fresh = NOUNS[..4]
            .iter()
            .map(|noun| (format!("src/{noun}.py"), Vec::from_iter(1..9)))
            .collect();
        let questions = quiz(
            material,
            &Wishes { fresh: Some(&fresh), ..wishes(Purpose::Attempt, 1, &HashSet::new()) },
        );
        assert!(
            questions.len() >= 3
                && questions.iter().all(|question| fresh.contains_key(&*question.changed.file))
        );
    });
}

#[test]
fn a_small_change_gets_no_quiz() {
    let file = |step: u8| format!("def f(x):\n    return x + {step}\n");
    let none = HashSet::new();
    assert_eq!(
        with_material(&[("a.py".into(), file(1), file(2))], |material| quiz(
            material,
            &wishes(Purpose::Attempt, 0, &none)
        )),
        []
    );
}
