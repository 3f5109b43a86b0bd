//! Where a slice starts, and what changed since.

use jiff::Timestamp;

use crate::{
    domain::{
        error::Result,
        not_read::NotRead,
        reviews::{
            pair::Pass,
            slice::{Slice, SliceState},
        },
    },
    review::{
        code::range::{Diff, Range},
        snapshot::Snapshot,
    },
    system::git::trees::{Capture, Tree, Trees},
};

pub struct Start {
    pub tree: Tree,
    /// As the report gives it: "the end of slice T1".
    pub words: String,
    /// What the agent did before this was in an earlier slice.
    pub time: Option<Timestamp>,
    /// The base of the whole change when the tree was kept.
    base: Option<String>,
    pub remark: Option<NotRead>,
}

impl Start {
    /// `own` is the slice, if it has had a pass. Later rounds start where the first did, so that
    /// moving `since` hides nothing.
    pub fn find(
        trees: &Trees,
        snapshot: &Snapshot,
        own: Option<&Slice>,
        round: u8,
        since: Option<&str>,
    ) -> Result<Self> {
        let cleared = snapshot.slices.iter().rfind(|slice| slice.state() == SliceState::Cleared);
        let resumed = own
            .filter(|own| own.state() != SliceState::Cleared || round > 1 || cleared == Some(own));
        let named = since
            .map(|since| Self::at_commit(trees, snapshot, Some(since), format!("--since {since}")))
            .transpose()?;
        let kept = match (named, resumed, cleared) {
            (Some(named), ..) if round == 1 => return Ok(named),
            (named, Some(Slice { pass, .. }), _) => {
                let before = snapshot
                    .slices
                    .iter()
                    .find(|other| other.pass.to == pass.from && other.id() != pass.slice);
                Self::kept(trees, pass, true, before.map(|slice| slice.time)).map(|start| {
                    let moved = named.filter(|named| named.tree != start.tree);
                    let why = "every round of a slice starts where its first did";
                    Self { remark: moved.map(|named| NotRead::minor(named.words, why)), ..start }
                })
            }
            (_, None, Some(slice)) => Self::kept(trees, &slice.pass, false, Some(slice.time)),
            (_, None, None) => return Self::at_base(trees, snapshot),
        };
        // More is reviewed than need be, and nothing less.
        kept.or_else(|error| {
            let remark = NotRead::minor("the slice's own start, so it runs from the base", error);
            Ok(Self { remark: Some(remark), ..Self::at_base(trees, snapshot)? })
        })
    }

    pub fn at_end_of(trees: &Trees, pass: &Pass) -> Result<Self> {
        Self::kept(trees, pass, false, None)
    }

    fn kept(
        trees: &Trees,
        pass: &Pass,
        is_its_start: bool,
        time: Option<Timestamp>,
    ) -> Result<Self> {
        let (id, words) = if is_its_start {
            (pass.from, pass.start.clone())
        } else {
            (pass.to, format!("the end of slice {}", pass.slice))
        };
        let tree = trees.state.tree(id)?;
        trees.commit_of(&tree)?;
        Ok(Self { tree, words, time, base: pass.binding.base.clone(), remark: None })
    }

    fn at_base(trees: &Trees, snapshot: &Snapshot) -> Result<Self> {
        let base = snapshot.code.base_id().cloned();
        let words = base
            .as_ref()
            .map_or("the empty repository".to_owned(), |base| format!("the base, {base:.7}"));
        Ok(Self { time: None, ..Self::at_commit(trees, snapshot, base.as_deref(), words)? })
    }

    fn at_commit(
        trees: &Trees,
        snapshot: &Snapshot,
        revision: Option<&str>,
        words: String,
    ) -> Result<Self> {
        let commit = revision.map(|revision| trees.git.resolve(revision)).transpose()?;
        let time = trees.git.describe_base(commit, String::new()).time;
        Ok(Self {
            tree: Tree::of_commit(commit),
            words,
            time,
            base: snapshot.code.base_id().cloned(),
            remark: None,
        })
    }

    /// `is_checked_out` says that `end` is the working tree.
    pub fn diff(
        &self,
        trees: &Trees,
        snapshot: &Snapshot,
        end: &Capture,
        is_checked_out: bool,
    ) -> Result<Diff> {
        let code = &snapshot.code;
        let (has_moved, is_own) = (self.base.as_ref() != code.base_id(), code.own_files(trees.git));
        let range = Range {
            from: self.tree.clone(),
            to: end.tree.clone(),
            ends_at_worktree: is_checked_out,
        };
        range.diff(trees, |file| {
            !code.records.hold(&file.path) && (!has_moved || is_own(&file.path))
        })
    }
}
