//! Plays the script's events as an agent and its harness would: into files, commits and transcripts.

use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use git2::{
    IndexAddOption, Repository, RepositoryInitOptions, Signature, Time, WorktreeAddOptions,
};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    project,
    script::{Event, Step, Tree},
};
use crate::system::transcripts;

pub struct Stage {
    folder: PathBuf,
    claude_dir: PathBuf,
    records: usize,
}

impl Stage {
    pub fn create(folder: &Path, claude_dir: &Path, time: Timestamp) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let stage =
            Self { folder: folder.canonicalize()?, claude_dir: claude_dir.to_owned(), records: 0 };
        for (path, text) in project::BASE {
            write(&stage.repository().join(path), text, time)?;
        }
        stage.create_repository(time).map_err(io::Error::other)?;
        Ok(stage)
    }

    fn create_repository(&self, time: Timestamp) -> Result<(), git2::Error> {
        let repo = Repository::init_opts(
            self.repository(),
            RepositoryInitOptions::new().initial_head("main").external_template(false),
        )?;
        repo.config()?.set_str("user.name", "demo")?;
        repo.config()?.set_str("user.email", "demo@example.com")?;
        commit(&repo, "Take orders and payments", time)?;
        let base = repo.head()?.peel_to_commit()?;
        for tree in [Tree::Search, Tree::DocsSync] {
            let branch = repo.branch(tree.branch(), &base, false)?.into_reference();
            repo.worktree(
                tree.branch(),
                &self.root(tree),
                Some(WorktreeAddOptions::new().reference(Some(&branch))),
            )?;
        }
        repo.branch(Tree::Refunds.branch(), &base, false)?;
        repo.set_head(&format!("refs/heads/{}", Tree::Refunds.branch()))
    }

    pub fn repository(&self) -> PathBuf {
        self.root(Tree::Refunds)
    }

    fn root(&self, tree: Tree) -> PathBuf {
        self.folder.join(if tree == Tree::Refunds { "shop-api" } else { tree.branch() })
    }

    pub fn play(&mut self, &Event(tree, ref step): &Event, time: Timestamp) -> io::Result<()> {
        let root = self.root(tree);
        let mut session = Session { stage: self, tree, time };
        match *step {
            Step::Prompt(text) => session.record("user", json!({ "content": text })),
            Step::Say(text) => session.say(text, "tool_use"),
            Step::Finish(text) => session.say(text, "end_turn"),
            Step::Ask(question) => session
                .call("AskUserQuestion", json!({ "questions": [{ "question": question }] }))
                .map(drop),
            Step::Run(command, output) => {
                session.tool("Bash", json!({ "command": command }), output)
            }
            Step::Write(path, text) => {
                write(&root.join(path), text, time)?;
                session.tool(
                    "Write",
                    json!({ "file_path": root.join(path), "content": text }),
                    "File created",
                )
            }
            Step::Edit(path, old, new) => {
                write(
                    &root.join(path),
                    &fs::read_to_string(root.join(path))?.replacen(old, new, 1),
                    time,
                )?;
                session.tool(
                    "Edit",
                    json!({ "file_path": root.join(path), "old_string": old, "new_string": new }),
                    "File updated",
                )
            }
            Step::Commit(message) => {
                Repository::open(&root)
                    .and_then(|repo| commit(&repo, message, time))
                    .map_err(io::Error::other)?;
                session.tool(
                    "Bash",
                    json!({ "command": format!("git commit -qam '{message}'") }),
                    "",
                )
            }
            Step::Checkpoint(name, rows) => {
                let stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ");
                let text = format!(
                    "# Checkpoint: {name}\n**Timestamp**: {stamp}\n**Trigger**: requirement finished\n\n\
                     ## Verification Results\n| Phase | Status | Details |\n|---|---|---|\n{rows}"
                );
                let folder = root.join(".claude/session-state/checkpoints");
                write(
                    &folder.join(time.strftime("checkpoint-%Y%m%d-%H%M%S.md").to_string()),
                    &text,
                    time,
                )?;
                write(&folder.join("latest.md"), &text, time)
            }
            Step::Warn(entry) => append(
                &root.join(".sprints/active/honesty-warnings.log"),
                &format!("{} {entry}", time.strftime("%Y-%m-%dT%H:%M:%SZ")),
            ),
        }
    }
}

/// Writes the records of one agent's transcript.
struct Session<'a> {
    stage: &'a mut Stage,
    tree: Tree,
    time: Timestamp,
}

impl Session<'_> {
    fn record(&mut self, kind: &str, message: Value) -> io::Result<()> {
        self.stage.records += 1;
        let (root, session) = (self.stage.root(self.tree), format!("demo-{}", self.tree.branch()));
        let record = json!({
            "type": kind,
            "uuid": format!("record-{}", self.stage.records),
            "sessionId": session,
            "timestamp": self.time,
            "cwd": root,
            "gitBranch": self.tree.branch(),
            "message": message,
        });
        append(
            &transcripts::claude_project(&self.stage.claude_dir, &root)
                .join(format!("{session}.jsonl")),
            &record.to_string(),
        )
    }

    fn say(&mut self, text: &str, stop_reason: &str) -> io::Result<()> {
        self.record(
            "assistant",
            json!({ "content": [{ "type": "text", "text": text }], "stop_reason": stop_reason }),
        )
    }

    fn call(&mut self, name: &str, input: Value) -> io::Result<String> {
        let id = format!("call-{}", self.stage.records);
        self.record(
            "assistant",
            json!({ "content": [{ "type": "tool_use", "id": id, "name": name, "input": input }] }),
        )?;
        Ok(id)
    }

    fn tool(&mut self, name: &str, input: Value, output: &str) -> io::Result<()> {
        let id = self.call(name, input)?;
        self.record(
            "user",
            json!({ "content": [{ "type": "tool_result", "tool_use_id": id, "content": output }] }),
        )
    }
}

fn commit(repo: &Repository, message: &str, time: Timestamp) -> Result<(), git2::Error> {
    let mut index = repo.index()?;
    index.add_all(["*"], IndexAddOption::DEFAULT, None)?;
    index.write()?;
    let tree = repo.find_tree(index.write_tree()?)?;
    let author = Signature::new("demo", "demo@example.com", &Time::new(time.as_second(), 0))?;
    let parent = repo.head().and_then(|head| head.peel_to_commit()).ok();
    repo.commit(Some("HEAD"), &author, &author, message, &tree, &Vec::from_iter(&parent)).map(drop)
}

fn open(path: &Path, options: &mut OpenOptions) -> io::Result<fs::File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    options.create(true).open(path)
}

fn write(path: &Path, text: &str, time: Timestamp) -> io::Result<()> {
    let mut file = open(path, OpenOptions::new().write(true).truncate(true))?;
    file.write_all(text.as_bytes())?;
    file.set_modified(time.try_into().map_err(io::Error::other)?)
}

fn append(path: &Path, line: &str) -> io::Result<()> {
    open(path, OpenOptions::new().append(true))?.write_all(format!("{line}\n").as_bytes())
}
