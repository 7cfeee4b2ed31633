//! `--policy`: the policy whose values a prediction algorithm learns.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::failure::Failure;
use crate::grading::Submission;
use crate::learn::Algorithm;
use crate::mdp::Policy;
use crate::words::printable;
use crate::world::World;

#[derive(clap::Args, Clone, Default)]
pub(super) struct PolicyFlag {
    /// The policy to predict the values of: uniform (the default), or a file as `qgrid grade` takes it
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

impl PolicyFlag {
    /// The file, if one was given.
    pub fn file(&self) -> Option<&Path> {
        self.policy.as_deref().filter(|&path| path != "uniform")
    }

    /// The file's policy, for runs of these algorithms.
    pub fn read(&self, world: &World, algorithms: &[Algorithm]) -> Result<Option<Arc<Policy>>, Failure> {
        if self.policy.is_some() {
            Algorithm::any_predicts(algorithms)
                .map_err(|wanted| Failure::Usage(format!("--policy is for prediction: give --algorithm {wanted}")))?;
        }
        let read = |path: &Path| {
            let refusal = |error| Failure::Work(printable(&format!("{}: {error}", path.display())));
            Submission::open(world, path).map(|submission| Arc::new(submission.policy)).map_err(refusal)
        };
        self.file().map(read).transpose()
    }

    pub fn refuse_for_saved_run(&self) -> Result<(), Failure> {
        let refusal = || Failure::Usage("a saved run keeps its policy; leave out --policy".into());
        self.policy.as_ref().map_or(Ok(()), |_| Err(refusal()))
    }
}
