//! The signal note on disk.

use std::path::Path;

use jiff::Timestamp;

use crate::{
    domain::{
        error::{Error, Result},
        reviews::grade::Signal,
    },
    formats::harness::signal::{self, Note},
    syntax::secrets,
    system::files::{self, Stamp},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pause {
    pub signal: Signal,
    pub written: Timestamp,
}

/// `None` if there is no note, or it is not a pause.
pub fn read(path: &Path) -> Result<Option<Pause>> {
    let (stamp, text) = match Stamp::of(path).and_then(|at| Ok((at, files::read_text(path)?))) {
        Ok(found) => found,
        Err(error) if files::is_absent(&error) => return Ok(None),
        Err(error) => {
            let Error { message, next_step, .. } = Error::unreadable(path, &error);
            return Err(Error::unavailable(message, next_step));
        }
    };
    match signal::parse(&secrets::mask(&text)) {
        Note::NoPause => Ok(None),
        Note::Pause(signal) => Ok(Some(Pause { signal, written: stamp.modified() })),
        Note::Incomplete(missing) => Err(Error::unavailable(
            format!("{}: the pause note has no `{}`", path.display(), missing.join("` and no `")),
            "write all four, as in: target=F3, since=91c0de2, spec=specs/export, status=paused",
        )),
    }
}
