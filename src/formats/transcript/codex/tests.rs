use serde_json::{Value, json};

use super::*;
use crate::domain::agent::transcript::{Edit, Exit};

fn meta(id: &str, source: Value) -> Value {
    json!({"type": "session_meta", "payload": {"id": id, "cwd": "/srv/shop", "source": source}})
}

fn item(payload: Value) -> Value {
    json!({"type": "response_item", "payload": payload})
}

fn event(payload: Value) -> Value {
    json!({"type": "event_msg", "payload": payload})
}

fn call(id: &str, name: &str, arguments: Value) -> Value {
    item(
        json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()}),
    )
}

fn free_text(id: &str, name: &str, input: &str) -> Value {
    item(json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input}))
}

fn output(id: &str, texts: &[&str]) -> Value {
    let blocks: Vec<_> =
        texts.iter().map(|text| json!({"type": "input_text", "text": text})).collect();
    item(json!({"type": "function_call_output", "call_id": id, "output": blocks}))
}

fn answer(text: &str) -> Value {
    item(
        json!({"type": "message", "role": "assistant", "phase": "final_answer", "content": [{"text": text}]}),
    )
}

/// The records are a millisecond apart, and in the legacy layout unless the first says otherwise.
fn events(records: &[Value]) -> (Vec<Event>, Turn) {
    let (mut reader, mut events) = (CodexReader::default(), Vec::new());
    let opening = (records[0] != paginated()).then(|| meta("one", json!("cli")));
    for (mut record, number) in opening.into_iter().chain(records.iter().cloned()).zip(1..) {
        record["timestamp"] = json!(Timestamp::from_millisecond(i64::from(number)).unwrap());
        reader.read_line(number, &record.to_string(), &mut events).unwrap();
    }
    (events, reader.turn)
}

fn read(records: &[Value]) -> Vec<EventKind> {
    events(records).0.into_iter().map(|event| event.kind).collect()
}

fn paginated() -> Value {
    let payload = json!({"id": "one", "cwd": "/srv/shop", "history_mode": "paginated", "cli_version": "0.180.1"});
    json!({"type": "session_meta", "payload": payload})
}

fn completed(item: Value, millisecond: i64) -> Value {
    event(
        json!({"type": "item_completed", "item": item, "started_at_ms": millisecond, "completed_at_ms": millisecond}),
    )
}

fn command_item(code: i32, process: Option<&str>, began: i64) -> Value {
    let item = json!({"type": "CommandExecution", "id": "exec-1", "source": "unified_exec_startup",
        "command": ["sh", "-c", "make"], "exit_code": code, "process_id": process});
    completed(item, began)
}

fn patch_item(done: i64) -> Value {
    let changes = json!({"a.py": {"type": "add", "content": "new"}});
    completed(
        json!({"type": "FileChange", "id": "exec-2", "status": "completed", "changes": changes}),
        done,
    )
}

/// For each run, whether it began after the only edit.
fn saw_the_edit(records: &[Value]) -> Vec<bool> {
    let (events, _) = events(records);
    let edit = events.iter().find(|event| matches!(event.kind, EventKind::Edit(_))).unwrap().at;
    let runs = events.iter().filter_map(|event| match &event.kind {
        EventKind::Run(run) => Some(run.started >= edit),
        _ => None,
    });
    runs.collect()
}

const MAKE: &str = "text(await tools.exec_command({cmd: 'make'}));";
const PATCH: &str = "await tools.apply_patch(patch);";

/// Each run as it was last reported.
fn runs(records: &[Value]) -> Vec<(String, String, Exit)> {
    let mut runs = Vec::new();
    for kind in read(records) {
        let EventKind::Run(run) = kind else { continue };
        runs.retain(|(call, _)| *call != run.call);
        runs.push((run.call, (run.command, run.output.trim().to_owned(), run.exit)));
    }
    runs.into_iter().map(|(_, run)| run).collect()
}

fn ran(command: &str, output: &str, code: &str) -> (String, String, Exit) {
    (command.into(), output.into(), Exit::from_text(code))
}

const DONE: &str = "Script completed\nWall time 1.0 seconds\nOutput:\n";

#[test]
fn direct_calls_are_paired_by_id_and_their_polls_joined() {
    let found = runs(&[
        call("a", "exec_command", json!({"cmd": "slow"})),
        call("b", "shell_command", json!({"command": "quick"})),
        call("c", "exec_command", json!({"cmd": "refused"})),
        output("b", &["Exit code: 2\nWall time: 1 seconds\nOutput:\nboom"]),
        output("c", &["exec_command failed for `refused`: rejected"]),
        output("a", &["Chunk ID: 1\nProcess running with session ID 7\nOutput:\none\n"]),
        call("d", "write_stdin", json!({"session_id": 7})),
        output("d", &["Chunk ID: 2\nProcess exited with code 0\nOutput:\ntwo"]),
    ]);
    assert_eq!(found, [ran("quick", "boom", "2"), ran("slow", "one\ntwo", "0")]);
}

#[test]
fn a_script_is_followed_through_cells_and_sessions() {
    let found = runs(&[
        free_text(
            "a",
            "exec",
            r#"const cmd = "make \"all\""; text(await tools.exec_command({cmd}))"#,
        ),
        output("a", &["Script running with cell ID 3\nWall time 9.0 seconds\nOutput:\n"]),
        call("b", "wait", json!({"cell_id": "3"})),
        output("b", &[DONE, "one\n", "SESSION_ID=7"]),
        free_text("c", "exec", "text(JSON.stringify(await tools.write_stdin({session_id: 7})))"),
        output("c", &[DONE, r#"{"exit_code":1,"output":"two"}"#]),
    ]);
    assert_eq!(found, [ran("make \"all\"", "one\ntwo", "1")]);
}

#[test]
fn a_completed_script_is_not_a_command_that_succeeded() {
    let script = "for (const cmd of ['a 1', `b 2`]) text((await tools.exec_command({cmd})).output)";
    let found =
        runs(&[free_text("a", "exec", script), output("a", &[DONE, "first", "second\nexit:0"])]);
    assert_eq!(found, [ran("a 1", "first", "?"), ran("b 2", "second", "0")]);
}

#[test]
fn a_commands_end_is_taken_once_from_whichever_record_has_it() {
    let ended = event(
        json!({"type": "exec_command_end", "call_id": "a", "command": ["/bin/sh", "-lc", "make"], "exit_code": 1, "aggregated_output": "boom"}),
    );
    let (started, told) = (
        call("a", "shell_command", json!({"command": "make"})),
        output("a", &["Exit code: 1\nOutput:\nboom"]),
    );
    for records in
        [vec![&started, &ended], vec![&started, &ended, &told], vec![&started, &told, &ended]]
    {
        assert_eq!(
            runs(&records.into_iter().cloned().collect::<Vec<_>>()),
            [ran("make", "boom", "1")]
        );
    }
}

#[test]
fn a_patch_counts_once_and_only_if_it_applied() {
    let patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** End Patch";
    let changes = json!({"/srv/shop/a.py": {"type": "update", "unified_diff": "@@\n-old\n+new\n"}});
    let edit = EventKind::Edit(Edit {
        task: None,
        path: "/srv/shop/a.py".into(),
        removed: vec!["old".into()],
        added: vec!["new".into()],
    });
    let found = read(&[
        free_text("a", "apply_patch", patch),
        output("a", &["apply_patch verification failed"]),
        free_text("b", "apply_patch", patch),
        output("b", &["Exit code: 0\nOutput:\nSuccess. Updated"]),
        free_text("c", "apply_patch", patch),
        event(
            json!({"type": "patch_apply_end", "call_id": "c", "success": true, "changes": changes}),
        ),
        output("c", &["Success. Updated"]),
    ]);
    assert_eq!(found, [EventKind::Refused(edit.clone().into()), edit.clone(), edit]);
}

#[test]
fn the_paginated_layout_gives_the_same_events() {
    let completed = |item: Value| event(json!({"type": "item_completed", "item": item}));
    let found = read(&[
        completed(json!({"type": "UserMessage", "content": [{"type": "text", "text": "Fix it"}]})),
        completed(
            json!({"type": "FileChange", "status": "completed", "changes": {"a.py": {"type": "add", "content": "new"}}}),
        ),
        completed(
            json!({"type": "CommandExecution", "command": ["pytest", "-q"], "cwd": "file:///srv/my%20shop", "exit_code": 0}),
        ),
        completed(json!({"type": "AgentMessage", "content": [{"text": "Done."}]})),
    ]);
    let [EventKind::Prompt(prompt), EventKind::Edit(edit), EventKind::Run(run)] = found.as_slice()
    else {
        panic!("{found:?}")
    };
    assert_eq!((prompt.as_str(), edit.path.as_str()), ("Fix it", "/srv/shop/a.py"));
    assert_eq!(
        (run.command.as_str(), run.folder.as_deref(), run.exit),
        ("pytest -q", Some("/srv/my shop"), Exit::Success)
    );
}

#[test]
fn an_answer_is_read_once_and_without_its_directives() {
    let found = read(&[
        event(json!({"type": "agent_message", "message": "Done."})),
        answer(
            "Done.\n::git-push{cwd=\"/srv\"}\n<oai-mem-citation>\ntests pass\n</oai-mem-citation>",
        ),
        event(json!({"type": "task_complete", "last_agent_message": "Done."})),
    ]);
    assert_eq!(found, [EventKind::Message("Done.".into()), EventKind::TurnEnded]);
}

#[test]
fn answers_that_a_fork_inherited_are_not_its_own() {
    let found = read(&[meta("parent", json!("cli")), answer("Tests pass.")]);
    assert!(!found.iter().any(|kind| matches!(kind, EventKind::Message(_))), "{found:?}");
}

#[test]
fn a_helper_thread_is_a_subagent_of_its_parent() {
    let (mut reader, mut events) = (CodexReader::default(), Vec::new());
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}});
    for record in
        [meta("helper", source), call("a", "shell", json!({"command": ["ls"]})), answer("Done.")]
    {
        reader.read_line(1, &record.to_string(), &mut events).unwrap();
    }
    assert_eq!(
        (reader.session(), events.len(), events[0].voice),
        (Some("parent"), 1, Voice::Subagent)
    );
}

#[test]
fn a_scripts_commands_begin_in_their_order_among_its_patches() {
    let script = free_text("a", "exec", &[MAKE, PATCH, MAKE].concat());
    let items = [command_item(1, Some("1"), 3), patch_item(4), command_item(0, Some("2"), 4)];
    assert_eq!(saw_the_edit(&[&[paginated(), script.clone()], &items[..]].concat()), [false, true]);

    let changes = json!({"a.py": {"type": "add", "content": "new"}});
    let landed = event(json!({"type": "patch_apply_end", "success": true, "changes": changes}));
    assert_eq!(
        saw_the_edit(&[script, landed, output("a", &[DONE, "red", "green"])]),
        [false, true]
    );
}

#[test]
fn a_patch_that_lands_while_a_command_runs_comes_after_it() {
    let script = free_text("a", "exec", MAKE);
    let records = [paginated(), script, patch_item(3), command_item(0, Some("1"), 2)];
    assert_eq!(saw_the_edit(&records), [false]);
}

#[test]
fn a_command_that_its_script_never_reached_is_no_run() {
    let threw = |error: &str| {
        output("a", &["Script failed\nOutput:\n", &format!("Script error:\n{error}")])
    };
    let script = free_text("a", "exec", &[PATCH, MAKE].concat());
    for error in ["apply_patch verification failed", "SyntaxError: x", "exec_command failed: x"] {
        assert_eq!(runs(&[script.clone(), threw(error)]), [], "{error}");
    }
    assert_eq!(runs(&[paginated(), script.clone(), threw("TypeError: x")]), []);
    assert_eq!(runs(&[paginated(), script, output("a", &[DONE])]), []);

    let before = free_text("a", "exec", &[MAKE, PATCH].concat());
    let failed = output("a", &["Script failed\nOutput:\n", "fine", "Script error:\napply_patch"]);
    assert_eq!(runs(&[before, failed]), [ran("make", "fine", "?")]);
}

#[test]
fn a_computed_command_is_read_once_from_its_item() {
    let found = runs(&[
        paginated(),
        free_text("a", "exec", "text((await tools.exec_command({cmd: name()})).output)"),
        command_item(0, Some("1"), 2),
        output("a", &[DONE, "fine"]),
    ]);
    assert_eq!(found, [ran("make", "", "0")]);
}

#[test]
fn minus_one_is_a_command_that_was_killed_or_never_started() {
    let ended =
        |process| runs(&[paginated(), free_text("a", "exec", MAKE), command_item(-1, process, 2)]);
    assert_eq!(ended(Some("1")), [ran("make", "", "?")]);
    assert_eq!(ended(None), []);
}

#[test]
fn what_is_said_in_mid_turn_is_a_message_and_does_not_end_it() {
    let said = json!({"type": "AgentMessage", "delivery": "async", "phase": "final_answer",
        "content": [{"text": "Round up?"}], "questions": [{"title": "Round up?"}]});
    let sent = call("a", "send_message_to_user_async", json!({"message": "Round up?"}));
    let mut records = vec![paginated(), sent.clone(), completed(said, 3)];
    for records in [&records, &vec![sent]] {
        assert_eq!(read(records), [EventKind::Message("Round up?".into())]);
        assert_eq!(events(records).1, Turn::Working);
    }
    records.push(event(json!({"type": "task_complete"})));
    assert_eq!(events(&records).1, Turn::Asked("Round up?".into()));
}

#[test]
fn a_helpers_answer_is_a_report_and_its_task_is_not() {
    let sent = |author, recipient| {
        let content = [json!({"text": "Sender: /root/tests\nPayload:\nDone."})];
        item(
            json!({"type": "agent_message", "author": author, "recipient": recipient, "content": content}),
        )
    };
    let found = read(&[sent("/root", "/root/tests"), sent("/root/tests", "/root")]);
    assert_eq!(found, [EventKind::Report("Done.".into())]);
}

#[test]
fn an_mcp_shell_is_read_once_in_every_layout() {
    let (arguments, result) = (json!({"command": "make"}), json!({"content": [{"text": "fine"}]}));
    let direct = call("a", "mcp__box__shell", arguments.clone());
    let told = output("a", &["Wall time: 1 seconds\nOutput:\n[{\"text\":\"fine\"}]"]);
    let ended = |id| {
        let invocation = json!({"server": "box", "tool": "shell", "arguments": arguments});
        event(
            json!({"type": "mcp_tool_call_end", "call_id": id, "invocation": invocation, "result": {"Ok": result}}),
        )
    };
    let listed = json!({"type": "McpToolCall", "id": "exec-1", "server": "box", "tool": "shell", "arguments": arguments, "result": result});
    for records in [
        vec![direct.clone(), told.clone(), ended("a")],
        vec![direct, ended("a"), told],
        vec![ended("exec-1")],
        vec![paginated(), free_text("a", "exec", "tools.mcp__box__shell(x)"), completed(listed, 2)],
    ] {
        assert_eq!((read(&records).len(), runs(&records)), (1, vec![ran("make", "fine", "?")]));
    }
}

#[test]
fn a_tool_or_record_that_may_hold_a_run_is_not_passed_over() {
    let script = free_text("a", "exec", "await tools.web__run({}); await tools.js_repl({})");
    let usage = json!({"type": "token_usage_record", "payload": {}});
    assert_eq!(read(&[script, usage]), [EventKind::UnreadTool("js_repl".into())]);
    let novel = item(json!({"type": "computer_call"})).to_string();
    assert_eq!(
        CodexReader::default().read_line(1, &novel, &mut Vec::new()),
        Err(Skip::UnknownType)
    );
}

#[test]
fn an_error_is_still_why_it_stopped_once_the_turn_is_complete() {
    let error = json!({"type": "error", "message": "Your access token has expired.", "codex_error_info": "unauthorized"});
    let records = [event(error), event(json!({"type": "task_complete"}))];
    let why = "Stopped: the sign-in has expired, so sign in again";
    assert_eq!(events(&records).1, Turn::CutOff(why.into()));
    assert_eq!(read(&records), [EventKind::TurnEnded]);
}
