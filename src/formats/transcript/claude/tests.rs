use serde_json::{Value, json};

use super::*;
use crate::domain::agent::transcript::{Exit, Run};

fn assistant(block: Value) -> Value {
    json!({"type": "assistant", "cwd": "/srv/shop", "message": {"content": [block]}})
}

fn call(id: &str, name: &str, input: Value) -> Value {
    assistant(json!({"type": "tool_use", "id": id, "name": name, "input": input}))
}

fn user(content: Value) -> Value {
    json!({"type": "user", "message": {"content": content}})
}

fn result(id: &str, content: &str, is_error: bool) -> Value {
    user(
        json!([{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error}]),
    )
}

fn read(records: &[Value]) -> (Vec<Event>, Turn) {
    let (mut reader, mut events) = (ClaudeReader::default(), Vec::new());
    for (record, number) in records.iter().zip(1..) {
        reader.read_line(number, &record.to_string(), &mut events).unwrap();
    }
    (events, reader.turn)
}

fn runs(records: &[Value]) -> Vec<(String, String, Exit)> {
    let runs = read(records).0.into_iter().filter_map(|event| match event.kind {
        EventKind::Run(Run { command, output, exit, .. }) => Some((command, output, exit)),
        _ => None,
    });
    runs.collect()
}

#[test]
fn parallel_results_are_paired_by_id_and_a_refused_call_never_ran() {
    let found = runs(&[
        call("a", "Bash", json!({"command": "one"})),
        call("b", "Bash", json!({"command": "two"})),
        call("c", "Bash", json!({"command": "three"})),
        result("b", "Exit code 2\nboom", true),
        result("c", "<tool_use_error>Sibling tool call errored</tool_use_error>", true),
        result("a", "fine", false),
    ]);
    let failed = ("two".into(), "boom".into(), Exit::Failure(Some(2)));
    assert_eq!(found, [failed, ("one".into(), "fine".into(), Exit::Success)]);
}

#[test]
fn a_background_run_is_completed_by_later_news() {
    let notification = "<task-notification><task-id>t1</task-id>\
                        <summary>Tests failed with exit code 1</summary></task-notification>";
    let found = runs(&[
        call("a", "Bash", json!({"command": "pytest"})),
        result("a", "Command running in background with ID: t1. Output: /tmp/t1.output", false),
        user(json!(notification)),
        call("b", "Read", json!({"file_path": "/tmp/t1.output"})),
        result("b", "     1→1 failed in 0.1s", false),
    ]);
    assert_eq!(found[0].2, Exit::Unknown);
    assert_eq!(found[2], ("pytest".into(), "1 failed in 0.1s".into(), Exit::Failure(Some(1))));
}

#[test]
fn only_an_edit_that_succeeded_counts_and_only_its_changed_lines() {
    let input = json!({"file_path": "a.py", "old_string": "keep\nold", "new_string": "keep\nnew"});
    let (events, _) = read(&[
        call("a", "Edit", input.clone()),
        result("a", "String not found", true),
        call("b", "Edit", input),
        result("b", "Updated", false),
    ]);
    let [Event { kind: EventKind::Refused(_), .. }, Event { kind: EventKind::Edit(edit), .. }] =
        events.as_slice()
    else {
        panic!("{events:?}")
    };
    assert_eq!(edit.path, "/srv/shop/a.py");
    assert_eq!((edit.removed.join(""), edit.added.join("")), ("old".into(), "new".into()));
}

#[test]
fn injected_text_and_summaries_are_not_prompts() {
    let (events, _) = read(&[
        user(json!("<system-reminder>be brief</system-reminder>")),
        json!({"type": "user", "isCompactSummary": true, "message": {"content": "Tests pass"}}),
        json!({"type": "user", "isSidechain": true, "message": {"content": "Search the code"}}),
        user(json!([{"type": "text", "text": "Add refunds"}])),
    ]);
    let kinds: Vec<_> = events.into_iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [EventKind::Recap, EventKind::Prompt("Add refunds".into())]);
}

#[test]
fn a_subagents_run_is_read_from_progress_records() {
    let wrap =
        |record| json!({"type": "progress", "data": {"type": "agent_progress", "message": record}});
    let (events, _) =
        read(&[wrap(call("a", "Bash", json!({"command": "ls"}))), wrap(result("a", "", false))]);
    assert_eq!((events.len(), events[0].voice), (1, Voice::Subagent));
}

#[test]
fn the_last_main_record_gives_the_turn() {
    let spoke = assistant(json!({"type": "text", "text": "Done."}));
    let ended = json!({"type": "system", "subtype": "turn_duration"});
    let asked = call("a", "AskUserQuestion", json!({"questions": [{"question": "Drop it?"}]}));
    assert_eq!(read(&[spoke.clone(), json!({"type": "summary"})]).1, Turn::Spoke);
    assert_eq!(read(&[spoke, ended]).1, Turn::Ended);
    assert_eq!(read(std::slice::from_ref(&asked)).1, Turn::Waiting("Asking: Drop it?".into()));
    assert_eq!(read(&[asked, result("a", "yes", false)]).1, Turn::Working);
}

#[test]
fn bad_lines_are_told_apart_and_joined_records_are_both_read() {
    let (mut reader, mut events) = (ClaudeReader::default(), Vec::new());
    assert_eq!(reader.read_line(1, r#"{"type":"user","mess"#, &mut events), Err(Skip::Malformed));
    assert_eq!(reader.read_line(2, r#"{"type":"novel"}"#, &mut events), Err(Skip::UnknownType));
    let joined = format!("{}{}", user(json!("one")), user(json!("two")));
    assert_eq!((reader.read_line(3, &joined, &mut events), events.len()), (Ok(()), 2));
}

#[test]
fn an_edit_sent_together_with_a_command_comes_before_it() {
    let (events, _) = read(&[
        call("a", "Write", json!({"file_path": "a.py", "content": "x"})),
        call("b", "Bash", json!({"command": "pytest"})),
        result("a", "Written", false),
    ]);
    assert_eq!(events[0].at.line, 1);
}

fn background(command: &str) -> [Value; 2] {
    [
        call("a", "Bash", json!({"command": command})),
        result("a", "Command running in background with ID: t1.", false),
    ]
}

#[test]
fn a_look_at_part_of_a_tasks_output_hides_nothing_and_other_commands_stay_runs() {
    let later = [
        call("b", "Bash", json!({"command": "cat /tmp/t1.output"})),
        result("b", "one FAILED\ntwo passed", false),
        call("c", "Bash", json!({"command": "sleep 1; grep passed /tmp/t1.output"})),
        result("c", "two passed", false),
        call("d", "Bash", json!({"command": "cat /tmp/t1.output; make"})),
        result("d", "built", false),
    ];
    let found = runs(&[&background("pytest")[..], &later].concat());
    assert_eq!(found[2], ("pytest".into(), "one FAILED\ntwo passed".into(), Exit::Unknown));
    assert_eq!(found[3].0, "cat /tmp/t1.output; make");
}

#[test]
fn a_notification_counts_though_it_was_only_queued() {
    let text = "<task-notification><task-id>t1</task-id><summary>Background command \
                \"Expect exit code 0\" failed with exit code 3</summary></task-notification>";
    let queued = json!({"type": "queue-operation", "operation": "enqueue", "content": text});
    assert_eq!(runs(&[&background("pytest")[..], &[queued]].concat())[1].2, Exit::Failure(Some(3)));
}

#[test]
fn saved_output_that_is_gone_is_no_result_until_the_agent_reads_it() {
    let notice =
        "<persisted-output>\nOutput saved to: /a/tool-results/b1.txt\n\nPreview:\n3 passed";
    let found = runs(&[
        call("a", "Bash", json!({"command": "pytest"})),
        result("a", notice, false),
        call("b", "Bash", json!({"command": "tail /a/tool-results/b1.txt"})),
        result("b", "1 failed", false),
    ]);
    let run = |output: &str| ("pytest".to_owned(), output.to_owned(), Exit::Unknown);
    assert_eq!(found, [run(""), run("1 failed")]);
}

#[test]
fn an_error_without_a_status_is_a_failure_only_in_versions_that_state_none() {
    let exit = |version, error| {
        let mut failed = result("a", error, true);
        failed["version"] = json!(version);
        runs(&[call("a", "PowerShell", json!({"command": "make"})), failed]).pop().map(|run| run.2)
    };
    assert_eq!(exit("1.0.90", "boom"), Some(Exit::Failure(None)));
    assert_eq!(exit("2.1.3", "boom"), Some(Exit::Unknown));
    assert_eq!(exit("2.1.3", "Hook PreToolUse:Bash denied this tool"), None);
}

#[test]
fn the_real_result_replaces_one_that_a_second_process_made_up() {
    let found = runs(&[
        call("a", "Bash", json!({"command": "make"})),
        result("a", "[Tool call interrupted]", true),
        result("a", "Exit code 2", true),
    ]);
    assert_eq!([found[0].2, found[1].2], [Exit::Unknown, Exit::Failure(Some(2))]);
}

#[test]
fn a_command_that_the_person_typed_is_theirs() {
    let (events, _) = read(&[
        user(json!("<bash-input>pytest</bash-input>")),
        user(json!("<bash-stdout>3 passed</bash-stdout><bash-stderr></bash-stderr>")),
    ]);
    let [Event { voice: Voice::Person, kind: EventKind::Run(run), .. }] = &events[..] else {
        panic!("{events:?}")
    };
    assert_eq!((&*run.command, run.output.trim(), run.exit), ("pytest", "3 passed", Exit::Unknown));
}

#[test]
fn a_report_is_the_subagents_own_words_and_a_launch_is_none() {
    let kinds = |detail| {
        let mut answer = result("a", "A notice about tests", false);
        answer["toolUseResult"] = detail;
        let (events, _) = read(&[call("a", "Agent", json!({})), answer]);
        Vec::from_iter(events.into_iter().map(|event| event.kind))
    };
    assert_eq!(kinds(json!({"content": [{"text": "Done."}]})), [EventKind::Report("Done.".into())]);
    assert_eq!(kinds(json!({"status": "async_launched"})), []);
}

#[test]
fn a_stop_that_a_hook_refused_does_not_end_the_turn() {
    let refused = user(json!("Stop hook feedback:\nRun the tests."));
    let summary = json!({"type": "system", "subtype": "stop_hook_summary"});
    let (events, turn) = read(&[refused.clone(), summary.clone()]);
    assert!(
        matches!(events[..], [Event { kind: EventKind::Feedback(_), .. }]) && turn == Turn::Working
    );
    let spoke = assistant(json!({"type": "text", "text": "Done."}));
    assert_eq!(read(&[refused, summary.clone(), spoke, summary]).1, Turn::Ended);
}
