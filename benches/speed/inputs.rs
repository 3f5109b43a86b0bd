//! Large changes and long transcripts.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use dawnwatch::system::files;
use regex::regex;

use crate::support::{
    session::{GREEN, Session},
    world::World,
};

/// Each file has 50 changed lines, in five functions.
pub fn change(world: &World, files: usize) {
    let write = |is_changed: bool| {
        for file in 0..files {
            let (extension, open, close, note) = [
                ("rs", "pub fn step_N(mut sum: u64) -> u64 {", "    sum\n}", "; //"),
                ("py", "def step_N(sum):", "    return sum", "  #"),
                (
                    "ts",
                    "export function step_N(sum: number): number {",
                    "    return sum;\n}",
                    "; //",
                ),
            ][file % 3];
            let function = |number: usize| {
                let line = |line: usize| {
                    let mark =
                        if is_changed && (8..13).contains(&line) { "CHANGED" } else { "kept" };
                    format!(
                        "    sum += weigh(sum, {}){note} {mark}\n",
                        file * 1000 + number * 20 + line
                    )
                };
                format!(
                    "{}\n{}{close}\n\n",
                    open.replace('N', &number.to_string()),
                    (0..20).map(line).collect::<String>()
                )
            };
            world.write(
                format!("src/part{}/file{file}.{extension}", file / 25),
                (0..5).map(function).collect::<String>(),
            );
        }
    };
    write(false);
    world.commit("Start");
    world.git("checkout -q -b work");
    write(true);
}

/// One call to a tool: mostly reading, some edits, and now and then a test run with its claim.
pub fn work(world: &World, session: &mut Session, call: usize, output: &str) {
    match call % 50 {
        0 => {
            session.prompt("Go on").run("pytest", GREEN).finish("All 48 tests pass.");
        }
        step if step % 10 == 1 => {
            let (path, text) = (format!("src/file{step}.py"), format!("total = {call}\n"));
            world.write(session.cwd.join(&path), &text);
            session.write(&path, &text);
        }
        _ => {
            session.run(&format!("grep -rn name{call} src"), output);
        }
    }
}

/// The records of the transcripts in `real`, over and over under new ids and dates, as one file.
pub fn transcript(world: &World, real: Option<&Path>, bytes: usize) -> PathBuf {
    let sources = real
        .map_or_else(|| vec![invented(world)], |folder| files::list(folder, 9, &|_| false).files);
    let texts: Vec<_> = sources
        .iter()
        .filter(|path| files::has_extension(path, "jsonl"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let path = world.home.join("long.jsonl");
    let (mut file, mut written) = (BufWriter::new(File::create(&path).unwrap()), 0);
    let rounds = (0..)
        .zip(texts.iter().cycle())
        .flat_map(|(round, text)| text.lines().map(move |line| (round, line)));
    let (id, year) = (
        regex!(r#"("(?:uuid|parentUuid|id|tool_use_id)": ?")"#),
        regex!(r#"("timestamp": ?")\d{4}"#),
    );
    for (round, line) in rounds {
        let line = id.replace_all(line, format!("${{1}}{round}-"));
        // Time goes on from one session to the next.
        let line = year.replace_all(&line, format!("${{1}}{}", (2000 + round).min(9000)));
        writeln!(file, "{line}").unwrap();
        written += line.len() + 1;
        if written >= bytes {
            break;
        }
    }
    path
}

fn invented(world: &World) -> PathBuf {
    let mut session = Session::new(world);
    let output = "a line that a tool printed, of no note\n".repeat(100);
    (0..500).for_each(|call| work(world, &mut session, call, &output));
    session.path
}
