use super::*;

fn read(line: &str) -> Script {
    Script::read(line, Setting::in_folder("/shop"), &mut WrittenScripts::default())
}

/// Each command but `cd`, after its folder.
fn placed(line: &str) -> Vec<String> {
    let commands = read(line)
        .commands
        .into_iter()
        .filter(|command| !["cd", "pushd", "popd"].contains(&command.program()));
    commands
        .map(|command| format!("{} {}", command.setting.folder, command.argv.join(" ")))
        .collect()
}

fn vouched(line: &str) -> String {
    let commands = read(line).commands.into_iter().filter(|command| command.is_vouched_for);
    let names: Vec<_> =
        commands.map(|command| command.program().to_owned()).filter(|name| name != "set").collect();
    names.join(" ")
}

#[test]
fn quoted_operators_and_here_documents_are_data() {
    let script = read("CI=1 echo 'a && b' \"c d\" > out.txt <<EOF\ncargo test\nEOF\nls");
    let [echo, ls] = script.commands.as_slice() else { panic!("{script:?}") };
    assert_eq!(echo.argv, ["echo", "a && b", "c d"]);
    assert_eq!(echo.writes, ["/shop/out.txt"]);
    assert_eq!(echo.input.as_deref(), Some("cargo test\n"));
    assert_eq!(ls.argv, ["ls"]);
}

#[test]
fn a_here_document_stays_data_after_a_syntax_error() {
    let script = read("cat <<EOF ) ((\ngit push\nEOF\n");
    assert!(script.commands.iter().all(|command| command.program() != "git"), "{script:?}");
}

#[test]
fn each_command_knows_its_folder() {
    assert_eq!(placed("(cd web && a); b"), ["/shop/web a", "/shop b"]);
    assert_eq!(placed("pushd web; a; popd; b"), ["/shop/web a", "/shop b"]);
    assert_eq!(placed("D=api; cd $D && a && cd - && b"), ["/shop/api a", "/shop b"]);
    assert_eq!(
        placed("bash -lc 'cd api; a'; env -C web timeout 5 b"),
        ["/shop/api a", "/shop/web b"]
    );
    assert_eq!(placed("cd \"$(git rev-parse --show-toplevel)\"; a")[1], "${?} a");
}

#[test]
fn inner_shells_are_entered() {
    for line in [
        "sh -c 'a b'",
        "eval a b",
        "bash <<EOF\na b\nEOF",
        "sh <<< 'a b'",
        "pwsh -Command a b",
        "sudo bash -c \"sh -c 'a b'\"",
    ] {
        assert_eq!(placed(line), ["/shop a b"], "{line}");
    }
    let script = read("cat > go.sh <<EOF\na b\nEOF\nsh go.sh | tail");
    let [_, shell, inner, _] = script.commands.as_slice() else { panic!("{script:?}") };
    assert_eq!((shell.is_from_file, inner.is_from_file, inner.program()), (false, true, "a"));
    assert_eq!(script.filters_of(shell).map(Command::program).collect::<Vec<_>>(), ["tail"]);
}

#[test]
fn a_substitution_gives_what_it_plainly_prints() {
    let script =
        read("git commit -m \"$(cat <<'EOF'\nIt's done\n\nTests pass\nEOF\n)\" && git push");
    let [cat, commit, push] = script.commands.as_slice() else { panic!("{script:?}") };
    assert_eq!(commit.argv[3], "It's done\n\nTests pass");
    assert!(cat.is_diverted && commit.is_vouched_for && push.is_vouched_for);
}

#[test]
fn exit_status_speaks_only_for_commands_that_could_have_failed_it() {
    for (line, expected) in [
        ("a && (b 2>&1) && c", "a b c"),
        ("a && b 2>&1 | tail -3 && c", "a tail c"),
        ("(a && b) | tail", "tail"),
        ("a; b", "b"),
        ("a; X=1 && b", "b"),
        ("a && export X=1 Y=2 && b", "a b"),
        ("a || true", ""),
        ("a || exit 1; b", "a b"),
        ("a &", ""),
        ("! a", ""),
        ("if a; then b; fi", ""),
        ("for x in 1 2; do a; done", ""),
        ("out=$(a); b", "b"),
        ("set -o pipefail; a | tail", "a tail"),
        ("echo pipefail; a | tail", "tail"),
        ("set -eu; a; b && c; d", "a d"),
        ("set -e; set +e; a; b", "b"),
        ("bash -c 'a; b' && c", "b c"),
        ("pwsh -c a", ""),
    ] {
        assert_eq!(vouched(line), expected, "{line}");
    }
}

#[test]
fn work_past_the_budget_is_unread() {
    let doubling = format!("a=12345678; {} b $a", "a=$a$a; ".repeat(60));
    let nested = format!("{}a{}", "( ".repeat(5_000), " )".repeat(5_000));
    let substituted = format!("{}a{}", "a \"$(".repeat(5_000), ")\"".repeat(5_000));
    let launched = "env ".repeat(20_000);
    for line in
        [doubling, nested, substituted, launched, "a | ".repeat(100_000), "x".repeat(5 << 20)]
    {
        assert!(read(&line).is_unread, "{:.40}", line);
    }
    let document = format!("cat > a.py <<EOF\n{}EOF", "total = price * count\n".repeat(20_000));
    for line in [
        document,
        "git add a.py && ".repeat(1_000) + "ls",
        "echo 'sh a.sh' > a.sh; sh a.sh".to_owned(),
    ] {
        assert!(!read(&line).is_unread, "{:.40}", line);
    }
}
