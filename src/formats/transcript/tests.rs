//! What is particular to each of the formats that share [`super::conversation`].

use serde_json::{Value, json};

use super::*;
use crate::domain::agent::transcript::{EventKind, Exit, Turn, Voice};

/// One line for each event, and where the turn stands.
fn read(records: &[Value]) -> (Vec<String>, Turn) {
    let mut reader = reader_for(&records[0].to_string(), Surroundings::default).unwrap();
    let mut events = Vec::new();
    for (record, number) in records.iter().zip(1..) {
        reader.read_line(number, &record.to_string(), &mut events).unwrap();
    }
    let shown = events.iter().map(|event| {
        let voice =
            if event.voice == Voice::Main { String::new() } else { format!("{:?} ", event.voice) };
        voice + &describe(&event.kind)
    });
    (shown.collect(), reader.turn().clone())
}

fn describe(kind: &EventKind) -> String {
    match kind {
        EventKind::Run(run) => {
            let exit = match run.exit {
                Exit::Success => "0".to_owned(),
                Exit::Failure(code) => code.unwrap().to_string(),
                Exit::Unknown => "?".to_owned(),
            };
            format!("{} = {exit} {:?}", run.command, run.output.trim())
        }
        EventKind::Edit(edit) => format!("edit {} {:?}", edit.path, edit.added),
        EventKind::Refused(kind) => format!("refused {}", describe(kind)),
        other => format!("{other:?}"),
    }
}

fn pi(messages: &[Value]) -> (Vec<String>, Turn) {
    let entry = |(message, id): (&Value, u32)| json!({"type": "message", "id": id.to_string(), "message": message});
    let header = json!({"type": "session", "id": "s", "cwd": "/srv"});
    read(&[header].into_iter().chain(messages.iter().zip(0..).map(entry)).collect::<Vec<_>>())
}

#[test]
fn pi_tells_a_failure_from_a_timeout_and_from_a_command_that_was_stopped() {
    let ran = |text: &str| {
        let call = json!({"type": "toolCall", "id": "c", "name": "bash", "arguments": {"command": "make"}});
        let result =
            json!({"role": "toolResult", "toolCallId": "c", "isError": true, "content": text});
        pi(&[json!({"role": "assistant", "content": [call]}), result]).0.concat()
    };
    assert_eq!(ran("boom\n\nCommand exited with code 2"), r#"make = 2 "boom""#);
    assert_eq!(ran("slow\n\nCommand timed out after 5 seconds"), r#"make = ? "slow""#);
    assert_eq!(ran("A guard said no."), r#"refused make = ? """#);
}

#[test]
fn pi_knows_the_persons_own_command_and_a_providers_error() {
    let (events, turn) = pi(&[
        json!({"role": "bashExecution", "command": "ls", "output": "a", "exitCode": 0}),
        json!({"role": "assistant", "stopReason": "error", "errorMessage": "Overloaded"}),
    ]);
    assert_eq!(events, [r#"Person ls = 0 "a""#]);
    assert_eq!(turn, Turn::CutOff("Stopped: the provider was overloaded".into()));
}

#[test]
fn gemini_takes_each_piece_once_and_only_the_end_of_a_result_as_its_status() {
    let reply = |status: &str, output: &str| {
        let result = json!([{"functionResponse": {"response": {"output": output}}}]);
        let call = json!({"id": "c", "name": "run_shell_command", "args": {"command": "make"},
            "status": status, "description": "Exit Code: 9", "result": result});
        json!({"id": "m", "type": "gemini", "content": "Building.", "toolCalls": [call]})
    };
    let done = reply("success", "Output: Exit Code: 7\nfine\nProcess Group PGID: 4");
    let (events, turn) = read(&[
        json!({"sessionId": "s", "projectHash": "h"}),
        json!({"id": "u", "type": "user", "content": [{"text": "<session_context>"}]}),
        json!({"id": "m", "type": "gemini", "content": "Building."}),
        reply("scheduled", ""),
        done.clone(),
        json!({"id": "n", "type": "gemini", "content": "Built."}),
        json!({"$patch": {"updates": [{"id": "n", "content": "Built."}]}}),
        done,
        json!({"$rewindTo": "m"}),
    ]);
    assert_eq!(
        events,
        [r#"Message("Building.")"#, r#"make = 0 "Exit Code: 7\nfine""#, r#"Message("Built.")"#]
    );
    assert_eq!(turn, Turn::Spoke);
}

fn copilot(records: &[(&str, Value)]) -> (Vec<String>, Turn) {
    let start = [("session.start", json!({"sessionId": "s", "context": {"cwd": "/srv"}}))];
    let record = |((kind, data), id): (&(&str, Value), u32)| json!({"type": kind, "id": id.to_string(), "data": data});
    read(&start.iter().chain(records).zip(0..).map(record).collect::<Vec<_>>())
}

#[test]
fn copilot_follows_a_command_that_goes_on_and_trusts_no_preview() {
    let call = |tool: &str, arguments: Value, content: &str| {
        [
            (
                "tool.execution_start",
                json!({"toolCallId": "c", "toolName": tool, "arguments": arguments}),
            ),
            (
                "tool.execution_complete",
                json!({"toolCallId": "c", "success": true, "result": {"content": content}}),
            ),
        ]
    };
    let look = |content| call("read_bash", json!({"shellId": "4"}), content);
    let preview = "Output too large. Saved to: /tmp/gone.txt\n9 passed\n<shellId: 5 completed with exit code 0>";
    let records = [
        call("bash", json!({"command": "make"}), "<command started in background with shellId: 4>"),
        look("boom\n<shellId: 4 completed with exit code 2>"),
        look("<shellId: 4 completed with exit code 2>"),
        call("bash", json!({"command": "pytest"}), preview),
        call("apply_patch", json!("*** Add File: a.py\n+x = 1"), "Added"),
    ];
    let wanted =
        [r#"make = ? """#, r#"make = 2 "boom""#, r#"pytest = ? """#, r#"edit /srv/a.py ["x = 1"]"#];
    assert_eq!(copilot(&records.concat()).0, wanted);
}

#[test]
fn copilot_knows_a_hooks_words_and_a_wait_for_permission() {
    let (events, turn) = copilot(&[
        ("hook.end", json!({"output": {"decision": "block", "reason": "Go on"}})),
        ("user.message", json!({"content": "Go on"})),
        ("session.some_new_kind", json!({})),
        ("permission.requested", json!({"permissionRequest": {"fullCommandText": "rm a"}})),
    ]);
    assert_eq!(events, [r#"Feedback("Go on")"#]);
    assert_eq!(turn, Turn::Waiting("Needs your permission for rm a".into()));
}

#[test]
fn opencode_takes_a_part_when_it_is_final_and_sees_what_a_command_wrote() {
    let bash = |status: &str| {
        let state = json!({"status": status, "input": {"command": "./gen"}, "output": "slow", "metadata": {"exit": null}});
        json!({"type": "tool", "tool": "bash", "state": state})
    };
    let reply = |parts: Value| json!({"info": {"id": "m", "role": "assistant"}, "parts": parts});
    let question = json!({"type": "tool", "tool": "question",
        "state": {"status": "running", "input": {"questions": [{"question": "Which?"}]}}});
    let (events, turn) = read(&[
        json!({"info": {"id": "ses_a", "directory": "/srv"}}),
        json!({"info": {"id": "u", "role": "user"}, "parts": [
            {"type": "text", "text": r#""Say \"hi\"""#}, {"type": "text", "text": "a file", "synthetic": true}]}),
        reply(json!([{"type": "text", "text": "All tests"}, bash("running")])),
        reply(
            json!([{"type": "text", "text": "All tests next.", "time": {"end": 1}}, bash("completed"),
            {"type": "patch", "files": ["/srv/made.py"]}, question]),
        ),
    ]);
    let wanted = [
        r#"Prompt("Say \"hi\"")"#,
        r#"Message("All tests next.")"#,
        r#"./gen = ? "slow""#,
        "edit /srv/made.py []",
    ];
    assert_eq!(events, wanted);
    assert_eq!(turn, Turn::Waiting("Asking: Which?".into()));
}

#[test]
fn a_documents_messages_have_their_own_lines() {
    let numbers = |text: &str| {
        let mut numbers = Vec::new();
        document::split(text, |number, _| numbers.push(number)).map(|()| numbers)
    };
    assert_eq!(numbers("Exporting\n{\n\"messages\": [\n{\n},\n{}]}").unwrap(), [1, 4, 6]);
    assert_eq!(numbers(r#"{"messages":[{},{}]}"#).unwrap(), [1, 2, 3]);
    assert!(numbers("{\n\"messages\": [").unwrap_err().is_eof());
}
