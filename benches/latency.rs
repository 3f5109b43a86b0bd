//! From a line being appended to a file until it is on screen, in a pseudo-terminal, beside
//! `tail -f` in the same terminal as the floor. Run with `cargo bench --bench latency`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::print_stdout)]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/support/mod.rs"]
mod support;

use std::{
    thread,
    time::{Duration, Instant},
};

use support::{
    pty::Pty,
    session::{GREEN, Session},
    world::World,
};

const ROUNDS: usize = 60;
const FILES: usize = 200;
const EARLIER_RUNS: usize = 300;
const LOG: &str = ".sprints/active/honesty-warnings.log";

/// The median and the 95th percentile. `write` is given a word that must then appear.
fn measure(pty: &mut Pty, label: &str, mut write: impl FnMut(&str)) -> [Duration; 2] {
    let round = |round| {
        // Keeps the top of the list in sight. `tail` only echoes it.
        pty.press("g");
        thread::sleep(Duration::from_millis(60));
        let word = format!("{label}{round}x");
        let start = Instant::now();
        write(&word);
        pty.wait_for(&word);
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..ROUNDS).map(round).collect();
    times.sort();
    [times[ROUNDS / 2], times[ROUNDS * 95 / 100]]
}

fn main() {
    let world = World::on_branch("work", &[]);
    for file in 0..FILES {
        world.write(format!("src/m{}/f{file}.py", file % 10), "total = price * count\n".repeat(50));
    }
    let mut session = Session::new(&world);
    for _ in 0..EARLIER_RUNS {
        session
            .write("src/m0/f0.py", "total = 1")
            .run("pytest", GREEN)
            .finish("All 48 tests pass.");
    }
    world.append(LOG, "");
    let append = |word: &str| world.append(LOG, &format!("{word}\n"));
    let floor = measure(&mut Pty::spawn(&world, &["tail", "-f", LOG]), "floor", append);
    world.write(LOG, "");

    // The feed shows the newest first, so each source is timed on a screen where it is the newest.
    let mut pty = Pty::dawnwatch(&world, &["--screen", "checks"]);
    pty.wait_for("pytest");
    let mut results = vec![("tail -f (floor)", floor)];
    results.push((
        "transcript",
        measure(&mut pty, "run", |word| {
            session.run(&format!("pytest -k {word}"), GREEN);
        }),
    ));
    pty.press("1");
    results.push(("honesty log", measure(&mut pty, "warning", append)));
    results.push((
        "checkpoint",
        measure(&mut pty, "point", |word| {
            world.write(
                format!(".claude/session-state/checkpoints/{word}.md"),
                format!("# Checkpoint: {word}\n"),
            );
        }),
    ));
    pty.press("3");
    results.push((
        "edit to the diff",
        measure(&mut pty, "edit", |word| world.write("src/m0/f0.py", word)),
    ));

    println!("{:<18}{:>12}{:>12}{:>20}", "source", "median", "95th", "median over floor");
    for (source, [median, high]) in results {
        println!(
            "{source:<18}{median:>12.1?}{high:>12.1?}{:>19.0}×",
            median.div_duration_f64(floor[0])
        );
    }
}
