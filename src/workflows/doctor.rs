//! Where each source was looked for, what was there, and what could not be read.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;

use super::hook::{
    host::Host,
    status::{self, Hook},
};
use crate::{
    domain::{
        error::{Error, Result},
        findings::finding,
        not_read::NotRead,
        text::counted,
    },
    render::{
        text::setup::{Diagnosis, Source},
        view::phrases,
    },
    review::{
        Context,
        snapshot::Snapshot,
        watch::repo::{Extent, RepoReview},
    },
    system::{
        config::{Config, PROJECT_FILE},
        environment::Environment,
        files,
        git::Git,
        platform,
        watch::Watcher,
    },
};

struct Doctor<'a> {
    environment: &'a Environment,
    diagnosis: Diagnosis,
}

/// Goes on past whatever fails, `context` included.
pub fn examine(
    environment: &Environment,
    context: Result<Arc<Context>>,
    named_config: Option<PathBuf>,
    folder: &Path,
    now: Timestamp,
) -> Diagnosis {
    let mut doctor = Doctor { environment, diagnosis: Diagnosis::default() };
    let git = Git::discover(folder);
    let context = context.unwrap_or_else(|error| {
        doctor.failed("Config", &error);
        Context {
            environment: environment.clone(),
            config: Default::default(),
            request: Default::default(),
        }
        .into()
    });
    let reviewed = match &git {
        Ok(_) => review(&context, folder, now)
            .inspect_err(|error| doctor.failed("Repository", error))
            .ok(),
        Err(_) => None,
    };
    let snapshot = reviewed.as_ref().and_then(|review| review.snapshots().next());
    doctor.config(named_config, git.as_ref().ok(), snapshot.as_deref());
    match &git {
        Ok(git) => doctor.repository(git, snapshot.as_deref()),
        Err(error) => doctor.add(
            "Repository",
            vec![environment.abbreviate(folder)],
            [error.message.clone(), format!("next: {}", error.next_step)],
        ),
    }
    match reviewed.as_ref().zip(snapshot.as_deref()) {
        Some((review, snapshot)) => doctor.inputs(review, snapshot),
        None => doctor.agent_folders(folder),
    }
    doctor.state(snapshot.as_deref());
    doctor.hooks(folder);
    let personal = || context.config.around(&Config::default(), folder, environment);
    doctor.commands(&snapshot.map_or_else(personal, |snapshot| snapshot.code.config.clone()));
    doctor.diagnosis
}

fn review(context: &Arc<Context>, folder: &Path, now: Timestamp) -> Result<RepoReview> {
    let mut review = RepoReview::open(context, folder, Extent::OneWorktree, now)?;
    review.read_code(now).map(|()| review)
}

impl Doctor<'_> {
    fn add(
        &mut self,
        name: &'static str,
        looked_in: Vec<String>,
        found: impl IntoIterator<Item = String>,
    ) {
        self.diagnosis.sources.push(Source { name, looked_in, found: found.into_iter().collect() });
    }

    fn failed(&mut self, what: &str, error: &Error) {
        self.diagnosis.not_read.push(NotRead::decisive(what, phrases::error(error)));
    }

    fn shown(&self, path: &Path) -> String {
        self.environment.abbreviate(path)
    }

    fn config(&mut self, named: Option<PathBuf>, git: Option<&Git>, snapshot: Option<&Snapshot>) {
        let own: Vec<_> = [self.environment.config_file.clone()].into_iter().chain(named).collect();
        let mut found: Vec<_> =
            own.iter().filter(|file| file.exists()).map(|file| self.shown(file)).collect();
        let mut looked: Vec<_> = own.iter().map(|file| self.shown(file)).collect();
        if let Some((git, snapshot)) = git.zip(snapshot) {
            looked.push(format!("{PROJECT_FILE} in the base commit"));
            let at_base = snapshot
                .code
                .base_commit(git)
                .ok()
                .flatten()
                .filter(|base| git.holds(*base, PROJECT_FILE));
            let uncommitted = || {
                git.root()
                    .join(PROJECT_FILE)
                    .exists()
                    .then(|| format!("{PROJECT_FILE}, which has no effect until the base holds it"))
            };
            found.extend(at_base.map(|_| PROJECT_FILE.to_owned()).or_else(uncommitted));
        }
        self.add("Config", looked, found);
    }

    fn repository(&mut self, git: &Git, snapshot: Option<&Snapshot>) {
        let worktrees = counted(git.worktrees().roots().len(), "worktree");
        let mut found = vec![[vec![&*worktrees], git.traits()].concat().join(", ")];
        if let Some(Snapshot { code, .. }) = snapshot {
            found.extend(code.base.as_ref().map(|base| format!("base {base}")));
            found.push(format!(
                "{} changed, {}",
                counted(code.change.files.len(), "file"),
                code.change.size()
            ));
        }
        let (folders, mut watcher) = (git.folders(), Watcher::new(drop));
        watcher.watch_only(folders.iter());
        let how = if watcher.is_short_of_watches() {
            "too many for this system's watches, so they are polled"
        } else {
            "all of which can be watched"
        };
        found.push(format!("{} that git does not ignore, {how}", counted(folders.len(), "folder")));
        self.add("Repository", vec![self.shown(git.root())], found);
    }

    fn agent_folders(&mut self, folder: &Path) {
        let folders = self.environment.transcript_folders(folder);
        let present = folders.iter().filter(|folder| folder.is_dir());
        let found: Vec<_> = present
            .map(|folder| {
                format!(
                    "{} exists; which sessions count depends on the repository",
                    self.shown(folder)
                )
            })
            .collect();
        self.add("Transcripts", folders.iter().map(|folder| self.shown(folder)).collect(), found);
    }

    fn inputs(&mut self, review: &RepoReview, snapshot: &Snapshot) {
        let (places, code, root) = (&snapshot.places, &snapshot.code, &snapshot.worktree.root);
        let used = snapshot.agent.as_ref().map_or(&[][..], |agent| &agent.transcripts);
        let mut found: Vec<_> = used.iter().map(|file| self.shown(Path::new(&**file))).collect();
        let others = review.transcript_count().saturating_sub(used.len());
        found.extend((others > 0).then(|| format!("{others} not counted: from before the base, about another worktree, or with no steps")));
        let extra = code.config.watch.transcripts.iter().map(|folder| folder.display().to_string());
        self.add("Transcripts", places.transcripts.iter().cloned().chain(extra).collect(), found);

        let spec = code.spec().map(|spec| {
            format!(
                "{} ({}): {}",
                spec.folders.join(", "),
                code.choice.reason,
                counted(spec.requirements.len(), "requirement")
            )
        });
        let offered = code
            .choice
            .offered
            .iter()
            .map(|folder| format!("{folder}, not in use; to use it: --spec {folder}"));
        self.add(
            "Spec",
            vec!["--spec, config, a signal note, then the repository's spec folders".to_owned()],
            spec.into_iter().chain(offered),
        );

        let logged = snapshot.findings.iter().filter(|one| one.source == finding::Source::Harness);
        let warnings = |log: &str| logged.clone().filter(|one| *one.location.file == *log).count();
        let logs = places.logs.iter().filter(|log| root.join(log).exists());
        self.add(
            "Honesty logs",
            places.logs.clone(),
            logs.map(|log| format!("{log}: {}", counted(warnings(log), "warning"))),
        );
        let some = |count: usize, noun| (count > 0).then(|| counted(count, noun));
        self.add(
            "Checkpoints",
            places.checkpoints.clone(),
            some(snapshot.checkpoints.len(), "checkpoint"),
        );
        let che = self.environment.che_roots.iter().map(|root| self.shown(root)).collect();
        self.add("che", che, some(snapshot.che.len(), "record"));
        self.diagnosis.not_read.extend(snapshot.not_read.iter().cloned());
        // A folder that cannot be listed looks empty to everything else.
        for folder in review.folders() {
            if let Some(error) = fs::read_dir(folder).err().filter(|error| !files::is_absent(error))
            {
                self.diagnosis.not_read.push(NotRead::decisive(self.shown(folder), error));
            }
        }
    }

    fn state(&mut self, snapshot: Option<&Snapshot>) {
        let folder = snapshot
            .map_or(&self.environment.state_dir, |snapshot| snapshot.worktree.state.folder());
        let trial =
            platform::create_private_dir(folder).and_then(|()| tempfile::tempfile_in(folder));
        if let Err(error) = &trial {
            self.diagnosis.not_read.push(NotRead::decisive(
                self.shown(folder),
                format!("cannot be written: {error}; set DAWNWATCH_STATE_DIR"),
            ));
        }
        let journal = snapshot
            .map(|snapshot| format!("entries in the journal: {}", snapshot.history.entries.len()));
        self.add(
            "State",
            vec![self.shown(folder)],
            trial.ok().map(|_| "it can be written".to_owned()).into_iter().chain(journal),
        );
    }

    fn hooks(&mut self, folder: &Path) {
        let (mut looked, mut found) = (Vec::new(), Vec::new());
        let mut add = |name: &str, hook: Hook| {
            found.push(format!("{name}: {}{}", hook.event, hook.obstacle.unwrap_or_default()))
        };
        for host in Host::usual(self.environment).into_iter().chain([Host::PrePush]) {
            let files = host.files(self.environment, folder).unwrap_or_default();
            looked.extend(files.iter().map(|(file, _)| self.shown(file)));
            let Some(program) = host.program() else {
                let gate = Git::discover(folder).ok().and_then(|git| status::of_git(&git, &files));
                gate.into_iter().for_each(|hook| add("git", hook));
                continue;
            };
            for (file, holding) in files {
                match status::of_agent(holding, &file) {
                    Ok(hooks) => hooks.into_iter().for_each(|hook| add(program.title(), hook)),
                    Err(why) => {
                        self.diagnosis.not_read.push(NotRead::minor(self.shown(&file), why))
                    }
                }
            }
        }
        if found.is_empty() {
            found.push("none of ours; `dawnwatch hook install` adds them".to_owned());
        }
        self.add("Hooks", looked, found);
    }

    fn commands(&mut self, config: &Config) {
        let named = [("judge", config.judge.command()), ("notifier", config.notify.command())];
        let found = named.into_iter().filter_map(|(role, command)| {
            Some(format!("{role}: {}", command?.split_whitespace().next()?))
        });
        self.add(
            "Judge and notifier",
            vec!["[judge] and [notify] in your own config, never in a project's".to_owned()],
            found,
        );
        let ignored = (config.judge.unknown_keys().map(|key| format!("[judge] {key}")))
            .chain(config.notify.ignored.iter().map(|key| format!("[notify] {key}")));
        self.diagnosis.not_read.extend(
            ignored.map(|key| NotRead::minor(key, "no such setting, or a value of the wrong kind")),
        );
    }
}
