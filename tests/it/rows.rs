//! Findings with one cause: one row, one decision, and none for what comes later.

use crate::{
    screens::{Dashboard, NARROW},
    support::{column, world::World},
};

const LONG: &str = "src/a/folder/that/lies/deep/the_name_of_this_file_goes_on_and_on_and_on.py";

fn world() -> World {
    let world = World::on_branch("work", &[]);
    for file in ["src/a/tax.py", "src/b/tax.py", LONG] {
        world.write(file, "rate = look_up()  # noqa\n");
    }
    world
}

fn states(world: &World) -> Vec<String> {
    let mut states = column(&world.json("findings")["findings"], "state");
    states.sort();
    states
}

#[test]
fn a_rows_decision_covers_its_members_and_none_that_joins_later() {
    let world = world();
    let first = column(&world.json("findings")["findings"], "id").remove(0);
    let printed = world.run("check").stdout;
    assert!(
        printed.contains("MEDIUM  check-suppressed  3 lint suppressions in 3 files\n"),
        "{printed}"
    );
    assert_eq!(printed.matches("Rule: ").count(), 1);
    assert!(world.run("findings").stdout.contains("\n  (3) "));

    world.run(&format!("override {first} --group --reason agreed"));
    world.write("src/fee.py", "fee = look_up()  # noqa\n");
    assert_eq!(states(&world), ["open", "overridden", "overridden", "overridden"]);
    let groups = column(&world.json("findings")["findings"], "group");
    assert!(groups.iter().all(|group| *group == groups[0]), "{groups:?}");
}

#[test]
fn a_filter_narrows_what_a_row_decides() {
    let test = |name: &str| format!("def test_{name}():\n    assert {name}(1) == 2\n");
    let skipped = format!("@pytest.mark.skip\n{}", test("fee"));
    let world = World::on_branch("work", &[("tests/test_a.py", &(test("tax") + &skipped))]);
    world.write("tests/test_a.py", "");
    let mut dashboard = Dashboard::on(world, NARROW);
    assert!(dashboard.press("2").contains("+ 2 tests deleted; what 1 of them checked still ships"));
    dashboard.press("r/MEDIUM⏎⏎oagreed⏎");
    assert_eq!(dashboard.world.findings("check"), ["test-deleted", "test-deleted overridden"]);
}

#[test]
fn a_row_unfolds_into_members_that_are_decided_singly_or_together() {
    let mut dashboard = Dashboard::on(world(), NARROW);
    assert!(dashboard.press("2").contains("+ 3 lint suppressions in 3 files"));
    let unfolded = dashboard.press("⏎");
    assert_eq!(unfolded.matches("│ `noqa` silences a check").count(), 3, "{unfolded}");
    assert!(unfolded.contains("a/tax.py:1") && unfolded.contains("b/tax.py:1"), "{unfolded}");

    dashboard.press("jfnoise⏎");
    assert_eq!(states(&dashboard.world), ["dismissed", "open", "open"]);
    dashboard.press("z");
    assert!(dashboard.selected().contains("+ 2 lint suppressions in 2 files"));
    dashboard.press("oagreed⏎");
    assert_eq!(states(&dashboard.world), ["dismissed", "overridden", "overridden"]);
}
