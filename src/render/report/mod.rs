//! One change, told for somebody who was not there: as a page, as Markdown, or as SARIF.

mod code;
mod html;
mod markdown;
mod picture;
mod quiz;
mod sarif;

use std::sync::Arc;

use clap::ValueEnum;

use super::overview::WorktreeRow;
use super::{clock::Clock, phrases, printable::Printable};
use crate::{
    domain::{
        briefing::Briefing,
        change::{FileChange, Hunk},
        checkpoint::Checkpoint,
        claim::Claim,
        finding::{Finding, FindingState},
        gate::Verdict,
        not_read::NotRead,
        quiz::Quiz,
        text::counted,
        trace::Tracing,
    },
    review::{quiz_status, snapshot::Snapshot},
    syntax::secrets,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Html,
    #[value(alias = "md")]
    Markdown,
    Sarif,
}

pub struct Report<'a> {
    pub snapshot: &'a Arc<Snapshot>,
    pub clock: &'a Clock,
    pub briefing: Briefing,
    pub quiz: Option<Quiz>,
    pub not_read: Vec<NotRead>,
}

/// Hunks that belong together: those of a requirement, or of a request.
struct Group<'a> {
    title: String,
    text: &'a str,
    hunks: Vec<(&'a Arc<FileChange>, &'a Hunk)>,
}

/// Outside text, with its secrets masked and its hidden characters made visible.
fn safe(text: &str) -> String {
    secrets::mask(text)
        .lines()
        .map(|line| Printable::new(line).to_string())
        .collect::<Vec<_>>()
        .join("\n")
}

impl Report<'_> {
    pub fn written(&self, format: Format) -> String {
        match format {
            Format::Html => html::page(self).into_string(),
            Format::Markdown => markdown::text(self),
            Format::Sarif => format!("{:#}\n", sarif::log(self)),
        }
    }

    /// The gate's, since a report is read before a merge.
    fn verdict(&self) -> Verdict {
        Verdict::of(
            &self.snapshot.decidable().cloned().collect::<Vec<_>>(),
            &self.snapshot.not_read,
        )
    }

    fn title(&self) -> String {
        format!("{}: {}", self.snapshot.worktree.repository, self.snapshot.name())
    }

    fn context(&self) -> Vec<(&'static str, String)> {
        let (snapshot, code) = (self.snapshot, &self.snapshot.code);
        let row = WorktreeRow::of(snapshot, self.clock);
        let (agent, tests) = (row.state.text, row.tests.text);
        let shape = self
            .briefing
            .shape
            .iter()
            .map(|(kind, files, size)| format!("{kind}: {}, {size}", counted(*files, "file")));
        let quiz = quiz_status::pass(&snapshot.history, code).map(|(entry, pass)| {
            format!("passed by {}, {} of {} right", entry.who, pass.correct, pass.total)
        });
        let facts = [
            ("Base", code.base.as_ref().map(ToString::to_string).unwrap_or_default()),
            ("Change", shape.collect::<Vec<_>>().join("; ")),
            ("Spec", code.spec().map_or("none".to_owned(), |spec| spec.folders.join(", "))),
            ("Agent", format!("{agent}, {tests}").trim_end_matches(", ").to_owned()),
            ("Quiz", quiz.unwrap_or_else(|| "not passed on this content".to_owned())),
            ("Written", self.clock.full(self.clock.now)),
        ];
        facts.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    /// A hunk that serves several requirements is in each of their groups.
    fn groups(&self) -> Vec<Group<'_>> {
        let code = &self.snapshot.code;
        let having = |is_it: &dyn Fn(&Hunk) -> bool| {
            code.change.hunks().filter(|(_, hunk)| is_it(hunk)).collect::<Vec<_>>()
        };
        let required =
            code.spec().into_iter().flat_map(|spec| &spec.requirements).map(|wanted| Group {
                title: wanted.id.to_string(),
                text: &wanted.text,
                hunks: having(&|hunk| code.tracings.of(hunk.id).serves(&wanted.id)),
            });
        let request =
            |hunk: &Hunk| self.snapshot.agent.as_ref()?.authors.get(&hunk.id)?.prompt.as_deref();
        let mut rest: Vec<Group> = Vec::new();
        for (file, hunk) in code.change.hunks() {
            let (title, text) = match code.tracings.of(hunk.id) {
                Tracing::Traced(_) => continue,
                Tracing::Untraced => ("Untraced", "No requirement accounts for these."),
                Tracing::Exempt => ("The spec itself", ""),
                Tracing::NoSpec => {
                    request(hunk).map_or(("Changes", ""), |text| ("In answer to", text))
                }
            };
            match rest.iter_mut().find(|group| (&*group.title, group.text) == (title, text)) {
                Some(group) => group.hunks.push((file, hunk)),
                None => {
                    rest.push(Group { title: title.to_owned(), text, hunks: vec![(file, hunk)] })
                }
            }
        }
        required.chain(rest).collect()
    }

    fn open_findings(&self) -> Vec<&Finding> {
        let mut open: Vec<_> =
            self.snapshot.decidable().filter(|finding| finding.is_open()).collect();
        open.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        open
    }

    /// Each with who closed it, and their reason.
    fn decisions(&self) -> impl Iterator<Item = (&Finding, (String, String))> {
        let decided = self
            .snapshot
            .decidable()
            .filter(|finding| matches!(finding.state, FindingState::Decided(_)));
        decided.filter_map(|finding| Some((finding, phrases::closure(finding, self.clock)?)))
    }

    fn claims(&self) -> &[Claim] {
        self.snapshot.agent.as_ref().map_or(&[], |agent| &agent.claims)
    }

    /// Our latest run, with a word on whether it is of this content, and the harness's latest.
    fn checks(&self) -> Vec<(&Checkpoint, String)> {
        let verified = &self.snapshot.verified;
        let ours =
            verified.current.as_ref().or(verified.checkpoints.last()).and_then(|checkpoint| {
                let content =
                    if verified.current.is_some() { "this content" } else { "earlier content" };
                Some((
                    checkpoint,
                    format!("{}: our own run, of {content}", checkpoint.run()?.overall()),
                ))
            });
        let theirs = self
            .snapshot
            .checkpoints
            .iter()
            .rfind(|checkpoint| checkpoint.own.is_none() && !checkpoint.phases.is_empty());
        ours.into_iter()
            .chain(theirs.map(|checkpoint| (checkpoint, "The harness's word".to_owned())))
            .collect()
    }
}
