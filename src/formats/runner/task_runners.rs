//! Programs that run a project's tasks by name.

use super::{
    tool::{Role::*, TaskRunner},
    tools::{gradle, maven},
};
use crate::domain::{
    checks::report::Subject::Tests,
    path::Ecosystem::{JavaScript, Php, Python},
};

pub const TASK_RUNNERS: &[TaskRunner] = &[
    TaskRunner {
        flags: &[(Package, "-w --workspace"), (Folder, "--prefix -C"), (Value, "--loglevel")],
        tasks: &[("t", &[Tests]), ("ci", &[])],
        failure_lines: &["npm error Lifecycle script `{}` failed with error:"],
        ..TaskRunner::new(&["npm"], Some(JavaScript))
    },
    TaskRunner {
        flags: &[
            (Package, "-F --filter workspace"),
            (Folder, "-C --dir --cwd"),
            (Code, "-e --eval eval"),
            (Suite, "--config"),
            (Value, "--env-file --reporter"),
        ],
        tasks: &[("t", &[Tests])],
        failure_lines: &["error: script \"{}\" exited with code {#}"],
        ..TaskRunner::new(&["pnpm", "yarn", "bun", "deno", "lerna"], Some(JavaScript))
    },
    TaskRunner {
        flags: &[
            (Idle, "--dry --graph"),
            (Package, "-F --filter"),
            (Part, "--affected"),
            (Folder, "--cwd"),
            (Value, "--concurrency --output-logs --log-order --ui"),
        ],
        chains_tasks: true,
        ..TaskRunner::new(&["turbo"], Some(JavaScript))
    },
    TaskRunner {
        flags: &[
            (Package, "-p --projects"),
            (Part, "affected"),
            (Value, "--base --head --parallel -c --configuration --exclude"),
        ],
        ..TaskRunner::new(&["nx"], Some(JavaScript))
    },
    TaskRunner {
        flags: &[(Idle, "-n --just-print"), (Folder, "-C --directory"), (Value, "-f --file -j")],
        chains_tasks: true,
        has_default: true,
        failure_lines: &["make: *** [{}] Error {#}", "make[{#}]: *** [{}] Error {#}"],
        ..TaskRunner::new(&["make", "gmake"], None)
    },
    TaskRunner {
        flags: &[(Folder, "-C --cd --dir"), (Value, "-f --justfile")],
        failure_lines: &[
            "error: Recipe `{}` failed on line {#} with exit code {#}",
            "[{}] ERROR task failed",
        ],
        ..TaskRunner::new(&["just", "mise", "bazel", "bazelisk", "melos"], None)
    },
    TaskRunner { chains_tasks: true, ..TaskRunner::new(&["task", "rake", "mage", "sbt"], None) },
    TaskRunner::new(&["composer"], Some(Php)),
    TaskRunner::new(&["nox", "poe"], Some(Python)),
    maven::TASK_RUNNER,
    gradle::TASK_RUNNER,
];
