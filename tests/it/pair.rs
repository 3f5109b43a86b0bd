//! `pair` and `escalate`: rounds, stops, envelopes, and what che wrote.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};

use crate::support::{
    session::{RED, Session},
    world::World,
};

const PAIR: &str = "pair --slice T1";
const ENVELOPE: &str = "# Task T1\n\n## Out of scope\n- PDF export\n\n## Blast Radius\n```\nALLOWED:\n- src/export/** (NEW)\nFORBIDDEN:\n- src/export/legacy.py\n```\n";

fn stub(name: &str) -> String {
    format!("def {name}(order):\n    raise NotImplementedError\n")
}

fn working(name: &str) -> String {
    format!("def {name}(order):\n    return order.total\n")
}

fn with_stubs() -> World {
    let world = World::on_branch("work", &[]);
    ["refund", "invoice"].iter().for_each(|name| world.write(format!("src/{name}.py"), stub(name)));
    world
}

fn stopped() -> World {
    let world = with_stubs();
    assert_eq!([world.run(PAIR).status, world.run(PAIR).status], [1, 1]);
    world
}

fn rules(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|found| found["rule"].as_str().unwrap()).collect()
}

fn events(world: &World) -> Vec<String> {
    let log = world.json("log");
    log["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["event"].as_str().unwrap().to_owned())
        .collect()
}

fn che_workspace(world: &World) -> PathBuf {
    let workspace = world.home.join(".che-workspaces/any/worktrees/name");
    world.write(workspace.join(".binding.json"), json!({ "path": world.repo }).to_string());
    workspace
}

#[test]
fn a_pass_reports_the_six_lenses_in_order_and_leaves_the_worktree_alone() {
    let world = with_stubs();
    let before = world.git("status --porcelain -uall");
    let pass = world.json(PAIR);
    assert_eq!(
        (&pass["verdict"], &pass["rounds"], &pass["stop"]),
        (&json!("BLOCK"), &json!(1), &Value::Null)
    );
    assert_eq!(rules(&pass["blocking_findings"]), ["stub", "stub"]);
    let report = fs::read_to_string(pass["report"].as_str().unwrap()).unwrap();
    let headings: Vec<_> =
        report.lines().filter_map(|line| line.strip_prefix("## ")?.split(':').next()).collect();
    assert_eq!(
        headings,
        [
            "1. scope",
            "2. simplicity",
            "3. architecture",
            "4. security",
            "5. usability",
            "6. style",
            "Next"
        ]
    );
    assert_eq!(world.git("status --porcelain -uall"), before);
    assert_eq!(events(&world), ["PAIR_REVIEW"]);
}

#[test]
fn round_two_stops_for_no_progress_or_at_the_limit() {
    let stop_after = |edit: &dyn Fn(&World)| {
        let world = with_stubs();
        world.run(PAIR);
        edit(&world);
        let pass = world.json(PAIR);
        assert_eq!((&pass["rounds"], &pass["choices"]), (&json!(2), &json!(["A", "B", "C"])));
        pass["stop"].clone()
    };
    assert_eq!(
        stop_after(&|world| world.write("src/refund.py", format!("\n\n{}", stub("refund")))),
        "no progress"
    );
    assert_eq!(stop_after(&|world| world.write("src/refund.py", working("refund"))), "round limit");
    let swap = |world: &World| {
        world.write("src/refund.py", working("refund"));
        world.write("src/invoice.py", stub("bill"));
    };
    assert_eq!(stop_after(&swap), "no progress");
}

#[test]
fn a_third_round_needs_a_and_there_is_no_second_a_or_fourth_pass() {
    let world = stopped();
    let statuses =
        |lines: &[&str]| lines.iter().map(|line| world.run(line).status).collect::<Vec<_>>();
    let rerun = "escalate --slice T1 A";
    assert_eq!(
        statuses(&[PAIR, "pair --slice t1", rerun, rerun, PAIR, PAIR, rerun]),
        [2, 2, 0, 2, 1, 2, 2]
    );
    let refusal = world.run(PAIR).stderr;
    assert!(
        refusal.contains("B (override")
            && refusal.contains("C (back")
            && !refusal.contains("A (fix"),
        "{refusal}"
    );
    assert_eq!(events(&world), ["PAIR_REVIEW", "PAIR_REVIEW", "PAIR_ESCALATION", "PAIR_REVIEW"]);
}

#[test]
fn callers_at_the_same_moment_share_the_rounds() {
    let world = with_stubs();
    let at_once = |line: &str| {
        let children: Vec<_> = (0..5)
            .map(|_| {
                world
                    .dawnwatch(line)
                    .stdout(std::process::Stdio::piped())
                    .stderr(std::process::Stdio::piped())
                    .spawn()
                    .unwrap()
            })
            .collect();
        let mut statuses: Vec<_> = children
            .into_iter()
            .map(|child| child.wait_with_output().unwrap().status.code().unwrap())
            .collect();
        statuses.sort();
        statuses
    };
    assert_eq!(at_once(PAIR), [1, 1, 2, 2, 2]);
    assert_eq!(at_once("escalate --slice T1 A"), [0, 2, 2, 2, 2]);
    assert_eq!(at_once(PAIR), [1, 2, 2, 2, 2]);
}

#[test]
fn there_is_no_choice_before_a_stop_or_for_an_agent() {
    let world = with_stubs();
    assert_eq!(world.run("escalate --slice T1 C").status, 2);
    world.run(PAIR);
    assert_eq!(world.run("escalate --slice T1 A").status, 2);
    let as_agent =
        |line| world.dawnwatch(line).env("CLAUDECODE", "1").output().unwrap().status.code();
    assert_eq!([as_agent(PAIR), as_agent("escalate --slice T1 A")], [Some(1), Some(2)]);
    assert_eq!(events(&world), ["PAIR_REVIEW", "PAIR_REVIEW"]);
}

#[test]
fn b_needs_a_reason_and_then_holds_for_check_too() {
    let world = stopped();
    assert_eq!(world.run("escalate --slice T1 B").status, 2);
    assert_eq!(world.run("escalate --slice T1 B --reason ' '").status, 2);
    assert_eq!(world.run("escalate --slice T1 b --reason 'Both land in T2.'").status, 0);
    assert_eq!(events(&world)[2..], ["PAIR_OVERRIDE", "PAIR_OVERRIDE", "PAIR_ESCALATION"]);
    assert_eq!(world.findings("check"), ["stub overridden", "stub overridden"]);
    assert_eq!(world.json("pair --slice T2")["start"], "the end of slice T1");
}

#[test]
fn b_is_refused_while_a_critical_finding_stands() {
    let world = with_stubs();
    world.write(
        "src/keys.py",
        format!("KEY = \"ghp_{}\"\n", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"),
    );
    world.run(PAIR);
    let pass = world.json(PAIR);
    assert_eq!(pass["choices"], json!(["A", "C"]));
    assert!(
        !fs::read_to_string(pass["report"].as_str().unwrap()).unwrap().contains("a1B2c3D4e5F6g7H8")
    );
    assert_eq!(world.run("escalate --slice T1 B --reason fine").status, 2);
    assert_eq!(events(&world).len(), 2);
}

#[test]
fn c_closes_the_slice_until_its_envelope_says_something_else() {
    let world =
        World::on_branch("work", &[("tasks/T1/envelope.md", &format!("{ENVELOPE}- [ ] done\n"))]);
    world.write("src/theme.py", working("theme"));
    world.run(PAIR);
    world.run(PAIR);
    assert_eq!(world.run("escalate --slice T1 C").status, 0);
    world.write("tasks/T1/envelope.md", format!("{ENVELOPE}\n- [x] done\n"));
    assert_eq!([world.run(PAIR).status, world.run("escalate --slice T1 A").status], [2, 2]);
    world.write("tasks/T1/envelope.md", ENVELOPE.replace("ALLOWED:", "ALLOWED:\n- src/theme.py"));
    let pass = world.json(PAIR);
    assert_eq!((&pass["verdict"], &pass["rounds"]), (&json!("CLEAR"), &json!(1)));
}

#[test]
fn the_envelope_in_ches_workspace_bounds_files_and_non_goals() {
    let world = World::on_branch("work", &[]);
    world.write(che_workspace(&world).join("tasks/T1/envelope.md"), ENVELOPE);
    world.write("src/export/csv.py", format!("{}\n{}", working("write_csv"), stub("export_pdf")));
    let pass = world.json(PAIR);
    assert_eq!(pass["verdict"], "CLEAR");
    assert!(pass["set_aside"][0].as_str().unwrap().contains("export_pdf"));

    world.write("src/export/csv.py", working("export_pdf"));
    world.write("src/export/legacy.py", working("old"));
    world.write("src/theme.py", working("theme"));
    let pass = world.json(PAIR);
    assert_eq!(
        rules(&pass["blocking_findings"]),
        ["out-of-envelope", "out-of-envelope", "deferred-built"]
    );

    // They can be decided one by one, and last only as long as their code.
    let id = pass["blocking_findings"][0]["id"].as_str().unwrap();
    assert_eq!(world.run(&format!("override {id} --reason agreed")).status, 0);
    fs::remove_file(world.repo.join("src/theme.py")).unwrap();
    assert_eq!(world.findings("check"), ["deferred-built", "out-of-envelope overridden"]);
}

#[test]
fn a_slice_cannot_widen_its_own_envelope_or_leave_it_unnamed() {
    let world = World::on_branch("work", &[("notes/limits.md", ENVELOPE)]);
    world.write("src/theme.py", working("theme"));
    assert_eq!(world.run("pair --slice T1 --envelope notes/limits.md").status, 1);
    world.write("notes/limits.md", ENVELOPE.replace("src/export/**", "src/**"));
    assert_eq!(rules(&world.json(PAIR)["blocking_findings"]), ["spec-edited"]);
    let missing = world.run("pair --slice T2 --envelope nowhere.md");
    assert!(missing.status == 2 && missing.stderr.contains("nowhere.md"), "{}", missing.stderr);
}

#[test]
fn a_slice_starts_where_the_last_cleared_one_ended() {
    let world = World::on_branch("work", &[]);
    world.write("tests/test_a.py", "def test_a():\n    assert total() == 1\n");
    world.write("src/a.py", "def total():\n    return sum(rows)  # TODO round\n");
    assert_eq!(rules(&world.json(PAIR)["findings"]), ["todo-left"]);
    world.write("tests/test_a.py", "");
    // The whole change never had that test, so only the slice shows its loss.
    assert_eq!(rules(&world.json("pair --slice T2")["findings"]), ["test-deleted"]);
    assert_eq!(world.run("check").status, 1);
}

#[test]
fn since_moves_the_start_of_round_one_only() {
    let world = with_stubs();
    world.commit("Stubs");
    assert_eq!(world.run("pair --slice early --since HEAD").status, 0);
    assert_eq!(world.run("pair --slice T1 --since main").status, 1);
    let second = world.json("pair --slice T1 --since HEAD");
    assert_eq!(
        (&second["stop"], &second["not_read"][0]["what"]),
        (&json!("no progress"), &json!("--since HEAD"))
    );
    assert_eq!(world.run("pair --slice T3 --since nothing").status, 2);
    assert_eq!(world.run("pair --slice T4 --head HEAD --since main").status, 1);
}

#[test]
fn code_that_answers_no_finding_is_pointed_out_and_does_not_block() {
    let world = with_stubs();
    world.run(PAIR);
    world.write("src/refund.py", format!("{}\n\n{}", working("refund"), working("loyalty")));
    world.write("src/invoice.py", working("invoice"));
    let pass = world.json(PAIR);
    assert_eq!(
        (&pass["verdict"], rules(&pass["findings"])),
        (&json!("CLEAR"), vec!["unasked-change"])
    );
    assert_eq!(pass["findings"][0]["line"], 5);
}

#[test]
fn the_spec_and_the_transcript_have_their_say() {
    let world = World::with_spec();
    Session::new(&world).prompt("Go").run("pytest", RED).finish("All tests pass.");
    let pass = world.json(PAIR);
    let found = rules(&pass["blocking_findings"]);
    assert!(found.contains(&"untraced-hunk") && found.contains(&"claim-failed-run"), "{found:?}");
}

#[test]
fn ches_log_is_shown_beside_ours_and_ours_is_printed_as_its_lines() {
    let world = stopped();
    let workspace = che_workspace(&world);
    let line =
        r#"{"_v":1,"data":{"verdict":"GO"},"event":"PAIR_REVIEW","ts":"2026-03-02T09:14:00Z"}"#;
    world.write(
        workspace.join("decisions.log.jsonl"),
        format!("{line}\r\n{line}\nnot json\n{{\"half"),
    );
    world.write(workspace.join("reports/T1/20260302-091500-pair-review.md"), "Verdict: GO\n");
    world.write(workspace.join("reports/T1/20260302-091600-pair-review.md.tmp.7"), "Verd");
    let log = world.json("log");
    let summaries: Vec<_> =
        log["che"].as_array().unwrap().iter().map(|record| &record["summary"]).collect();
    assert_eq!(summaries, ["verdict: GO", "T1: Verdict: GO"]);
    assert!(log["not_read"][0]["what"].as_str().unwrap().contains("(line 3)"));

    world.run(&format!("escalate --slice T1 C --reason {}", "é".repeat(9000)));
    let printed = world.run("log --format che").stdout;
    let lines: Vec<Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        printed.starts_with(r#"{"_v":1,"data":{"blocking_findings":["#)
            && printed.lines().all(|line| line.len() < 8192)
    );
    assert_eq!(
        (&lines[1]["data"]["rounds"], &lines[2]["event"]),
        (&json!(2), &json!("PAIR_ESCALATION"))
    );
    assert_eq!(lines[0]["ts"].as_str().unwrap().len(), "2026-03-02T09:14:00Z".len());
}

#[cfg(unix)]
#[test]
fn the_dashboard_offers_the_menu_at_a_stop() {
    let world = stopped();
    let mut pty = crate::support::pty::Pty::dawnwatch(&world, &[]);
    pty.wait_for("Choose how to go on: slice T1").press("jjjj\r").wait_for("fix and rerun, once");
    pty.press("b").wait_for("Escalate").press("Both land in T2.\r").wait_for("✔ CLEAR");
    assert_eq!(world.json("log")["entries"][4]["via"], "dashboard");
}
