use serde_json::{Value, json};

use super::*;
use crate::domain::agent::transcript::Exit;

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

fn read(records: &[Value]) -> Vec<EventKind> {
    let (mut reader, mut events) = (CodexReader::default(), Vec::new());
    for (record, number) in [meta("one", json!("cli"))].iter().chain(records).zip(1..) {
        reader.read_line(number, &record.to_string(), &mut events).unwrap();
    }
    events.into_iter().map(|event| event.kind).collect()
}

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
