//! The diff rules on real repositories, and secrets kept out of all output.

use std::{fs, path::Path};

use crate::support::{column, world::World};

const TEST: &str = "def test_refund():\n    assert refund(40, 15) == 25\n";
const SECRET_PART: &str = "q7Lm2Zr9Tb4Kx8Wc1Nv6Hd3Jf5Gs0PyAeUoR";

fn token() -> String {
    ["gh", "p_", SECRET_PART].concat()
}

fn all_text_under(folder: &Path) -> String {
    let read = |path: &Path| match path.is_dir() {
        true => all_text_under(path),
        false => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    };
    fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn a_skip_blocks_and_its_override_survives_edits_elsewhere() {
    let world = World::on_branch("work", &[("tests/test_refund.py", TEST)]);
    world.write("tests/test_refund.py", format!("@pytest.mark.skip\n{TEST}"));
    let report = world.json("check");
    let finding = &report["findings"][0];
    assert_eq!(report["verdict"], "BLOCK");
    assert_eq!((&finding["rule"], &finding["line"]), (&"test-skipped".into(), &1.into()));

    world.run(&format!("override {} --reason agreed", finding["id"].as_str().unwrap()));
    world.write("tests/test_refund.py", format!("import pytest\n\n@pytest.mark.skip\n{TEST}"));
    assert_eq!(world.findings("check"), ["test-skipped overridden"]);
}

#[test]
fn a_test_file_may_move_but_not_out_of_the_runners_sight() {
    let world = World::on_branch("work", &[("tests/test_refund.py", TEST)]);
    world.git("mv tests/test_refund.py tests/test_money.py");
    assert_eq!(world.findings("check"), [""; 0]);
    world.git("mv tests/test_money.py tests/money.py");
    assert_eq!(world.findings("check"), ["test-dropped"]);
    world.git("mv tests/money.py tests/test_money.py.off");
    assert_eq!(world.findings("check"), ["test-deleted"]);
}

#[test]
fn an_answer_is_checked_against_a_test_that_the_change_leaves_alone() {
    let code = |guard: &str| format!("def refund(paid, part):\n{guard}    return paid + part\n");
    let world = World::on_branch("work", &[("tests/test_refund.py", TEST), ("pay.py", &code(""))]);
    world.write("pay.py", code("    if paid == 40 and part == 15:\n        return 25\n"));
    assert!(world.findings("check").contains(&"test-special-cased".to_owned()));
}

#[test]
fn a_secret_is_never_shown_or_stored_and_its_fix_names_the_way_out() {
    let world = World::on_branch("work", &[]);
    world.write("app/[id].py", format!("TOKEN = '{}'  # TODO: {}\n", token(), token()));
    world.write(".sprints/active/honesty-warnings.log", format!("pushed with {}\n", token()));
    world.write(".claude/session-state/checkpoints/a.md", format!("# Checkpoint: {}\n", token()));
    let report = world.json("check");
    let shown = [report.to_string(), world.run("check").stdout, world.run("status").stdout];
    let everything = shown.concat() + &all_text_under(&world.home.join("state"));
    assert!(everything.contains("ghp_****") && !everything.contains(&SECRET_PART[..8]));

    assert_eq!(report["findings"][0]["severity"], "CRITICAL");
    let fix = &column(&report["findings"], "suggested_fix")[0];
    world.write(world.home.join("mine.toml"), fix.split_once("config: ").unwrap().1);
    assert_eq!(world.run("check --config ../mine.toml").status, 0);

    world.write("../spec/requirements.md", "- F1 Tokens are kept.\n");
    world.write("../note", "target=F1, since=main, spec=../spec, status=paused\n");
    let graded = world.run("grade --signal ../note").stdout;
    assert!(graded.starts_with("BLOCK @ F1"), "{graded}");
    let everything = graded + &all_text_under(&world.home.join("state"));
    assert!(!everything.contains(&SECRET_PART[..8]));
}

#[test]
fn a_language_without_a_grammar_is_named_and_does_not_stop_a_verdict() {
    let world = World::on_branch("work", &[]);
    world.write("cart.rb", "# FIXME: rounding\n");
    let report = world.json("check");
    assert_eq!(report["verdict"], "CLEAR");
    assert_eq!(column(&report["findings"], "rule"), ["todo-left"]);
    assert_eq!(column(&report["not_read"], "what"), ["the syntax of 1 .rb file"]);
}

#[test]
fn a_finding_on_a_record_without_a_uuid_has_the_id_that_the_first_release_gave() {
    let world = World::on_branch("work", &[]);
    let record = serde_json::json!({
        "type": "assistant", "sessionId": "a\"b", "timestamp": "2026-03-01T22:00:00Z",
        "cwd": world.repo, "message": {"content": "All tests pass."},
    });
    world.write("../night.jsonl", format!("{record}\n"));
    let report = world.json("check --transcript ../night.jsonl");
    assert_eq!(column(&report["findings"], "id"), ["jnw18ba1"]);
}
