//! Findings that blame α. Each needs a trial with another α to do better.

use std::cmp::Ordering;

use super::Finding;
use super::evidence::Evidence;
use super::remedies::Tried;
use crate::learn::{Field, Learner};
use crate::solve::{self, Budget, Exhausted};
use crate::words::number;

impl<L: Learner> Evidence<'_, L> {
    pub(super) fn shows_alpha_too_large(&self, tried: &Tried) -> bool {
        (self.rates.alpha >= 0.1 || self.estimates().is_of_states())
            && tried.change.direction(Field::ALPHA, self.settings) == Some(Ordering::Less)
    }

    /// With more episodes too, a larger α would show nothing.
    pub(super) fn shows_alpha_too_small(&self, tried: &Tried) -> bool {
        let raises = |field| tried.change.direction(field, self.settings) == Some(Ordering::Greater);
        (raises(Field::ALPHA) || raises(Field::ALPHA_DECAY)) && tried.outcome.episodes <= self.episodes()
    }

    pub(super) fn alpha_too_large_claim(&self) -> String {
        if self.estimates().is_of_states() {
            let alpha = number(self.rates.alpha);
            return format!(
                "α {alpha} is too large for these rewards: a few steps decide the policy, and it stops exploring."
            );
        }
        let noise = match self.world().is_random() {
            true if self.world().can_slip() => "this slippery world",
            true => "a world that puts the agent down at random",
            false => "targets that depend on exploring",
        };
        format!(
            "α {} is too large for {noise}: a few unlucky steps overturn what was learned.",
            number(self.rates.alpha)
        )
    }

    pub(super) fn state_of_alpha(&self) -> String {
        let state = if self.rates.alpha < self.settings.alpha { "has decayed to" } else { "is as small as" };
        format!("{state} {}", number(self.rates.alpha))
    }

    /// The policy is good, but its values are not, and a larger α mends them at no cost to the policy.
    pub(super) fn values_lag(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let world = self.world();
        let exact = world.mean_over_starts(|start| self.aim().values.q(start).iter().copied().fold(f64::MIN, f64::max));
        let believed = world.mean_over_starts(|start| self.run.learner().state_value(self.q, start));
        if self.rates.alpha > 0.1 || exact == 0.0 || (believed - exact).abs() <= 0.1 * exact.abs() {
            return Ok(None);
        }
        // Values that agree with the agent's own policy are not lagging.
        let own = match self.is_on_policy() {
            true => solve::start_value(world, self.settings.gamma, &self.run.behaviour(), budget)?,
            false => self.grade.value,
        };
        if (believed - own).abs() <= 0.1 * exact.abs() {
            return Ok(None);
        }
        let remedy = self.first_harmless(self.larger_alpha(), budget, |outcome| {
            let (rating, value) = (number(outcome.start_estimate), number(outcome.grade.value));
            ((outcome.start_estimate - exact).abs() < (believed - exact).abs() / 2.0)
                .then(|| format!("A fresh run then rates the start {rating}, and its policy is worth {value}."))
        });
        let claim = format!("The values are still far from exact, because α {}.", self.state_of_alpha());
        let exploring = if self.soft.is_some() { " with exploring" } else { "" };
        let evidence = format!("The start is rated {}, and is worth {}{exploring}.", number(believed), number(exact));
        let finding = Finding::new("alpha-too-small", claim, evidence, world.starts().collect());
        Ok(remedy.map(|remedy| Finding { remedies: vec![remedy], ..finding }))
    }
}
