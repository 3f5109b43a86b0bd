//! `gate`, its receipts, and their verification in another clone.

use std::{fs, path::PathBuf};

use serde_json::json;

use crate::support::{
    column,
    world::{Outcome, World},
};

const STUB: &str = "def price(order):\n    raise NotImplementedError\n";

/// A branch with one commit that raises nothing, and its receipt as a note.
fn noted() -> World {
    let world = World::on_branch("work", &[]);
    world.write("notes.txt", "one\n");
    world.commit("One");
    assert_eq!(world.run("gate --note").status, 0);
    world
}

fn clone_of(world: &World, options: &str) -> PathBuf {
    let clone = world.home.join("clone");
    world.git(&format!("clone -q {options} file://{} {}", world.repo.display(), clone.display()));
    clone
}

#[track_caller]
fn assert_says(outcome: Outcome, status: i32, words: &str) {
    let said = outcome.stdout + &outcome.stderr;
    assert!(outcome.status == status && said.contains(words), "{}: {said}", outcome.status);
}

/// The receipt names the tree that git then makes, and making it touched nothing.
#[track_caller]
fn assert_names_the_next_commit(world: &World) {
    let files = || {
        world
            .command("find")
            .args([".git", "-type", "f", "-newer", "../mark"])
            .output()
            .unwrap()
            .stdout
    };
    world.write("../mark", "");
    let gated = world.json("gate");
    assert_eq!(String::from_utf8(files()).unwrap(), "");
    world.commit("All");
    assert_eq!(gated["receipt"]["tree"], world.git("rev-parse HEAD^{tree}"), "{gated}");
}

#[test]
fn a_requirement_needs_code_or_an_override_unless_the_spec_defers_it() {
    let spec = "- F1 A customer can refund part of an order.\n- F2 Receipts are emailed.\n- F3 Prices are in euros. (deferred)\n";
    let config = "[rules.stub]\nseverity = 'low'\n[rules.todo-left]\nseverity = 'high'\n";
    let world = World::on_branch(
        "refunds",
        &[("specs/refunds/requirements.md", spec), (".dawnwatch.toml", config)],
    );
    world.write("src/refund.py", "def refund_part(order, customer):\n    return order.part\n");
    assert_eq!(world.run("check").status, 0);
    assert_says(world.run("gate --note"), 1, "No code builds F2");
    let blocked = world.json("gate");
    assert_eq!((&blocked["verdict"], &blocked["receipt"]), (&json!("BLOCK"), &json!(null)));
    let [id] = blocked["missing"].as_array().unwrap().as_slice() else { panic!("{blocked}") };

    assert_eq!(world.run(&format!("override {id} --reason ' Mail waits\n見た'")).status, 0);
    assert_says(world.run("gate"), 0, "overridden by dev <dev@example.com> from a script");
    let receipt = &world.json("gate")["receipt"];
    assert_eq!(receipt["base"], world.git("rev-parse main"));
    assert_eq!(column(&receipt["decisions"], "reason"), [" Mail waits\n見た"]);
    assert_eq!(column(&receipt["relaxed"], "rule"), ["stub"]);
}

#[cfg(unix)]
#[test]
fn the_receipt_names_the_tree_that_a_commit_would_have() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let committed = ["gone/a.txt", "run", "becomes-folder", "becomes-link/a.txt", "cached.txt"];
    let world = World::on_branch("work", &committed.map(|path| (path, path)));
    let at = |path: &str| world.repo.join(path);
    world.write("old.txt", "kept\r\n");
    world.git("init -q module");
    world
        .git("-C module -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m One");
    world.commit("Old");

    world
        .git("-C module -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m Two");
    world.git("rm -q --cached cached.txt");
    fs::remove_dir_all(at("gone")).unwrap();
    fs::remove_dir_all(at("becomes-link")).unwrap();
    fs::remove_file(at("becomes-folder")).unwrap();
    fs::set_permissions(at("run"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink("a", at("becomes-link")).unwrap();
    symlink("nowhere", at("dangling")).unwrap();
    world.write("staged.txt", "staged\n");
    world.git("add staged.txt");
    for (path, text) in [
        (".gitattributes", "*.txt text=auto\n*.id ident\n"),
        (".gitignore", "cached.txt\n"),
        ("staged.txt", "edited again\n"),
        ("old.txt", "kept\r\nas it is\r\n"),
        ("new.txt", "converted\r\n"),
        ("binary.txt", "\0\r\n"),
        ("a.id", "$Id: 0 $\n"),
        ("becomes-folder/b", ""),
        ("a/a.txt", "a"),
        ("a-b", "sorts before the folder"),
        ("a0 é", "sorts after it"),
    ] {
        world.write(path, text);
    }
    assert_names_the_next_commit(&world);

    world.git("config core.fileMode false");
    world.git("config core.autocrlf true");
    fs::set_permissions(at("run"), fs::Permissions::from_mode(0o644)).unwrap();
    world.write("run", "still executable\r\n");
    world.git("update-index --skip-worktree a-b");
    fs::remove_file(at("a-b")).unwrap();
    assert_names_the_next_commit(&world);
}

#[test]
fn a_first_commit_has_a_receipt_too() {
    let world = World::unborn();
    world.write("a.txt", "a\n");
    assert_names_the_next_commit(&world);
}

#[test]
fn content_behind_a_filter_gets_a_receipt_once_it_is_committed() {
    let world = World::on_branch("work", &[(".gitattributes", "*.big filter=store\n")]);
    world.write("a.big", "a\n");
    let gated = world.json("gate");
    assert!(gated["receipt"].is_null() && gated["no_receipt"].to_string().contains("--head HEAD"));
    world.commit("Big");
    assert_eq!(
        world.json("gate --head HEAD")["receipt"]["tree"],
        world.git("rev-parse HEAD^{tree}")
    );
}

#[test]
fn a_saved_receipt_holds_for_the_commit_of_exactly_that_content() {
    let world = World::on_branch("work", &[(".dawnwatch.toml", "[watch]\nlogs = ['night.log']\n")]);
    world.write("notes.txt", "one\n");
    world.write("night.log", "");
    assert_says(world.run("gate --note"), 2, "uncommitted changes");
    let gated = world.json("gate");
    assert_eq!(gated["receipt"]["left_out"], json!(["night.log"]));
    world.write("../r.json", format!("\u{feff}Receipt\n\n{gated:#}").replace('\n', "\r\n"));
    assert_says(world.run("gate --verify ../r.json"), 1, "the content differs");

    world.git("add notes.txt");
    world.git("commit -q -m One");
    assert_says(world.run("gate --verify HEAD --receipt ../r.json"), 0, "HOLDS");
    world.commit("With the log");
    assert_says(world.run("gate --verify ../r.json"), 1, "the content differs");
    assert_says(world.run("gate --verify --receipt ../none.json"), 2, "none.json");
}

#[test]
fn a_note_holds_in_another_clone_with_no_state() {
    let world = noted();
    let clone = clone_of(&world, "");
    let verify = |rest: &str| world.run(&format!("-C {} gate --verify {rest}", clone.display()));
    assert_says(verify(""), 1, "git fetch origin refs/notes/dawnwatch:refs/notes/dawnwatch");
    world.git("-C ../clone fetch -q origin refs/notes/dawnwatch:refs/notes/dawnwatch");
    assert_says(verify(""), 0, "forks from main");
    assert_says(verify("--head origin/work --base origin/main"), 0, "not a signature");
    assert_says(verify("--base HEAD"), 1, "forks from HEAD");
    assert_says(verify("nothing"), 2, "not a commit");
    assert!(!world.home.join("state").exists());
}

#[test]
fn a_shallow_clone_cannot_tell() {
    let world = noted();
    clone_of(&world, "--depth 1");
    world.git("-C ../clone fetch -q origin refs/notes/dawnwatch:refs/notes/dawnwatch");
    assert_says(world.run("-C ../clone gate --verify"), 3, "--unshallow");
}

#[test]
fn a_later_change_a_copy_an_edit_or_a_late_base_voids_it() {
    let world = noted();
    let (first, note) = (world.git("rev-parse HEAD"), world.git("notes --ref dawnwatch show"));
    world.write("notes.txt", "two\n");
    assert_says(world.run("gate --verify"), 0, "does not cover");
    world.commit("Two");
    assert_says(world.run("gate --verify"), 1, "no receipt");
    world.git(&format!("notes --ref dawnwatch copy {first} HEAD"));
    assert_says(world.run("gate --verify"), 1, "copied here");

    assert_eq!(world.run("gate --note --base HEAD~").status, 0);
    assert_says(world.run("gate --verify"), 1, "forks from main");
    assert_says(world.run("gate --verify --base HEAD~"), 0, "HOLDS");

    for (text, why) in
        [(note.replace("dev <", "boss <"), "edited"), ("fine".to_owned(), "not a receipt")]
    {
        world.write("../note", text);
        world.git(&format!("notes --ref dawnwatch add -f -F ../note {first}"));
        assert_says(world.run(&format!("gate --verify {first}")), 1, why);
    }
}

#[test]
fn a_named_commit_is_gated_whatever_the_working_tree_holds() {
    let world = noted();
    world.git("checkout -q main");
    world.write("src/price.py", STUB);
    assert_says(world.run("gate"), 1, "stub");
    assert_says(world.run("gate --head work --note"), 0, "git push origin refs/notes/dawnwatch");
    world.git("merge -q work");
    assert_says(world.run("gate --verify work"), 0, "was not checked");
    let by_agent =
        world.dawnwatch("gate --head work --note").env("CLAUDECODE", "1").output().unwrap();
    assert_eq!(by_agent.status.code(), Some(2));
}
