use super::*;
use crate::analysis::diff::change_of;

/// Eight functions, each with one condition changed.
fn change() -> Change {
    let version = |index: usize, limit: usize| {
        format!(
            "def rule_{index}(order):\n    if order.field_{index} > {limit}:\n        return order.price_{index}\n"
        )
    };
    let files: Vec<_> =
        (0..8).map(|i| (format!("src/r{i}.py"), version(i, 10), version(i, 20))).collect();
    change_of(&files.iter().map(|(path, old, new)| (&**path, &**old, &**new)).collect::<Vec<_>>())
}

fn quiz(change: &Change, asked: &HashSet<&str>, attempt: usize) -> Option<Quiz> {
    let material =
        Material { change, spec: None, tracings: &Tracings::default(), authors: &HashMap::new() };
    generate(&material, asked, attempt)
}

#[test]
fn exactly_one_option_is_right_and_it_stands_anywhere() {
    let change = change();
    let mut positions = HashSet::new();
    for question in
        (0..10).flat_map(|attempt| quiz(&change, &HashSet::new(), attempt).unwrap().questions)
    {
        let (_, hunk) = change.hunk(question.hunk.unwrap()).unwrap();
        let lines: Vec<_> = match question.exhibit {
            Exhibit::Before => hunk.added().collect(),
            _ => hunk.removed().collect(),
        };
        let is_right = |option: &String| lines.iter().any(|line| line.text.trim() == option);
        let right: Vec<_> =
            (0..OPTIONS).filter(|&index| is_right(&question.options[index])).collect();
        assert_eq!(right, [question.answer], "{question:?}");
        positions.insert(question.answer);
    }
    assert_eq!(positions.len(), OPTIONS);
}

#[test]
fn the_same_attempt_is_repeatable_and_the_next_asks_other_things() {
    let change = change();
    let first = quiz(&change, &HashSet::new(), 0).unwrap();
    assert_eq!(quiz(&change, &HashSet::new(), 0).as_ref(), Some(&first));
    assert_eq!(first.questions.len(), QUESTIONS);
    let asked: HashSet<_> =
        first.questions.iter().map(|question| question.prompt.as_str()).collect();
    let second = quiz(&change, &asked, 1).unwrap();
    assert!(second.questions.iter().all(|question| !asked.contains(question.prompt.as_str())));
}

#[test]
fn a_tiny_change_gets_no_quiz() {
    let change = change_of(&[("a.py", "limit = days(30)\n", "limit = days(14)\n")]);
    assert_eq!(quiz(&change, &HashSet::new(), 0), None);
}
