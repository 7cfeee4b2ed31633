//! Plays a lesson page by page: sets each scene, fills in each text, and tests each claim.

use super::command::Command;
use super::expression::{self, Value};
use super::format::{PageScript, QuestionScript, Script, Want};
use super::reading::{GOAL_WORK, Notes};
use super::stage::Stage;
use super::written::{Fault, Written};
use super::{Ask, Goal, Page, Played, Pointer, Question, Reading, Scene};
use crate::level::problem::Problem;
use crate::level::{Level, builtin};
use crate::solve::Budget;
use crate::words::{percent, printable};

/// About a second or two.
pub(super) const MOST_WORK: u64 = 2_000_000_000;
/// More would leave no room for the board.
const MOST_CHARACTERS: usize = 600;
const MOST_NOTES: usize = 500;
const MOST_FALSE_CLAIMS: usize = 50;

struct Player<'a> {
    script: &'a Script,
    budget: &'a mut Budget,
    watch: &'a mut dyn FnMut(Reading),
    stage: Option<Stage>,
    notes: Notes,
    claims: usize,
    problems: Vec<Problem>,
}

pub(super) fn play(script: &Script, budget: &mut Budget, watch: &mut dyn FnMut(Reading)) -> (Played, Vec<Problem>) {
    let mut player =
        Player { script, budget, watch, stage: None, notes: Notes::new(), claims: 0, problems: Vec::new() };
    let mut pages = Vec::new();
    let stopped = script.pages.iter().try_for_each(|page| player.page(page).map(|page| pages.push(page)));
    player.problems.truncate(MOST_FALSE_CLAIMS);
    player.problems.extend(stopped.err());
    (Played { title: script.title.clone(), pages, claims: player.claims }, player.problems)
}

fn no_level(written: &Written) -> Problem {
    written
        .blame(Fault::new("no level is open yet", r#"begin the first page with scene: ["level cliff"], or the like"#))
}

fn value_on(stage: &Stage, written: &Written, notes: &Notes, budget: &mut Budget) -> Result<Value, Problem> {
    expression::evaluate(written, &mut |name, arguments| stage.reading().value(name, arguments, notes, budget))
}

impl Player<'_> {
    fn stage(&self, written: &Written) -> Result<&Stage, Problem> {
        self.stage.as_ref().ok_or_else(|| no_level(written))
    }

    fn scene(&mut self, written: &Written) -> Result<Scene, Problem> {
        let stage = self.stage.as_ref().ok_or_else(|| no_level(written))?;
        (self.watch)(stage.reading());
        Ok(stage.scene())
    }

    fn page(&mut self, page: &PageScript) -> Result<Page, Problem> {
        page.scene.iter().try_for_each(|command| self.obey(command))?;
        let (scene, stage) = (self.scene(&page.text)?, self.stage(&page.text)?);
        let places =
            page.cells.iter().map(|(cell, span)| stage.reading().place(*cell).map_err(|it| it.at(span.clone())));
        let pointer = Pointer { places: places.collect::<Result<_, _>>()?, part: page.part };
        let text = self.fill_in(&page.text)?;
        let question = page.question.as_ref().map(|question| self.question(question)).transpose()?;
        page.claims.iter().try_for_each(|claim| self.test(claim))?;
        Ok(Page { scene, pointer, text, question })
    }

    fn question(&mut self, question: &QuestionScript) -> Result<Question, Problem> {
        let asked = &question.expression;
        let goal = Goal { claim: asked.text.clone(), notes: self.notes.clone() };
        if question.want == Want::Do && goal.is_met(self.stage(asked)?.reading()) {
            return Err(asked.blame(Fault::new("this is true before anything is done", "ask for something more")));
        }
        question.then.iter().try_for_each(|command| self.obey(command))?;
        let refusal = |value: Value, help| asked.blame(Fault::new(format!("the answer would be {value}"), help));
        let ask = match question.want {
            Want::Do => self.check_goal(asked, &goal).map(|()| Ask::Do(goal))?,
            want => match (want, self.value(asked)?) {
                (Want::Number, Value::Number(value)) if value.is_finite() => Ask::Number(value),
                (Want::Estimate, Value::Number(value)) if value.is_finite() => Ask::Estimate(value),
                (Want::Action, Value::Actions(acts)) => Ask::Action(acts),
                (Want::Action, value) => return Err(refusal(value, "ask for actions, such as best(0, 0)")),
                (_, value) => return Err(refusal(value, "ask for a finite number, such as v(0, 0)")),
            },
        };
        Ok(Question { ask, scene: self.scene(asked)?, answer: self.fill_in(&question.answer)? })
    }

    /// What “Show me” does must meet the goal, as the window will test it.
    fn check_goal(&mut self, written: &Written, goal: &Goal) -> Result<(), Problem> {
        let failures = self.problems.len();
        self.test(written)?;
        self.budget.spend(GOAL_WORK as usize).map_err(|fault| written.blame(fault))?;
        if self.problems.len() == failures && !goal.is_met(self.stage(written)?.reading()) {
            let help = "use only notes from before `then`, and take any exact value into a note there";
            return Err(written.blame(Fault::new("this cannot be tested while the student works", help)));
        }
        Ok(())
    }

    fn obey(&mut self, written: &Written) -> Result<(), Problem> {
        let blame = |fault| written.blame(fault);
        let (name, value) = match Command::read(written).map_err(blame)? {
            Command::Level(name) => {
                self.stage = Some(self.level(&name).and_then(|level| Stage::open(level, self.budget)).map_err(blame)?);
                return Ok(());
            }
            Command::Stage(direction) => {
                let stage = self.stage.as_mut().ok_or_else(|| no_level(written))?;
                return stage.obey(direction, self.budget).map_err(blame);
            }
            Command::Claim(claim) => return self.test(&claim),
            Command::Note(name, expression) => (name, self.value(&expression)?),
            Command::Average(name, expression, seeds) => (name, self.average(&expression, seeds)?),
        };
        self.notes.insert(name, value);
        let too_many = || blame(Fault::new(format!("there are more than {MOST_NOTES} notes"), "use a name again"));
        (self.notes.len() <= MOST_NOTES).then_some(()).ok_or_else(too_many)
    }

    fn level(&self, name: &str) -> Result<Level, Fault> {
        match (self.script.levels.get(name), builtin::named(name)) {
            (Some(own), _) => Ok(own.clone()),
            (_, Some(built_in)) => Level::parse(built_in.text, name)
                .map_err(|error| Fault::new(error.message, "the built-in level was edited; mend it")),
            _ if name.contains(['/', '\\', '.']) => Err(Fault::new(
                "a lesson cannot open a file",
                r#"it travels alone, so paste the level into it: levels: { "hall": (map: ["S..G"]) }"#,
            )),
            _ => {
                let own = self.script.levels.keys().map(String::as_str);
                Err(Fault::unknown("level", name, own.chain(builtin::ALL.iter().map(|level| level.name))))
            }
        }
    }

    fn value(&mut self, written: &Written) -> Result<Value, Problem> {
        value_on(self.stage.as_ref().ok_or_else(|| no_level(written))?, written, &self.notes, self.budget)
    }

    fn average(&mut self, written: &Written, seeds: u64) -> Result<Value, Problem> {
        let (stage, mut total) = (self.stage.as_ref().ok_or_else(|| no_level(written))?, 0.0);
        for seed in 0..seeds {
            let other = stage.again(seed, self.budget).map_err(|fault| written.blame(fault))?;
            total += value_on(&other, written, &self.notes, self.budget)?.number().map_err(|it| written.blame(it))?;
        }
        Ok(Value::Number(total / seeds as f64))
    }

    /// A false claim does not stop the lesson, so that one check finds them all.
    fn test(&mut self, claim: &Written) -> Result<(), Problem> {
        let reading = self.stage.as_ref().ok_or_else(|| no_level(claim))?.reading();
        let names = &mut |name: &str, arguments: &[Value]| reading.value(name, arguments, &self.notes, self.budget);
        let failure = expression::refute(claim, names)?;
        let fault = |numbers| Fault::new("this claim is false", format!("in the run, it reads {numbers}"));
        self.problems.extend(failure.map(|numbers| claim.blame(fault(numbers))));
        self.claims += 1;
        Ok(())
    }

    /// A text with each `{expression}` replaced by its value, and its lines joined.
    fn fill_in(&mut self, written: &Written) -> Result<String, Problem> {
        let (text, mut filled, mut at) = (&written.text, String::new(), 0);
        while let Some(open) = text[at..].find('{').map(|offset| at + offset) {
            let unclosed = || written.part(open..open + 1).blame(Fault::new("this `{` is never closed", "write `}`"));
            let close = open + text[open..].find('}').ok_or_else(unclosed)?;
            let share = text[open + 1..close].strip_suffix('%');
            let expression = written.part(open + 1..close - usize::from(share.is_some()));
            filled += &text[at..open];
            filled += &match (self.value(&expression)?, share) {
                (value, None) => value.to_string(),
                (value, Some(_)) => percent(value.number().map_err(|fault| expression.blame(fault))?),
            };
            at = close + 1;
        }
        let filled = printable(&Vec::from_iter((filled + &text[at..]).split_whitespace()).join(" "));
        if filled.chars().count() > MOST_CHARACTERS {
            let message = format!("this text has more than {MOST_CHARACTERS} characters");
            return Err(written.blame(Fault::new(message, "divide it between two pages")));
        }
        Ok(filled)
    }
}
