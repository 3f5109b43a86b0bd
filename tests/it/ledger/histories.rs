//! Random histories of a real repository, through the binary.

use super::shop::{BROKEN, FIXED, shop};
use crate::support::world::World;

/// Returns whether the code is now shown to be fine, if this step changes that.
fn step(
    world: &mut World,
    random: &mut fastrand::Rng,
    number: usize,
    is_clear: bool,
) -> Option<bool> {
    match random.u8(..9) {
        0 => world.append("README.md", "More.\n"),
        1 => world.rebase_onto_newer_main(),
        2 => drop(world.git(&format!("branch -m work-{number}"))),
        3 => world.move_to(&format!("shop-{number}")),
        4 => drop(world.verify_with("python3 -m unittest > /dev/null 2>&1; echo finished")),
        5 => drop(world.verify_with("python3 -m unittest -v test_count")),
        6 => drop(world.git(&format!("checkout -q -b next-{number}"))),
        _ => {
            world
                .write("cart.py", format!("{}# {number}\n", if is_clear { BROKEN } else { FIXED }));
            assert_eq!(world.run("verify").status, i32::from(is_clear));
            return Some(!is_clear);
        }
    }
    None
}

#[test]
fn only_a_covering_pass_ends_a_block_and_every_command_agrees() {
    for seed in 0..4 {
        let (mut world, mut random) = (shop(BROKEN), fastrand::Rng::with_seed(seed));
        assert_eq!(world.run("verify").status, 1);
        let mut is_clear = false;
        for number in 0..8 {
            is_clear = step(&mut world, &mut random, number, is_clear).unwrap_or(is_clear);
            world.commit(&format!("Step {number}"));
            let branch = world.git("branch --show-current");
            let verdicts = ["check", "gate", &format!("check --head {branch}")]
                .map(|line| world.verdict(line));
            assert_eq!(
                verdicts,
                [if is_clear { "CLEAR" } else { "BLOCK" }; 3],
                "seed {seed}, step {number}"
            );
        }
    }
}
