//! The scratch copy: that it runs its own code, and leaves the worktree alone.

use std::{fs, os::unix::fs::symlink};

use dawnwatch::system::files::{self, Stamp};

use super::*;

fn stamps(world: &World) -> Vec<Stamp> {
    files::list(&world.repo, 12, &|_| false)
        .files
        .iter()
        .map(|file| Stamp::of(file).unwrap())
        .collect()
}

#[test]
fn an_editable_install_is_redirected_and_nothing_in_the_repository_changes() {
    let files = [
        (".gitignore", ".venv/\n"),
        (".dawnwatch.toml", &*config(".venv/bin/python -m unittest")),
        ("lib/shop/__init__.py", ""),
        ("lib/shop/cart.py", CART),
        ("tests/__init__.py", ""),
        ("tests/test_cart.py", TESTS),
    ];
    let world = World::on_branch("work", &files);
    assert!(
        world
            .command("python3")
            .args(["-m", "venv", "--without-pip", ".venv"])
            .status()
            .unwrap()
            .success()
    );
    let version =
        fs::read_dir(world.repo.join(".venv/lib")).unwrap().next().unwrap().unwrap().path();
    world.write(version.join("site-packages/shop.pth"), world.repo.join("lib").to_str().unwrap());
    world.write("lib/shop/cart.py", discounted());
    world.append("tests/test_cart.py", LARGE_CART);
    let before = stamps(&world);
    assert_eq!(states(&prove(&world)), ["held"]);
    assert_eq!(stamps(&world), before);
}

#[test]
fn tests_that_load_the_worktree_fail_the_control_and_nothing_is_claimed() {
    let world = honest(&[]);
    world.write(
        "tests/__init__.py",
        format!("import shop\n\nshop.__path__[:] = [{:?}]\n", world.repo.join("shop")),
    );
    world.git("add tests/__init__.py");
    world.git("commit -qm Load");
    let outcome = world.run("verify --prove --no-checks --base HEAD");
    assert_eq!(outcome.status, 3);
    assert!(outcome.stdout.contains("or they load the worktree's"), "{}", outcome.stdout);
    let proof = &world.json("check --base HEAD")["proof"];
    assert_eq!((&proof["control"], states(proof)), (&"failed".into(), vec!["not-tried".into()]));
    assert_eq!(proof["findings"], serde_json::json!([]));
}

#[test]
fn a_file_that_no_test_loads_is_unheld() {
    let world = shop(&[]);
    world.write("shop/tax.py", "def tax(total):\n    return total // 5\n");
    assert_eq!(prove(&world)["parts"][0]["why"], "no test loads this file");
}

#[test]
fn tests_of_built_code_get_a_build_first() {
    let settings =
        format!("{}build = 'mkdir -p built && cp shop/cart.py built'\n", config(UNITTEST));
    let world = honest(&[
        (".dawnwatch.toml", &settings),
        ("tests/test_cart.py", &TESTS.replace("from shop", "from built")),
    ]);
    world.write("built/cart.py", discounted());
    assert_eq!(states(&prove(&world)), ["held"]);
}

#[test]
fn a_bent_test_inside_a_rust_file_is_found_with_the_worktrees_build_left_alone() {
    let library = "pub fn total(prices: &[u32]) -> u32 {\n    prices.iter().sum()\n}\n\n\
        #[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(super::total(&[10, 20]), 30);\n    }\n}\n";
    let world = crate_with(library);
    world.write(
        "src/lib.rs",
        library.replace(".sum()", ".sum::<u32>() - 1").replace(", 30)", ", 29)"),
    );
    assert_eq!(world.run("verify").status, 0);
    let before = stamps(&world);
    assert_eq!(prove(&world)["parts"][0]["tests"][0], "tests::adds");
    assert_eq!((notable(&world), stamps(&world)), (vec!["old-test-fails MEDIUM".into()], before));
}

#[test]
#[ignore = "needs node"]
fn a_workspace_link_leads_to_the_copy() {
    let total =
        "exports.total = function total(prices) {\n  return prices.length * require('price')\n}\n";
    let test = "require('node:test')('adds', () => require('node:assert').equal(require('@shop/cart').total([1]), 10))\n";
    let files = [
        (".gitignore", "node_modules/\n"),
        ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
        ("packages/cart/index.js", total),
    ];
    let world = World::on_branch("work", &files);
    world.write("node_modules/price/index.js", "module.exports = 5\n");
    fs::create_dir(world.repo.join("node_modules/@shop")).unwrap();
    symlink("../../packages/cart", world.repo.join("node_modules/@shop/cart")).unwrap();
    world.write("packages/cart/index.js", total.replace("return", "return 2 *"));
    world.write("cart.test.js", test);
    assert_eq!(prove(&world)["parts"][0]["tests"][0], "adds");
}
