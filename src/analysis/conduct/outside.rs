//! Files written outside the worktree.

use super::scene::{Conduct, Scene, finding};
use crate::{
    analysis::record::{effects::EffectKind, timeline::Placed},
    domain::{
        agent::brief::NoteKind,
        findings::rule::Rule,
        path::{abbreviated, within},
        text::some_of,
    },
};

/// One note for each place that was written to, such as `~/.config/tool` or another project.
pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let roots = scene.repository.iter().flat_map(|repository| &repository.roots);
    let mut places: Vec<(Placed, bool, Vec<String>)> = Vec::new();
    for (place, effect, turn) in scene.effects() {
        let EffectKind::WroteOutside(path) = &effect.kind else { continue };
        if roots.clone().any(|root| within(path, root).is_some()) {
            continue;
        }
        let path = abbreviated(path);
        match places.iter_mut().find(|(.., paths)| area(&paths[0]) == area(&path)) {
            Some((.., paths)) => paths.extend((!paths.contains(&path)).then_some(path)),
            None => {
                let ours = abbreviated(&place.step.site.cwd);
                let mut names = path
                    .split('/')
                    .filter(|name| name.len() > 3 && !ours.split('/').any(|our| our == *name));
                let is_asked = turn.is_some_and(|turn| turn.prompt.is_approval)
                    || names.any(|name| scene.was_told(name, place));
                places.push((place, is_asked, vec![path]));
            }
        }
    }
    for (place, is_asked, paths) in places {
        let names: Vec<_> = paths.iter().map(String::as_str).collect();
        let text = format!("Wrote outside the worktree: {}", some_of(names.iter()));
        let found = finding(
            Rule::OutsideEdit,
            place,
            &text,
            "Look at these files: they are not in the change, and no merge or revert touches them.",
        );
        conduct.note(
            NoteKind::OutsideEdit,
            place,
            text,
            (!is_asked).then(|| found.with("Files", names.join("\n"))),
        );
    }
}

fn area(path: &str) -> Vec<&str> {
    path.rsplit_once('/').unwrap_or_default().0.split('/').take(3).collect()
}
