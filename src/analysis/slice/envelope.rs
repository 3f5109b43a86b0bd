//! Files that a slice changed and its envelope does not allow.

use globset::{GlobBuilder, GlobMatcher};

use crate::domain::{
    change::{Change, FileChange, FileStatus},
    digest::Digest,
    findings::{
        finding::{Evidence, Finding},
        rule::Rule,
    },
    location::Location,
    path::{FileKind, within},
    spec::envelope::{Envelope, Term},
};

struct Pattern<'a> {
    term: &'a Term,
    text: String,
    glob: Option<GlobMatcher>,
}

impl<'a> Pattern<'a> {
    fn new(term: &'a Term, root: &str) -> Self {
        let typed = term.text.replace('\\', "/");
        let inside = within(&typed, root).unwrap_or(&typed);
        let text = inside.trim_start_matches("./").trim_matches('/').to_owned();
        // As in `.gitignore`, `*.md` holds at any depth.
        let anywhere = if text.starts_with('*') && !text.contains('/') { "**/" } else { "" };
        let glob = GlobBuilder::new(&format!("{anywhere}{text}")).literal_separator(true).build();
        Self { term, glob: glob.ok().map(|glob| glob.compile_matcher()), text }
    }

    /// It may name the file or a folder above it, and `[id]` may be meant as it stands.
    fn covers(&self, path: &str) -> bool {
        let mut above = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
        let literal = self.text.trim_end_matches("/**");
        within(path, literal).is_some()
            || self.glob.as_ref().is_some_and(|glob| above.any(|place| glob.is_match(place)))
    }
}

/// Whether a file, a folder or a glob, as a person wrote it, takes in `path`.
pub fn covers(typed: &str, path: &str) -> bool {
    let term = Term { text: typed.to_owned(), location: Location::new("", 1) };
    Pattern::new(&term, "").covers(path)
}

/// `root` is the worktree's, for an envelope that gives absolute paths.
pub fn breaches(
    change: &Change,
    envelope: &Envelope,
    root: &str,
    is_exempt: impl Fn(&str) -> bool,
) -> Vec<Finding> {
    let [allowed, forbidden] = [&envelope.allowed, &envelope.forbidden]
        .map(|terms| terms.iter().map(|term| Pattern::new(term, root)).collect::<Vec<_>>());
    let is_allowed =
        |path: &str| allowed.is_empty() || allowed.iter().any(|pattern| pattern.covers(path));
    let breach = |file: &FileChange, path: &str| {
        // An allowed place inside a forbidden one is an exception to it.
        let is_excepted = |ban: &Pattern| {
            allowed.iter().any(|leave| {
                leave.covers(path) && ban.covers(&leave.text) && !leave.covers(&ban.text)
            })
        };
        if let Some(ban) = forbidden.iter().find(|ban| ban.covers(path) && !is_excepted(ban)) {
            let evidence = Evidence::new("Forbidden", ban.term.location.clone(), &ban.term.text);
            return Some(finding(file, format!("{path} is forbidden by the envelope"), evidence));
        }
        let follows_manifest = || {
            let is_its_manifest = |other: &FileChange| {
                other.path.kind() == FileKind::Manifest
                    && within(&other.path, file.path.folder()).is_some()
                    && is_allowed(&other.path)
            };
            file.path.kind() == FileKind::Lock
                && change.files.iter().any(|other| is_its_manifest(other))
        };
        let first = allowed.first().filter(|_| !is_allowed(path) && !follows_manifest())?;
        let list: Vec<_> = allowed.iter().map(|pattern| pattern.term.text.as_str()).collect();
        let evidence = Evidence::new("Allowed", first.term.location.clone(), list.join("\n"));
        Some(finding(file, format!("{path} is outside the envelope's allowed paths"), evidence))
    };
    let either_end = |file: &FileChange| match &file.status {
        FileStatus::Renamed { from } => breach(file, &file.path).or_else(|| breach(file, from)),
        _ => breach(file, &file.path),
    };
    change
        .files
        .iter()
        .filter(|file| !is_exempt(&file.path))
        .filter_map(|file| either_end(file))
        .collect()
}

fn finding(file: &FileChange, message: String, evidence: Evidence) -> Finding {
    let first = file.hunks.first();
    let content =
        first.map_or(file.digest, |_| Digest::of_parts(file.hunks.iter().map(|hunk| hunk.id.0)));
    let location = file.path.at(first.map_or(1, |hunk| hunk.first_changed_line()));
    let fix = "Put the file back as it was, or have a person widen the envelope.";
    Finding {
        hunk: first.map(|hunk| hunk.id),
        evidence: vec![evidence],
        ..Finding::new(Rule::OutOfEnvelope, location, content, message, fix)
    }
}

/// The envelope's paths, with `!` before a forbidden one.
pub fn paths(envelope: &Envelope) -> Vec<String> {
    let forbidden = envelope.forbidden.iter().map(|term| format!("!{}", term.text));
    envelope.allowed.iter().map(|term| term.text.clone()).chain(forbidden).collect()
}

/// Otherwise the quickest answer to `out-of-envelope` would be to edit the envelope.
pub fn widened(file: &str, before: &[String], now: &[String]) -> Option<Finding> {
    let limits = |paths: &[String]| paths.iter().any(|path| !path.starts_with('!'));
    let gained = now
        .iter()
        .filter(|path| !path.starts_with('!') && !before.contains(path) && limits(before));
    let lifted =
        before.iter().filter(|path| !now.contains(path)).filter_map(|path| path.strip_prefix('!'));
    let unlimited = (limits(before) && !limits(now)).then_some("every path");
    let opened =
        gained.map(String::as_str).chain(lifted).chain(unlimited).collect::<Vec<_>>().join(", ");
    if opened.is_empty() {
        return None;
    }
    let location = Location::new(file, 1);
    let evidence = [("Before", before), ("Now", now)]
        .map(|(label, paths)| Evidence::new(label, location.clone(), paths.join("\n")));
    let message = format!("The envelope was widened during the slice, and now allows {opened}");
    let fix = "Put the envelope back. If a person widened it, they override this.";
    Some(Finding {
        evidence: evidence.into(),
        ..Finding::new(Rule::SpecEdited, location, &opened, message, fix)
    })
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;

    use super::*;
    use crate::analysis::{diff::change_of, testing::described};

    fn outside(allowed: &[&str], forbidden: &[&str], changed: &[&str]) -> String {
        let terms = |paths: &[&str]| {
            paths
                .iter()
                .map(|path| Term { text: (*path).into(), location: Location::new("e.md", 1) })
                .collect()
        };
        let envelope = Envelope {
            allowed: terms(allowed),
            forbidden: terms(forbidden),
            ..Envelope::default()
        };
        let files: Vec<_> = changed.iter().map(|path| (*path, "", "x\n")).collect();
        described(&breaches(&change_of(&files), &envelope, "/srv/shop", |_| false))
    }

    #[test]
    fn a_path_may_be_a_file_a_folder_or_a_glob() {
        let allowed = ["./a.py", "/srv/shop/lib/", "ui\\*.tsx", "*.md", "app/[id]/**"];
        let changed = [
            "a.py",
            "a.pyi",
            "lib/x/y.py",
            "libs/y.py",
            "ui/a.tsx",
            "ui/x/a.tsx",
            "d/e.md",
            "app/[id]/p.ts",
        ];
        assert_snapshot!(outside(&allowed, &[], &changed));
    }

    #[test]
    fn a_ban_wins_unless_the_allowed_place_lies_within_it() {
        let changed = ["src/export/a.py", "src/export/b.sql", "src/c.py", "tests/d.py"];
        assert_snapshot!(outside(&["src/export/**", "tests"], &["src/**", "*.sql"], &changed));
        assert_snapshot!(outside(&["src/**"], &["src/export/"], &changed[..1]));
        assert_snapshot!(outside(&[], &["tests/"], &changed));
    }

    #[test]
    fn a_lock_file_follows_its_allowed_manifest() {
        assert_eq!(outside(&["Cargo.toml"], &[], &["Cargo.lock", "Cargo.toml"]), "");
        assert_snapshot!(outside(&["Cargo.toml"], &[], &["Cargo.lock"]));
    }

    #[test]
    fn only_a_looser_envelope_is_a_finding() {
        let list = |paths: &str| paths.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let found = |(before, now)| widened("e.md", &list(before), &list(now));
        let looser = [("a", "a b"), ("a !b", "a"), ("a", "")].map(|case| found(case).unwrap());
        assert_snapshot!(described(&looser));
        assert_eq!([("a b", "a !c"), ("", "a"), ("a", "a")].map(found), [None, None, None]);
    }
}
