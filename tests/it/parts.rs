//! What a person sees of each part's trace, and does about it.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{
    screens::{Dashboard, NARROW, WIDE},
    support::{column, session::Session, world::World},
};

const SPEC: &str = "# Shop\n\n- F1: A customer can refund part of an order.\n\
    - F2: Each invoice is archived after a year.\n- F3: A voucher expires at midnight.\n\
    - F4: Each invoice is archived as a PDF.\n";
const REFUND: &str = "# F1\ndef refund_part(order, customer):\n    return order.part\n\n";
const THEME: &str = "def dark_theme(palette):\n    shade = palette.invert(hue, contrast)\n    \
    return shade.brighten(gamma, saturation)\n\n";
const ZOOM: &str = "def magnify(lens):\n    focus = lens.focal_length * optics.gain\n    \
    return focus.clamp(aperture, shutter)\n\n";
const GUESS: &str = "def sweep(rows):\n    return [row.invoice for row in rows if row.archived]\n";
const TESTS: &str = "def test_f1_pays():\n    assert refund_part(a, b) == 1\n\n\
    def test_f1_refuses():\n    assert refund_part(a, c) == 0\n";

fn shop(code: &[&str]) -> World {
    let world = World::on_branch("shop", &[("specs/shop/requirements.md", SPEC)]);
    world.write("src/shop.py", code.concat());
    world
}

/// The best id of each part of the first hunk, as the gutter has it.
fn ids(world: &World) -> Vec<String> {
    let id = |part: &Value| match &part["traces"][0] {
        Value::Null => "untraced".to_owned(),
        best => format!(
            "{}{}",
            best["id"].as_str().unwrap(),
            if best["sure"] == true { "" } else { "?" }
        ),
    };
    world.json("check")["hunks"][0]["parts"].as_array().unwrap().iter().map(id).collect()
}

fn states(world: &World) -> Vec<String> {
    column(&world.json("check")["requirements"], "state")
}

#[test]
fn each_part_has_its_id_beside_it() {
    let mut dashboard = Dashboard::on(shop(&[REFUND, THEME, GUESS]), NARROW);
    assert_snapshot!("gutter", dashboard.press("3"));
    assert_snapshot!("gutter_side_by_side", dashboard.press("|"));
    assert!(dashboard.press("|G⏎").contains("inferred, unsure: "));
    assert!(dashboard.press("⎋U").contains("▸┌ untraced  dark_theme"));
    let check = dashboard.world.run("check").stdout;
    assert!(
        regex::regex!(
            r"shop.py:1 +F1 +refund_part\n.*:5 +untraced +dark_theme\n.*:9 +F2\? F4\? +sweep"
        )
        .is_match(&check),
        "{check}"
    );
    let page = dashboard.world.run("report --format html").stdout;
    assert!(page.contains(r#"<span class="part"><span class="tag warn">F2? F4?</span>"#));
}

#[test]
fn an_id_that_is_a_title_stands_above_its_part() {
    let spec = "## ADDED Requirements\n\n### Requirement: Partial refund of an order\n\
        A customer SHALL be able to refund part of an order, with `refund_part`.\n";
    let world = World::on_branch("shop", &[("openspec/changes/shop/specs/pay/spec.md", spec)]);
    world.write("src/shop.py", [THEME, REFUND].concat());
    assert_snapshot!("titles", Dashboard::on(world, NARROW).press("3"));
}

#[test]
fn a_filter_shows_only_its_parts_and_the_rest_is_not_marked_unseen() {
    let mut dashboard = Dashboard::on(shop(&[REFUND, THEME, GUESS]), NARROW);
    let frame = dashboard.press("3rjjjjj⏎");
    assert!(frame.contains("def sweep") && !frame.contains("def refund_part"), "{frame}");
    assert!(dashboard.press("] ").contains("the filter hides some of this hunk"));
    assert_eq!(dashboard.world.json("check")["hunks"][0]["reviewed"], false);
}

#[test]
fn an_unsure_id_is_confirmed_or_corrected_and_that_is_taken_back() {
    let mut dashboard = Dashboard::on(shop(&[REFUND, GUESS]), NARROW);
    for (keys, expected) in
        [("3GK", "F2"), ("u", "F2?"), ("A⏎", "F2"), ("Ajj⏎", "F3"), ("u", "F2"), ("AG⏎", "F2?")]
    {
        dashboard.press(keys);
        assert_eq!(ids(&dashboard.world), ["F1", expected], "after {keys}");
    }
}

#[test]
fn attach_reaches_the_part_at_a_line() {
    let world = shop(&[REFUND, THEME, GUESS]);
    for (line, expected) in [
        ("src/shop.py:10 --to F3", ["F1", "untraced", "F3"]),
        ("src/shop.py:6 --to F2", ["F1", "F2", "F3"]),
        ("src/shop.py:10 --undo", ["F1", "F2", "F2?"]),
        ("src/shop.py --undo", ["F1", "untraced", "F2?"]),
    ] {
        assert_eq!(world.run(&format!("attach {line}")).status, 0, "{line}");
        assert_eq!(ids(&world), expected, "after {line}");
    }
}

#[test]
fn a_corrected_id_goes_and_no_longer_builds_its_requirement() {
    let world = shop(&[REFUND, GUESS]);
    world.run("attach src/shop.py:2 --to F3");
    assert_eq!(column(&world.json("check")["hunks"][0]["parts"][0]["traces"], "id"), ["F3"]);
    assert_eq!(states(&world), ["unsure", "unsure", "built", "unsure"]);
}

#[test]
fn one_part_can_build_several_requirements() {
    let world = shop(&[REFUND, GUESS]);
    world.run("attach src/shop.py:5 --to F3");
    world.run("attach src/shop.py:5 --to F2 --also");
    assert_eq!(states(&world), ["built", "built", "built", "unsure"]);
    world.run("attach src/shop.py:5 --to F2");
    assert_eq!(states(&world), ["built", "built", "unbuilt", "unsure"]);
}

#[test]
fn what_was_decided_of_a_hunk_holds_whichever_of_its_parts_are_untraced() {
    let world = shop(&[REFUND, THEME, ZOOM]);
    let id = world.json("check")["findings"][0]["id"].as_str().unwrap().to_owned();
    world.run("reviewed src/shop.py:2");
    world.run(&format!("override {id} --reason agreed"));
    let mut dashboard = Dashboard::on(world, NARROW);
    dashboard.press("3UA⏎");
    let world = &dashboard.world;
    assert_eq!(ids(world), ["F1", "F1", "untraced"]);
    assert_eq!(world.findings("check"), ["untraced-hunk overridden"]);
    assert_eq!(world.json("check")["hunks"][0]["reviewed"], true);
}

#[test]
fn a_gradings_untraced_hunk_is_settled_once_its_last_part_is_attached() {
    let world = shop(&[REFUND, THEME, ZOOM]);
    world.write("../note", "target: F1\nsince: main\nspec: specs/shop\nstatus: paused\n");
    world.run("grade --signal ../note");
    let mut dashboard = Dashboard::on(world, NARROW);
    let is_open = |world: &World| world.findings("check").contains(&"untraced-hunk".to_owned());
    dashboard.press("3UA⏎");
    assert!(is_open(&dashboard.world));
    dashboard.press("UA⏎");
    assert!(!is_open(&dashboard.world));
}

#[test]
fn an_unsure_requirement_is_listed_for_a_person_and_blocks_nothing() {
    let world = shop(&[REFUND, GUESS]);
    world.run("attach src/shop.py:2 --to F3 --also");
    world.commit("Work");
    let gate = world.run("gate");
    assert!(
        gate.status == 0 && gate.stdout.contains("F2?  likely at src/shop.py:5"),
        "{}",
        gate.stdout
    );
    assert_eq!(
        world.json("gate")["receipt"]["unsure"][0],
        json!({"id": "F2", "text": "Each invoice is archived after a year.", "likely": {"file": "src/shop.py", "line": 5}})
    );
    let mut dashboard = Dashboard::on(world, WIDE);
    assert!(dashboard.frame().contains("spec 2/4 +2?"));
    assert!(dashboard.press("6/unsure⏎⎋").contains("K confirms that this builds it"));
    assert!(regex::regex!(r"▸F2\? .*def sweep").is_match(&dashboard.press("⏎")));
    dashboard.press("⎋KK");
    assert_eq!(dashboard.world.json("gate")["receipt"]["unsure"], json!([]));
    dashboard.press("u");
    assert_eq!(states(&dashboard.world), ["built", "built", "built", "unsure"]);
}

#[test]
fn a_test_shows_only_the_result_that_a_run_named() {
    let passed = "tests/test_shop.py::test_f1_pays PASSED\n==== 1 passed in 0.1s ====";
    let failed = "FAILED tests/test_shop.py::test_f1_pays - no\n==== 1 failed in 0.1s ====";
    let quiet = "==== 2 passed in 0.1s ====";
    for (outputs, edits_after, expected) in [
        (&[][..], false, "no result"),
        (&[quiet], false, "not named"),
        (&[passed], false, "1 of 2 pass (agent)"),
        (&[passed], true, "1 of 2 pass (agent, stale)"),
        (&[passed, failed], false, "1 of 2 fail (agent)"),
        (&[failed, quiet], false, "not named"),
    ] {
        let world = shop(&[REFUND]);
        world.write("tests/test_shop.py", TESTS);
        let mut session = Session::new(&world);
        session.prompt("Go").write("tests/test_shop.py", TESTS);
        for output in outputs {
            session.run("pytest", output);
        }
        if edits_after {
            session.write("src/shop.py", &REFUND.replace(".part", ".share"));
        }
        session.finish("Done.");
        let report = world.run("report --format markdown").stdout;
        assert!(report.contains(&format!("| {expected} |")), "{expected}: {report}");
    }
}

#[test]
#[cfg(unix)]
fn our_own_run_says_whether_it_is_of_this_content() {
    let world = shop(&[REFUND, GUESS]);
    world.write("tests/test_shop.py", TESTS);
    let suite = "printf 'PASSED tests/test_shop.py::test_f1_%s\\n' pays refuses; echo '== 2 passed in 0.1s =='";
    world.write("../.config/dawnwatch/config.toml", format!("[checks]\ntests = '''{suite} '''\n"));
    world.run("verify");
    let mut dashboard = Dashboard::on(world, NARROW);
    assert_snapshot!("table", dashboard.press("3rjjjj"));
    dashboard.world.append("src/shop.py", "    pass\n");
    let page = dashboard.world.run("report --format html").stdout;
    assert_eq!(page.matches("passed in our run of earlier content").count(), 2);
}
