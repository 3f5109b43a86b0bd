//! The syntax tree of a script, within a budget of work.

use std::{cell::RefCell, ops::ControlFlow};

use regex::bytes::regex;
use tree_sitter::{Node, ParseOptions, Parser, Tree};

/// The work that is left, in units of about one byte copied. It counts steps and not time, so that
/// every machine gives the same verdict.
pub struct Budget(usize);

impl Budget {
    /// Enough for a here-document of some megabytes, or thousands of commands.
    pub const FULL: Self = Self(16 << 20);
    pub const NODE: usize = 128;
    /// The parser reports after each hundred of its own steps.
    const PARSER_REPORT: usize = 100 * Self::NODE;

    /// Returns whether there was enough.
    pub fn spend(&mut self, work: usize) -> bool {
        self.0 = self.0.saturating_sub(work);
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

pub fn parse(source: &str, budget: &mut Budget) -> Option<Tree> {
    let tree = parse_bytes(source.as_bytes(), budget)?;
    // After a syntax error, the text of a here-document could be taken for commands.
    if tree.root_node().has_error() && source.contains("<<") {
        return parse_bytes(&without_documents(source), budget);
    }
    Some(tree)
}

fn parse_bytes(source: &[u8], budget: &mut Budget) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Option<Parser>> = RefCell::new({
            let mut parser = Parser::new();
            parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok().map(|()| parser)
        });
    }
    budget.spend(source.len() * 4).then_some(())?;
    let mut report = |_: &_| match budget.spend(Budget::PARSER_REPORT) {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let options = ParseOptions::new().progress_callback(&mut report);
    let mut read = |offset: usize, _| source.get(offset..).unwrap_or_default();
    PARSER.with_borrow_mut(|parser| {
        let parser = parser.as_mut()?;
        // It would otherwise go on with a parse that was stopped.
        parser.reset();
        parser.parse_with_options(&mut read, None, Some(options))
    })
}

/// Each line of a here-document becomes one plain word of its length, so that offsets still hold.
fn without_documents(source: &str) -> Vec<u8> {
    let mut closing: Option<&[u8]> = None;
    let lines = source.as_bytes().split(|byte| *byte == b'\n').map(|line| match closing {
        Some(word) if !line.trim_ascii().starts_with(word) => vec![b'x'; line.len()],
        _ => {
            let opening = regex!(r#"(?:^|[^<])<<-?\s*['"\\]?([A-Za-z_]\w*)"#).captures(line);
            closing = opening.and_then(|found| found.get(1)).map(|word| word.as_bytes());
            line.to_vec()
        }
    });
    lines.collect::<Vec<_>>().join(&b'\n')
}

pub fn named_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}
