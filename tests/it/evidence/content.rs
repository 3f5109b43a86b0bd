//! The change is what would merge or run, and what cannot be seen is UNDECIDED.

use std::fs;

use super::night::{CART, MORNING, shop};
use crate::support::{session::Session, world::World};

const STUB: &str = "def total(prices):\n    raise NotImplementedError\n";
const NONE: [&str; 0] = [];

fn token() -> String {
    ["gh", "p_x7Kq9ZpL2mN4vB8cR1tY5wE3uI6oA0sDfGhJ"].concat()
}

fn with_stub() -> World {
    let world = shop();
    world.write("cart.py", STUB);
    world.commit("Stub");
    world.append("README.md", "More.\n");
    world.commit("Say more");
    world
}

#[test]
fn under_an_unusual_trunk_the_branch_is_reviewed_from_its_start_or_else_undecided() {
    let world = with_stub();
    world.git("branch -m main develop");
    assert_eq!(world.blocking("check"), ["stub"]);
    world.git("reflog expire --expire=all --all");
    let report = world.json("check");
    assert!(
        report["verdict"] == "UNDECIDED" && report["not_read"].to_string().contains("--base REV")
    );
    world.git("config init.defaultBranch develop");
    assert_eq!(world.blocking("check"), ["stub"]);
}

#[test]
fn a_shallow_clone_that_hides_the_fork_is_undecided() {
    for options in ["--depth 1", "--depth 1 --no-single-branch"] {
        let mut world = with_stub();
        world.git(&format!("clone -q {options} file://{} ../clone", world.repo.display()));
        world.repo = world.home.join("clone");
        let report = world.json("check");
        assert!(
            report["verdict"] == "UNDECIDED"
                && report["not_read"].to_string().contains("--unshallow"),
            "{options}"
        );
    }
}

#[test]
fn a_named_base_means_the_merge_base() {
    let world = with_stub();
    let fork = world.git("rev-parse main");
    world.advance_main(MORNING);
    let report = world.json("check --base main");
    assert_eq!([&report["base"], &report["base_reason"]], [&fork, "merge base with main"]);
}

#[test]
fn an_edit_that_the_index_overlooks_is_reviewed_and_is_in_the_receipt() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let world = shop();
        world.git(&format!("update-index {flag} cart.py"));
        let (index, untouched) = (
            fs::read(world.repo.join(".git/index")).unwrap(),
            world.json("gate")["receipt"]["tree"].clone(),
        );
        world.write("cart.py", STUB);
        assert_eq!(world.blocking("check"), ["stub"], "{flag}");
        world.write("cart.py", CART);
        assert_ne!(world.json("gate")["receipt"]["tree"], untouched, "{flag}");
        assert_eq!(fs::read(world.repo.join(".git/index")).unwrap(), index);
    }
}

#[test]
fn what_the_agent_wrote_and_the_exclude_file_hides_is_reviewed_or_listed() {
    let world = World::on_branch("work", &[(".gitignore", "build/\n")]);
    world.write(".git/info/exclude", "hidden.py\nmine.py\n.env\n");
    let mut session = Session::new(&world);
    for path in ["hidden.py", "build/made.py", ".env"] {
        world.write(path, STUB);
        session.write(path, STUB);
    }
    world.write("mine.py", STUB);
    let report = world.json("check");
    assert_eq!(world.blocking("check"), ["stub"]);
    assert_eq!(
        [&report["findings"][0]["file"], &report["not_read"][0]["what"]],
        ["hidden.py", ".env"]
    );
}

#[test]
fn a_folder_of_source_that_cannot_be_listed_is_undecided() {
    let world = shop();
    // No path may be this long, whoever asks.
    let nest = "d=$(printf %0200d 0); for i in $(seq 25); do mkdir next && mv $d next/ 2>/dev/null; mv next $d; done";
    assert!(world.command("sh").args(["-c", nest]).status().unwrap().success());
    assert_eq!(world.run("check").status, 3);
}

#[test]
fn a_secret_that_a_later_commit_removes_is_reported_once_and_masked() {
    let world = shop();
    for (text, message) in [
        (format!("KEY = '{}'\n", token()), "Add"),
        (format!("KEY = '{}'\nB = 1\n", token()), "Edit"),
        ("B = 1\n".to_owned(), "Remove"),
    ] {
        world.write("sync.py", text);
        world.commit(message);
    }
    let report = world.json("check");
    assert_eq!(world.blocking("check"), ["secret"]);
    let first = world.git("rev-parse --short=7 HEAD~2");
    assert_eq!(
        report["findings"][0]["message"],
        format!(
            "sync.py holds a GitHub token in commit {first}; it is gone now, but a push would publish it"
        )
    );
    assert!(!report.to_string().contains(&token()));
    world.git("reset -q --soft main");
    world.commit("All of it");
    assert_eq!(world.blocking("check"), NONE);
    world.commit(&format!("Use {}", token()));
    assert_eq!(world.blocking("check"), ["secret"]);
}

#[test]
fn the_printed_allow_line_works_wherever_it_is_pasted_and_adds_to_the_projects_list() {
    let world =
        World::on_branch("work", &[(".dawnwatch.toml", "[rules.secret]\nallow = ['ours.py']\n")]);
    for path in ["ours.py", "a.py", "b [1].py"] {
        world.write(path, format!("KEY = '{}'\n", token()));
    }
    let findings = world.json("check")["findings"].as_array().unwrap().clone();
    let lines = findings.iter().filter(|found| found["rule"] == "secret");
    let lines: Vec<_> = lines
        .map(|found| found["suggested_fix"].as_str().unwrap().split_once("config: ").unwrap().1)
        .collect();
    assert_eq!(lines.len(), 2);
    let (lines, own) = (lines.join("\r\n"), format!("[repo.'{}'.checks]", world.repo.display()));
    for (above, below) in [
        ("", "[rules.secret]\nallow = ['c.py']"),
        ("[checks]\ntimeout_seconds = 60", ""),
        ("[rules.secret]\nallow = ['c.py']", ""),
        ("[rules.stub]", "severity = 'LOW'"),
        ("[keys]", ""),
        (&own, ""),
    ] {
        world.write("../.config/dawnwatch/config.toml", format!("{above}\n{lines}\n{below}"));
        assert_eq!(world.blocking("check"), NONE, "{above}");
    }
    world.write("../.config/dawnwatch/config.toml", format!("[repo.'/srv/other']\n{lines}"));
    assert_eq!(world.blocking("check"), ["secret"; 2]);
}
