//! What a slice is held to: its envelope, and the spec.

use std::path::{Path, PathBuf};

use regex::regex;

use crate::{
    analysis::slice::{deferred, envelope::paths},
    domain::{
        digest::Digest,
        error::{Error, Result},
        not_read::NotRead,
        reviews::pair::Terms,
        spec::{envelope::Envelope, requirement::Spec},
    },
    formats::harness::envelope,
    review::{code::spec_source::SpecSource, snapshot::Snapshot},
    syntax::secrets,
    system::cache::Cache,
    system::{che, environment::Environment, files},
};

const ENVELOPE: &str = "envelope.md";

pub struct Brief {
    pub spec: Option<Spec>,
    /// With the spec's non-goals among its own.
    pub envelope: Envelope,
    pub terms: Terms,
    pub not_read: Vec<NotRead>,
}

pub struct Search<'a> {
    pub slice: &'a str,
    /// The envelope named by flag.
    pub named: Option<&'a Path>,
    /// Those of the slice's last pass, which hold unless others are named.
    pub last: Option<&'a Terms>,
    pub snapshot: &'a Snapshot,
    pub environment: &'a Environment,
}

impl Search<'_> {
    pub fn brief(&self) -> Result<Brief> {
        let root = &self.snapshot.worktree.root;
        let (spec, mut not_read) = self.spec();
        let workspaces = che::workspaces_of(root, self.environment);
        let (mut whole, mut read, mut words) = (Envelope::default(), Vec::new(), Vec::new());
        let task = self.task_envelope(spec.as_ref(), &workspaces);
        for path in task.iter().cloned().chain(self.che_spec(spec.as_ref(), &workspaces)) {
            let file = files::display(&path, root);
            let text = read_masked(&path)?;
            let mut found = envelope::parse(&file, &text);
            if Some(&path) == task.as_ref() && found == Envelope::default() {
                let why = "it has no ALLOWED or FORBIDDEN paths, out-of-scope list or criteria";
                not_read.push(NotRead::decisive(&file, why));
            }
            // A task's own list is narrower than its spec's.
            if whole.allowed.is_empty() && !found.allowed.is_empty() {
                whole.allowed.append(&mut found.allowed);
                whole.allowed.extend(
                    envelope::files_of_slice(&file, &text, self.slice).into_iter().flatten(),
                );
            }
            whole.forbidden.extend(found.forbidden);
            whole.non_goals.extend(found.non_goals);
            whole.criteria.extend(found.criteria);
            words.push(text);
            read.push(file);
        }
        let of_spec = spec.iter().flat_map(deferred::of_spec);
        whole
            .non_goals
            .extend(of_spec.filter(|term| !read.iter().any(|file| **file == *term.location.file)));
        words.extend(spec.iter().flat_map(wording));
        let terms = Terms {
            specs: spec.iter().flat_map(|spec| spec.folders.clone()).collect(),
            envelopes: read,
            digest: Digest::of_parts(
                regex!(r"\[[ xX]\]").replace_all(&words.join(" "), "").split_whitespace(),
            ),
            paths: paths(&whole),
        };
        Ok(Brief { spec, envelope: whole, terms, not_read })
    }

    /// Leaving `--spec` away in a later round does not take the spec out of use.
    fn spec(&self) -> (Option<Spec>, Vec<NotRead>) {
        let (choice, root) = (&self.snapshot.code.choice, &self.snapshot.worktree.root);
        let (spec, not_read) = match (&choice.spec, self.last) {
            (None, Some(last)) => {
                let each = last.specs.iter().map(|place| {
                    SpecSource { root, commit: None, cache: &Cache::default() }.read(place)
                });
                let (specs, not_read): (Vec<_>, Vec<_>) = each.unzip();
                (Some(Spec::merge(specs)), not_read.concat())
            }
            (spec, _) => (spec.clone(), choice.not_read.clone()),
        };
        (spec.filter(|spec| !spec.requirements.is_empty()), not_read)
    }

    fn task_envelope(&self, spec: Option<&Spec>, workspaces: &[PathBuf]) -> Option<PathBuf> {
        let root = &self.snapshot.worktree.root;
        let remembered = || {
            let first = root.join(self.last?.envelopes.first()?);
            (!is_che_spec(&first)).then_some(first)
        };
        let folders: Vec<_> =
            spec.iter().flat_map(|spec| &spec.folders).map(|place| root.join(place)).collect();
        // che keeps `tasks/` beside `specs/<slug>/`.
        let above = folders.iter().flat_map(|folder| folder.ancestors().take(4));
        let homes = workspaces.iter().map(PathBuf::as_path).chain(above).chain([root.as_path()]);
        let mut found = homes.flat_map(|home| {
            files::list(&home.join("tasks"), 1, &|folder| !has_name(folder, self.slice)).files
        });
        let of_task = || {
            found.find(|path| {
                has_name(path, ENVELOPE)
                    && path.parent().is_some_and(|task| has_name(task, self.slice))
            })
        };
        let of_spec =
            || folders.iter().map(|folder| folder.join(ENVELOPE)).find(|path| path.is_file());
        self.named.map(Path::to_owned).or_else(remembered).or_else(of_task).or_else(of_spec)
    }

    /// The one in use, else the newest in the workspace that has this slice, else its only one.
    fn che_spec(&self, spec: Option<&Spec>, workspaces: &[PathBuf]) -> Option<PathBuf> {
        let root = &self.snapshot.worktree.root;
        let mut in_use = spec
            .iter()
            .flat_map(|spec| &spec.requirements)
            .map(|found| root.join(&*found.location.file));
        let versions = workspaces
            .iter()
            .flat_map(|home| files::list(&home.join("specs"), 1, &|_| false).files);
        let mut newest: Vec<_> = versions.filter(|path| is_che_spec(path)).collect();
        newest.reverse();
        newest.dedup_by(|older, newer| older.parent() == newer.parent());
        newest.sort_by(|a, b| b.file_name().cmp(&a.file_name()));
        let has_slice = |path: &&PathBuf| {
            read_masked(path)
                .is_ok_and(|text| envelope::files_of_slice("", &text, self.slice).is_some())
        };
        let only = newest.first().filter(|_| newest.len() == 1);
        let states_paths = |path: &PathBuf| {
            read_masked(path)
                .is_ok_and(|text| regex!(r"(?i)can(?:not)? (?:touch|create)").is_match(&text))
        };
        let first = in_use.next().filter(|path| is_che_spec(path) || states_paths(path));
        first.or_else(|| newest.iter().find(has_slice).or(only).cloned())
    }
}

fn is_che_spec(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    regex!(r"(?i)^(?:\d{8}-\d{6}-spec|spec_.+)\.md$").is_match(&name)
}

fn has_name(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn read_masked(path: &Path) -> Result<String> {
    let text = files::read_text(path).map_err(|error| {
        Error::usage(
            format!("cannot read the envelope {}: {error}", path.display()),
            "put it back, or name another with --envelope FILE",
        )
    })?;
    Ok(secrets::mask(&text).into_owned())
}

fn wording(spec: &Spec) -> impl Iterator<Item = String> {
    let requirements = spec.requirements.iter().map(|found| format!("{} {}", found.id, found.text));
    let scenarios =
        spec.scenarios.iter().map(|found| format!("{} {}", found.name, found.steps.join(" ")));
    requirements.chain(scenarios).chain(spec.passages.iter().map(|found| found.text.clone()))
}
