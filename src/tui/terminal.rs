//! Takes over the terminal, and gives it back on every way out.

use std::{
    env,
    io::{self, Stdout, stdout},
    panic,
    path::Path,
    process::{self, Command},
    sync::Once,
};

use crossterm::{
    clipboard::CopyToClipboard,
    cursor,
    event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste},
    execute,
    style::Print,
    terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen},
};
use ratatui::{Frame, backend::CrosstermBackend};

use crate::{
    domain::error::{Error, Result},
    render::alert::{self, Dialect},
    review::overview::alerts::Alert,
};

/// Clicks and the wheel only. crossterm's own command also reports every movement.
const REPORT_CLICKS: &str = "\x1b[?1000h\x1b[?1006h";
const SAVE_TITLE: &str = "\x1b[22;2t";
const RESTORE_TITLE: &str = "\x1b[23;2t";
/// Ended by ST, since the usual BEL could be taken for an alert.
const OWN_TITLE: &str = "\x1b]2;dawnwatch\x1b\\";
/// The exit status for "could not decide".
const UNDECIDED: i32 = 3;

pub struct Terminal {
    screen: ratatui::Terminal<CrosstermBackend<Stdout>>,
    /// Whether the window's title shows an alert.
    shows_alert: bool,
}

impl Terminal {
    pub fn take_over() -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            // With a worker dead, the screen would go on showing old data as current.
            panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
                process::exit(UNDECIDED);
            }));
        });
        let taken = Self {
            screen: ratatui::Terminal::new(CrosstermBackend::new(stdout()))?,
            shows_alert: false,
        };
        enter()?;
        Ok(taken)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.screen.draw(draw).map(drop)
    }

    /// Hands the terminal back for as long as `work` takes.
    pub fn release_during<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        restore();
        let result = work();
        enter()?;
        // The screen is blank now, so nothing of the last frame may be taken as still there.
        self.screen.swap_buffers();
        Ok(result)
    }

    pub fn alert(&mut self, alert: &Alert) -> io::Result<()> {
        self.shows_alert = true;
        execute!(stdout(), Print(alert::escapes(alert, Dialect::of(|name| env::var(name).ok()))))
    }

    /// The person is here.
    pub fn clear_alert(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.shows_alert) {
            execute!(stdout(), Print(OWN_TITLE))?;
        }
        Ok(())
    }

    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(stdout(), CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
        // Otherwise ratatui tries to show the cursor too, and panics if the terminal has gone.
        let _ = self.screen.show_cursor();
    }
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(
        stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableBracketedPaste,
        Print(REPORT_CLICKS),
        Print(SAVE_TITLE),
        Print(OWN_TITLE)
    )
}

/// Each step is tried whatever became of the last, since the terminal may be half gone.
fn restore() {
    let _ = execute!(
        stdout(),
        Print(RESTORE_TITLE),
        DisableMouseCapture,
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

/// Runs the person's editor, and waits for it.
pub fn edit(file: &Path, line: u32) -> Result<()> {
    let setting = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| env::var(name).ok().filter(|value| !value.trim().is_empty()));
    let words = setting.as_deref().and_then(shlex::split).unwrap_or_default();
    let (program, options) = words
        .split_first()
        .ok_or_else(|| Error::usage("no editor is set", "set $EDITOR and start again"))?;
    let place = format!("{}:{line}", file.display());
    let mut command = Command::new(program);
    command.args(options);
    match Path::new(program).file_stem().and_then(|name| name.to_str()) {
        Some("code" | "codium" | "cursor") => command.arg("--goto").arg(place),
        Some("hx" | "subl" | "zed") => command.arg(place),
        _ => command.arg(format!("+{line}")).arg(file),
    };
    command
        .status()
        .map(drop)
        .map_err(|error| Error::usage(format!("cannot run {program}: {error}"), "check $EDITOR"))
}
