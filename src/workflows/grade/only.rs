//! Holds what `since` passes over to account, so that moving it hides nothing.

use jiff::Timestamp;

use crate::{
    analysis::increment,
    domain::{
        digest::Digest,
        error::Result,
        findings::verdict::Verdict,
        not_read::NotRead,
        reviews::grade::{Grading, Reason},
        spec::requirement::Spec,
    },
    review::{
        increment::{IncrementReader, Start},
        snapshot::Snapshot,
    },
    system::git::trees::Tree,
};

/// Each file changed between the last grading and `start` is reported. An untraced hunk there
/// blocks, as does one that a blocked attempt at the same target left behind.
pub fn add_passed_over(
    grading: &mut Grading,
    reader: &IncrementReader,
    snapshot: &Snapshot,
    spec: &Spec,
    start: &Start,
    present: &Tree,
) {
    let earlier: Vec<_> = snapshot.gradings().collect();
    let Some(&(last_time, last)) = earlier.last() else { return };
    let is_attempt = |(_, other): &&(Timestamp, &Grading)| {
        other.has_target_of(grading) && other.verdict != Verdict::Clear
    };
    let attempts = earlier.iter().rev().take_while(is_attempt).count();
    let settled = match earlier[..earlier.len() - attempts].last() {
        Some((time, before)) => (before.checkpoint, Some(*time)),
        None => (earlier[0].1.from, None),
    };
    let gap_after = |(id, time): (Digest, Option<Timestamp>)| -> Result<_> {
        let gap = reader.gap(&Start { tree: reader.kept(id)?, time }, start, present)?;
        let tracings = reader.trace(&gap, spec);
        Ok((gap, tracings))
    };
    let reasons = || -> Result<Vec<Reason>> {
        let (gap, tracings) = gap_after(settled)?;
        let mut reasons = increment::untraced(&gap, &tracings);
        // A hunk that the increment took out again is no longer delivered.
        reasons.retain(|reason| {
            let hunk = reason.finding(last_time).hunk.and_then(|id| gap.hunk(id));
            hunk.is_none_or(|(file, hunk)| reader.still_stands(file, hunk, present))
        });
        let (gap, tracings) = gap_after((last.checkpoint, Some(last_time)))?;
        reasons.extend(increment::ungraded(&gap, &tracings, &last.target, &grading.since));
        Ok(reasons)
    };
    match reasons() {
        Ok(reasons) => grading.reasons.extend(reasons),
        Err(error) => grading.not_read.push(NotRead::minor("changes before `since`", error)),
    }
}
