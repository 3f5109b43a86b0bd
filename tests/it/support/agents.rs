//! Writes the same steps as OpenCode, Copilot CLI, Gemini CLI or Pi would, a minute for each.

use std::{fs, path::PathBuf};

use jiff::{SignedDuration, Timestamp};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{session::NIGHT, world::World};

pub const OTHERS: [&str; 4] = ["opencode", "copilot", "gemini", "pi"];
pub const ID: &str = "ses_night";

const TABLES: &str = "PRAGMA journal_mode = WAL;
    CREATE TABLE session (id PRIMARY KEY, parent_id, directory, time_created, time_updated);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_updated, data);";

pub struct Other<'a> {
    world: &'a World,
    program: &'static str,
    /// Its file, or its database.
    pub path: PathBuf,
    time: Timestamp,
    pub database: Option<Connection>,
}

impl<'a> Other<'a> {
    pub fn new(world: &'a World, program: &'static str) -> Self {
        let path = world.home.join(match program {
            "opencode" => ".local/share/opencode/opencode.db",
            "copilot" => ".copilot/session-state/ses_night/events.jsonl",
            "gemini" => ".gemini/tmp/shop/chats/session-night.jsonl",
            _ => ".pi/agent/sessions/--shop--/night.jsonl",
        });
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let database = (program == "opencode").then(|| Connection::open(&path).unwrap());
        let mut session = Self { world, program, path, time: NIGHT.parse().unwrap(), database };
        let cwd = world.repo.to_str().unwrap();
        match program {
            "opencode" => {
                session.sql(TABLES);
                session.sql(&format!("INSERT INTO session VALUES ('{ID}', NULL, '{cwd}', 0, 0)"));
            }
            "copilot" => {
                session.event("session.start", json!({"sessionId": ID, "context": {"cwd": cwd}}))
            }
            "gemini" => {
                world.write(world.home.join(".gemini/tmp/shop/.project_root"), cwd);
                session.line(json!({"sessionId": ID, "projectHash": "0"}));
            }
            _ => session.line(json!({"type": "session", "id": ID, "cwd": cwd})),
        }
        session
    }

    pub fn sql(&self, statements: &str) {
        self.database.as_ref().unwrap().execute_batch(statements).unwrap();
    }

    fn line(&mut self, mut record: Value) {
        self.time += SignedDuration::from_mins(1);
        record["timestamp"] = json!(self.time);
        record.as_object_mut().unwrap().entry("id").or_insert(json!(self.time));
        self.world.append(&self.path, &format!("{record}\n"));
    }

    fn event(&mut self, kind: &str, data: Value) {
        self.line(json!({"type": kind, "data": data}));
    }

    fn entry(&mut self, message: Value) {
        self.line(json!({"type": "message", "message": message}));
    }

    fn row(&mut self, role: &str, part: Value) {
        self.time += SignedDuration::from_mins(1);
        let (time, database) = (self.time.as_millisecond(), self.database.as_ref().unwrap());
        let finish = if part["type"] == "tool" { "tool-calls" } else { "stop" };
        let info =
            json!({"role": role, "time": {"created": time, "completed": time}, "finish": finish});
        let insert = |statement, data: Value| {
            database.execute(statement, (time.to_string(), ID, time, data.to_string())).unwrap()
        };
        insert("INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4)", info);
        insert("INSERT INTO part VALUES (?1, ?1, ?2, ?3, ?4)", part);
        self.sql(&format!("UPDATE session SET time_updated = {time}"));
    }

    pub fn prompt(&mut self, text: &str) -> &mut Self {
        match self.program {
            "opencode" => self.row("user", json!({"type": "text", "text": text})),
            "copilot" => self.event("user.message", json!({"content": text})),
            "gemini" => self.line(json!({"type": "user", "content": [{"text": text}]})),
            _ => self.entry(json!({"role": "user", "content": text})),
        }
        self
    }

    pub fn finish(&mut self, text: &str) -> &mut Self {
        match self.program {
            "opencode" => self.row("assistant", json!({"type": "text", "text": text})),
            "copilot" => self.event("assistant.message", json!({"content": text})),
            "gemini" => self.line(json!({"type": "gemini", "content": text})),
            _ => self.entry(
                json!({"role": "assistant", "content": [{"text": text}], "stopReason": "stop"}),
            ),
        }
        self
    }

    pub fn run(&mut self, command: &str, output: &str, exit: i32) -> &mut Self {
        let name = if self.program == "gemini" { "run_shell_command" } else { "bash" };
        self.tool(name, json!({"command": command}), output, exit)
    }

    /// In the worktree too.
    pub fn write(&mut self, path: &str, content: &str) -> &mut Self {
        self.world.write(path, content);
        match self.program {
            "opencode" => self.tool("write", json!({"filePath": path, "content": content}), "", 0),
            "copilot" => self.tool("create", json!({"path": path, "file_text": content}), "", 0),
            "gemini" => {
                self.tool("write_file", json!({"file_path": path, "content": content}), "", 0)
            }
            _ => self.tool("write", json!({"path": path, "content": content}), "", 0),
        }
    }

    fn tool(&mut self, name: &str, input: Value, output: &str, exit: i32) -> &mut Self {
        match self.program {
            "opencode" => {
                let state = json!({"status": "completed", "input": input, "output": output, "metadata": {"exit": exit}});
                self.row("assistant", json!({"type": "tool", "tool": name, "state": state}));
            }
            "copilot" => {
                self.event(
                    "tool.execution_start",
                    json!({"toolCallId": "c", "toolName": name, "arguments": input}),
                );
                let content = format!("{output}\n<shellId: 0 completed with exit code {exit}>");
                self.event(
                    "tool.execution_complete",
                    json!({"toolCallId": "c", "success": true, "result": {"content": content}}),
                );
            }
            "gemini" => {
                let response = json!({"output": format!("Output: {output}\nExit Code: {exit}")});
                let call = json!({"id": "c", "name": name, "args": input, "status": "success",
                    "result": [{"functionResponse": {"response": response}}]});
                self.line(json!({"type": "gemini", "toolCalls": [call]}));
            }
            _ => {
                self.entry(json!({"role": "assistant", "content": [{"id": "c", "name": name, "arguments": input}]}));
                let text = if exit == 0 {
                    output.to_owned()
                } else {
                    format!("{output}\n\nCommand exited with code {exit}")
                };
                self.entry(json!({"role": "toolResult", "toolCallId": "c", "isError": exit != 0, "content": text}));
            }
        }
        self
    }
}
