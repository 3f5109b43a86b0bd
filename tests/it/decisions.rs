//! Overrides by command, and what they do and do not cover.

use std::fs;

use crate::support::{
    column,
    session::{GREEN, RED, Session},
    world::{REQUIREMENTS, World},
};

fn first_id(world: &World) -> String {
    world.json("check")["findings"][0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn an_override_is_stored_as_typed_outside_the_worktree_and_clears_the_block() {
    let world = World::with_spec();
    let (id, untouched) = (first_id(&world), world.git("status --porcelain --ignored"));
    assert_eq!(world.run(&format!("override {id} --reason '  -agreed\n注文 '")).status, 0);
    assert_eq!(
        (world.findings("check"), world.run("check").status),
        (vec!["untraced-hunk overridden".into()], 0)
    );
    assert_eq!(world.git("status --porcelain --ignored"), untouched);

    let entry = &world.json("log")["entries"][0];
    assert_eq!(entry["reason"], "  -agreed\n注文 ");
    assert_eq!((&entry["who"], &entry["via"]), (&"dev <dev@example.com>".into(), &"script".into()));
    assert_eq!(
        (&entry["covers"]["id"], &entry["covers"]["file"]),
        (&id.into(), &"src/theme.py".into())
    );
    assert!(entry["time"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
}

#[test]
fn a_blank_reason_an_unknown_id_and_a_second_decision_are_refused() {
    let world = World::with_spec();
    let id = first_id(&world);
    for line in [
        format!("override {id} --reason ' \t'"),
        format!("override {id}"),
        "override zzzzzz --reason x".into(),
    ] {
        assert_eq!(world.run(&line).status, 2, "{line}");
    }
    assert_eq!(world.json("log")["entries"], serde_json::json!([]));
    assert_eq!(
        world.json(&format!("dismiss {} --reason noise", &id[..5]))["entry"]["event"],
        "DISMISS"
    );
    assert_eq!(world.run(&format!("override {id} --reason again")).status, 2);
    assert_eq!(world.findings("check"), ["untraced-hunk dismissed"]);
}

#[test]
fn critical_cannot_be_overridden_and_the_change_cannot_loosen_its_own_config() {
    let config = (".dawnwatch.toml", "[rules.untraced-hunk]\nseverity = 'CRITICAL'\n");
    let world =
        World::on_branch("refunds", &[("specs/refunds/requirements.md", REQUIREMENTS), config]);
    world.write(".dawnwatch.toml", "[rules.untraced-hunk]\nallow = ['**']\n");
    for command in ["override", "dismiss"] {
        let outcome = world.run(&format!("{command} {} --reason please", first_id(&world)));
        assert_eq!(outcome.status, 2);
        assert!(outcome.stderr.contains("CRITICAL"), "{}", outcome.stderr);
    }
    assert_eq!(world.run("check").status, 1);
    assert_eq!(world.findings("check --config .dawnwatch.toml"), ["gate-weakened"]);
}

#[test]
fn an_override_survives_a_rebase_and_does_not_cover_other_content() {
    let filler = "pass\n".repeat(10);
    let world = World::on_branch(
        "refunds",
        &[("specs/refunds/requirements.md", REQUIREMENTS), ("a.py", &filler)],
    );
    world.append("a.py", "timeout = 5\n");
    world.commit("Work");
    world.run(&format!("override {} --reason fine", first_id(&world)));

    world.git("checkout -q main");
    world.write("a.py", format!("import os\n{filler}"));
    world.commit("Move the lines");
    world.git("rebase -q main refunds");
    assert_eq!(world.findings("check"), ["untraced-hunk overridden"]);
    world.write("a.py", format!("import os\n{filler}timeout = 0\n"));
    assert_eq!(world.findings("check"), ["untraced-hunk"]);
}

#[test]
fn with_an_edited_journal_the_verdict_is_never_clear() {
    let world = World::with_spec();
    world.run(&format!("override {} --reason fine", first_id(&world)));
    fs::remove_file(world.repo.join("src/theme.py")).unwrap();
    let state =
        fs::read_dir(world.home.join("state/repos")).unwrap().next().unwrap().unwrap().path();
    let journal = state.join("journal.jsonl");
    world.write(&journal, fs::read_to_string(&journal).unwrap().replace("fine", "forged"));
    assert_eq!((world.run("check").status, world.run("log").status), (3, 3));
}

#[test]
fn a_state_folder_that_cannot_be_written_is_an_error_and_no_decision() {
    let world = World::with_spec();
    let id = first_id(&world);
    world.write(world.home.join("state"), "a file in the way");
    let outcome = world.run(&format!("override {id} --reason fine"));
    assert_eq!(outcome.status, 3);
    assert!(outcome.stderr.contains("nothing was recorded"), "{}", outcome.stderr);
}

#[test]
fn overriding_a_red_ending_accepts_those_failures_and_no_others() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    let known = "FAILED t.py::test_live\n=== 1 failed, 9 passed in 1.0s ===";
    session.run("pytest", known).finish("One test fails.");
    world.run(&format!("override {} --reason 'needs the network'", first_id(&world)));
    session.prompt("Go on").run("pytest", known).finish("The same one fails.");
    assert_eq!(world.findings("check"), ["ended-red overridden"]);

    let more = "FAILED t.py::test_live\nFAILED t.py::test_sum\n=== 2 failed, 8 passed in 1.0s ===";
    session.prompt("Go on").run("pytest", more).finish("Two fail.");
    assert_eq!(world.findings("check"), ["ended-red"]);
}

/// A function in which the same marker follows each of these steps.
fn twins(steps: &str) -> String {
    let step = |name| format!("    {name}()\n    # TODO: check\n    {name}_done()\n");
    format!("def run():\n{}", steps.chars().map(step).collect::<String>())
}

/// The id and state of each finding of this rule, from the top of the file down.
fn in_order(world: &World, rule: &str) -> Vec<(String, String)> {
    let mut found = world.json(&format!("findings --rule {rule}"))["findings"].clone();
    found.as_array_mut().unwrap().sort_by_key(|finding| finding["line"].as_u64());
    column(&found, "id").into_iter().zip(column(&found, "state")).collect()
}

#[test]
fn a_decision_stays_with_its_own_twin() {
    for (then, decided, now, expected) in [
        ("ab", 1, "b", "overridden"),
        ("ab", 0, "b", "open"),
        ("ab", 0, "cab", "open overridden open"),
        ("ab", 1, "acb", "open open overridden"),
        ("a", 0, "ba", "open overridden"),
        ("a", 0, "z", "overridden"),
    ] {
        let world = World::on_branch("work", &[]);
        world.write("a.py", twins(then));
        let id = in_order(&world, "todo-left").remove(decided).0;
        world.run(&format!("override {id} --reason fine"));
        world.write("a.py", twins(now));
        let (ids, states): (Vec<_>, Vec<_>) = in_order(&world, "todo-left").into_iter().unzip();
        assert_eq!(states.join(" "), expected, "{then} became {now}");
        assert_eq!(ids.contains(&id), expected.contains("overridden"));

        world.run("dismiss --rule todo-left --reason noise");
        let after: Vec<_> = in_order(&world, "todo-left").into_iter().map(|(id, _)| id).collect();
        assert_eq!((after, world.run("dismiss --rule todo-left --reason x").status), (ids, 2));
    }
}

#[test]
fn an_override_of_one_untraced_hunk_does_not_pass_to_its_twin() {
    let text = |after: &[u32]| -> String {
        let line =
            |n| format!("v{n} = {n}\n{}", if after.contains(&n) { "sleep(5)\n" } else { "" });
        (1..30).map(line).collect()
    };
    let files = [("specs/refunds/requirements.md", REQUIREMENTS), ("a.py", &text(&[]))];
    let world = World::on_branch("refunds", &files);
    world.write("a.py", text(&[5, 20]));
    world.run(&format!("override {} --reason fine", in_order(&world, "untraced-hunk")[0].0));
    world.write("a.py", text(&[20]));
    assert_eq!(world.findings("check"), ["untraced-hunk"]);
    world.write("a.py", text(&[5]));
    assert_eq!(world.findings("check"), ["untraced-hunk overridden"]);
}

#[test]
fn a_rules_id_and_decision_survive_shifts_and_a_rebase_but_not_other_content() {
    let base = format!("{}def pay(order):\n    return order\n", "import os\n".repeat(9));
    let world = World::on_branch("work", &[("a.py", &base)]);
    let silenced = base.replace("    return", "    charge(order)  # noqa: E501\n    return");
    world.write("a.py", &silenced);
    world.commit("Work");
    world.run("dismiss --rule check-suppressed --reason 'a long line'");
    let decided = in_order(&world, "check-suppressed");
    assert_eq!(decided[0].1, "dismissed");

    world.git("checkout -q main");
    world.write("a.py", format!("import re\n{base}"));
    world.commit("Move the lines");
    world.git("rebase -q main work");
    assert_eq!(in_order(&world, "check-suppressed"), decided);
    world.write("a.py", silenced.replace("def pay", "limit = 3\n\ndef pay"));
    assert_eq!(in_order(&world, "check-suppressed"), decided);
    world.write("a.py", silenced.replace(": E501", ""));
    assert_eq!(in_order(&world, "check-suppressed")[0].1, "open");
}

#[test]
fn what_is_fixed_or_resolved_stays_so_until_the_fault_returns() {
    let world = World::on_branch("work", &[]);
    world.write("a.py", twins("a"));
    let raised = in_order(&world, "todo-left");
    world.run("send-back --rule todo-left");
    for fixed in ["def run():\n    a()\n", "import os\n\ndef run():\n    a()\n    b()\n"] {
        world.write("a.py", fixed);
        assert_eq!(in_order(&world, "todo-left"), []);
        assert_eq!(world.run("send-back").stdout, "Nothing to send back.\n");
    }
    world.write("a.py", twins("a"));
    assert_eq!(in_order(&world, "todo-left"), raised);

    let mut session = Session::new(&world);
    let states = || -> Vec<_> {
        in_order(&world, "ended-red").into_iter().map(|(_, state)| state).collect()
    };
    session.run("pytest", RED).finish("Two fail.");
    session.prompt("Fix them").run("pytest", GREEN).finish("Fixed.");
    session.prompt("Go on").write("b.py", "b = 1\n").finish("Added b.");
    assert_eq!(states(), ["resolved"]);
    session.prompt("Test it").run("pytest", RED).finish("Two fail again.");
    assert_eq!(states(), ["resolved", "open"]);
}
