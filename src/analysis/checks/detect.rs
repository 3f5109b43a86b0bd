//! The usual commands of a project, told from the files at its root.

use regex::regex;
use serde_json::Value;

use super::Read;
use crate::{
    domain::checks::verification::{
        CheckCommand, Step,
        Step::{Build, Lint, Tests, Types},
    },
    formats::{runner::tools, tsconfig},
};

pub struct Project<'a> {
    pub read: Read<'a>,
    /// Whether a file is on disk, ignored or not.
    pub has_tool: &'a dyn Fn(&str) -> bool,
}

/// The file that gave it away, and the commands.
type Found = Option<(&'static str, Vec<(Step, String)>)>;

const TOOLCHAINS: [fn(&Project) -> Found; 6] = [cargo, node, python, go, maven, gradle];

/// Every toolchain adds its own. A Makefile, which often wraps them, fills only what is left.
pub fn commands(project: &Project) -> Vec<CheckCommand> {
    let listed = |(file, found): (&str, Vec<_>)| {
        let source = format!("detected from {file}");
        found.into_iter().map(move |(phase, command)| CheckCommand {
            phase,
            command,
            source: source.clone(),
        })
    };
    let mut all: Vec<_> =
        TOOLCHAINS.iter().filter_map(|detect| detect(project)).flat_map(listed).collect();
    let is_open = |wrapper: &CheckCommand| all.iter().all(|known| known.phase != wrapper.phase);
    let rest: Vec<_> = make(project).into_iter().flat_map(listed).filter(is_open).collect();
    all.extend(rest);
    all
}

impl Project<'_> {
    fn has(&self, file: &str) -> bool {
        (self.read)(file).is_some()
    }

    fn first<'f>(&self, files: &[&'f str]) -> Option<&'f str> {
        files.iter().copied().find(|file| self.has(file))
    }

    fn says(&self, file: &str, text: &str) -> bool {
        (self.read)(file).is_some_and(|content| content.contains(text))
    }
}

fn fixed(commands: &[(Step, &str)]) -> Vec<(Step, String)> {
    commands.iter().map(|(phase, line)| (*phase, (*line).to_owned())).collect()
}

fn cargo(project: &Project) -> Found {
    let commands = [
        (Build, "cargo build --workspace --all-targets"),
        (Lint, "cargo clippy --workspace --all-targets"),
        // Else one failing binary would hide the others.
        (Tests, "cargo test --workspace --no-fail-fast"),
    ];
    Some((project.first(&["Cargo.toml"])?, fixed(&commands)))
}

fn node(project: &Project) -> Found {
    let package: Value = serde_json::from_str(&(project.read)("package.json")?).unwrap_or_default();
    let locks = [
        ("pnpm-lock.yaml", "pnpm"),
        ("bun.lock", "bun"),
        ("bun.lockb", "bun"),
        ("yarn.lock", "yarn"),
    ];
    let locked = locks.into_iter().find(|(file, _)| project.has(file)).map(|(_, manager)| manager);
    let declared = package["packageManager"].as_str().and_then(|name| name.split('@').next());
    let declared = declared.filter(|name| locks.iter().any(|(_, manager)| manager == name));
    let manager = locked.or(declared).unwrap_or("npm");
    let script = |names: &[&str]| {
        let is_real = |name: &&&str| {
            package["scripts"][**name]
                .as_str()
                .is_some_and(|line| !line.contains("no test specified"))
        };
        names.iter().find(is_real).map(|name| format!("{manager} run {name}"))
    };
    let tsc = || {
        let is_installed = ["dependencies", "devDependencies"]
            .iter()
            .any(|list| !package[list]["typescript"].is_null());
        let launcher = match manager {
            "npm" => "npx --no-install",
            "pnpm" => "pnpm exec",
            "bun" => "bun run",
            _ => "yarn run",
        };
        let is_solution = tsconfig::is_hollow("tsconfig.json", project.read)
            && project.says("tsconfig.json", "references");
        let option = if is_solution { "--build" } else { "--noEmit" };
        (is_installed && project.has("tsconfig.json")).then(|| format!("{launcher} tsc {option}"))
    };
    // Unasked, some runners name no passing test.
    let naming =
        package["scripts"]["test"].as_str().and_then(|line| match line.split(' ').next()? {
            _ if line.contains(['&', '|', ';']) || line.contains("--reporter") => None,
            program => tools::all().find(|tool| tool.name == program)?.naming_flag,
        });
    let naming = naming.map_or(String::new(), |option| {
        format!(" {}{option}", if manager == "npm" { "-- " } else { "" })
    });
    let commands = [
        (Build, script(&["build"])),
        (
            Types,
            script(&["typecheck", "type-check", "check-types", "check:types", "types", "tsc"])
                .or_else(tsc),
        ),
        (Lint, script(&["lint"])),
        (
            Tests,
            script(&["test"])
                .map(|line| line + &naming)
                .or_else(|| (manager == "bun").then(|| "bun test".to_owned())),
        ),
    ];
    Some((
        "package.json",
        commands.into_iter().filter_map(|(phase, line)| Some((phase, line?))).collect(),
    ))
}

fn python(project: &Project) -> Found {
    let markers = [
        "pyproject.toml",
        "pytest.ini",
        "setup.cfg",
        "setup.py",
        "tox.ini",
        "conftest.py",
        "requirements.txt",
    ];
    let marker = project.first(&markers)?;
    let launcher = match () {
        () if project.has("uv.lock") => "uv run ",
        () if project.has("poetry.lock") => "poetry run ",
        () if (project.has_tool)(".venv/bin/python") => ".venv/bin/",
        () if (project.has_tool)("venv/bin/python") => "venv/bin/",
        () => "",
    };
    let uses = |tool: &str, files: &[&str]| {
        project.first(files).is_some()
            || project.says("pyproject.toml", &format!("[tool.{tool}"))
            || ["setup.cfg", "tox.ini"].iter().any(|file| project.says(file, &format!("[{tool}]")))
    };
    // mypy refuses to run with no files, and a `.` would take the place of those in its config.
    let lists_files = ["pyproject.toml", "mypy.ini", ".mypy.ini", "setup.cfg"]
        .iter()
        .filter_map(|file| (project.read)(file))
        .any(|text| {
            regex!(r"(?m)^\[(?:tool\.)?mypy\]\s*\n(?:(?:[^\[\n].*)?\n)*?(?:files|packages) *=")
                .is_match(&text)
        });
    let tools = [
        (
            Types,
            uses("mypy", &["mypy.ini", ".mypy.ini"]),
            if lists_files { "mypy" } else { "mypy ." },
        ),
        (Types, uses("pyright", &["pyrightconfig.json"]), "pyright"),
        (Lint, uses("ruff", &["ruff.toml", ".ruff.toml"]), "ruff check --no-fix ."),
        (Lint, uses("flake8", &[".flake8"]), "flake8"),
        (Tests, true, if launcher.is_empty() { "python3 -m pytest" } else { "python -m pytest" }),
    ];
    let used = tools.into_iter().filter(|(_, is_used, _)| *is_used);
    Some((marker, used.map(|(phase, _, line)| (phase, format!("{launcher}{line}"))).collect()))
}

fn go(project: &Project) -> Found {
    let has_config =
        project.first(&[".golangci.yml", ".golangci.yaml", ".golangci.toml"]).is_some();
    let commands = [
        // Without `-o`, a module with one program would get a binary in its root.
        (Build, "go build -o /dev/null ./..."),
        (Lint, if has_config { "golangci-lint run" } else { "go vet ./..." }),
        (Tests, "go test -v ./..."),
    ];
    Some((project.first(&["go.mod"])?, fixed(&commands)))
}

fn maven(project: &Project) -> Found {
    let program = if project.has("mvnw") { "./mvnw" } else { "mvn" };
    let commands = vec![
        (Build, format!("{program} -B compile")),
        (Tests, format!("{program} -B --fail-at-end test")),
    ];
    Some((project.first(&["pom.xml"])?, commands))
}

fn gradle(project: &Project) -> Found {
    let marker = project.first(&[
        "build.gradle.kts",
        "build.gradle",
        "settings.gradle.kts",
        "settings.gradle",
    ])?;
    let program = if project.has("gradlew") { "./gradlew" } else { "gradle" };
    let task = |task| format!("{program} --console=plain {task}");
    Some((marker, vec![(Build, task("assemble")), (Tests, task("--continue test"))]))
}

fn make(project: &Project) -> Found {
    let file = project.first(&["GNUmakefile", "makefile", "Makefile"])?;
    let text = (project.read)(file)?;
    let rules = regex!(r"(?m)^([\w][\w .-]*):(?:[^=]|$)").captures_iter(&text);
    let targets: Vec<String> =
        rules.flat_map(|rule| rule[1].split(' ').map(str::to_owned).collect::<Vec<_>>()).collect();
    let usual: [(Step, &[&str]); 4] = [
        (Build, &["build", "all"]),
        (Types, &["typecheck", "type-check", "types"]),
        (Lint, &["lint"]),
        (Tests, &["test", "tests", "check"]),
    ];
    let command = |(phase, names): (Step, &[&str])| {
        Some((
            phase,
            format!(
                "make {}",
                names.iter().find(|name| targets.iter().any(|target| target == *name))?
            ),
        ))
    };
    Some((file, usual.into_iter().filter_map(command).collect()))
}
