//! What the old code did and the new does not: lost checks, replaced lines, new orders, deleted tests.

use std::collections::HashSet;

use regex::regex;

use super::{
    changed::{Changed, MOST_PER_FILE},
    draft::Draft,
    wording::{code_without, in_or_anywhere, plain},
};
use crate::{
    analysis::reach::{Function, Site},
    domain::{
        change::{DiffLine, LineKind},
        findings::{
            finding::{About, Finding},
            rule::Rule,
        },
        quiz::question::{Exhibit, QuestionKind},
        text::one_line,
    },
    syntax::{
        behaviour::FactKind,
        model::{Test, inside},
        outline,
        words::{identifiers, stems},
    },
};

const LONGEST_OPTION: usize = 110;

/// "All of these it checked. Which does it check no longer?"
pub fn lost_checks(file: &Changed) -> Vec<Draft> {
    let draft = |site: &Site| {
        let (kept, lost) = checks(site.before?, site.function);
        // One that only moved to another function is not lost.
        let has_moved = |check: &str| {
            file.sites().any(|other| plain(&other.function.code()).contains(&plain(check)))
        };
        let right = lost.into_iter().find(|check| !has_moved(check))?;
        let prompt = format!(
            "`{}` had all of these checks. Which does it no longer make in this form?",
            site.function.name()
        );
        let explanation = format!(
            "`{right}` is gone. Unless another check stands in for it, what it caught now takes another way."
        );
        file.subject_of(site, 4)
            .topic(QuestionKind::Risk, right, explanation)
            .choice(prompt, right, kept, 3)
    };
    file.sites().filter_map(draft).collect()
}

/// "It has all of these checks. Which is new?"
pub fn new_checks(file: &Changed) -> Vec<Draft> {
    let draft = |site: &Site| {
        let (kept, new) = checks(site.function, site.before?);
        let before = plain(&file.file.old()?.text);
        let right = new.into_iter().find(|check| !before.contains(&plain(check)))?;
        let prompt = format!(
            "`{}` has all of these checks. Which did this change bring in?",
            site.function.name()
        );
        let explanation = format!(
            "`{right}` is new. Unless it only restates an old check, some input now takes another way."
        );
        file.subject_of(site, 2)
            .topic(QuestionKind::What, right, explanation)
            .choice(prompt, right, kept, 3)
    };
    file.sites().filter_map(draft).collect()
}

/// The checks of `one` that `other` has too, and those that it has not.
fn checks<'a>(one: Function<'a>, other: Function<'a>) -> (Vec<&'a str>, Vec<&'a str>) {
    let all = |function: Function<'a>| {
        function.facts().filter(|fact| fact.kind == FactKind::Condition).map(|fact| &*fact.text)
    };
    let theirs: Vec<_> = all(other).map(plain).collect();
    let (kept, mut own): (Vec<_>, Vec<_>) = all(one)
        .filter(|check| check.len() <= LONGEST_OPTION)
        .partition(|check| theirs.contains(&plain(check)));
    // One that was only reworded has most of its words on the other side still.
    let others = all(other).filter(|check| !kept.iter().any(|same| plain(same) == plain(check)));
    let words: HashSet<_> = others.flat_map(identifiers).collect();
    own.retain(|check| {
        identifiers(check).filter(|word| words.contains(word)).count() * 2
            <= identifiers(check).count()
    });
    (kept, own)
}

/// A line that gave way to one other: which value is the new one, or which line it is.
pub fn replaced_lines(file: &Changed) -> Vec<Draft> {
    let runs = file
        .change
        .hunks
        .iter()
        .flat_map(|hunk| hunk.lines.split(|line| line.kind == LineKind::Context));
    let draft = |run: &[DiffLine]| {
        let [old, new] = run else { return None };
        let span = file.source().line(new.new_number);
        let is_code =
            |line: &DiffLine| !outline::is_comment(&line.text) && !outline::is_import(&line.text);
        let is_askable = (old.kind, new.kind) == (LineKind::Removed, LineKind::Added)
            && is_code(old)
            && is_code(new)
            && file.ships(span)
            && !file.is_signature(span.line);
        let (before, after) = (Some(old.text.trim()).filter(|_| is_askable)?, new.text.trim());
        let explanation = format!(
            "It was `{}`, and is `{}`. All that runs this line gets the difference.",
            one_line(before, 90),
            one_line(after, 90)
        );
        let topic =
            |more| file.subject(span, more).topic(QuestionKind::What, after, explanation.clone());
        // A number in a string is most often a matter of looks.
        let code = file.source().code_of(span);
        if let Some((gapped, [was, is])) =
            one_value(before, after).filter(|(_, [_, is])| code.contains(is))
        {
            let prompt = format!(
                "In {}, one value gave way to the other in `{gapped}`. Which is the new one?",
                file.owner(span)
            );
            return topic(5).choice(prompt, is, [was], 2);
        }
        let right = file
            .line(span.line)
            .filter(|_| file.statements(span.line).any(|line| line == span.line))?;
        let quoted = code_without(before, after).filter(|quoted| stems(quoted).len() >= 2)?;
        let prompts = in_or_anywhere(
            &file.owner(span),
            &format!("what now does the job of `{quoted}`? Point at it."),
        );
        let mut removed = file.change.hunks.iter().flat_map(|hunk| hunk.removed());
        let others = removed.any(|other| other != old && other.text.trim() == before);
        topic(2).point(prompts.into_iter().filter(|_| !others), right, file.around(span, |_| true))
    };
    runs.filter_map(draft).take(MOST_PER_FILE).collect()
}

/// The line with a gap, and the old and the new value, if one limit, flag or comparison is all that differs.
fn one_value<'a>(before: &'a str, after: &'a str) -> Option<(String, [&'a str; 2])> {
    let token = regex!(r"\d[\d_.]*|\w+|[<>=!]=+|&&|\|\||\S");
    let (old, new): (Vec<_>, Vec<_>) =
        (token.find_iter(before).collect(), token.find_iter(after).collect());
    let mut differing = old.iter().zip(&new).filter(|(old, new)| old.as_str() != new.as_str());
    let (was, is) =
        differing.next().filter(|_| differing.next().is_none() && old.len() == new.len())?;
    let is_value = |token: &str| {
        regex!(r"^(?:\d[\d_]*(?:\.\d+)?|(?i:true|false)|[<>]=?|[=!]=+|&&|\|\||and|or)$")
            .is_match(token)
    };
    let gapped = format!("{}…{}", &after[..is.start()], &after[is.end()..]);
    (is_value(was.as_str()) && is_value(is.as_str()) && gapped.len() <= LONGEST_OPTION)
        .then_some((gapped, [was.as_str(), is.as_str()]))
}

/// Two steps that changed places.
pub fn new_orders(file: &Changed) -> Vec<Draft> {
    fn steps(function: Function<'_>) -> Vec<&str> {
        let (source, mut steps) = (function.file.source(), Vec::new());
        let calls = inside(&source.calls, function.symbol.span);
        for statement in function.symbol.body.iter().flat_map(|body| &body.statements) {
            let is_simple = !regex!(r"^(?:if|for|while|match|switch|try|with)\b")
                .is_match(source.code_of(*statement));
            let main = inside(&source.calls, *statement)
                .first()
                .filter(|_| is_simple)
                .map(|call| &*call.callee);
            steps.extend(
                main.filter(|name| calls.iter().filter(|call| call.callee == *name).count() == 1),
            );
        }
        steps
    }
    let draft = |site: &Site| {
        let (before, now) = (steps(site.before?), steps(site.function));
        let kept: Vec<_> = now
            .iter()
            .filter_map(|step| Some((step, before.iter().position(|old| old == step)?)))
            .collect();
        let [(first, _), (second, _)] = *kept.windows(2).find(|pair| pair[0].1 > pair[1].1)? else {
            return None;
        };
        let prompt = format!(
            "Two steps of `{}` changed places. Which is their order now?",
            site.function.name()
        );
        let explanation =
            format!("`{first}` now runs first, so it has happened even if `{second}` fails.");
        let subject = file.subject_of(site, 5);
        subject.topic(QuestionKind::What, "order", explanation).choice(
            prompt,
            &format!("{first}, then {second}"),
            [format!("{second}, then {first}")],
            2,
        )
    };
    file.sites().filter_map(draft).collect()
}

/// "All of these tests were there. Which is gone?"
pub fn deleted_tests(file: &Changed) -> Vec<Draft> {
    let Some(old) = file.file.old().filter(|old| !old.text.is_empty()) else { return Vec::new() };
    let title = |test: &Test| one_line(&test.name, LONGEST_OPTION);
    let is_kept = |test: &&Test| file.source().tests.iter().any(|other| other.name == test.name);
    let draft = |finding: &Finding| {
        let Some(About::Test(name)) = &finding.about else { return None };
        let gone = old.source().tests.iter().find(|test| test.name == *name && !is_kept(test))?;
        let prompt = format!(
            "{} had all of these tests. Which did the change delete?",
            file.file.short_path()
        );
        let explanation = format!(
            "{}. Nothing now fails if that behaviour breaks, unless another test checks it.",
            finding.message
        );
        let subject = file.subject(file.source().line(finding.location.line), 8);
        let kept = old.source().tests.iter().filter(is_kept).map(title);
        Some(
            subject
                .topic(QuestionKind::Risk, name, explanation)
                .choice(prompt, &title(gone), kept, 3)?
                .beside(Exhibit::Files),
        )
    };
    let own =
        file.material.findings.iter().filter(|finding| *finding.location.file == *file.change.path);
    own.filter(|finding| finding.rule == Rule::TestDeleted).filter_map(draft).take(2).collect()
}

/// "All of these functions were there. Which is gone?"
pub fn deleted_functions(file: &Changed) -> Vec<Draft> {
    let Some(old) = file.file.old().filter(|_| file.ships(file.source().line(1))) else {
        return Vec::new();
    };
    let shipped = old.functions().filter(|function| !old.is_test_at(function.symbol.span));
    let (kept, gone): (Vec<_>, Vec<_>) = shipped.partition(|function| {
        file.file.functions().any(|other| other.symbol.name == function.symbol.name)
    });
    // One that another file has now was only moved.
    let is_gone = |function: &Function| {
        file.material.sites.iter().all(|site| site.function.symbol.name != function.symbol.name)
    };
    let draft = |function: Function| {
        let mut removed = file.change.hunks.iter().flat_map(|hunk| hunk.removed());
        let line = removed.find(|line| function.holds(line.old_number))?.new_number;
        let prompt = format!(
            "{} had all of these functions. Which does it have no longer?",
            file.file.short_path()
        );
        let explanation = format!(
            "`{}` is gone under that name, so whatever still calls it breaks.",
            function.name()
        );
        let topic = file.subject(file.source().line(line), 1).topic(
            QuestionKind::Risk,
            &function.name(),
            explanation,
        );
        topic.choice(prompt, &function.name(), kept.iter().map(|function| function.name()), 4)
    };
    gone.iter().copied().filter(is_gone).filter_map(draft).take(2).collect()
}
