//! Grades the increment that a signal note names. One call, `--follow` and the dashboard all come
//! through [`Grader::grade`].

pub(super) mod does;
mod judging;
pub mod note;
mod only;
mod testing;
pub mod watch;

use std::{path::PathBuf, sync::Arc};

use jiff::Timestamp;

use self::{note::Pause, testing::TestCommands};
use super::{
    judge::{self, Judge, Judged},
    record,
};
use crate::{
    analysis::{
        checks::{
            outcome::{Place, Shown},
            results,
        },
        increment,
    },
    domain::{
        checks::report::Subject,
        digest::Digest,
        error::{Error, Result},
        findings::verdict::Verdict,
        journal::entry::{Act, Via},
        not_read::NotRead,
        reviews::grade::{Grade, Grading, Signal},
        spec::requirement::{Requirement, Spec},
        text::clipped,
    },
    review::{
        Context,
        code::{
            commands::read_in,
            range::{Diff, Range},
        },
        increment::IncrementReader,
        results::assessments::Assessor,
        snapshot::Snapshot,
        watch::repo::RepoReview,
        worktree::state_of,
    },
    syntax::secrets,
    system::{
        command::Cancel,
        git::{Git, trees::Trees},
        state::Work,
    },
};

#[derive(Clone)]
pub struct Grader {
    pub context: Arc<Context>,
    /// Inside the worktree to grade.
    pub folder: PathBuf,
    pub note: PathBuf,
    pub via: Via,
    pub cancel: Cancel,
}

/// What to do about a note that was graded before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OldNote {
    /// Something outside the tree was fixed, so no stored result holds.
    GradeAfresh,
    /// Somebody asks about the tree as it is now.
    GradeIfChanged,
    /// The agent has gone on, and left its note lying.
    Recall,
}

#[derive(Debug, Clone)]
pub struct Graded {
    pub grade: Grade,
    /// Whether the verdict comes from the journal, and nothing was run.
    pub is_repeat: bool,
}

impl Grader {
    pub fn grade(&self, pause: &Pause, old_note: OldNote) -> Result<Graded> {
        if self.context.request.head.is_some() {
            let message = "grading runs tests on the working tree, so it cannot take --head";
            return Err(Error::usage(message, "check that commit out, and leave --head away"));
        }
        let git = Git::discover(&self.folder)?;
        let state = state_of(&self.context, &self.folder)?.store(git.root());
        // The journal is read under the lock, so that of two graders only one grades.
        let _turn = state.lock(Work::RunningChecks, &self.cancel)?;
        let snapshot = RepoReview::snapshot_of(&self.context, &self.folder, Timestamp::now())?;
        let trees = Trees { git: &git, state: &state };
        let reader = IncrementReader::new(trees, &self.context, &snapshot);
        let Signal { target, since, spec } = &pause.signal;
        let (spec, spec_not_read) = reader.spec(spec)?;
        let target = requirement_named(target, &spec, &reader)?;
        let commands = TestCommands::of(&git, &snapshot.code)?;
        let judge = Judge::of(&snapshot, &self.cancel)
            .map(|judge| if old_note == OldNote::GradeAfresh { judge.afresh() } else { judge });
        let settings = [
            commands.time_limit.as_secs().to_string(),
            judge.as_ref().map(Judge::setting).unwrap_or_default(),
        ];
        let asked = [target.id.to_string(), since.clone()].into_iter().chain(spec.words());
        let signal = Digest::of_parts(asked.chain(commands.lines.clone()).chain(settings));
        let present = reader.capture()?;

        let is_same = |Grade { grading, .. }: &&Grade| {
            let is_left_lying = old_note == OldNote::Recall
                && (&grading.since, grading.written) == (since, pause.written);
            let is_same_tree = [grading.content, grading.content_after].contains(&present.content);
            grading.target == target.id.as_str()
                && (is_left_lying
                    || (grading.signal == signal && is_same_tree && !grading.judge_failed))
        };
        if let Some(grade) = snapshot.grades.iter().find(is_same)
            && old_note != OldNote::GradeAfresh
        {
            return Ok(Graded { grade: grade.clone(), is_repeat: true });
        }

        let start = reader.start(since, &present.tree, Timestamp::now())?;
        let Diff { change, mut not_read, .. } =
            reader.diff(&Range::to_worktree(start.tree.clone(), present.tree.clone()))?;
        not_read.extend(spec_not_read);
        let mut tracings = reader.trace(&change, &spec);
        let mut grading = Grading {
            target: target.id.to_string(),
            spec: spec.folders.join(", "),
            since: since.clone(),
            note: reader.note.clone(),
            written: pause.written,
            signal,
            content: present.content,
            content_after: present.content,
            from: state.keep_tree(&start.tree)?,
            checkpoint: state.keep_tree(&present.tree)?,
            verdict: Verdict::Undecided,
            reasons: Vec::new(),
            proofs: Vec::new(),
            not_read,
            binding: snapshot.code.binding(),
            flagged: Default::default(),
            commands: commands.lines.iter().map(|line| secrets::mask(line).into_owned()).collect(),
            observed: None,
            judged_hunks: Vec::new(),
            judge_failed: false,
        };
        let mut acts = Vec::new();
        match increment::empty(&change, &tracings, &reader.note, &grading.target, since) {
            Some(empty) => {
                grading.reasons.push(empty);
                // So that neither config nor an override makes it CLEAR.
                grading.not_read.push(NotRead::decisive("the increment", "it is empty"));
            }
            None => {
                let tested = commands.results(
                    &reader,
                    &present,
                    old_note == OldNote::GradeAfresh,
                    &self.cancel,
                )?;
                if tested.runs.iter().all(|run| run.disturbed.is_empty()) && !tested.runs.is_empty()
                {
                    let place = Place {
                        root: &git.root().to_string_lossy(),
                        read: &|path| read_in(git.root(), path),
                    };
                    let observed = results::observed(&[&Shown::of(
                        Subject::Tests,
                        tested.runs.clone(),
                        &place,
                    )]);
                    grading.observed = Some(snapshot.worktree.state.keep_record(&observed)?);
                }
                grading.content_after = tested.content_after;
                grading.not_read.extend(tested.remarks);
                acts = noted(
                    judging::second_look(judge.as_ref(), &change, &spec, &tracings),
                    &mut grading,
                );
                let whole = &snapshot.code.change;
                let mut of_whole = reader.trace(whole, &spec);
                judge::apply(&acts, &spec, &mut tracings);
                judge::apply(&acts, &spec, &mut of_whole);
                let traced = [(&change, &tracings), (whole, &of_whole)];
                let answer =
                    does::prove(&trees, &present.tree, &spec, target, &traced, &tested.runs)?;
                let judged = judging::scenarios(judge.as_ref(), target, &change, &tracings, answer);
                (grading.proofs, grading.reasons) = noted(judged, &mut grading);
                grading.judged_hunks = judging::judged_hunks(&change, &tracings);
            }
        }
        if grading.judge_failed && self.cancel.is_set() {
            let message = "the judge was interrupted, and nothing was graded";
            return Err(Error::unavailable(message, "run the same command again"));
        }
        grading.reasons.extend(increment::untraced(&change, &tracings));
        grading.reasons.extend(increment::spec_edits(&change, &snapshot.code.findings));
        only::add_passed_over(&mut grading, &reader, &snapshot, &spec, &start, &present.tree);
        Ok(Graded { grade: self.journal(acts, grading, &snapshot)?, is_repeat: false })
    }

    fn journal(
        &self,
        mut acts: Vec<Act>,
        mut grading: Grading,
        snapshot: &Snapshot,
    ) -> Result<Grade> {
        let now = Timestamp::now();
        let Snapshot { history, code, verified, .. } = snapshot;
        grading.flagged = code.flagged(grading.reasons.iter().map(|reason| &reason.kept.location));
        let assessor = Assessor { history, code, verified, harness: &[] };
        let mut grade = assessor.grade(now, &grading, &snapshot.ledger());
        grade.grading.verdict = grade.verdict;
        // Damage to the journal can be fixed, so it is not recorded as part of the grading.
        acts.push(Act::Grade(Grading { verdict: grade.verdict, ..grading }.into()));
        record::append(snapshot, acts, self.via, now)?;
        Ok(grade)
    }
}

/// What the judge said, with what it did not entered in `grading`.
fn noted<T>(judged: Judged<T>, grading: &mut Grading) -> T {
    grading.judge_failed |= !judged.is_complete();
    grading.not_read.extend(judged.not_read);
    judged.value
}

/// The id may be in another letter case, and a title may follow it.
fn requirement_named<'a>(
    target: &str,
    spec: &'a Spec,
    reader: &IncrementReader,
) -> Result<&'a Requirement> {
    let all = || spec.requirements.iter();
    let named = |name: &str| {
        all()
            .find(|known| known.id.as_str() == name)
            .or_else(|| all().find(|known| known.id.as_str().eq_ignore_ascii_case(name)))
    };
    let before_title = || {
        let first = target.split_whitespace().next()?.trim_end_matches([':', '.']);
        named(first).filter(|_| spec.mentioned_in(target).len() <= 1)
    };
    named(target).or_else(before_title).ok_or_else(|| {
        let why = format!("{} has no such requirement", spec.folders.join(", "));
        let ids: Vec<_> = all().map(|known| known.id.as_str()).collect();
        let next_step = match ids.as_slice() {
            [] => "no requirement could be read there; name another `spec`".to_owned(),
            _ => format!("name one of {}", clipped(&ids.join(", "), 200)),
        };
        reader.bad_note("target", target, &why, &next_step)
    })
}
