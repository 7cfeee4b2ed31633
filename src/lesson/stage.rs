//! A run and a plan, moved by a lesson's commands as the window's are by the keys.

use std::sync::Arc;

use super::command::Direction;
use super::written::Fault;
use super::{Reading, Scene};
use crate::learn::{Settings, View};
use crate::level::Level;
use crate::mdp::State;
use crate::run::{History, Intervention, Journal, Run, Target};
use crate::solve::{Budget, Exhausted, Phase, Planner};
use crate::words::count;
use crate::world::World;

const MOST_STATES: usize = 10_000;
/// What one update costs, in a budget's units.
const UPDATE: u64 = 100;
/// A step that is taken by hand is kept in the scene of every later page.
const INTERVENTION: usize = 200_000;

pub(super) struct Stage {
    level: Arc<Level>,
    run: Run,
    history: History,
    journal: Journal,
    planner: Option<Planner>,
    view: View,
    facts: Option<usize>,
    selected: Option<State>,
    /// All that was done since the level was opened.
    done: Vec<Direction>,
    /// What is added to every seed.
    reseeding: u64,
}

impl Stage {
    pub fn open(level: Level, budget: &mut Budget) -> Result<Self, Fault> {
        let world = World::new(&level.rules).map_err(|flaw| Fault::new(flaw.message, flaw.help))?;
        if world.states() > MOST_STATES {
            let help = format!("a lesson's level may have {}", count(MOST_STATES as u64));
            return Err(Fault::new(format!("the level has {} states", count(world.states() as u64)), help));
        }
        budget.spend(1000 * (world.states() * (1 + world.changes().len()) + level.rules.size.cells()))?;
        Ok(Self::new(Arc::new(level), Arc::new(world), 0))
    }

    fn new(level: Arc<Level>, world: Arc<World>, reseeding: u64) -> Self {
        let run = reseeded(world, level.settings, reseeding);
        let (history, journal, view) = (History::new(run.clone()), Journal::default(), View::default());
        Self { level, run, history, journal, planner: None, view, facts: None, selected: None, done: vec![], reseeding }
    }

    /// The stage as it would be if every seed had been larger by so much.
    pub fn again(&self, reseeding: u64, budget: &mut Budget) -> Result<Self, Fault> {
        let mut stage = Self::new(self.level.clone(), self.run.first_world().clone(), reseeding);
        self.done.iter().try_for_each(|&direction| stage.obey(direction, budget))?;
        Ok(stage)
    }

    pub fn reading(&self) -> Reading<'_> {
        Reading { run: &self.run, journal: &self.journal, planner: self.planner.as_ref(), facts: self.facts }
    }

    pub fn scene(&self) -> Scene {
        let (now, in_force) = (self.run.progress().moment(), *self.run.settings());
        let settings = self.history.settings().filter(|&(moment, ..)| moment <= now);
        let of_run = Scene {
            name: self.level.name.clone(),
            level: self.level.to_text(),
            level_settings: self.level.settings,
            settings: settings.map(|(moment, episodes, settings)| (moment, episodes, *settings)).collect(),
            interventions: self.history.interventions().filter(|&(moment, _)| moment < now).collect(),
            moment: now,
            plan: None,
            view: self.view,
            facts: self.facts,
            selected: self.selected,
        };
        let Some(planner) = &self.planner else { return of_run };
        let (moment, plan) = (planner.status().sweeps, Some(planner.task().2));
        Scene { settings: vec![(0, 0, in_force)], interventions: Vec::new(), moment, plan, ..of_run }
    }

    pub fn obey(&mut self, direction: Direction, budget: &mut Budget) -> Result<(), Fault> {
        budget.spend(10_000 + 100 * self.run.world().states())?;
        self.done.push(direction);
        let (now, episodes) = (self.run.progress().moment(), self.run.progress().episodes());
        match direction {
            Direction::Set(field, value) => {
                let mut settings = *self.run.settings();
                settings.seed = settings.seed.wrapping_sub(self.reseeding);
                (field.set)(&mut settings, value);
                self.tune(Settings { seed: settings.seed.wrapping_add(self.reseeding), ..settings });
            }
            Direction::Act(act, times) => {
                let action = self.reading().action(act)?;
                budget.spend(INTERVENTION.saturating_mul(times.try_into().unwrap_or(usize::MAX)))?;
                (0..times).try_for_each(|_| self.intervene(Intervention::Act(action), budget))?;
            }
            Direction::Restart if self.run.progress().shown().1 == 0 => {}
            Direction::Restart => {
                budget.spend(INTERVENTION)?;
                self.intervene(Intervention::Restart, budget)?;
            }
            Direction::Step(steps) => self.go_to(Target::moment(now.saturating_add(steps)), budget)?,
            Direction::Back(steps) => self.go_to(Target::moment(now.saturating_sub(steps)), budget)?,
            Direction::Episodes(more) => self.go_to(Target::episodes(episodes.saturating_add(more)), budget)?,
            Direction::ToEnd if self.planner.is_some() => {
                self.sweep(budget, |plan, _| plan.has_evaluated() || plan.status().phase == Phase::Improve)?;
            }
            Direction::ToEnd => self.go_to(Target::episodes(episodes + 1), budget)?,
            Direction::Forget => {
                self.planner = None;
                self.begin(*self.run.settings());
            }
            Direction::View(view) if !self.has_view(view) => {
                return Err(Fault::new("this algorithm has no such view", "use one that the window offers for it"));
            }
            Direction::View(view) => self.view = view,
            Direction::Facts(facts) => self.show_facts(facts)?,
            Direction::Select(cell) => self.selected = cell.map(|cell| self.reading().state_in(cell)).transpose()?,
            Direction::Plan(method) => {
                self.planner = Some(Planner::new(self.run.first_world().clone(), self.run.settings().gamma, method));
            }
            Direction::Sweeps(sweeps) => self.sweep(budget, |_, made| made >= sweeps)?,
            Direction::Finish => self.sweep(budget, |_, _| false)?,
        }
        Ok(())
    }

    fn has_view(&self, view: View) -> bool {
        View::available(self.run.settings(), self.run.learner(), false).contains(&view)
    }

    fn show_facts(&mut self, facts: Option<usize>) -> Result<(), Fault> {
        let sets = self.run.world().grid().fact_sets();
        if facts.is_some_and(|facts| facts >= sets) {
            return Err(Fault::new("the level has no such set of facts", format!("write from 0 to {}", sets - 1)));
        }
        self.facts = facts;
        Ok(())
    }

    fn begin(&mut self, settings: Settings) {
        self.run = Run::new(self.run.first_world().clone(), settings);
        (self.history, self.journal) = (History::new(self.run.clone()), Journal::default());
    }

    fn tune(&mut self, settings: Settings) {
        if self.run.settings().continues_as(&settings) {
            self.history.retune(self.run.progress(), settings);
            *self.run.parts().settings = settings;
        } else {
            self.begin(settings);
        }
        if let Some(planner) = self.planner.as_mut().filter(|planner| planner.task().1 != settings.gamma) {
            *planner = Planner::new(planner.task().0.clone(), settings.gamma, planner.task().2);
        }
        if !self.has_view(self.view) {
            self.view = View::default();
        }
    }

    fn intervene(&mut self, intervention: Intervention, budget: &mut Budget) -> Result<(), Exhausted> {
        let now = self.run.progress().moment();
        self.history.intervene(now, intervention);
        self.go_to(Target::moment(now + 1), budget)
    }

    /// Goes in stretches, and pays for each, so that an episode that never ends is found out.
    fn go_to(&mut self, target: Target, budget: &mut Budget) -> Result<(), Exhausted> {
        self.planner = None;
        let (parts, cost) = (&mut self.run.parts(), |settings: &Settings| UPDATE * settings.effort());
        self.history.rewind(parts, target);
        self.journal = Journal::default();
        let (now, episodes) = (parts.progress.moment(), parts.progress.episodes());
        if (target.moment - now).min(target.episodes - episodes) > budget.left() / cost(parts.settings) {
            return Err(Exhausted);
        }
        while !target.is_reached(parts.progress) {
            let (from, cost) = (parts.progress.moment(), cost(parts.settings));
            let stretch = Target::moment(from + 1 + 10_000_000 / cost);
            self.history.advance(parts, target.or_sooner(stretch), &mut self.journal);
            budget.spend(((parts.progress.moment() - from) * cost) as usize)?;
        }
        Ok(())
    }

    /// Sweeps until the plan is done, or passes a test that is also told of the sweeps made here.
    fn sweep(&mut self, budget: &mut Budget, is_enough: impl Fn(&Planner, u64) -> bool) -> Result<(), Fault> {
        let no_plan = || Fault::new("there is no plan here", "begin one with \"plan value-iteration\"");
        let (planner, mut made) = (self.planner.as_mut().ok_or_else(no_plan)?, 0);
        while !planner.status().is_done && (made == 0 || !is_enough(planner, made)) {
            budget.spend(1000 + UPDATE as usize * self.run.world().states())?;
            planner.sweep();
            made += 1;
        }
        Ok(())
    }
}

fn reseeded(world: Arc<World>, settings: Settings, by: u64) -> Run {
    Run::new(world, Settings { seed: settings.seed.wrapping_add(by), ..settings })
}
