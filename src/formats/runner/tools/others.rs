//! Tools whose output has no reader, or is that of the runner that they start.

use crate::{
    domain::{
        checks::report::Subject::{Build, Lint, Tests, Types},
        path::Ecosystem::{Elixir, JavaScript, Jvm, Other, Php, PowerShell, Python, Swift},
    },
    formats::runner::tool::{Role::*, Tool},
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["tox", "tox run", "tox r"],
        flags: &[(Idle, "-l -a --listenvs --notest list config"), (Value, "-e -c")],
        ..Tool::new("tox", Tests, Python)
    },
    Tool {
        commands: &["pylint"],
        flags: &[(Value, "--rcfile -d --disable -e --enable")],
        ..Tool::new("pylint", Lint, Python)
    },
    Tool {
        commands: &["ava"],
        flags: &[(Filter, "-m --match")],
        ..Tool::new("ava", Tests, JavaScript)
    },
    Tool {
        commands: &["cypress run"],
        flags: &[(Path, "-s --spec"), (Value, "-b --browser --config --env")],
        operands: Value,
        ..Tool::new("cypress", Tests, JavaScript)
    },
    Tool {
        commands: &["ng test"],
        implies: &[Types],
        flags: &[(Path, "--include"), (Value, "--browsers -c --configuration")],
        operands: Package,
        ..Tool::new("ng test", Tests, JavaScript)
    },
    Tool {
        commands: &["ng build", "nest build"],
        implies: &[Types],
        flags: &[(Value, "-c --configuration")],
        operands: Package,
        ..Tool::new("ng build", Build, JavaScript)
    },
    Tool {
        commands: &["astro build", "nuxt build", "nuxi build"],
        operands: Value,
        ..Tool::new("astro build", Build, JavaScript)
    },
    Tool {
        commands: &["svelte-check", "astro check", "nuxt typecheck", "nuxi typecheck"],
        operands: Value,
        ..Tool::new("svelte-check", Types, JavaScript)
    },
    Tool {
        commands: &["javac"],
        implies: &[Types],
        flags: &[(Value, "-d -cp -classpath --release")],
        failure_lines: &["{#} error", "{#} errors"],
        ..Tool::new("javac", Build, Jvm)
    },
    Tool {
        commands: &["swiftlint", "swiftlint lint"],
        flags: &[(Idle, "rules version"), (Value, "--config --reporter")],
        ..Tool::new("swiftlint", Lint, Swift)
    },
    Tool { commands: &["mix credo"], ..Tool::new("credo", Lint, Elixir) },
    Tool {
        commands: &["mix dialyzer"],
        flags: &[(Idle, "--plt")],
        operands: Value,
        ..Tool::new("dialyzer", Types, Elixir)
    },
    Tool {
        commands: &["phpstan", "phpstan analyse", "phpstan analyze", "psalm"],
        flags: &[(Value, "-c --configuration -l --level --memory-limit --error-format")],
        failure_lines: &[" [ERROR] Found {#} error{}"],
        ..Tool::new("phpstan", Types, Php)
    },
    Tool {
        commands: &["Invoke-ScriptAnalyzer"],
        flags: &[(Path, "-Path"), (Value, "-Settings -Severity -ExcludeRule")],
        ..Tool::new("PSScriptAnalyzer", Lint, PowerShell)
    },
    Tool {
        commands: &["zig test", "zig build test"],
        implies: &[Build, Types],
        flags: &[(Filter, "--test-filter"), (Value, "--summary")],
        ..Tool::new("zig test", Tests, Other)
    },
    Tool {
        commands: &["zig build"],
        implies: &[Types],
        operands: Value,
        ..Tool::new("zig build", Build, Other)
    },
    Tool {
        commands: &["shellcheck"],
        flags: &[(Value, "-s --shell -e --exclude -S --severity -f --format")],
        failure_lines: &["In {} line {#}:"],
        ..Tool::new("shellcheck", Lint, Other)
    },
];
