//! Codex rollouts, found without flags.

use std::fs;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::support::{
    column,
    rollout::Rollout,
    session::{GREEN, RED},
    world::World,
};

#[test]
fn a_rollout_is_found_by_its_folder_even_when_packed_and_archived() {
    let world = World::on_branch("work", &[]);
    Rollout::started(&world, &world.home.join("other"), "other", json!("cli"))
        .finish("Tests pass.");
    let mut rollout = Rollout::started(&world, &world.repo, "ours", json!("cli"));
    rollout.run("pytest", RED).finish("Tests pass.");
    assert_eq!(world.findings("check"), ["claim-failed-run", "ended-red"]);

    let packed = compress_to_vec(&fs::read(&rollout.path).unwrap()[..], CompressionLevel::Fastest);
    world.write(world.home.join("codex/archived_sessions/rollout-ours.jsonl.zst"), packed);
    assert_eq!(world.findings("check"), ["claim-failed-run", "ended-red"]);
    fs::remove_file(&rollout.path).unwrap();
    assert_eq!(world.findings("check"), ["claim-failed-run", "ended-red"]);
}

#[test]
fn a_helper_threads_run_is_evidence_but_it_is_not_the_session() {
    let world = World::on_branch("work", &[]);
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "main"}}});
    Rollout::started(&world, &world.repo, "helper", source)
        .run("pytest", GREEN)
        .idle(60)
        .finish("Mine.");
    let mut main = Rollout::started(&world, &world.repo, "main", json!("cli"));
    main.idle(10).finish("Tests pass.");
    assert_eq!(world.json("check")["agent"]["last_message"], "Tests pass.");
    assert_eq!(world.findings("check"), [""; 0]);
    assert_eq!(
        column(&world.json(&format!("claims {}", main.path.display()))["claims"], "verdict"),
        ["supported"]
    );
}
