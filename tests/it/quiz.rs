//! Taking the quiz, in the dashboard and by a code, and what the gate makes of it.

use std::fs;

use dawnwatch::domain::quiz::code::check_digits;
use serde_json::{Value, json};

use crate::{
    screens::Dashboard,
    support::{
        column,
        session::{GREEN, Session},
        world::World,
    },
};

const NOUNS: [&str; 8] =
    ["basket", "voucher", "parcel", "invoice", "account", "address", "payment", "review"];

fn rule(noun: &str, limit: u32) -> String {
    format!(
        "def check_{noun}(item):\n    if item.{noun}_size > {limit}:\n        raise TooLarge('{noun}')\n    return weigh(item.{noun})\n"
    )
}

/// Eight rules whose limits changed, each with two unchanged callers. A quiz is required.
pub fn shop() -> World {
    let world =
        World::on_branch("main", &[(".dawnwatch.toml", "[quiz]\nrequired_above_lines = 10\n")]);
    for (index, noun) in NOUNS.iter().enumerate() {
        let calls = |verb| format!("def {verb}_step_{index}(item):\n    check_{noun}(item)\n");
        world.write(format!("src/{noun}.py"), rule(noun, 10));
        world.write(
            format!("src/flow{index}.py"),
            format!("from src.{noun} import check_{noun}\n{}{}", calls("start"), calls("finish")),
        );
    }
    world.commit("Rules");
    world.git("checkout -q -b work");
    NOUNS.iter().for_each(|noun| world.write(format!("src/{noun}.py"), rule(noun, 20)));
    world
}

/// The quizzes that were set, as the state folder has them, oldest first.
pub fn issued(world: &World) -> Vec<Value> {
    let state =
        fs::read_dir(world.home.join("state/repos")).unwrap().next().unwrap().unwrap().path();
    let read = |entry: std::io::Result<fs::DirEntry>| {
        serde_json::from_slice(&fs::read(entry.unwrap().path()).unwrap()).unwrap()
    };
    let mut all: Vec<Value> = fs::read_dir(state.join("quizzes")).unwrap().map(read).collect();
    all.sort_by_key(|quiz| quiz["time"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap());
    all
}

/// The first `missed` are wrong.
pub fn answers(quiz: &Value, missed: usize) -> Vec<u8> {
    let right = column(&quiz["questions"], "answer")
        .into_iter()
        .map(|answer| answer.parse::<u8>().unwrap());
    right.enumerate().map(|(index, right)| (right + u8::from(index < missed)) % 4).collect()
}

fn page(world: &World) -> Value {
    assert_eq!(world.run("report --output ../report.html").status, 0);
    issued(world).pop().unwrap()
}

fn code(quiz: &Value, missed: usize) -> String {
    let letters: String =
        answers(quiz, missed).into_iter().map(|answer| char::from(b'A' + answer)).collect();
    let id = quiz["id"].as_str().unwrap();
    format!("quiz --code {id}-{letters}-{:02}", check_digits(&format!("{id}{letters}")))
}

#[test]
fn a_sample_is_repeatable_and_records_nothing() {
    let world = shop();
    let sample = world.json("quiz --sample --seed 7");
    assert_eq!(
        (&sample, sample["questions"].as_array().unwrap().len()),
        (&world.json("quiz --sample --seed 7"), 5)
    );
    assert!(!world.home.join("state").exists());
    world.commit("Limits");
    assert_eq!(
        world.json("quiz --sample --seed 7 --head HEAD --base main")["questions"],
        sample["questions"]
    );
    assert!(World::with_spec().run("quiz --sample").stdout.contains("too small"));
}

#[test]
fn a_code_is_graded_once_a_failure_names_what_to_read_and_a_pass_opens_the_gate() {
    let world = shop();
    assert_eq!(world.findings("gate"), ["quiz-missing"]);
    let first = page(&world);
    assert_eq!(page(&world), first);
    assert_eq!(world.run(&code(&first, 2).replacen("--code ", "--code A", 1)).status, 2);
    assert_eq!(
        world.dawnwatch(&code(&first, 0)).env("CLAUDECODE", "1").output().unwrap().status.code(),
        Some(2)
    );
    let failed = world.run(&code(&first, 2));
    assert!(
        failed.status == 1
            && failed.stdout.contains("3 of 5 right")
            && failed.stdout.contains("Read src/"),
        "{}",
        failed.stdout
    );
    assert!(world.run(&code(&first, 0)).stderr.contains("graded already"));

    let second = page(&world);
    let facts = |quiz: &Value| column(&quiz["questions"], "fact");
    // The seed is not ours to set here, and in so small a change one draw can use up a kind.
    assert!(facts(&second).iter().filter(|fact| !facts(&first).contains(fact)).count() >= 3);
    assert_eq!(world.run(&code(&second, 1)).status, 0);
    assert!(world.json("gate")["receipt"]["quiz"].as_str().unwrap().starts_with("4 of 5 right"));
    assert_eq!(column(&world.json("log")["entries"], "passed"), ["false", "true"]);

    NOUNS[..3].iter().for_each(|noun| world.write(format!("src/{noun}.py"), rule(noun, 30)));
    assert_eq!(world.findings("gate"), ["quiz-missing"]);
    let further = page(&world);
    let is_fresh = |question: &Value| {
        NOUNS[..3].iter().any(|noun| question["changed"]["file"] == format!("src/{noun}.py"))
    };
    assert!(
        further["is_follow_up"] == true
            && further["questions"].as_array().unwrap().iter().all(is_fresh)
    );
    world.run(&code(&further, 0));
    assert_eq!(world.run("gate").status, 0);
}

#[test]
fn the_gate_suggests_a_quiz_for_a_large_or_an_unattended_change() {
    let world = World::on_branch("work", &[]);
    world.write("notes.txt", "a line\n");
    assert_eq!(world.json("gate")["quiz_suggested"], Value::Null);
    let mut session = Session::new(&world);
    (0..20).fold(session.prompt("Write the notes"), |session, _| session.run("pytest", GREEN));
    assert!(world.run("gate").stdout.contains("worked for 40 minutes with nobody there"));
    world.write("notes.txt", "a line\n".repeat(400));
    assert_eq!(
        (world.json("gate")["quiz_suggested"].clone(), world.run("gate").status),
        (json!("the change has 400 lines"), 0)
    );
}

#[test]
fn a_flagged_question_is_journalled_and_replaced_but_only_one_after_its_answer() {
    let mut dashboard = Dashboard::on(shop(), (100, 40));
    assert!(dashboard.press("5p").contains("← start_step_0"));
    let first = dashboard.press("⎋⏎");
    let second = dashboard.press("f");
    assert!(
        second.contains("Question 1 of 5") && second.lines().nth(4) != first.lines().nth(4),
        "{second}"
    );
    assert!(dashboard.press("af").contains("choose"));
    assert!(dashboard.press("af").contains("only one answered question"));
    assert!(dashboard.press("⏎a⏎a⏎a⏎a⏎").contains("of 5 right"));
    let entries = &dashboard.world.json("log")["entries"];
    assert_eq!(column(entries, "event"), ["QUIZ_FLAG", "QUIZ_FLAG", "QUIZ"]);
}

#[test]
fn a_judge_s_question_is_added_only_with_a_true_citation() {
    let world = shop();
    let question = |line, text| {
        json!({"file": "src/basket.py", "line": line, "quote": "item.basket_size > 20", "question": text, "right": "It passes",
               "wrong_1": "It is refused", "wrong_2": "It is cut", "wrong_3": "It is logged", "explanation": "The limit is 20."})
    };
    let many: Value = (0..6)
        .map(|n| question(2, format!("What of a basket of 1{n}?")))
        .chain([question(99, "Invented?".to_owned())])
        .collect();
    world.write(
        "../judge.sh",
        format!("printf '{{\"token\":\"%s\",\"answers\":%s}}' \"$DAWNWATCH_JUDGE_TOKEN\" '{many}'"),
    );
    world.write(
        "../.config/dawnwatch/config.toml",
        format!("[judge]\ncommand = 'sh {}/judge.sh'\n", world.home.display()),
    );
    let quiz = page(&world);
    let added: Vec<_> = quiz["questions"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|question| question["is_judged"] == true)
        .collect();
    assert!(
        (1..=2).contains(&added.len())
            && added
                .iter()
                .all(|q| q["options"][q["answer"].as_u64().unwrap() as usize] == "It passes")
    );
    let html = fs::read_to_string(world.home.join("report.html")).unwrap();
    assert!(html.contains("written by a model") && !html.contains("Invented?"));
}
