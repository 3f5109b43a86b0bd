//! The project's test commands, rewritten so that their runner names every test.

use regex::{Regex, regex};
use serde_json::Value;

use crate::{
    analysis::{checks::Read, intent::Intent},
    domain::{checks::report::Subject, path::resolve},
    formats::{
        runner::{
            selection::{Rewrite, Selection, quoted},
            tools,
        },
        shell::Script,
    },
};

/// How many of a package's scripts may call each other.
const DEPTH: u8 = 4;

pub struct Suite(Vec<Vec<Step>>);

/// One of the commands that `&&` joins.
enum Step {
    Plain(String),
    Runner(String, Rewrite),
    /// What a package manager would run.
    Script(Vec<Step>),
}

impl Suite {
    /// `read` gives the files of the variant that is to be tested.
    pub fn of(commands: &[String], read: Read) -> Self {
        Self(commands.iter().map(|command| steps(command, "", read, DEPTH)).collect())
    }

    /// Whether its runners go on after a failure, and name all that they run.
    pub fn is_rewritten(&self) -> bool {
        self.0.iter().all(|steps| runners(steps) == 1)
    }

    /// A shell command line for each command.
    pub fn lines(&self, only: Option<&Selection>) -> Vec<String> {
        // One runner would fail on the names of another's tests.
        let only = only.filter(|_| self.0.len() == 1 && self.is_rewritten());
        self.0.iter().map(|steps| line(steps, only)).collect()
    }
}

fn runners(steps: &[Step]) -> usize {
    let count = |step: &Step| match step {
        Step::Plain(_) => 0,
        Step::Runner(..) => 1,
        Step::Script(steps) => runners(steps),
    };
    steps.iter().map(count).sum()
}

fn line(steps: &[Step], only: Option<&Selection>) -> String {
    let text = |step: &Step| match step {
        Step::Plain(text) => text.clone(),
        Step::Runner(text, rewrite) => rewrite(text, only),
        Step::Script(steps) => {
            format!("(export PATH=\"$PWD/node_modules/.bin:$PATH\"; {})", line(steps, only))
        }
    };
    if steps.is_empty() {
        "true".to_owned()
    } else {
        steps.iter().map(text).collect::<Vec<_>>().join(" && ")
    }
}

/// Leaves out what installs, which would change the user's dependencies, and what only lints or
/// checks types, which would fail on a variant that the tests can still judge.
fn steps(command: &str, folder: &str, read: Read, depth: u8) -> Vec<Step> {
    let pieces: Vec<_> = command.split("&&").map(str::trim).collect();
    let Some(words) = pieces.iter().map(|piece| simple_command(piece)).collect::<Option<Vec<_>>>()
    else {
        return vec![Step::Plain(format!("({command}\n)"))];
    };
    let installs =
        regex!(r"(?:^|[ /])(?:pip3?|uv|poetry|npm|pnpm|yarn|bun) (?:install|sync|ci)(?: |$)");
    let (mut steps, mut folder) = (Vec::new(), folder.to_owned());
    for (piece, argv) in pieces.into_iter().zip(words) {
        if let [program, to] = &argv[..]
            && program == "cd"
        {
            folder = resolve(&folder, to);
        }
        let script = || Some(Step::Script(scripts(&argv, &folder, read, depth.checked_sub(1)?)?));
        let plain = || Step::Plain(piece.to_owned());
        match Intent::of(&argv) {
            _ if installs.is_match(&argv.join(" ")) => {}
            Intent::Check(check) if check.subject == Subject::Lint => {}
            // Before the tests, `tsc` may write what they run.
            Intent::Check(check)
                if check.subject == Subject::Types
                    && (runners(&steps) > 0 || piece.contains("--noEmit")) => {}
            Intent::Check(check) if check.subject == Subject::Tests && check.tool.is_some() => {
                let tool = tools::all().find(|tool| Some(tool.name) == check.tool.as_deref());
                let rewrite = tool
                    .and_then(|tool| tool.rewrite)
                    .filter(|rewrite| rewrite(piece, None) != piece);
                steps.push(
                    rewrite.map_or_else(plain, |rewrite| Step::Runner(piece.to_owned(), rewrite)),
                );
            }
            _ => steps.push(script().unwrap_or_else(plain)),
        }
    }
    steps
}

/// Its words, if a flag that is added at its end reaches its program.
fn simple_command(text: &str) -> Option<Vec<String>> {
    let typed =
        shlex::split(text).filter(|_| !text.contains(['\n', '#', ';', '|', '&', '>', '`']))?;
    let commands = Script::parse(text).commands;
    let argv = commands.first().map(|command| command.argv.clone()).unwrap_or_default();
    let is_inner =
        typed.iter().any(|word| regex!(r"(?:^|/)(?:ba|z|da)?sh$").is_match(word)) && typed != argv;
    (commands.len() <= 1 && !is_inner && (text.contains('$') || typed.ends_with(&argv)))
        .then_some(argv)
}

/// The scripts of `package.json` that these words run, each with those before and after it.
fn scripts(argv: &[String], folder: &str, read: Read, depth: u8) -> Option<Vec<Step>> {
    let words: Vec<_> = argv.iter().map(String::as_str).collect();
    let (["npm" | "pnpm" | "yarn" | "bun", "run" | "run-script", name, rest @ ..]
    | ["npm" | "pnpm" | "yarn", name, rest @ ..]) = &words[..]
    else {
        return None;
    };
    let handed_on = match rest {
        ["--", rest @ ..] => rest,
        [] | ["-s" | "--silent"] => &[],
        _ if words[0] == "npm" => return None,
        rest => rest,
    };
    let package: Value = serde_json::from_str(&read(&resolve(folder, "package.json"))?).ok()?;
    let scripts = package["scripts"].as_object()?;
    let script = |name: &str| scripts.get(name)?.as_str().map(str::to_owned);
    // pnpm takes a pattern for a name.
    let lines: Vec<_> = match name.strip_prefix('/').and_then(|name| name.strip_suffix('/')) {
        Some(pattern) => {
            let pattern = Regex::new(pattern).ok()?;
            let names = scripts.keys().filter(|name| pattern.is_match(name));
            names.map(|name| format!("pnpm run{}", quoted([name]))).collect()
        }
        None => {
            let own = script(name)? + &quoted(handed_on);
            [script(&format!("pre{name}")), Some(own), script(&format!("post{name}"))]
                .into_iter()
                .flatten()
                .collect()
        }
    };
    // Only the package manager sets its variables, and finds Plug'n'Play's packages.
    let needs_manager =
        lines.iter().any(|line| line.contains("npm_")) || read(".pnp.cjs").is_some();
    (!needs_manager)
        .then(|| lines.iter().flat_map(|line| steps(line, folder, read, depth)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(command: &str, scripts: &str, only: Option<&Selection>) -> String {
        let read = |path: &str| {
            path.ends_with("package.json").then(|| format!(r#"{{"scripts": {{{scripts}}}}}"#))
        };
        let line = Suite::of(&[command.to_owned()], &read).lines(only).concat();
        line.replace("export PATH=\"$PWD/node_modules/.bin:$PATH\"; ", "")
    }

    #[test]
    fn each_runner_is_asked_for_names_and_for_a_selection() {
        let set = |name: &str| [name.to_owned()].into();
        let only =
            Selection { titles: set("adds"), files: set("a.test.js"), other_files: set("b c.py") };
        let commands = [
            "FAST=1 uv run pytest -x tests",
            "python3 -m unittest discover",
            "cargo test -q --workspace -- --skip slow",
            "go test ./...",
            "npx jest --verbose",
            "vitest run --reporter dot",
            "node --test --test-reporter=dot test",
            "make check",
            "pytest | tee log",
            "sh -c 'pytest'",
            "pytest && cargo test",
        ];
        insta::assert_snapshot!(
            commands.map(|command| rewritten(command, "", Some(&only))).join("\n")
        );
    }

    #[test]
    fn a_packages_scripts_are_followed_to_their_runner() {
        let scripts = r#""pretest": "node make.js", "test": "npm run lint && npm run unit -- a && tsc",
            "unit": "vitest run", "lint": "eslint .", "loop": "npm run loop""#;
        assert_eq!(
            rewritten("npm ci && cd web && npm test", scripts, None),
            "cd web && (node make.js && (vitest run a --reporter=verbose --bail=0))"
        );
        assert_eq!(rewritten("npm run loop", scripts, None), "((((npm run loop))))");
    }
}
