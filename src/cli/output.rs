//! Standard output, standard error and the exit status.

use std::{
    io::{self, BufWriter, IsTerminal, Write},
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
};

use serde::Serialize;

use super::progress;
use crate::{
    domain::{
        error::{Error, ErrorKind, Result},
        findings::verdict::Verdict,
    },
    render::style::{
        ascii,
        printable::{self, Printable},
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Clear = 0,
    Block = 1,
    Usage = 2,
    Undecided = 3,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Clear => Self::Clear,
            Verdict::Block => Self::Block,
            Verdict::Undecided => Self::Undecided,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Whether anyone is still reading. A closed pipe is no failure, and leaves the status as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Present,
    Gone,
}

static IS_ASCII: AtomicBool = AtomicBool::new(false);

/// For all text from now on. JSON and files are left as they are.
pub fn keep_to_ascii() {
    IS_ASCII.store(true, Ordering::Relaxed);
}

fn shown(text: &str) -> String {
    let harmless = Printable::new(text);
    if IS_ASCII.load(Ordering::Relaxed) {
        ascii::of(harmless.as_str())
    } else {
        harmless.to_string()
    }
}

pub fn lines(lines: impl IntoIterator<Item = String>) -> Result<Reader> {
    write(|out| lines.into_iter().try_for_each(|line| writeln!(out, "{}", shown(&line))))
}

/// One document on one line.
pub fn json(document: &impl Serialize) -> Result<Reader> {
    write(|out| writeln!(out, "{}", printable::json(&serde_json::to_string(document)?)))
}

/// Exactly as they are for a program, and made harmless for a terminal.
pub fn bytes(bytes: &[u8]) -> Result<Reader> {
    if io::stdout().is_terminal() {
        return lines(String::from_utf8_lossy(bytes).lines().map(str::to_owned));
    }
    write(|out| out.write_all(bytes))
}

/// Control sequences, which go to whichever stream is a terminal and never into a pipe.
pub fn to_terminal(escapes: &str) {
    if io::stdout().is_terminal() {
        let _ = write(|out| out.write_all(escapes.as_bytes()));
    } else if io::stderr().is_terminal() {
        let _ = io::stderr().write_all(escapes.as_bytes());
    }
}

/// A line of progress, which nothing depends on.
pub fn aside(line: &str) {
    progress::end();
    let _ = writeln!(io::stderr(), "{}", shown(line));
}

fn write(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Reader> {
    progress::end();
    let mut out = BufWriter::new(io::stdout().lock());
    match content(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(Reader::Present),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(error) => Err(Error::unavailable(
            format!("cannot write the output: {error}"),
            "send it somewhere else",
        )),
    }
}

pub fn failure(error: &Error) -> Status {
    progress::end();
    let (message, next_step) = (shown(&error.message), shown(&error.next_step));
    // If standard error is closed too, the status is all that is left to say it with.
    let _ = writeln!(io::stderr(), "error: {message}\n next: {next_step}");
    match error.kind {
        ErrorKind::Usage => Status::Usage,
        ErrorKind::Unavailable | ErrorKind::Busy => Status::Undecided,
    }
}

/// Asks on standard error, and takes anything but a yes for a no.
pub fn is_agreed(question: &str) -> bool {
    aside(&format!("{question} [y/N]"));
    let mut reply = String::new();
    io::stdin().read_line(&mut reply).is_ok() && reply.trim().to_lowercase().starts_with('y')
}
