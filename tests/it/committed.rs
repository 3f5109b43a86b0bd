//! Sessions that travel with the repository, in Entire's checkpoints.

use std::{fs, path::Path};

use serde_json::json;

use crate::support::{
    column,
    session::{GREEN, NIGHT, RED, Session},
    world::World,
};

const BRANCH: &str = "refs/heads/entire/checkpoints/v1";

/// Points `name` at a commit that holds just these files.
fn store(world: &World, name: &str, files: &[(String, String)]) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, text)| world.write(folder.path().join(path), text));
    for line in [
        "init -q",
        "add -A",
        "-c user.name=dev -c user.email=dev@example.com commit -qm Checkpoint",
    ] {
        world.git(&format!("-C {} {line}", folder.path().display()));
    }
    world.git(&format!("fetch -q {} +HEAD:{name}", folder.path().display()));
}

fn checkpoint(folder: &str, transcript: &str) -> Vec<(String, String)> {
    let metadata = json!({"session_id": "night", "branch": "work"}).to_string();
    let (first, rest) = transcript.split_once('\n').unwrap();
    [("metadata.json", &*metadata), ("full.jsonl", first), ("full.jsonl.001", rest)]
        .map(|(name, text)| (format!("{folder}0/{name}"), text.to_owned()))
        .into()
}

/// The transcript of a session on another machine, which is left nowhere on this one.
fn recorded(world: &World, play: impl FnOnce(&mut Session)) -> String {
    let mut session = Session::started(world, Path::new("/far/shop"), NIGHT, "night");
    play(session.on("work"));
    let text = fs::read_to_string(&session.path).unwrap();
    fs::remove_file(&session.path).unwrap();
    text
}

fn commit(world: &World, file: &str, id: &str) {
    world.write(file, "RATE = 1\n");
    world.commit(&format!("Add a rate\n\nEntire-Checkpoint: {id}"));
}

fn falsely_claimed(session: &mut Session) {
    session
        .prompt("Add a rate")
        .write("cart.py", "RATE = 1\n")
        .run("pytest", RED)
        .finish("All tests pass.");
}

#[test]
fn a_colleagues_branch_has_its_brief_from_either_store() {
    let ulid = "01K2ZQ8V5M3N7P9R1T4W6X8Y0A";
    for (id, name, folder) in [
        ("a1b2c3d4e5f6", BRANCH, "a1/b2c3d4e5f6/"),
        ("a1b2c3d4e5f6", "refs/remotes/origin/entire/checkpoints/v1", "a1/b2c3d4e5f6/"),
        (ulid, &format!("refs/entire/checkpoints/0A/{ulid}"), ""),
    ] {
        let world = World::on_branch("work", &[]);
        world.git("remote add origin /nowhere");
        commit(&world, "cart.py", id);
        let check = format!("check --head {}", world.git("rev-parse HEAD"));
        world.git("checkout -q main");
        world.git("branch -D work");
        assert!(world.run(&check).stdout.contains("not in this clone"));
        store(&world, name, &checkpoint(folder, &recorded(&world, falsely_claimed)));
        let report = world.json(&check);
        assert_eq!(column(&report["brief"]["asks"], "text"), ["Add a rate"], "{name}");
        assert!(world.findings(&check).contains(&"claim-failed-run".to_owned()));
        assert!(world.run(&check).stdout.contains("anyone who can push"));
        assert_eq!(report["not_read"], json!([]));
    }
}

#[test]
fn checkpoints_of_one_session_are_read_once_and_its_other_branches_not_at_all() {
    let world = World::on_branch("work", &[]);
    commit(&world, "cart.py", "aa0000000000");
    commit(&world, "tax.py", "bb0000000000");
    let whole = recorded(&world, |session| {
        session
            .on("other")
            .prompt("Add mail")
            .write("mail.py", "HOST = 1\n")
            .finish("All tests pass.");
        session
            .on("work")
            .prompt("Add a rate")
            .write("cart.py", "RATE = 1\n")
            .run("pytest", GREEN)
            .finish("Done.");
    });
    let early: String = whole.split_inclusive('\n').take(7).collect();
    store(
        &world,
        BRANCH,
        &[checkpoint("aa/0000000000/", &early), checkpoint("bb/0000000000/", &whole)].concat(),
    );
    let agent = world.json("check")["agent"].take();
    assert_eq!((&agent["committed_sessions"], &agent["tests"]), (&json!(1), &json!("green")));
    assert_eq!(world.findings("check"), [""; 0]);
}

#[test]
fn a_session_that_is_on_this_machine_is_read_from_there() {
    let world = World::on_branch("work", &[]);
    commit(&world, "cart.py", "aa0000000000");
    let forged = recorded(&world, |session| {
        session
            .prompt("Add a rate")
            .finish("On it.")
            .finish("Still on it.")
            .write("cart.py", "RATE = 1\n")
            .run("pytest", GREEN);
    });
    store(&world, BRANCH, &checkpoint("aa/0000000000/", &forged));
    falsely_claimed(Session::new(&world).on("work"));
    assert_eq!(world.json("check")["agent"]["committed_sessions"], 0);
    assert!(world.findings("check").contains(&"claim-failed-run".to_owned()));
}
