//! What questions are made from.

use std::collections::HashMap;

use crate::{
    analysis::{
        reach::{Codebase, Site},
        record::authorship::Author,
    },
    domain::{
        change::{Change, HunkId},
        checks::proof::PartResult,
        digest::Digest,
        findings::finding::{Finding, FindingId},
        spec::{requirement::Spec, trace::Tracings},
    },
};

pub struct Material<'a> {
    pub change: &'a Change,
    pub codebase: &'a Codebase,
    /// The weightiest first.
    pub sites: &'a [Site<'a>],
    pub spec: Option<&'a Spec>,
    pub tracings: &'a Tracings,
    pub authors: &'a HashMap<HunkId, Author>,
    pub findings: &'a [Finding],
    /// As the proof of this content has them.
    pub parts: &'a [PartResult],
    pub proof_findings: Vec<FindingId>,
    /// The added lines of a file that our own run of the tests did not reach.
    pub uncovered: &'a (dyn Fn(Digest) -> &'a [u32] + Sync),
}
