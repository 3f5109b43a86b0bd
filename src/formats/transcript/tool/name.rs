//! What the words of a tool's name say that it does.

use regex::regex;

/// A check, or the result of one, whatever is done with it.
const CHECKS: &str = "test tests build builds compile lint typecheck diagnostics problems checks \
    ci pipeline pipelines workflow job jobs coverage";
/// Places where no check of the project runs, whatever is executed there.
const APART: &str = "browser chrome puppeteer playwright web sql query";
const SHELLS: &str = "shell bash sh zsh powershell pwsh terminal command commands cmd exec execute \
    process";
const RUNNING: &str = "run exec execute eval evaluate start launch invoke call trigger rerun retry \
    check verify validate debug";
const READING: &str = "read get list ls search find grep glob fetch view show open describe \
    explain lookup resolve browse retrieve recall download";
const WRITING: &str = "write edit replace insert append create update save patch";
const MANAGING: &str = "add set delete remove move rename merge request ask send post reply close \
    mark assign stop kill cancel enter exit index store upload spawn wait sleep schedule";
/// What is sent to these may be a command.
const CONSOLES: &str = "terminal shell process command keys stdin input repl tmux";
const TOPICS: &str = "issue issues ticket comment review pull pr git docs documentation wiki note \
    notes memory todo todos plan think thinking sequentialthinking question message calendar \
    mail image screenshot navigate click lsp symbol symbols tree github gitlab jira linear slack \
    notion figma";

pub struct Name {
    server: Vec<String>,
    tool: Vec<String>,
}

impl Name {
    /// Agents join a server's name to its tool's with `__`.
    pub fn new(name: &str) -> Self {
        let words = |text: &str| {
            let found = regex!("[A-Z]?[a-z]+|[A-Z]+").find_iter(text);
            found.map(|word| word.as_str().to_ascii_lowercase()).collect()
        };
        let (server, tool) = name.rsplit_once("__").unwrap_or(("", name));
        Self { server: words(server), tool: words(tool) }
    }

    /// Yes for a name that says nothing.
    pub fn may_check(&self) -> bool {
        if self.tool_has(CHECKS) {
            return true;
        }
        match self.verb() {
            _ if self.has(APART) => false,
            Some(RUNNING) => true,
            Some(READING) => false,
            Some(_) => self.tool_has(CONSOLES),
            None => !self.has(TOPICS),
        }
    }

    pub fn is_shell(&self) -> bool {
        self.has(SHELLS)
    }

    pub fn reads(&self) -> bool {
        self.verb() == Some(READING)
    }

    pub fn writes(&self) -> bool {
        self.verb() == Some(WRITING)
    }

    pub fn opens_pull_request(&self) -> bool {
        self.tool.ends_with(&["create", "pull", "request"].map(str::to_owned))
    }

    /// The list that the first verb is in: a later one is a noun, as in `get_run`.
    fn verb(&self) -> Option<&'static str> {
        let lists = [RUNNING, READING, WRITING, MANAGING];
        self.tool.iter().find_map(|word| lists.into_iter().find(|list| is_in(list, word)))
    }

    fn tool_has(&self, list: &str) -> bool {
        self.tool.iter().any(|word| is_in(list, word))
    }

    fn has(&self, list: &str) -> bool {
        self.tool_has(list) || self.server.iter().any(|word| is_in(list, word))
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
