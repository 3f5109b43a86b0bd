//! The script that a command hands to another shell.

use super::{command::Command, written::WrittenScripts};

pub struct Inner {
    pub source: String,
    pub is_file: bool,
    /// PowerShell exits with 0 after most failures.
    pub reports_failure: bool,
}

/// `input` is what the command reads, where that is known.
pub fn of(command: &Command, input: Option<&str>, written: &WrittenScripts) -> Option<Inner> {
    let arguments = command.arguments();
    let after = |is_flag: fn(&str) -> bool| {
        arguments.iter().position(|word| is_flag(word)).map(|index| &arguments[index + 1..])
    };
    let inner =
        |source: &str, is_file| Inner { source: source.to_owned(), is_file, reports_failure: true };
    match command.program() {
        "eval" => Some(inner(&arguments.join(" "), false)),
        "pwsh" | "powershell" => {
            let words = after(|word| {
                ["-c", "-command"].iter().any(|flag| word.eq_ignore_ascii_case(flag))
            })?;
            Some(Inner { reports_failure: false, ..inner(&words.join(" "), false) })
        }
        // It only checks the syntax.
        _ if arguments.first() == Some(&"-n") => None,
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "su" | "script" | "source" | "." => {
            let is_inline = |word: &str| {
                word.starts_with('-') && !word.starts_with("--") && word.ends_with('c')
            };
            match (after(is_inline), WrittenScripts::given_to(command)) {
                (Some(words), _) => Some(inner(words.first()?, false)),
                (None, Some(file)) => Some(inner(written.text(&file)?, true)),
                (None, None) => Some(inner(input?, false)),
            }
        }
        _ => written
            .run_by(command)
            .filter(|(_, is_shell)| *is_shell)
            .map(|(source, _)| inner(source, true)),
    }
}
