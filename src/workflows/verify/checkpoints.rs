//! Finding a checkpoint by what a person types, and going back to one.

use crate::{
    domain::{
        checks::checkpoint::Checkpoint,
        error::{Error, Result},
    },
    review::snapshot::Snapshot,
};

const SHORTEST_ID: usize = 4;

/// By its name or id, or `latest` or `good`. Of several with one name, the newest.
pub fn named<'a>(snapshot: &'a Snapshot, typed: &str) -> Result<&'a Checkpoint> {
    let is_it = |checkpoint: &&Checkpoint| {
        checkpoint.name.eq_ignore_ascii_case(typed)
            || (typed.len() >= SHORTEST_ID && checkpoint.id.to_string().starts_with(typed))
    };
    let found =
        snapshot.checkpoints.iter().rfind(is_it).or_else(|| match typed.to_lowercase().as_str() {
            "latest" => snapshot.checkpoints.last(),
            "good" => snapshot.verified.last_good(),
            _ => None,
        });
    found.ok_or_else(|| {
        Error::usage(
            format!("this branch has no checkpoint `{typed}`"),
            "`dawnwatch checkpoints` lists them",
        )
    })
}

/// The patch that turns the working tree into what the checkpoint checked.
pub fn patch(snapshot: &Snapshot, checkpoint: &Checkpoint) -> Result<Vec<u8>> {
    let run = checkpoint.run().ok_or_else(|| {
        Error::usage(
            format!("“{}” is a harness's checkpoint, which keeps no content", checkpoint.name),
            "name one of `dawnwatch verify`",
        )
    })?;
    snapshot.with_trees(|trees| {
        let now = snapshot.capture(trees)?.tree;
        trees.patch(&now, &trees.state.tree(run.tree)?)
    })
}
