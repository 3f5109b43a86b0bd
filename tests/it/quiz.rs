//! Taking the quiz, in the dashboard and by a code, and what the gate makes of it.

use std::{fs, path::Path};

use dawnwatch::{domain::quiz::code::check_digits, system::files};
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
    include_str!("../fixtures/rule.py").replace("NOUN", noun).replace("LIMIT", &limit.to_string())
}

/// Eight new rules, each with an unchanged caller. A quiz is required.
pub fn shop() -> World {
    let world =
        World::on_branch("main", &[(".dawnwatch.toml", "[quiz]\nrequired_above_lines = 10\n")]);
    for (index, noun) in NOUNS.iter().enumerate() {
        world.write(format!("src/{noun}.py"), format!("def check_{noun}(item):\n    pass\n"));
        world.write(
            format!("src/flow{index}.py"),
            format!("from src.{noun} import check_{noun}\ndef start_step_{index}(item):\n    check_{noun}(item)\n"),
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
    let pick = |(index, question): (usize, &Value)| {
        let options = question["options"].as_array().unwrap().len() as u8;
        (question["answer"].as_u64().unwrap() as u8 + u8::from(index < missed)) % options
    };
    quiz["questions"].as_array().unwrap().iter().enumerate().map(pick).collect()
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
    assert_eq!(world.findings("gate")[0], "quiz-missing");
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

    let edited = |noun| rule(noun, 30).replace("owner", "buyer").replace("BANNED", "CLOSED");
    NOUNS[..3].iter().for_each(|noun| world.write(format!("src/{noun}.py"), edited(noun)));
    assert_eq!(world.findings("gate")[0], "quiz-missing");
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

/// A judge that writes one question and invents the citation of another. Without the code, it picks `blind`.
fn judged_questions(blind: &str) -> (Vec<Value>, String) {
    let world = shop();
    let question = |line, text| {
        json!({"file": "src/basket.py", "line": line, "quote": "item.weight > 20", "question": text, "right": "It passes",
               "wrong_1": "It is refused", "wrong_2": "It is cut", "wrong_3": "It is logged", "explanation": "The limit is 20."})
    };
    let written: Value = (0..4)
        .map(|n| question(2, format!("What of a basket of 1{n}?")))
        .chain([question(99, "Invented?".to_owned())])
        .collect();
    let script = format!(
        "import json, os, re, sys\n\
         picks = re.findall(r'Question (\\d):(?:.*\\n)+?  (\\d)\\. {blind}', sys.stdin.read())\n\
         answers = [dict(number=int(number), option=int(option)) for number, option in picks] or {written}\n\
         print(json.dumps(dict(token=os.environ['DAWNWATCH_JUDGE_TOKEN'], answers=answers)))\n"
    );
    world.write("../judge.py", script);
    world.write(
        "../.config/dawnwatch/config.toml",
        format!("[judge]\ncommand = 'python3 {}/judge.py'\n", world.home.display()),
    );
    let mut questions = page(&world)["questions"].as_array().unwrap().clone();
    questions.retain(|question| question["is_judged"] == true);
    (questions, fs::read_to_string(world.home.join("report.html")).unwrap())
}

#[test]
fn a_judges_question_needs_a_true_citation_and_must_not_be_answerable_without_the_code() {
    let (added, html) = judged_questions("It is cut");
    let right =
        |one: &Value| one["options"][one["answer"].as_u64().unwrap() as usize] == "It passes";
    assert!((1..=2).contains(&added.len()) && added.iter().all(right));
    assert!(html.contains("written by a model") && !html.contains("Invented?"));
    assert!(judged_questions("It passes").0.is_empty());
}

#[test]
fn a_quiz_that_the_first_release_set_is_still_graded() {
    let world = shop();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/state-v1");
    let old = files::list(&stored, 9, &|_| false)
        .files
        .into_iter()
        .find(|file| file.parent().unwrap().ends_with("quizzes"))
        .unwrap();
    let (own, mut quiz) =
        (page(&world), serde_json::from_slice::<Value>(&fs::read(&old).unwrap()).unwrap());
    for key in
        ["content", "look", "worktree", "is_page"].into_iter().filter(|key| !own[key].is_null())
    {
        quiz[key] = own[key].clone();
    }
    let state =
        fs::read_dir(world.home.join("state/repos")).unwrap().next().unwrap().unwrap().path();
    world.write(state.join("quizzes").join(old.file_name().unwrap()), quiz.to_string());
    assert_eq!(world.json(&code(&quiz, 1))["correct"], 4);
}
