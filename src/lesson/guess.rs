//! A student's prediction, and how near it came.

use serde::{Deserialize, Serialize};

use super::Ask;
use super::expression::{self, Value};
use super::written::{Fault, Written};
use crate::grid::Act;
use crate::learn::Kind;

/// A prediction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Guess {
    /// A number as it was typed, or a sum that gives one.
    Typed(String),
    /// An action.
    Action(Act),
}

/// How a prediction went.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Whether it counts as right.
    pub is_right: bool,
    /// What to tell the student.
    pub words: String,
}

impl Ask {
    /// Judges a prediction, or says why it cannot be read.
    pub fn judge(&self, guess: &Guess) -> Result<Verdict, String> {
        let (is_right, words) = match (self, guess) {
            (Self::Action(acts), Guess::Action(act)) if acts.contains(act) => (true, format!("Yes, {act}.")),
            (Self::Action(acts), Guess::Action(act)) => {
                let answer = Vec::from_iter(acts.iter().map(Act::to_string)).join(" or ");
                (false, format!("Not quite: you chose “{act}”, and the answer is “{answer}”."))
            }
            (&Self::Number(truth) | &Self::Estimate(truth), Guess::Typed(typed)) => {
                let (guess, is_estimate) = (read(typed)?, matches!(self, Self::Estimate(_)));
                let (said, answer) = (Value::Number(guess), Value::Number(truth));
                let is_within = |share: f64| (guess - truth).abs() <= share * truth.abs() + 1e-12;
                match () {
                    () if is_rounding(guess, truth) => (true, format!("Yes, {answer}.")),
                    () if is_estimate && is_within(0.3) => (true, format!("A good guess: you said {said}.")),
                    () if is_rounding(-guess, truth) => {
                        (false, format!("You said {said}: the right size, but mind the sign."))
                    }
                    () if is_within(0.15) => (false, format!("Close: you said {said}, and it is {answer}.")),
                    () => (false, format!("You said {said}, and it is {answer}.")),
                }
            }
            _ => return Err("That is not what this page asks for.".into()),
        };
        Ok(Verdict { is_right, words })
    }
}

fn read(typed: &str) -> Result<f64, String> {
    if let Some(share) = typed.trim().strip_suffix('%').filter(|share| !share.contains('%')) {
        return read(share).map(|percent| percent / 100.0);
    }
    let sum = || expression::evaluate(&Written::new(typed, 0..0, ""), &mut |_, _| Err(Fault::new("", "")));
    match Kind::AMOUNT.parse(typed) {
        Ok(crate::learn::Value::Real(value)) => Ok(value),
        Err(advice) if advice.starts_with("write") => Err(format!("Please {advice}.")),
        _ => match sum() {
            Ok(Value::Number(value)) if value.is_finite() => Ok(value),
            _ => Err("Type a number such as -0.5, or a sum such as 0.9 * 10.".into()),
        },
    }
}

/// Whether a guess is the truth to two digits or more, rounded or cut off. A whole number has to be met.
fn is_rounding(guess: f64, truth: f64) -> bool {
    let is_near = |other: f64| (guess - other).abs() <= 1e-9 * truth.abs() + 1e-12;
    let to_digits = |digits: i32| {
        let unit = 10f64.powi((truth.abs().log10().floor() as i32 + 1 - digits).min(0));
        [f64::round, f64::trunc].map(|cut| cut(truth / unit) * unit)
    };
    is_near(truth) || (truth != 0.0 && (2..10).flat_map(to_digits).any(is_near))
}
