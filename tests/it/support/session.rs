//! Writes a Claude Code transcript, a minute for each record.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::world::World;

pub const NIGHT: &str = "2026-03-01T22:00:00Z";
pub const GREEN: &str = "=== 48 passed in 1.20s ===";
pub const RED: &str = "FAILED tests/test_a.py::test_b\n=== 2 failed, 46 passed in 1.20s ===";

pub struct Session<'a> {
    world: &'a World,
    pub path: PathBuf,
    pub cwd: PathBuf,
    pub is_subagent: bool,
    /// The one that its records name.
    pub branch: Option<String>,
    id: String,
    time: Timestamp,
}

impl<'a> Session<'a> {
    pub fn new(world: &'a World) -> Self {
        Self::started(world, &world.repo, NIGHT, "night")
    }

    /// Begun so lately that it is still at work after `records` more, and not stalled.
    pub fn lately(world: &'a World, cwd: &Path, records: i64) -> Self {
        let began = Timestamp::now() - SignedDuration::from_mins(records + 1);
        Self::started(world, cwd, &began.to_string(), "late")
    }

    pub fn started(world: &'a World, cwd: &Path, time: &str, id: &str) -> Self {
        let project = cwd.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let path = world.home.join("claude/projects").join(project).join(format!("{id}.jsonl"));
        Self {
            world,
            path,
            cwd: cwd.to_owned(),
            is_subagent: false,
            branch: None,
            id: id.to_owned(),
            time: time.parse().unwrap(),
        }
    }

    pub fn record(&mut self, kind: &str, message: Value) -> &mut Self {
        self.time += SignedDuration::from_mins(1);
        let record = json!({
            "type": kind,
            "uuid": format!("{}-{}", self.path.display(), self.time),
            "sessionId": self.id,
            "isSidechain": self.is_subagent,
            "timestamp": self.time,
            "cwd": self.cwd,
            "gitBranch": self.branch,
            "message": message,
        });
        self.world.append(&self.path, &format!("{record}\n"));
        self
    }

    pub fn tool(&mut self, name: &str, input: Value, output: &str) -> &mut Self {
        self.call(name, input, output, false)
    }

    fn call(&mut self, name: &str, input: Value, output: &str, is_error: bool) -> &mut Self {
        let id = format!("{}-{}", self.path.display(), self.time);
        self.record(
            "assistant",
            json!({"content": [{"type": "tool_use", "id": id, "name": name, "input": input}]}),
        )
        .record(
            "user",
            json!({"content": [{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error}]}),
        )
    }

    /// A record with fields of its own beside the usual ones.
    pub fn raw(&mut self, mut record: Value) -> &mut Self {
        self.time += SignedDuration::from_mins(1);
        record["uuid"] = json!(self.time);
        record["timestamp"] = json!(self.time);
        record["sessionId"] = json!(self.id);
        record["cwd"] = json!(self.cwd);
        self.world.append(&self.path, &format!("{record}\n"));
        self
    }

    pub fn on(&mut self, branch: &str) -> &mut Self {
        self.branch = Some(branch.to_owned());
        self
    }

    pub fn prompt(&mut self, text: &str) -> &mut Self {
        self.record("user", json!({"content": text}))
    }

    pub fn run(&mut self, command: &str, output: &str) -> &mut Self {
        self.tool("Bash", json!({"command": command}), output)
    }

    pub fn denied(&mut self, command: &str) -> &mut Self {
        self.call(
            "Bash",
            json!({"command": command}),
            "Permission to use Bash has been denied.",
            true,
        )
    }

    /// Only in the transcript: the test decides whether the file keeps it.
    pub fn write(&mut self, path: &str, content: &str) -> &mut Self {
        self.tool("Write", json!({"file_path": self.cwd.join(path), "content": content}), "ok")
    }

    pub fn finish(&mut self, text: &str) -> &mut Self {
        self.record(
            "assistant",
            json!({"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}),
        )
    }
}
