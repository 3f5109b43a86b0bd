//! Tracing 200 changed files against 200 requirements, beside `git diff` of the same change as the
//! floor. Run with `cargo bench --bench tracing`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::print_stdout)]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/support/mod.rs"]
mod support;
mod timing;

use support::world::World;

const ROUNDS: usize = 9;
const FILES: usize = 200;
const FUNCTIONS: usize = 8;
/// Every tenth file is about something that no requirement asks for.
const UNRELATED_EVERY: usize = 10;

/// A pronounceable word that is different for each number.
fn word(number: usize) -> String {
    let syllable = |digit: usize| {
        ["ba", "do", "fi", "gu", "ka", "lo", "mi", "nu", "pa", "ro"][number / digit % 10]
    };
    [1, 10, 100, 1000].map(syllable).concat()
}

fn module(file: usize, is_changed: bool) -> String {
    let subject = if file.is_multiple_of(UNRELATED_EVERY) { file + 500 } else { file };
    let function = |index: usize| {
        let [verb, noun, place] = [0, 1, 2].map(|part| word(subject * 3 + part));
        let added = format!("    {noun}_{place} = {verb}_{noun}({place}, \"{noun} {place}\")\n");
        let rest = "    total += 1\n".repeat(8);
        let added = if is_changed { added.as_str() } else { "" };
        format!("def step{index}(total):\n{added}{rest}    return total\n\n\n")
    };
    (0..FUNCTIONS).map(function).collect()
}

fn main() {
    let world = World::on_branch("work", &[]);
    let requirement = |number: usize| {
        let [verb, noun, place] = [0, 1, 2].map(|part| word(number * 3 + part));
        format!("- F{} The system shall {verb} each {noun} that is in a {place}.\n", number + 1)
    };
    let write_all = |is_changed| {
        (0..FILES)
            .for_each(|file| world.write(format!("src/m{file}.py"), module(file, is_changed)));
    };
    world.write("plan/requirements.md", (0..FILES).map(requirement).collect::<String>());
    write_all(false);
    world.commit("Start");
    write_all(true);

    let check = || world.json("check --base HEAD --spec plan");
    let report = check();
    let hunks = report["hunks"].as_array().unwrap();
    let traced = hunks.iter().filter(|hunk| hunk["state"] == "traced").count();
    println!("{FILES} files, {FILES} requirements, {} hunks, {traced} traced", hunks.len());
    assert_eq!(traced, (FILES - FILES / UNRELATED_EVERY) * FUNCTIONS);
    let [floor, whole] =
        timing::medians(ROUNDS, [&mut || drop(world.git("diff HEAD")), &mut || drop(check())]);
    println!("git diff         {floor:>8.1?}");
    println!("dawnwatch check  {whole:>8.1?}  {:.0}× the floor", whole.div_duration_f64(floor));
}
