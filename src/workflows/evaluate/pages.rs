//! For criteria about a page or an API: the dev server, its tests, and screenshots.

use regex::regex;

use super::contract::Contract;
use crate::{
    analysis::{
        checks::outcome::{Place, Shown},
        evaluation::Surface,
    },
    domain::{
        checks::{
            report::Subject,
            run::OwnRun,
            verification::{CheckCommand, Step},
        },
        error::{Error, Result},
        not_read::NotRead,
        reviews::evaluation::{Item, Layers, Mark},
    },
    review::snapshot::Snapshot,
    system::{
        browser,
        command::Job,
        server::{self, LocalUrl},
    },
    workflows::verify::{
        Turn, Verifier,
        running::{Progress, Runner},
    },
};

#[derive(Default)]
pub struct Served {
    pub runs: Vec<(Surface, OwnRun)>,
    /// The server's start and each command's result.
    results: Vec<Item>,
    /// By the name of the criterion or scenario.
    screenshots: Vec<(String, String)>,
    not_read: Vec<NotRead>,
}

impl Served {
    pub fn attach(&self, layers: &mut Layers, not_read: &mut Vec<NotRead>) {
        for item in layers.criteria.iter_mut().chain(&mut layers.scenarios) {
            let own = self.screenshots.iter().filter(|(name, _)| *name == item.name);
            item.screenshots = own.map(|(_, path)| path.clone()).collect();
        }
        layers.server.clone_from(&self.results);
        not_read.extend(self.not_read.iter().cloned());
    }
}

pub fn serve(
    contract: &Contract,
    verifier: &Verifier,
    turn: &Turn,
    snapshot: &Snapshot,
    tell: &mut dyn FnMut(Progress),
) -> Result<Served> {
    let names = contract
        .criteria
        .iter()
        .map(|criterion| criterion.id.as_str())
        .chain(contract.scenarios.iter().map(|(name, _)| &**name));
    let about: Vec<_> =
        names.filter_map(|name| Some((name, Surface::of(&contract.wording(name))?))).collect();
    let (checks, mut served) = (&snapshot.code.config.checks, Served::default());
    let settings = &checks.server;
    let Some(command) =
        settings.command.as_deref().filter(|line| !about.is_empty() && !line.trim().is_empty())
    else {
        let why =
            "no `command` is set under [checks.server], so only the ordinary tests speak for it";
        served.not_read.extend(
            about.iter().map(|(name, _)| NotRead::minor(format!("the page or API of {name}"), why)),
        );
        return Ok(served);
    };
    let url = settings.url.as_deref().and_then(LocalUrl::parse).ok_or_else(|| {
        Error::usage(
            "`url` under [checks.server] is missing, or is not on this machine",
            "set it to one like http://localhost:5173/",
        )
    })?;
    let check = |line: &str| CheckCommand {
        phase: Step::Tests,
        command: line.to_owned(),
        source: "config, [checks.server]".to_owned(),
    };
    let (folder, cancel) = (turn.git.root(), &verifier.cancel);
    tell(Progress::Began(check(command)));
    let job = Job { command, folder, variables: &[], time_limit: settings.time_to_start() };
    let _server = match server::start(&job, &url, cancel) {
        Ok(server) => server,
        Err(why) => {
            served.results.push(Item::new("dev_server", Mark::Fail, why));
            return Ok(served);
        }
    };
    served.results.push(Item::new(
        "dev_server",
        Mark::Pass,
        format!("answered at {}", url.page(None)),
    ));

    let mut runner = Runner::new(folder, checks, cancel, tell);
    runner.variables.push(("DAWNWATCH_SERVER_URL", url.page(None)));
    let suites = [
        (Surface::Page, "browser_tests", &settings.browser_tests),
        (Surface::Api, "api_tests", &settings.api_tests),
    ];
    for (surface, name, line) in suites {
        let Some(line) = line.as_deref().filter(|line| !line.trim().is_empty()) else { continue };
        let run = runner.run(&check(line))?;
        let shown = Shown::of(
            Subject::Tests,
            vec![run.clone()],
            &Place { root: &folder.to_string_lossy(), read: &|_| None },
        );
        let result = shown.judge(&[], checks.coverage_floor());
        let mark = if result.status.is_failure() { Mark::Fail } else { Mark::Pass };
        served.results.push(Item::new(
            name,
            mark,
            format!("{}\n{}", result.details, result.excerpt).trim_end(),
        ));
        served.runs.push((surface, run));
    }

    let mut taken = std::collections::HashMap::new();
    for (name, _) in about.into_iter().filter(|(_, surface)| *surface == Surface::Page) {
        let wording = contract.wording(name);
        let path = regex!(r"(?:^|[\s`])(/[\w/.?=&%-]*[\w/])").captures(&wording);
        let page = url.page(path.as_ref().map(|path| &path[1]));
        match taken.entry(page.clone()).or_insert_with(|| browser::screenshot(&page, cancel)) {
            Ok(png) => {
                served.screenshots.push((name.to_owned(), turn.store.keep_output(png, "png")?))
            }
            Err(why) => {
                served.not_read.push(NotRead::minor(format!("a screenshot of {page}"), why))
            }
        }
    }
    Ok(served)
}
