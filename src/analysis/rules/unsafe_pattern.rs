//! Text that is not a constant, run as code or inserted as markup.

use regex::regex;

use super::support::{File, Hit, Side, Subject};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::{
        Language,
        model::{Call, Span},
        words::identifiers,
    },
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let fix = "Use an interface that takes the value as data, or escape it.";
    subject.flag(Rule::UnsafePattern, cue, spot, fix)
}

fn cue(file: &File) -> bool {
    file.may_mention(regex!(
        r"eval|exec|system|subprocess|Function|document|HTML|__html|template\.JS"
    ))
}

fn spot(side: &Side) -> Vec<Hit> {
    let called =
        side.calls.iter().filter_map(|call| Some((call.span, &*call.callee, sink(side, call)?)));
    let markup = regex!(r"(?:\.(innerHTML|outerHTML)\s*\+?=|\b(__html):)\s*([^=\s][^;\n]*)");
    let assigned = markup.captures_iter(&side.code).filter_map(|found| {
        let (whole, name, value) = (found.get(0)?, found.get(1).or(found.get(2))?, found.get(3)?);
        let value = side.span(value.range());
        // A template may run on over several lines.
        let string = side
            .strings
            .iter()
            .find(|string| string.start == value.start && string.end > value.end);
        Some((side.span(whole.range()), name.as_str(), string.copied().unwrap_or(value)))
    });
    let risky =
        called.chain(assigned).filter(|(span, _, value)| side.ships(*span) && varies(side, *value));
    risky
        .map(|(span, name, _)| {
            let key = name.rsplit('.').next().unwrap_or(name);
            Hit::new(span, key, format!("`{name}` is given a value that is not a constant"))
        })
        .collect()
}

/// The argument that this call would run or insert.
fn sink(side: &Side, call: &Call) -> Option<Span> {
    let uses_shell =
        || call.arguments.iter().any(|a| side.code_of(*a).replace(' ', "") == "shell=True");
    match (side.language?, call.callee.as_str()) {
        (Language::Python, "eval" | "exec" | "os.system") => call.arguments.first(),
        (Language::Python, _) if call.root() == "subprocess" && uses_shell() => {
            call.arguments.first()
        }
        (Language::JavaScript | Language::TypeScript, callee)
            if matches!(callee, "eval" | "window.eval" | "Function" | "document.write")
                || call.name() == "insertAdjacentHTML" =>
        {
            call.arguments.last()
        }
        (Language::Go, "template.HTML" | "template.JS") => call.arguments.first(),
        (Language::Java, _)
            if call.name() == "eval" && call.root().to_lowercase().contains("engine") =>
        {
            call.arguments.first()
        }
        _ => None,
    }
    .copied()
}

fn varies(side: &Side, value: Span) -> bool {
    let code = side.code_of(value);
    let is_constant = identifiers(code).all(|name| !name.contains(char::is_lowercase));
    !is_constant && !side.is_literal(value) && !regex!(r"(?i)sanitize|escape|purify").is_match(code)
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn only_a_value_that_varies_counts() {
        let cases = [
            ("a.py", "eval(formula)\n"),
            ("a.py", "subprocess.run(f'ls {folder}', shell=True)\n"),
            ("a.js", "box.innerHTML = `\n<b>${name}</b>`\n"),
            ("a.tsx", "const a = <p dangerouslySetInnerHTML={{ __html: bio }} />\n"),
            ("a.go", "package a\nvar b = template.HTML(bio)\n"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("a.js", "box.innerHTML = '<b>a</b>'\nbox.innerHTML = sanitize(bio)\n"),
            ("a.py", "model.eval(data)\neval('1 + 1')\n"),
        ];
        assert_quiet(check, lookalikes);
    }
}
