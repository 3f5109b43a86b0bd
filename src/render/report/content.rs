//! What a report holds, whatever its format.

use std::sync::Arc;

use crate::{
    domain::{
        agent::claim::Claim,
        change::{FileChange, Hunk},
        checks::checkpoint::Checkpoint,
        findings::verdict::Verdict,
        not_read::NotRead,
        quiz::{briefing::Briefing, question::Quiz},
        spec::trace::Tracing,
        text::counted,
    },
    render::{
        clock::Clock,
        style::printable,
        view::{finding::FindingView, overview::WorktreeRow, phrases, proof},
    },
    review::{results::quiz_status, snapshot::Snapshot},
    syntax::secrets,
};

pub struct Report<'a> {
    pub snapshot: &'a Arc<Snapshot>,
    pub clock: &'a Clock,
    pub briefing: Briefing,
    pub quiz: Option<Quiz>,
    pub not_read: Vec<NotRead>,
}

/// Hunks that belong together: those of a requirement, or of a request.
pub struct Group<'a> {
    pub title: String,
    pub text: &'a str,
    pub hunks: Vec<(&'a Arc<FileChange>, &'a Hunk)>,
}

/// Outside text, with its secrets masked and its hidden characters made visible.
pub fn safe(text: &str) -> String {
    printable::lines(&secrets::mask(text))
}

impl Report<'_> {
    /// The gate's, since a report is read before a merge.
    pub fn verdict(&self) -> Verdict {
        self.snapshot.gate().verdict
    }

    pub fn title(&self) -> String {
        format!("{}: {}", self.snapshot.worktree.repository, self.snapshot.name())
    }

    pub fn context(&self) -> Vec<(&'static str, String)> {
        let (snapshot, code) = (self.snapshot, &self.snapshot.code);
        let row = WorktreeRow::of(snapshot, self.clock);
        let (agent, tests) = (row.state.text, row.tests.text);
        let shape = self
            .briefing
            .shape
            .iter()
            .map(|(kind, files, size)| format!("{kind}: {}, {size}", counted(*files, "file")));
        let taker = quiz_status::standing(snapshot).map(|(entry, _)| format!(", by {}", entry.who));
        let facts = [
            ("Base", code.base.as_ref().map(ToString::to_string).unwrap_or_default()),
            ("Change", shape.collect::<Vec<_>>().join("; ")),
            ("Spec", code.spec().map_or("none".to_owned(), |spec| spec.folders.join(", "))),
            ("Agent", format!("{agent}, {tests}").trim_end_matches(", ").to_owned()),
            ("Proof", proof::status(snapshot).map(|status| status.text).unwrap_or_default()),
            ("Quiz", phrases::quiz(snapshot).text + &taker.unwrap_or_default()),
            ("Written", self.clock.full(self.clock.now)),
        ];
        facts.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    /// A hunk that serves several requirements is in each of their groups.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let code = &self.snapshot.code;
        let having = |is_it: &dyn Fn(&Hunk) -> bool| {
            code.change.hunks().filter(|(_, hunk)| is_it(hunk)).collect::<Vec<_>>()
        };
        let required =
            code.spec().into_iter().flat_map(|spec| &spec.requirements).map(|wanted| Group {
                title: wanted.id.to_string(),
                text: &wanted.text,
                hunks: having(&|hunk| code.tracings.serves(hunk.id, &wanted.id)),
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

    pub fn open_findings(&self) -> Vec<FindingView<'_>> {
        let mut open = FindingView::all(self.snapshot.decidable().filter(|found| found.is_open()));
        open.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        open
    }

    /// Each with who closed it, and their reason.
    pub fn decisions(&self) -> impl Iterator<Item = ((String, &str), FindingView<'_>)> {
        let all = self.snapshot.decidable().map(FindingView::of);
        all.filter(|shown| shown.decision.is_some())
            .filter_map(|shown| Some((shown.closure(self.clock)?, shown)))
    }

    pub fn claims(&self) -> &[Claim] {
        self.snapshot.agent.as_ref().map_or(&[], |agent| &agent.claims)
    }

    /// Our latest run, with a word on whether it is of this content, and the harness's latest.
    pub fn checks(&self) -> Vec<(&Checkpoint, String)> {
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
