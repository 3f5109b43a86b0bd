//! Input that is cut up, oddly shaped, hostile to a terminal, or past a limit.

use std::fs;

use dawnwatch::{review::sessions::transcripts::Transcript, system::platform};
use serde_json::{Value, json};

use crate::{
    screens::Dashboard,
    support::{
        column,
        pty::Pty,
        rollout::Rollout,
        session::{GREEN, RED, Session},
        world::World,
    },
};

#[test]
fn a_transcript_fed_in_any_pieces_reads_as_it_does_whole() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    session
        .prompt("注文 é")
        .run("pytest", RED)
        .write("a.py", "a = '💻'")
        .run("pytest", GREEN)
        .finish("All 48 tests pass.");
    let mut rollout = Rollout::started(&world, &world.repo, "one", json!("cli"));
    rollout.write("a.py", "é = 1").run("pytest", RED).finish("All tests pass.");
    let mut random = fastrand::Rng::with_seed(1);
    for path in [&session.path, &rollout.path].repeat(10) {
        let clean = fs::read_to_string(path).unwrap();
        let whole = format!(
            "\u{feff}{}not json\n",
            clean.replace('\n', ["\n", "\r\n", "\n\n"][random.usize(..3)])
        );
        let file = world.home.join("pieces.jsonl");
        let (mut pieces, mut end) = (Transcript::new(&file), 0);
        while end < whole.len() {
            end = whole.len().min(end + random.usize(1..200));
            world.write(&file, &whole.as_bytes()[..end]);
            pieces.refresh();
        }
        let mut at_once = Transcript::new(&file);
        at_once.refresh();
        let result = |read: &Transcript| {
            format!(
                "{:?} {:?} {:?} {}",
                read.record.steps,
                read.not_read(),
                read.lines(),
                read.replaced.len()
            )
        };
        assert!(at_once.record.steps.len() > 3);
        assert_eq!(result(&pieces), result(&at_once));
    }
}

#[test]
fn a_log_fed_in_any_pieces_reads_as_it_does_whole() {
    const LOG: &str = ".sprints/active/honesty-warnings.log";
    let whole = "Honesty check warnings for checkin \"é\":\n⚠ no assertions\n  Suggestion: add one\n\n2026-03-02T09:14:00Z T-4 \"green\" no run\n";
    let mut dashboard = Dashboard::on(World::on_branch("work", &[]), (100, 30));
    let (mut random, mut end) = (fastrand::Rng::with_seed(1), 0);
    while end < whole.len() {
        end = whole.len().min(end + random.usize(1..9));
        dashboard.world.write(LOG, &whole.as_bytes()[..end]);
        dashboard.reread();
    }
    let screen = dashboard.press("");
    let (_, screen) = screen.split_once("Feed").unwrap();
    assert_eq!(
        ["no assertions", "no run", "rewritten"].map(|text| screen.matches(text).count()),
        [1, 1, 0],
        "{screen}"
    );
    assert_eq!(dashboard.world.findings("check").len(), 2);
}

#[test]
fn no_byte_of_a_name_a_line_or_a_log_commands_the_terminal() {
    let world = World::on_branch("work", &[]);
    let evil = "\x1b]0;owned\x07\u{202e}\u{9b}2J";
    world.write(format!("a{evil}.py"), format!("x = '{evil}' # 注文 👩‍💻\tend\n"));
    world.write("b.min.js", format!("{}\n", "a=1;".repeat(125_000)));
    world.write(".sprints/active/honesty-warnings.log", format!("warning {evil}\n"));
    let mut pty = Pty::dawnwatch(&world, &["--theme", "dark"]);
    pty.wait_for("warning ␛").press("3").wait_for("end").press("GzW").wait_for("a=1;a=1;");
    for shown in [String::from_utf8_lossy(&pty.received).into_owned(), world.run("check").stdout] {
        assert!(["\x1b]0;", "\x07", "\u{202e}", "\u{9b}"].iter().all(|raw| !shown.contains(raw)));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn odd_files_are_shown_for_what_they_are() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let world = World::on_branch("work", &[("run.sh", "true\n"), ("last.txt", "end\n")]);
    platform::make_executable(&world.repo.join("run.sh")).unwrap();
    world.write("last.txt", "end");
    world.write(OsStr::from_bytes(b"caf\xe9.txt"), b"caf\xe9\n");
    world.git("init -q inner");
    world.git(
        "-C inner -c user.name=dev -c user.email=dev@example.com commit -q --allow-empty -m Start",
    );
    world.git("-c advice.addEmbeddedRepo=false add inner");
    let screen = Dashboard::on(world, (100, 40)).press("3");
    for expected in
        ["now executable", "(no final newline)", "caf\u{fffd}.txt", "+ café", "submodule"]
    {
        assert!(screen.contains(expected), "{expected}: {screen}");
    }
}

#[test]
fn a_rebase_in_progress_gives_a_review() {
    let world = World::on_branch("work", &[]);
    world.write("README.md", "ours\n");
    world.commit("Ours");
    world.git("checkout -q main");
    world.write("README.md", "theirs\n");
    world.commit("Theirs");
    assert!(
        !world.command("git").args(["rebase", "main", "work"]).output().unwrap().status.success()
    );
    assert_eq!(column(&world.json("check")["hunks"], "file"), ["README.md"]);
}

#[cfg(unix)]
#[test]
fn pipes_and_loops_in_every_place_that_is_read_hang_nothing() {
    let world = World::with_spec();
    let transcripts = Session::new(&world).path.with_file_name("");
    let folders = [
        transcripts,
        world.home.join("codex/sessions"),
        world.repo.join("specs/refunds"),
        world.repo.join(".sprints/active"),
        world.repo.join(".claude/session-state/checkpoints"),
    ];
    for (folder, name) in folders.iter().zip([
        "a.jsonl",
        "rollout-a.jsonl",
        "tasks.md",
        "honesty-warnings.log",
        "a.md",
    ]) {
        fs::create_dir_all(folder).unwrap();
        assert!(world.command("mkfifo").arg(folder.join(name)).status().unwrap().success());
        platform::link(folder, &folder.join("around")).unwrap();
        platform::link(&folder.join("self.md"), &folder.join("self.md")).unwrap();
    }
    let unread = column(&world.json("check")["not_read"], "what").join(" ");
    assert!(unread.contains("a.jsonl") && unread.contains("honesty-warnings.log"), "{unread}");
}

#[test]
fn input_past_a_limit_is_not_read_and_the_rest_goes_on() {
    let world = World::on_branch("work", &[]);
    let deep = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    world.write("deep.py", format!("x = {}\n{}", deep("[\n", "]\n"), "# TODO: finish\n"));
    world
        .write("specs/work/requirements.md", format!("- F1 Deep.\n\n{} F2\n", "> ".repeat(50_000)));
    let mut session = Session::new(&world);
    session.prompt("Go").run(&deep("$(", ")"), "").run("pytest", RED);
    world.append(&session.path, &format!("{}\n", deep("{\"a\":", "}")));
    session.finish("All tests pass.");
    let found = world.findings("check");
    assert!(
        ["claim-failed-run", "todo-left"].iter().all(|rule| found.contains(&(*rule).to_owned())),
        "{found:?}"
    );

    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    session.prompt("Go").run("pytest", &"x".repeat(33 << 20)).finish("Done.");
    let report: Value = world.json("check");
    assert_eq!(
        (&report["verdict"], &report["agent"]["last_message"]),
        (&json!("UNDECIDED"), &json!("Done."))
    );
    assert!(column(&report["not_read"], "why")[0].contains("32 MiB"));
}
