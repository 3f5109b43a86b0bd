//! What a file's text shows without being parsed. Each answer is a "may": a yes costs only a parse,
//! so every pattern here errs towards it.

use regex::{Regex, regex};

use super::{
    language::Language,
    words::{identifiers, mentions},
};

/// Looking each name up costs a pass over the text, so with more than this a parse is cheaper.
const MOST_NAMES: usize = 200;

/// For a file that its path does not mark as a test.
pub fn may_hold_tests(language: Language, text: &str) -> bool {
    match language {
        Language::Rust => regex!(r"test|quickcheck").is_match(text),
        Language::Java => regex!(r"Test|Disabled|Ignore").is_match(text),
        Language::JavaScript | Language::TypeScript => regex!(
            r"(?-u)\b(?:[xf]?(?:it|describe)|x?(?:test|context)|suite|specify)\b[\w.\s]*[(<`]"
        )
        .is_match(text),
        Language::Python | Language::Go => false,
    }
}

/// A body that holds only a comment is left to whoever reads comments.
pub fn may_have_empty_function(language: Language, text: &str) -> bool {
    match language {
        Language::Python => regex!(r"(?-u)\bpass\b|\.\.\.").is_match(text),
        Language::Rust => regex!(r"(?-u:\b)fn\s[^{]*\{\s*(?:[};]|\(\s*\))").is_match(text),
        _ => regex!(r#"\{\s*[};"']"#).is_match(text),
    }
}

pub fn may_open_public_function(language: Language, line: &str) -> bool {
    match language {
        Language::Rust => regex!(r"(?-u)\b(?:fn|pub)\b").is_match(line),
        Language::Python => line.contains("def"),
        Language::Go => line.contains("func"),
        Language::Java => regex!(r"public|protected|@").is_match(line),
        Language::JavaScript | Language::TypeScript => {
            let method = regex!(
                r#"^\s*(?:@|(?:[\w*]+\s+)*[\w$*'"\[\].]*[\w\]'"]\s*[(<](?:.*[({,])?\s*(?://.*)?$)"#
            );
            let statement = regex!(r"^\s*(?:if|for|while|switch|return|throw|await)(?-u:\b)");
            line.contains("export") || (method.is_match(line) && !statement.is_match(line))
        }
    }
}

/// Whether something that is imported, or defined in private, may be named nowhere else.
pub fn may_have_unused_name(language: Language, text: &str) -> bool {
    let is_shared = |start: usize| {
        let line = text[..start].rsplit('\n').next().unwrap_or_default();
        regex!(r"^\s*(?:pub|export)(?-u:\b)[\w\s()]*$").is_match(line)
    };
    let mut looked_up = 0;
    let declarations = declaration(language).captures_iter(text);
    let stretches = declarations
        .filter(|found| !is_shared(found.get_match().start()))
        .filter_map(|found| found.iter().skip(1).flatten().next());
    stretches.into_iter().any(|stretch| {
        let is_module = |name: &str| {
            language == Language::Rust
                && stretch.as_str().matches(&format!("{name}::")).count()
                    == stretch.as_str().matches(name).count()
        };
        let mut names = identifiers(stretch.as_str())
            .filter(|name| !matches!(*name, "as" | "type" | "self") && !is_module(name));
        names.any(|name| {
            looked_up += 1;
            let elsewhere = [&text[stretch.end()..], &text[..stretch.start()]];
            looked_up > MOST_NAMES || !elsewhere.iter().any(|part| mentions(part, name))
        })
    })
}

/// Its one group that takes part holds the declared names, and perhaps other words.
fn declaration(language: Language) -> &'static Regex {
    match language {
        Language::Rust => regex!(
            r"(?-u:\b)(?:use\s([^;]*)|(?:fn|struct|enum|trait|type|const|static) +(?:(?:mut|fn|async|unsafe) +)*(\w+))"
        ),
        Language::Python => regex!(
            r"(?-u:\b)(?:import\s+(\([^)]*\)|(?:.*\\\r?\n)*.*)|(?:def|class) +(_\w+))|(?m:^)(_\w+)"
        ),
        Language::Go => regex!(r"func +([\w--\p{Lu}]\w*)"),
        Language::Java => regex!(r"import\s[^;]*\.(\w+)\s*;|private\s([^=(;{]*)"),
        Language::JavaScript | Language::TypeScript => regex!(
            r#"(?x) (?-u:\b) (?: import\s([^;'"]*)from | private\s([^=(;{]*)
                | (?:function|class|interface|type|enum)[\ *]+(\w+)
                | (?:const|let|var)\s+(\w+)[^=\n]*(?:=>[^=\n]*)?=\s*(?:async|function|\(|<|\w+\s*=>) )
              | \#(\w+) | (?m:^)(?:const|let|var)\s([^;]*)"#
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_in_a_comment_or_a_module_of_the_same_name_hides_no_unused_name() {
        assert!(may_have_unused_name(
            Language::JavaScript,
            "// A function\nfunction unused() {}\nexport function f() {}"
        ));
        assert!(may_have_unused_name(Language::Rust, "use report::report;"));
        assert!(!may_have_unused_name(Language::Rust, "use std::fs;\npub fn f() { fs::read(); }"));
        assert!(may_open_public_function(Language::TypeScript, "  async createOrder("));
    }
}
