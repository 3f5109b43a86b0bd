//! Follows a file of JSON lines from where the last look ended.

use std::{
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::files::{self, Stamp};

pub const LONGEST_LINE: u64 = 32 << 20;
/// How many of the last bytes read are kept, to notice that a file was replaced.
const REMEMBERED: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    None,
    Grew,
    /// What was read before is no longer there. Nothing was read this time.
    Rewritten,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tail {
    pub offset: u64,
    lines_ended: u32,
    last_bytes: Vec<u8>,
    stamp: Option<Stamp>,
    /// The number of a last line that is still being written.
    pub unfinished: Option<u32>,
}

impl Tail {
    /// Hands over each new line with its number; `None` stands for one that is too long to read.
    pub fn poll(&mut self, path: &Path, take: impl FnMut(u32, Option<&str>)) -> io::Result<Growth> {
        let stamp = Stamp::of(path)?;
        if self.stamp == Some(stamp) {
            return Ok(Growth::None);
        }
        // An edit in the middle can leave the end as it was.
        let was_edited = self.offset > 0 && self.stamp.is_some_and(|last| !stamp.may_extend(last));
        let Some(rest) = self.open_at_offset(path)?.filter(|_| !was_edited) else {
            return Ok(Growth::Rewritten);
        };
        self.read(rest, take)?;
        self.stamp = Some(stamp);
        Ok(Growth::Grew)
    }

    /// As [`Self::poll`], from what follows the last line that was read.
    pub fn read(
        &mut self,
        rest: impl Read,
        mut take: impl FnMut(u32, Option<&str>),
    ) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(1 << 16, rest);
        let mut line = Vec::new();
        self.unfinished = None;
        loop {
            line.clear();
            let mut length = (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut line)?;
            let number = self.lines_ended + 1;
            if length == 0 {
                break;
            } else if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
                length += reader.skip_until(b'\n')?;
                line = b"\n".to_vec();
                take(number, None);
            } else {
                // Checking is much faster than the lossy conversion, and nearly always enough.
                let text = str::from_utf8(&line)
                    .map_or_else(|_| String::from_utf8_lossy(&line), Into::into);
                let text = text.trim_start_matches('\u{feff}').trim();
                if !line.ends_with(b"\n")
                    && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err()
                {
                    self.unfinished = Some(number).filter(|_| !text.is_empty());
                    break;
                }
                if !text.is_empty() {
                    take(number, Some(text));
                }
            }
            self.offset += length as u64;
            self.lines_ended += u32::from(line.ends_with(b"\n"));
            self.last_bytes.clear();
            self.last_bytes.extend(&line[line.len().saturating_sub(REMEMBERED)..]);
        }
        Ok(())
    }

    /// Of all that has been read, as the file has it now.
    pub fn checksum(&self, path: &Path) -> io::Result<u64> {
        let mut read = BufReader::with_capacity(1 << 16, files::open(path)?.take(self.offset));
        let mut sum = xxhash_rust::xxh3::Xxh3::new();
        while let chunk @ [_, ..] = read.fill_buf()? {
            sum.update(chunk);
            let length = chunk.len();
            read.consume(length);
        }
        Ok(sum.digest())
    }

    /// For one whose [`Self::checksum`] still holds, whatever has happened to the file since.
    #[must_use]
    pub fn unstamped(self) -> Self {
        Self { stamp: None, ..self }
    }

    /// `None` if the file no longer holds what was read last.
    fn open_at_offset(&self, path: &Path) -> io::Result<Option<Box<dyn Read>>> {
        if files::is_compressed(path) {
            return (self.offset == 0).then(|| files::open_unpacked(path)).transpose();
        }
        let (mut file, mut found) = (files::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(self.offset - self.last_bytes.len() as u64))?;
        (&file).take(self.last_bytes.len() as u64).read_to_end(&mut found)?;
        Ok((found == self.last_bytes).then(|| Box::new(file) as _))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn poll(tail: &mut Tail, path: &Path, lines: &mut Vec<String>) -> Growth {
        tail.poll(path, |number, line| lines.push(format!("{number}:{}", line.unwrap()))).unwrap()
    }

    #[test]
    fn a_file_cut_at_any_byte_reads_like_the_whole() {
        let text = "\u{feff}{\"a\":\"é\"}\r\n\n{\"b\":2}\nnot json\n{\"c\":3}".as_bytes();
        let file = tempfile::NamedTempFile::new().unwrap();
        for cut in 0..text.len() {
            let (mut tail, mut lines) = (Tail::default(), Vec::new());
            for part in [&text[..cut], text] {
                fs::write(&file, part).unwrap();
                poll(&mut tail, file.path(), &mut lines);
            }
            assert_eq!(
                lines,
                ["1:{\"a\":\"é\"}", "3:{\"b\":2}", "4:not json", "5:{\"c\":3}"],
                "{cut}"
            );
        }
    }

    #[test]
    fn a_truncated_or_replaced_file_is_noticed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for replacement in ["", "{\"other\":1}\n{}\n"] {
            let (mut tail, mut lines) = (Tail::default(), Vec::new());
            fs::write(&file, "{\"a\":1}\n").unwrap();
            assert_eq!(poll(&mut tail, file.path(), &mut lines), Growth::Grew);
            assert_eq!(poll(&mut tail, file.path(), &mut lines), Growth::None);
            fs::write(&file, replacement).unwrap();
            assert_eq!(poll(&mut tail, file.path(), &mut lines), Growth::Rewritten);
        }
    }
}
