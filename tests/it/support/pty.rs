//! A program in a pseudo-terminal, and the screen that it draws.

use std::{
    io::{Read, Write},
    num::NonZeroU16,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::world::World;

/// Only a bound on a hang: nothing here is a test of speed.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Pty {
    pub child: Box<dyn Child + Send + Sync>,
    pub parser: vt100::Parser,
    /// Every byte so far, with what the screen does not show.
    pub received: Vec<u8>,
    /// What it says when it is asked for its background, as `rrrr/gggg/bbbb`.
    pub background: Option<&'static str>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    _master: Box<dyn MasterPty + Send>,
}

impl Pty {
    pub fn dawnwatch(world: &World, arguments: &[&str]) -> Self {
        Self::spawn(world, &[&[env!("CARGO_BIN_EXE_dawnwatch")], arguments].concat())
    }

    pub fn spawn(world: &World, argv: &[&str]) -> Self {
        Self::sized(world, argv, (30, 100))
    }

    pub fn sized(world: &World, argv: &[&str], (rows, cols): (u16, u16)) -> Self {
        let pair =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::from_argv(argv.iter().map(Into::into).collect());
        command.env_clear();
        command.cwd(&world.repo);
        world.variables().into_iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (send, output) = mpsc::channel();
        thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = send.send(buffer[..length].to_vec());
            }
        });
        let parser =
            vt100::Parser::new(NonZeroU16::new(rows).unwrap(), NonZeroU16::new(cols).unwrap(), 0);
        Self {
            child,
            parser,
            received: Vec::new(),
            background: None,
            keyboard: pair.master.take_writer().unwrap(),
            output,
            _master: pair.master,
        }
    }

    /// Answers questions as a terminal does.
    fn take(&mut self, bytes: Vec<u8>) {
        let asks = |question: &str| memchr::memmem::find(&bytes, question.as_bytes()).is_some();
        if let Some(colour) = self.background.filter(|_| asks("\x1b]11;?")) {
            self.press(&format!("\x1b]10;rgb:8080/8080/8080\x1b\\\x1b]11;rgb:{colour}\x1b\\"));
        }
        if asks("\x1b[c") {
            self.press("\x1b[?62c");
        }
        self.parser.process(&bytes);
        self.received.extend(bytes);
    }

    /// Takes in what has been written so far.
    pub fn drain(&mut self) {
        while let Ok(bytes) = self.output.try_recv() {
            self.take(bytes);
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn wait_until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self.parser.screen()) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => {
                    self.take(bytes);
                }
                Err(error) => {
                    panic!("{error}; the screen is:\n{}", self.parser.screen().contents())
                }
            }
        }
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(|screen| screen.contents().contains(text))
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
