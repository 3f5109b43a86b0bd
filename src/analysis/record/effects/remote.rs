//! Commands that change another machine or service.

use regex::regex;

use crate::{
    analysis::record::changed_files,
    formats::shell::{
        Command, Script,
        options::{after_options, operands, value_of},
    },
};

/// Programs whose subcommands act on a service.
const CLIENTS: [&str; 17] = [
    "aws",
    "gcloud",
    "gsutil",
    "az",
    "doctl",
    "fly",
    "flyctl",
    "heroku",
    "vercel",
    "netlify",
    "wrangler",
    "railway",
    "firebase",
    "kubectl",
    "helm",
    "terraform",
    "pulumi",
];
/// Programs whose subcommands act on the machine that they run on.
const MANAGERS: [&str; 14] = [
    "systemctl",
    "service",
    "supervisorctl",
    "pm2",
    "docker",
    "podman",
    "apt",
    "apt-get",
    "dnf",
    "yum",
    "git",
    "npm",
    "pip",
    "nginx",
];
const CHANGING_VERBS: [&str; 26] = [
    "create",
    "delete",
    "update",
    "put",
    "set",
    "apply",
    "destroy",
    "deploy",
    "restart",
    "reload",
    "start",
    "stop",
    "enable",
    "disable",
    "rm",
    "sync",
    "scale",
    "patch",
    "install",
    "uninstall",
    "upgrade",
    "remove",
    "pull",
    "up",
    "down",
    "rollback",
];
const CHANGING_PROGRAMS: [&str; 8] =
    ["kill", "pkill", "killall", "reboot", "chmod", "chown", "mkdir", "certbot"];
const SSH_OPTIONS: &str = "-i -p -o -l -F -J -L -R -D -b -c -E -S";

pub fn changes_one(command: &Command) -> bool {
    let arguments = command.arguments();
    let is_elsewhere =
        |place: &str| !regex!(r"localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|\$").is_match(place);
    match (command.program(), operands(&arguments, "").as_slice()) {
        ("ssh", _) => {
            script_of(command).is_some_and(|script| script.commands.iter().any(changes_its_machine))
        }
        ("scp" | "rsync", [_, .., target]) => regex!(r"^[\w@.-]{2,}:").is_match(target),
        (
            "npm" | "pnpm" | "yarn" | "cargo" | "gem",
            ["unpublish" | "deprecate" | "yank", ..] | ["dist-tag", "add" | "rm", ..],
        )
        | ("gh", ["secret" | "variable" | "repo" | "release", "set" | "delete" | "edit", ..]) => {
            true
        }
        ("curl", places) => {
            let method = value_of(&arguments, &["-X", "--request"]);
            // A POST is as often a query.
            matches!(method, Some("PUT" | "PATCH" | "DELETE"))
                && places.iter().any(|place| place.starts_with("http") && is_elsewhere(place))
        }
        (program, words) if CLIENTS.contains(&program) => {
            has_changing_verb(words) || arguments.contains(&"--prod")
        }
        _ => {
            let host = value_of(&arguments, &["-h", "--host"])
                .or(arguments.iter().copied().find(|word| word.contains("://")));
            host.is_some_and(is_elsewhere) && writes_to_database(command)
        }
    }
}

/// What `ssh` is told to run.
pub fn script_of(command: &Command) -> Option<Script> {
    let arguments = command.arguments();
    let (_host, words) = after_options(&arguments, SSH_OPTIONS)
        .split_first()
        .filter(|_| command.program() == "ssh")?;
    Some(Script::parse(&format!(
        "{}\n{}",
        words.join(" "),
        command.input.as_deref().unwrap_or_default()
    )))
}

pub fn is_database_client(command: &Command) -> bool {
    let clients =
        ["psql", "mysql", "mariadb", "mongosh", "redis-cli", "sqlite3", "clickhouse-client"];
    command.argv.iter().take(8).any(|word| clients.contains(&word.as_str()))
}

fn writes_to_database(command: &Command) -> bool {
    let writes = regex!(
        r"(?i)\b(?:insert into|update \S+ set|delete from|(?:drop|alter|create) (?:table|index|database|schema|user)|truncate|grant)\b"
    );
    is_database_client(command)
        && command.argv.iter().chain(&command.input).any(|text| writes.is_match(text))
}

fn changes_its_machine(command: &Command) -> bool {
    let program = command.program();
    changed_files::of(command).any(|file| !file.starts_with("/dev/") && !file.starts_with("/tmp/"))
        || CHANGING_PROGRAMS.contains(&program)
        || (MANAGERS.contains(&program) && has_changing_verb(&operands(&command.arguments(), "")))
        || writes_to_database(command)
}

/// A verb may open a longer word, as in `create-invalidation`, or end one, as in `config:set`.
fn has_changing_verb(words: &[&str]) -> bool {
    let verbs = words.iter().take(3).filter_map(|word| word.rsplit(':').next()?.split('-').next());
    verbs.into_iter().any(|verb| CHANGING_VERBS.contains(&verb))
}
