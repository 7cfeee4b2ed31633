//! Findings that blame α. Each needs a trial with another α to do better.

use super::run::Evidence;
use super::{Finding, falls_short, trial};
use crate::learn::Settings;
use crate::solve::{Budget, Exhausted};
use crate::words::{counted, number};

impl Evidence<'_> {
    fn with_alpha(&self, alpha: f64) -> Settings {
        Settings { alpha, alpha_decay: 1.0, ..*self.settings }
    }

    pub(super) fn alpha_too_small(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let (world, alpha) = (self.world(), self.rates.alpha);
        let exact =
            trial::mean_over_starts(world, |start| self.aim().values.q(start).into_iter().fold(f64::MIN, f64::max));
        let believed = trial::mean_over_starts(world, |start| self.q.max(start));
        if alpha > 0.1 || exact == 0.0 || (believed - exact).abs() <= 0.1 * exact.abs() {
            return Ok(None);
        }
        // Values that agree with the agent's own policy are not lagging: then the policy is what is wrong.
        let own =
            if self.settings.algorithm.about().on_policy { self.exploring_value(budget)? } else { self.grade.value };
        if (believed - own).abs() <= 0.1 * exact.abs() {
            return Ok(None);
        }
        let larger = if alpha < 0.05 && world.is_random() { 0.2 } else { 0.5 };
        let trial = trial::short(world, self.with_alpha(larger), self.progress.episodes(), budget)?;
        let with_larger = trial::mean_over_starts(world, |start| trial.q().max(start));
        let state_of_alpha = if alpha < self.settings.alpha { "has decayed to" } else { "is as small as" };
        Ok(((with_larger - exact).abs() < (believed - exact).abs() / 2.0).then(|| Finding {
            code: "alpha-too-small",
            claim: format!("The values are still far from exact, because α {state_of_alpha} {}.", number(alpha)),
            evidence: format!(
                "The start is rated {}, and is worth {}. A trial with α {larger} rated it {} after {}.",
                number(believed),
                number(exact),
                number(with_larger),
                counted(trial.progress().episodes(), "episode")
            ),
            remedy: if alpha < self.settings.alpha {
                "Raise `alpha_decay` or `alpha_min`."
            } else {
                "Raise α, or train longer."
            }
            .into(),
            cells: world.starts().collect(),
        }))
    }

    pub(super) fn alpha_too_large(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let (world, alpha) = (self.world(), self.rates.alpha);
        let is_noisy = world.is_random() || self.settings.algorithm.about().on_policy;
        if !is_noisy || alpha < 0.1 || !falls_short(self.grade.value, self.best()) {
            return Ok(None);
        }
        let aim = self.value_aimed_at(budget)?;
        if !falls_short(self.grade.value, aim) {
            return Ok(None);
        }
        let with_same = trial::settled_greedy_value(world, self.with_alpha(alpha), budget)?;
        if !falls_short(with_same, aim) {
            return Ok(None);
        }
        let smaller = (alpha / 10.0).min(0.02);
        let with_smaller = trial::settled_greedy_value(world, self.with_alpha(smaller), budget)?;
        let noise = match world.is_random() {
            true if world.turns.can_slip() => "this slippery world",
            true => "a world that puts the agent down at random",
            false => "targets that depend on exploring",
        };
        Ok((falls_short(with_same, with_smaller) && falls_short(self.grade.value, with_smaller)).then(|| Finding {
            code: "alpha-too-large",
            claim: format!(
                "α {} is too large for {noise}: a few unlucky steps overturn what was learned.",
                number(alpha)
            ),
            evidence: format!(
                "The greedy policy is worth {}. In long trials it settled at {} with this α, and at {} with α {}.",
                number(self.grade.value),
                number(with_same),
                number(with_smaller),
                number(smaller)
            ),
            remedy: "Lower α and train longer, or let it fall with `alpha_decay`.".into(),
            cells: self.wrong_turns(self.aim()),
        }))
    }
}
