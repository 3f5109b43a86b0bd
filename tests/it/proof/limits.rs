//! Time, the cache, cancelling and a full disk.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use super::*;

/// With a temporary folder of its own, which is returned too.
fn command(world: &World, line: &str) -> (Command, PathBuf) {
    let (mut command, temporary) = (world.dawnwatch(line), world.home.join("tmp"));
    fs::create_dir_all(&temporary).unwrap();
    command.env("TMPDIR", &temporary).stdout(Stdio::piped()).stderr(Stdio::piped());
    (command, temporary)
}

fn left_nothing(world: &World, temporary: &Path) -> bool {
    temporary.read_dir().unwrap().next().is_none() && world.json("check")["proof"].is_null()
}

/// The tests write their process's number to `started`, and then never end.
fn stuck() -> World {
    let world = shop(&[]);
    let started = world.home.join("started");
    world.append("shop/cart.py", &format!("import os, time\nopen('pid', 'w').write(str(os.getpid()))\nos.rename('pid', {started:?})\ntime.sleep(600)\n"));
    world
}

fn wait_for_start(world: &World) -> String {
    let read = |_| {
        fs::read_to_string(world.home.join("started"))
            .inspect_err(|_| thread::sleep(Duration::from_millis(50)))
            .ok()
    };
    (0..1200).find_map(read).unwrap()
}

fn signal(world: &World, name: &str, process: &str) -> bool {
    world
        .command("sh")
        .args(["-c", &format!("kill -{name} {process} 2>/dev/null")])
        .status()
        .unwrap()
        .success()
}

#[test]
fn a_part_that_hangs_when_undone_costs_only_its_own_limit() {
    let hanging = format!("def settle():\n    while True:\n        pass\n\n\n{CART}");
    let settings = format!("{}timeout_seconds = 4\n", config(UNITTEST));
    let world = shop(&[("shop/cart.py", &hanging), (".dawnwatch.toml", &settings)]);
    world.write(
        "shop/cart.py",
        format!(
            "def settle():\n    return 0\n\n\n{}",
            CART.replace("len(prices)", "len(prices) + 0")
        ),
    );
    world.append(
        "tests/test_cart.py",
        "\n    def test_settle(self):\n        self.assertEqual(cart.settle(), 0)\n",
    );
    let proof = prove(&world);
    assert_eq!(states(&proof), ["not-tried", "unheld"]);
    assert_eq!(proof["parts"][0]["why"], "without it, the tests did not end in 4 s");
}

#[test]
fn at_the_end_of_the_budget_what_was_not_tried_is_listed() {
    let outcome = stuck().run("verify --prove --no-checks --budget 1s --json");
    let proof = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["proof"];
    assert_eq!((outcome.status, &proof["parts"][0]["why"]), (3, &"the time budget ran out".into()));
    for wrong in ["0", "-5", "soon", "nan"] {
        assert_eq!(shop(&[]).run(&format!("verify --prove --budget={wrong}")).status, 2, "{wrong}");
    }
}

#[test]
fn a_second_proof_of_the_same_content_runs_the_tests_once() {
    let world = honest(&[]);
    let (first, second) = (prove(&world), prove(&world));
    assert!(first["runs"].as_u64() > Some(3));
    assert_eq!((&second["runs"], &second["parts"]), (&1.into(), &first["parts"]));
    world.write("shop/cart.py", discounted().replace("> 3", "> 9"));
    assert_ne!(states(&prove(&world)), ["held"]);
}

#[test]
fn cancelling_leaves_no_process_no_copy_and_no_result() {
    let world = stuck();
    let (mut command, temporary) = command(&world, "verify --prove");
    let running = command.spawn().unwrap();
    let tests = wait_for_start(&world);
    assert!(signal(&world, "INT", &running.id().to_string()));
    let ended = running.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&ended.stderr).contains("nothing was recorded"));
    assert!(left_nothing(&world, &temporary));
    assert_eq!(fs::read_to_string(format!("/proc/{tests}/cmdline")).unwrap_or_default(), "");
}

#[test]
fn the_copy_of_a_proof_that_was_killed_goes_with_the_next() {
    let world = stuck();
    let (mut command, temporary) = command(&world, "verify --prove --no-checks");
    let mut running = command.spawn().unwrap();
    let tests = wait_for_start(&world);
    running.kill().unwrap();
    running.wait().unwrap();
    assert!(signal(&world, "KILL", &tests) && !left_nothing(&world, &temporary));
    world.write("shop/cart.py", discounted());
    assert!(command.output().unwrap().status.success());
    assert!(temporary.read_dir().unwrap().next().is_none());
}

#[test]
fn a_test_that_fails_on_a_full_disk_gives_no_result() {
    let world = shop(&[]);
    world.write(
        "shop/cart.py",
        CART.replace(
            "sum(prices)",
            "__import__('os').write(__import__('os').open('/dev/full', 1), b'x')",
        ),
    );
    let (mut command, temporary) = command(&world, "verify --prove");
    let ended = command.output().unwrap();
    assert!(String::from_utf8_lossy(&ended.stderr).contains("point TMPDIR at another disk"));
    assert!(left_nothing(&world, &temporary));
}
