//! All that the exact answer says of a finished run.

use super::{Examined, Finding, examine, of_finished_run};
use crate::run::Run;
use crate::solve::{Budget, Exhausted, Grade, Success, Values};

/// The exact figures of a run, as far as the budget went.
#[derive(Default)]
pub struct Assessment {
    /// The best policy's value from the start.
    pub optimal_value: Option<f64>,
    /// That of the run's own policy.
    pub grade: Option<Grade>,
    /// Their chances of success.
    pub success: Option<Success>,
    /// About the level, then about the run.
    pub findings: Option<Vec<Finding>>,
    /// The exact V that the algorithm estimates, if it estimates one.
    pub own_values: Option<Values>,
    /// Whether the run's policy is known to be a best one.
    pub is_optimal: bool,
}

impl Assessment {
    /// Works out as much as the budget allows. What was found before it ran out is kept.
    pub fn fill(&mut self, run: &Run, budget: &mut Budget) -> Result<(), Exhausted> {
        // The grade must not be lost to the findings' trials, so it has a budget of its own.
        let mut for_grade = budget.clone();
        let Examined { solution, findings: of_level } = examine(run.world(), run.settings(), budget)?;
        let grade = run.grade(&mut for_grade)?;
        (self.optimal_value, self.grade) = (Some(solution.values.start()), Some(grade));
        self.own_values = run.own_values(&mut for_grade);
        self.is_optimal = solution.is_optimal(&run.policy());
        let step_limit = run.settings().step_limit(run.world().places());
        self.success = Success::of(&run.policy(), &solution, step_limit, &mut for_grade).ok();
        let of_run = of_finished_run(&solution, run, grade, budget)?;
        let findings = [of_level.as_deref().unwrap_or_default(), &of_run].concat();
        // An empty list would say that all is well.
        self.findings = Some(findings).filter(|findings| of_level.is_some() || !findings.is_empty());
        of_level.map(drop).ok_or(Exhausted)
    }
}
