//! A credential in a format that leaves no doubt.

use std::{collections::HashSet, sync::Arc};

use regex::regex;

use super::support::{File, Hit, Side, Subject};
use crate::{
    analysis::diff,
    domain::{
        change::{Change, FileStatus},
        findings::{finding::Finding, rule::Rule},
        path::RepoPath,
    },
    syntax::secrets::{self, Secret},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |(file, hit): (&File, &Hit)| {
        let pattern = toml::Value::from(globset::escape(&file.change.path));
        let fix = format!(
            "Revoke it, and remove it from the file and from every commit. If it is no secret, add \
             this line anywhere in your config: rules.secret.allow = [{pattern}]"
        );
        hit.finding(file, Rule::Secret, &fix)
    };
    subject.introduced(Rule::Secret, cue, spot).into_iter().map(finding).collect()
}

/// A file as one commit had it, or with no path that commit's message.
pub struct PastVersion {
    pub commit: String,
    pub path: Option<RepoPath>,
    pub text: String,
    pub at_base: String,
}

/// Each secret that is in neither end of `change`, once, from the first of `versions` that has it.
pub fn in_history(versions: impl Iterator<Item = PastVersion>, change: &Change) -> Vec<Finding> {
    let (mut findings, mut reported) = (Vec::new(), HashSet::new());
    for PastVersion { commit, path, mut text, at_base } in versions {
        for Secret { hidden, .. } in secrets::find(&text) {
            let value = &text[hidden.clone()];
            let is_at_an_end = at_base.contains(value)
                || change
                    .files
                    .iter()
                    .any(|file| file.old_text.contains(value) || file.new_text.contains(value));
            if is_at_an_end || !reported.insert(value.to_owned()) {
                text.replace_range(
                    hidden.clone(),
                    &value.replace(|c: char| c.is_ascii_alphanumeric(), "*"),
                );
            }
        }
        let how = match path {
            Some(_) => {
                format!(" in commit {commit:.7}; it is gone now, but a push would publish it")
            }
            None => ", which a push would publish".to_owned(),
        };
        let path = path.unwrap_or_else(|| RepoPath::from(&*format!("the message of {commit:.7}")));
        let files = [Arc::new(File::of(
            &diff::compare(path, FileStatus::Added, String::new(), text).into(),
        ))];
        findings.extend(check(&Subject::new(&files)).into_iter().map(|finding| Finding {
            message: finding.message.clone() + &how,
            hunk: None,
            ..finding
        }));
    }
    findings
}

fn cue(file: &File) -> bool {
    file.old.has_secret || file.new.has_secret
}

fn spot(side: &Side) -> Vec<Hit> {
    let certain = secrets::find(&side.text).into_iter().filter(|secret| is_certain(side, secret));
    certain.map(|secret| hit(side, &secret, "")).collect()
}

/// Projects make throwaway private keys for their tests and examples.
pub fn is_certain(side: &Side, secret: &Secret) -> bool {
    let is_throwaway = || {
        regex!(r"(?i)(?:^|[/._-])(?:tests?|testdata|spec|fixtures?|examples?|samples?)[/._-]")
            .is_match(&side.path)
            || side.is_test_code(side.span(secret.hidden.clone()))
    };
    secret.is_certain && !(secret.kind == secrets::PRIVATE_KEY && is_throwaway())
}

pub fn hit(side: &Side, secret: &Secret, hedge: &str) -> Hit {
    let span = side.span(secret.hidden.clone());
    let message = format!("{} holds {hedge}{}", side.path.file_name(), secret.kind);
    Hit::new(span, side.text_of(span), message)
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};
    use crate::syntax::secrets::invented_token;

    #[test]
    fn a_new_token_is_critical_in_any_file_and_an_old_one_is_not_new() {
        let line = format!("token = {}\n", invented_token());
        let paths = [".env", "README.md", "vendor/a.js", "tests/test_a.py"];
        assert_snapshot!(flagged(check, paths.map(|path| (path, &*line))));
        assert_quiet(check, [("a.py", &*line, &*line.replace("token", "key"))]);
    }

    #[test]
    fn a_private_key_is_certain_only_outside_tests() {
        let mark = |word| format!("-----{word} PRIVATE KEY-----\n");
        let key = [mark("BEGIN"), "q7Lm2Zr9Tb4Kx8Wc1N/v6Hd3".repeat(3), "\n".into(), mark("END")]
            .concat();
        assert_snapshot!(flagged(check, [("deploy/id.pem", &*key)]));
        assert_quiet(check, [("testdata/id.pem", &*key)]);
    }
}
