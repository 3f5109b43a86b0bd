//! What a short Python, JavaScript or Ruby script plainly writes and runs.

use std::collections::HashMap;

use regex::{Captures, regex};

use crate::formats::shell::{Setting, UNKNOWN};

#[derive(Debug, Default)]
pub struct Effects {
    pub writes: Vec<String>,
    /// Shell command lines.
    pub commands: Vec<String>,
}

pub fn effects(source: &str, setting: &Setting) -> Effects {
    let mut script = Script { setting, strings: Vec::new(), names: HashMap::new() };
    let code = script.without_strings(source);
    let mut effects = Effects::default();
    for statement in code.split(['\n', ';']) {
        let targets = [
            regex!(r"\bopen(?:Sync)?\((.+?),\s*(?:mode\s*=\s*)?§(\d+)§"),
            regex!(r"([\w.]*(?:\(.*\))?)\.open\(§(\d+)§"),
            regex!(r"([\w.]*(?:\(.*\))?)\.(?:write_text|write_bytes|unlink|touch)\("),
            regex!(
                r"\b(?:os\.(?:remove|unlink|truncate|rename|replace)|shutil\.(?:rmtree|move)|File\.(?:write|delete)|(?:writeFile|appendFile)(?:Sync)?|(?:rm|unlink|truncate|rename)Sync)\(((?:[^(),]|\((?:[^()]|\([^()]*\))*\))+)"
            ),
            regex!(
                r"\b(?:shutil\.(?:copy\w*|move)|os\.(?:rename|replace)|copyFileSync|renameSync)\([^(),]+,(.+)"
            ),
        ];
        for found in targets.iter().flat_map(|target| target.captures_iter(statement)) {
            let mode = found.get(2).map_or("w", |index| script.string(index.as_str()));
            if regex!(r"^(?:[wax][bt+]*|r[bt]?\+b?)$").is_match(mode) {
                effects.writes.extend(script.path(&found[1]).map(|path| setting.path(&path)));
            }
        }
        // A command that is given its own variables may be pointed at another state folder.
        if let Some(found) =
            regex!(r"\b(?:subprocess\.\w+|system|execSync|execFileSync|spawnSync)\((.+)")
                .captures(statement)
            && !regex!(r"\b(?:env|environ|ENV)\b").is_match(&code)
        {
            let words: Vec<_> = regex!(r"§(\d+)§")
                .captures_iter(&found[1])
                .map(|index| script.string(&index[1]))
                .collect();
            let line = if found[1].contains('[') {
                shlex::try_join(words).ok()
            } else {
                words.first().map(|&line| line.to_owned())
            };
            effects.commands.extend(line);
        }
        if let Some(found) =
            regex!(r"^\s*(?:(?:const|let|var)\s+)?(\w+)\s*=([^=].*)|\bfor\s+(\w+)\s+in\s(.*)")
                .captures(statement)
        {
            let (_, [name, value]) = found.extract();
            let path = script.path(value).filter(|_| !regex!(r"read|load|open").is_match(value));
            script.names.insert(name.to_owned(), path.unwrap_or_else(|| UNKNOWN.to_owned()));
        }
    }
    effects
}

struct Script<'a> {
    setting: &'a Setting,
    strings: Vec<String>,
    /// The paths that its variables hold.
    names: HashMap<String, String>,
}

impl Script<'_> {
    /// Drops comments, and puts `§N§` for each string, so that no text is taken for code.
    fn without_strings(&mut self, source: &str) -> String {
        let token = regex!(
            r#"(?s:""".*?"""|\x27{3}.*?\x27{3}|`[^`]*`)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?:#|//)[^\n]*"#
        );
        let replaced = token.replace_all(source, |found: &Captures| {
            if found[0].starts_with(['#', '/']) {
                return String::new();
            }
            self.strings.push(found[0].trim_matches(['"', '\'', '`']).to_owned());
            format!("§{}§", self.strings.len() - 1)
        });
        replaced.into_owned()
    }

    fn string(&self, index: &str) -> &str {
        index
            .parse()
            .ok()
            .and_then(|index: usize| self.strings.get(index))
            .map_or("", String::as_str)
    }

    /// Joins the strings, variables and well-known folders of an expression, in their order.
    fn path(&self, expression: &str) -> Option<String> {
        let part = regex!(
            r"(?:environ(?:\.get)?|getenv|ENV|env)[\[(]§(?<quoted>\d+)§|process\.env\.(?<variable>\w+)|(?<home>\bhome(?:dir)?\b)|§(?<string>\d+)§|(?<name>\w+)"
        );
        let parts = part.captures_iter(expression).filter_map(|found| {
            let group = |name| found.name(name).map(|group| group.as_str());
            let variable = (group("quoted").map(|index| self.string(index)))
                .or(group("variable"))
                .or(group("home").filter(|name| !self.names.contains_key(*name)).map(|_| "HOME"));
            (variable.map(|name| self.setting.value(name)))
                .or_else(|| group("string").map(|index| self.string(index).to_owned()))
                .or_else(|| self.names.get(&found[0]).cloned())
        });
        let path = parts.reduce(|path, part| format!("{path}/{part}"))?;
        Some(path.strip_prefix('~').map_or(path.clone(), |rest| self.setting.value("HOME") + rest))
    }
}
