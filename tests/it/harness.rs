//! Honesty logs and checkpoints, through `check`.

use std::fs;

use crate::support::{column, world::World};

const CHECKPOINT: &str = "# Checkpoint: cart\n**Timestamp**: 2026-03-02T01:00:00Z\n\n\
    | Phase | Status | Details |\n|---|---|---|\n| Tests | ❌ | 2 fail |\n";

#[test]
fn warnings_are_recorded_as_the_harnesss_word_and_never_block() {
    let world = World::with_spec();
    fs::remove_file(world.repo.join("src/theme.py")).unwrap();
    world.write(
        ".sprints/active/honesty-warnings.log",
        "\u{feff}T-1 no test run found\r\n{\"cut\r\n{\"warning\":\"stale\"}",
    );
    let report = world.json("check");
    assert_eq!(report["verdict"], "CLEAR");
    assert_eq!(column(&report["findings"], "message"), ["no test run found", "stale"]);
    assert_eq!(column(&report["findings"], "source"), ["harness"; 2]);
    assert_eq!(column(&report["hunks"], "file"), ["src/refund.py"]);
    assert_eq!(
        column(&report["not_read"], "what"),
        ["1 line of .sprints/active/honesty-warnings.log (line 2)"]
    );
}

#[test]
fn a_checkpoint_is_shown_once_and_kept_after_the_harness_deletes_it() {
    let world = World::on_branch("work", &[]);
    for name in ["checkpoints/latest.md", "checkpoints/checkpoint-20260302-0100.md"] {
        world.write(format!(".claude/session-state/{name}"), CHECKPOINT);
    }
    world.write(".claude/session-state/current.md", "# Checkpoint: in progress\n");
    let expected = serde_json::json!([{"name": "tests", "status": "fail", "details": "2 fail"}]);
    for is_deleted in [false, true] {
        let checkpoints = &world.json("check")["checkpoints"];
        assert_eq!(column(checkpoints, "time"), ["2026-03-02T01:00:00Z"]);
        assert_eq!(
            (&checkpoints[0]["phases"], &checkpoints[0]["deleted"]),
            (&expected, &is_deleted.into())
        );
        let _ = fs::remove_dir_all(world.repo.join(".claude"));
    }
}

#[test]
fn config_names_further_logs_and_folders() {
    let world =
        World::on_branch("work", &[(".dawnwatch.toml", "[watch]\nlogs = ['logs/a.log']\n")]);
    let personal = "[repo.'~/my_shop'.watch]\ncheckpoints = ['~/kept']\n[repo.'~/other'.watch]\nlogs = ['b.log']\n";
    world.write(world.home.join(".config/dawnwatch/config.toml"), personal);
    world.write("logs/a.log", "from the project's log\n");
    world.write("b.log", "not ours\n");
    world.write(world.home.join("kept/one.md"), CHECKPOINT);
    let report = world.json("check");
    assert_eq!(column(&report["findings"], "message"), ["from the project's log"]);
    assert_eq!(column(&report["checkpoints"], "name"), ["cart"]);
}
