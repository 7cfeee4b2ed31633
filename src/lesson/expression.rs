//! Arithmetic and comparisons over named values.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::written::{Fault, Written};
use crate::grid::Act;
use crate::level::problem::{Problem, excerpt};
use crate::words::{count, listed, number, significant};

/// This also bounds how deep brackets can go.
const MOST_BYTES: usize = 300;
/// Two numbers that differ by less than this share of their size are equal: the rest is rounding.
const ROUNDING: f64 = 1e-9;
const COMPARISONS: [&str; 7] = ["<=", ">=", "!=", "==", "=", "<", ">"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Value {
    Number(f64),
    /// Sorted, and each once.
    Actions(Vec<Act>),
}

/// Gives the value of a name, for the arguments after it.
pub(super) type Names<'a> = &'a mut dyn FnMut(&str, &[Value]) -> Result<Value, Fault>;

impl Value {
    pub fn actions(acts: impl IntoIterator<Item = Act>) -> Self {
        Self::Actions(std::collections::BTreeSet::from_iter(acts).into_iter().collect())
    }

    pub fn number(&self) -> Result<f64, Fault> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Actions(_) => Err(Fault::new(format!("`{self}` is not a number"), "q(row, col, action) is one")),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match *self {
            Self::Number(value) if (1e3..1e15).contains(&value) => count(value.round() as u64),
            Self::Number(value) => number(value).replace('-', "−"),
            Self::Actions(ref acts) => listed(acts.iter().map(Act::to_string)),
        })
    }
}

pub(super) fn evaluate(written: &Written, names: Names) -> Result<Value, Problem> {
    let mut parser = Parser::new(written, names)?;
    let value = parser.sum()?;
    parser.end().map(|()| value)
}

/// Tests a claim. If it is false, returns the comparison that fails, in its numbers.
pub(super) fn refute(written: &Written, names: Names) -> Result<Option<String>, Problem> {
    let mut parser = Parser::new(written, names)?;
    let mut failure = parser.comparisons()?;
    while parser.take("and ") {
        failure = failure.or(parser.comparisons()?);
    }
    parser.end().map(|()| failure)
}

struct Parser<'a> {
    written: &'a Written,
    at: usize,
    names: Names<'a>,
}

impl<'a> Parser<'a> {
    fn new(written: &'a Written, names: Names<'a>) -> Result<Self, Problem> {
        if written.text.len() > MOST_BYTES {
            return Err(written.blame(Fault::new("this expression is too long", "name a part of it with `note`")));
        }
        Ok(Self { written, at: 0, names })
    }

    /// What is left, from its first character that is no space.
    fn rest(&mut self) -> &'a str {
        let rest = self.written.text[self.at..].trim_start();
        self.at = self.written.text.len() - rest.len();
        rest
    }

    fn take(&mut self, mark: &str) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.at += if is_next { mark.len() } else { 0 };
        is_next
    }

    fn blame(&self, from: usize, fault: Fault) -> Problem {
        self.written.part(from..self.at).blame(fault)
    }

    fn expected(&mut self, what: &str) -> Problem {
        let message = match self.rest() {
            "" => "the expression ends too soon".into(),
            rest => format!("`{}` cannot stand here", excerpt(rest)),
        };
        self.blame(self.at, Fault::new(message, format!("write {what}")))
    }

    fn end(&mut self) -> Result<(), Problem> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected("one of + - * / ^, or nothing more")) }
    }

    fn comparison(&mut self) -> Option<&'static str> {
        COMPARISONS.into_iter().find(|mark| self.take(mark))
    }

    /// A chain such as `0 < a <= b`.
    fn comparisons(&mut self) -> Result<Option<String>, Problem> {
        let (from, mut left, mut failure) = (self.at, self.sum()?, None);
        let mut next = Some(self.comparison().ok_or_else(|| self.expected("a comparison: =, !=, <, <=, > or >="))?);
        while let Some(mark) = next {
            let right = self.sum()?;
            if !compare(&left, mark, &right).map_err(|fault| self.blame(from, fault))? {
                let [left, right] = [&left, &right].map(|value| match value {
                    Value::Number(value) => significant(*value, 10),
                    actions => actions.to_string(),
                });
                failure = failure.or(Some(format!("{left} {mark} {right}")));
            }
            (left, next) = (right, self.comparison());
        }
        Ok(failure)
    }

    fn sum(&mut self) -> Result<Value, Problem> {
        self.chain(&["+", "-", "−"], Self::product)
    }

    fn product(&mut self) -> Result<Value, Problem> {
        self.chain(&["*", "×", "/"], Self::factor)
    }

    fn chain(&mut self, marks: &[&str], operand: fn(&mut Self) -> Result<Value, Problem>) -> Result<Value, Problem> {
        let (from, mut left) = (self.at, operand(self)?);
        while let Some(mark) = marks.iter().find(|mark| self.take(mark)) {
            left = apply(&left, mark, &operand(self)?).map_err(|fault| self.blame(from, fault))?;
        }
        Ok(left)
    }

    fn factor(&mut self) -> Result<Value, Problem> {
        let from = self.at;
        let (left, mark) = match self.take("-") || self.take("−") {
            true => (Value::Number(0.0), "-"),
            false => match (self.atom()?, self.take("^")) {
                (base, true) => (base, "^"),
                (value, false) => return Ok(value),
            },
        };
        apply(&left, mark, &self.factor()?).map_err(|fault| self.blame(from, fault))
    }

    fn atom(&mut self) -> Result<Value, Problem> {
        if self.take("(") {
            let value = self.sum()?;
            return if self.take(")") { Ok(value) } else { Err(self.expected("`)`")) };
        }
        let (rest, from) = (self.rest(), self.at);
        let word = rest.split(|symbol: char| !symbol.is_alphanumeric() && !"_.".contains(symbol)).next().unwrap_or("");
        if !word.starts_with(char::is_alphabetic) {
            let value = word.parse().map_err(|_| self.expected("a number or a name"))?;
            self.at += word.len();
            return Ok(Value::Number(value));
        }
        self.at += word.len();
        let (mut end, mut arguments) = (self.at, Vec::new());
        if self.take("(") {
            arguments.push(self.sum()?);
            while self.take(",") {
                arguments.push(self.sum()?);
            }
            if !self.take(")") {
                return Err(self.expected("`,` or `)`"));
            }
            end = self.at;
        }
        (self.names)(word, &arguments).map_err(|fault| self.written.part(from..end).blame(fault))
    }
}

fn apply(left: &Value, mark: &str, right: &Value) -> Result<Value, Fault> {
    if let (Value::Actions(some), "+", Value::Actions(others)) = (left, mark, right) {
        return Ok(Value::actions(some.iter().chain(others).copied()));
    }
    let (left, right) = (left.number()?, right.number()?);
    Ok(Value::Number(match mark {
        "+" => left + right,
        "-" | "−" => left - right,
        "/" if right == 0.0 => return Err(Fault::new("this divides by zero", "divide by something else")),
        "/" => left / right,
        "^" => pxfm::f_pow(left, right),
        _ => left * right,
    }))
}

fn compare(left: &Value, mark: &str, right: &Value) -> Result<bool, Fault> {
    if let (Value::Actions(_), "=" | "==" | "!=", Value::Actions(_)) = (left, mark, right) {
        return Ok((left == right) != (mark == "!="));
    }
    let (left, right) = (left.number()?, right.number()?);
    let is_equal = left == right || (left - right).abs() < ROUNDING * left.abs().max(right.abs());
    Ok(match mark {
        "<" => left < right && !is_equal,
        ">" => left > right && !is_equal,
        "<=" => left < right || is_equal,
        ">=" => left > right || is_equal,
        "!=" => !is_equal,
        _ => is_equal,
    })
}
