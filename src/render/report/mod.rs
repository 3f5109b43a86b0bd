//! One change, described for somebody who was not there: as a page, as Markdown, or as SARIF.

mod code;
mod content;
mod elements;
mod html;
mod markdown;
mod picture;
mod quiz;
mod sarif;

use clap::ValueEnum;

pub use self::content::Report;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Html,
    #[value(alias = "md")]
    Markdown,
    Sarif,
}

impl Format {
    pub fn write(self, report: &Report) -> String {
        match self {
            Self::Html => html::page(report).into_string(),
            Self::Markdown => markdown::text(report),
            Self::Sarif => sarif::text(report),
        }
    }
}
