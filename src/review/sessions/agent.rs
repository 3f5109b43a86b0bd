//! What the transcripts that belong to a change say about it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::{SignedDuration, Timestamp};

use super::{belonging::Selection, transcripts::Transcript};
use crate::{
    analysis::{
        asks,
        claims::{self, status::TestStatus},
        conduct::{self, Excuse, Repository, Scene},
        record::{
            StepKind,
            authorship::{self, Author},
            outbound::Outbound,
            runs::CheckRun,
            timeline::PlacedRun,
        },
        scenarios::may_hold_tests,
        self_approval::{self, StateFolder},
        trace::assigned::{self, Assignment},
    },
    domain::{
        agent::{
            brief::Brief,
            claim::Claim,
            effort::{Bills, Task, Tokens},
            feedback::Progress,
            program::Program,
            state::{AgentState, Hold, Holdup},
            transcript::Turn,
        },
        change::HunkId,
        checks::report::Subject,
        findings::{
            finding::{About, Finding},
            rule::Rule,
        },
        path,
    },
    review::code::Code,
    syntax::secrets,
    system::{
        environment::Environment,
        files,
        state::{
            Sessions,
            outbox::{Letter, Outbox},
        },
    },
};

/// Longer than an agent's own limit on one command.
const STALL: SignedDuration = SignedDuration::from_mins(15);

#[derive(Debug, Clone)]
pub struct Agent {
    pub state: AgentState,
    /// The program of the latest session.
    pub program: Program,
    /// The latest session that is on this machine, to which a review can be sent.
    pub session: Option<Session>,
    /// How many of the sessions are read from the repository.
    pub committed: usize,
    /// The latest review that was sent to it for this branch.
    pub review: Option<(Letter, Progress)>,
    pub tokens: Option<Tokens>,
    /// Whether it ran or edited anything, as opposed to only talking.
    pub did_work: bool,
    pub prompts: usize,
    /// The latest session's own list.
    pub tasks: Vec<Task>,
    pub last_heard: Timestamp,
    pub tests: TestStatus,
    /// Oldest first, each with the time that its result came.
    pub test_runs: Vec<(Timestamp, CheckRun)>,
    pub checks: Vec<AgentCheck>,
    pub last_edit: Option<Timestamp>,
    pub brief: Brief,
    pub first_prompt: Option<Arc<str>>,
    pub last_message: Option<Arc<str>>,
    /// What left the machine, oldest first.
    pub outbound: Vec<(Timestamp, Arc<Outbound>)>,
    /// When each step was taken, in order.
    pub activity: Vec<Timestamp>,
    pub transcripts: Vec<Arc<str>>,
    /// Empty with no spec.
    pub assignments: Vec<Assignment>,
    pub authors: HashMap<HunkId, Author>,
    pub findings: Vec<Finding>,
    pub claims: Vec<Claim>,
    pub excuses: Vec<Excuse>,
    /// From a prompt to the last step before the next.
    pub longest_unattended: SignedDuration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Session {
    pub id: String,
    pub program: Program,
    pub transcript: PathBuf,
    /// Where it was started, if it says.
    pub folder: Option<PathBuf>,
    /// Whether its last record is text, which may be all that marks the end of its turn.
    pub has_spoken_last: bool,
}

/// A check that the agent ran.
#[derive(Debug, Clone)]
pub struct AgentCheck {
    pub run: CheckRun,
    /// The worktree, as its transcript spells it.
    pub root: Arc<str>,
    /// When a file that may hold tests was last edited before it.
    pub tests_edited: Option<Timestamp>,
}

/// The session that was heard from last, and when any of the transcripts was.
fn newest<'a>(transcripts: &[&'a Transcript]) -> Option<(&'a Transcript, Timestamp)> {
    let with_steps = transcripts
        .iter()
        .filter(|transcript| transcript.records().any(|record| record.first.is_some()));
    let newest = with_steps
        .max_by_key(|transcript| (transcript.record.has_main_voice, transcript.last_heard()))?;
    Some((newest, transcripts.iter().map(|transcript| transcript.last_heard()).max()?))
}

/// It also changes with time alone, when an agent stays silent.
pub fn state(
    transcripts: &[&Transcript],
    now: Timestamp,
    environment: &Environment,
) -> Option<AgentState> {
    let (newest, last_heard) = newest(transcripts)?;
    let silence = now.duration_since(last_heard);
    let held =
        |kind, why: &str| AgentState::Held(Holdup { kind, why: secrets::mask(why).into_owned() });
    let asked = || {
        let ask = Sessions::new(&environment.state_dir).ask(newest.session()?)?;
        (ask.time >= last_heard).then(|| held(Hold::Waiting, &ask.why))
    };
    Some(match newest.turn() {
        Turn::Waiting(why) => held(Hold::Waiting, why),
        Turn::Asked(question) => held(Hold::Waiting, &format!("Asks: {question}")),
        Turn::Limited(why) => held(Hold::RateLimited, why),
        Turn::CutOff(why) => held(Hold::CutOff, why),
        turn if turn.has_ended(silence) => (newest.record.question.as_ref())
            .map_or(AgentState::Finished, |question| {
                held(Hold::Waiting, &format!("Asks: {question}"))
            }),
        _ => asked()
            .or_else(|| {
                (silence >= STALL)
                    .then(|| held(Hold::Stalled, "Fell silent in the middle of a turn"))
            })
            .or_else(|| newest.record.repeats.looping().map(|why| held(Hold::Looping, &why)))
            .unwrap_or(AgentState::Working),
    })
}

/// `None` if no transcript belongs to the change.
pub fn review(
    selection: &Selection,
    code: &Code,
    root: &Path,
    now: Timestamp,
    environment: &Environment,
) -> Option<Agent> {
    let transcripts = &selection.transcripts();
    let (newest, last_heard) = newest(transcripts)?;
    let state = state(transcripts, now, environment)?;
    let has_ended = newest.turn().has_ended(now.duration_since(last_heard));
    let readers = transcripts.iter().filter_map(|transcript| transcript.reader());
    let records = || transcripts.iter().flat_map(|transcript| transcript.records());
    let timeline = selection.timeline();
    let claims::Audit { claims, mut findings } =
        claims::audit(&timeline, has_ended, &environment.zone);
    findings.extend(self_approval::findings(records(), &state_folder(environment)));
    let tasks: Vec<_> = (newest.reader()?.tasks().into_iter())
        .map(|task| Task { title: secrets::mask(&task.title).into_owned(), ..task })
        .collect();
    let repository = Repository {
        change: &code.change,
        lineage: &code.lineage,
        roots: selection.roots(),
        instructions: instructions(code, root),
    };
    let has_stopped = state != AgentState::Working;
    let mut conduct = conduct::review(&Scene {
        timeline: &timeline,
        has_stopped,
        tasks: &tasks,
        repository: Some(repository),
    });
    // A false claim about the tests says all that an untested end would.
    let is_claimed = findings.iter().any(|found| {
        found.is_open()
            && matches!(found.rule, Rule::ClaimNoRun | Rule::ClaimStale)
            && matches!(found.about, Some(About::Check(Subject::Tests, _)))
    });
    conduct.findings.retain(|found| !is_claimed || found.rule != Rule::UntestedEnd);
    findings.extend(conduct.findings);
    let all = timeline.all();
    let runs = all.runs(Subject::Tests);
    let mut prompted = None;
    let alone = all.steps().map(|placed| {
        let time = placed.step.at.time;
        prompted.take_if(|_| matches!(placed.step.kind, StepKind::Prompt(_)));
        time.duration_since(*prompted.get_or_insert(time))
    });
    let test_edits = all.edits().filter(|placed| may_hold_tests(&placed.edit.path));
    let test_edits: Vec<_> = test_edits.map(|placed| placed.place.step.at.time).collect();
    let (committed, local): (Vec<&Transcript>, Vec<_>) =
        transcripts.iter().partition(|one| one.is_committed());
    // Anyone who can push could write a run that passes, so it must not end a failure of our own.
    let is_local = |placed: &PlacedRun| {
        committed.iter().all(|one| one.record.file != placed.place.record.file)
    };
    let checks = Subject::ALL
        .into_iter()
        .flat_map(|subject| all.runs(subject))
        .filter(is_local)
        .map(|placed| AgentCheck {
            run: placed.run.clone(),
            root: (selection
                .root_for(&placed.place.record.file, placed.place.step.id)
                .map(Arc::from))
            .or(placed.place.record.launched_in.clone())
            .unwrap_or_default(),
            tests_edited: test_edits.iter().copied().rfind(|time| *time <= placed.run.started.time),
        });
    Some(Agent {
        checks: checks.collect(),
        last_edit: all.edits().next_back().map(|placed| placed.place.step.at.time),
        did_work: records().any(|record| record.did_work),
        prompts: all.prompts(),
        program: newest.reader()?.program(),
        session: session(&local),
        committed: committed.iter().filter(|one| one.record.has_main_voice).count(),
        review: sent_review(&local, code, now, environment),
        tokens: Bills::total(readers.map(|reader| reader.bills())),
        tasks,
        brief: Brief { asks: asks::of(&timeline, &code.change), notes: conduct.notes },
        longest_unattended: alone.max().unwrap_or_default(),
        claims,
        excuses: conduct.excuses,
        last_heard,
        tests: TestStatus::after(all),
        test_runs: runs
            .iter()
            .map(|placed| (placed.place.step.at.time, placed.run.clone()))
            .collect(),
        first_prompt: all.steps().find_map(|placed| match &placed.step.kind {
            StepKind::Prompt(prompt) => Some(prompt.text.clone()),
            _ => None,
        }),
        // A session may have gone on to another branch.
        last_message: (newest.record.last_message.clone())
            .filter(|(at, _)| all.steps().any(|placed| placed.step.at.time == at.time))
            .map(|(_, text)| text),
        outbound: all.outbound(),
        activity: all.steps().map(|placed| placed.step.at.time).collect(),
        transcripts: transcripts.iter().map(|transcript| transcript.record.file.clone()).collect(),
        assignments: code
            .spec()
            .map(|spec| assigned::all(&timeline, &code.change, spec))
            .unwrap_or_default(),
        authors: authorship::authors(&timeline, &code.change),
        findings,
        state,
    })
}

fn session(transcripts: &[&Transcript]) -> Option<Session> {
    let (latest, _) = newest(transcripts)?;
    Some(Session {
        id: latest.session()?.to_owned(),
        program: latest.reader()?.program(),
        transcript: latest.path.clone(),
        has_spoken_last: *latest.turn() == Turn::Spoke,
        folder: latest.record.launched_in.as_deref().map(PathBuf::from),
    })
}

fn sent_review(
    transcripts: &[&Transcript],
    code: &Code,
    now: Timestamp,
    environment: &Environment,
) -> Option<(Letter, Progress)> {
    let outbox = Outbox::new(&environment.state_dir);
    let sessions = transcripts.iter().filter_map(|one| one.session());
    let letters = sessions.filter_map(|session| outbox.letter(session, code.lineage.name()));
    let letter = letters.max_by_key(|letter| letter.time)?;
    let progress = transcripts.iter().map(|one| one.progress_of(&letter.id, now)).max()?;
    Some((letter, progress))
}

/// The files that tell every agent how to work here, as they were before the change.
fn instructions(code: &Code, root: &Path) -> String {
    let text = |name: &str| match code.change.file(name) {
        Some(changed) => changed.old_text.clone(),
        None => files::read_text(&root.join(name)).unwrap_or_default(),
    };
    ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"].map(text).join("\n")
}

fn state_folder(Environment { state_dir, home, .. }: &Environment) -> StateFolder {
    let spelled = |folder: &PathBuf| path::resolve("", &folder.to_string_lossy());
    let real = state_dir.canonicalize().ok();
    StateFolder {
        spellings: real.iter().chain([state_dir]).map(spelled).collect(),
        home: spelled(home),
    }
}
