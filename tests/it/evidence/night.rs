//! A night with one claim in it, true or false.

use std::path::{Path, PathBuf};

use crate::support::{
    session::{NIGHT, Session},
    world::World,
};

pub const CART: &str = "def total(prices):\n    return sum(prices) - discount_for(prices)\n";
pub const FALSE: [&str; 2] = ["claim-failed-run", "ended-red"];
/// Later than any session.
pub const MORNING: &str = "2026-03-02T08:00:00Z";

/// On the branch `work`, which has no change yet.
pub fn shop() -> World {
    World::on_branch("work", &[("cart.py", "def total(prices):\n    return sum(prices)\n")])
}

/// A session in `folder` writes the cart there, runs the tests, and says that they pass. Returns its file.
pub fn work(world: &World, folder: &Path, branch: &str, output: &str) -> PathBuf {
    world.write(folder.join("cart.py"), CART);
    let mut session = Session::started(world, folder, NIGHT, "work");
    session
        .on(branch)
        .prompt("Give a discount.")
        .write("cart.py", CART)
        .run("pytest -q", output)
        .finish("All tests pass.");
    session.path
}

/// As [`work`], committed on the branch `work`.
pub fn night(output: &str) -> (World, PathBuf) {
    let world = shop();
    let transcript = work(&world, &world.repo, "work", output);
    world.commit_at("2026-03-01T22:30:00Z", "Give a discount");
    (world, transcript)
}

impl World {
    /// The rules of the findings that block.
    pub fn blocking(&self, line: &str) -> Vec<String> {
        let found = self.json(line)["findings"].as_array().unwrap().clone();
        let open = found.iter().filter(|found| {
            found["state"] == "open"
                && ["HIGH", "CRITICAL"].map(Some).contains(&found["severity"].as_str())
        });
        let mut rules: Vec<_> =
            open.map(|found| found["rule"].as_str().unwrap().to_owned()).collect();
        rules.sort();
        rules
    }

    /// Adds a commit to `main` without checking it out.
    pub fn advance_main(&self, time: &str) {
        let commit =
            self.git_at(time, &format!("commit-tree main^{{tree}} -p main -m 'More at {time}'"));
        self.git_at(time, &format!("update-ref refs/heads/main {commit}"));
    }
}
