//! A line on the terminal that shows that a command is still at work.

use std::{
    io::{self, IsTerminal, Write},
    sync::{Mutex, PoisonError},
    thread,
    time::Duration,
};

const ERASE_LINE: &str = "\r\x1b[K";

#[derive(PartialEq, Eq)]
enum Line {
    Due,
    Shown,
    Over,
}

static LINE: Mutex<Line> = Mutex::new(Line::Over);

/// It appears after a second, and goes as soon as anything else is printed.
pub fn begin(doing: &'static str) {
    if !io::stderr().is_terminal() {
        return;
    }
    *LINE.lock().unwrap_or_else(PoisonError::into_inner) = Line::Due;
    thread::spawn(move || {
        for seconds in 1_u32.. {
            thread::sleep(Duration::from_secs(1));
            let mut line = LINE.lock().unwrap_or_else(PoisonError::into_inner);
            if *line == Line::Over {
                return;
            }
            *line = Line::Shown;
            let _ = write!(io::stderr(), "{ERASE_LINE}{doing}... {seconds} s");
        }
    });
}

pub fn end() {
    let mut line = LINE.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::replace(&mut *line, Line::Over) == Line::Shown {
        let _ = write!(io::stderr(), "{ERASE_LINE}");
    }
}
