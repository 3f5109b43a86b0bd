//! What the changed code does when something that it calls fails.

use regex::regex;

use super::{
    changed::{Changed, MOST_PER_FILE},
    draft::{Draft, Topic},
    effects::Effect,
    wording::{code_without, in_or_anywhere},
};
use crate::{
    domain::{quiz::question::QuestionKind, text::one_line},
    syntax::{
        Language,
        model::{Call, Handler, inside},
    },
};

const UNCAUGHT: &str = "Nothing there catches the error";
const RAISED: &str = "It is caught, and an error is raised";
const RETURNED: &str = "It is caught, and the handler returns";
const PASSED_OVER: &str = "It is caught, and the work goes on";
const CAUGHT: [&str; 4] = [UNCAUGHT, RAISED, RETURNED, PASSED_OVER];

const PASSED_ON: &str = "The error is handed to the caller";
const PANICS: &str = "The program panics";
const DROPPED: &str = "The error is dropped, and the work goes on";
const OF_RESULTS: [&str; 3] = [PASSED_ON, PANICS, DROPPED];

/// A new call that may well fail, with the innermost handler around it.
struct Attempt<'a> {
    call: &'a Call,
    handler: Option<&'a Handler>,
}

fn attempts<'a>(file: &Changed<'a>) -> Vec<Attempt<'a>> {
    let source = file.source();
    // The handlers of Go and Rust stand after the call, and not around it.
    let handlers = || source.handlers.iter().filter(|handler| handler.attempt != handler.span);
    let attempt = |call: &'a Call| {
        let function = file
            .facts()
            .filter(|fact| fact.span.contains(call.span))
            .last()
            .map(|fact| fact.function);
        let around = handlers().filter(|handler| handler.attempt.contains(call.span));
        let handler = around.min_by_key(|handler| handler.attempt.end - handler.attempt.start);
        let before = source.code.get(..call.span.start)?.trim_end();
        let may_fail = Effect::of(source.uncommented_of(call.span)).is_some_and(Effect::may_fail)
            || before.ends_with("await");
        let is_first =
            handler.is_some_and(|handler| inside(&source.calls, handler.attempt).len() == 1);
        // A handler does not watch over a closure that runs later, or a promise that is not awaited.
        let is_watched = handler.is_none_or(|handler| {
            function.is_none_or(|function| function.contains(handler.attempt))
                && !regex!(r"=>|\bfunction\b|\blambda\b|->").is_match(
                    source.code.get(handler.attempt.start..call.span.start).unwrap_or("=>"),
                )
        });
        let is_sole = file
            .calls()
            .filter(|other| {
                other.callee == call.callee
                    && file.function_at(other.span) == file.function_at(call.span)
            })
            .count()
            == 1;
        ((may_fail || is_first) && is_watched && is_sole && !call.callee.contains('('))
            .then_some(Attempt { call, handler })
    };
    file.calls()
        .filter(|call| file.is_added(call.span.line))
        .filter_map(attempt)
        .take(MOST_PER_FILE)
        .collect()
}

impl Attempt<'_> {
    fn topic(&self, file: &Changed, more: i32, follows: &str) -> Topic {
        let explanation =
            format!("`{}` is called at line {}. {follows}", self.call.callee, self.call.span.line);
        let fact = self.handler.map_or(self.call.callee.clone(), |handler| {
            file.source().code_of(handler.attempt).to_owned()
        });
        file.subject(self.call.span, more).topic(QuestionKind::Risk, &fact, explanation)
    }

    /// "fails", or which error the handler is for.
    fn fails(&self, file: &Changed) -> String {
        let caught = self
            .handler
            .and_then(|handler| handler.caught)
            .map(|caught| file.source().text_of(caught));
        let named = caught
            .and_then(|caught| regex!(r"\b[A-Z]\w+").find(caught))
            .filter(|name| name.as_str() != "Exception");
        named.map_or("fails".to_owned(), |name| format!("fails with `{}`", name.as_str()))
    }

    /// `None` where it depends on the error, or on code that is not at hand.
    fn outcome(&self, file: &Changed) -> Option<&'static str> {
        let source = file.source();
        let after =
            source.code.get(self.call.span.end..)?.trim_start().trim_start_matches(".await");
        let Some(handler) = self.handler else {
            let line = source.code_of(source.line(self.call.span.line)).trim_start();
            let is_suppressed = regex!(r"suppress\(|\.catch\(|\.then\(|\.on\(")
                .is_match(source.code_of(file.function_at(self.call.span)?.symbol.span));
            return match source.language? {
                Language::Rust
                    if regex!(r"^(?:\.(?:with_)?context\([^;]*\)|\.map_err\([^;]*\))?\?")
                        .is_match(after) =>
                {
                    Some(PASSED_ON)
                }
                Language::Rust if regex!(r"^\.(?:unwrap\(\)|expect\()").is_match(after) => {
                    Some(PANICS)
                }
                Language::Rust
                    if regex!(r"^\.(?:ok\(\);|unwrap_or(?:_default)?\()").is_match(after)
                        || line.starts_with("let _ =") =>
                {
                    Some(DROPPED)
                }
                Language::Rust | Language::Go => None,
                _ => (!is_suppressed).then_some(UNCAUGHT),
            };
        };
        // A function of the project's own may end the program, or raise an error itself.
        let only_tells = |call: &Call| {
            !regex!(r"(?i)exit|fatal|abort|fail|die|throw|raise").is_match(call.name())
                && (call.callee.contains('.') && !matches!(call.root(), "self" | "this")
                    || regex!(r"(?i)log|warn|print|debug|^(?:str|repr|String)$")
                        .is_match(&call.callee))
        };
        let is_plain = inside(&source.calls, handler.body.span).iter().all(only_tells);
        // At the end of its function, to go on is to return.
        let rest = file
            .function_at(handler.span)
            .and_then(|function| source.code.get(handler.span.end..function.symbol.span.end));
        let goes_on =
            rest.is_none_or(|rest| rest.contains(char::is_alphanumeric)).then_some(PASSED_OVER);
        let leaves = regex!(r"\b(?:raise|throw|return|exit|reject)\b");
        let (last, others) = match handler.body.statements.split_last() {
            Some((last, others)) => (source.code_of(*last), others),
            None => return goes_on,
        };
        match last.split(|c: char| !c.is_alphabetic()).next() {
            _ if others.iter().any(|statement| leaves.is_match(source.code_of(*statement))) => None,
            Some("raise" | "throw") => Some(RAISED),
            _ if !is_plain => None,
            Some("return") => Some(RETURNED),
            _ => goes_on.filter(|_| !leaves.is_match(last)),
        }
    }
}

/// "What happens if this call fails?"
pub fn outcomes(file: &Changed) -> Vec<Draft> {
    let draft = |attempt: Attempt| {
        let right = attempt.outcome(file)?;
        let follows = match attempt.handler {
            Some(handler) => {
                format!("The handler at line {} takes its failure. {right}.", handler.span.line)
            }
            None => format!("{right}."),
        };
        // The usual way is the one that a guess would hit.
        let more = if [UNCAUGHT, PASSED_ON].contains(&right) { -1 } else { 4 };
        let options = if CAUGHT.contains(&right) { &CAUGHT[..] } else { &OF_RESULTS };
        let prompt = format!(
            "In {}, what happens if `{}` {}?",
            file.owner(attempt.call.span),
            attempt.call.callee,
            attempt.fails(file)
        );
        attempt.topic(file, more, &follows).choice(prompt, right, options, 3)
    };
    attempts(file).into_iter().filter_map(draft).collect()
}

/// "If this call fails, which line runs next?"
pub fn handlers(file: &Changed) -> Vec<Draft> {
    let first_line = |handler: &Handler| Some(handler.body.statements.first()?.line);
    let draft = |attempt: Attempt| {
        let handler =
            attempt.handler.filter(|handler| handler.attempt.end <= handler.span.start)?;
        let right = file.line(first_line(handler)?)?;
        let callee = code_without(&attempt.call.callee, &right.text)?;
        let question = format!("which line runs next if `{callee}` {}?", attempt.fails(file));
        let is_unique = file.calls().filter(|call| call.callee == callee).count() == 1;
        let prompts = in_or_anywhere(&file.owner(handler.span), &question)
            .into_iter()
            .take(1 + usize::from(is_unique));
        let follows = format!(
            "If it fails, the rest of the block is left out, and the handler goes on with `{}`.",
            one_line(&right.text, 90)
        );
        // The head of the handler is where it goes, in a sense.
        let wrong =
            file.around(*handler.body.statements.first()?, |line| line != handler.span.line);
        attempt.topic(file, 3, &follows).point(prompts, right, wrong)
    };
    attempts(file).into_iter().filter_map(draft).collect()
}
