//! Plain `qgrid`: opens the window, or trains in the terminal where there can be none.

use std::path::PathBuf;

use super::flags::LearningFlags;
use super::train::Train;
use super::{Failure, terminal};
use crate::run::saved;

#[derive(clap::Args)]
pub(super) struct Window {
    /// A level file, a built-in name, or a saved run
    #[arg(default_value = "classic")]
    level: PathBuf,
    /// Open a saved run
    #[arg(long, value_name = "FILE", conflicts_with = "level")]
    resume: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Train for the level's episodes, or for --episodes N, then save the board as a PNG and quit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    learning: LearningFlags,
}

impl Window {
    pub fn run(mut self) -> Result<(), Failure> {
        self.resume = self.resume.or(saved::is_saved_run(&self.level).then(|| self.level.clone()));
        let Some(obstacle) = self.open()? else { return Ok(()) };
        if self.screenshot.is_some() {
            return Err(Failure::Work(format!("--screenshot needs the window, but {obstacle}")));
        }
        terminal::tell(&format!("note: {obstacle}. Training in the terminal instead."));
        Train { level: Some(self.level), resume: self.resume, learning: self.learning, ..Train::default() }.run()
    }

    /// Runs the window until it is closed, or says why there can be none.
    #[cfg(not(feature = "gui"))]
    fn open(&self) -> Result<Option<String>, Failure> {
        Ok(Some("this qgrid was built without its window; install it with the default features to get one".into()))
    }

    /// Runs the window until it is closed, or says why there can be none.
    #[cfg(feature = "gui")]
    fn open(&self) -> Result<Option<String>, Failure> {
        use crate::game::{Launch, Opened};
        use crate::level::Source;
        use crate::ui::{self, WindowError};

        let overrides = self.learning.overrides();
        let opened = match &self.resume {
            None => Opened::level(Source::find(&self.level)?)?,
            Some(path) => {
                let mut opened = Opened::saved_run(path)?;
                opened.run.iter_mut().try_for_each(|run| run.resume_with(&overrides)).map_err(Failure::Usage)?;
                opened
            }
        };
        let [screenshot] = terminal::outputs([&self.screenshot], opened.file())?;
        let recovery_folder = ui::own_folder().map(|folder| folder.join("recovery")).filter(|_| screenshot.is_none());
        match ui::run(Launch { opened, overrides, paused: self.paused, recovery_folder }, screenshot) {
            Ok(()) => Ok(None),
            Err(WindowError::Unavailable(obstacle)) => Ok(Some(obstacle)),
            Err(WindowError::Failed(cause)) => Err(Failure::Work(cause)),
        }
    }
}
