//! What counts as the change, in repositories of every shape.

use std::fs;

use crate::support::{column, world::World};

fn changed(world: &World) -> Vec<String> {
    column(&world.json("check")["hunks"], "file")
}

#[test]
fn the_change_is_commits_staged_unstaged_and_untracked_files_and_not_others_work() {
    let world = World::on_branch(
        "work",
        &[(".gitignore", "*.log\n"), ("unstaged", "a\n"), ("reverted", "a\n")],
    );
    world.git("checkout -q main");
    world.write("theirs", "a\n");
    world.commit("Someone else");
    world.git("checkout -q work");
    world.write("committed", "a\n");
    world.commit("Work");
    for path in ["staged", "reverted"] {
        world.write(path, "b\n");
        world.git(&format!("add {path}"));
    }
    for (path, text) in
        [("reverted", "a\n"), ("unstaged", "b\n"), ("new dir/untracked é", "a\n"), ("x.log", "a\n")]
    {
        world.write(path, text);
    }
    assert_eq!(changed(&world), ["committed", "new dir/untracked é", "staged", "unstaged"]);
}

#[test]
fn reading_leaves_the_index_alone_and_runs_nothing_that_the_repository_names() {
    let world = World::on_branch(
        "work",
        &[(".gitattributes", "*.bin filter=x diff=x\n"), ("a.bin", "a\n"), ("a.py", "a\n")],
    );
    for key in ["filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"] {
        world.git(&format!("config {key} 'touch {}'", world.home.join("ran").display()));
    }
    world.write("a.bin", "changed\n");
    world.write("a.py", "changed\n");
    let index = || fs::read(world.repo.join(".git/index")).unwrap();
    let before = index();
    let report = world.json("check");
    assert_eq!(
        (column(&report["hunks"], "file"), column(&report["not_read"], "what")),
        (vec!["a.py".into()], vec!["a.bin".into()])
    );
    assert!(index() == before && !world.home.join("ran").exists());
}

#[test]
fn no_commits_a_detached_head_and_a_conflict_all_give_a_review() {
    let unborn = World::unborn();
    unborn.write("a.py", "x\n");
    assert_eq!(
        (changed(&unborn), &unborn.json("check")["base"]),
        (vec!["a.py".into()], &serde_json::Value::Null)
    );

    let world = World::on_branch("work", &[("a.py", "base\n")]);
    for branch in ["work", "main"] {
        world.git(&format!("checkout -q {branch}"));
        world.write("a.py", branch);
        world.commit(branch);
    }
    assert!(
        !world.command("git").args(["rebase", "main", "work"]).output().unwrap().status.success()
    );
    let report = world.json("check");
    assert_eq!(
        (&report["branch"], &report["hunks"][0]["old_lines"]),
        (&serde_json::Value::Null, &1.into())
    );
}

#[test]
fn a_rename_a_binary_and_converted_line_endings_add_no_lines() {
    let text = "one\ntwo\nthree\nfour\n";
    let world = World::on_branch(
        "work",
        &[("old.py", text), ("crlf.py", "a\nb\n"), (".gitattributes", "crlf.py text\n")],
    );
    fs::rename(world.repo.join("old.py"), world.repo.join("new.py")).unwrap();
    world.write("crlf.py", "a\r\nb\r\n");
    world.write("logo.png", b"\x89PNG\0\0");
    assert_eq!(changed(&world), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_link_is_not_followed_and_a_pipe_hangs_nothing() {
    let world = World::on_branch("work", &[]);
    world.write(world.home.join("private"), "one\ntwo\n");
    std::os::unix::fs::symlink(world.home.join("private"), world.repo.join("link")).unwrap();
    fs::create_dir_all(world.repo.join(".sprints/active")).unwrap();
    world
        .command("mkfifo")
        .args(["pipe.py", ".sprints/active/honesty-warnings.log"])
        .status()
        .unwrap();
    let report = world.json("check");
    assert_eq!(column(&report["hunks"], "new_lines"), ["1"]);
    assert_eq!(column(&report["not_read"], "why"), ["not a regular file"]);
}

#[test]
fn files_outside_a_sparse_cone_are_not_deleted() {
    let world = World::on_branch("work", &[("in/a.py", "a\n"), ("out/b.py", "b\n")]);
    world.git("sparse-checkout set in");
    world.write("in/a.py", "changed\n");
    assert_eq!(changed(&world), ["in/a.py"]);
}

#[test]
fn a_branch_that_has_landed_reads_merged_and_needs_nobody() {
    for merge in ["merge -q --squash refunds", "merge -q --no-ff --no-commit refunds"] {
        let world = World::with_spec();
        world.commit("Work");
        assert_eq!(world.json("check")["merged"], false);
        world.git("checkout -q main");
        world.git(merge);
        world.commit("Land it");
        world.write("src/theme.py", "changed since\n");
        world.commit("Move on");
        world.git("checkout -q refunds");
        let status = world.json("status");
        assert_eq!(
            (&status["worktrees"][0]["merged"], &status["needs_you"]),
            (&true.into(), &serde_json::json!([])),
            "{merge}"
        );
    }
    assert_eq!(World::on_branch("fresh", &[]).json("check")["merged"], false);
}
