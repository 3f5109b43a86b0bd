//! `dawnwatch doctor`

use std::sync::Arc;

use jiff::Timestamp;

use super::{options::Options, output::Status};
use crate::{
    domain::error::Result,
    render::{
        json::setup::Doctor,
        style::theme::{Colours, Gallery},
    },
    review::Context,
    system::environment::Environment,
    tui::keymap::Keymap,
    workflows::doctor,
};

pub fn run(options: &Options) -> Result<Status> {
    let (environment, context) = (
        Environment::of_process()?,
        options.context().and_then(|context| check_theme_and_keys(context, options)),
    );
    let is_misconfigured = context.is_err();
    let diagnosis = doctor::examine(
        &environment,
        context,
        options.config_file()?,
        &options.directory()?,
        Timestamp::now(),
    );
    options.print(
        || Doctor { dawnwatch: env!("CARGO_PKG_VERSION"), diagnosis: &diagnosis },
        || diagnosis.lines(),
    )?;
    Ok(match diagnosis.not_read.iter().any(|input| input.decisive) {
        _ if is_misconfigured => Status::Usage,
        true => Status::Undecided,
        false => Status::Clear,
    })
}

/// Otherwise only the dashboard would find a wrong theme or key.
fn check_theme_and_keys(context: Arc<Context>, options: &Options) -> Result<Arc<Context>> {
    let config = options.personal_config(&context)?;
    Keymap::with(&config.keys)?;
    let gallery = Gallery::with_own(&context.environment.themes_folder(), Colours::True);
    options.theme.iter().chain(&config.theme).try_for_each(|name| gallery.named(name).map(drop))?;
    Ok(context)
}
