//! `dawnwatch status`

use std::{
    collections::HashSet,
    env,
    io::{self, IsTerminal},
    path::PathBuf,
    sync::mpsc,
    thread,
};

use clap::Args;

use super::{
    options::{Options, clock},
    output::{self, Reader, Status},
};
use crate::{
    domain::error::Result,
    render::{
        alert::{self, Dialect},
        json, text,
        view::overview,
    },
    review::{
        Context,
        overview::{
            alerts::Alert,
            feed::{self, FeedItem},
            night::Night,
            removed::Removed,
        },
        watch::{
            live::{Live, News},
            repo::RepoReview,
        },
    },
    workflows::notify,
};

#[derive(Args)]
pub struct Arguments {
    /// Repositories [default: the present one]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Go on, and print one line for each new event
    #[arg(long)]
    pub follow: bool,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let context = options.context()?;
    let clock = clock(&context);
    let mut repos = options.repositories(&context, &arguments.paths)?;
    repos.iter_mut().try_for_each(|repo| repo.read_code(clock.now))?;
    let night = Night::of(&repos);
    options.print(|| json::status::status(&night), || text::review::status(&night, &clock))?;
    if !options.json && io::stdout().is_terminal() {
        night.removed.iter().for_each(Removed::mark_seen);
    }
    if arguments.follow {
        follow(repos, &night, &context, options)
    } else {
        Ok(night.verdict().into())
    }
}

/// Ends when nobody reads any more.
fn follow(
    repos: Vec<RepoReview>,
    first: &Night,
    context: &Context,
    options: &Options,
) -> Result<Status> {
    let mut seen: HashSet<_> = feed::of(first).iter().map(FeedItem::id).collect();
    let paths_of_removed = |night: &Night| -> HashSet<_> {
        night.removed.iter().map(|gone| gone.row.path.clone()).collect()
    };
    let mut reported_removed = paths_of_removed(first);
    let (publish, all_news) = mpsc::channel();
    let _live = Live::start(repos, move |news| drop(publish.send(news)));
    for news in all_news {
        let night = match news {
            News::Night(night) => night,
            News::Alert(alert) => {
                raise(alert);
                continue;
            }
        };
        for gone in night.removed.iter().filter(|gone| !reported_removed.contains(&gone.row.path)) {
            let [label, name, outcome] =
                overview::removed(&night, gone, &clock(context)).map(|cell| cell.text);
            let time = clock(context).short_or_blank(gone.row.removed);
            options.print(
                || json::status::removed(gone, outcome.clone()),
                || [format!("{time}  {name}  {label}  {outcome}")],
            )?;
        }
        reported_removed = paths_of_removed(&night);
        for item in feed::of(&night).iter().rev().filter(|item| seen.insert(item.id())) {
            let written = options.print(
                || json::status::feed_item(item),
                || [text::review::feed_item(item, &clock(context))],
            );
            if written? == Reader::Gone {
                return Ok(night.verdict().into());
            }
        }
    }
    Ok(Status::Undecided)
}

fn raise(alert: Alert) {
    let escapes = alert::escapes(&alert, Dialect::of(|name| env::var(name).ok()));
    output::to_terminal(&escapes);
    thread::spawn(move || notify::run(&alert).map_err(|error| output::failure(&error)));
}
