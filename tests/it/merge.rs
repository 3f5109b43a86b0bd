//! The Merge screen: from what is missing to a receipt.

use insta::assert_snapshot;

use crate::{
    screens::{Dashboard, NARROW, WIDE},
    support::{column, world::World},
};

/// Committed, with one MEDIUM finding and nothing that blocks.
fn ready() -> World {
    let world = World::on_branch("work", &[]);
    world.write("pay.py", "pay(order)  # noqa\n");
    world.commit("Pay");
    world
}

fn has_receipt(dashboard: &Dashboard) -> bool {
    dashboard.world.run("gate --verify").status == 0
}

#[test]
fn it_lists_what_is_missing_and_each_item_leads_to_its_place() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    assert_snapshot!("missing", dashboard.press("6"));
    assert!(dashboard.press("M").contains("no receipt was written"));
    assert!(dashboard.press("⏎").contains("claim-failed-run"));
    assert!(dashboard.press("⎋⎋").contains("May not merge"));
    assert!(dashboard.press("/hunks read⏎⎋⏎ ⎋").contains("1 of "));
    assert!(dashboard.press("/not taken⏎⎋⏎").contains("Do you understand"));
    dashboard.size = WIDE;
    assert_snapshot!("missing_wide", dashboard.press("⎋g"));
}

#[test]
fn one_key_writes_a_receipt_that_holds_and_lists_what_did_not_block() {
    let mut dashboard = Dashboard::on(ready(), NARROW);
    assert!(dashboard.press("M").contains("Press M to write"));
    assert!(!has_receipt(&dashboard));
    assert!(dashboard.press("My").contains("The receipt is written"));
    assert_eq!(dashboard.clipboard, "git push origin HEAD refs/notes/dawnwatch");
    let receipt = &dashboard.world.json("gate --verify")["receipt"];
    assert_eq!(column(&receipt["not_blocking"], "rule"), ["check-suppressed"]);

    let mut dashboard = Dashboard::on(dashboard.world, (80, 40));
    assert!(dashboard.press("6G⏎").contains("Open, and not blocking"));
    dashboard.world.append("pay.py", "refund(order)\n");
    dashboard.reread();
    let frame = dashboard.press("⎋");
    assert!(frame.contains("Commit what is left") && !frame.contains("stored on"), "{frame}");
}

#[test]
fn what_blocks_is_decided_in_place() {
    let world = World::with_spec();
    world.commit("Work");
    let mut dashboard = Dashboard::on(world, NARROW);
    dashboard.press("6");
    for _ in 0..4 {
        if dashboard.frame().contains("Missing") {
            dashboard.press("oagreed⏎");
        }
    }
    assert!(dashboard.press("M").contains("4 findings; the receipt gives each reason"));
    assert!(has_receipt(&dashboard));
}

#[test]
fn no_receipt_is_written_for_what_was_not_on_screen() {
    let mut dashboard = Dashboard::on(ready(), NARROW);
    dashboard.press("6");
    dashboard.world.append("pay.py", "unseen()\n");
    dashboard.world.commit("More");
    dashboard.press("M");
    assert!(dashboard.frame().contains("no longer as it was shown"));
    assert!(!has_receipt(&dashboard));
}

#[test]
fn no_receipt_is_written_for_uncommitted_work_or_by_an_agent() {
    let world = ready();
    world.write("later.py", "later = 1\n");
    let mut dashboard = Dashboard::on(world, NARROW);
    assert!(dashboard.press("6M").contains("uncommitted changes"));
    assert!(dashboard.press("⏎").contains("later = 1"));
    assert!(!has_receipt(&dashboard));

    let mut dashboard = Dashboard::started_by(Some("CLAUDECODE"), ready(), NARROW);
    assert!(dashboard.press("6M").contains("CLAUDECODE is set"));
    assert!(!has_receipt(&dashboard));
}

#[test]
fn a_failed_quiz_shows_as_failed_wherever_its_state_is_told() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    assert!(dashboard.press("5⏎a⏎a⏎a⏎a⏎a⏎").contains("✖ Failed"));
    assert!(dashboard.press("6/quiz⏎").contains("failed, 0 of 5 right"));
    let mut dashboard = Dashboard::on(dashboard.world, NARROW);
    assert!(dashboard.press("5").contains("✖ Quiz failed, 0 of 5 right"));
    dashboard.world.write("later.py", "later = 1\n");
    dashboard.reread();
    assert!(dashboard.press("6/quiz⏎").contains("failed on earlier content"));
}

#[test]
fn findings_that_are_decided_together_are_one_item_whatever_their_severities() {
    let (kept, gone) = (
        "def total(prices):\n    return sum(prices)\n",
        "def test_ready():\n    assert 1 + 1 == 2\n",
    );
    let tests = format!(
        "from cart import total\n\n\ndef test_total():\n    assert total([2]) == 2\n\n\n{gone}"
    );
    let world = World::on_branch("work", &[("cart.py", kept), ("tests/test_cart.py", &tests)]);
    world.write("tests/test_cart.py", "");
    let mut severities =
        column(&world.json("findings --rule test-deleted")["findings"], "severity");
    severities.dedup();
    assert_eq!(severities.len(), 2);
    let frame = Dashboard::on(world, NARROW).press("6");
    assert!(frame.contains("2 tests deleted") && !frame.contains("MEDIUM"), "{frame}");
}
