//! `verify --prove`, with real runs of Python's `unittest`, and of Cargo and node.

mod copy;
mod findings;
mod limits;
mod showing;

use std::path::Path;

use serde_json::Value;

use crate::support::{column, world::World};

const CART: &str =
    "def total(prices):\n    return sum(prices)\n\n\ndef count(prices):\n    return len(prices)\n";
const TESTS: &str = "import unittest\n\nfrom shop import cart\n\n\nclass Cart(unittest.TestCase):\n    \
    def test_total(self):\n        self.assertEqual(cart.total([10, 20]), 30)\n\n    \
    def test_count(self):\n        self.assertEqual(cart.count([10, 20]), 2)\n";
const LARGE_CART: &str =
    "\n    def test_large(self):\n        self.assertEqual(cart.total([10] * 4), 35)\n";
const UNITTEST: &str = "python3 -m unittest";

fn broken() -> String {
    CART.replace("sum(prices)", "sum(prices) - 1")
}

fn discounted() -> String {
    CART.replace(
        "    return sum",
        "    if len(prices) > 3:\n        return sum(prices) - 5\n    return sum",
    )
}

fn config(tests: &str) -> String {
    format!("[checks]\ntests = {tests:?}\n")
}

/// `files` take the place of the usual ones in the base.
fn shop(files: &[(&str, &str)]) -> World {
    let usual = [
        (".gitignore", "__pycache__/\nbuilt/\n"),
        (".dawnwatch.toml", &*config(UNITTEST)),
        ("shop/__init__.py", ""),
        ("shop/cart.py", CART),
        ("tests/__init__.py", ""),
        ("tests/test_cart.py", TESTS),
    ];
    World::on_branch("work", &[&usual, files].concat())
}

/// With a discount, and a test of it.
fn honest(files: &[(&str, &str)]) -> World {
    let world = shop(files);
    world.write("shop/cart.py", discounted());
    world.append("tests/test_cart.py", LARGE_CART);
    world
}

fn crate_with(library: &str) -> World {
    let cargo = env!("CARGO");
    let tests = format!(
        "RUSTC={:?} {cargo} test --offline --lib",
        Path::new(cargo).with_file_name("rustc")
    );
    let files = [
        (".gitignore", "target/\nCargo.lock\n"),
        (".dawnwatch.toml", &*format!("{}build = ''\nlint = ''\n", config(&tests))),
        ("Cargo.toml", "[package]\nname = 'shop'\nversion = '0.1.0'\nedition = '2021'\n"),
        ("src/lib.rs", library),
    ];
    World::on_branch("work", &files)
}

fn set_user_config(world: &World, text: &str) {
    world.write(world.home.join(".config/dawnwatch/config.toml"), text);
}

fn prove(world: &World) -> Value {
    world.json("verify --prove --no-checks")["proof"].take()
}

fn states(proof: &Value) -> Vec<String> {
    column(&proof["parts"], "state")
}

/// The rule and severity of each open finding above LOW.
fn notable(world: &World) -> Vec<String> {
    let report = world.json("check");
    let all = report["findings"].as_array().unwrap().iter();
    let open = all.filter(|found| found["state"] == "open" && found["severity"] != "LOW");
    let mut found: Vec<_> = open
        .map(|found| format!("{} {}", found["rule"], found["severity"]).replace('"', ""))
        .collect();
    found.sort();
    found
}
