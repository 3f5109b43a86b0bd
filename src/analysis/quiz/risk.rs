//! What could break: old callers, accepted findings, new dependencies and migrations.

use regex::regex;

use super::{
    draft::{Draft, Subject, named},
    material::Material,
    paths::{answered_by_caller, old_edges},
    what::{is_gained, is_informative, is_lost},
};
use crate::{
    analysis::reach::{File, Site},
    domain::{
        change::FileStatus,
        findings::{
            finding::{Finding, FindingState},
            ruling::Ruling,
        },
        path::{FileKind, is_migration},
        quiz::question::QuestionKind,
        spec::trace::Tracing,
        text::one_line,
    },
    formats::manifest,
    syntax::{behaviour::FactKind, outline},
};

/// It takes the last caller, since questions on paths begin with the first.
pub fn relying_callers(material: &Material) -> Vec<Draft> {
    let draft = |site: &Site| {
        let edge = old_edges(site).last()?;
        let is_caught = edge
            .caller
            .file
            .source()
            .handlers
            .iter()
            .any(|handler| handler.attempt.contains(edge.call));
        let error = site.function.facts().find(|fact| {
            fact.kind == FactKind::Error && is_informative(fact) && is_gained(site, fact)
        });
        let lost = || {
            site.before?.facts().find(|fact| {
                is_informative(fact)
                    && is_lost(site, fact)
                    && (fact.kind.is_exit() || fact.kind == FactKind::Condition)
            })
        };
        let (news, ask) = match error.filter(|_| !is_caught) {
            Some(error) => (
                format!("can now fail with `{}`", error.text),
                "Which of these unchanged functions is now open to that?",
            ),
            None => (
                format!("no longer has `{}`", lost()?.text),
                "Which of these unchanged functions was written against the old behaviour?",
            ),
        };
        let explanation = format!(
            "`{}` uses it at {}, and was not changed with it. None of the others names it.",
            edge.caller.name(),
            edge.at()
        );
        let draft = Draft::new(
            QuestionKind::Risk,
            Subject::function(site).weighing(1),
            &edge.caller.label(),
            format!("{} {news}. {ask}", named(site)),
        );
        Some(answered_by_caller(draft, material, site, edge, explanation))
    };
    material.sites.iter().filter_map(draft).collect()
}

/// The changed functions, and then the changed files, that hold none of `findings`.
fn clear_of(material: &Material, findings: &[&Finding]) -> [Vec<String>; 2] {
    let is_in = |site: &Site| {
        findings.iter().any(|found| {
            *found.location.file == *site.change.path && site.function.holds(found.location.line)
        })
    };
    let files = material
        .change
        .files
        .iter()
        .filter(|file| findings.iter().all(|found| *found.location.file != *file.path));
    [
        material
            .sites
            .iter()
            .filter(|site| !is_in(site))
            .map(|site| site.function.label())
            .collect(),
        files.map(|file| file.path.to_string()).collect(),
    ]
}

pub fn overrides(material: &Material) -> Vec<Draft> {
    let draft = |finding: &Finding| {
        let FindingState::Decided(decision) = &finding.state else { return None };
        let file = material
            .change
            .file(&finding.location.file)
            .filter(|_| decision.ruling == Ruling::Override)?;
        let alike: Vec<_> =
            material.findings.iter().filter(|other| other.rule == finding.rule).collect();
        let [functions, files] = clear_of(material, &alike);
        let site = material.sites.iter().find(|site| {
            site.change.path == file.path && site.function.holds(finding.location.line)
        });
        let (right, wrong) = site
            .filter(|_| functions.len() >= 3)
            .map_or((file.path.to_string(), files), |site| (site.function.label(), functions));
        let prompt = format!(
            "A finding was overridden, and will ship. Its rule: “{}” Where is that broken?",
            finding.statement()?
        );
        let explanation = format!(
            "{}. {} accepted it: “{}”",
            finding.message,
            decision.who,
            one_line(decision.reason.as_str(), 200)
        );
        Some(
            Draft::new(
                QuestionKind::Risk,
                Subject::line(file, finding.location.line, 12),
                finding.rule.id(),
                prompt,
            )
            .answered(right, wrong, explanation),
        )
    };
    material.findings.iter().filter_map(draft).collect()
}

pub fn untraced(material: &Material) -> Vec<Draft> {
    let is_all = |site: &Site, is_so: fn(&Tracing) -> bool| {
        let parts = site.function.parts(material.tracings);
        !parts.is_empty() && parts.iter().all(|part| is_so(&part.tracing))
    };
    let asked = (material.sites.iter())
        .filter(|site| is_all(site, |tracing| tracing.traces().iter().any(|trace| trace.sure)));
    let draft = |site: &Site| {
        let prompt =
            "Which of these changes would ship although it traces to no requirement?".to_owned();
        let explanation = "Nothing ties it to the spec, so nobody may have asked for it. Each of the others has a requirement.".to_owned();
        Draft::new(QuestionKind::Risk, Subject::function(site).weighing(2), "requirement", prompt)
            .answered(
                site.function.label(),
                asked.clone().map(|other| other.function.label()),
                explanation,
            )
    };
    material
        .sites
        .iter()
        .filter(|site| is_all(site, |tracing| *tracing == Tracing::Untraced))
        .map(draft)
        .collect()
}

pub fn dependencies(material: &Material) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for file in &material.change.files {
        let had = manifest::dependencies(&file.path, &file.old_text).unwrap_or_default();
        for name in manifest::added(&file.path, &file.old_text, &file.new_text) {
            let mut added = file.hunks.iter().flat_map(|hunk| hunk.added());
            let Some(line) = added.find(|line| line.text.contains(&name)) else { continue };
            let prompt = format!("Which dependency does this change bring into {}?", file.path);
            let explanation = format!(
                "It is added as `{}`. The others were there before.",
                one_line(&line.text, 100)
            );
            drafts.push(
                Draft::new(
                    QuestionKind::Risk,
                    Subject::line(file, line.new_number, 9),
                    &name,
                    prompt,
                )
                .answered(&name, had.clone(), explanation),
            );
        }
    }
    drafts
}

/// What an existing file has come to depend on.
pub fn imports(material: &Material) -> Vec<Draft> {
    fn lines(file: &File) -> impl Iterator<Item = (u32, &str)> {
        let all = (1..).zip(file.source().uncommented.lines().map(str::trim));
        all.filter(|(_, line)| {
            outline::is_import(line)
                && line.len() <= 110
                && !line.ends_with(['{', '('])
                && !regex!(r"^(?:pub )?mod |^use super::\*").is_match(line)
        })
    }
    let draft = |file: &File| {
        let (change, old) = (
            file.change.as_ref().filter(|change| change.status != FileStatus::Added)?,
            file.old()?,
        );
        // A further name from the same module is no new dependency.
        let module = |line: &str| {
            regex!(r#"["']([^"']+)["']|^(?:from|import) ([\w.]+)|^(?:pub )?use ([\w:]+)::"#)
                .captures_iter(line)
                .last()
                .and_then(|found| Some(found.iter().skip(1).flatten().next()?.as_str().to_owned()))
        };
        let is_new = |line: &str| module(line).is_some_and(|module| !old.text.contains(&module));
        let (line, text) = lines(file).find(|(_, text)| is_new(text))?;
        let others = material.codebase.near(file).flat_map(lines).map(|(_, text)| text);
        let wrong = others.filter(|other| {
            module(other)
                .is_some_and(|module| old.text.contains(other) || !file.text.contains(&module))
        });
        let prompt = format!(
            "Which of these does {} depend on now, so that it breaks if that does, and did not before?",
            file.short_path()
        );
        let explanation =
            format!("It is new at line {line}. The others it had before, or does not have at all.");
        Some(Draft::new(QuestionKind::Risk, Subject::line(change, line, 0), text, prompt).answered(
            text,
            wrong.take(40).map(str::to_owned),
            explanation,
        ))
    };
    material
        .codebase
        .files
        .iter()
        .filter(|file| file.path.kind() == FileKind::Code)
        .filter_map(draft)
        .take(8)
        .collect()
}

pub fn migrations(material: &Material) -> Vec<Draft> {
    fn steps(file: &File) -> impl Iterator<Item = (u32, &str)> {
        let alters = regex!(
            r"(?i)^(?:alter|drop|create|delete from|update|truncate) |\b(?:add|drop|remove|rename|create|alter)_?(?:column|table|index|field|model)\b\W*\w"
        );
        // What follows takes the migration back, and does not run with it.
        let forward = (1..)
            .zip(file.source().text.lines().map(str::trim))
            .take_while(|(_, line)| !regex!(r"(?i)\bdown(?:grade)?\b").is_match(line));
        forward.filter(move |(_, line)| line.len() <= 150 && alters.is_match(line))
    }
    let all = || {
        material
            .codebase
            .files
            .iter()
            .filter(|file| is_migration(&file.path) && !file.path.contains("down"))
    };
    let draft = |file: &File| {
        let change = file.change.as_ref().filter(|change| change.status == FileStatus::Added)?;
        let (line, step) = steps(file).next()?;
        let is_new =
            |text: &str| all().any(|other| other.change.is_some() && other.text.contains(text));
        let earlier = all()
            .filter(|other| other.change.is_none())
            .rev()
            .take(20)
            .flat_map(steps)
            .filter(|(_, text)| !is_new(text));
        let prompt =
            "Which of these will a new migration do to the database when this is deployed?"
                .to_owned();
        let explanation =
            format!("It is in {}. The others are in migrations that were there before.", file.path);
        Some(
            Draft::new(QuestionKind::Risk, Subject::line(change, line, 12), step, prompt).answered(
                step,
                earlier.map(|(_, text)| text.to_owned()),
                explanation,
            ),
        )
    };
    all().filter_map(draft).collect()
}
