//! Our lines in a git hook.

use regex::regex;

const BEGIN: &str = "# >>> dawnwatch: `dawnwatch hook uninstall pre-push` removes these lines";
const END: &str = "# <<< dawnwatch";
const SHEBANG: &str = "#!/bin/sh\n";

/// The command that our lines run, if the script has them.
pub fn pre_push_command(script: &str) -> Option<&str> {
    let (_, ours) = script.split_once(BEGIN)?;
    Some(regex!(r#"_refs" \| (.+) \|\| exit"#).captures(ours)?.extract::<1>().1[0])
}

fn has_pre_push(script: &str) -> bool {
    script.contains(BEGIN)
}

/// `script` with a block that runs `command` first, or with none. Empty if nothing else is left.
pub fn with_pre_push(script: &str, command: Option<&str>) -> Result<String, String> {
    let theirs = match script.split_once(BEGIN) {
        Some((before, rest)) => {
            let (_, after) = rest.split_once(END).ok_or(format!("the line `{END}` is missing"))?;
            format!("{before}{}", after.strip_prefix('\n').unwrap_or(after))
        }
        None => script.to_owned(),
    };
    let Some(command) = command else {
        return Ok(if theirs == SHEBANG && has_pre_push(script) { String::new() } else { theirs });
    };
    let (first, rest) = match theirs.split_inclusive('\n').next() {
        Some(line) if line.starts_with("#!") => theirs.split_at(line.len()),
        _ => (SHEBANG, theirs.as_str()),
    };
    if !regex!(r"\b(?:ba|da|k|z)?sh\b").is_match(first) {
        return Err(format!("it is not a shell script, so make it pass its input to `{command}`"));
    }
    // Git's list of refs can be read only once, and the rest of the script may want it too.
    Ok(format!(
        "{}\n{BEGIN}\n\
         dawnwatch_refs=$(cat)\n\
         if [ -n \"$dawnwatch_refs\" ]; then\n\
         printf '%s\\n' \"$dawnwatch_refs\" | {command} || exit\n\
         exec <<DAWNWATCH_REFS\n$dawnwatch_refs\nDAWNWATCH_REFS\n\
         fi\n{END}\n{rest}",
        first.trim_end_matches('\n')
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pre_push_script_is_given_back_too() {
        for original in ["", "#!/usr/bin/env bash\nmake test\n"] {
            let hooked = with_pre_push(original, Some("gate")).unwrap();
            assert_eq!(with_pre_push(&hooked, Some("gate")).unwrap(), hooked);
            assert_eq!(with_pre_push(&hooked, None).unwrap(), original);
        }
        assert!(with_pre_push("#!/usr/bin/python3\n", Some("gate")).is_err());
    }
}
