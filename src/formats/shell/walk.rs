//! The one walk over a script's syntax tree.

use std::{mem, ops::Range};

use tree_sitter::Node;

use super::{
    command::{Command, Link, Setting, UNKNOWN},
    inner::{self, Inner},
    launchers,
    sequence::{self, Item, ShellOptions},
    tree::{self, Budget, named_children},
    words::{self, Expander},
    written::WrittenScripts,
};

/// Keeps the walk within any thread's stack.
const DEEPEST: usize = 150;
const MOST_SHELLS: usize = 6;

/// With whether the budget ran out.
pub fn commands(
    source: &str,
    setting: Setting,
    written: &mut WrittenScripts,
) -> (Vec<Command>, bool) {
    let mut walk = Walk {
        shell: Shell { setting, ..Shell::default() },
        written,
        commands: Vec::new(),
        items: Vec::new(),
        budget: Budget::FULL,
        depth: 0,
    };
    walk.group(|walk| walk.script(source));
    (walk.commands, walk.budget.is_spent())
}

/// What a subshell inherits, and does not hand back.
#[derive(Clone, Default)]
struct Shell {
    setting: Setting,
    options: ShellOptions,
    /// Where `popd` and `cd -` lead, the latest last.
    left_folders: Vec<String>,
    nesting: usize,
    is_in_file: bool,
}

struct Walk<'w> {
    shell: Shell,
    written: &'w mut WrittenScripts,
    commands: Vec<Command>,
    /// Of the innermost sequence, so far.
    items: Vec<Item>,
    budget: Budget,
    depth: usize,
}

impl Walk<'_> {
    fn script(&mut self, source: &str) {
        if let Some(tree) = tree::parse(source, &mut self.budget) {
            self.visit(tree.root_node(), source);
        }
    }

    fn visit(&mut self, node: Node, source: &str) {
        if !self.budget.spend(if self.depth < DEEPEST { Budget::NODE } else { usize::MAX }) {
            return;
        }
        self.depth += 1;
        let children = |walk: &mut Self| walk.children(node, source);
        match node.kind() {
            "command" => self.command(node, source),
            "command_substitution" | "process_substitution" => _ = self.substitute(node, source),
            "file_redirect" => self.redirect(node, source),
            "heredoc_redirect" | "herestring_redirect" => self.give_input(node, source),
            _ if is_bare_redirect(node) => {
                self.simple(Vec::new(), self.shell.setting.clone());
                children(self);
            }
            "variable_assignment" => _ = self.group(|walk| walk.assign(node, "name", source)),
            "unset_command" => {
                let names = named_children(node).into_iter().map(|name| &source[name.byte_range()]);
                self.group(|walk| names.for_each(|name| walk.set(name, String::new())));
            }
            "subshell" => _ = self.subshell(children),
            "compound_statement" | "declaration_command" | "test_command" => {
                self.group(children);
            }
            // What stands in these may not run at all, or may fail unnoticed.
            "for_statement" => {
                self.assign(node, "variable", source);
                let body = node.child_by_field_name("body");
                let inside =
                    self.group(|walk| body.into_iter().for_each(|body| walk.visit(body, source)));
                self.doubt(inside);
            }
            "if_statement"
            | "while_statement"
            | "c_style_for_statement"
            | "case_statement"
            | "function_definition"
            | "negated_command" => {
                let inside = self.group(children);
                self.doubt(inside);
            }
            "&&" => self.link(Link::And),
            "||" => self.link(Link::Or),
            "|" | "|&" => self.link(Link::Pipe),
            "&" => self.link(Link::Background),
            _ => children(self),
        }
        self.depth -= 1;
    }

    /// A long `&&` list is as deep as it is long, so it is unfolded without recursion.
    fn children(&mut self, node: Node, source: &str) {
        let mut pending = vec![node];
        while let Some(next) = pending.pop() {
            let is_chain = matches!(next.kind(), "list" | "pipeline" | "redirected_statement")
                && !is_bare_redirect(next);
            if next == node || is_chain {
                let children: Vec<_> = next.children(&mut next.walk()).collect();
                pending.extend(children.into_iter().rev());
            } else {
                self.visit(next, source);
            }
        }
    }

    /// Walks a sequence of its own, which is one item of the sequence around it.
    fn group(&mut self, inside: impl FnOnce(&mut Self)) -> Range<usize> {
        let (outer, start) = (mem::take(&mut self.items), self.commands.len());
        inside(self);
        sequence::close(&mem::replace(&mut self.items, outer), &mut self.commands);
        self.push(start);
        start..self.commands.len()
    }

    fn subshell(&mut self, inside: impl FnOnce(&mut Self)) -> Range<usize> {
        self.budget.spend(self.shell.left_folders.iter().map(String::len).sum());
        let outer = self.shell.clone();
        let commands = self.group(inside);
        let options = outer.options;
        self.items.last_mut().into_iter().for_each(|item| item.options = options);
        self.shell = outer;
        commands
    }

    fn push(&mut self, start: usize) {
        let commands = start..self.commands.len();
        self.budget.spend(commands.len());
        self.items.push(Item { commands, link: Link::Then, options: self.shell.options });
    }

    fn link(&mut self, link: Link) {
        let Some(item) = self.items.last_mut() else { return };
        item.link = link;
        if let Some(last) = self.commands[item.commands.clone()].last_mut() {
            last.link = link;
        }
    }

    fn doubt(&mut self, commands: Range<usize>) {
        self.commands[commands].iter_mut().for_each(|command| command.is_vouched_for = false);
    }

    fn assign(&mut self, node: Node, name_field: &str, source: &str) {
        let value =
            node.child_by_field_name("value").map(|value| words::expand(self, value, source));
        if let Some(name) = node.child_by_field_name(name_field) {
            self.set(&source[name.byte_range()], value.unwrap_or_default());
        }
    }

    fn set(&mut self, name: &str, value: String) {
        // Earlier commands share the variables, which are therefore copied.
        let variables = self.shell.setting.variables.iter();
        if self.budget.spend(variables.map(|(name, value)| name.len() + value.len() + 64).sum()) {
            self.shell.setting.set(name, value);
        }
    }

    fn command(&mut self, node: Node, source: &str) {
        let (mut assignments, mut redirects, mut argv) = (Vec::new(), Vec::new(), Vec::new());
        for child in node.children(&mut node.walk()) {
            match child.kind() {
                "variable_assignment" => assignments.push(child),
                kind if kind.ends_with("_redirect") => redirects.push(child),
                _ => argv.extend(words::split(self, child, source)),
            }
        }
        let outer = self.shell.setting.clone();
        assignments.into_iter().for_each(|assignment| self.assign(assignment, "name", source));
        let setting = mem::replace(&mut self.shell.setting, outer);
        self.simple(argv, setting);
        redirects.into_iter().for_each(|redirect| self.visit(redirect, source));
    }

    fn simple(&mut self, argv: Vec<String>, setting: Setting) {
        let feeder = self.items.last().filter(|item| item.link == Link::Pipe);
        let piped_from = feeder.and_then(|item| item.commands.clone().next_back());
        let (is_from_file, is_vouched_for) = (self.shell.is_in_file, true);
        let mut command = Command {
            argv,
            setting,
            piped_from,
            is_from_file,
            is_vouched_for,
            ..Command::default()
        };
        let feeder = piped_from.map(|index| &self.commands[index]);
        let size = |command: &Command| {
            let words = command.argv.iter().map(|word| word.len() + 24);
            words.sum::<usize>() + command.setting.folder.len()
        };
        while self.budget.spend(size(&command)) && launchers::strip(&mut command, feeder) {}
        let fed = feeder.and_then(Command::printed);
        self.follow(&command);
        self.commands.push(command);
        self.push(self.commands.len() - 1);
        self.enter(fed.as_deref());
    }

    /// What a command does to the shell itself.
    fn follow(&mut self, command: &Command) {
        let Shell { setting, options, left_folders, .. } = &mut self.shell;
        let folder = match (command.program(), command.arguments().as_slice()) {
            ("set", arguments) => return options.take(arguments),
            ("cd", ["-"]) | ("popd", _) => {
                return setting.folder = left_folders.pop().unwrap_or_else(|| UNKNOWN.to_owned());
            }
            ("cd", []) => setting.value("HOME"),
            ("cd" | "pushd", [.., target]) => setting.path(target),
            _ => return,
        };
        left_folders.push(mem::replace(&mut setting.folder, folder));
    }

    /// Goes into the script that the last command runs, if it runs one. `input` is what it reads.
    fn enter(&mut self, input: Option<&str>) {
        let Some(command) = self.commands.last() else { return };
        let Some(Inner { source, is_file, reports_failure }) =
            inner::of(command, input, self.written)
        else {
            return;
        };
        if self.shell.nesting >= MOST_SHELLS {
            // A file may well run itself, for one of its other jobs.
            self.budget.spend(if is_file { 0 } else { usize::MAX });
            return;
        }
        let shell = Shell {
            setting: command.setting.clone(),
            nesting: self.shell.nesting + 1,
            is_in_file: self.shell.is_in_file || is_file,
            ..Shell::default()
        };
        // A script in the line takes the place of its shell. A file's name says more than its text.
        if !is_file {
            self.commands.pop();
            self.items.pop();
        }
        let inside = self.subshell(|walk| {
            walk.shell = shell;
            walk.script(&source);
        });
        if is_file {
            self.items.pop();
        }
        if !reports_failure {
            self.doubt(inside);
        }
    }

    fn redirect(&mut self, node: Node, source: &str) {
        let owners = self.items.last().map_or(0..0, |item| item.commands.clone());
        let is_output = source[node.byte_range()]
            .trim_start_matches(|c: char| c == '&' || c.is_ascii_digit())
            .starts_with('>');
        let target = node.child_by_field_name("destination");
        let Some(target) = target.filter(|target| is_output && target.kind() != "number") else {
            return;
        };
        let file = words::expand(self, target, source);
        let file = self.shell.setting.path(&file);
        if !self.budget.spend(owners.len() * file.len()) {
            return;
        }
        let owners = &mut self.commands[owners];
        let printed = owners.iter().map(Command::printed);
        self.written.keep(&file, || printed.flatten().collect::<Vec<_>>().join("\n"));
        for owner in owners {
            owner.writes.push(file.clone());
            owner.is_diverted = true;
        }
    }

    /// The rest of the line stands inside a here-document's node, before its text.
    fn give_input(&mut self, node: Node, source: &str) {
        let owner = self.items.last().and_then(|item| item.commands.clone().next_back());
        let children: Vec<_> = node.children(&mut node.walk()).collect();
        let is_document = node.kind() == "heredoc_redirect";
        let text = children.iter().rfind(|child| !is_document || child.kind() == "heredoc_body");
        let input = text.map(|text| words::expand(self, *text, source));
        if let Some((owner, input)) = owner.zip(input) {
            let command = &mut self.commands[owner];
            command.input = Some(input.clone());
            for file in &command.writes {
                self.written.keep(file, || command.printed().unwrap_or_default());
            }
            if owner + 1 == self.commands.len() {
                self.enter(Some(&input));
            }
        }
        let rest =
            children.into_iter().filter(|child| is_document && child.kind() != "heredoc_body");
        rest.for_each(|child| self.visit(child, source));
    }
}

/// `> file`, with no command.
fn is_bare_redirect(node: Node) -> bool {
    node.kind() == "redirected_statement" && node.child_by_field_name("body").is_none()
}

impl Expander for Walk<'_> {
    fn setting(&self) -> &Setting {
        &self.shell.setting
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn substitute(&mut self, node: Node, source: &str) -> String {
        self.depth += 1;
        let inside = self.subshell(|walk| walk.children(node, source));
        self.depth -= 1;
        self.items.pop();
        self.doubt(inside.clone());
        let inside = &mut self.commands[inside];
        inside.iter_mut().for_each(|command| command.is_diverted = true);
        let printed = match inside {
            [only] => only.printed(),
            _ => None,
        };
        printed.map_or_else(|| UNKNOWN.to_owned(), |text| text.trim_end_matches('\n').to_owned())
    }
}
