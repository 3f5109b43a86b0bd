//! Hands a review, a false claim or a BLOCK back to an agent that is about to stop.

use std::{path::Path, sync::Arc};

use jiff::Timestamp;

use super::{Call, cannot_keep};
use crate::{
    domain::{
        agent::feedback::{HOOK_OPENING, Progress},
        error::Result,
        findings::{finding::Finding, rule::Severity},
        text::counted,
    },
    render::markdown::{self, Parcel},
    review::{Context, Request, Stop, sessions::transcripts, watch::repo::RepoReview},
    system::{
        git::Git,
        state::{
            Sessions, Stops,
            outbox::{Letter, Outbox},
        },
        versioned::cannot_write,
    },
};

/// Beyond this, an agent that cannot fix it would never stop.
const MOST_IN_A_ROW: u8 = 2;
const MOST_FINDINGS: usize = 8;
const ADVICE: &str = ", and found what follows. Fix each \
item. Where you cannot, or a finding is mistaken, say so plainly in your closing message, and take \
back any claim that no run supports. Only a person may override a finding.";

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    LetGo,
    /// With what to tell the agent.
    HandBack(String),
    /// It was handed back as often as it may be. With what to tell the person.
    GiveUp(String),
}

pub fn answer(call: &Call, context: &Context, folder: &Path, now: Timestamp) -> Result<Answer> {
    let folder = call.cwd.as_deref().unwrap_or(folder);
    let Some(transcript) = call.transcript(&context.environment, folder)? else {
        return Ok(Answer::LetGo);
    };
    let request = Request {
        transcripts: vec![transcript],
        stop: Some(Stop { last_message: call.last_assistant_message.clone().unwrap_or_default() }),
        ..context.request.clone()
    };
    let (sessions, session) = (Sessions::new(&context.environment.state_dir), call.session()?);
    if let Some(review) = waiting_review(&session, &request, context, now)? {
        return Ok(Answer::HandBack(review));
    }
    let (mut due, prompts) = due(request, context, folder, now)?;
    let last = sessions.stops(&session);
    let is_new_turn = call.stop_hook_active != Some(true) && prompts > last.prompts;
    let earlier = if is_new_turn { 0 } else { last.refused };
    let refused = if due.is_empty() { 0 } else { (earlier + 1).min(MOST_IN_A_ROW) };
    if refused > 0 || last.refused > 0 {
        // Uncounted, it could be handed back for ever, so a failure here lets it go.
        sessions
            .keep_stops(&session, Stops { refused, prompts })
            .map_err(|error| cannot_keep(&sessions, &error))?;
    }
    let Some(first) = due.first() else { return Ok(Answer::LetGo) };
    if earlier >= MOST_IN_A_ROW {
        let count = counted(due.len(), "finding");
        return Ok(Answer::GiveUp(format!(
            "dawnwatch: {count} still open after two tries. {}",
            first.message
        )));
    }
    let more = due.drain(due.len().min(MOST_FINDINGS)..).count();
    let note =
        if more > 0 { format!("\n`dawnwatch check` lists {more} more.\n") } else { String::new() };
    let findings = due.into_iter().map(|finding| (finding, Vec::new())).collect();
    let items =
        markdown::send_back(&Parcel { note: String::new(), findings, comments: Vec::new() });
    Ok(Answer::HandBack(format!("{HOOK_OPENING}{ADVICE}\n\n{items}{note}")))
}

/// A review that a person sent, and that the transcript does not show yet.
fn waiting_review(
    session: &str,
    request: &Request,
    context: &Context,
    now: Timestamp,
) -> Result<Option<String>> {
    let outbox = Outbox::new(&context.environment.state_dir);
    let mut letters = outbox.letters(session);
    letters.retain(|letter| letter.handed_over < MOST_IN_A_ROW);
    let Some(path) = request.transcripts.first().filter(|_| !letters.is_empty()) else {
        return Ok(None);
    };
    let read = transcripts::named_in(path, request, &context.environment.cache())?;
    let is_waiting = |letter: &Letter| {
        read.iter().all(|one| one.progress_of(&letter.id, now) == Progress::NotDelivered)
    };
    let Some(mut letter) = letters.into_iter().find(is_waiting) else { return Ok(None) };
    letter.handed_over += 1;
    outbox.keep(session, &letter).map_err(|error| cannot_write(&outbox.folder, &error))?;
    Ok(Some(letter.text))
}

/// What the agent has to answer for, claims first, and how many prompts it has had.
fn due(
    request: Request,
    context: &Context,
    folder: &Path,
    now: Timestamp,
) -> Result<(Vec<Finding>, usize)> {
    let is_false_claim = |finding: &Finding| {
        finding.rule.id().starts_with("claim-")
            && finding.is_open()
            && finding.severity >= Severity::Medium
    };
    if Git::discover(folder).is_err() {
        let (findings, prompts) = transcripts::closing_audit(&request, &context.environment)?;
        return Ok((findings.into_iter().filter(is_false_claim).collect(), prompts));
    }
    let snapshot =
        RepoReview::snapshot_of(&Arc::new(Context { request, ..context.clone() }), folder, now)?;
    let Some(agent) = &snapshot.agent else { return Ok((Vec::new(), 0)) };
    // A session that only talked is not asked to fix what others did.
    let is_due =
        |finding: &&Finding| is_false_claim(finding) || (finding.blocks() && agent.did_work);
    let mut findings: Vec<Finding> = snapshot.findings.iter().filter(is_due).cloned().collect();
    findings.sort_by_key(|finding| !is_false_claim(finding));
    Ok((findings, agent.prompts))
}
