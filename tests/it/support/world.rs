//! A home folder with one git repository in it, and the binary run there.

use std::{
    ffi::OsString,
    fs::{self, OpenOptions},
    io::{Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

/// When commits are made, unless a test says otherwise.
pub const EVENING: &str = "2026-03-01T18:00:00Z";

pub const REQUIREMENTS: &str = "- F1 A customer can refund part of an order.\n\
    - F2 Each payout is appended to the ledger.\n\
    - F3 Receipts are emailed.\n\
    - F4 Prices are shown in euros.\n";

pub struct World {
    _folder: TempDir,
    pub home: PathBuf,
    pub repo: PathBuf,
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl World {
    /// With a repository that has no commits.
    pub fn unborn() -> Self {
        Self::initialised("")
    }

    pub fn initialised(options: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let world = Self { _folder: folder, repo: home.join("my_shop"), home };
        fs::create_dir(&world.repo).unwrap();
        world.git(&format!("init -q -b main {options}"));
        world.git("config user.name dev");
        world.git("config user.email dev@example.com");
        world
    }

    /// With these files committed on `main`, and `branch` checked out.
    pub fn on_branch(branch: &str, files: &[(&str, &str)]) -> Self {
        let world = Self::unborn();
        world.write("README.md", "# Shop\n");
        files.iter().for_each(|(path, text)| world.write(path, text));
        world.commit("Start");
        world.git(&format!("checkout -q -B {branch}"));
        world
    }

    /// On a branch that is named after a spec, with one hunk that it accounts for and one that it
    /// does not.
    pub fn with_spec() -> Self {
        let world = Self::on_branch("refunds", &[("specs/refunds/requirements.md", REQUIREMENTS)]);
        world.write("src/refund.py", "def refund_part(order, customer):\n    return order.part\n");
        world.write("src/theme.py", "def dark_theme(palette):\n    return palette.invert(hue)\n");
        world
    }

    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        vec![
            ("PATH", std::env::var_os("PATH").unwrap_or_default()),
            ("HOME", self.home.clone().into()),
            ("CLAUDE_CONFIG_DIR", self.home.join("claude").into()),
            ("CODEX_HOME", self.home.join("codex").into()),
            ("DAWNWATCH_STATE_DIR", self.home.join("state").into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("TERM", "xterm-256color".into()),
            ("TZ", "UTC".into()),
        ]
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables()).current_dir(&self.repo).stdin(Stdio::null());
        command
    }

    pub fn git(&self, line: &str) -> String {
        self.git_at(EVENING, line)
    }

    pub fn git_at(&self, time: &str, line: &str) -> String {
        let mut git = self.command("git");
        git.args(shlex::split(line).unwrap())
            .envs([("GIT_AUTHOR_DATE", time), ("GIT_COMMITTER_DATE", time)]);
        let output = git.output().unwrap();
        assert!(output.status.success(), "git {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Returns the new commit.
    pub fn commit(&self, message: &str) -> String {
        self.commit_at(EVENING, message)
    }

    pub fn commit_at(&self, time: &str, message: &str) -> String {
        self.git("add -A");
        self.git_at(time, &format!("commit -q --allow-empty -m '{message}'"));
        self.git("rev-parse HEAD")
    }

    /// A relative path is in the repository.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::write(self.prepared(path.as_ref()), content).unwrap();
    }

    pub fn append(&self, path: impl AsRef<Path>, text: &str) {
        let file = OpenOptions::new().create(true).append(true).open(self.prepared(path.as_ref()));
        file.unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn prepared(&self, path: &Path) -> PathBuf {
        let path = self.repo.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn dawnwatch(&self, line: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_dawnwatch"));
        command.args(shlex::split(line).unwrap());
        command
    }

    /// A linked worktree beside the main one, on a new branch of that name.
    pub fn worktree(&self, name: &str) -> PathBuf {
        self.git(&format!("worktree add -q -b {name} ../{name} main"));
        self.home.join(name)
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, input: &str) -> Outcome {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        stdin.rewind().unwrap();
        let output = self.dawnwatch(line).stdin(stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self, line: &str) -> Value {
        let outcome = self.run(&format!("{line} --json"));
        let document: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
        assert_eq!(document["version"], 1);
        document
    }

    /// The rule of each finding, with its state unless it is open.
    pub fn findings(&self, line: &str) -> Vec<String> {
        let describe = |finding: &Value| {
            format!("{} {}", finding["rule"].as_str().unwrap(), finding["state"].as_str().unwrap())
                .replace(" open", "")
        };
        let mut found: Vec<_> =
            self.json(line)["findings"].as_array().unwrap().iter().map(describe).collect();
        found.sort();
        found
    }
}
