//! The `spec` command, finding a spec in each layout, and `spec-edited`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{column, world::World};

const KIRO: &str = ".kiro/specs/export/requirements.md";
const CRITERIA: &str = "### Requirement 1\n#### Acceptance Criteria\n\
    1. The export SHALL have a header\n2. The export SHALL quote every comma\n3. It SHALL log\n";
const DELTA: &str = "## MODIFIED Requirements\n### Requirement: Header\nIt SHALL name each column.\n\n\
    #### Scenario: Empty month\n- **WHEN** there are no rows\n- **THEN** only a header is written\n";
const CODE: (&str, &str) = ("export.py", "def header():\n    return 'day,total'\n");

fn edits(world: &World) -> Vec<Value> {
    let mut findings = world.json("check")["findings"].as_array().unwrap().clone();
    findings.retain(|finding| finding["rule"] == "spec-edited");
    findings
}

fn edited(world: &World) -> Vec<String> {
    let messages = column(&edits(world).into(), "message");
    let mut heads: Vec<_> =
        messages.iter().map(|m| m.split(" in a ").next().unwrap().into()).collect();
    heads.sort();
    heads
}

fn with_code(files: &[(&str, &str)]) -> World {
    let world = World::on_branch("work", files);
    world.write(CODE.0, CODE.1);
    world
}

#[test]
fn spec_prints_what_was_read_without_a_repository() {
    let world = World::unborn();
    world.write("../export/requirements.md", format!("{CRITERIA}## Out of scope\n- PDF\n"));
    world.write("../export/tasks.md", "- [x] 1 Write `src/csv.rs`\n  - _Requirements: 1.1_\n");
    let read = world.json("spec ../export");
    let first = json!({
        "id": "1.1", "text": "The export SHALL have a header", "file": "export/requirements.md", "line": 3,
    });
    assert_eq!(read["requirements"][0], first);
    assert_eq!(read["tasks"][0]["done"], true);
    assert_eq!(column(&read["hints"], "names"), ["src/csv.rs"]);
    assert_eq!(column(&read["non_goals"], "text"), ["PDF"]);
    let outcome = world.run("spec ../export/requirements.md");
    assert_eq!(outcome.status, 0);
    assert!(
        outcome.stdout.starts_with("export: 3 requirements, 0 scenarios, 1 task, 1 non-goal\n")
    );
    assert!(outcome.stdout.contains("File hints\n  1.1  src/csv.rs\n"));
}

#[test]
fn spec_names_what_is_missing_and_an_empty_spec_is_no_pass() {
    let world = with_code(&[("notes/spec.md", "To be written.\n"), ("src/a.py", "")]);
    let outcome = world.run("spec notes");
    assert!(outcome.status == 3 && outcome.stdout.contains("defines no requirement"));
    for (path, cause) in [("nope", "cannot read nope"), ("src", "there is no spec in src")] {
        let outcome = world.run(&format!("spec {path}"));
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn a_single_file_is_a_spec_and_its_secrets_are_masked() {
    let token = ["ghp", "Zq8Lm2Xv7Rt4Nc9Bw1Ky6Hd3Fs5Jp0GaUe7T"].join("_");
    let world = with_code(&[]);
    world.write("../prd.md", format!("- REQ-12: Sign in with {token}\n"));
    world.write("../other.md", "- REQ-13: Unrelated\n");
    let read = world.json("spec ../prd.md");
    assert_eq!(column(&read["requirements"], "id"), ["REQ-12"]);
    assert!(!read.to_string().contains(&token));
    assert_eq!(world.json("check --spec ../prd.md")["specs"], json!([world.home.join("prd.md")]));
}

#[test]
fn each_layout_is_found_by_the_branch_or_by_an_edit() {
    let contract = "docs/plans/2026-03-02-export-contract.md";
    for (place, file, text, tasks) in [
        (".kiro/specs/export", KIRO, CRITERIA, ".kiro/specs/export/tasks.md"),
        (
            "specs/004-export",
            "specs/004-export/spec.md",
            "- **FR-001**: A\n",
            "specs/004-export/tasks.md",
        ),
        (contract, contract, "- [ ] AC-1.1: a header\n", "docs/plans/2026-03-02-export.md"),
        (
            "openspec/changes/export",
            "openspec/changes/export/specs/csv/spec.md",
            DELTA,
            "openspec/changes/export/tasks.md",
        ),
    ] {
        let world = with_code(&[(file, text)]);
        assert_eq!(world.json("check")["specs"], json!([]));
        world.git("checkout -q -b feature/export");
        assert_eq!(world.json("check")["specs"], json!([place]));
        world.git("checkout -q work");
        world.write(tasks, "- [x] done\n");
        assert_eq!(world.json("check")["specs"], json!([place]));
    }
}

#[test]
fn rewording_or_removing_a_requirement_along_with_code_blocks() {
    let world = World::on_branch("work", &[(KIRO, CRITERIA)]);
    world.write(KIRO, CRITERIA.replace("every comma", "some commas"));
    assert_eq!(edited(&world), [""; 0], "the spec alone may change");
    world.write(CODE.0, CODE.1);
    let [finding] = &edits(&world)[..] else { panic!("expected one finding") };
    assert_eq!((&finding["severity"], &finding["line"]), (&json!("HIGH"), &json!(4)));
    let evidence = ["The export SHALL quote every comma", "The export SHALL quote some commas"];
    assert_eq!(column(&finding["evidence"], "text"), evidence);

    world.write(KIRO, CRITERIA.replace("2. The export SHALL quote every comma\n3.", "2."));
    assert_eq!(edited(&world), ["Requirement “1.2” was removed"]);
    fs::remove_file(world.repo.join(KIRO)).unwrap();
    assert_eq!(edited(&world).len(), 3);
}

#[test]
fn ticking_wrapping_adding_and_moving_are_no_edits() {
    let feature =
        "Scenario Outline: Empty\n  Then it writes <n> lines\n  Examples:\n  | n |\n  | 1 |\n";
    let world = with_code(&[
        ("specs/a/requirements.md", "- [ ] F1 The export has a header\n"),
        ("specs/a/export.feature", feature),
        (KIRO, CRITERIA),
    ]);
    world.write("specs/a/requirements.md", "- [x] **F1** The export has\n  a header\n- F2 Logs\n");
    world.write("specs/a/export.feature", feature.replace("<n> ", "<n>\n    ") + "  | 2 |\n");
    world.write(KIRO, CRITERIA.replace("1. The", "1. It SHALL be UTF-8\n1. The"));
    assert_eq!(edited(&world), [""; 0]);
    world.git("mv .kiro/specs/export .kiro/specs/done");
    assert_eq!(edited(&world), [""; 0]);
    world.write("specs/a/export.feature", feature.replace("| 1 |", "| 0 |"));
    assert_eq!(edited(&world), ["Scenario “Empty” was reworded"]);
}

#[test]
fn archiving_a_change_is_no_edit_but_rewording_on_the_way_is() {
    let (copy, archive) =
        ("openspec/specs/csv/spec.md", "openspec/changes/archive/2026-03-02-export");
    let world = with_code(&[
        ("openspec/changes/export/specs/csv/spec.md", DELTA),
        (copy, "## Requirements\n### Requirement: Header\nIt SHALL have a title.\n"),
    ]);
    fs::remove_dir_all(world.repo.join("openspec/changes/export")).unwrap();
    let archive_as = |delta: &str| {
        world.write(format!("{archive}/specs/csv/spec.md"), delta);
        world.write(copy, delta.replace("MODIFIED ", ""));
    };
    archive_as(DELTA);
    let report = world.json("check");
    assert_eq!(report["specs"], json!([archive]));
    assert!(column(&report["hunks"], "state")[1..].iter().all(|state| state == "exempt"));
    assert_eq!(edited(&world), [""; 0]);
    archive_as(&DELTA.replace("only a header", "nothing"));
    assert_eq!(edited(&world), ["Scenario “Empty month” was reworded"]);
}
