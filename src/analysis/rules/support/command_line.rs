//! The shell commands on the lines of CI jobs, task runners and hooks.

use regex::regex;

use super::{Role, Side};
use crate::{
    analysis::{intent::Intent, record::scope::Scope},
    domain::checks::report::Subject,
    formats::shell::Script,
};

pub fn holds_commands(side: &Side) -> bool {
    let named = regex!(
        r"^\.(?:github/(?:workflows|actions)|circleci|buildkite|husky|githooks|ci)/|^ci/|(?:^|/)(?:\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|bitbucket-pipelines\.yml|Jenkinsfile|Makefile|[jJ]ustfile|Taskfile\.ya?ml|package\.json|tox\.ini|\.pre-commit-config\.yaml|lefthook\.yml|\.dawnwatch\.toml)$"
    );
    side.role != Role::Foreign && named.is_match(&side.path)
}

/// Without the JSON or YAML key in front of it.
fn script(line: &str) -> Script {
    let keyed = regex!(r#"^\s*"[^"]+":\s*"(.*)",?\s*$|^[-\s]*(?:\w+\s*[:=]\s+)?@?(.*)"#);
    let command = keyed.captures(line).and_then(|found| found.get(1).or(found.get(2)));
    Script::parse_in(&command.map_or(line, |command| command.as_str()).replace("\\\"", "\""), "/")
}

pub fn only_prints(line: &str) -> bool {
    let prints =
        |argv: &[String]| argv.first().is_some_and(|name| name == "echo" || name == "printf");
    regex!("echo|printf").is_match(line)
        && script(line).commands.iter().all(|step| prints(&step.argv))
}

/// What each run of the tests on this line takes in.
pub fn test_runs(line: &str) -> Vec<Scope> {
    let scope = |argv: &[String]| match Intent::of(argv) {
        Intent::Check(check) if check.subject == Subject::Tests => {
            Some(Scope::of_invocation("/", &check))
        }
        _ => None,
    };
    script(line).commands.iter().filter_map(|step| scope(&step.argv)).collect()
}
