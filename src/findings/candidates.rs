//! The changes of settings that are worth a trial.

use std::cmp::Ordering;

use super::Change;
use super::change::round_up;
use super::evidence::Evidence;
use crate::learn::{Algorithm, Exploration, Field, Learner, MAX_MAGNITUDE, Settings, Ties, Value};
use crate::run::Progress;

impl<L: Learner> Evidence<'_, L> {
    /// What might improve the policy, beside training longer.
    pub(super) fn candidates(&self) -> Vec<Change> {
        let mut changes = [self.larger_alpha(), self.smaller_alpha(), self.more_exploring()].concat();
        if self.is_on_policy() {
            changes.extend(self.less_exploring().into_iter().take(1));
        }
        let limit = self.settings.step_limit(self.world().places());
        let is_often_cut = self.progress.curve().latest(Progress::RECENT).mean_length() > limit as f64 / 2.0;
        if self.world().has_ending() && is_often_cut {
            changes.push(Change::setting(Field::MAX_STEPS, Value::Count(round_up(10.0 * limit as f64) as u64)));
        }
        if !self.progress.found_reward() {
            // Until there is a reward to learn from, α matters least.
            changes.sort_by_key(|change| change.settings.has(Field::ALPHA));
        }
        if self.settings.ties == Ties::First {
            changes.insert(0, Change::setting(Field::TIES, (Field::TIES.get)(&Settings::default())));
        }
        changes.retain(|change| change.settings.0.iter().all(|(field, _)| field.matters(self.settings)));
        if self.settings.algorithm != Algorithm::QLearning {
            changes.push(Change::setting(Field::ALGORITHM, Value::Name(Algorithm::QLearning.about().flag)));
        }
        changes
    }

    /// Whether the same action in the same state can have different targets, however well the values are learned.
    pub(super) fn is_noisy(&self) -> bool {
        self.world().is_random() || self.is_on_policy()
    }

    pub(super) fn larger_alpha(&self) -> Vec<Change> {
        let (first, now) = (self.settings.alpha, self.rates.alpha);
        let larger: &[f64] = match now {
            _ if now < first / 2.0 => return vec![Change::real(Field::ALPHA_DECAY, 1.0)],
            _ if first < 0.05 => &[0.1, 0.5],
            _ if first < 0.4 => &[0.5],
            _ if first < 1.0 && !self.is_noisy() => &[1.0],
            _ => &[],
        };
        larger.iter().map(|&alpha| Change::real(Field::ALPHA, alpha)).collect()
    }

    fn smaller_alpha(&self) -> Vec<Change> {
        // A preference moves by α times the error, so large rewards need a very small α.
        let tiny = self.estimates().is_of_states().then_some(0.001);
        let smaller =
            [0.1, 0.02].into_iter().chain(tiny).filter(|&alpha| self.is_noisy() && alpha <= self.rates.alpha / 2.0);
        smaller.map(|alpha| Change::real(Field::ALPHA, alpha)).collect()
    }

    /// Other initial values, and more random actions.
    fn more_exploring(&self) -> Vec<Change> {
        let settings = self.settings;
        let top = self.world().live_states().map(|state| self.solution.values.v(state)).fold(0.0, f64::max);
        let mut changes = Vec::new();
        if settings.initial_q < top && top <= MAX_MAGNITUDE {
            changes.push(Change::real(Field::INITIAL_Q, if top > 0.0 { round_up(top) } else { 0.0 }));
        } else if settings.initial_q > 0.0 {
            changes.push(Change::real(Field::INITIAL_Q, 0.0));
        }
        changes.extend(match settings.exploration {
            Exploration::Softmax if self.rates.explorer.temperature() < Some(settings.temperature / 2.0) => {
                Some(Change::real(Field::TEMPERATURE_DECAY, 1.0))
            }
            Exploration::Softmax => Some(round_up(5.0 * settings.temperature.max(0.02)))
                .filter(|&warmer| warmer <= MAX_MAGNITUDE)
                .map(|warmer| Change::real(Field::TEMPERATURE, warmer)),
            _ if self.rates.explorer.epsilon() < settings.epsilon / 2.0 => {
                Some(Change::real(Field::EPSILON_DECAY, 1.0))
            }
            _ => [0.3, 0.6]
                .into_iter()
                .find(|&it| it >= 1.5 * settings.epsilon)
                .map(|it| Change::real(Field::EPSILON, it)),
        });
        changes
    }

    pub(super) fn explores_more(&self, change: &Change) -> bool {
        let fields =
            [Field::INITIAL_Q, Field::EPSILON, Field::EPSILON_DECAY, Field::TEMPERATURE, Field::TEMPERATURE_DECAY];
        fields.iter().any(|field| change.direction(field, self.settings) == Some(Ordering::Greater))
    }

    pub(super) fn less_exploring(&self) -> Vec<Change> {
        let (field, amount) = match self.settings.exploration {
            Exploration::Softmax => (Field::TEMPERATURE, self.settings.temperature),
            Exploration::EpsilonGreedy => (Field::EPSILON, self.settings.epsilon),
        };
        let less = [0.1, 0.3].into_iter().filter(|_| amount > 0.0).map(|share| round_up(share * amount));
        less.map(|less| Change::real(field, less)).collect()
    }
}
