//! Where the changed code reaches outside its own process.

use regex::{Regex, regex};

use super::{
    changed::{Changed, MOST_PER_FILE},
    draft::Draft,
    wording::in_or_anywhere,
};
use crate::domain::{quiz::question::QuestionKind, text::one_line};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Deletes,
    Writes,
    Reads,
    Starts,
    Connects,
    Exits,
    Environment,
    DropsData,
}

impl Effect {
    const ALL: [Self; 8] = [
        Self::Deletes,
        Self::Writes,
        Self::Reads,
        Self::Starts,
        Self::Connects,
        Self::Exits,
        Self::Environment,
        Self::DropsData,
    ];

    /// Of code that begins with a call, or has one.
    pub fn of(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| effect.calls().is_match(code))
    }

    pub fn may_fail(self) -> bool {
        !matches!(self, Self::Exits | Self::Environment)
    }

    /// The standard libraries' own names for it.
    fn calls(self) -> &'static Regex {
        match self {
            Self::Deletes => regex!(
                r"\b(?:remove_(?:file|dir|dir_all)|unlink(?:Sync)?|rmSync|rmdir(?:Sync)?|rmtree|os\.[Rr]emove(?:All)?|fs\w*\.rm|Files\.delete\w*)\("
            ),
            Self::Writes => regex!(
                r"\b(?:fs::(?:write|copy|rename)|File::create|(?:write|append|copy)File(?:Sync)?|(?:cp|rename)Sync|write_(?:text|bytes)|shutil\.(?:copy\w*|move)|os\.(?:WriteFile|Create|Rename)|Files\.(?:write\w*|copy|move))\("
            ),
            Self::Reads => regex!(
                r"\b(?:(?:fs|File)::(?:read\w*|open)|read(?:File|dir)(?:Sync)?|read_(?:text|bytes)|os\.(?:ReadFile|ReadDir|Open|listdir)|Files\.read\w*)\("
            ),
            Self::Starts => regex!(
                r"\b(?:subprocess\.(?:run|Popen|call|check_\w+)|Command::new|exec\.Command\w*|(?:spawn|exec|execFile)Sync|execFile|os\.system|ProcessBuilder)\("
            ),
            Self::Connects => regex!(
                r"(?:^|[^.\w])fetch\(|\b(?:(?:requests|httpx|axios)\.(?:get|post|put|patch|delete)|urlopen|reqwest::get|http\.(?:Get|Post)|TcpStream::connect)\("
            ),
            Self::Exits => regex!(r"\b(?:process(?:\.|::)exit|sys\.exit|os\.Exit|System\.exit)\("),
            Self::Environment => regex!(
                r"\b(?:process\.env\b|os\.environ\b|(?:os|System)\.(?:[Gg]etenv|LookupEnv)\(|env::var(?:_os)?\()"
            ),
            Self::DropsData => {
                regex!(r"\b(?:DROP (?:TABLE|COLUMN)|DELETE FROM|TRUNCATE|drop_(?:table|column))\b")
            }
        }
    }

    /// Words of a line that may do the same by way of another function.
    pub fn hints(self) -> &'static Regex {
        match self {
            Self::Deletes | Self::DropsData => {
                regex!(r"(?i)remove|delete|clean|prune|clear|drop|purge|\brm")
            }
            Self::Writes => {
                regex!(r"(?i)write|save|store|persist|copy|create|mkdir|dump|flush|install|open")
            }
            Self::Reads => regex!(r"(?i)read|load|open|exist|stat|list|scan|find"),
            Self::Starts => regex!(r"(?i)spawn|exec|run|command|output|status|launch"),
            Self::Connects => regex!(r"(?i)fetch|request|send|post|download|client|api|http"),
            Self::Exits => regex!(r"(?i)exit|fatal|panic|abort"),
            Self::Environment => regex!(r"(?i)env"),
        }
    }

    /// As in "which line …?"
    pub fn doing(self) -> &'static str {
        match self {
            Self::Deletes => "takes something off the disk",
            Self::Writes => "puts content on the disk",
            Self::Reads => "gets something from the disk",
            Self::Starts => "has another program started",
            Self::Connects => "goes out to the network",
            Self::Exits => "ends the whole program",
            Self::Environment => "depends on a variable from outside the program",
            Self::DropsData => "throws stored records away",
        }
    }

    fn follows(self) -> &'static str {
        match self {
            Self::Deletes | Self::DropsData => "What goes there cannot be had back.",
            Self::Writes => "That outlasts the run, and can fail half-way.",
            Self::Reads => "So it fails where that is missing or unreadable.",
            Self::Starts => "So it depends on what is installed, and on what it passes.",
            Self::Connects => "So it can be slow, or fail, for reasons outside this code.",
            Self::Exits => "No caller gets to clean up after it.",
            Self::Environment => "So it can behave differently on another machine.",
        }
    }

    pub fn weight(self) -> i32 {
        match self {
            Self::Deletes | Self::DropsData => 5,
            Self::Reads => -2,
            _ => 1,
        }
    }
}

pub fn lines(file: &Changed) -> Vec<Draft> {
    let source = file.source();
    let added = file
        .change
        .hunks
        .iter()
        .flat_map(|hunk| hunk.added())
        .map(|line| source.line(line.new_number));
    let draft = |span| {
        let effect = Effect::of(source.code_of(span))
            .or(Effect::of(source.uncommented_of(span))
                .filter(|effect| *effect == Effect::DropsData))?;
        // Too much else reads from the disk for any other line to be plainly wrong.
        let right = file.line(span.line).filter(|_| effect != Effect::Reads)?;
        let explanation = format!(
            "Line {} does, with `{}`. {}",
            span.line,
            one_line(&right.text, 90),
            effect.follows()
        );
        let is_wrong = |line| {
            !effect.hints().is_match(file.code_at(line))
                && Effect::of(file.code_at(line)) != Some(effect)
        };
        let question = format!("which of these lines {}?", effect.doing());
        let topic = file.subject(span, effect.weight()).topic(
            QuestionKind::Risk,
            effect.doing(),
            explanation,
        );
        topic.point(
            in_or_anywhere(&file.owner(span), &question),
            right,
            file.around(span, is_wrong),
        )
    };
    added.filter(|span| file.ships(*span)).filter_map(draft).take(MOST_PER_FILE).collect()
}
