//! Screenshots, taken by a headless Chromium that is found on `PATH`.

use std::{fs, path::PathBuf, time::Duration};

use super::{
    command::{Cancel, Job},
    platform,
};
use crate::domain::text::one_line;

const NAMES: [&str; 5] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const TIME_LIMIT: Duration = Duration::from_mins(1);
/// Most of these keep the browser from calling home.
const OPTIONS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --hide-scrollbars \
    --window-size=1280,800 --virtual-time-budget=5000 --user-data-dir=profile";

pub fn find() -> Option<PathBuf> {
    NAMES.iter().find_map(|name| which::which_global(name).ok().filter(|path| path.is_absolute()))
}

/// For a run with a new profile in the present folder.
pub fn options() -> Vec<&'static str> {
    // Chromium refuses to start as root with its sandbox.
    OPTIONS.split(' ').chain(platform::is_root().then_some("--no-sandbox")).collect()
}

/// The page as a PNG.
pub fn screenshot(url: &str, cancel: &Cancel) -> Result<Vec<u8>, String> {
    let program = find().ok_or("no `chromium` or `google-chrome` is on PATH")?;
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let quoted = |word| shlex::try_quote(word).map_err(|error| error.to_string());
    let program = program.to_string_lossy();
    let command = &format!(
        "{} {} --screenshot=page.png {}",
        quoted(&program)?,
        options().join(" "),
        quoted(url)?
    );
    let job = Job { command, folder: folder.path(), variables: &[], time_limit: TIME_LIMIT };
    let run = job.run(cancel).map_err(|error| error.to_string())?;
    fs::read(folder.path().join("page.png")).map_err(|_| {
        format!(
            "{program} took none; its last line was “{}”",
            one_line(run.output.lines().last().unwrap_or(""), 160)
        )
    })
}
