//! Which change a push would put on the default branch.

use crate::{
    domain::error::{Error, Result},
    review::Request,
    system::git::Git,
};

/// `refs` is what git gives a pre-push hook. `None` if the default branch gains nothing.
pub fn request(git: &Git, refs: &str, usual: &Request) -> Result<Option<Request>> {
    let Some(default) = git.default_branch() else { return Ok(None) };
    let (target, is_commit) =
        (format!("refs/heads/{}", default.name), |id: &str| id.contains(|digit| digit != '0'));
    let pushed = refs.lines().find_map(|line| match *line.split_whitespace().collect::<Vec<_>>() {
        [.., ours, to, theirs] if to == target && is_commit(ours) => Some((ours, theirs)),
        _ => None,
    });
    let Some((ours, theirs)) = pushed else { return Ok(None) };
    let head = git.resolve(ours)?;
    let fork = || {
        let unknown = || {
            Error::unavailable(
                format!("cannot tell what this push adds to the remote's {}", default.name),
                "fetch it first",
            )
        };
        git.resolve(theirs).ok().and_then(|theirs| git.merge_base(head, theirs)).ok_or_else(unknown)
    };
    let base = is_commit(theirs).then(fork).transpose()?.map(|base| base.to_string());
    let is_clean = || git.changed_files(Some(head), None).is_ok_and(|files| files.is_empty());
    // What lies uncommitted in the worktree is not pushed.
    let is_checked_out = !git.is_bare() && git.head() == Some(head) && is_clean();
    Ok(Some(Request { base, head: (!is_checked_out).then(|| head.to_string()), ..usual.clone() }))
}
