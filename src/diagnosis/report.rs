//! The report on a loop: its rule, its mistakes, and if it has none, how good its policy is.

use std::fmt::Write;
use std::sync::Arc;

use super::fit::{FEWEST_CHANGES, fit};
use super::mistake::{Mistake, figure};
use super::patterns::Patterns;
use super::recorder::Recorder;
use super::rule::{Future, Rule};
use super::sample::{Replay, Sample};
use super::step_size::StepSize;
use super::{endings, wrong_rules};
use crate::findings::{self, Finding};
use crate::learn::{Algorithm, Settings};
use crate::mdp::{Policy, State};
use crate::run::{RecordedStep, Run, UpdateRule};
use crate::solve::{self, Budget, Exhausted};
use crate::words::{count, counted, number, percent};
use crate::world::World;

/// What was found out about a loop.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The algorithm that it follows, or means to, if that is a known one.
    pub algorithm: Option<Algorithm>,
    /// Its α, if that is known and constant.
    pub alpha: Option<f64>,
    /// Its γ, if that is known.
    pub gamma: Option<f64>,
    /// How often it acts at random at the end, if that shows.
    pub epsilon: Option<f64>,
    /// The rule that it follows or means to, if that decides the target of a step.
    pub rule: Option<UpdateRule>,
    /// Its rule, in a sentence.
    pub summary: String,
    /// The root cause first.
    pub mistakes: Vec<Mistake>,
    /// If the world is known.
    pub standing: Option<Standing>,
    /// If the world is known and the loop has no mistake.
    pub findings: Vec<Finding>,
    episodes: u64,
    steps: u64,
    examined: u64,
}

/// The exact figures of a table's greedy policy.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// The discount that they are under.
    pub gamma: f64,
    /// Its value from the start, and the best policy's.
    pub value: f64,
    #[allow(missing_docs)]
    pub optimal_value: f64,
    /// Its chance of success within the step limit, and the best policy's.
    pub success: Option<(f64, f64)>,
}

impl Recorder {
    /// Examines the loop so far. `holds_integers` is of its table's type. `known` is its world, if that is known, with
    /// the step limit and the γ to grade under where the loop shows none.
    pub fn report(&self, holds_integers: bool, known: Option<(&Arc<World>, Settings)>, budget: &mut Budget) -> Report {
        let replay = Replay::new(&self.recording, &self.spaces);
        let known = known.filter(|(world, _)| self.took_place_in(world));
        let mut report = Report {
            episodes: self.progress.episodes(),
            steps: self.progress.steps(),
            examined: self.recording.steps.len() as u64,
            epsilon: self.exploring.epsilon().map(|(epsilon, _)| epsilon),
            ..Report::default()
        };
        report.examine_updates(&replay, holds_integers);
        report.mistakes.extend(self.mostly_random(&replay).filter(|_| report.algorithm.is_some()));
        report.mistakes.extend(self.ties_go_one_way(&replay, known, budget));
        if let Some((world, settings)) = known {
            // A world that is too much work leaves the figures out, and the rest of the report stands.
            let _ = report.grade(self, world.at_step(report.steps), settings, budget);
        }
        report
    }

    /// Whether the steps are possible in a world. A wrapper may have given the states or the actions other meanings.
    fn took_place_in(&self, world: &Arc<World>) -> bool {
        let is_possible = |(step, before): (&RecordedStep, u64)| {
            let mut outcomes = world.at_step(before).outcomes(step.state as State, step.action);
            outcomes.any(|(_, outcome)| outcome.next == step.next as State)
        };
        world.shape() == self.q.shape() && self.recording.steps.iter().zip(0..1000).all(is_possible)
    }

    fn mostly_random(&self, replay: &Replay) -> Option<Mistake> {
        let (epsilon, since) = self.exploring.epsilon().filter(|&(epsilon, _)| epsilon >= 0.75)?;
        let since = if (since as usize) < self.recording.steps.len() { since as usize } else { 0 };
        let is_worse = |sample: &Sample| figure(sample.old) != figure(sample.max_here);
        let first = replay.samples().skip(since).find(is_worse)?;
        let claim = format!("At the end, the loop still acts at random about {:.0}% of the time.", 100.0 * epsilon);
        let numbers =
            format!("It rated that action {}, and the best one {}.", figure(first.old), figure(first.max_here));
        let remedy = "Write: explore if rng.random() < epsilon, and let epsilon fall to 0.1 or less";
        Some(first.mistake("mostly-random", &claim, &numbers, remedy))
    }

    fn ties_go_one_way(
        &self,
        replay: &Replay,
        known: Option<(&Arc<World>, Settings)>,
        budget: &mut Budget,
    ) -> Option<Mistake> {
        let (tied, actions) = (self.exploring.tied, self.q.actions() as f64);
        let share = self.exploring.tied_and_first as f64 / tied as f64;
        let is_stuck = !self.progress.found_reward() && tied >= 200 && 2 * tied > self.progress.steps();
        (is_stuck && share > (1.0 + 0.4 * (actions - 1.0)) / actions).then_some(())?;
        let mut numbers = format!(
            "All the actions tied. It took the first in {} of such steps, and never found a reward.",
            percent(share)
        );
        if let Some((world, settings)) = known {
            let limit = settings.step_limit(world.places());
            let chance = solve::chance_of_success(world, &Policy::uniform(world.shape()), limit, budget).ok()?;
            (chance * self.progress.episodes() as f64 >= 2.0).then_some(())?;
            numbers += &format!(" With ties broken at random, {} of episodes would.", percent(chance));
        }
        let first = replay.samples().find(|sample| sample.action.index() == 0 && sample.old == sample.max_here)?;
        let claim = "The loop always takes the first of tied actions, and that keeps it from the reward.";
        Some(first.mistake(
            "ties-go-one-way",
            claim,
            &numbers,
            "Write: a = rng.choice(np.flatnonzero(Q[s] == Q[s].max()))",
        ))
    }
}

impl Report {
    fn examine_updates(&mut self, replay: &Replay, holds_integers: bool) {
        let (patterns, selection) = (Patterns::of(replay), replay.selection());
        let integer_table = |is_whole: bool| is_whole.then(|| wrong_rules::integer_table(replay, &selection)).flatten();
        if replay.recording.changes.is_empty() {
            self.summary = "Its table has not changed, so no rule shows.".into();
            return self
                .mistakes
                .extend(patterns.frozen_table(replay).map(|frozen| integer_table(holds_integers).unwrap_or(frozen)));
        }
        self.mistakes.extend(patterns.wiped_table().into_iter().chain(patterns.wrong_entry()));
        if !patterns.is_one_step() {
            self.summary = match self.mistakes.is_empty() {
                true => {
                    "It follows a rule that I do not know. It changes other values than that of the step just taken, \
                         as Monte Carlo, n-step methods, traces and Dyna do."
                }
                false => "It follows no rule that I know.",
            }
            .into();
            return;
        }
        let (rule, changes) = (fit(&selection), selection.iter().filter(|sample| !sample.changes.is_empty()).count());
        let is_plain = rule.as_ref().is_some_and(|rule| rule.shaped.is_none());
        // Whole numbers lose nothing at α 1 and γ 1. A table of any type has them where the loop itself rounds.
        let loses_fractions = match &rule {
            Some(rule) => holds_integers && (rule.step_size.constant(), rule.gamma) != (Some(1.0), 1.0),
            None => {
                holds_integers || (changes >= 30 && replay.recording.changes.iter().all(|it| it.new.fract() == 0.0))
            }
        };
        let wrong = integer_table(loses_fractions)
            .or_else(|| (!is_plain).then(|| wrong_rules::wrong_weights(replay, &selection)).flatten());
        match rule.filter(|_| wrong.is_none()) {
            Some(rule) => {
                self.mistakes.extend(wrong_rules::of_rule(replay, &selection, &rule));
                let endings = rule.future.algorithm().map(|_| endings::examine(replay, &rule));
                let is_shaped = !is_plain || endings.as_ref().is_some_and(|endings| endings.are_shaped);
                self.mistakes.extend(endings.into_iter().flat_map(|endings| endings.mistakes));
                self.describe(&rule, is_shaped);
            }
            None => {
                self.mistakes.extend(wrong.or_else(|| wrong_rules::aimless(replay, &selection)));
                self.summary = match changes {
                    _ if !self.mistakes.is_empty() => "It follows no rule that I know.",
                    ..FEWEST_CHANGES => "It has made too few updates within episodes for its rule to show.",
                    _ => {
                        "It follows a rule that I do not know. It changes one value a step, as Double Q-learning does."
                    }
                }
                .into();
            }
        }
    }

    fn describe(&mut self, rule: &Rule, is_shaped: bool) {
        (self.algorithm, self.alpha, self.gamma) =
            (rule.future.algorithm(), rule.step_size.constant(), Some(rule.gamma));
        self.rule = rule.meant();
        if let Future::Expected(epsilon) = rule.future {
            // The ε in the update is exact, where the one that the actions show is an estimate.
            self.epsilon = self.epsilon.map(|seen| if (seen - epsilon).abs() < 0.05 { epsilon } else { seen });
        }
        let alpha = match rule.step_size {
            StepSize::Constant(alpha) => format!("α {}", number(alpha)),
            StepSize::Decays => "an α that decays".into(),
            StepSize::ByTries | StepSize::ByVisits | StepSize::FallsInEachPair => "an α that counts visits".into(),
        };
        let name = self.algorithm.map_or("no rule that I know", |algorithm| algorithm.about().title);
        let rewards = if is_shaped { ", on rewards of its own" } else { "" };
        let but =
            if self.mistakes.is_empty() || self.algorithm.is_none() { "" } else { ", but for what is said below" };
        self.summary = format!("It follows {name}, with {alpha} and γ {}{rewards}{but}.", number(rule.gamma));
    }

    /// Settings that stand for the loop's, as far as those are known.
    pub fn settings(&self, otherwise: Settings) -> Settings {
        Settings {
            algorithm: self.algorithm.unwrap_or(Algorithm::QLearning),
            alpha: self.alpha.unwrap_or(otherwise.alpha),
            gamma: self.gamma.unwrap_or(otherwise.gamma),
            epsilon: self.epsilon.map_or(0.0, |epsilon| (epsilon * 100.0).round() / 100.0),
            episodes: self.episodes,
            max_steps: otherwise.max_steps,
            ..Settings::default()
        }
    }

    fn grade(
        &mut self,
        recorder: &Recorder,
        world: &Arc<World>,
        settings: Settings,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let settings = self.settings(settings);
        let run =
            Run { q: recorder.q.clone(), progress: recorder.progress.clone(), ..Run::new(world.clone(), settings) };
        let (solution, grade) = (solve::solve(world, settings.gamma, budget)?, run.grade(budget)?);
        let mut success =
            |policy: &Policy| solve::chance_of_success(world, policy, settings.step_limit(world.places()), budget).ok();
        let success = success(&run.policy()).zip(success(&solution.policy())).filter(|_| world.has_ending());
        self.standing = Some(Standing {
            gamma: settings.gamma,
            value: grade.value,
            optimal_value: solution.values.start(),
            success,
        });
        if self.mistakes.is_empty() && self.steps > 0 {
            // What a level's rewards make of the best policy depends on γ, so it is not said for a γ that is a guess.
            let of_level = self.gamma.map(|_| findings::of_level(&solution, &settings, budget)).transpose()?;
            self.findings =
                [of_level.unwrap_or_default(), findings::without_trials(&solution, &run, grade, budget)?].concat();
        }
        Ok(())
    }

    /// All of it, as plain text.
    pub fn text(&self) -> String {
        let mut text = format!("Watched {} and {}", counted(self.episodes, "episode"), counted(self.steps, "step"));
        if self.examined < self.steps {
            text += &format!(", and examined the first {}", count(self.examined));
        }
        // Writing to a string cannot fail.
        let _ = write!(text, " of your loop.\n{}\n", self.summary);
        for Mistake { code, message, episode, step, .. } in &self.mistakes {
            let (episode, step, message) = (count(*episode), count(*step), message.replace('\n', "\n  "));
            let _ = write!(text, "\nMistake at episode {episode}, step {step} [{code}]\n  {message}\n");
        }
        if self.mistakes.is_empty() && self.algorithm.is_some() {
            text += "No mistake shows in its updates.\n";
        }
        let Some(Standing { gamma, value, optimal_value, success }) = self.standing else {
            return text
                + "\nExact figures need an environment with an `unwrapped.P` that agrees with its steps, and is small enough to solve.";
        };
        let (gamma, value, best) = (number(gamma), number(value), number(optimal_value));
        let _ = write!(text, "\nAt γ {gamma} its greedy policy is worth exactly {value}, and the best {best}.");
        if let Some((own, best)) = success {
            let _ =
                write!(text, " It succeeds in {} of episodes, and the best policy in {}.", percent(own), percent(best));
        }
        self.findings.iter().fold(text, |text, finding| format!("{text}\n\n{} [{}]", finding.message(), finding.code))
    }
}
