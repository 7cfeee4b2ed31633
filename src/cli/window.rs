//! Plain `qgrid`: opens the window, or trains in the terminal where there can be none.

use std::path::PathBuf;

use super::failure::Failure;
use super::flags::LearningFlags;
use super::opened::ActionsFlag;
use super::picture::PictureFlags;
use super::policy::PolicyFlag;
use super::train::Train;
use super::{lessons, terminal};
use crate::lesson::LessonFile;
use crate::run::saved;

#[derive(clap::Args)]
pub(super) struct Window {
    /// A level file, a built-in name, or a saved run
    #[arg(default_value = "classic")]
    level: PathBuf,
    /// Open a saved run
    #[arg(long, value_name = "FILE", conflicts_with = "level")]
    resume: Option<PathBuf>,
    /// Take a lesson: a file, or a name from `qgrid lessons`
    #[arg(long, value_name = "LESSON", conflicts_with_all = ["level", "resume", "screenshot"])]
    lesson: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Train for the level's episodes, or for --episodes N, and save the board as .png or .svg. No window opens
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    actions: ActionsFlag,
    #[command(flatten)]
    policy: PolicyFlag,
    #[command(flatten)]
    learning: LearningFlags,
}

impl Window {
    pub fn run(mut self) -> Result<(), Failure> {
        self.resume = self.resume.or(saved::is_saved_run(&self.level).then(|| self.level.clone()));
        if self.resume.is_some() {
            self.actions.refuse_for_saved_run().and(self.policy.refuse_for_saved_run())?;
        }
        if self.screenshot.is_none() {
            let lesson = self.lesson.as_deref().map(LessonFile::find).transpose()?;
            // A mistake is told here, where it can be mended, and not in the window.
            let pages = lesson.as_ref().map(lessons::played).transpose()?;
            let Some(obstacle) = self.open(lesson)? else { return Ok(()) };
            if let Some(pages) = pages {
                terminal::tell(&format!("note: {obstacle}. Printing the lesson instead."));
                return lessons::print(&pages);
            }
            terminal::tell(&format!("note: {obstacle}. Training in the terminal instead."));
        }
        let Self { level, resume, actions, policy, learning, screenshot, .. } = self;
        let picture = PictureFlags { picture: screenshot, picture_width: None };
        Train { level: Some(level), resume, picture, actions, policy, learning, ..Train::default() }.run()
    }

    /// Runs the window until it is closed, or says why there can be none.
    #[cfg(not(feature = "gui"))]
    fn open(&self, _: Option<LessonFile>) -> Result<Option<String>, Failure> {
        let advice = "to get one, run `cargo install --locked --path .` in qgrid's source folder";
        Ok(Some(format!("this qgrid was built without its window; {advice}")))
    }

    /// Runs the window until it is closed, or says why there can be none.
    #[cfg(feature = "gui")]
    fn open(&self, lesson: Option<LessonFile>) -> Result<Option<String>, Failure> {
        use crate::game::lessons::requests::LessonCommand;
        use crate::game::level::{Flags, OpenLevel};
        use crate::level::Source;
        use crate::platform::files::{self, Contents};
        use crate::ui::desktop::{self, WindowError};

        let contents = match &self.resume {
            // The lesson's own level is about to take its place, so an edited file must not stand in the way.
            None if lesson.is_some() => files::open_level(Source::named("cliff")?)?,
            None => files::open_level(Source::find(&self.level)?)?,
            Some(path) => saved::open(path).map(|(level, run)| Contents::SavedRun(level, Box::new(run)))?,
        };
        let path = self.resume.as_ref().unwrap_or(&self.level);
        let flags = Flags { settings: self.learning.overrides(), actions: self.actions.actions.clone() };
        let mut level = OpenLevel::of(contents, path, flags).map_err(Failure::Usage)?;
        let policy = self.policy.read(level.run.world(), &[level.run.settings().algorithm])?;
        level.run = std::sync::Arc::unwrap_or_clone(level.run).following(policy.as_ref()).into();
        let is_paused = self.paused || lesson.is_some();
        let offer = (!is_paused).then_some(LessonCommand::Offer);
        match desktop::run(level, is_paused, lesson.map(LessonCommand::begin).or(offer)) {
            Ok(()) => Ok(None),
            Err(WindowError::Unavailable(obstacle)) => Ok(Some(obstacle)),
            Err(WindowError::Failed(cause)) => Err(Failure::Work(cause)),
        }
    }
}
