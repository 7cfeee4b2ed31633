//! What the names in an expression stand for, at one moment of a run or a plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::expression::{self, Value};
use super::written::{Fault, Written};
use crate::grid::{Act, Cell};
use crate::learn::{self, Field, Update};
use crate::mdp::{Action, ActionSet, Policy, State};
use crate::run::{Journal, Run};
use crate::solve::{self, Budget, Planner, Solution};
use crate::world::World;

/// A goal is tested in a frame, so it may cost a few milliseconds.
pub(super) const GOAL_WORK: u64 = 5_000_000;

pub(super) type Notes = BTreeMap<String, Value>;

/// A moment, to be read by expressions.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// The run.
    pub run: &'a Run,
    /// Its latest step.
    pub journal: &'a Journal,
    /// The plan, if one is shown.
    pub planner: Option<&'a Planner>,
    /// The set of facts that cells are read in, unless it is the agent's.
    pub facts: Option<usize>,
}

/// A claim that the student is to make true.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub(super) claim: String,
    pub(super) notes: Notes,
}

impl Goal {
    /// Whether it is true. A claim about an update or a plan is false while there is none.
    pub fn is_met(&self, reading: Reading) -> bool {
        let (claim, budget) = (Written::new(&self.claim, 0..0, ""), &mut Budget::of(GOAL_WORK));
        let names = &mut |name: &str, arguments: &[Value]| reading.value(name, arguments, &self.notes, budget);
        matches!(expression::refute(&claim, names), Ok(None))
    }
}

/// A name, with what was given for it.
struct Call<'a> {
    of: Reading<'a>,
    arguments: &'a [Value],
    budget: &'a mut Budget,
}

/// How a name's value is worked out.
#[derive(Clone, Copy)]
enum Rule {
    Number(fn(&mut Call) -> Result<f64, Fault>),
    Actions(fn(&mut Call) -> Result<ActionSet, Fault>),
}

const CELL: &[&str] = &["row", "col"];
const PAIR: &[&str] = &["row", "col", "action"];

/// Each name, what it takes, and its rule.
const NAMES: &[(&str, &[&str], Rule)] = {
    use Rule::{Actions, Number};
    &[
        ("q", PAIR, Number(|it| Ok(it.of.run.q().get(it.state()?, it.action()?)))),
        ("v", CELL, Number(|it| Ok(it.of.run.state_value(it.state()?)))),
        ("best", CELL, Actions(|it| Ok(it.of.run.policy().actions(it.state()?)))),
        ("tries", PAIR, Number(|it| Ok(it.of.run.q().tries(it.state()?)[it.action()?.index()] as f64))),
        ("visits", CELL, Number(|it| Ok(it.of.run.q().visits(it.state()?) as f64))),
        ("exact_q", PAIR, Number(|it| Ok(it.solution()?.values.q(it.state()?)[it.action()?.index()]))),
        ("exact_v", CELL, Number(|it| Ok(it.solution()?.values.v(it.state()?)))),
        ("exact_best", CELL, Actions(|it| Ok(it.solution()?.best(it.state()?)))),
        ("true_v", CELL, Number(|it| Ok(it.of.run.reference_values(it.budget)?.v(it.state()?)))),
        ("planned_q", PAIR, Number(|it| Ok(it.plan()?.backup(it.state()?).action_values[it.action()?.index()]))),
        ("planned_v", CELL, Number(|it| Ok(it.plan()?.value(it.state()?)))),
        ("planned_best", CELL, Actions(|it| Ok(it.plan()?.policy(it.state()?)))),
        ("planned_value", &[], Number(|it| it.value_of_plan())),
        ("sweeps", &[], Number(|it| Ok(it.plan()?.status().sweeps as f64))),
        ("improvements", &[], Number(|it| Ok(it.plan()?.status().improvements as f64))),
        ("largest_change", &[], Number(|it| Ok(it.plan()?.status().largest_change))),
        ("old", &[], Number(|it| Ok(it.update()?.old))),
        ("reward", &[], Number(|it| Ok(it.update()?.reward))),
        ("next", &[], Number(|it| Ok(it.update()?.next.value))),
        ("target", &[], Number(|it| Ok(it.update()?.target))),
        ("error", &[], Number(|it| Ok(it.update()?.error))),
        ("new", &[], Number(|it| Ok(it.update()?.new))),
        ("action", &[], Actions(|it| Ok(ActionSet::only(it.update()?.action)))),
        ("updates", &[], Number(|it| Ok(it.of.journal.update_count as f64))),
        ("row", &[], Number(|it| Ok(it.of.world().grid().cell(it.of.agent()).row as f64))),
        ("col", &[], Number(|it| Ok(it.of.world().grid().cell(it.of.agent()).col as f64))),
        ("episodes", &[], Number(|it| Ok(it.of.run.progress().episodes() as f64))),
        ("steps", &[], Number(|it| Ok(it.of.run.progress().steps() as f64))),
        ("length", &[], Number(|it| Ok(it.of.run.progress().shown().1 as f64))),
        ("return", &[], Number(|it| Ok(it.of.run.progress().shown().2))),
        ("mean_length", &["episodes"], Number(|it| Ok(it.latest()?.mean_length()))),
        ("mean_return", &["episodes"], Number(|it| Ok(it.latest()?.mean_return()))),
        ("greedy_value", &[], Number(|it| Ok(it.of.run.grade(it.budget)?.value))),
        ("optimal_value", &[], Number(|it| Ok(it.solution()?.values.start()))),
        ("rms_error", &[], Number(|it| it.rms_error())),
        ("states", &[], Number(|it| Ok(it.of.world().live_states().count() as f64))),
        ("changed_states", &[], Number(|it| Ok(it.of.changed_states() as f64))),
        ("abs", &["number"], Number(|it| Ok(it.arguments[0].number()?.abs()))),
        ("round", &["number"], Number(|it| Ok(it.arguments[0].number()?.round()))),
    ]
};

/// The action that an expression calls by this name. A hyphen there would be a minus.
fn act_named(name: &str) -> Option<Act> {
    Act::ALL.into_iter().find(|act| act.name().replace('-', "_") == name)
}

/// Whether a name means something in every lesson.
pub(super) fn is_taken(name: &str) -> bool {
    NAMES.iter().any(|entry| entry.0 == name) || Field::named(name).is_some() || act_named(name).is_some()
}

impl Reading<'_> {
    pub(super) fn value(
        self,
        name: &str,
        arguments: &[Value],
        notes: &Notes,
        budget: &mut Budget,
    ) -> Result<Value, Fault> {
        budget.spend(1000 + 20 * self.world().states())?;
        let Some(&(_, wanted, rule)) = NAMES.iter().find(|entry| entry.0 == name) else {
            return self.constant(name, notes).and_then(|value| check_count(name, &[], arguments).map(|()| value));
        };
        check_count(name, wanted, arguments)?;
        let call = &mut Call { of: self, arguments, budget };
        Ok(match rule {
            Rule::Number(number) => Value::Number(number(call)?),
            Rule::Actions(actions) => Value::actions(actions(call)?.iter().map(|it| self.world().grid().act(it))),
        })
    }

    /// A note, an action or a setting.
    fn constant(self, name: &str, notes: &Notes) -> Result<Value, Fault> {
        let settings = self.run.settings().resolved(self.world().places());
        let setting = Field::named(name).and_then(|field| match (field.get)(&settings) {
            learn::Value::Real(real) => Some(Value::Number(real)),
            learn::Value::Count(count) => Some(Value::Number(count as f64)),
            _ => None,
        });
        notes.get(name).cloned().or(act_named(name).map(|act| Value::actions([act]))).or(setting).ok_or_else(|| {
            let numeric = Field::ALL.iter().filter(|field| !matches!(field.kind, learn::Kind::Name(_)));
            let fixed = NAMES.iter().map(|entry| entry.0).chain(numeric.map(|field| field.name));
            let names =
                notes.keys().map(String::as_str).chain(fixed.chain(Act::FOUR.map(Act::name)).map(|it| it as &str));
            Fault::unknown("name", name, names)
        })
    }

    fn world(&self) -> &std::sync::Arc<World> {
        self.planner.map_or(self.run.world(), |planner| planner.task().0)
    }

    /// Where the board shows the agent: after the last step of an episode, where that ended.
    fn agent(self) -> State {
        self.run.progress().just_closed().map_or(self.run.at, |episode| episode.last_state)
    }

    fn changed_states(self) -> usize {
        let has_changed =
            |state: &State| self.run.q().values(*state).iter().any(|&q| q != self.run.settings().initial_q);
        self.world().live_states().filter(has_changed).count()
    }

    /// The state that the board shows in a cell.
    pub(super) fn state_in(self, cell: Cell) -> Result<State, Fault> {
        let grid = self.world().grid();
        let facts = self.facts.unwrap_or(if self.planner.is_some() { 0 } else { grid.facts_of(self.agent()) });
        let state = grid.state_at(facts, self.place(cell)?).filter(|&state| self.world().is_live(state));
        state.ok_or_else(|| {
            let help = "a wall or an ending has no values; nor has a cell that is out of reach, with the facts shown";
            Fault::new(format!("no step is ever taken from {cell}"), help)
        })
    }

    pub(super) fn place(self, cell: Cell) -> Result<usize, Fault> {
        let size = self.world().grid().size();
        let last = size.cell(size.cells() - 1);
        let help = format!("cells are (row, col), from (0, 0) at the top left to {last}");
        size.place(cell).ok_or_else(|| Fault::new(format!("{cell} is off the map"), help))
    }

    pub(super) fn action(self, act: Act) -> Result<Action, Fault> {
        let (grid, all) = (self.world().grid(), self.world().all_actions());
        let fault = || Fault::new(format!("the level has no action `{act}`"), format!("it has {}", grid.names(all)));
        grid.action(act).ok_or_else(fault)
    }
}

fn check_count(name: &str, wanted: &[&str], given: &[Value]) -> Result<(), Fault> {
    let form = if wanted.is_empty() { name.into() } else { format!("{name}({})", wanted.join(", ")) };
    let fault = || Fault::new(format!("`{name}` cannot take {} values", given.len()), format!("write {form}"));
    (wanted.len() == given.len()).then_some(()).ok_or_else(fault)
}

impl<'a> Call<'a> {
    fn whole(&self, index: usize) -> Result<usize, Fault> {
        match &self.arguments[index] {
            &Value::Number(value) if value >= 0.0 && value.fract() == 0.0 => Ok(value as usize),
            other => Err(Fault::new(format!("`{other}` cannot stand here"), "write a whole number from 0 up")),
        }
    }

    fn state(&self) -> Result<State, Fault> {
        self.of.state_in(Cell { row: self.whole(0)?, col: self.whole(1)? })
    }

    fn action(&self) -> Result<Action, Fault> {
        match &self.arguments[2] {
            Value::Actions(acts) if acts.len() == 1 => self.of.action(acts[0]),
            other => Err(Fault::new(format!("`{other}` is not one action"), "write an action's name, such as up")),
        }
    }

    fn solution(&mut self) -> Result<Solution, Fault> {
        Ok(solve::solve(self.of.world(), self.of.run.settings().gamma, self.budget)?)
    }

    fn plan(&self) -> Result<&'a Planner, Fault> {
        self.of.planner.ok_or_else(|| Fault::new("there is no plan here", "begin one with \"plan value-iteration\""))
    }

    fn value_of_plan(&mut self) -> Result<f64, Fault> {
        let (plan, (world, gamma, _)) = (self.plan()?, self.plan()?.task());
        let policy = Policy::among((0..world.states()).map(|state| plan.policy(state)));
        Ok(solve::start_value(world, gamma, &policy, self.budget)?)
    }

    fn update(&self) -> Result<&'a Update, Fault> {
        let fault = || Fault::new("the latest step made no update", "take a step that does, before this is read");
        self.of.journal.updates.first().ok_or_else(fault)
    }

    fn latest(&self) -> Result<crate::run::Bucket, Fault> {
        let (wanted, progress) = (self.whole(0)? as u64, self.of.run.progress());
        if !(1..=progress.episodes()).contains(&wanted) {
            let help = format!("the run has closed {} so far", progress.episodes());
            return Err(Fault::new(format!("there is no mean of the last {wanted} episodes"), help));
        }
        Ok(progress.curve().latest(wanted))
    }

    fn rms_error(&mut self) -> Result<f64, Fault> {
        Ok(self.of.run.reference_values(self.budget)?.error_of(|state| self.of.run.state_value(state)))
    }
}
