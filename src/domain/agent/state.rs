//! How an agent stands.

use strum::IntoStaticStr;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AgentState {
    Working,
    /// It is getting nowhere by itself.
    Held(Holdup),
    Finished,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Holdup {
    pub kind: Hold,
    /// What was seen, in a sentence.
    pub why: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Hold {
    Looping,
    Stalled,
    RateLimited,
    /// By an error from its provider. To scripts, that is one more way of waiting.
    #[strum(serialize = "waiting")]
    CutOff,
    Waiting,
}

impl Hold {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether the agent is known to have stopped until a person acts.
    pub fn is_wait(self) -> bool {
        matches!(self, Self::Waiting | Self::RateLimited | Self::CutOff)
    }
}

impl AgentState {
    pub fn holdup(&self) -> Option<&Holdup> {
        if let Self::Held(holdup) = self { Some(holdup) } else { None }
    }

    /// One of three words, on which scripts depend.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Held(holdup) if holdup.kind.is_wait() => "waiting",
            Self::Working | Self::Held(_) => "working",
            Self::Finished => "finished",
        }
    }

    /// As [`Self::name`], with each kind of holdup told apart.
    pub fn condition(&self) -> &'static str {
        self.holdup().map_or_else(|| self.name(), |holdup| holdup.kind.name())
    }
}
