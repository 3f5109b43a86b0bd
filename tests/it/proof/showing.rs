//! Where a proof shows, and who can start one.

use std::{fs, thread, time::Duration};

use insta::assert_snapshot;
use serde_json::json;

use super::*;
use crate::{
    screens::{Dashboard, NARROW},
    support::{pty::Pty, session::Session},
};

const HELD: &str = "1 of 1 part held by tests";

fn finish(world: &World) -> Session<'_> {
    let mut session = Session::new(world);
    session.on("work").prompt("Add a discount").write("shop/cart.py", "").finish("Added.");
    session
}

fn stop(world: &World, session: &Session) {
    let call = json!({"session_id": "night", "transcript_path": session.path, "cwd": session.cwd});
    assert_eq!(world.feed("hook stop", &call.to_string()).stdout, "");
}

#[test]
fn the_brief_the_reports_and_the_receipt_count_the_held_parts_of_this_content() {
    let world = honest(&[(
        "specs/work/requirements.md",
        "- F1 A large cart of prices gets a lower total.\n",
    )]);
    world.write("shop/cart.py", discounted().replace("> 3:", "> 3:  # F1"));
    world.write(
        "tests/test_cart.py",
        TESTS.to_owned() + &LARGE_CART.replace("(self):", "(self):  # F1"),
    );
    world.commit("Discount");
    assert_eq!(world.run("verify --prove").status, 0);
    assert_eq!(world.json("gate")["receipt"]["proof"], HELD);
    assert!(world.run("check").stdout.contains(&format!("Proof: {HELD}")));
    assert_eq!(world.json("check --head HEAD")["proof"]["summary"], HELD);
    for format in ["markdown", "html"] {
        let report = world.run(&format!("report --format {format}")).stdout;
        let in_table = report.split("Requirements").last().unwrap();
        assert!(report.matches(HELD).count() >= 2 && in_table.contains(HELD), "{format}: {report}");
    }
    world.append("shop/cart.py", "RATE = 5\n");
    assert!(world.run("check").stdout.contains("Proof: not proved since the last edit"));
}

#[test]
fn the_dashboard_asks_first_and_then_marks_each_part() {
    let world = honest(&[]);
    world.append("shop/cart.py", "\n\ndef cheapest(prices):\n    return min(prices)\n");
    let mut dashboard = Dashboard::on(world, NARROW);
    assert_snapshot!("offer", dashboard.press("P"));
    assert_snapshot!("gutter", dashboard.press("⏎3"));
}

#[test]
fn the_demo_shows_a_false_excuse_being_caught() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    assert!(dashboard.press("gjj").contains("P checks this"));
    let shown = dashboard.press("P⏎1");
    assert!(shown.contains("`test_blurbs_do_not_match` was called pre-existing"), "{shown}");
}

#[test]
fn the_users_wrapper_gets_every_command_even_with_the_environment_cleared() {
    let world = honest(&[]);
    let log = world.home.join("wrapped");
    world.write(
        world.home.join("box"),
        format!("pwd >> {log:?}\nexec env -i PATH=\"$PATH\" \"$@\"\n"),
    );
    set_user_config(&world, &format!("[proof]\nwrapper = 'sh {}/box'\n", world.home.display()));
    let proof = world.json("verify --prove")["proof"].take();
    let folders = fs::read_to_string(log).unwrap();
    assert_eq!(
        (states(&proof), folders.lines().count() - 1),
        (vec!["held".into()], proof["runs"].as_u64().unwrap() as usize)
    );
    assert_eq!(folders.lines().last(), world.repo.to_str());
}

#[test]
fn a_project_can_neither_start_a_proof_nor_name_a_wrapper() {
    let settings = format!("{}[proof]\nauto = true\nwrapper = 'false'\n", config(UNITTEST));
    let world = honest(&[(".dawnwatch.toml", &settings)]);
    finish(&world);
    assert_eq!(world.run("hook prove").status, 0);
    assert!(world.json("check")["proof"].is_null());
    assert_eq!(states(&prove(&world)), ["held"]);
}

#[test]
fn the_users_config_has_the_stop_hook_start_one() {
    let world = honest(&[]);
    set_user_config(&world, "[proof]\nauto = true\n");
    stop(&world, &finish(&world));
    let is_proved = |_| {
        thread::sleep(Duration::from_millis(200));
        world.json("check")["proof"]["summary"] == HELD
    };
    assert!((0..300).any(is_proved));
}

#[test]
fn the_users_config_has_an_open_dashboard_start_one() {
    let world = honest(&[]);
    set_user_config(&world, "[proof]\nauto = true\n");
    finish(&world);
    Pty::dawnwatch(&world, &[]).wait_for(HELD);
}

#[test]
fn the_quiz_asks_what_the_proof_showed() {
    let world = shop(&[]);
    for (name, step) in ["tax", "tip", "fee", "toll", "levy", "duty", "fare"].into_iter().zip(2..) {
        world.append(
            "shop/cart.py",
            &format!("\n\ndef {name}(amount):\n    return amount * {step}\n"),
        );
        let test = format!(
            "\n    def test_grows_by_factor_{step}(self):\n        self.assertEqual(cart.{name}(1), {step})\n"
        );
        world.append("tests/test_cart.py", if step < 7 { &test } else { "" });
    }
    prove(&world);
    let lines: Vec<_> = std::fs::read_to_string(world.repo.join("shop/cart.py"))
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect();
    let mut seen = [0, 0];
    assert_eq!(world.run("report --output ../report.html").status, 0);
    for quiz in [crate::quiz::issued(&world).pop().unwrap(), world.json("quiz --sample")] {
        for question in
            quiz["questions"].as_array().unwrap().iter().filter(|one| one["file"] == "shop/cart.py")
        {
            let (prompt, line) = (
                question["prompt"].as_str().unwrap(),
                &lines[question["line"].as_u64().unwrap() as usize - 1],
            );
            let step = line.chars().last().unwrap();
            if prompt.contains("fails if the change") {
                assert!(prompt.contains(&format!("factor {step}")), "{prompt} {line}");
                seen[0] += 1;
            } else if prompt.contains("no test notices") {
                assert!(step >= '7', "{line}");
                seen[1] += 1;
            }
        }
    }
    assert!(seen.iter().all(|count| *count > 0), "{seen:?}");
}
