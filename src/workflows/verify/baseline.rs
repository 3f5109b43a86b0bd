//! Records the errors and failing tests that the base already has.

use std::{env, path::Path};

use jiff::Timestamp;

use super::{
    Verifier,
    drift::Drift,
    running::{Progress, Runner},
};
use crate::{
    analysis::checks::outcome::Shown,
    domain::{
        checks::{
            baseline::{BaselineMark, Known, Recorded},
            report::Subject,
            verification::Step,
        },
        error::{Error, Result},
        journal::entry::Act,
        text::counted,
    },
    review::{code::commands::Plan, snapshot::Snapshot},
    workflows::record,
};

impl Verifier {
    pub fn baseline(&self, tell: &mut dyn FnMut(Progress)) -> Result<(BaselineMark, Known)> {
        let (turn, snapshot) = (self.turn()?, self.review()?);
        record::require_person(&snapshot.worktree)?;
        record::require_sound_journal(&snapshot)?;
        let (git, trees) = (&turn.git, turn.trees());
        let base = snapshot.code.base_commit(git)?.ok_or_else(|| {
            Error::usage(
                "there is no base, since nothing is committed yet",
                "commit the starting point first",
            )
        })?;
        let plan = Plan::of(git, &snapshot.code)?;
        if plan.commands.iter().all(|command| !RECORDED.map(Step::from).contains(&command.phase)) {
            let message =
                "no command for types, lint or tests is configured, and none was detected";
            return Err(Error::usage(message, "set them under [checks]; docs/checks.md shows how"));
        }
        let before = snapshot.capture(&trees)?;
        let mut in_place = None;
        if snapshot.code.change.files.is_empty() && before.tree.files.is_empty() {
            let shown = self.observe(git.root(), &plan, &snapshot, tell)?;
            let drift = Drift::between(&trees, &before, &snapshot.capture(&trees)?)?;
            // An agent may have begun its work meanwhile.
            in_place = Some(shown).filter(|_| drift.disturbed.is_empty());
        }
        let is_in_place = in_place.is_some();
        let shown = match in_place {
            Some(shown) => shown,
            None => {
                let unavailable = |error| {
                    Error::unavailable(
                        format!("cannot make a temporary folder: {error}"),
                        "check TMPDIR",
                    )
                };
                let copy = tempfile::Builder::new()
                    .prefix("dawnwatch-base-")
                    .tempdir()
                    .map_err(unavailable)?;
                let folder = copy.path().canonicalize().map_err(unavailable)?;
                git.export(base, &folder)?;
                self.observe(&folder, &plan, &snapshot, tell)?
            }
        };
        let phases: Vec<_> = shown.iter().map(recorded).collect();
        if phases.iter().all(|phase| phase.count.is_none()) {
            let reasons: Vec<_> =
                phases.iter().map(|phase| format!("{} {}", phase.name, phase.details)).collect();
            let message = format!("no baseline was recorded: at the base, {}", reasons.join("; "));
            return Err(Error::unavailable(
                message,
                "see that the commands run in a checkout of the base, and take it there",
            ));
        }
        let usable = shown.into_iter().filter(|shown| shown.breakdown.is_none());
        let known = Known { issues: usable.flat_map(|shown| shown.issues).collect() };
        let issues = snapshot.worktree.state.keep_record(&known)?;
        let mark = BaselineMark { commit: base.to_string(), in_place: is_in_place, phases, issues };
        record::append(&snapshot, vec![Act::Baseline(mark.clone())], self.via, Timestamp::now())?;
        Ok((mark, known))
    }

    /// The generator and the build run too, since the others may need what they write.
    fn observe(
        &self,
        folder: &Path,
        plan: &Plan,
        snapshot: &Snapshot,
        tell: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Shown>> {
        let mut runner = Runner::new(folder, &snapshot.code.config.checks, &self.cancel, tell);
        if folder != snapshot.worktree.root {
            // An editable install would lead Python back to the changed tree.
            let paths =
                env::join_paths([folder.join("src"), folder.to_owned()]).unwrap_or_default();
            runner.variables.push(("PYTHONPATH", paths.to_string_lossy().into_owned()));
        }
        for command in plan.of_step(Step::ContractSync).chain(plan.of_step(Step::Build)) {
            runner.run(command)?;
        }
        let each =
            RECORDED.into_iter().map(|subject| runner.phase(subject, plan.of_step(subject.into())));
        each.filter_map(Result::transpose).map(|ran| Ok(ran?.0)).collect()
    }
}

const RECORDED: [Subject; 3] = [Subject::Types, Subject::Lint, Subject::Tests];

fn recorded(shown: &Shown) -> Recorded {
    let (tests, errors) =
        (shown.failed_tests().count(), shown.issues.iter().filter(|issue| issue.is_error).count());
    let counts = [
        (tests, "failing test"),
        (errors - tests, "error"),
        (shown.issues.len() - errors, "warning"),
    ];
    let parts: Vec<_> = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    let details = match (&shown.breakdown, &shown.vacuity) {
        (Some(why), _) => format!("not recorded: {why}"),
        (_, Some(how)) => how.clone(),
        _ if parts.is_empty() => "clean".to_owned(),
        _ => parts.join(", "),
    };
    Recorded {
        name: shown.subject,
        count: shown.breakdown.is_none().then_some(shown.issues.len()),
        details,
    }
}
