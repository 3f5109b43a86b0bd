//! A breakpoint, or output that looks like a debugging aid.

use regex::regex;

use super::support::{File, Hit, Role, Side, Subject};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::{
        Language,
        model::{Call, Span},
    },
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let fix = "Remove it, or send it through the project's logger.";
    subject.flag(Rule::DebugLeft, cue, spot, fix)
}

fn cue(file: &File) -> bool {
    file.may_mention_in_hunks(regex!(
        r"dbg!|debugger|byebug|breakpoint|set_trace|binding\.|var_dump|spew\.|console|[pP]rint"
    ))
}

fn spot(side: &Side) -> Vec<Hit> {
    if !side.role.is_code() {
        return Vec::new();
    }
    let breakpoint = regex!(
        r"(?m)\bdbg!|^[ \t]*(?:debugger;?|byebug)[ \t]*$|^[ \t]*breakpoint\(\)|\b(?:i?pdb\.set_trace|binding\.(?:pry|irb)|var_dump|spew\.Dump)\b"
    );
    let talks = side.role == Role::Aside || talks_to_users(side);
    let prints =
        side.calls.iter().filter(|call| is_stray_print(side, call, talks)).map(|call| call.span);
    let stops = breakpoint.find_iter(&side.code).map(|found| side.span(found.range()));
    let hit = |span: Span| {
        let aid = side.code_of(span).split('(').next().unwrap_or_default();
        Hit::new(span, aid, format!("{} was left in", side.quote(span)))
    };
    stops.chain(prints).map(hit).collect()
}

/// Whether printing is part of the file's job.
fn talks_to_users(side: &Side) -> bool {
    let by_path = regex!(
        r"(?i)(?:^|[/._-])(?:cli|cmd|bin|scripts?|commands?|repl|ui|console|log(?:ger|ging)?|output|display)[/._-]|\bmain\.\w+$"
    );
    let by_text = regex!(
        r"(?m)^#!/|__main__|^package main|void main\(|\b(?:argparse|typer|chalk|commander|yargs|clap|cobra|process\.argv)\b"
    );
    by_path.is_match(&side.path) || by_text.is_match(&side.text)
}

fn is_stray_print(side: &Side, call: &Call, talks: bool) -> bool {
    let prints = regex!(
        r"^(?:console\.(?:log|debug|dir|trace)|p?print|println|e?print(?:ln)?!|fmt\.F?[pP]rint(?:f|ln)?|System\.(?:out|err)\.print(?:f|ln)?)$"
    );
    if !prints.is_match(&call.callee) {
        return false;
    }
    let is_opt_in = call
        .guard
        .is_some_and(|guard| regex!(r"(?i)debug|verbose|trace").is_match(side.text_of(guard)));
    let text = side.text_of(call.span);
    let is_tagged = regex!(r#"["'`\[]\W*(?:DEBUG|DBG|(?i:debug[:\]])|HERE\b|>>>)"#).is_match(text);
    let is_plain_output = match side.language {
        Some(Language::Rust) => !text.contains("?}"),
        _ => call.arguments.is_empty() || call.callee.starts_with("fmt.F"),
    };
    !is_opt_in && (is_tagged || !talks && !is_plain_output && !side.is_test_code(call.span))
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn tells_debugging_from_a_programs_output() {
        let cases = [
            ("a.rs", "fn a() { dbg!(1); }"),
            ("a.py", "def a():\n    breakpoint()\n"),
            ("cart.ts", "console.log('cart', cart)"),
            ("main.go", "package main\nfunc a() { fmt.Println(\"[DEBUG] in\") }"),
            ("A.java", "class A { void a() { System.out.println(b); } }"),
            ("src/main/java/spec/A.java", "class A { void a() { System.out.println(b); } }"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("cli/pay.ts", "console.log('Paid')"),
            ("cart.py", "if verbose:\n    print(cart)\n"),
            ("A.java", "/** System.out.println(b); */ class A {}"),
        ];
        assert_quiet(check, lookalikes);
    }
}
