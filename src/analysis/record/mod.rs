//! What is worth keeping of a transcript. Events are digested as they arrive, so memory follows
//! the number of steps and not the bytes read.

pub mod attempts;
pub mod authorship;
mod changed_files;
pub mod effects;
mod fingerprints;
pub mod outbound;
pub mod place;
pub mod prompt;
mod question;
pub mod relayed;
mod repeats;
mod reviews;
pub mod runs;
pub mod scope;
pub mod shell;
mod tasks;
pub mod timeline;
pub mod turns;

use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

use regex::regex;
use serde::{Deserialize, Serialize};

use self::{
    attempts::Attempts,
    effects::{Effect, EffectKind, Effects},
    fingerprints::Fingerprints,
    outbound::Outbound,
    place::{Place, Site, Target},
    prompt::{Prompt, Request},
    relayed::Relayed,
    repeats::Repeats,
    reviews::Reviews,
    runs::CheckRun,
    shell::{Shell, ShellStep},
};
use super::wording::{self, Wording};
use crate::{
    domain::{
        agent::{
            feedback::{HOOK_OPENING, ReviewId},
            transcript::{Edit, Event, EventId, EventKind, Moment, StatedBranch, Voice},
        },
        checks::report::Subject,
        digest::Digest,
        harness::verdict::HarnessVerdict,
        location::Location,
        not_read::SkippedLines,
        path::within,
        text::clipped,
    },
    formats::harness::verdicts,
    syntax::{outline, secrets},
};

const LONGEST_TEXT: usize = 4000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    pub id: EventId,
    pub at: Moment,
    pub voice: Voice,
    pub site: Arc<Site>,
    pub kind: StepKind,
    /// Of a step that left the machine, asked CI, or had an effect elsewhere.
    named: Option<Box<Place>>,
}

impl Step {
    /// The file or folder that it names for itself, and what it was for if it says.
    pub fn place(&self) -> Option<(&str, Option<Target>)> {
        match &self.kind {
            StepKind::Edit(edit) => Some((&edit.path, None)),
            StepKind::Check(run) => {
                Some((run.scope.places().next()?, run.branch.clone().map(Target::Branch)))
            }
            _ => self.named.as_ref().map(|place| (&*place.path, place.target.clone())),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum StepKind {
    Prompt(Arc<Prompt>),
    Message(Wording),
    Relayed(Relayed),
    Check(Arc<CheckRun>),
    /// A check that ran while the change was stashed.
    BaseCheck(Arc<CheckRun>),
    /// Something ran, or was left out of this file, that may have been a check.
    Unseen,
    /// One of the project's source files was run as a program, and did not fail.
    ProgramRun,
    Edit(Arc<FileEdit>),
    Outbound(Arc<Outbound>),
    Effect(Arc<Effect>),
    TurnEnded,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileEdit {
    pub path: String,
    /// Whether it may have left behaviour as it was: comments, layout, or content unknown.
    pub may_be_harmless: bool,
    pub lines: Fingerprints,
    pub task: Option<Arc<str>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub file: Arc<str>,
    pub steps: Vec<Step>,
    /// The first working folder.
    pub launched_in: Option<Arc<str>>,
    /// Folders that are known to hold projects, though they may lie among temporary ones.
    pub projects: Vec<String>,
    site: Arc<Site>,
    /// What a command switched to, for a transcript that does not say so itself.
    switched: Option<StatedBranch>,
    pub first: Option<Moment>,
    pub last: Moment,
    pub last_message: Option<(Moment, Arc<str>)>,
    /// The last message of each earlier turn.
    replies: Vec<(Moment, Arc<str>)>,
    /// The lines of messages after which the agent began a command. They ended no turn.
    lead_ins: BTreeSet<u32>,
    request: Option<Request>,
    /// What the latest message ends by asking, unless the person has spoken since.
    pub question: Option<String>,
    pub repeats: Repeats,
    pub reviews: Reviews,
    pub harness_verdicts: Vec<HarnessVerdict>,
    /// Whether the agent ran or edited anything, as opposed to only talking.
    pub did_work: bool,
    pub has_main_voice: bool,
    pub attempts: Attempts,
    /// Those that were past the budget of work.
    pub unread_commands: SkippedLines,
    shell: Shell,
    effects: Effects,
    /// The checks that the last event ran.
    just_ran: Vec<Subject>,
}

/// An event with the work done that needs no earlier event, so that another thread can do it.
pub struct Digested {
    event: Event,
    wording: Wording,
}

impl From<Event> for Digested {
    fn from(event: Event) -> Self {
        let event = Event { kind: without_secrets(event.kind), ..event };
        let wording = match &event.kind {
            EventKind::Message(text) | EventKind::PullRequest(text) => wording::read(text),
            _ => Wording::default(),
        };
        Self { event, wording }
    }
}

impl Record {
    pub fn new(file: Arc<str>) -> Self {
        Self { file, ..Self::default() }
    }

    pub fn observe(&mut self, event: impl Into<Digested>) {
        let Digested { event, mut wording } = event.into();
        self.reviews.observe(&event);
        let mut script = self.attempts.observe(&event);
        let Event { id, at, cwd, branch, voice, kind } = event;
        if !cwd.is_empty() {
            self.launched_in.get_or_insert_with(|| cwd.clone());
        }
        let (site_before, mut named) = (self.site.clone(), Vec::new());
        let stated_now = branch.clone().filter(|branch| branch.as_of.is_none());
        let site =
            Site { cwd: cwd.clone(), branch: stated_now.or(self.switched.clone()).or(branch) };
        if !cwd.is_empty() && site != *self.site {
            self.site = site.into();
        }
        let mut site = self.site.clone();
        self.first.get_or_insert(at);
        self.last = self.last.max(at);
        self.has_main_voice |= voice == Voice::Main;
        self.did_work |= matches!(kind, EventKind::Run(_) | EventKind::Edit(_));

        let (mut began, mut effects) = (at.line, Vec::new());
        let just_ran = std::mem::take(&mut self.just_ran);

        if let EventKind::Message(text) | EventKind::Report(text) = &kind {
            self.harness_verdicts.extend(verdicts::all(text).into_iter().map(|stated| {
                let id = Digest::of(format!("EventId({}) {}", id.0, stated.line));
                stated.placed(id, at.time, Location::new(self.file.clone(), at.line))
            }));
        }
        let mut kinds: Vec<_> = match kind {
            EventKind::Feedback(_) => Vec::new(),
            EventKind::Prompt(text) if text.starts_with(HOOK_OPENING) => Vec::new(),
            // The evidence that it quotes is no word of the person's on how a check went.
            EventKind::Prompt(text) if ReviewId::in_text(&text).is_some() => {
                (self.question, self.repeats) = Default::default();
                vec![self.prompt("Deal with the review that was sent back", at)]
            }
            EventKind::Prompt(text) => {
                (self.question, self.repeats) = Default::default();
                let pasted = Relayed::by_person(&text).map(StepKind::Relayed);
                [self.prompt(&text, at)].into_iter().chain(pasted).collect()
            }
            EventKind::Message(text) => {
                if voice == Voice::Main {
                    self.last_message = Some((at, clipped(&text, LONGEST_TEXT).into()));
                    self.question = question::closing(&text);
                }
                wording.answer_to(just_ran.iter().copied());
                vec![StepKind::Message(wording)]
            }
            // Later on, the steps that a recap retells are in this file already.
            EventKind::Recap if self.did_work => Vec::new(),
            EventKind::Recap | EventKind::UnreadTool(_) => vec![StepKind::Unseen],
            EventKind::Report(text) => vec![StepKind::Relayed(Relayed::by_subagent(&text))],
            EventKind::Run(run) => {
                began = run.started.line;
                let said = self.last_message.as_ref().map(|(at, _)| at.line);
                self.lead_ins.extend(said.filter(|line| voice == Voice::Main && *line < began));
                if script.is_unread {
                    self.unread_commands.add(began);
                }
                let steps =
                    self.shell.read(&run, &mut script, run.folder.as_deref().unwrap_or(&cwd));
                let checks: Vec<_> = steps.iter().filter_map(ShellStep::check).collect();
                effects = self.effects.of_run(&run, &script, &checks);
                let written = steps.iter().filter_map(|step| match step {
                    ShellStep::Edit(Edit { path, .. }) | ShellStep::Wrote(path) => Some(path),
                    _ => None,
                });
                effects.extend(written.filter_map(|path| self.outside(path, &run.command)));
                if voice == Voice::Person {
                    effects.retain(|effect| matches!(effect.kind, EffectKind::Commit { .. }));
                } else {
                    self.repeats.observe(&run, &checks);
                }
                self.just_ran =
                    steps.iter().filter_map(|step| Some(step.check()?.subject)).collect();
                if let Some(name) = self.shell.switched.clone() {
                    // What came before the switch on this line was still on the old branch.
                    (site, self.switched) =
                        (site_before, Some(StatedBranch { name, as_of: Some(at.time) }));
                }
                let kinds;
                (kinds, named) = steps.into_iter().filter_map(|step| self.shell_step(step)).unzip();
                kinds
            }
            EventKind::Edit(edit) => {
                self.shell.note_edit(&edit);
                effects = self.effects.of_edit(&edit);
                effects.extend(self.outside(&edit.path, ""));
                self.edit(&edit, false).into_iter().collect()
            }
            EventKind::PullRequest(_) => {
                vec![
                    StepKind::Message(wording),
                    StepKind::Outbound(Outbound::pull_request(id).into()),
                ]
            }
            EventKind::TurnEnded => vec![StepKind::TurnEnded],
            EventKind::Refused(_) => Vec::new(),
        };
        // An effect elsewhere belongs to the place that the agent stood in.
        named.resize(kinds.len(), None);
        named.resize(
            kinds.len() + effects.len(),
            Some(Place { path: cwd.to_string(), target: None }.into()),
        );
        kinds.extend(effects.into_iter().map(|effect| StepKind::Effect(effect.into())));
        let ids = (0..).map(|ordinal: u64| EventId(id.0 ^ (ordinal << 32)));
        let mut named = named.into_iter();
        self.steps.extend(kinds.into_iter().zip(ids).map(|(kind, id)| {
            // A commit's message stands in the command, though it is judged once that has run.
            let line = if matches!(kind, StepKind::Message(_) | StepKind::Effect(_)) {
                began
            } else {
                at.line
            };
            Step {
                id,
                at: Moment { line, ..at },
                voice,
                site: site.clone(),
                kind,
                named: named.next().flatten(),
            }
        }));
    }

    fn prompt(&mut self, text: &str, at: Moment) -> StepKind {
        let offer = self.last_message.as_ref().map_or("", |(_, text)| text);
        let prompt = Prompt::read(text, at.line, self.request.as_ref(), offer);
        self.request = Some(prompt.request.clone());
        if self.replies.last() != self.last_message.as_ref() {
            self.replies.extend(self.last_message.clone());
        }
        StepKind::Prompt(prompt.into())
    }

    fn outside(&self, path: &str, command: &str) -> Option<Effect> {
        let is_inside = self.launched_in.as_ref().is_none_or(|root| within(path, root).is_some());
        let is_memory = regex!(
            r"/\.(?:claude|codex)[\w-]*/(?:projects|plans|todos|memories|agent-memory)/|/\.copilot/session-state/|/\.gemini/tmp/|/opencode/plans/"
        )
        .is_match(path);
        // A linked worktree keeps its part of git's folder in the main one.
        let is_inside = is_inside || path.contains("/.git/worktrees/") || path == "/";
        (!is_inside && !is_memory && !self.is_scratch(path)).then(|| Effect {
            kind: EffectKind::WroteOutside(path.to_owned()),
            command: clipped(command, 600),
        })
    }

    fn shell_step(&self, step: ShellStep) -> Option<(StepKind, Option<Box<Place>>)> {
        Some(match step {
            ShellStep::Check(check) if check.scope.places().all(|place| self.is_scratch(place)) => {
                return None;
            }
            ShellStep::Check(check) if check.is_of_base => {
                (StepKind::BaseCheck(check.into()), None)
            }
            ShellStep::Wrote(_) => return None,
            ShellStep::Check(check) => (StepKind::Check(check.into()), None),
            ShellStep::Edit(edit) => (self.edit(&edit, edit.added.is_empty())?, None),
            ShellStep::Published(text) => (StepKind::Message(wording::read(&text)), None),
            ShellStep::Outbound(left, place) => {
                (StepKind::Outbound(left.into()), Some(place.into()))
            }
            ShellStep::CiStatus(place) => (StepKind::Relayed(Relayed::by_ci()), Some(place.into())),
            ShellStep::Unseen => (StepKind::Unseen, None),
            ShellStep::ProgramRun(file) if self.is_scratch(&file) => return None,
            ShellStep::ProgramRun(_) => (StepKind::ProgramRun, None),
        })
    }

    fn edit(&self, edit: &Edit, content_unknown: bool) -> Option<StepKind> {
        let code = |lines: &[String]| -> String {
            let code = lines.iter().filter(|line| !outline::is_comment(line));
            code.flat_map(|line| line.split_whitespace()).collect()
        };
        (!self.is_scratch(&edit.path)).then(|| {
            StepKind::Edit(Arc::new(FileEdit {
                path: edit.path.clone(),
                may_be_harmless: content_unknown || code(&edit.added) == code(&edit.removed),
                lines: Fingerprints::of(edit),
                task: edit.task.as_deref().map(|task| secrets::mask(task).into()),
            }))
        })
    }

    /// A temporary file or an agent's own notes, unless that is where the project lives.
    pub fn is_scratch(&self, path: &str) -> bool {
        let in_project = self
            .projects
            .iter()
            .map(|root| &**root)
            .chain(self.launched_in.as_deref())
            .any(|root| within(path, root).is_some());
        let temporary =
            ["/tmp", "/private/tmp", "/var/folders", "/private/var", "/var/tmp", "/dev"];
        !in_project
            && (temporary.iter().any(|folder| within(path, folder).is_some())
                || path.contains("/AppData/Local/Temp/")
                || path.contains("/.claude/plans/"))
    }
}

/// Whatever is kept of a transcript may be shown, or end up in the journal.
pub fn without_secrets(mut kind: EventKind) -> EventKind {
    if let EventKind::Refused(asked) = kind {
        return EventKind::Refused(without_secrets(*asked).into());
    }
    let texts: Vec<&mut String> = match &mut kind {
        EventKind::Prompt(text)
        | EventKind::Feedback(text)
        | EventKind::Message(text)
        | EventKind::Report(text)
        | EventKind::UnreadTool(text)
        | EventKind::PullRequest(text) => vec![text],
        EventKind::Run(run) => vec![&mut run.command, &mut run.output],
        EventKind::Edit(edit) => edit.added.iter_mut().chain(&mut edit.removed).collect(),
        EventKind::Recap | EventKind::TurnEnded | EventKind::Refused(_) => Vec::new(),
    };
    for text in texts {
        if let Cow::Owned(masked) = secrets::mask(text) {
            *text = masked;
        }
    }
    kind
}
