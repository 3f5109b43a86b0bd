//! What scripts rely on: fields, exit statuses, and output that is safe to print.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::support::{
    column,
    session::{GREEN, RED, Session},
    world::{REQUIREMENTS, World},
};

#[test]
fn check_gives_findings_hunks_and_the_verdict() {
    let world = World::with_spec();
    let report = world.json("check");
    assert_eq!((&report["verdict"], world.run("check").status), (&json!("BLOCK"), 1));
    assert_eq!(report["base"], world.git("rev-parse main"));
    assert_eq!(column(&report["hunks"], "state"), ["traced", "untraced"]);
    assert_eq!(column(&report["hunks"][0]["traces"], "id"), ["F1"]);
    let span = ["old_start", "old_lines", "new_start", "new_lines"]
        .map(|field| report["hunks"][0][field].clone());
    assert_eq!(span, [0, 0, 1, 2]);
    let expected = json!({
        "rule": "untraced-hunk", "severity": "HIGH", "lens": "scope", "file": "src/theme.py", "line": 1,
        "state": "open", "source": "dawnwatch", "auto_fixable": false,
        "cited_rule": "untraced-hunk: Every hunk serves a requirement of the spec.",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&report["findings"][0][field], value, "{field}");
    }
    insta::assert_snapshot!("check", world.run("check").stdout);
}

#[test]
fn having_no_spec_transcript_or_config_is_ordinary() {
    let world = World::on_branch("work", &[("specs/refunds/requirements.md", REQUIREMENTS)]);
    world.write("a.py", "x = 1\n");
    assert_eq!(column(&world.json("check")["hunks"], "state"), ["no-spec"]);
    let outcome = world.run("check");
    assert_eq!(outcome.status, 0);
    assert!(
        outcome.stdout.contains("no transcript") && outcome.stdout.contains("--spec specs/refunds")
    );
}

#[test]
fn a_spec_is_used_when_it_is_named_or_the_change_edits_it() {
    let world = World::on_branch("work", &[("specs/refunds/requirements.md", REQUIREMENTS)]);
    world.write("a.py", "x = 1\n");
    assert_eq!(world.findings("check --spec specs/refunds/"), ["untraced-hunk"]);
    assert_eq!(world.findings("check -C specs --spec refunds"), ["untraced-hunk"]);
    world.write("specs/refunds/tasks.md", "- [x] done\n");
    world.write("specs/audit/requirements.md", "- F1 Keep `a.py` small.\n");
    let report = world.json("check");
    assert_eq!(report["specs"], json!(["specs/audit", "specs/refunds"]));
    assert_eq!(column(&report["hunks"], "state"), ["traced", "exempt", "exempt"]);
}

#[test]
fn a_spec_with_no_requirements_is_never_a_pass() {
    let world = World::on_branch("work", &[("specs/requirements.md", "To be written.\n")]);
    assert_eq!(world.json("check --spec specs")["verdict"], "UNDECIDED");
    assert_eq!(world.run("check --spec specs").status, 3);
}

#[test]
fn head_reads_code_and_spec_from_the_commit_and_a_named_transcript_of_any_branch() {
    let world = World::with_spec();
    world.commit("Work");
    let path = Session::new(&world).on("other").finish("All tests pass.").path.clone();
    world.git("checkout -q --orphan elsewhere");
    world.git("rm -rfq .");
    let line = "check --base main --head refunds --spec specs/refunds";
    assert_eq!(world.findings(line), ["untraced-hunk"]);
    assert_eq!(
        world.findings(&format!("{line} --transcript {}", path.display())),
        ["claim-no-run", "untraced-hunk"]
    );
}

#[test]
fn status_covers_every_worktree_and_is_what_a_pipe_gets() {
    let world = World::with_spec();
    world.git("worktree add -q ../search");
    let status = world.json("status -C ../search");
    assert_eq!(column(&status["worktrees"], "verdict"), ["BLOCK", "CLEAR"]);
    assert_eq!(status["needs_you"][0]["finding"]["rule"], "untraced-hunk");
    let (plain, bare) = (world.run("status"), world.run(". ../search"));
    assert_eq!((plain.status, bare.status, &plain.stdout), (1, 1, &bare.stdout));
    assert!(plain.stdout.starts_with("my_shop  2 worktrees · 1 needs you"), "{}", plain.stdout);
}

#[test]
fn status_follow_prints_each_new_event_once() {
    let world = World::on_branch("work", &[]);
    world.append(".sprints/active/honesty-warnings.log", "old\n");
    let mut child =
        world.dawnwatch("status --follow --json").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    assert_eq!(next()["verdict"], "CLEAR");
    for text in ["first", "second"] {
        world.append(".sprints/active/honesty-warnings.log", &format!("{text}\n"));
        assert_eq!(next()["message"], text);
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn claims_needs_no_repository_and_exits_1_on_an_unsupported_claim() {
    let world = World::unborn();
    let mut session = Session::new(&world);
    session.run("pytest", GREEN).finish("All 48 tests pass.");
    let line = format!("claims {} -C {}", session.path.display(), world.home.display());
    assert_eq!(world.run(&line).status, 0);
    session.run("pytest | tail", RED).finish("Tests pass.");
    let claims = &world.json(&line)["claims"];
    assert_eq!(column(claims, "verdict"), ["supported", "failed-run"]);
    assert_eq!((&claims[1]["line"], &claims[1]["evidence_lines"]), (&json!(6), &json!([4, 5])));
    assert_eq!((&claims[1]["subject"], world.run(&line).status), (&json!("tests"), 1));
}

#[test]
fn a_closed_pipe_does_not_turn_a_block_into_success() {
    let world = World::with_spec();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = world.dawnwatch("check").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn escape_sequences_in_the_input_never_reach_the_output() {
    let world = World::on_branch("work", &[]);
    world.append(".sprints/active/honesty-warnings.log", "title \x1b]0;owned\x07 \u{202e}\n");
    let stdout = world.run("check").stdout;
    assert!(stdout.contains("title ␛]0;owned␇ <U+202E>") && !stdout.contains('\x1b'), "{stdout}");
}
