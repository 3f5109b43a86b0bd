//! What the first release stored goes into the ledger. `state-0.1.0` is its state folder after a
//! `grade`, a `pair`, an `evaluate` and a `verify` of [`shop`], with two findings overridden.

use std::{fs, path::Path};

use dawnwatch::system::files;

use super::shop::{BROKEN, FIXED, shop};
use crate::support::world::World;

/// The repository has moved since, from `/srv/shop`.
fn upgraded() -> World {
    let (world, sample) =
        (shop(BROKEN), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/state-0.1.0"));
    for file in files::list(&sample, 9, &|_| false).files {
        let inner = file.strip_prefix(&sample).unwrap();
        world.write(world.home.join("state").join(inner), fs::read(&file).unwrap());
    }
    world.write("../.config/dawnwatch/config.toml", "[checks]\ntests = 'make test'\n");
    world
}

#[test]
fn its_failures_stand_through_a_rename_and_a_rebase_until_they_pass() {
    let world = upgraded();
    world.git("branch -m renamed");
    world.rebase_onto_newer_main();
    let stored =
        ["check-failed overridden", "criterion-unmet", "out-of-envelope", "scenario-failed"];
    assert_eq!(world.findings("check"), stored);
    world.write("cart.py", FIXED);
    assert_eq!(world.run("verify").status, 0);
    assert_eq!(world.findings("check"), ["criterion-unmet", "out-of-envelope"]);
}

#[test]
fn its_decisions_match_the_findings_that_are_raised_anew() {
    let world = upgraded();
    world.append("README.md", "More.\n");
    assert!(world.findings("gate").contains(&"verify-missing overridden".to_owned()));
    assert_eq!(world.run("verify").status, 1);
    let found = world.findings("check");
    assert_eq!(
        found.iter().filter(|found| found.starts_with("check-failed")).collect::<Vec<_>>(),
        ["check-failed overridden"]
    );
}
