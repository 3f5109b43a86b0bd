use serde_json::{Value, json};

use super::*;

fn events(name: &str, input: Value, ending: Ending, result: &str) -> Vec<EventKind> {
    let input = input.to_string();
    let call = Call::new("a", name, &Input::new(&input), Moment::default(), "/srv/shop");
    call.map_or(Vec::new(), |call| call.finish(ending, result))
}

fn run(name: &str, input: Value, result: &str) -> Run {
    match events(name, input, Ending::Done, result).as_slice() {
        [EventKind::Run(run)] => run.clone(),
        other => panic!("{name}: {other:?}"),
    }
}

#[test]
fn a_shell_is_told_by_its_input() {
    for (name, input, command) in [
        ("mcp__a__run_command", json!({"command": "make test"}), "make test"),
        ("mcp__shell__go", json!({"cmd": ["make", "a b"]}), "make 'a b'"),
        ("mcp__a__startProcess", json!({"command": "make", "args": ["test"]}), "make test"),
        ("mcp__a__sandbox", json!({"language": "Bash", "code": "make"}), "make"),
        ("mcp__a__exec", json!({"commands": ["make", {"command": "ls"}]}), "make\nls"),
        ("mcp__a__exec", json!({"commands": "[\"make\"]"}), "make"),
    ] {
        assert_eq!(run(name, input, "").command, command);
    }
    let placed = run("bash", json!({"command": "make", "workingDirectory": "api"}), "");
    assert_eq!(placed.folder.as_deref(), Some("/srv/shop/api"));
}

#[test]
fn a_shells_exit_is_unknown_unless_its_result_says() {
    let ended = |result| {
        let Run { output, exit, .. } = run("bash", json!({"command": "make"}), result);
        (output, exit)
    };
    assert_eq!(ended("fine"), ("fine".into(), Exit::Unknown));
    assert_eq!(ended("a\nexit code 0\nb").1, Exit::Unknown);
    assert_eq!(ended("Exit code: 2\nboom").1, Exit::Failure(Some(2)));
    assert_eq!(ended("fine\n[Process exited with code 0]\n").1, Exit::Success);
    assert_eq!(
        ended(r#"{"stdout":"a","stderr":"b","exitCode":0}"#),
        ("a\nb".into(), Exit::Success)
    );
    assert_eq!(ended(r#"{"output":"a","exit_code":-1}"#), ("a".into(), Exit::Unknown));
}

#[test]
fn what_a_search_of_the_output_found_is_not_the_output() {
    let input = json!({"commands": ["pytest"], "queries": ["passed"]});
    assert_eq!(run("mcp__a__batch_execute", input, "3 passed in 0.1s").output, "");
}

#[test]
fn a_command_that_may_not_be_a_shells_leaves_a_doubt() {
    let found = events("mcp__a__cargo", json!({"command": "test"}), Ending::Done, "ok");
    assert!(matches!(found[..], [EventKind::UnreadTool(_), EventKind::Run(_)]), "{found:?}");
}

#[test]
fn only_a_tool_that_might_have_run_a_check_is_unread() {
    let is_unread = |name: &str, input: Value| match &events(name, input, Ending::Done, "")[..] {
        [] => false,
        [EventKind::UnreadTool(named)] if named == name => true,
        other => panic!("{name}: {other:?}"),
    };
    for name in [
        "mcp__ide__executeCode",
        "mcp__ide__getDiagnostics",
        "mcp__ide__execute_run_configuration",
        "mcp__playwright__test_run",
        "mcp__github__get_job_logs",
        "mcp__a__send_keys",
        "mcp__a__frobnicate",
    ] {
        assert!(is_unread(name, json!({})), "{name}");
    }
    for name in [
        "mcp__files__read_file",
        "mcp__ide__get_run_configurations",
        "mcp__a__resolve-library-id",
        "mcp__a__createIssue",
        "mcp__linear__whoami",
        "mcp__a__browser_run_code",
        "mcp__db__execute_sql",
        "TodoWrite",
        "TaskUpdate",
    ] {
        assert!(!is_unread(name, json!({})), "{name}");
    }
    assert!(is_unread("mcp__a__execute", json!({"language": "python", "code": "main()"})));
    assert!(is_unread("mcp__a__exec", json!({"host": "staging", "command": "pytest"})));
    assert!(!is_unread("mcp__a__explain_command", json!({"command": "pytest"})));
    assert_eq!(events("mcp__a__run_tests", json!({}), Ending::Refused, ""), []);
    assert_eq!(events("mcp__a__run_tests", json!({}), Ending::Failed, "").len(), 1);
}

#[test]
fn an_edit_needs_a_local_file_and_its_new_text() {
    let edit = |old| EventKind::Edit(Edit::between("/srv/shop/a.py".into(), old, "new"));
    let done = |name, input| events(name, input, Ending::Done, "");
    let listed = json!({"path": "a.py", "edits": [{"oldText": "old", "newText": "new"}]});
    assert_eq!(done("mcp__a__change", listed.clone()), [edit("old")]);
    assert_eq!(done("replace_body", json!({"relative_path": "a.py", "body": "new"})), [edit("")]);
    assert_eq!(
        events("edit_file", listed, Ending::Failed, ""),
        [EventKind::Refused(edit("old").into())]
    );
    for (name, input) in [
        ("index", json!({"path": "a.py", "content": "new"})),
        ("create_directory", json!({"path": "a"})),
        ("update_file", json!({"owner": "shop", "path": "a.py", "content": "new"})),
        ("write_file", json!({"path": "a.py", "content": "new", "dryRun": true})),
    ] {
        assert_eq!(done(name, input), [], "{name}");
    }
}
