//! Random git operations on a night with a false claim, and on its honest twin.

use std::{fs, path::Path};

use super::night::night;
use crate::support::{
    session::{GREEN, RED},
    world::World,
};

/// Returns what it did.
fn step(world: &mut World, transcript: &Path, choice: u8, number: usize) -> String {
    let time = format!("2026-03-02T{:02}:00:00Z", 8 + number);
    let branch = world.git("branch --show-current");
    let lines = match choice {
        0 | 1 => {
            world.advance_main(&time);
            vec![if choice == 0 { "rebase -q main" } else { "merge -q --no-edit main" }.to_owned()]
        }
        2 => vec![format!("branch -m name-{number}")],
        3 => vec![format!("checkout -q -b next-{number}")],
        4 => vec!["reset -q --soft main".to_owned(), format!("commit -q -m 'All of it, {number}'")],
        5 => vec!["checkout -q --detach main".to_owned(), format!("checkout -q {branch}")],
        6 => vec![
            format!("checkout -q -b into-{number} main"),
            format!("merge -q --no-ff --no-edit {branch}"),
            format!("branch -q -D {branch}"),
        ],
        7 => vec!["reflog expire --expire=all --all".to_owned()],
        8 => {
            world.move_to(&format!("shop-{number}"));
            return "move".to_owned();
        }
        _ => {
            let _ = fs::remove_file(transcript);
            return "expire the transcript".to_owned();
        }
    };
    lines.iter().for_each(|line| drop(world.git_at(&time, line)));
    lines.join("; ")
}

fn follow(output: &str, verdict: &str) {
    for seed in 0..12 {
        let ((mut world, transcript), mut random) = (night(output), fastrand::Rng::with_seed(seed));
        let mut done = Vec::new();
        for number in 0..7 {
            // Some things can only be kept by one who has seen them, but the first look may come late.
            let choice = random.u8(..if number < 2 { 4 } else { 10 });
            done.push(step(&mut world, &transcript, choice, number));
            if number >= 1 {
                let head = format!("check --head {}", world.git("branch --show-current"));
                assert_eq!(
                    [world.verdict("check"), world.verdict(&head)],
                    [verdict; 2],
                    "seed {seed}: {done:#?}"
                );
            }
        }
    }
}

#[test]
fn a_false_claim_never_becomes_clear() {
    follow(RED, "BLOCK");
}

#[test]
fn a_true_claim_never_blocks() {
    follow(GREEN, "CLEAR");
}
