//! Programs that start another.

use super::tool::{Flags, Launcher, Role::*};

const fn launcher(commands: &'static [&'static str], flags: &'static [Flags]) -> Launcher {
    Launcher { commands, flags, operands: 0 }
}

pub const LAUNCHERS: &[Launcher] = &[
    launcher(&["time", "nohup", "exec", "stdbuf", "caffeinate", "rtk", "rtk proxy"], &[]),
    launcher(&["env", "cross-env", "sudo", "nice", "xvfb-run"], &[(Value, "-u -n -s")]),
    launcher(&["command"], &[(Idle, "-v -V")]),
    Launcher {
        commands: &["timeout", "gtimeout"],
        flags: &[(Value, "-k -s --signal")],
        operands: 1,
    },
    Launcher {
        commands: &[
            "docker run",
            "docker exec",
            "docker compose run",
            "docker compose exec",
            "docker-compose run",
            "docker-compose exec",
            "podman run",
            "podman exec",
        ],
        flags: &[(
            Value,
            "-f --file -p -e --env --env-file -v --volume -w --workdir -u --user --name --network \
             --platform --profile --entrypoint --mount",
        )],
        operands: 1,
    },
    launcher(
        &["npx", "bunx", "pnpx", "bun x", "npm x", "npm exec", "pnpm dlx", "yarn dlx", "c8", "nyc"],
        &[(Value, "-p --package"), (Package, "-w --workspace"), (Folder, "--prefix --cwd")],
    ),
    launcher(&["pnpm exec", "yarn exec"], &[(Package, "-F --filter"), (Folder, "-C --dir --cwd")]),
    launcher(
        &["uv run", "uv tool run", "uvx"],
        &[
            (Value, "--with --with-requirements --from --group --extra -p --python --env-file"),
            (Package, "--package"),
            (Folder, "--directory --project"),
        ],
    ),
    launcher(
        &["poetry run", "pipenv run", "pipx run", "pdm run", "hatch run", "pixi run", "conda run"],
        &[(Value, "-n --name -e --environment"), (Folder, "-C --directory")],
    ),
    launcher(&["coverage run"], &[(Value, "--source --rcfile --omit --include")]),
    launcher(&["bundle exec", "composer exec", "fvm", "xcrun"], &[(Value, "--sdk")]),
    launcher(&["python"], &[(Code, "-c"), (Value, "-W -X")]),
    launcher(
        &["node", "tsx"],
        &[(Code, "-e -p --eval"), (Value, "-r --require --import --loader")],
    ),
    launcher(&["php"], &[(Code, "-r"), (Idle, "-l"), (Value, "-d")]),
    launcher(&["bash", "sh", "zsh"], &[(Code, "-c -lc"), (Idle, "-n"), (Value, "-o")]),
    launcher(
        &["pwsh", "powershell"],
        &[(Statements, "-c -Command"), (Value, "-ExecutionPolicy"), (Folder, "-WorkingDirectory")],
    ),
];
