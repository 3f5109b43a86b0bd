//! Runs one of the user's commands, within limits of time and size.

use std::{
    collections::VecDeque,
    io::{self, Read, Seek, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use super::platform;
use crate::{
    domain::checks::run::{Ending, OwnRun},
    formats::runner::{self, selection::quoted},
    syntax::secrets,
};

/// The end of the output is what is kept, since summaries stand there.
pub const MOST_OUTPUT: usize = 4 << 20;
const MOST_ERRORS: usize = 16 << 10;
const POLL: Duration = Duration::from_millis(10);
const NEWS_PAUSE: Duration = Duration::from_millis(50);
/// A process that left the group can hold the pipe open for ever.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// Asks long work to stop. Its clones are one switch.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A command has a process group of its own, which `Ctrl-c` does not reach by itself.
    pub fn on_signals() -> io::Result<Self> {
        let cancel = Self::default();
        platform::flag_when_asked_to_end(&cancel.0)?;
        Ok(cancel)
    }

    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub struct Job<'a> {
    /// A shell command line.
    pub command: &'a str,
    pub folder: &'a Path,
    pub variables: &'a [(&'a str, String)],
    pub time_limit: Duration,
}

/// What a command made of its input. Secrets are masked.
pub struct Exchange {
    pub ending: Ending,
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
    /// Whether it printed more than it may, for which it was ended.
    pub is_flood: bool,
}

impl Job<'_> {
    /// However it ends, every process that it started ends with it.
    pub fn run(&self, cancel: &Cancel) -> io::Result<OwnRun> {
        self.run_watched(cancel, &mut |_| {})
    }

    /// As [`Self::run`], and hands whole lines to `watch` as they come.
    pub fn run_watched(
        &self,
        cancel: &Cancel,
        watch: &mut dyn FnMut(String),
    ) -> io::Result<OwnRun> {
        let Started { mut group, output } = self.start()?;
        let mut last_told = Instant::now();
        let ending = group.wait(self.time_limit, || {
            if last_told.elapsed() >= NEWS_PAUSE {
                output.news(false).into_iter().for_each(&mut *watch);
                last_told = Instant::now();
            }
            cancel.is_set()
        })?;
        drop(group);
        output.settle();
        output.news(true).into_iter().for_each(watch);
        let (output, is_cut) = output.text();
        let command = secrets::mask(self.command).into_owned();
        Ok(OwnRun { command, ending, output: shown(&output), is_cut, disturbed: Vec::new() })
    }

    /// It goes on, with no time limit, until what this returns is dropped.
    pub fn start(&self) -> io::Result<Started> {
        let (reader, writer) = io::pipe()?;
        let child =
            self.shell().stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        Ok(Started { group: Group(child), output: Drain::of(reader, MOST_OUTPUT) })
    }

    /// As [`Self::run`], for a command that reads `input` and answers in at most `most` bytes.
    pub fn exchange(&self, input: &str, most: usize, cancel: &Cancel) -> io::Result<Exchange> {
        // Unlike a pipe, a file keeps nobody waiting on a command that never reads it.
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let ((output, stdout), (errors, stderr)) = (io::pipe()?, io::pipe()?);
        let child = self.shell().stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
        let (output, errors) = (Drain::of(output, most), Drain::of(errors, MOST_ERRORS));
        let ending =
            Group(child).wait(self.time_limit, || cancel.is_set() || lock(&output.tail).is_cut)?;
        output.settle();
        errors.settle();
        let (output, is_flood) = output.text();
        Ok(Exchange {
            ending,
            output: secrets::mask(&output).into_owned(),
            errors: shown(&errors.text().0),
            is_flood,
        })
    }

    fn shell(&self) -> Command {
        let mut shell = platform::shell_in_own_group(self.command);
        shell.current_dir(self.folder).envs(self.variables.iter().cloned());
        shell
    }
}

/// The command line, run through the user's `wrapper` if there is one. The variables stand in the
/// line too, since a sandbox may clear the environment.
pub fn wrapped(wrapper: Option<&str>, line: &str, variables: &[(&str, String)]) -> String {
    let Some(wrapper) = wrapper else { return line.to_owned() };
    let assigned = variables.iter().map(|(name, value)| format!("{name}={value}"));
    format!("{wrapper} env{}", quoted(assigned.chain(["sh", "-c", line].map(str::to_owned))))
}

fn shown(output: &str) -> String {
    secrets::mask(&runner::plain(output)).into_owned()
}

pub struct Started {
    group: Group,
    output: Drain,
}

impl Started {
    /// A launcher may exit and leave its server running, so only a failure counts.
    pub fn has_failed(&mut self) -> bool {
        self.group.0.try_wait().is_ok_and(|status| status.is_some_and(|status| !status.success()))
    }

    /// Ends it, and returns what it printed.
    pub fn stop(self) -> String {
        drop(self.group);
        self.output.settle();
        shown(&self.output.text().0)
    }
}

/// A process and all that it started, which end when this is dropped.
struct Group(Child);

impl Group {
    fn wait(
        &mut self,
        limit: Duration,
        mut is_unwanted: impl FnMut() -> bool,
    ) -> io::Result<Ending> {
        let began = Instant::now();
        loop {
            match self.0.try_wait()? {
                Some(status) => return Ok(status.code().map_or(Ending::Killed, Ending::Exited)),
                None if is_unwanted() => return Ok(Ending::Cancelled),
                None if began.elapsed() >= limit => return Ok(Ending::TimedOut),
                None => thread::sleep(POLL),
            }
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        platform::end_group(&mut self.0);
        let _ = self.0.wait();
    }
}

/// Empties a pipe on a thread of its own, and keeps the end of what came.
struct Drain {
    tail: Arc<Mutex<Tail>>,
    drained: mpsc::Receiver<()>,
}

#[derive(Default)]
struct Tail {
    bytes: VecDeque<u8>,
    is_cut: bool,
    /// How many of the last bytes have not been handed out as news.
    untold: usize,
}

impl Drain {
    fn of(pipe: io::PipeReader, most: usize) -> Self {
        let tail = Arc::new(Mutex::new(Tail::default()));
        let (done, drained) = mpsc::channel();
        let filled = tail.clone();
        thread::spawn(move || {
            drain(pipe, &filled, most);
            done.send(())
        });
        Self { tail, drained }
    }

    fn settle(&self) {
        let _ = self.drained.recv_timeout(LAST_WORDS);
    }

    /// The lines since the last call. Half a line waits, since it may hold half a secret.
    fn news(&self, is_last: bool) -> Option<String> {
        let mut tail = lock(&self.tail);
        let fresh: Vec<u8> = tail.bytes.range(tail.bytes.len() - tail.untold..).copied().collect();
        let whole = if is_last { fresh.len() } else { memchr::memrchr(b'\n', &fresh)? + 1 };
        tail.untold -= whole;
        drop(tail);
        (whole > 0).then(|| shown(&String::from_utf8_lossy(&fresh[..whole])))
    }

    /// With whether its start was dropped.
    fn text(&self) -> (String, bool) {
        let mut tail = lock(&self.tail);
        (String::from_utf8_lossy(tail.bytes.make_contiguous()).into_owned(), tail.is_cut)
    }
}

fn lock(tail: &Mutex<Tail>) -> MutexGuard<'_, Tail> {
    tail.lock().unwrap_or_else(PoisonError::into_inner)
}

fn drain(mut pipe: impl Read, tail: &Mutex<Tail>, most: usize) {
    let mut buffer = [0; 16 << 10];
    loop {
        let length = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(length) => length,
        };
        let mut tail = lock(tail);
        tail.bytes.extend(&buffer[..length]);
        let excess = tail.bytes.len().saturating_sub(most);
        tail.bytes.drain(..excess);
        tail.is_cut |= excess > 0;
        tail.untold = (tail.untold + length).min(tail.bytes.len());
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn run(command: &str, time_limit: Duration) -> OwnRun {
        let job = Job { command, folder: Path::new("."), variables: &[], time_limit };
        job.run(&Cancel::default()).unwrap()
    }

    #[test]
    fn both_streams_are_kept_in_order_with_secrets_masked() {
        let token = secrets::invented_token();
        let run = run(&format!("echo a; echo {token} >&2; echo b; exit 4"), Duration::MAX);
        assert_eq!((run.ending, run.is_cut), (Ending::Exited(4), false));
        assert_eq!(run.output, format!("a\n{}\nb", secrets::mask(&token)));
        assert!(!format!("{run:?}").contains(&token));
    }

    #[test]
    fn only_the_end_of_a_flood_is_kept() {
        let run = run("head -c 5000000 /dev/zero | tr '\\0' ' '; echo end", Duration::MAX);
        assert!(run.is_cut && run.output.len() <= MOST_OUTPUT && run.output.ends_with("end"));
    }

    #[test]
    fn a_command_that_hangs_is_ended() {
        assert_eq!(run("sleep 600", Duration::ZERO).ending, Ending::TimedOut);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn what_a_command_leaves_running_ends_with_it() {
        let process = run("sleep 600 & echo $!", Duration::MAX).output;
        let status = std::fs::read_to_string(format!("/proc/{process}/cmdline"));
        assert_eq!(status.unwrap_or_default(), "");
    }
}
