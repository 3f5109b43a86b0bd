//! What `verify` adds to a ten-second suite, beside the same suite run by the shell alone. Run with
//! `cargo bench --bench overhead`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::print_stdout)]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/support/mod.rs"]
mod support;
mod timing;

use support::world::World;

const FILES: usize = 2000;
const CHANGED: usize = 200;
const TESTS: usize = 5000;
const SUITE: &str = "sleep 10; cat ../output.txt";

fn module(file: usize, factor: usize) -> String {
    (0..20)
        .map(|index| format!("def step_{file}_{index}(total):\n    return total * {factor}\n\n\n"))
        .collect()
}

fn main() {
    let world =
        World::on_branch("main", &[(".dawnwatch.toml", &format!("[checks]\ntests = '{SUITE}'\n"))]);
    let write = |files, factor| {
        (0..files).for_each(|file| world.write(format!("src/m{file}.py"), module(file, factor)))
    };
    write(FILES, 2);
    world.commit("Start");
    world.git("checkout -q -b work");
    write(CHANGED, 3);
    let named: String =
        (0..TESTS).map(|test| format!("PASSED tests/test_all.py::test_{test}\n")).collect();
    world.write("../output.txt", format!("{named}{TESTS} passed in 10.00s\n"));

    let [alone, verified] = timing::medians(
        3,
        [&mut || drop(world.command("sh").args(["-c", SUITE]).output().unwrap()), &mut || {
            assert_eq!(world.run("verify").status, 0)
        }],
    );
    println!("{FILES} files, {CHANGED} changed, {TESTS} tests");
    println!("the suite alone   {alone:>8.2?}");
    println!(
        "dawnwatch verify  {verified:>8.2?}  {:.1}% more",
        (verified.div_duration_f64(alone) - 1.0) * 100.0
    );
}
