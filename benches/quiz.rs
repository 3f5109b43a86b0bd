//! How long a quiz takes to make, and how often guessing passes it. Run with
//! `cargo bench --bench quiz -- CASES`, where each line of CASES is a checkout, a base and a spec.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::print_stdout)]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/support/mod.rs"]
mod support;
mod timing;

use std::{collections::HashSet, fs};

use serde_json::Value;
use support::{column, world::World};

const SEEDS: usize = 20;
const HABITS: [&str; 6] =
    ["first", "last", "longest", "shortest", "most shared words", "most like the others"];

/// What each habit picks. Of equals it takes the last, which the generator does not plan for.
fn picks(question: &Value) -> [usize; 6] {
    let options: Vec<&str> = question["options"]
        .as_array()
        .unwrap()
        .iter()
        .map(|option| option.as_str().unwrap())
        .collect();
    let words = |text: &str| {
        text.to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect::<HashSet<_>>()
    };
    let asked = words(question["prompt"].as_str().unwrap());
    let best = |score: &dyn Fn(&str) -> i64| {
        (0..options.len()).max_by_key(|index| score(options[*index])).unwrap()
    };
    [
        0,
        options.len() - 1,
        best(&|option| option.len() as i64),
        best(&|option| -(option.len() as i64)),
        best(&|option| words(option).intersection(&asked).count() as i64),
        best(&|option| {
            options
                .iter()
                .filter(|other| **other != option)
                .map(|other| words(other).intersection(&words(option)).count() as i64)
                .sum()
        }),
    ]
}

fn main() {
    let Some(cases) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else {
        return println!("name a file of cases");
    };
    let (world, mut quizzes, mut asked) = (World::unborn(), 0, 0);
    let mut scores = [(0, 0); HABITS.len()];
    for case in fs::read_to_string(cases).unwrap().lines() {
        let [folder, base, spec] = case.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let sample = |seed| {
            world.json(&format!(
                "-C {folder} quiz --sample --seed {seed} --base {base} --spec {spec}"
            ))["questions"]
                .take()
        };
        let [floor, made] = timing::medians(
            5,
            [&mut || drop(world.git(&format!("-C {folder} diff {base}"))), &mut || drop(sample(0))],
        );
        println!(
            "{made:>7.0?} {:>4.0}× git diff  {folder}  {}",
            made.div_duration_f64(floor),
            column(&sample(0), "kind").join(" ")
        );
        for quiz in (0..SEEDS).map(sample) {
            let questions = quiz.as_array().unwrap();
            quizzes += usize::from(!questions.is_empty());
            asked += questions.len();
            for (habit, (passes, hits)) in scores.iter_mut().enumerate() {
                let right = questions
                    .iter()
                    .filter(|question| question["answer"] == picks(question)[habit])
                    .count();
                *hits += right;
                *passes += usize::from(right > 0 && right * 5 >= questions.len() * 4);
            }
        }
    }
    for (habit, (passes, hits)) in HABITS.iter().zip(scores) {
        println!("{habit}: passes {passes} of {quizzes}, and gets {hits} of {asked} right");
    }
}
