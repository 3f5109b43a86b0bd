//! `spec-edited`: what the base asked for was reworded or removed, along with the code.

use std::collections::HashSet;

use crate::{
    domain::{
        change::{Change, FileChange, FileStatus, Hunk, LineKind},
        findings::{
            finding::{Evidence, Finding},
            rule::Rule,
        },
        location::Location,
        path::{FileKind, within},
        spec::requirement::{RequirementId, Spec},
        text::one_line,
    },
    formats::spec::{belongs_to, is_copy},
};

/// One spec at both ends of the change. It is empty at an end where it does not exist.
pub struct Revision {
    pub before: Spec,
    pub after: Spec,
}

/// A requirement or a scenario.
struct Statement<'a> {
    noun: &'static str,
    name: &'a str,
    requirements: &'a [RequirementId],
    lines: Vec<&'a str>,
    location: &'a Location,
}

impl Statement<'_> {
    fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// Whether `later` says the same. A further row of examples only adds to a scenario.
    fn survives_in(&self, later: &Self) -> bool {
        let is_new_row = |line: &str| {
            line.starts_with('|') && !self.lines.iter().any(|own| wording(own).eq(wording(line)))
        };
        let kept = later.lines.iter().copied().filter(|line| !is_new_row(line));
        self.lines.iter().copied().flat_map(wording).eq(kept.flat_map(wording))
    }

    /// The share of their words that two statements have in common.
    fn likeness(&self, other: &Self) -> f32 {
        let [own, others] = [self, other].map(|statement| {
            statement.lines.iter().flat_map(|line| line.split_whitespace()).collect::<HashSet<_>>()
        });
        own.intersection(&others).count() as f32 / own.union(&others).count().max(1) as f32
    }
}

/// What is left when wrapping, mark-up and ticks are set aside.
fn wording(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_whitespace() && !"`✅✔✓\u{fe0f}".contains(*c))
}

fn statements(spec: &Spec) -> Vec<Statement<'_>> {
    let requirements = spec.requirements.iter().map(|requirement| Statement {
        noun: "Requirement",
        name: requirement.id.as_str(),
        requirements: std::slice::from_ref(&requirement.id),
        lines: vec![&requirement.text],
        location: &requirement.location,
    });
    let scenarios = spec.scenarios.iter().map(|scenario| Statement {
        noun: "Scenario",
        name: &scenario.name,
        requirements: &scenario.requirements,
        lines: [&scenario.name].into_iter().chain(&scenario.steps).map(String::as_str).collect(),
        location: &scenario.location,
    });
    requirements.chain(scenarios).collect()
}

pub fn findings(change: &Change, revisions: &[Revision]) -> Vec<Finding> {
    if !change.files.iter().any(|file| is_code(file, revisions)) {
        return Vec::new();
    }
    // Under any number and in any of the specs, so that renumbering and moving are no edits.
    let present: Vec<_> = revisions.iter().flat_map(|spec| statements(&spec.after)).collect();
    let mut found = Vec::new();
    for Revision { before, after } in revisions {
        let (old, mut new) = (statements(before), statements(after));
        new.retain(|later| !old.iter().any(|earlier| earlier.survives_in(later)));
        for earlier in &old {
            let is_kept = present.iter().any(|later| earlier.survives_in(later));
            if !is_kept && !is_applied_delta(earlier, revisions) {
                found.push(finding(change, earlier, successor(earlier, &new)));
            }
        }
    }
    found
}

fn is_code(file: &FileChange, revisions: &[Revision]) -> bool {
    let mut places = revisions.iter().flat_map(|r| r.before.folders.iter().chain(&r.after.folders));
    let is_of_spec = |place: &String| {
        belongs_to(place, &file.path) || (!place.is_empty() && within(&file.path, place).is_some())
    };
    match file.path.kind() {
        FileKind::Code | FileKind::Test => true,
        FileKind::Other => {
            !file.path.starts_with('.') && !file.new_text.is_empty() && !places.any(is_of_spec)
        }
        FileKind::Docs | FileKind::Manifest | FileKind::Lock => false,
    }
}

/// Archiving an OpenSpec change rewrites the requirements that it lists as modified or removed.
fn is_applied_delta(earlier: &Statement, revisions: &[Revision]) -> bool {
    revisions.iter().map(|revision| &revision.after).any(|delta| {
        delta.folders.iter().any(|place| is_copy(place, &earlier.location.file))
            && earlier.requirements.iter().any(|id| delta.requirement(id).is_some())
    })
}

fn successor<'a>(earlier: &Statement, new: &'a [Statement<'a>]) -> Option<&'a Statement<'a>> {
    let score = |later: &Statement| f32::from(later.name == earlier.name) + earlier.likeness(later);
    let alike = new.iter().filter(|later| later.noun == earlier.noun && score(later) >= 0.5);
    alike.max_by(|a, b| score(a).total_cmp(&score(b)))
}

fn finding(change: &Change, earlier: &Statement, later: Option<&Statement>) -> Finding {
    let shown = hunk_showing(change, earlier.location);
    let location = match (later, shown) {
        (Some(later), _) => later.location.clone(),
        (None, Some((file, hunk))) => file.path.at(hunk.first_changed_line()),
        (None, None) => earlier.location.clone(),
    };
    let (before, after) = (earlier.text(), later.map(Statement::text));
    let content = [earlier.name, &before, "\0", after.as_deref().unwrap_or_default()];
    let content: String = content.into_iter().flat_map(wording).collect();
    let verb = if later.is_some() { "reworded" } else { "removed" };
    let (noun, name) = (earlier.noun, one_line(earlier.name, 60));
    let message = format!("{noun} “{name}” was {verb} in a change that also changes code");
    let fix = "Restore the wording of the base, or change the spec in a change of its own.";
    let evidence = vec![
        Evidence::new("Before", earlier.location.clone(), before),
        Evidence::new("After", location.clone(), after.unwrap_or_else(|| "(removed)".into())),
    ];
    Finding {
        evidence,
        hunk: shown.map(|(_, hunk)| hunk.id),
        ..Finding::new(Rule::SpecEdited, location, content, message, fix)
    }
}

/// The first hunk that changes the base's file at or below this line.
fn hunk_showing<'a>(change: &'a Change, old: &Location) -> Option<(&'a FileChange, &'a Hunk)> {
    let file = change.files.iter().find(|file| *path_at_base(file) == *old.file)?;
    let reaches = |hunk: &&Hunk| {
        hunk.changed()
            .any(|line| line.old_number >= old.line + u32::from(line.kind == LineKind::Added))
    };
    Some((file, file.hunks.iter().find(reaches)?))
}

pub fn path_at_base(file: &FileChange) -> &str {
    match &file.status {
        FileStatus::Renamed { from } => from,
        _ => &file.path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::{diff::change_of, testing::described},
        formats::spec::{SpecFile, parse},
    };

    #[test]
    fn a_reworded_or_removed_requirement_is_shown_and_a_renumbered_one_is_not() {
        let (path, old) = ("spec/requirements.md", "- F1 Orders are paid.\n- F2 Mail is sent.\n");
        let spec =
            |text: &str| parse("spec", &[SpecFile { path: path.into(), text: text.into() }]).0;
        let found = |new| {
            let change = change_of(&[(path, old, new), ("a.py", "", "a = 1\n")]);
            described(&findings(&change, &[Revision { before: spec(old), after: spec(new) }]))
        };
        insta::assert_snapshot!(found("- F1 Some orders are paid.\n"));
        assert_eq!(found(&old.replace("F2", "F7")), "");
    }
}
