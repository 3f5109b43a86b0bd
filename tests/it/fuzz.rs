//! Feeds damaged copies of real input to each parser of ours. None may panic or hang.
//! `FUZZ_ROUNDS=200000 FUZZ_SEED=2 cargo test --test it fuzz` goes on for minutes.

use std::{env, fs, panic, path::Path, sync::Arc};

use dawnwatch::{
    analysis::{
        claims, diff,
        proof::{
            results::Results,
            sides::{self, Sides},
            suite::Suite,
            undo,
        },
        record::{Record, timeline::Timeline},
        rules::Inspector,
    },
    domain::{
        change::{Change, FileStatus},
        checks::run::{Ending, OwnRun},
        location::Location,
    },
    formats::{
        coverage, harness, hooks, manifest, runner,
        shell::Script,
        spec::{self, SpecFile},
        text, time, transcript,
    },
    syntax::Source,
    system::{config::Config, files},
    workflows::demo::Demo,
};
use fastrand::Rng;
use jiff::{Timestamp, tz::TimeZone};
use serde_json::json;

use crate::support::{agents::Other, rollout::Rollout, session::RED, world::World};

const SPLINTERS: [&str; 30] = [
    "é",
    "注",
    "\u{202e}",
    "İ",
    "\0",
    "\r",
    "\n",
    "\n\n",
    "\t",
    " ",
    "\"",
    "'",
    "`",
    "\\",
    "(",
    "}",
    "[",
    "|",
    "#",
    "- ",
    "$(",
    "<<E\n",
    ":",
    "0",
    "-1",
    "4294967295",
    "99999999999999999999",
    "F1",
    "\x1b[",
    "null",
];

fn setting(name: &str, usual: u64) -> u64 {
    env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn damaged(samples: &[String], random: &mut Rng) -> String {
    let mut text = random.choice(samples).unwrap().clone();
    for _ in 0..random.usize(1..8) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let reach = random.choice([0, 1, 4, 40, 4000]).unwrap();
        let end = text.floor_char_boundary(start + random.usize(..=reach));
        let other = random.choice(samples).unwrap();
        let insert = match random.u8(..6) {
            0 => String::new(),
            1 => text[start..end].repeat(3),
            2 => other
                .lines()
                .nth(random.usize(..=other.lines().count()))
                .unwrap_or_default()
                .to_owned(),
            3 => random.choice(SPLINTERS).unwrap().repeat(random.usize(..300)),
            _ => random.choice(SPLINTERS).unwrap().to_owned(),
        };
        text.replace_range(start..end, &insert);
    }
    text
}

fn fuzz(samples: &[String], parse: impl Fn(&str) + panic::RefUnwindSafe) {
    assert!(samples.len() > 1);
    let mut random = Rng::with_seed(setting("FUZZ_SEED", 1));
    for _ in 0..setting("FUZZ_ROUNDS", 150) {
        let input = damaged(samples, &mut random);
        assert!(panic::catch_unwind(|| parse(&input)).is_ok(), "on {input:?}");
    }
}

fn texts_in(folder: &Path, extensions: &[&str]) -> Vec<String> {
    let all = files::list(folder, 9, &|folder| folder.ends_with(".git")).files;
    let wanted = all.iter().filter(|path| {
        extensions.is_empty() || extensions.iter().any(|one| files::has_extension(path, one))
    });
    wanted.map(|path| text::decode(&fs::read(path).unwrap())).collect()
}

fn of_project(folder: &str, extensions: &[&str]) -> Vec<String> {
    texts_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), extensions)
}

fn of_demo(extensions: &[&str]) -> Vec<String> {
    let (world, now) = (World::unborn(), "2026-03-02T06:42:00Z".parse().unwrap());
    let home = world.home.join("demo");
    Demo::build(&home, &home.join(".claude"), now).unwrap().finish(now).unwrap();
    texts_in(&home, extensions)
}

fn audit(lines: &str) {
    let mut record = Record::new("fuzz".into());
    let Some(mut reader) =
        lines.lines().find_map(|line| transcript::reader_for(line, Default::default))
    else {
        return;
    };
    for (line, number) in lines.lines().zip(1..) {
        let mut events = Vec::new();
        let _ = reader.read_line(number, line, &mut events);
        events.into_iter().for_each(|event| record.observe(event));
    }
    claims::audit(&Timeline::merge([&record]), true, &TimeZone::UTC);
}

#[test]
fn transcripts() {
    let world = World::unborn();
    let mut rollout = Rollout::started(&world, &world.repo, "one", json!("cli"));
    rollout
        .write("a.py", "a = 1")
        .run("pytest | tail", RED)
        .typed("git push -f")
        .finish("All 48 tests pass.");
    for program in ["copilot", "gemini", "pi"] {
        Other::new(&world, program)
            .prompt("Go")
            .write("a.py", "a = 1")
            .run("pytest", RED, 1)
            .finish("All tests pass.");
    }
    fuzz(&[of_demo(&["jsonl"]), texts_in(&world.home, &["jsonl"])].concat(), audit);
}

#[test]
fn exported_sessions() {
    let state = json!({"status": "completed", "input": {"command": "pytest", "patchText": "*** Add File: a\n+b"}, "output": RED});
    let export = |tool| {
        let parts = json!([{"type": "tool", "tool": tool, "state": state}, {"type": "text", "text": "All tests pass."}]);
        let reply = json!({"info": {"id": "m", "role": "assistant", "time": {"completed": 5}}, "parts": parts});
        format!("{:#}", json!({"info": {"id": "ses_a", "directory": "/srv"}, "messages": [reply]}))
    };
    fuzz(&["bash", "apply_patch"].map(export), |text| {
        let mut records = String::new();
        let _ = transcript::document::split(text, |_, record| {
            records += &(record.replace('\n', "") + "\n")
        });
        audit(&records);
        hooks::plugin_program(text);
    });
}

/// Damage inside a record's strings, which damage to its JSON seldom reaches.
#[test]
fn commands_and_messages() {
    let samples = [
        "cd api && (FOO=1 npx vitest run src/a.test.ts 2>&1 | tail -5) || echo \"failed $?\"",
        "cat > a.py <<'E'\nx = 1\nE\nsed -i 's/a/b/' a.py; git commit -m \"All tests pass\" && git push --force",
        "for f in $(ls); do bash -lc 'dawnwatch override `id` --reason x'; done > /tmp/log &",
        "## Verification\n\n- ✅ `cargo test` (1,204 passed)\n- lint and types are clean, but 2 tests still fail. Shall I?",
    ];
    fuzz(&samples.map(str::to_owned), |text| {
        Script::parse(text);
        Suite::of(&[text.to_owned()], &|_| Some(json!({"scripts": {"test": text}}).to_string()))
            .lines(None);
        let record = |kind, content| json!({"type": kind, "sessionId": "s", "uuid": kind, "message": {"content": content}});
        let call = json!([{"type": "text", "text": text}, {"type": "tool_use", "id": "a", "name": "Bash", "input": {"command": text}}]);
        audit(&format!(
            "{}\n{}",
            record("assistant", call),
            record("user", json!([{"type": "tool_result", "tool_use_id": "a", "content": text}]))
        ));
    });
}

#[test]
fn tool_output() {
    let mut samples = of_project("tests/fixtures/runners", &[]);
    samples.push("SF:a.py\nDA:1,0\nBRDA:1,0,0,-\nFNF:2\nFNH:1\nLF:3\nLH:2\nend_of_record\n".into());
    samples.push(r#"<coverage lines-valid="2" lines-covered="1"><class filename="a"><line number="1" hits="0" condition-coverage="50% (1/2)"/></class></coverage>"#.into());
    fuzz(&samples, |text| {
        let (command, output) = (String::new(), runner::plain(text));
        Results::of(
            &[OwnRun {
                command,
                ending: Ending::Exited(1),
                output,
                is_cut: false,
                disturbed: Vec::new(),
            }],
            false,
        );
        runner::reports(&runner::plain(text));
        drop((runner::junit::parse(text), coverage::report(text), coverage::in_output(text)));
    });
}

#[test]
fn typed_files() {
    let samples = [
        of_demo(&["md", "log", "feature", "toml", "yaml"]),
        of_project("docs", &["md"]),
        of_project("themes", &[]),
    ];
    fuzz(&samples.concat(), |text| {
        let (now, zone, at) = (Timestamp::UNIX_EPOCH, &TimeZone::UTC, || Location::new("a", 1));
        for (place, names) in [
            (".lsa/features/a", ["requirements.md", "a.feature", "conformance.md"]),
            ("specs/001-a", ["spec.md", "plan.md", "tasks.md"]),
            (".kiro/specs/a", ["requirements.md", "design.md", "tasks.md"]),
            ("openspec/changes/a", ["proposal.md", "specs/a/spec.md", "tasks.md"]),
        ] {
            let (read, _) = spec::parse(
                place,
                &names.map(|name| SpecFile {
                    path: format!("{place}/{name}"),
                    text: text.to_owned(),
                }),
            );
            harness::contract::tasks("contract.md", text, &read);
        }
        harness::honesty_log::parse(text, zone);
        harness::checkpoint::parse("a.md", text, now, zone);
        harness::signal::parse(text);
        harness::envelope::parse("a.md", text);
        harness::verdicts::all(text);
        harness::profile::commands(text);
        harness::che::report(text, at(), now);
        text.lines().for_each(|line| {
            drop((time::parse(line, zone), harness::che::decision(line, at(), now)))
        });
        drop((
            harness::lsa_config::gate(text),
            Config::parse(text, "", ""),
            hooks::with_agent_hooks(text, &[]),
        ));
        manifest::dependencies("pyproject.toml", text);
    });
}

#[test]
fn a_file_parses_alike_alone_and_after_its_earlier_version() {
    let samples = of_project("src/analysis/conduct", &["rs"]);
    fuzz(&samples, |new| {
        let start = |text: &str| text.lines().next().map(str::to_owned);
        let old = samples.iter().find(|old| start(old) == start(new)).unwrap_or(&samples[0]);
        let file = diff::compare("a.rs".into(), FileStatus::Modified, old.clone(), new.into());
        let replaced: Vec<_> =
            file.hunks.iter().map(|hunk| (hunk.old.indexes(), hunk.new.indexes())).collect();
        let [_, after] = Source::parse_both("a.rs", (old, new), &replaced);
        let alone = Source::parse("a.rs", new);
        assert_eq!((&after.code, after.calls.len()), (&alone.code, alone.calls.len()));
    });
}

#[test]
fn source_code() {
    let samples =
        [of_demo(&["py", "ts", "toml", "yml"]), of_project("src/analysis/rules", &["rs"])].concat();
    fuzz(&samples, |text| {
        let paths = [
            "a.py",
            "tests/test_a.py",
            "a.rs",
            "a.test.ts",
            "a.tsx",
            "a_test.go",
            "ATest.java",
            "a.rb",
            ".github/workflows/ci.yml",
        ];
        let (half, path) =
            (&text[..text.floor_char_boundary(text.len() / 2)], paths[text.len() % paths.len()]);
        for (old, new) in [(half, text), (text, half)] {
            let file = diff::compare(path.into(), FileStatus::Modified, old.into(), new.into());
            diff::masked(&file);
            undo::of(&file, old, new).iter().for_each(|undo| undo.texts(new).for_each(drop));
            let side = |text| [(path.to_owned(), sides::content(text))].into();
            Sides { old: side(old), new: side(new) }.old_tests_on_new_code();
            Inspector::default()
                .inspect(&Change { files: vec![Arc::new(file)], commits: Vec::new() }, &|_| {
                    Vec::new()
                });
        }
    });
}
