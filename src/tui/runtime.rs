//! The loop between the terminal, the workers and the [`App`].

use std::{io, sync::mpsc, thread, time::Duration};

use crossterm::event::EventStream;
use futures_util::StreamExt;
use jiff::Timestamp;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::{
    App, Effect, Message, Setup,
    checking::Checking,
    screens::checks::ChecksNews,
    terminal::{self, Terminal},
};
use crate::{
    domain::{
        error::{Error, Result},
        journal::Via,
    },
    render::highlight::{Chunk, Highlighter},
    review::{excerpt, live::Live, night::Night, repo::RepoReview},
    system::platform,
    workflows::{
        decide,
        grade::{Grader, watch::Background},
        quiz, verify,
    },
};

pub fn run(repos: Vec<RepoReview>, setup: Setup, grader: Option<Grader>) -> Result<()> {
    let states: Vec<_> = repos.iter().map(|repo| repo.start().state.clone()).collect();
    let mut app = App::new(setup, Night::of(&repos));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(1).build();
    // Dropping the runtime waits for the journal's last write.
    let result = runtime.and_then(|runtime| runtime.block_on(serve(&mut app, repos, grader)));
    for effect in app.parting_effects() {
        if let Some(Message::Recorded(recorded)) = work(effect, Timestamp::now()) {
            recorded?;
        }
    }
    // The mark is a convenience, and not worth an error on the way out.
    states.iter().for_each(|state| drop(state.mark_looked(Timestamp::now())));
    result.map_err(|error| {
        Error::unavailable(
            format!("cannot use the terminal: {error}"),
            "`dawnwatch status` needs none",
        )
    })
}

/// Carries out an effect that needs no terminal.
pub fn work(effect: Effect, now: Timestamp) -> Option<Message> {
    match effect {
        Effect::Record(snapshot, deed) => {
            Some(Message::Recorded(decide::record(&snapshot, deed, Via::Dashboard, now)))
        }
        Effect::SetQuiz(snapshot) => {
            Some(Message::QuizSet(snapshot.clone(), quiz::next(&snapshot)))
        }
        Effect::ReadSpan(snapshot, interval) => {
            let read = interval.read(&snapshot).map(Into::into);
            Some(Message::SpanRead(interval, read))
        }
        Effect::ReadTranscript(step) => {
            Some(excerpt::around(&step).map_or_else(Message::Failed, Message::Excerpt))
        }
        Effect::PlanChecks(snapshot) => {
            Some(Message::Checks(ChecksNews::Planned(snapshot.clone(), verify::plan(&snapshot))))
        }
        Effect::RunChecks(..)
        | Effect::Edit(..)
        | Effect::Copy(_)
        | Effect::Suspend
        | Effect::Quit => None,
    }
}

async fn serve(app: &mut App, repos: Vec<RepoReview>, grader: Option<Grader>) -> io::Result<()> {
    let (post, mut mailbox) = unbounded_channel();
    let for_nights = post.clone();
    let live = Live::start(repos, move |night| drop(for_nights.send(Message::Night(night))));
    // A verdict arrives by way of the journal, so only a failure needs a message.
    let _grading = grader.map(|grader| {
        let post = post.clone();
        Background::start(grader, move |graded| {
            if let Err(error) = graded {
                let _ = post.send(Message::Failed(error));
            }
        })
    });
    let mut _checking = None;
    let highlighter = spawn_highlighter(post.clone());
    let mut asked_to_end = std::pin::pin!(platform::asked_to_end()?);
    let mut terminal = Terminal::take_over()?;
    let mut input = EventStream::new();
    loop {
        app.update(Message::Tick(Timestamp::now()));
        terminal.draw(|frame| {
            let wanted = app.draw(frame.area(), frame.buffer_mut());
            if !wanted.is_empty() {
                let _ = highlighter.send(wanted);
            }
        })?;
        let mut next = tokio::select! {
            event = input.next() => match event {
                Some(event) => Some(Message::Input(event?)),
                None => return Ok(()),
            },
            message = mailbox.recv() => message,
            () = tokio::time::sleep(until_next_minute()) => None,
            () = &mut asked_to_end => return Ok(()),
        };
        // All the workers' news goes into one frame. Each key gets its own, so it acts on what was seen.
        while let Some(message) = next.take().or_else(|| mailbox.try_recv().ok()) {
            if matches!(message, Message::Recorded(_) | Message::Checks(ChecksNews::Ended(_))) {
                live.poke();
            }
            for effect in app.update(message) {
                match effect {
                    Effect::Quit => return Ok(()),
                    Effect::Copy(text) => terminal.copy(&text)?,
                    Effect::RunChecks(snapshot, plan, cancel) => {
                        let post = post.clone();
                        let tell = move |news| drop(post.send(Message::Checks(news)));
                        _checking = Some(Checking::start(&snapshot, plan, cancel, tell));
                    }
                    Effect::Suspend => terminal.lend(platform::suspend)??,
                    Effect::Edit(file, line) => {
                        // While the stream lives, its thread takes keys that are meant for the editor.
                        drop(input);
                        let edited = terminal.lend(|| terminal::edit(&file, line))?;
                        // The old stream leaves a wake-up behind, which would swallow the next key.
                        crossterm::event::poll(Duration::ZERO)?;
                        input = EventStream::new();
                        next = edited.err().map(Message::Failed);
                    }
                    slow => {
                        let post = post.clone();
                        tokio::task::spawn_blocking(move || {
                            work(slow, Timestamp::now()).map(|message| post.send(message).is_ok())
                        });
                    }
                }
            }
        }
    }
}

/// Works on the latest request only: an older one is for lines that have scrolled away.
fn spawn_highlighter(post: UnboundedSender<Message>) -> mpsc::Sender<Vec<Chunk>> {
    let (request, requests) = mpsc::channel::<Vec<Chunk>>();
    thread::spawn(move || {
        let mut highlighter = None;
        while let Ok(first) = requests.recv() {
            let highlighter = highlighter.get_or_insert_with(Highlighter::default);
            let chunks = requests.try_iter().last().unwrap_or(first);
            let looks: Vec<_> = chunks
                .iter()
                .map(|chunk| Message::Highlighted(chunk.id, highlighter.look(chunk)))
                .collect();
            looks.into_iter().for_each(|message| drop(post.send(message)));
        }
    });
    request
}

/// The clock in the corner is all that changes by itself.
fn until_next_minute() -> Duration {
    Duration::from_secs(60 - Timestamp::now().as_second().rem_euclid(60).unsigned_abs())
}
