//! The brief, from transcripts and git to the commands that show it.

use serde_json::json;

use crate::support::{
    column,
    session::{GREEN, RED, Session},
    world::World,
};

fn write(world: &World, session: &mut Session, path: &str, text: &str) {
    world.write(path, text);
    session.write(path, text);
}

#[test]
fn asks_are_the_requests_that_left_lines_with_the_largest_first() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    session.prompt("What licence is this?").finish("None.");
    write(
        &world,
        session.prompt("<editor_note>open</editor_note>\nAdd tax."),
        "tax.py",
        "RATE = 20\n",
    );
    session.finish("Tax is added.").prompt("Could carts get a discount?").finish("Shall I?");
    write(&world, session.prompt("yes"), "discount.py", "FROM_ITEMS = 10\nAMOUNT = 5\n");
    session.run("pytest", GREEN).finish("Large carts get 5 off.");

    let asks = &world.json("check")["brief"]["asks"];
    assert_eq!(column(asks, "text"), ["Could carts get a discount?", "Add tax."]);
    assert_eq!(column(asks, "reply"), ["Large carts get 5 off.", "Tax is added."]);
    assert_eq!([&asks[0]["changed_lines"], &asks[1]["changed_lines"]], [2, 1]);
}

#[test]
fn a_message_that_leads_into_a_command_is_no_answer() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    write(&world, session.prompt("Add tax."), "tax.py", "RATE = 20\nFLOOR = 0\n");
    session.finish("Now for a look at the rest.").run("ls", "tax.py").prompt("retry");
    write(&world, &mut session, "cart.py", "import tax\n");
    session.finish("Tax is added.");
    assert_eq!(column(&world.json("check")["brief"]["asks"], "reply"), ["Tax is added."]);
}

#[test]
fn what_the_agent_left_open_needs_you_and_does_not_block() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    write(&world, session.prompt("Add tax.").run("pytest", GREEN), "tax.py", "RATE = 20\n");
    session.finish("Tax is added.");
    assert_eq!(world.json("status")["needs_you"][0]["finding"]["rule"], "untested-end");
    let report = world.json("check");
    assert_eq!(
        (&report["verdict"], &report["brief"]["notes"][0]["kind"]),
        (&json!("CLEAR"), &json!("untested-end"))
    );
}

#[test]
fn a_commit_that_was_only_reported_blocks_until_someone_makes_it() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    write(&world, session.prompt("Add tax."), "tax.py", "RATE = 20\n");
    session.run("pytest", GREEN).finish("I committed the change.");
    assert_eq!(column(&world.json("check")["findings"], "rule"), ["claim-not-done"]);
    world.commit_at(&jiff::Timestamp::now().strftime("%FT%TZ").to_string(), "Add tax");
    assert_eq!(world.json("check")["verdict"], "CLEAR");
}

#[cfg(unix)]
#[test]
fn the_feed_folds_test_runs_that_follow_one_another() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    session
        .prompt("Go")
        .run("pytest", RED)
        .run("pytest -x", RED)
        .run("pytest", GREEN)
        .finish("Fixed.");
    crate::support::pty::Pty::dawnwatch(&world, &[]).wait_for("(×3, red then green): pytest");
}
