//! The brief of one worktree, line by line. The dashboard, `check` and the report all show it.

use super::{
    phrases::{self, Phrase, Tone, phrase},
    proof,
    sent_review::SentReview,
};
use crate::{
    analysis::wording,
    domain::{
        agent::brief::{Brief, Note, NoteKind, Reply},
        findings::{
            finding::{Finding, FindingId, FindingState},
            row::FindingRow,
            rule::{Rule, Severity},
            verdict::Verdict,
        },
        location::Location,
        path::RepoPath,
        text::{counted, one_line, some_of},
    },
    review::{code::arrivals::Arrivals, snapshot::Snapshot},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Section {
    Asked,
    Answer,
    Decide,
    Know,
    Next,
}

impl Section {
    pub const WIDTH: usize = 7;

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether an empty line stands between these two.
    pub fn is_apart_from(self, above: Self) -> bool {
        self != above && matches!(self, Self::Decide | Self::Next)
    }
}

/// The evidence for a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Opens {
    Step(Location),
    Finding(FindingId),
    File(RepoPath),
    NotRead,
    /// The latest.
    Proof,
    SentReview,
    /// The whole account, for a line that stands for several.
    Story,
    Merge,
}

#[derive(Debug, Clone)]
pub struct BriefLine {
    pub section: Section,
    /// A severity, or how the agent is held up.
    pub label: Option<Phrase>,
    pub text: Phrase,
    pub aside: String,
    /// Whether a proof would settle it, and none has been run on this content.
    pub is_provable: bool,
    pub opens: Opens,
}

impl BriefLine {
    pub fn new(section: Section, text: impl ToString, opens: Opens) -> Self {
        Self {
            section,
            label: None,
            text: phrase(text, Tone::Plain),
            aside: String::new(),
            is_provable: false,
            opens,
        }
    }

    fn muted(section: Section, text: impl ToString, opens: Opens) -> Self {
        Self { text: phrase(text, Tone::Muted), ..Self::new(section, "", opens) }
    }
}

/// How many lines each section may have, with the one that counts the rest.
#[derive(Debug, Clone, Copy)]
pub struct Room {
    pub asked: usize,
    pub decide: usize,
    pub know: usize,
}

impl Room {
    pub const SMALL: Self = Self { asked: 2, decide: 4, know: 4 };
    pub const LARGE: Self = Self { asked: 4, decide: 8, know: 8 };
}

pub fn lines(snapshot: &Snapshot, room: Room) -> Vec<BriefLine> {
    if snapshot.is_loading {
        return vec![BriefLine::muted(Section::Asked, "reading…", Opens::Story)];
    }
    if snapshot.agent.is_none()
        && snapshot.findings.is_empty()
        && snapshot.verdict == Verdict::Clear
        && snapshot.code.change.files.is_empty()
    {
        return vec![next(snapshot)];
    }
    let empty = Brief::default();
    let brief = snapshot.agent.as_ref().map_or(&empty, |agent| &agent.brief);
    [
        asked(snapshot, brief, room.asked),
        at_most(room.decide, "row", decide(snapshot)),
        at_most(room.know, "note", know(snapshot, brief)),
        vec![next(snapshot)],
    ]
    .concat()
}

fn at_most(room: usize, noun: &str, mut lines: Vec<BriefLine>) -> Vec<BriefLine> {
    if lines.len() > room {
        let rest = lines.split_off(room - 1);
        let opens = Some(rest[0].opens.clone()).filter(|opens| matches!(opens, Opens::Finding(_)));
        let text = format!("and {}", counted(rest.len(), &format!("more {noun}")));
        lines.push(BriefLine::muted(rest[0].section, text, opens.unwrap_or(Opens::Story)));
    }
    lines
}

fn asked(snapshot: &Snapshot, brief: &Brief, room: usize) -> Vec<BriefLine> {
    let Some(first) = brief.asks.first() else { return unasked(snapshot) };
    let mut lines: Vec<_> = brief
        .asks
        .iter()
        .take(room)
        .map(|ask| BriefLine {
            aside: counted(ask.changed_lines, "line"),
            ..BriefLine::new(
                Section::Asked,
                one_line(&ask.text.replace("**", ""), 300),
                Opens::Step(ask.location.clone()),
            )
        })
        .collect();
    if let Some(last) = lines.last_mut().filter(|_| brief.asks.len() > room) {
        last.aside += &format!(", +{}", counted(brief.asks.len() - room, "ask"));
    }
    lines.extend(first.reply.as_ref().map(|Reply { text, location, is_cut_short }| {
        let (gist, opens) = (wording::gist(text), Opens::Step(location.clone()));
        if *is_cut_short {
            BriefLine::muted(
                Section::Answer,
                format!("None: the turn was cut short after “{gist}”"),
                opens,
            )
        } else {
            BriefLine::new(Section::Answer, gist, opens)
        }
    }));
    lines
}

/// With no edit to go by, the first prompt or the first commit says most.
fn unasked(snapshot: &Snapshot) -> Vec<BriefLine> {
    let Some(agent) = &snapshot.agent else {
        let commit =
            snapshot.code.change.commits.last().and_then(|commit| commit.message.lines().next());
        let began =
            commit.map(|subject| format!(" Its first commit: {subject}")).unwrap_or_default();
        return vec![BriefLine::muted(
            Section::Asked,
            format!("No transcript belongs to this change.{began}"),
            Opens::Story,
        )];
    };
    let prompt = agent.first_prompt.as_ref().map(|text| BriefLine {
        aside: counted(0, "line"),
        ..BriefLine::new(Section::Asked, one_line(text, 300), Opens::Story)
    });
    prompt
        .into_iter()
        .chain(
            agent
                .last_message
                .as_ref()
                .map(|text| BriefLine::new(Section::Answer, wording::gist(text), Opens::Story)),
        )
        .collect()
}

/// What blocks comes first, then an agent that waits, then the rest.
fn decide(snapshot: &Snapshot) -> Vec<BriefLine> {
    let labelled = |label, text: String, opens| BriefLine {
        label: Some(label),
        ..BriefLine::new(Section::Decide, text, opens)
    };
    let open = snapshot.findings.iter().filter(|finding| finding.is_open());
    let (notable, low): (Vec<&Finding>, Vec<_>) =
        open.partition(|finding| finding.severity > Severity::Low);
    let rows = FindingRow::all(notable);
    let mut lines: Vec<_> = rows
        .iter()
        .map(|row| BriefLine {
            aside: row
                .lead
                .hunk
                .filter(|_| row.members.len() == 1)
                .map(|_| row.lead.location.file_name().to_owned())
                .unwrap_or_default(),
            is_provable: row.lead.rule == Rule::ExcuseUnchecked
                && is_provable(snapshot, &row.lead.location),
            ..labelled(phrases::severity(row.lead), row.headline(), Opens::Finding(row.lead.id))
        })
        .collect();
    let unread = snapshot.not_read.iter().find(|input| input.decisive);
    let unread = unread.map(|input| {
        labelled(phrase("unread", Tone::Warn), phrases::not_read(input), Opens::NotRead)
    });
    let holdup = snapshot.agent.as_ref().and_then(|agent| agent.state.holdup());
    let held =
        holdup.map(|holdup| labelled(phrases::hold(holdup), holdup.why.clone(), Opens::Story));
    let blocking = rows.partition_point(|row| row.lead.severity.blocks());
    lines.splice(blocking..blocking, unread.into_iter().chain(held));
    if lines.is_empty() {
        lines.push(match low.first() {
            Some(first) => BriefLine::muted(
                Section::Decide,
                format!("Nothing, apart from {}", counted(low.len(), "LOW finding")),
                Opens::Finding(first.id),
            ),
            None => BriefLine::muted(Section::Decide, "Nothing", Opens::Merge),
        });
    }
    lines
}

/// The latest note of each kind comes before any other, and none repeats a row of Decide.
fn know(snapshot: &Snapshot, brief: &Brief) -> Vec<BriefLine> {
    let is_news = |note: &&Note| {
        note.finding.is_none_or(|id| {
            snapshot
                .finding(id)
                .is_some_and(|finding| matches!(finding.state, FindingState::Decided(_)))
        })
    };
    let notes: Vec<_> = brief.notes.iter().filter(is_news).collect();
    let of_kinds = notes.chunk_by(|one, next| one.kind == next.kind);
    let mut ranked: Vec<(usize, &Note)> =
        of_kinds.flat_map(|alike| alike.iter().rev().copied().enumerate()).collect();
    ranked.sort_by_key(|(age, _)| *age);
    let line = |(_, note): &(usize, &Note)| BriefLine {
        text: phrase(
            &note.text,
            if note.kind == NoteKind::Destructive { Tone::Warn } else { Tone::Plain },
        ),
        is_provable: note.kind == NoteKind::Excuse && is_provable(snapshot, &note.location),
        ..BriefLine::new(Section::Know, "", Opens::Step(note.location.clone()))
    };
    let (latest, earlier) = ranked.split_at(ranked.partition_point(|(age, _)| *age == 0));
    let proved = proof::status(snapshot).map(|Phrase { text, tone }| BriefLine {
        text: phrase(
            format!("Proof: {text}"),
            if tone == Tone::Muted { tone } else { Tone::Plain },
        ),
        ..BriefLine::new(Section::Know, "", Opens::Proof)
    });
    let sent = SentReview::of(snapshot)
        .map(|sent| BriefLine::new(Section::Know, sent.headline(), Opens::SentReview));
    let committed = snapshot.agent.iter().filter(|agent| agent.committed > 0).map(|agent| {
        let count = counted(agent.committed, "session");
        let text = format!("{count} from git: anyone who can push could have written that");
        BriefLine::new(Section::Know, text, Opens::Story)
    });
    (committed.chain(sent).chain(proved))
        .chain(latest.iter().map(line))
        .chain(arrivals(&snapshot.code.arrivals))
        .chain(earlier.iter().map(line))
        .collect()
}

fn is_provable(snapshot: &Snapshot, said: &Location) -> bool {
    let mut excuses = snapshot.agent.iter().flat_map(|agent| &agent.excuses);
    snapshot.verified.proof.is_none() && excuses.any(|excuse| excuse.location == *said)
}

fn arrivals(Arrivals { migrations, dependencies }: &Arrivals) -> impl Iterator<Item = BriefLine> {
    let line = |what, names, file: &RepoPath| {
        BriefLine::new(Section::Know, format!("New {what}: {names}"), Opens::File(file.clone()))
    };
    let migration = migrations
        .first()
        .map(|file| line("migration", some_of(migrations.iter().map(RepoPath::file_name)), file));
    let dependency = dependencies.first().map(|(_, file)| {
        line("dependency", some_of(dependencies.iter().map(|(name, _)| name)), file)
    });
    migration.into_iter().chain(dependency)
}

fn next(snapshot: &Snapshot) -> BriefLine {
    let (code, verified) = (&snapshot.code, &snapshot.verified);
    if code.is_merged || code.change.files.is_empty() {
        let why = if code.is_merged { "It is merged." } else { "Nothing has changed." };
        return BriefLine::muted(Section::Next, why, Opens::Merge);
    }
    let checks = match verified.current_run() {
        Some(run) if run.findings.is_empty() => "checks pass",
        Some(_) => "checks fail",
        None => "checks not run",
    };
    let read =
        phrases::hunks_read(snapshot).map(|read| format!("{} · ", read.text)).unwrap_or_default();
    let text = format!("{read}{checks} · quiz {}", phrases::quiz(snapshot).text);
    BriefLine::new(Section::Next, text, Opens::Merge)
}
