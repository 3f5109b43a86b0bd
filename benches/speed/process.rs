//! What a process costs, as Linux tells it.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::support::{pty::Pty, world::World};

/// The unit of the times in `/proc/PID/stat`.
const TICK: Duration = Duration::from_millis(10);

pub fn is_installed(program: &str) -> bool {
    which::which(program).is_ok()
}

pub fn screen(world: &World, argv: &[&str]) -> Pty {
    Pty::sized(world, argv, (48, 160))
}

pub fn silently(world: &World, line: &str) {
    let words = shlex::split(line).unwrap();
    assert!(
        world
            .command(&words[0])
            .args(&words[1..])
            .stdout(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
}

/// With that of the children that it has waited for.
pub fn cpu_time(pty: &Pty) -> Duration {
    let stat =
        fs::read_to_string(format!("/proc/{}/stat", pty.child.process_id().unwrap())).unwrap();
    let fields = stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(4);
    TICK * fields.map(|ticks| ticks.parse::<u32>().unwrap()).sum::<u32>()
}

/// Waits until it has all but stopped working.
pub fn settle(pty: &mut Pty) {
    loop {
        let before = cpu_time(pty);
        thread::sleep(Duration::from_secs(1));
        pty.drain();
        if cpu_time(pty) - before < 10 * TICK {
            return;
        }
    }
}

fn peak_of(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kib.parse::<f64>().ok()? / 1024.0)
}

pub fn peak_mib(pty: &Pty) -> f64 {
    peak_of(pty.child.process_id().unwrap()).unwrap()
}

pub fn peak_of_run(command: &mut Command) -> f64 {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak = peak_of(child.id()).unwrap_or(peak);
        thread::sleep(Duration::from_millis(2));
    }
    child.wait().unwrap();
    peak
}
