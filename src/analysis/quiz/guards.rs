//! The checks of the changed code: which line decides an outcome, and what follows from a check.

use regex::regex;

use super::{
    changed::{Changed, MOST_PER_FILE},
    draft::{Draft, Line, Topic},
    wording::{code_without, in_or_anywhere, message_in, plain, prose_without},
};
use crate::{
    analysis::reach::Function,
    domain::{quiz::question::QuestionKind, text::one_line},
    syntax::{
        behaviour::{Fact, FactKind, Guard},
        model::Span,
    },
};

const LONGEST_CHECK: usize = 110;

/// What a new or changed check leads straight to.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub fact: &'a Fact,
    pub guard: &'a Guard,
}

fn guarded<'a>(facts: impl Iterator<Item = &'a Fact>) -> impl Iterator<Item = Outcome<'a>> {
    facts.filter_map(|fact| Some(Outcome { fact, guard: fact.guard.as_ref()? }))
}

pub fn outcomes<'a>(file: &Changed<'a>) -> Vec<Outcome<'a>> {
    let key = |one: &Outcome| (plain(&one.guard.text), plain(&one.fact.text));
    let before: Vec<_> = guarded(file.file.old().into_iter().flat_map(|old| old.facts()))
        .map(|old| key(&old))
        .collect();
    let is_new = |one: &Outcome| {
        (file.is_added(one.guard.span.line) || file.is_added(one.fact.span.line))
            && !before.contains(&key(one))
    };
    // A branch that leaves is about that, whatever it does first.
    let is_main = |one: &Outcome| one.fact.kind != FactKind::Step || !one.guard.may_leave;
    guarded(file.facts()).filter(is_main).filter(is_new).take(MOST_PER_FILE).collect()
}

impl Outcome<'_> {
    pub fn topic(self, file: &Changed, kind: QuestionKind, more: i32) -> Topic {
        let Self { fact, guard } = self;
        let rest = match fact.kind {
            FactKind::Error => "and its caller has to deal with that",
            FactKind::Return => "and nothing after that runs",
            FactKind::Skip => "and the rest of the loop's body does not run",
            _ => "and otherwise that is left out",
        };
        let explanation = format!(
            "When `{}` holds, at line {}, {} comes to `{}`, {rest}.",
            one_line(&guard.text, LONGEST_CHECK),
            guard.span.line,
            file.owner(fact.span),
            one_line(&fact.text, LONGEST_CHECK)
        );
        let more = more
            + match fact.kind {
                // Go passes each error on in this way.
                _ if guard.text.ends_with("err != nil") => -3,
                FactKind::Error => 4,
                FactKind::Step => -2,
                _ => 2,
            };
        file.subject(guard.span.through(fact.span), more).topic(kind, &guard.text, explanation)
    }

    /// The lines around its check. A check that leads straight to something `is_alike` is as good.
    pub fn other_lines(self, file: &Changed, is_alike: impl Fn(&Fact) -> bool) -> Vec<Line> {
        let alike: Vec<_> = guarded(file.facts())
            .filter(|other| is_alike(other.fact))
            .map(|other| other.guard.span.line)
            .collect();
        file.around(self.guard.span, |line| !alike.contains(&line))
    }

    /// As [`Self::other_lines`], for a question that any check of its function might answer.
    pub fn lines_but_checks(self, file: &Changed) -> Vec<Line> {
        let home = self.home(file);
        let is_check = |line| {
            regex!(r"\b(?:if|elif|while|case|match|switch|catch|except|assert)\b|=>|\?")
                .is_match(file.code_at(line))
        };
        file.around(self.guard.span, |line| {
            !(home.line..=home.last_line).contains(&line) || !is_check(line)
        })
    }

    fn home(self, file: &Changed) -> Span {
        file.function_at(self.fact.span).map_or(self.fact.function, |home| home.symbol.span)
    }

    /// Whether no other check of its function reads the same.
    fn is_sole(self, file: &Changed) -> bool {
        let home = self.home(file);
        let same = |other: &&Fact| {
            other.kind == FactKind::Condition
                && other.text == self.guard.text
                && home.contains(other.span)
        };
        file.facts().filter(same).count() == 1
    }
}

/// What happens, in no word of `line`, and whether that tells it from the others of its kind.
fn description(file: &Changed, fact: &Fact, line: &str) -> Option<(String, bool)> {
    let code = || code_without(&fact.text, line).filter(|code| code != "return");
    let message = || prose_without(&message_in(file.source(), fact.span)?, line);
    let (exact, loose) = match fact.kind {
        FactKind::Error => (
            message()
                .map(|message| format!("fail with “{message}”"))
                .or_else(|| Some(format!("fail with `{}`", code()?))),
            Some("fail"),
        ),
        FactKind::Return => (
            message()
                .map(|message| format!("give back “{message}”"))
                .or_else(|| Some(format!("stop with `{}`", code()?))),
            Some("stop early"),
        ),
        FactKind::Skip if fact.text.starts_with("break") => (None, Some("leave its loop early")),
        FactKind::Skip => (None, Some("pass over one round of its loop")),
        _ => (
            message()
                .map(|message| format!("say “{message}”"))
                .or_else(|| Some(format!("run `{}`", code()?))),
            None,
        ),
    };
    exact.map(|exact| (exact, true)).or(loose.map(|loose| (loose.to_owned(), false)))
}

/// "When does it fail with “…”?"
pub fn deciding_lines(file: &Changed) -> Vec<Draft> {
    let draft = |outcome: Outcome| {
        let (right, own) = (file.line(outcome.guard.span.line)?, outcome.fact);
        let (what, is_exact) = description(file, own, &right.text)?;
        let home = outcome.home(file);
        let ask = |subject: &str, is_named: bool| {
            let is_alike = |other: &Fact| {
                (!is_named || home.contains(other.span))
                    && other.kind == own.kind
                    && (what.contains('…') || plain(&other.text) == plain(&own.text))
            };
            let wrong = if is_exact {
                outcome.other_lines(file, is_alike)
            } else {
                outcome.lines_but_checks(file)
            };
            let kind =
                if own.kind == FactKind::Error { QuestionKind::Risk } else { QuestionKind::What };
            let prompts = ["check", "test"].map(|check| {
                format!("When does {subject} {what}? Point at the last {check} on the way.")
            });
            outcome.topic(file, kind, 0).point(prompts, right.clone(), wrong)
        };
        ask(&file.owner(own.span), true).or_else(|| ask("this code", false).filter(|_| is_exact))
    };
    outcomes(file).into_iter().filter_map(draft).collect()
}

/// "How does it deal with the case that this holds?"
pub fn handling_lines(file: &Changed) -> Vec<Draft> {
    let draft = |outcome @ Outcome { fact, guard }: Outcome| {
        let right = file
            .line(fact.span.line)
            .filter(|_| fact.span.line > guard.span.last_line && outcome.is_sole(file))?;
        let check = code_without(&guard.text, &right.text)?;
        let how = if fact.kind == FactKind::Step { "its first step" } else { "the way out" };
        let prompt = format!(
            "What does {} do in the case `{check}`? Point at {how}.",
            file.owner(fact.span)
        );
        let wrong = file.around(fact.span, |_| true);
        let kind =
            if fact.kind == FactKind::Step { QuestionKind::What } else { QuestionKind::Risk };
        outcome.topic(file, kind, -3).point([prompt], right, wrong)
    };
    outcomes(file).into_iter().filter_map(draft).collect()
}

/// "What does it do when this holds?" Any of these could follow a check.
pub fn consequences(file: &Changed) -> Vec<Draft> {
    const ENDS: [(FactKind, &str); 4] = [
        (FactKind::Error, "It fails with an error"),
        (FactKind::Return, "It returns, with no error"),
        (FactKind::Step, "It does something more, and goes on"),
        (FactKind::Skip, "It leaves the loop, or this round of it"),
    ];
    let draft = |outcome @ Outcome { fact, guard }: Outcome| {
        let source = file.source();
        // A result that is an error would make two options right, and a closure's is not its function's.
        let is_plain = outcome.is_sole(file)
            && (10..=LONGEST_CHECK).contains(&guard.text.len())
            && !guard.text.contains('`')
            && (fact.kind == FactKind::Error
                || !regex!(r"(?i)err|fail|reject|exit|fatal|abort|panic")
                    .is_match(source.code_of(guard.branch)))
            && file.function_at(fact.span)?.symbol.span.end <= fact.function.end + 1;
        let before = Span { end: guard.span.start, ..fact.function };
        let has_loop = regex!(r"\b(?:for|while|loop)\b").is_match(source.code_of(before));
        let (_, right) = ENDS.iter().find(|(kind, _)| *kind == fact.kind).filter(|_| is_plain)?;
        let wrong =
            ENDS.iter().filter(|(kind, _)| *kind != FactKind::Skip || has_loop).map(|(_, end)| end);
        let prompt =
            format!("What does {} do when it finds that `{}`?", file.owner(fact.span), guard.text);
        // A good guess is often right here, so it comes after the questions that point.
        outcome.topic(file, QuestionKind::What, -4).choice(prompt, right, wrong, 3)
    };
    outcomes(file).into_iter().filter_map(draft).collect()
}

/// "If none of its checks stops it, what does it give?"
pub fn usual_results(file: &Changed) -> Vec<Draft> {
    let source = file.source();
    let draft = |function: Function| {
        let last = *function.symbol.body.as_ref()?.statements.last()?;
        let code = source.code_of(last);
        let is_tail = file.file.path.ends_with(".rs") && !code.ends_with([';', '}']);
        let exits: Vec<_> = guarded(function.facts())
            .filter(|one| {
                one.fact.kind.is_exit() && one.fact.function.end + 1 >= function.symbol.span.end
            })
            .collect();
        let is_changed =
            file.is_added(last.line) || exits.iter().any(|one| file.is_added(one.guard.span.line));
        let right = file.line(last.line).filter(|_| {
            is_changed
                && !exits.is_empty()
                && (is_tail || code.starts_with("return "))
                && file.ships(last)
        })?;
        let explanation = format!(
            "Unless it has stopped before, `{}` ends with `{}`. That is what its callers usually get.",
            function.name(),
            one_line(code, LONGEST_CHECK)
        );
        let other_ends: Vec<_> = function
            .facts()
            .filter(|fact| fact.kind.is_exit() && fact.guard.is_none())
            .map(|fact| fact.span.line)
            .collect();
        let wrong = file.around(last, |line| !other_ends.contains(&line));
        let [prompt, _] = in_or_anywhere(
            &file.owner(last),
            "what is given back if no check stops it first? Point at it.",
        );
        file.subject(last, -8).topic(QuestionKind::What, "result", explanation).point(
            [prompt],
            right,
            wrong,
        )
    };
    file.sites().map(|site| site.function).filter_map(draft).take(MOST_PER_FILE).collect()
}
