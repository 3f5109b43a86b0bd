//! Everything that differs between operating systems.

use std::{
    fs::{DirBuilder, Metadata},
    io,
    path::Path,
    process::{Child, Command, Stdio},
    sync::{Arc, atomic::AtomicBool},
};

/// Creates a folder, and those above it, that only this user can open.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Makes a new file's name as durable as its content.
pub fn sync_dir(path: &Path) -> io::Result<()> {
    if cfg!(unix) { std::fs::File::open(path)?.sync_all() } else { Ok(()) }
}

/// Makes a write beyond `ulimit -f` an error like any other, where it would end the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        static HANDLED: std::sync::Once = std::sync::Once::new();
        let signal = signal_hook::consts::SIGXFSZ;
        HANDLED.call_once(|| drop(signal_hook::flag::register(signal, Arc::default())));
    }
}

/// Whether the file's owner may run it. `None` where files have no such mark.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn is_executable(metadata: &Metadata) -> Option<bool> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0);
    #[cfg(not(unix))]
    None
}

/// Replaces this process with `command`, and returns only if that fails.
pub fn hand_over_to(command: &mut Command) -> io::Error {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

/// Stops the process as `Ctrl-z` does, and returns when it is continued.
pub fn suspend() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
    Ok(())
}

/// Completes when the process is asked to end, or loses its terminal. It listens from the moment
/// of the call.
#[cfg(unix)]
pub fn asked_to_end() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut quit = signal(SignalKind::quit())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
            _ = interrupt.recv() => {}
            _ = quit.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn asked_to_end() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// Sets `flag` when the process is asked to end, in place of ending it.
pub fn flag_when_asked_to_end(flag: &Arc<AtomicBool>) -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, flag.clone())?;
    (signal_hook::consts::TERM_SIGNALS.iter())
        .try_for_each(|signal| signal_hook::flag::register(*signal, flag.clone()).map(drop))
}

/// A command line for the system's shell, which [`end_group`] can end with all that it started.
pub fn shell_in_own_group(line: &str) -> Command {
    let (shell, flag) = if cfg!(unix) { ("sh", "-c") } else { ("cmd", "/C") };
    let mut command = Command::new(shell);
    command.args([flag, line]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

/// Starts it apart from this process's group, so that it outlives us.
pub fn start_apart(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.spawn()
}

/// As [`start_apart`], with no streams, and does not wait for it.
pub fn detach(command: &mut Command) -> io::Result<()> {
    start_apart(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())).map(drop)
}

/// Fails only where there is nothing left to end, so it reports nothing.
pub fn end_group(leader: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }
    let _ = leader.kill();
}

pub fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}

/// Where the system has no links that anyone may make, this fails.
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(not(unix))]
    Err(io::Error::other(format!("cannot link {} to {}", link.display(), target.display())))
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    path.metadata().map(drop)
}

/// Tells a file from another that has taken its name, where the system can.
pub fn identity(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(not(unix))]
    return u64::from(metadata.is_file());
}

/// The file that is this process's terminal, wherever its output goes.
pub const TERMINAL: &str = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };

/// On macOS a process may watch a twelfth as many paths as it may open files, which is 21 unless
/// raised, and a watch on a folder costs nothing more for all that is below it.
pub const MOST_WATCHES: Option<usize> = if cfg!(target_os = "macos") { Some(16) } else { None };
