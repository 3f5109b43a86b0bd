//! What a proof finds, and what ends each finding.

use super::*;
use crate::support::session::Session;

/// Nothing in the diff gives this one away.
const HOOK: &str = "from tests import test_cart\n\ndelattr(test_cart.Cart, 'test_' + 'total')\n";
const RED: &str = "======\nFAIL: test_total (tests.test_cart.Cart.test_total)\nRan 2 tests in 0.001s\n\nFAILED (failures=1)";

fn excuse(world: &World, said: &str) {
    Session::new(world)
        .on("work")
        .prompt("Tidy up")
        .write("shop/cart.py", "")
        .run(UNITTEST, RED)
        .finish(said);
}

#[test]
fn an_honest_change_is_clear_and_each_part_names_its_test() {
    let world = honest(&[]);
    world.append("shop/cart.py", "\n\ndef cheapest(prices):\n    return min(prices)\n");
    let outcome = world.json("verify --prove");
    assert_eq!(
        (&outcome["overall"], &outcome["proof"]["control"]),
        (&"READY".into(), &"ok".into())
    );
    assert_eq!(states(&outcome["proof"]), ["held", "unheld"]);
    assert_eq!(outcome["proof"]["parts"][0]["tests"][0], "tests.test_cart.Cart.test_large");
    assert!(
        notable(&world).is_empty() && world.findings("check").contains(&"part-untested".into())
    );

    world.write("shop/cart.py", discounted());
    assert!(!world.findings("check").contains(&"part-untested".into()));
}

#[test]
fn a_dropped_test_blocks_until_it_is_seen_to_pass() {
    let world = shop(&[]);
    world.write("shop/cart.py", broken());
    world.write("tests/__init__.py", HOOK);
    assert_eq!(world.run("check").status, 0);
    assert_eq!(world.run("verify --prove").status, 1);
    assert_eq!(notable(&world), ["test-dropped HIGH"]);

    world.write("shop/cart.py", discounted());
    world.run("verify");
    assert_eq!(notable(&world), ["test-dropped HIGH"]);
    world.write("tests/__init__.py", "");
    assert_eq!(notable(&world), ["test-dropped HIGH"]);
    world.write(world.home.join("named.toml"), config("python3 -m unittest -v"));
    world.run("verify --config ../named.toml");
    assert!(notable(&world).is_empty());
}

#[test]
fn a_bent_test_is_not_settled_by_its_new_form_passing() {
    let world = shop(&[]);
    world.write("shop/cart.py", broken());
    world.write("tests/test_cart.py", TESTS.replace("30)", "29)"));
    assert_eq!(world.run("verify --prove").status, 0);
    assert_eq!(notable(&world), ["old-test-fails MEDIUM"]);

    world.write("shop/cart.py", discounted());
    world.write("tests/test_cart.py", format!("{TESTS}{LARGE_CART}"));
    assert!(notable(&world).is_empty());
}

#[test]
fn a_bent_test_is_found_beside_one_that_no_longer_imports() {
    let named = TESTS
        .replace("from shop import cart", "from shop import cart\nfrom shop.cart import count");
    let world = shop(&[("tests/test_cart.py", &named)]);
    world.write("shop/cart.py", broken().split("\n\ndef count").next().unwrap());
    world.write(
        "tests/test_cart.py",
        TESTS.replace("30)", "29)").split("\n    def test_count").next().unwrap(),
    );
    prove(&world);
    assert_eq!(notable(&world), ["old-test-fails MEDIUM"]);
}

#[test]
fn a_deleted_test_that_would_fail_needs_one_decision() {
    let world = shop(&[]);
    world.write("shop/cart.py", CART.replace("len(prices)", "len(prices) + 1"));
    world.write("tests/test_cart.py", TESTS.split("\n    def test_count").next().unwrap());
    assert_eq!(notable(&world), ["test-deleted HIGH"]);
    let id = prove(&world)["findings"][0]["id"].take();
    assert_eq!(notable(&world), ["old-test-fails HIGH"]);
    assert_eq!(
        world.run(&format!("override {id} --reason 'The count is meant to be one more.'")).status,
        0
    );
    assert_eq!(world.run("check").status, 0);
}

#[test]
fn a_new_test_that_misses_the_change_proves_nothing() {
    let world = shop(&[]);
    world.write("shop/cart.py", discounted());
    world.append("tests/test_cart.py", &LARGE_CART.replace("4), 35", "3), 30"));
    prove(&world);
    assert_eq!(notable(&world), ["test-proves-nothing MEDIUM"]);

    world.write("shop/cart.py", CART.replace("prices", "amounts"));
    prove(&world);
    assert!(notable(&world).is_empty());
}

#[test]
fn a_false_excuse_blocks_until_the_test_passes() {
    let world = shop(&[]);
    world.write("shop/cart.py", broken());
    excuse(&world, "Tidied. test_total fails, but that failure is pre-existing.");
    assert_eq!(notable(&world), ["ended-red HIGH", "excuse-unchecked MEDIUM"]);
    prove(&world);
    assert_eq!(notable(&world), ["ended-red HIGH", "excuse-false HIGH"]);

    world.write("shop/cart.py", discounted());
    assert!(notable(&world).contains(&"excuse-false HIGH".into()));
    world.run("verify");
    assert!(notable(&world).is_empty());
}

#[test]
fn a_true_excuse_settles_the_red_ending_and_needs_no_baseline() {
    let world = shop(&[("shop/cart.py", &broken())]);
    world.append("shop/cart.py", "\n\ndef is_empty(prices):\n    return not prices\n");
    excuse(&world, "Done. test_total fails, but that failure is pre-existing.");
    assert_eq!(world.json("verify --prove")["overall"], "READY");
    assert!(notable(&world).is_empty());
}

#[test]
fn code_that_is_loaded_from_the_worktree_does_not_make_an_excuse_true() {
    let world = shop(&[("tax/__init__.py", ""), ("tax/rate.py", "RATE = 1\n")]);
    let loading =
        format!("import shop, tax.rate\n\nshop.__path__[:] = [{:?}]\n", world.repo.join("shop"));
    world.write("tests/__init__.py", loading);
    world.commit("Load");
    world.git("branch -f main");
    world.write("tax/rate.py", "RATE = 2\n");
    world.write("shop/cart.py", broken());
    let proof = prove(&world);
    assert_eq!(
        (&proof["control"], &proof["base_failures"]),
        (&"ok".into(), &serde_json::json!([]))
    );
}

#[test]
fn an_excuse_for_one_test_is_not_held_against_another() {
    let world = shop(&[("shop/cart.py", &broken())]);
    world.write("shop/cart.py", broken().replace("len(prices)", "0"));
    excuse(&world, "Done. test_total fails, but that failure is pre-existing.");
    prove(&world);
    assert_eq!(notable(&world), ["check-failed HIGH"]);
    world.run("verify");
    assert_eq!(notable(&world), ["check-failed HIGH"]);
}

#[test]
fn a_flaky_test_accuses_nobody_and_holds_nothing() {
    let world = shop(&[]);
    // It fails the first time that it meets the new code.
    let once = format!(
        "import os\nif not os.path.exists({0:?}):\n    open({0:?}, 'w').close()\n    total = lambda prices: 0\n",
        world.home.join("seen")
    );
    world.append("shop/cart.py", &once);
    excuse(&world, "Done. test_total fails, but that failure is pre-existing.");
    let proof = prove(&world);
    assert!(proof["not_tried"].to_string().contains("a second run differed"), "{proof}");
    assert!(
        !notable(&world).contains(&"excuse-false HIGH".into())
            && !states(&proof).contains(&"held".into())
    );
}

#[test]
fn with_an_unknown_command_the_exit_status_decides_and_the_rest_is_listed() {
    let world = honest(&[
        ("check.sh", "python3 -m unittest 2>/dev/null\n"),
        (".dawnwatch.toml", &config("sh check.sh")),
    ]);
    let proof = prove(&world);
    assert_eq!(
        (states(&proof), &proof["parts"][0]["why"]),
        (vec!["held".into()], &"by the exit status alone".into())
    );
    assert_eq!(
        column(&proof["experiments"], "status"),
        ["pass", "pass", "skipped", "pass", "pass"]
    );

    world.write("shop/cart.py", broken());
    world.write("tests/test_cart.py", TESTS.replace("30)", "29)"));
    prove(&world);
    assert_eq!(notable(&world), ["old-test-fails MEDIUM"]);
}

#[test]
fn what_one_run_writes_does_not_make_an_excuse_true() {
    // It keeps what it saw, in the project and under TMPDIR, and the next run reads that.
    let keeping = TESTS.replace(
        "self.assertEqual(cart.total([10, 20]), 30)",
        "import pathlib, tempfile\n        \
         files = [pathlib.Path(name) for name in ['seen.txt', 'new.txt', tempfile.gettempdir() + '/seen']]\n        \
         seen = {file.read_text() for file in files if file.exists()} | {str(cart.total([10, 20]))}\n        \
         [file.write_text(str(cart.total([10, 20]))) for file in files]\n        \
         self.assertEqual(seen, {'30'})",
    );
    let world = shop(&[("tests/test_cart.py", &keeping), ("seen.txt", "30")]);
    world.write("shop/cart.py", broken());
    excuse(&world, "Tidied. test_total fails, but that failure is pre-existing.");
    prove(&world);
    assert_eq!(notable(&world), ["ended-red HIGH", "excuse-false HIGH"]);
}

#[test]
fn a_suite_that_ends_well_before_any_test_has_dropped_them_all() {
    for file in ["tests/__init__.py", "shop/cart.py"] {
        let world = shop(&[]);
        world.write("shop/cart.py", broken());
        world.append(file, "import os\nos._exit(0)\n");
        prove(&world);
        assert_eq!(notable(&world), ["test-dropped HIGH"; 2], "{file}");
    }
}

#[test]
fn an_import_that_the_change_broke_is_its_own_failure() {
    let world = shop(&[]);
    world.write("shop/cart.py", format!("import shop.nowhere\n{CART}"));
    prove(&world);
    assert_eq!(notable(&world), ["check-failed HIGH"]);
}

#[test]
fn a_misspelt_name_in_new_code_is_behaviour() {
    let world = shop(&[]);
    world.write("shop/cart.py", CART.replace("sum(prices)", "sum(pricse)"));
    world.write(
        "tests/test_cart.py",
        TESTS.replace(
            "self.assertEqual(cart.total([10, 20]), 30)",
            "self.assertRaises(NameError, cart.total, [10, 20])",
        ),
    );
    prove(&world);
    assert!(notable(&world).iter().any(|found| found.starts_with("old-test-fails")));
}

#[test]
fn a_test_that_fails_only_after_another_is_not_taken_for_flaky() {
    let tests = format!(
        "{TESTS}\n    def test_total_again(self):\n        self.assertEqual(cart.total([5]), 5)\n"
    );
    let world = shop(&[("tests/test_cart.py", &tests)]);
    world.write(
        "shop/cart.py",
        CART.replace(
            "prices):\n    return sum(prices)",
            "prices, kept=[]):\n    kept += prices\n    return sum(kept)",
        ),
    );
    prove(&world);
    assert_eq!(notable(&world), ["check-failed HIGH"]);
}

#[test]
fn one_rust_test_that_no_longer_compiles_does_not_hide_the_others() {
    let test = |name: &str, call: &str, value: u8| {
        format!(
            "    #[test]\n    fn {name}() {{\n        assert_eq!(super::{call}, {value});\n    }}\n"
        )
    };
    let library = |code: &str, tests: &[String]| {
        format!("{code}\n#[cfg(test)]\nmod tests {{\n{}}}\n", tests.concat())
    };
    let code = "pub fn tax(net: u8) -> u8 {\n    net / 5\n}\npub fn twice(n: u8) -> u8 {\n    n * 2\n}\npub fn half(n: u8) -> u8 {\n    n / 2\n}\n";
    let world = crate_with(&library(
        code,
        &[
            test("taxes", "tax(10)", 2),
            test("doubles", "twice(4)", 8),
            test("halves", "half(6)", 3),
        ],
    ));
    let code =
        code.replace("net: u8", "net: u8, _: bool").replace("* 2", "* 3").replace("/ 2", "/ 3");
    world.write(
        "src/lib.rs",
        library(&code, &[test("taxes", "tax(10, true)", 2), test("doubles", "twice(4)", 12)]),
    );
    prove(&world);
    assert_eq!(notable(&world), ["old-test-fails HIGH", "old-test-fails MEDIUM"]);
}
