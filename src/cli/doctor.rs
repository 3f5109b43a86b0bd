//! `dawnwatch doctor`

use std::sync::Arc;

use jiff::Timestamp;

use super::{
    options::Options,
    output::{self, Status},
};
use crate::{domain::error::Result, system::environment::Environment, workflows::doctor};
use crate::{
    render::theme::{Colours, Gallery},
    review::Context,
    tui::keymap::Keymap,
};

pub fn run(options: &Options) -> Result<Status> {
    let (environment, context) = (
        Environment::of_process()?,
        options.context().and_then(|context| with_sound_looks(context, options)),
    );
    let is_misconfigured = context.is_err();
    let checkup = doctor::examine(
        &environment,
        context,
        options.config_file()?,
        &options.directory()?,
        Timestamp::now(),
    );
    if options.json { output::json(&checkup.json()) } else { output::lines(checkup.lines()) }?;
    Ok(match checkup.not_read.iter().any(|input| input.decisive) {
        _ if is_misconfigured => Status::Usage,
        true => Status::Undecided,
        false => Status::Clear,
    })
}

/// Otherwise only the dashboard would find a wrong theme or key.
fn with_sound_looks(context: Arc<Context>, options: &Options) -> Result<Arc<Context>> {
    let config = options.personal_config(&context)?;
    Keymap::with(&config.keys)?;
    let gallery = Gallery::with_own(&context.environment.themes_folder(), Colours::True);
    options.theme.iter().chain(&config.theme).try_for_each(|name| gallery.named(name).map(drop))?;
    Ok(context)
}
