//! Triage, by command and on screen: many at once, filters, comments, sending back, and what came
//! after.

use std::fs;

use crate::{
    screens::{Dashboard, NARROW},
    support::{column, pty::Pty, world::World},
};

/// One untraced hunk, a LOW and a MEDIUM finding under F1, and three requirements unbuilt.
fn world() -> World {
    let world = World::with_spec();
    world.append("src/refund.py", "# TODO: round it\npay(order)  # noqa\n");
    world
}

fn listed(world: &World, filters: &str, field: &str) -> Vec<String> {
    let mut values = column(&world.json(&format!("findings {filters}"))["findings"], field);
    values.sort();
    values
}

fn id(world: &World, rule: &str) -> String {
    listed(world, &format!("--rule {rule}"), "id").remove(0)
}

fn events(world: &World) -> Vec<String> {
    column(&world.json("log")["entries"], "event")
}

#[test]
fn filters_of_one_kind_are_alternatives_and_kinds_narrow_each_other() {
    let world = world();
    let rules = |filters| listed(&world, filters, "rule");
    assert_eq!(rules("--severity low,Medium"), ["check-suppressed", "todo-left"]);
    assert_eq!(rules("--severity low --severity medium --lens STYLE"), ["check-suppressed"]);
    assert_eq!(rules("--requirement f1"), ["check-suppressed", "todo-left"]);
    assert_eq!(rules("--requirement F3"), ["requirement-unbuilt"]);
    assert_eq!(rules("--state dismissed"), [""; 0]);
    assert!(world.run("findings").stdout.contains("Before merge"));
    for wrong in ["--severity grave", "--rule nope", "--lens x", "--state x", "--requirement F9"] {
        assert_eq!(world.run(&format!("findings {wrong}")).status, 2, "{wrong}");
    }
}

#[test]
fn several_are_decided_with_one_reason_or_none_is() {
    let world = world();
    let (todo, noqa) = (id(&world, "todo-left"), id(&world, "check-suppressed"));
    for refused in [&format!("{todo} zzzzzz"), "", "--rule stub", &format!("{todo} --lens style")] {
        assert_eq!(world.run(&format!("override {refused} --reason x")).status, 2, "{refused}");
    }
    assert_eq!(events(&world), [""; 0]);

    let recorded = world.json(&format!("dismiss {todo} {noqa} {todo} --reason noise"));
    assert_eq!(column(&recorded["entries"], "reason"), ["noise"; 2]);
    assert_eq!(recorded["entry"], recorded["entries"][1]);
    let later = world.json("override --rule requirement-unbuilt,todo-left --reason later");
    assert_eq!(column(&later["entries"], "event"), ["OVERRIDE"; 3]);

    assert_eq!(world.run("undo --state dismissed").status, 0);
    assert_eq!(world.run(&format!("undo {todo}")).status, 2);
    assert_eq!(listed(&world, "--severity low,medium", "state"), ["open"; 2]);
    assert_eq!(events(&world).len(), 7);
}

#[test]
fn a_command_takes_a_whole_group_only_when_asked() {
    let world = World::with_spec();
    let first = id(&world, "untraced-hunk");
    world.write("src/window.py", "skin = dark_theme(colours)\n");
    let decided = |line: String| column(&world.json(&line)["entries"], "event").len();
    assert_eq!(decided(format!("override {first} --group --reason agreed")), 2);
    assert_eq!(decided(format!("undo {first}")), 1);
}

#[test]
fn sending_back_gives_what_blocks_with_the_comments_and_clears_nothing() {
    let world = world();
    world.run(&format!("send-back {} --comment 'use cents'", id(&world, "todo-left")));
    world.run("comment src/refund.py:2 --text 'check the sign'");
    insta::assert_snapshot!("send_back", world.run("send-back --comment 'by noon'").stdout);
    assert_eq!(world.run("check").status, 1);
    assert_eq!(listed(&world, "--state sent-back", "rule"), ["todo-left", "untraced-hunk"]);

    world.run(&format!("undo {}", id(&world, "todo-left")));
    let told = world.run("send-back --output ../back.md").stdout;
    assert_eq!(told, "Sent 1 finding and 1 line comment to ../back.md\n");
    assert!(fs::read_to_string(world.home.join("back.md")).unwrap().contains("by noon"));
}

#[test]
fn the_clipboard_is_reached_through_the_terminal_when_the_output_is_piped() {
    let world = world();
    let line =
        format!("{} send-back --clipboard > ../piped; echo over", env!("CARGO_BIN_EXE_dawnwatch"));
    let mut pty = Pty::spawn(&world, &["sh", "-c", &line]);
    pty.wait_for("over");
    // "# Changes requested" in base 64.
    assert!(pty.received.starts_with(b"\x1b]52;c;IyBDaGFuZ2VzIHJlcXVlc3Rl"));
    let piped = fs::read_to_string(world.home.join("piped")).unwrap();
    assert_eq!(piped, "Sent 1 finding to the terminal's clipboard\n");
}

#[test]
fn a_comment_follows_its_line_until_that_changes_and_is_removed_by_a_new_entry() {
    let world = world();
    let text = fs::read_to_string(world.repo.join("src/refund.py")).unwrap();
    let now = || {
        let comment = &world.json("comments")["comments"][0];
        (comment["line"].as_u64(), comment["outdated"].as_bool())
    };
    for wrong in ["src/refund.py", "src/refund.py:0", "src/refund.py:9", "README.md:1"] {
        assert_eq!(world.run(&format!("comment {wrong} --text x")).status, 2, "{wrong}");
    }
    world.run("-C src comment ./refund.py:2 --text 'check the sign'");
    world.write("src/refund.py", format!("import os\n\n{text}"));
    assert_eq!(now(), (Some(4), Some(false)));

    world.write("src/refund.py", text.replace("order.part", "-order.part"));
    assert_eq!(now(), (Some(2), Some(true)));
    assert!(world.run("send-back").stdout.contains("outdated"));
    assert!(!world.run("send-back").stdout.contains("check the sign"));

    world.run(&format!("uncomment {}", column(&world.json("comments")["comments"], "id")[0]));
    assert_eq!(now(), (None, None));
    let events = events(&world);
    assert_eq!([&events[0], events.last().unwrap()], ["COMMENT", "UNCOMMENT"]);
}

#[test]
fn a_comment_covers_a_range_and_all_its_lines_go_back() {
    let world = World::on_branch("work", &[("a.py", "one\ntwo\nthree\nfour\n")]);
    world.write("a.py", "one\nfour\nfive\nsix\n");
    for wrong in ["a.py:3-2", "a.py:0-2", "a.py:3-5", "a.py:1-1 --removed", "a.py:2-"] {
        assert_eq!(world.run(&format!("comment {wrong} --text x")).status, 2, "{wrong}");
    }
    world.run("comment a.py:2-3 --removed --text 'keep these'");
    world.run("comment a.py:3-4 --text 'merge these'");
    world.write("a.py", "zero\none\nfour\nfive\nsix\n");
    let comments = &world.json("comments")["comments"];
    assert_eq!([column(comments, "line"), column(comments, "end_line")], [["2", "4"], ["3", "5"]]);
    assert_eq!(column(comments, "code"), ["two\nthree", "five\nsix"]);
    let sent = world.run("send-back").stdout;
    for part in ["`a.py:2-3` (removed lines, numbered as they were)", "`a.py:4-5`\n", "five\nsix"] {
        assert!(sent.contains(part), "{sent}");
    }
}

#[test]
fn hunks_are_marked_and_attached_by_place() {
    let world = World::with_spec();
    let hunks = |field| column(&world.json("check")["hunks"], field);
    world.run("reviewed --all");
    world.run("reviewed --undo src/theme.py:2");
    assert_eq!(hunks("reviewed"), ["true", "false"]);
    for wrong in
        ["reviewed src/theme.py:9", "attach src/theme.py --to F9", "attach src/theme.py --undo"]
    {
        assert_eq!(world.run(wrong).status, 2, "{wrong}");
    }
    world.run("attach src/theme.py --to f3");
    assert_eq!(hunks("state"), ["traced"; 2]);
    world.run("attach src/theme.py --undo");
    assert_eq!(hunks("state"), ["traced", "untraced"]);
}

#[test]
fn since_shows_the_agents_later_work_and_not_what_a_rebase_brought() {
    let world = World::with_spec();
    assert_eq!(world.run("since").status, 2);
    world.run("reviewed src/refund.py");
    world.commit("Work");
    assert!(world.run("since").stdout.starts_with("Nothing has changed"));

    world.git("checkout -q main");
    world.append("README.md", "Upstream.\n");
    world.commit("Move on");
    world.git("rebase -q main refunds");
    world.append("src/refund.py", "later = 1\n");
    let files = &world.json("since")["files"];
    assert_eq!(column(files, "file"), ["src/refund.py"]);
    assert_eq!(files[0]["size"], serde_json::json!({ "added": 1, "removed": 0 }));

    world.run("send-back");
    assert!(!world.run("since").stdout.contains("+later = 1"));
    assert!(world.run("since --back 1").stdout.contains("+later = 1"));
}

#[test]
fn an_agent_decides_nothing_and_its_send_back_only_prints() {
    let world = world();
    let as_agent = |line: &str| world.dawnwatch(line).env("CLAUDECODE", "1").output().unwrap();
    for line in [
        "override --rule todo-left --reason x",
        "dismiss --rule todo-left --reason x",
        "undo --rule todo-left",
        "reviewed --all",
        "comment src/refund.py:1 --text x",
        "uncomment abcd",
        "attach src/theme.py --to F3",
    ] {
        // A base that does not exist would fail the review, had it begun.
        let output = as_agent(&format!("{line} --base nowhere"));
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("CLAUDECODE"), "{line}");
    }
    assert!(as_agent("send-back").stdout.ends_with(b"Change nothing else.\n"));
    assert_eq!(events(&world), [""; 0]);

    let mut dashboard = Dashboard::started_by(Some("CLAUDECODE"), world, NARROW);
    for keys in ["2o", "f", "s", "3]C", "B"] {
        let frame = dashboard.press(keys);
        assert!(frame.contains("CLAUDECODE is set") && !frame.contains("confirm"), "{frame}");
    }
}

#[test]
fn a_failed_write_keeps_the_typed_text() {
    let mut dashboard = Dashboard::on(world(), NARROW);
    let state = dashboard.world.home.join("state");
    let _ = fs::remove_dir_all(&state);
    dashboard.world.write(&state, "a file in the way");
    for line in [
        "dismiss --rule todo-left --reason",
        "comment src/refund.py:1 --text",
        "send-back --comment",
    ] {
        let outcome = dashboard.world.run(&format!("{line} 'my long reason'"));
        assert!(
            outcome.status == 3 && outcome.stderr.contains("my long reason"),
            "{}",
            outcome.stderr
        );
    }
    let frame = dashboard.press("2omy long reason⏎");
    assert!(frame.contains("✖ cannot") && frame.contains("my long reason"), "{frame}");
    fs::remove_file(&state).unwrap();
    dashboard.press("⏎");
    assert_eq!(column(&dashboard.world.json("log")["entries"], "reason"), ["my long reason"]);
}

#[test]
fn the_cursor_moves_on_after_a_decision_and_undo_still_reaches_it() {
    let mut dashboard = Dashboard::on(world(), NARROW);
    dashboard.press("2ofine⏎");
    assert!(dashboard.selected().contains("noqa"));
    dashboard.press("fnoise⏎u");
    assert!(dashboard.selected().contains("noqa"));
    assert_eq!(events(&dashboard.world), ["OVERRIDE", "DISMISS", "UNDO"]);
}

#[test]
fn what_the_filter_shows_is_marked_and_decided_at_once() {
    let mut dashboard = Dashboard::on(world(), NARROW);
    let below_title = |frame: String| frame.lines().skip(3).collect::<Vec<_>>().join("\n");
    insta::assert_snapshot!("filter_menu", below_title(dashboard.press("2r/unbuilt⏎ ")));
    insta::assert_snapshot!("marked", below_title(dashboard.press("⏎* ")));
    insta::assert_snapshot!("several", below_title(dashboard.press("onext sprint")));
    assert!(dashboard.press("⏎").contains("2 overridden"));
    assert!(dashboard.selected().contains("F2"));
    assert_eq!(listed(&dashboard.world, "--state overridden", "line"), ["3", "4"]);
}

#[test]
fn one_marked_finding_that_changes_meanwhile_refuses_them_all() {
    let mut dashboard = Dashboard::on(world(), NARROW);
    dashboard.press("2*oall fine");
    dashboard.world.append("src/theme.py", "wipe_disk()\n");
    dashboard.reread();
    assert!(dashboard.press("⏎").contains("that finding has changed"));
    assert_eq!(events(&dashboard.world), [""; 0]);
}

#[test]
fn the_clipboard_gathers_each_send_back_and_the_agents_answer_is_shown_alone() {
    let mut dashboard = Dashboard::on(world(), NARROW);
    let below_title = |frame: String| frame.lines().skip(3).collect::<Vec<_>>().join("\n");
    insta::assert_snapshot!("comment", below_title(dashboard.press("3}jjjjjCcheck the sign⏎j")));
    dashboard.press("2stake it out⏎s⏎");
    for part in ["take it out", "check-suppressed", "check the sign"] {
        assert_eq!(dashboard.clipboard.matches(part).count(), 1, "{}", dashboard.clipboard);
    }
    assert!(!dashboard.frame().contains("Changed since"));

    dashboard.world.append("src/refund.py", "later = 1\n");
    dashboard.reread();
    assert!(dashboard.press("j").contains("Changed since your review"));
    insta::assert_snapshot!("since", below_title(dashboard.press("S")));
    dashboard.world.write("src/more.py", "and_more = 2\n");
    dashboard.reread();
    assert!(dashboard.frame().contains("2 files, +2 −0"));
    assert!(dashboard.press("⎋").contains("Before merge"));

    assert!(!dashboard.press("3/check the sign⏎u").contains("✎"));
}

#[test]
fn work_that_was_not_yet_on_screen_is_not_kept_as_seen() {
    for written in ["src/theme.py", "src/unseen.py"] {
        let world = World::with_spec();
        world.run("reviewed src/theme.py");
        let mut dashboard = Dashboard::on(world, NARROW);
        dashboard.world.append(written, "unseen = 1\n");
        assert!(dashboard.press("3}] ").contains("Recorded: reviewed"));
        assert!(dashboard.world.run("since").stdout.contains("+unseen = 1"), "{written}");
    }
}
