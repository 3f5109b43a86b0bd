//! Which change a push would put on the default branch.

use crate::{domain::error::Result, review::Request, system::git::Git};

/// `refs` is what git gives a pre-push hook. `None` if the default branch gains nothing.
pub fn request(git: &Git, refs: &str, usual: &Request) -> Result<Option<Request>> {
    let Some(default) = git.default_branch() else { return Ok(None) };
    let target = format!("refs/heads/{}", default.name);
    let pushed = refs.lines().find_map(|line| match *line.split_whitespace().collect::<Vec<_>>() {
        [.., ours, to, theirs] if to == target && ours.bytes().any(|digit| digit != b'0') => {
            Some((ours, theirs))
        }
        _ => None,
    });
    let Some((ours, theirs)) = pushed else { return Ok(None) };
    let head = git.resolve(ours)?;
    let base = git.resolve(theirs).ok().and_then(|theirs| git.merge_base(head, theirs));
    // Only a worktree has transcripts and logs, so it is what is reviewed when it is what is pushed.
    let is_checked_out = !git.is_bare()
        && git.head() == Some(head)
        && git.changed_files(Some(head), None)?.iter().all(|file| file.is_untracked);
    Ok(Some(Request {
        base: base.map(|base| base.to_string()),
        head: (!is_checked_out).then(|| head.to_string()),
        ..usual.clone()
    }))
}
