//! Each mistake gets one message that names it, and a next step.

use crate::support::{
    column,
    session::{RED, Session},
    world::World,
};

#[track_caller]
fn refuses(world: &World, line: &str, naming: &str) {
    let outcome = world.run(line);
    let lines: Vec<_> = outcome.stderr.lines().collect();
    assert_eq!(
        (outcome.status, outcome.stdout.as_str(), lines.len()),
        (2, "", 2),
        "{line}: {lines:?}"
    );
    assert!(lines[0].starts_with("error: ") && lines[0].contains(naming), "{line}: {}", lines[0]);
    assert!(lines[1].starts_with(" next: "), "{line}: {}", lines[1]);
}

#[test]
fn a_wrong_place_revision_or_file_is_named() {
    let world = World::on_branch("work", &[]);
    for command in ["", "check", "status", "log"] {
        refuses(&world, &format!("{command} -C .."), "is not inside a git repository");
    }
    refuses(&world, "chekc", "chekc is not a folder");
    refuses(&world, "check --base nope", "`nope` is not a commit");
    refuses(&world, "status --head nope", "`nope` is not a commit");
    refuses(&world, "check --spec nope", "there is no spec in nope");
    refuses(&world, "check --transcript nope.jsonl", "nope.jsonl");
    refuses(&world, "claims nope.jsonl", "nope.jsonl");
    refuses(&world, "check --config nope.toml", "nope.toml");
}

#[test]
fn a_broken_config_is_named_with_its_line() {
    let world = World::on_branch("work", &[(".dawnwatch.toml", "\nspec = \n")]);
    refuses(&world, "check", ".dawnwatch.toml as of the base commit");
    world.write(world.home.join(".config/dawnwatch/config.toml"), "\n\nthem = 'dark'\n");
    refuses(&world, "check", "config.toml, line 3: unknown field `them`");
}

#[test]
fn lines_that_do_not_parse_are_counted_and_the_rest_is_shown() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    session.run("pytest", RED);
    world.append(&session.path, "garbage\n{\"type\":\"novel\"}\n[1,\n");
    session.finish("Tests pass.");
    world.append(&session.path, "{\"type\":\"us");
    let report = world.json("check");
    assert_eq!(world.findings("check"), ["claim-failed-run", "ended-red"]);
    let counts: Vec<_> =
        column(&report["not_read"], "what").iter().map(|what| what[..7].to_owned()).collect();
    assert_eq!(counts, ["2 lines", "1 line ", "1 line "]);
}

#[test]
fn what_could_not_be_read_is_never_a_pass() {
    let world = World::on_branch("work", &[]);
    assert_eq!(world.run("claims README.md").status, 3);
    world.write("data.csv", vec![b'x'; 9 << 20]);
    assert_eq!(column(&world.json("check")["not_read"], "why"), ["over 8 MiB"]);
    assert_eq!(world.run("check").status, 0);
    world.write("huge.py", vec![b'x'; 9 << 20]);
    assert_eq!(world.run("check").status, 3);
}

#[test]
fn a_typed_token_is_never_stored_and_json_escapes_what_a_terminal_would_obey() {
    let world = World::on_branch("work", &[]);
    world.write("a.py", "def refund(order):\n    raise NotImplementedError\n");
    let token = ["ghp_", "k3F9xQ7mZ2pL8vB4nR6t", "Y1wC5dH0jS9aE7uG"].concat();
    for line in ["comment a.py:1 --text", "send-back --comment", "override --rule stub --reason"] {
        let outcome = world.run(&format!("{line} 'Try {token} \u{9b}2J \u{202e}'"));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    }
    let log = world.run("log --json").stdout;
    assert_eq!(log.matches(r"* \u009b2J \u202e").count(), 3, "{log}");
    for file in dawnwatch::system::files::list(&world.home.join("state"), 9, &|_| false).files {
        assert!(!String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(&token));
    }
}
