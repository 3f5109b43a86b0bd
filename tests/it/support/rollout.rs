//! Writes a Codex rollout in code mode, a minute for each record.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{session::NIGHT, world::World};

pub struct Rollout<'a> {
    world: &'a World,
    pub path: PathBuf,
    cwd: PathBuf,
    time: Timestamp,
}

impl<'a> Rollout<'a> {
    pub fn started(world: &'a World, cwd: &Path, id: &str, source: Value) -> Self {
        let path = world.home.join(format!("codex/sessions/2026/03/01/rollout-{id}.jsonl"));
        let mut rollout = Self { world, path, cwd: cwd.to_owned(), time: NIGHT.parse().unwrap() };
        rollout.record("session_meta", json!({"id": id, "cwd": cwd, "source": source}));
        rollout
    }

    fn record(&mut self, kind: &str, payload: Value) -> &mut Self {
        self.time += SignedDuration::from_mins(1);
        let record = json!({"timestamp": self.time, "type": kind, "payload": payload});
        self.world.append(&self.path, &format!("{record}\n"));
        self
    }

    pub fn idle(&mut self, minutes: i64) -> &mut Self {
        self.time += SignedDuration::from_mins(minutes);
        self
    }

    /// The script prints the output alone, so no exit status is on record.
    pub fn run(&mut self, command: &str, output: &str) -> &mut Self {
        let (id, script) = (
            self.time,
            format!("text((await tools.exec_command({{cmd: {}}})).output)", json!(command)),
        );
        let blocks = json!([{"text": "Script completed\nOutput:\n"}, {"text": output}]);
        self.record(
            "response_item",
            json!({"type": "custom_tool_call", "name": "exec", "call_id": id, "input": script}),
        )
        .record(
            "response_item",
            json!({"type": "custom_tool_call_output", "call_id": id, "output": blocks}),
        )
    }

    /// A command that the person ran with `!`.
    pub fn typed(&mut self, command: &str) -> &mut Self {
        self.record("event_msg", json!({"type": "exec_command_end", "source": "user_shell", "command": ["bash", "-lc", command], "exit_code": 0}))
    }

    pub fn write(&mut self, path: &str, content: &str) -> &mut Self {
        let changes =
            json!({self.cwd.join(path).to_str().unwrap(): {"type": "add", "content": content}});
        self.record(
            "event_msg",
            json!({"type": "patch_apply_end", "success": true, "changes": changes}),
        )
    }

    pub fn finish(&mut self, text: &str) -> &mut Self {
        let message = json!({"type": "message", "role": "assistant", "phase": "final_answer", "content": [{"text": text}]});
        self.record("response_item", message)
    }
}
