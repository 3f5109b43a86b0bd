//! Files that a shell command plainly changed. Such changes leave no edit record of their own.
//!
//! Formatters and most of version control are left out: they do not change what the code does, or do not
//! say which files they touched.

use crate::{
    domain::{agent::transcript::Edit, path::file_name},
    formats::shell::{
        Command, Script,
        options::{has_letter, operands, searched, value_of},
    },
};

const MOST_FILES: usize = 256;
const SCRIPT_OPTIONS: [&str; 3] = ["-e", "-f", "--expression"];

pub fn of(command: &Command) -> impl Iterator<Item = String> {
    let arguments = command.arguments();
    let named: Vec<_> = operands_changed(command.program(), &arguments)
        .into_iter()
        .map(|file| command.setting.path(file))
        .collect();
    named.into_iter().chain(command.writes.clone())
}

/// With the lines that went in, where the command shows them.
pub fn edits(command: &Command, script: &Script) -> Vec<Edit> {
    let text = match command.program() {
        // It changes no content.
        "touch" => return Vec::new(),
        "sed" | "perl" => Some(command.arguments().join(" ")),
        "tee" => script.input_of(command),
        _ => command.printed(),
    };
    let added: Vec<String> = text.iter().flat_map(|text| text.lines()).map(str::to_owned).collect();
    let files = of(command).filter(|file| !file.contains('$')).take(MOST_FILES);
    files.map(|path| Edit { path, removed: Vec::new(), added: added.clone(), task: None }).collect()
}

fn operands_changed<'w>(program: &str, arguments: &'w [&'w str]) -> Vec<&'w str> {
    let in_place = |word: &&str| has_letter(word, 'i') || word.starts_with("--in-place");
    match program {
        _ if arguments.contains(&"--help") => Vec::new(),
        "rm" | "mv" | "unlink" | "shred" | "tee" | "sponge" => operands(arguments, ""),
        "truncate" | "touch" => operands(arguments, "-s --size -r --reference -d -t"),
        "cp" | "install" | "ln" | "rsync" => {
            let named =
                value_of(arguments, &["-t", "--target-directory"]).filter(|_| program != "rsync");
            Vec::from_iter(named.or_else(|| operands(arguments, "").into_iter().skip(1).last()))
        }
        "sed" | "perl" if arguments.iter().any(in_place) => {
            // BSD's `-i ''` names no file.
            let files = operands(arguments, &SCRIPT_OPTIONS.join(" "))
                .into_iter()
                .filter(|word| !word.is_empty());
            files.skip(usize::from(value_of(arguments, &SCRIPT_OPTIONS).is_none())).collect()
        }
        "git"
            if matches!(arguments.first(), Some(&"rm" | &"mv"))
                && !arguments.contains(&"--cached") =>
        {
            operands(&arguments[1..], "")
        }
        "dd" => arguments.iter().filter_map(|word| word.strip_prefix("of=")).collect(),
        "find" if arguments.contains(&"-delete") || changes_each(arguments) => searched(arguments),
        _ => Vec::new(),
    }
}

/// Whether `find` runs a command that changes what it finds.
fn changes_each(arguments: &[&str]) -> bool {
    let executed = arguments.iter().position(|word| word.starts_with("-exec"));
    executed.and_then(|index| arguments[index + 1..].split_first()).is_some_and(|(tool, rest)| {
        let own = rest.split(|word| [";", "+"].contains(word)).next().unwrap_or_default();
        file_name(tool) != "find" && operands_changed(file_name(tool), own).contains(&"{}")
    })
}
