//! A project with two tests, which really run.

use jiff::{SignedDuration, Timestamp};

use crate::support::{session::Session, world::World};

pub const FIXED: &str = "def total(prices):\n    return sum(prices, 0)\n\n\ndef count(prices):\n    return len(prices)\n";
pub const BROKEN: &str = "def total(prices):\n    return sum(prices) - 1\n\n\ndef count(prices):\n    return len(prices)\n";
pub const SPEC: &str = "specs/totals";

pub fn test_of(function: &str, answer: u32) -> String {
    format!(
        "import unittest\n\nfrom cart import {function}\n\n\nclass Cart(unittest.TestCase):\n    \
         def test_{function}_of_two_prices(self):\n        self.assertEqual({function}([10, 20]), {answer})\n"
    )
}

/// On the branch `work`, with `cart.py` as given and committed. `make test` is left to be detected.
pub fn shop(cart: &str) -> World {
    let world = World::on_branch(
        "work",
        &[
            ("Makefile", "test:\n\tsh tests.sh\n"),
            ("tests.sh", "python3 -m unittest -v\n"),
            ("cart.py", &FIXED.replace(", 0", "")),
            ("test_total.py", &test_of("total", 30)),
            ("test_count.py", &test_of("count", 2)),
            (
                "specs/totals/requirements.md",
                "- F1 `total` in `cart.py` gives the sum of the prices.\n",
            ),
            (
                "specs/totals/total.feature",
                "Feature: Totals\n  @F1\n  Scenario: total of two prices\n    Then it is 30\n",
            ),
            (
                "contract.md",
                "## Task 1: Carts\n### Acceptance Criteria\n- [ ] AC-1.1: an empty basket costs nothing\n",
            ),
        ],
    );
    world.write("cart.py", cart);
    world.commit("Rework the total");
    world
}

impl World {
    pub fn grade(&self) -> i32 {
        let note = self.home.join("note");
        let since = self.git("merge-base main HEAD");
        self.write(&note, format!("target=F1, since={since}, spec={SPEC}, status=paused"));
        self.run(&format!("grade --signal {}", note.display())).status
    }

    /// With the tests run by `command`.
    pub fn verify_with(&self, command: &str) -> i32 {
        let config = self.home.join("other.toml");
        self.write(&config, format!("[checks]\ntests = '{command}'\n"));
        self.run(&format!("verify --config {}", config.display())).status
    }

    pub fn verdict(&self, line: &str) -> String {
        self.json(line)["verdict"].as_str().unwrap().to_owned()
    }

    pub fn rebase_onto_newer_main(&self) {
        let branch = self.git("branch --show-current");
        self.git("checkout -q main");
        self.append("NOTICE", "More.\n");
        self.commit("Extend the notice");
        self.git(&format!("checkout -q {branch}"));
        self.git("rebase -q main");
    }

    pub fn move_to(&mut self, folder: &str) {
        let new = self.home.join(folder);
        std::fs::rename(&self.repo, &new).unwrap();
        self.repo = new;
    }

    /// One that begins after all that has been journalled.
    pub fn later_session(&self) -> Session<'_> {
        let began = Timestamp::now() + SignedDuration::from_secs(1);
        Session::started(self, &self.repo, &began.to_string(), "later")
    }
}
