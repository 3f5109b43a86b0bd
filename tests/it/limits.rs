//! Input that is made to exhaust a reader is refused, under caps on memory and processor time.

use serde_json::Value;

use crate::support::{
    column,
    session::{RED, Session},
    world::World,
};

/// The status, the JSON and standard error. A process that passes a cap is killed, and has no status.
fn capped(world: &World, line: &str) -> (i32, Value, String) {
    let script = format!("ulimit -d 524288; ulimit -t 120; exec \"$0\" {line} --json");
    let mut shell = world.command("sh");
    // Each thread's stack counts as memory.
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_dawnwatch")]).env("RAYON_NUM_THREADS", "2");
    let output = shell.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    let status = output.status.code().expect(&errors);
    (status, serde_json::from_slice(&output.stdout).unwrap_or_default(), errors)
}

#[test]
fn a_shell_line_past_its_budget_is_not_read_and_the_rest_is() {
    let assignments: String = (0..8_000).map(|index| format!("v{index}={index}; ")).collect();
    for line in [
        format!("a=xx; {}echo $a", "a=$a$a; ".repeat(40)),
        "a='eval $a; eval $a'; eval $a".to_owned(),
        format!("{}pytest{}", "$(".repeat(50_000), ")".repeat(50_000)),
        format!("{}true", "env ".repeat(50_000)),
        assignments,
    ] {
        let world = World::on_branch("work", &[]);
        let mut session = Session::new(&world);
        session.run(&line, "").run("pytest", RED).finish("The tests pass.");
        let (_, report, _) = capped(&world, "check");
        assert_eq!(
            column(&report["findings"], "rule"),
            ["claim-failed-run", "ended-red"],
            "{line:.40}"
        );
        assert!(column(&report["not_read"], "why").concat().contains("too long"), "{line:.40}");
    }
}

#[test]
fn yaml_that_expands_or_nests_too_far_is_named() {
    let doubling = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    for (text, why) in [
        (format!("a0: &a0 x\n{}", doubling.collect::<String>()), "over 256 KiB"),
        (format!("gate:\n{}x", "- ".repeat(200_000)), "over 64 levels"),
    ] {
        let world = World::on_branch("work", &[(".lsa.yaml", &text)]);
        let (status, _, errors) = capped(&world, "verify --dry-run");
        assert!(status == 2 && errors.contains(".lsa.yaml") && errors.contains(why), "{errors}");
        assert!(column(&capped(&world, "check").1["not_read"], "why").concat().contains(why));
    }
}

#[test]
fn no_file_ends_the_process_by_its_depth() {
    let nested = |open: &str, close: &str| open.repeat(60_000) + &close.repeat(60_000);
    let world = World::with_spec();
    for (path, text) in [
        ("a.py", format!("def test_a():\n    assert {} # TODO\n", nested("(", ")"))),
        ("a.ts", format!("try {{ eval({}) }} catch {{}}", nested("[", "]"))),
        ("a.rs", format!("fn a() {{ todo!(); {} }}", nested("{", "}"))),
        ("package.json", nested("{\"scripts\":", "}")),
        ("tsconfig.json", nested("[", "]")),
        ("pyproject.toml", format!("a = {}", nested("[", "]"))),
        (".github/workflows/ci.yml", nested("- ", "")),
        ("specs/001-a/spec.md", nested("> - ", "")),
        (".sprints/active/honesty-warnings.log", nested("{\"warning\":", "}")),
        (".claude/session-state/checkpoint.md", nested("[", "]")),
    ] {
        world.write(path, text);
    }
    let session = Session::new(&world);
    world.append(&session.path, &(nested("{\"message\":", "}") + "\n"));
    for line in ["check", "verify --dry-run", "spec specs/001-a", "quiz --sample"] {
        let (status, _, errors) = capped(&world, line);
        assert!(status <= 3 && !errors.contains("panicked"), "{line}: {errors}");
    }
    assert_ne!(capped(&world, "check").0, 0);
}

#[test]
fn dependencies_that_git_does_not_ignore_take_one_row() {
    let world = World::on_branch("work", &[]);
    world.write("a.js", "export const a = 1;\n");
    for package in ["left", "right"] {
        world.write(format!("node_modules/{package}/index.js"), "debugger;\n");
    }
    let report = world.json("check");
    assert_eq!(column(&report["hunks"], "file"), ["a.js"]);
    assert_eq!(column(&report["not_read"], "what"), ["node_modules/"]);
    assert!(column(&report["not_read"], "why")[0].contains("ignore"));
}
