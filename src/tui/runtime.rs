//! The loop between the terminal, the workers and the [`App`].

use std::{io, sync::mpsc, thread, time::Duration};

use crossterm::event::EventStream;
use futures_util::StreamExt;
use jiff::Timestamp;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::{
    App, Setup,
    messages::{ChecksUpdate, Effect, MergeUpdate, Message, QuizUpdate},
    terminal::{self, Terminal},
    worker::Worker,
};
use crate::{
    domain::{
        error::{Error, Result},
        journal::entry::Via,
    },
    render::style::highlight::{Chunk, Highlighter},
    review::{
        overview::{alerts::Alert, night::Night, removed::Removed},
        sessions::excerpt,
        snapshot::Snapshot,
        watch::{
            live::{Live, News},
            repo::RepoReview,
        },
    },
    system::{command::Cancel, platform},
    workflows::{
        decide,
        deliver::route::Route,
        gate,
        grade::{Grader, watch::Background},
        notify, prove,
        quiz::{self, Venue},
        verify::{self, Order, Verifier},
    },
};

pub fn run(repos: Vec<RepoReview>, setup: Setup, grader: Option<Grader>) -> Result<()> {
    let states: Vec<_> = repos.iter().map(|repo| repo.start().state.clone()).collect();
    let mut app = App::new(setup, Night::of(&repos));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(1).build();
    // Dropping the runtime waits for the journal's last write.
    let result = runtime.and_then(|runtime| runtime.block_on(serve(&mut app, repos, grader)));
    for effect in app.exit_effects() {
        if let Some(Message::Recorded(recorded)) = work(effect, Timestamp::now(), &drop) {
            recorded?;
        }
    }
    app.seen_removed.iter().for_each(Removed::mark_seen);
    // The mark is a convenience, and not worth an error on the way out.
    states.iter().for_each(|state| drop(state.mark_looked(Timestamp::now())));
    result.map_err(|error| {
        Error::unavailable(
            format!("cannot use the terminal: {error}"),
            "`dawnwatch status` needs none",
        )
    })
}

/// Carries out an effect that needs no terminal. `send` takes its progress.
pub fn work(effect: Effect, now: Timestamp, send: &dyn Fn(Message)) -> Option<Message> {
    Some(match effect {
        Effect::Record(snapshot, action) => {
            Message::Recorded(decide::record(&snapshot, action, Via::Dashboard, now))
        }
        Effect::FindRoute(snapshot) => Route::find(&snapshot)
            .map_or_else(Message::Failed, |route| Message::Routed(snapshot, route)),
        Effect::Deliver(snapshot, sending, cancel) => {
            match sending.send(&snapshot, Via::Dashboard, now) {
                Ok(mut sent) => {
                    send(Message::Recorded(Ok(sent.entries.clone())));
                    let arrival = sent.await_arrival(&cancel);
                    arrival.map_or_else(Message::Failed, |progress| {
                        Message::Sent(sent.outcome(progress), progress)
                    })
                }
                Err(error) => Message::Recorded(Err(error)),
            }
        }
        Effect::Brief(snapshot) => {
            let briefing = quiz::study(&snapshot, |study| Ok(study.briefing()));
            Message::Quiz(snapshot, QuizUpdate::Briefed(briefing))
        }
        Effect::SetQuiz(snapshot, cancel) => {
            let set = quiz::study(&snapshot, |study| study.set(Venue::Dashboard, now, &cancel));
            let set = set.and_then(|set| set.ok_or_else(|| quiz::too_small(&snapshot)));
            Message::Quiz(snapshot, QuizUpdate::Set(set))
        }
        Effect::ReadSpan(snapshot, interval) => {
            let read = interval.read(&snapshot).map(Into::into);
            Message::SpanRead(interval, read)
        }
        Effect::ReadTranscript(step) => {
            excerpt::around(&step).map_or_else(Message::Failed, Message::Excerpt)
        }
        Effect::PlanChecks(snapshot, kind) => {
            Message::Checks(ChecksUpdate::Planned(snapshot.clone(), kind, verify::plan(&snapshot)))
        }
        Effect::Prove(snapshot, plan, cancel) => {
            let order = prove::Order { budget: None, agreed: Some(plan) };
            let progress = &mut |step| send(Message::Checks(ChecksUpdate::Proving(step)));
            Message::Checks(ChecksUpdate::Proved(
                verifier(&snapshot, cancel).prove(&order, progress).map(Into::into),
            ))
        }
        Effect::ProveAutomatically(snapshot, cancel) => Message::Checks(
            ChecksUpdate::ProvedAutomatically(verifier(&snapshot, cancel).prove_automatically()),
        ),
        Effect::RunChecks(snapshot, plan, cancel) => {
            let verifier = verifier(&snapshot, cancel);
            let order = Order { agreed: Some(plan), ..Order::by("dashboard") };
            let progress = &mut |step| send(Message::Checks(ChecksUpdate::Progress(step)));
            let checked = verifier.turn().and_then(|turn| verifier.verify(&turn, &order, progress));
            Message::Checks(ChecksUpdate::Ended(checked.map(|checked| checked.checkpoint.into())))
        }
        Effect::FindReceipt(snapshot) => {
            let found = gate::stored(&snapshot);
            Message::Merge(snapshot, MergeUpdate::Found(found))
        }
        Effect::WriteReceipt(snapshot) => {
            let written = gate::note_shown(&snapshot, now).map(Into::into);
            Message::Merge(snapshot, MergeUpdate::Written(written))
        }
        Effect::Edit(..) | Effect::Copy(_) | Effect::Suspend | Effect::Quit => return None,
    })
}

fn verifier(Snapshot { worktree, .. }: &Snapshot, cancel: Cancel) -> Verifier {
    Verifier {
        context: worktree.context.clone(),
        folder: worktree.root.clone(),
        via: Via::Dashboard,
        cancel,
    }
}

async fn serve(app: &mut App, repos: Vec<RepoReview>, grader: Option<Grader>) -> io::Result<()> {
    let (post, mut mailbox) = unbounded_channel();
    let for_nights = post.clone();
    let (raise, mut alerts) = unbounded_channel();
    let live = Live::start(repos, move |news| match news {
        News::Night(night) => drop(for_nights.send(Message::Night(night))),
        News::Alert(alert) => drop(raise.send(alert)),
    });
    // A verdict arrives by way of the journal, so only a failure needs a message.
    let _grading = grader.map(|grader| {
        let post = post.clone();
        Background::start(grader, move |graded| {
            if let Err(error) = graded {
                let _ = post.send(Message::Failed(error));
            }
        })
    });
    let mut workers = Vec::new();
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
                Some(event) => {
                    terminal.clear_alert()?;
                    Some(Message::Input(event?))
                }
                None => return Ok(()),
            },
            message = mailbox.recv() => message,
            Some(alert) = alerts.recv() => {
                terminal.alert(&alert)?;
                spawn_notifier(alert, post.clone());
                None
            }
            () = tokio::time::sleep(until_next_minute()) => None,
            () = &mut asked_to_end => return Ok(()),
        };
        // All the workers' messages go into one frame. Each key gets its own, so it acts on what was seen.
        while let Some(message) = next.take().or_else(|| mailbox.try_recv().ok()) {
            if matches!(
                message,
                Message::Recorded(_)
                    | Message::Checks(ChecksUpdate::Ended(_) | ChecksUpdate::Proved(_))
            ) {
                live.poke();
            }
            for effect in app.update(message) {
                match effect {
                    Effect::Quit => return Ok(()),
                    Effect::Copy(text) => terminal.copy(&text)?,
                    Effect::Suspend => terminal.release_during(platform::suspend)??,
                    Effect::Edit(file, line) => {
                        // While the stream lives, its thread takes keys that are meant for the editor.
                        drop(input);
                        let edited = terminal.release_during(|| terminal::edit(&file, line))?;
                        // The old stream leaves a wake-up behind, which would swallow the next key.
                        crossterm::event::poll(Duration::ZERO)?;
                        input = EventStream::new();
                        next = edited.err().map(Message::Failed);
                    }
                    slow => {
                        let (post, switch) = (post.clone(), slow.cancel_handle());
                        let job = move || {
                            let send = |message| drop(post.send(message));
                            work(slow, Timestamp::now(), &send).into_iter().for_each(send);
                        };
                        // The journal's writes keep their order, and wait for no long work.
                        match switch {
                            Some(cancel) => {
                                workers.retain(Worker::is_busy);
                                workers.push(Worker::start(cancel, job));
                            }
                            None => drop(tokio::task::spawn_blocking(job)),
                        }
                    }
                }
            }
        }
    }
}

fn spawn_notifier(alert: Alert, post: UnboundedSender<Message>) {
    thread::spawn(move || {
        notify::run(&alert).map_err(|error| drop(post.send(Message::Failed(error))))
    });
}

/// Works on the latest request only: an older one is for lines that have scrolled away.
fn spawn_highlighter(post: UnboundedSender<Message>) -> mpsc::Sender<Vec<Chunk>> {
    let (request, requests) = mpsc::channel::<Vec<Chunk>>();
    thread::spawn(move || {
        let mut highlighter = None;
        while let Ok(first) = requests.recv() {
            let highlighter = highlighter.get_or_insert_with(Highlighter::default);
            let chunks = requests.try_iter().last().unwrap_or(first);
            let highlights: Vec<_> = chunks
                .iter()
                .map(|chunk| Message::Highlighted(chunk.id, highlighter.highlight(chunk)))
                .collect();
            highlights.into_iter().for_each(|message| drop(post.send(message)));
        }
    });
    request
}

/// The clock in the corner is all that changes by itself.
fn until_next_minute() -> Duration {
    Duration::from_secs(60 - Timestamp::now().as_second().rem_euclid(60).unsigned_abs())
}
