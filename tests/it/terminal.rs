//! The real binary in a pseudo-terminal.

use crate::support::{
    column,
    pty::Pty,
    session::{RED, Session},
    world::World,
};

fn signal(pty: &Pty, world: &World, name: &str) {
    let kill = format!("kill -{name} {}", pty.child.process_id().unwrap());
    assert!(world.command("sh").args(["-c", &kill]).status().unwrap().success());
}

fn selected_line(screen: &vt100::Screen) -> String {
    screen.contents().lines().find(|line| line.contains('▸')).unwrap_or_default().to_owned()
}

#[test]
fn a_warning_arrives_and_its_override_survives_a_kill() {
    let world = World::with_spec();
    let mut pty = Pty::dawnwatch(&world, &[]);
    pty.wait_for("traces to no requirement")
        .press("jj")
        .wait_until(|screen| selected_line(screen).contains("dark_theme"));

    // None of these files, or their folders, existed when the dashboard started.
    Session::new(&world).run("pytest | tail", RED).finish("All 48 tests pass.");
    world.append(".sprints/active/honesty-warnings.log", "T-4 \"done\" evidence file is empty\n");
    world.write(".claude/session-state/checkpoints/latest.md", "# Checkpoint: ledger merged\n");
    pty.wait_for("Said “All 48 tests pass”")
        .wait_for("evidence file is empty")
        .wait_for("ledger merged");
    assert!(selected_line(pty.parser.screen()).contains("dark_theme"));

    pty.press("/Said\r\r").wait_for("2 failed, 46 passed").wait_for("pytest | tail");
    pty.press("o \r").wait_for("a blank reason is not accepted");
    pty.press("known, see 注文 \r").wait_for("claim-failed-run:  known");
    pty.press("1/evidence file\r\r")
        .wait_for("the harness's word")
        .press("oseen it\r")
        .wait_for("harness-warning: seen it");
    signal(&pty, &world, "KILL");

    let mut pty = Pty::dawnwatch(&world, &["--screen", "findings"]);
    pty.wait_for("2 open of 4").press("/Said\r").wait_for("overridden by dev");
    let entries = &world.json("log")["entries"];
    assert_eq!(column(entries, "via"), ["dashboard"; 2]);
    assert_eq!(entries[0]["reason"], " known, see 注文 ");
}

#[test]
fn the_quiz_is_taken() {
    let world = crate::quiz::shop();
    let mut pty = Pty::dawnwatch(&world, &["quiz"]);
    pty.wait_for("Read in this order").press("\r");
    for number in 1..=5 {
        pty.wait_for(&format!("Question {number} of 5"))
            .press("a")
            .wait_for("see it in the diff")
            .press("\r");
    }
    pty.wait_for("of 5 right").wait_for("In the journal").press("q");
    assert!(pty.child.wait().unwrap().success());

    let entries = &world.json("log")["entries"];
    assert_eq!(column(entries, "event"), ["QUIZ"]);
    assert_eq!(column(entries, "via"), ["dashboard"]);
    assert_eq!(entries[0]["answers"].as_array().unwrap().len(), 5);
}

#[test]
fn the_diff_follows_the_agents_writes_into_new_folders_and_worktrees() {
    let world = World::on_branch("work", &[]);
    let mut pty = Pty::dawnwatch(&world, &["--screen", "diff"]);
    pty.wait_for("No changes");
    world.write("new/deep/a.py", "first = 1\n");
    pty.wait_for("first = 1");
    world.append("new/deep/a.py", "second = '\x1b[2J'\n");
    pty.wait_for("second = '␛[2J'");
    world.git("worktree add -q ../other");
    pty.wait_for("2 worktrees");
    world.git("worktree remove ../other");
    pty.wait_for("1 worktree ");
}

#[test]
fn the_terminal_is_restored_on_every_way_out() {
    let world = World::on_branch("work", &[]);
    for way in ["q", "\x03", "TERM", "HUP", "INT"] {
        let mut pty = Pty::dawnwatch(&world, &[]);
        pty.wait_for("Feed");
        assert!(pty.parser.screen().alternate_screen());
        if way.len() == 1 {
            pty.press(way);
        } else {
            signal(&pty, &world, way);
        }
        pty.wait_until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(pty.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(pty.child.wait().unwrap().success(), "{way:?}");
    }
}

#[test]
fn the_editor_gets_the_terminal_and_the_line_and_gives_them_back() {
    let world = World::with_spec();
    let editor = "EDITOR=sh -c 'echo \"editing $0\"; read reply'";
    let mut pty =
        Pty::spawn(&world, &["env", editor, env!("CARGO_BIN_EXE_dawnwatch"), "--screen", "diff"]);
    pty.wait_for("refund_part").press("/order.part\re").wait_for("editing +2");
    assert!(!pty.parser.screen().alternate_screen());
    pty.press("\r").wait_for("refund_part").press("?").wait_for("go to a screen");
}
