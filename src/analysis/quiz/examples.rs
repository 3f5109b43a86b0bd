//! What a changed function gives for an input, where a test says so in literals.

use super::{changed::Changed, draft::Draft, wording::gives_away};
use crate::{
    analysis::reach::{File, Site},
    domain::quiz::question::QuestionKind,
    syntax::model::{Span, Strength, Test, inside},
};

const MOST_PER_FUNCTION: usize = 4;
const LONGEST: usize = 100;

struct Example<'a> {
    file: &'a File,
    call: String,
    result: String,
    line: u32,
}

pub fn results(changed: &Changed) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for site in changed.sites() {
        let tests = site.uses.iter().flat_map(|uses| &uses.sure_tests);
        let all: Vec<_> = tests.flat_map(|(file, test)| examples(site, file, test)).collect();
        let is_new = |example: &&Example| {
            example.file.old().is_some_and(|old| !old.text.contains(&example.call))
        };
        // The same call may give two results where a test sets something up first.
        let is_settled = |example: &&Example| {
            all.iter().all(|other| other.call != example.call || other.result == example.result)
        };
        for Example { file, call, result, line } in
            all.iter().filter(is_new).filter(is_settled).take(MOST_PER_FUNCTION)
        {
            let prompt = format!("What does `{call}` now give?");
            let explanation = format!(
                "A test holds it to that, at {}. The others are its results for other input.",
                file.path.at(*line)
            );
            // A result that repeats the input can be picked without the code.
            let wrong = all.iter().map(|other| &other.result);
            let subject = changed.subject_of(site, 1);
            let draft = subject
                .topic(QuestionKind::What, call, explanation)
                .choice(prompt, result, wrong, 4);
            drafts.extend(
                draft.filter(|_| !gives_away(result, call)).map(|draft| draft.located(file, *line)),
            );
        }
    }
    drafts
}

fn examples<'a>(site: &Site, file: &'a File, test: &Test) -> Vec<Example<'a>> {
    let source = file.source();
    let text = |span: Span| {
        Some(source.uncommented_of(span).trim().to_owned())
            .filter(|text| text.len() <= LONGEST && !text.contains('\n'))
    };
    let is_call = |span: Span| {
        let rest = source
            .code_of(span)
            .trim()
            .strip_prefix(&*site.function.symbol.name)
            .filter(|rest| rest.starts_with('(') && rest.len() > 2);
        rest.is_some_and(|rest| source.is_literal(Span { start: span.end - rest.len(), ..span }))
    };
    let is_value = |span: Span| {
        let wrapper =
            ["Some", "Ok"].into_iter().find(|name| source.code_of(span).starts_with(name));
        source.is_literal(Span { start: span.start + wrapper.map_or(0, str::len), ..span })
    };
    let exact = inside(&source.assertions, test.span)
        .iter()
        .filter(|check| check.strength == Strength::Exact && !check.is_negated);
    let example = |operands: &[Span]| match *operands {
        [call, value] | [value, call] if is_call(call) && is_value(value) => {
            Some(Example { file, call: text(call)?, result: text(value)?, line: call.line })
        }
        _ => None,
    };
    exact.filter_map(|check| example(&check.operands)).collect()
}
