//! A new function cannot be taken away without breaking what calls it, so it is made to return at
//! once. Its body stays, since a compiler may refuse an import that nothing uses.

use regex::regex;

use crate::syntax::{Language, Source, model::Symbol};

/// Where to insert what. Each later one serves where those before it do not compile.
pub fn of(source: &Source, function: &Symbol) -> Vec<(usize, String)> {
    let (Some(language), Some(body)) = (source.language, &function.body) else { return Vec::new() };
    let inside = |text: &str| (body.span.start + 1, text.to_owned());
    match language {
        Language::Python => Vec::from_iter(body.statements.first().map(|first| {
            let before = &source.text[source.line(first.line).start..first.start];
            (
                first.start,
                if before.trim().is_empty() {
                    format!("return\n{before}")
                } else {
                    "return; ".to_owned()
                },
            )
        })),
        Language::JavaScript | Language::TypeScript => {
            let nothing =
                if language == Language::TypeScript { "undefined as any" } else { "undefined" };
            // A condition that a type checker cannot see through keeps the rest reachable.
            vec![match source.text_of(body.span).starts_with('{') {
                true => inside(&format!(" if (Math.PI) return {nothing};")),
                false => (body.span.start, format!("Math.PI ? ({nothing}) : ")),
            }]
        }
        Language::Rust => {
            let signature = &source.text[function.span.start..body.span.start];
            let is_result = regex!(r"-> *[\w:]*Result\b").is_match(signature);
            let empty = if is_result { "Ok(Default::default())" } else { "Default::default()" };
            vec![
                inside(&format!(" if true {{ return {empty}; }}")),
                inside(" if true { panic!() }"),
            ]
        }
        // Recovering gives the zero values, whatever the types are.
        Language::Go => vec![inside(" if true { defer func() { _ = recover() }(); panic(0) };")],
        Language::Java => vec![inside(" if (true) throw new UnsupportedOperationException();")],
    }
}
