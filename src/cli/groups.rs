//! The commands in `--help`, grouped by job.

use clap::Command;

const GROUPS: [(&str, &str); 7] = [
    ("Every day", "status check send-back verify gate"),
    ("Set up", "demo doctor hook keys completions man"),
    ("Decide findings", "findings override dismiss undo log recover"),
    ("Review the code", "reviewed since comment comments uncomment attach quiz report"),
    ("Earlier runs", "baseline checkpoints"),
    ("Read one file", "claims spec"),
    ("For harnesses", "grade evaluate pair escalate"),
];
const WIDTH: usize = 100;

/// clap has only one heading for commands, so the list is our own.
pub fn added_to(program: Command) -> Command {
    let styles = program.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{header}{title}:{header:#}\n");
        for command in names.split(' ').filter_map(|name| program.find_subcommand(name)) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            let about = textwrap::wrap(&about, WIDTH - 15).join(&format!("\n{:15}", ""));
            list += &format!("  {literal}{:13}{literal:#}{about}\n", command.get_name());
        }
        list.push('\n');
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{header}Arguments:{header:#}\n{{positionals}}\n\n\
         {header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    program.help_template(template)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::grammar;

    #[test]
    fn every_command_is_in_one_group() {
        let grammar = grammar();
        let mut commands: Vec<_> = grammar.get_subcommands().map(Command::get_name).collect();
        let mut listed: Vec<_> = GROUPS.iter().flat_map(|(_, names)| names.split(' ')).collect();
        commands.sort();
        listed.sort();
        assert_eq!(listed, commands);
    }
}
