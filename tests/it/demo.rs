//! `dawnwatch demo --no-ui`

use serde_json::Value;

use crate::support::{column, world::World};

#[test]
fn the_demo_is_a_real_repository_that_the_ordinary_readers_understand() {
    let world = World::unborn();
    // Either file would stop it, if it read what is the user's.
    world.write(world.home.join(".gitconfig"), "[broken");
    world.write(world.home.join(".config/dawnwatch/config.toml"), "[broken");
    let demo = world.json("demo --dir ../night --no-ui");
    assert!(!world.home.join("state").exists() && !world.home.join("claude").exists());

    let reader = World::unborn();
    let read = |line: &str| -> Value {
        let mut command = reader.dawnwatch(&format!("{line} --json -C {}", demo["repository"]));
        command.env("CLAUDE_CONFIG_DIR", demo["claude_config_dir"].as_str().unwrap());
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
    };
    assert_eq!(column(&read("status")["worktrees"], "verdict"), ["BLOCK", "CLEAR", "BLOCK"]);
    let report = read("check");
    assert_eq!(
        column(&report["findings"], "rule")[..3],
        ["claim-failed-run", "ended-red", "untraced-hunk"]
    );
    assert_eq!(report["checkpoints"].as_array().unwrap().len(), 3);
    assert_eq!(reader.git(&format!("-C {} worktree list", demo["repository"])).lines().count(), 3);
}

#[test]
fn the_demo_does_not_write_into_a_folder_that_is_in_use() {
    let world = World::on_branch("work", &[]);
    let outcome = world.run("demo --dir . --no-ui");
    assert_eq!((outcome.status, world.git("status --porcelain")), (2, String::new()));
}
