//! The kinds of repository that libgit2 misreads by itself, and one that an agent is busy in.

use std::{fs, thread};

use crate::support::{column, pty::Pty, world::World};

fn changed(world: &World, options: &str) -> Vec<String> {
    let report = world.json(&format!("{options} check"));
    assert_eq!(report["not_read"], serde_json::json!([]));
    column(&report["hunks"], "file")
}

fn with_work(world: World) -> World {
    for path in ["in/edited", "in/kept", "in/gone", "out/kept"] {
        world.write(path, format!("{path}\n"));
    }
    world.commit("Start");
    world.git("checkout -q -b work");
    world.write("in/committed", "new\n");
    world.commit("Work");
    world.write("in/edited", "edited\n");
    world.write("in/untracked", "untracked\n");
    fs::remove_file(world.repo.join("in/gone")).unwrap();
    world
}

/// The change, a linked worktree, and a receipt for the very tree that git makes.
fn reads_like_a_plain_one(world: &World) {
    let index = fs::read(world.repo.join(".git/index")).unwrap();
    assert_eq!(changed(world, ""), ["in/committed", "in/edited", "in/gone", "in/untracked"]);
    let gated = world.json("gate");
    assert_eq!(fs::read(world.repo.join(".git/index")).unwrap(), index);
    world.commit("All");
    assert!(gated.to_string().contains(&world.git("rev-parse HEAD^{tree}")), "{gated}");
    assert_eq!(["gate --note", "gate --verify"].map(|line| world.run(line).status), [0, 0]);
    world.write(world.worktree("linked").join("in/kept"), "other\n");
    assert_eq!(changed(world, "-C ../linked"), ["in/kept"]);
    assert_eq!(
        column(&world.json("-C ../linked status")["worktrees"], "branch"),
        ["work", "linked"]
    );
    world.git("branch -f main work");
    assert_eq!(world.json("check")["merged"], true);
}

#[test]
fn a_split_index() {
    let world = with_work(World::unborn());
    world.git("update-index --split-index");
    reads_like_a_plain_one(&world);
}

#[test]
fn a_sparse_index() {
    let world = with_work(World::unborn());
    world.git("sparse-checkout set --sparse-index in");
    reads_like_a_plain_one(&world);
}

#[test]
fn sha_256() {
    reads_like_a_plain_one(&with_work(World::initialised("--object-format=sha256")));
}

#[test]
#[ignore = "needs git 2.45"]
fn a_reftable() {
    let help = World::unborn().command("git").args(["init", "-h"]).output().unwrap();
    let help = String::from_utf8_lossy(&[help.stdout, help.stderr].concat()).into_owned();
    assert!(help.contains("ref-format"), "install git 2.45 or later");
    for options in ["", "--object-format=sha256"] {
        reads_like_a_plain_one(&with_work(World::initialised(&format!(
            "--ref-format=reftable {options}"
        ))));
    }
}

#[test]
fn a_shallow_clone_reads_and_a_partial_one_says_what_it_lacks() {
    let world = with_work(World::unborn());
    world.commit("All");
    world.git("config uploadpack.allowFilter true");
    let source = format!("file://{}", world.repo.display());
    world.git(&format!("clone -q --depth 1 {source} ../shallow"));
    world.write("../shallow/in/kept", "other\n");
    assert_eq!(changed(&world, "-C ../shallow --base HEAD"), ["in/kept"]);
    world.git(&format!("clone -q --filter=blob:none {source} ../partial"));
    let report = world.json("-C ../partial --base origin/main check");
    assert_eq!(column(&report["not_read"], "what"), ["in/edited", "in/gone"]);
    assert_eq!(column(&report["hunks"], "file"), ["in/committed", "in/untracked"]);
}

#[test]
fn a_filtered_file_is_unchanged_or_not_read_and_never_filtered() {
    let world = World::unborn();
    // The SHA-256 of "abc".
    let pointer = "oid sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    world.git(&format!("config filter.big.clean 'touch ../ran; cat >/dev/null; echo {pointer}'"));
    world.write(".gitattributes", "*.py filter=big\n");
    ["kept.py", "touched.py", "edited.py"].iter().for_each(|path| world.write(path, "abc"));
    world.commit("Start");
    fs::remove_file(world.home.join("ran")).unwrap();
    world.write("touched.py", "abc");
    assert!(changed(&world, "").is_empty());
    assert_eq!(world.run("gate").status, 0);
    world.write("edited.py", "abd");
    let report = world.json("check");
    assert_eq!(
        (&report["verdict"], column(&report["not_read"], "what")),
        (&"UNDECIDED".into(), vec!["edited.py".to_owned()])
    );
    assert!(!world.home.join("ran").exists());
}

#[test]
fn an_agent_commits_in_a_tight_loop_while_we_look_and_none_of_its_commands_fails() {
    let world = World::on_branch("work", &[]);
    let mut dashboard = Pty::dawnwatch(&world, &[]);
    dashboard.wait_for("CLEAR");
    thread::scope(|scope| {
        let agent = scope.spawn(|| {
            for step in 0..40 {
                world.write(format!("notes/{step}.md"), "A line.\n");
                world.commit("Step");
            }
        });
        while !agent.is_finished() {
            assert!([0, 3].contains(&world.run("check").status));
        }
    });
    dashboard.wait_for("+40");
    assert!(!world.repo.join(".git/index.lock").exists());
}
