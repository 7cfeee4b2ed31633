//! Values as people type them. A comma may mark thousands, decimals or a list, so an ambiguous one is refused.

use super::{Kind, Value};
use crate::words::nearest;

impl Kind {
    /// Reads a value, or says what to write.
    pub fn parse(self, text: &str) -> Result<Value, String> {
        let text = text.trim().replace('−', "-");
        // With one comma and no point, a real number could as well have a decimal comma.
        let is_clear = matches!(self, Self::Count(..)) || with_point(&text).is_none();
        let whole = without_thousands(&text, ',').filter(|_| is_clear);
        self.plain(whole.as_ref().unwrap_or(&text)).ok_or_else(|| match (self, self.readings(&text).as_slice()) {
            (Self::Name(names), _) => match nearest(&text, names.iter().map(|name| name.1)) {
                Some(meant) => format!("did you mean {meant}? It must be {}", self.wanted()),
                None => format!("it must be {}", self.wanted()),
            },
            (_, []) => format!("it must be {}", self.wanted()),
            (_, readings) => format!("write {}", readings.join(" or ")),
        })
    }

    /// Reads values between commas or spaces, or says what to write. A blank text is an empty list.
    pub fn parse_list(self, text: &str) -> Result<Vec<Value>, String> {
        // The advice puts a list in quotes for the shell, and a text field may be given them too.
        let text = text.trim().trim_matches('"').replace('−', "-");
        let words = || text.split_whitespace().map(|word| word.trim_matches(','));
        if let Some(ambiguity) = words().find_map(|word| self.ambiguity(word)) {
            return Err(ambiguity);
        }
        let items: Vec<&str> = words().flat_map(|word| word.split(',')).filter(|item| !item.is_empty()).collect();
        if let Some(item) = items.iter().skip(1).find(|item| has_leading_zero(item)) {
            return Err(format!("{item} looks like part of a number: write each as in 1000 or 0.05, with no gap"));
        }
        let parse = |item: &&str| {
            self.parse(item).map_err(|advice| if items.len() > 1 { format!("for `{item}`, {advice}") } else { advice })
        };
        items.iter().map(parse).collect()
    }

    /// The values as a list that [`Kind::parse_list`] reads back.
    pub fn write_list(self, values: &[Value]) -> String {
        let plain = values.iter().map(Value::to_string).collect::<Vec<_>>().join(",");
        if self.ambiguity(&plain).is_none() { plain } else { self.unmistakable(values) }
    }

    /// A value in range, written as a program would write it.
    fn plain(self, text: &str) -> Option<Value> {
        let value = match self {
            Self::Real(..) => Value::Real(text.parse().ok()?),
            Self::Count(..) => Value::Count(text.parse().ok()?),
            Self::Name(names) => Value::Name(names.iter().find(|name| name.1 == text)?.1),
        };
        self.allows(value).then_some(value)
    }

    /// The single values in range that a text may stand for, written plainly.
    fn readings(self, text: &str) -> Vec<String> {
        let grouped = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '_'].map(|mark| without_thousands(text, mark));
        let other = match self {
            Self::Real(..) => with_point(text),
            _ => text.parse::<f64>().ok().filter(|_| text.contains(['e', 'E'])).map(|value| value.to_string()),
        };
        grouped.into_iter().chain([other]).flatten().filter(|reading| self.plain(reading).is_some()).collect()
    }

    /// What to write in place of a word whose commas may lie within numbers as well as between them.
    fn ambiguity(self, word: &str) -> Option<String> {
        let items: Vec<&str> = word.split(',').collect();
        let mut readings = self.readings(word);
        let is_padded = items[1..].iter().any(|item| has_leading_zero(item));
        let is_ambiguous = match (self, items.as_slice()) {
            (Self::Name(_), _) | (_, [_]) => false,
            _ if is_padded => true,
            // 2,500 is as likely a count as a list. 100,200 is a list.
            (Self::Count(..), [first, _]) => first.len() < 3,
            (Self::Real(..), [_, _]) => !word.contains('.'),
            // 0,1,0,5 has a value twice, which a list has no use for.
            (Self::Real(..), [first, _, third, ..]) if first == third => {
                let pairs: Option<Vec<_>> = items.chunks(2).map(|pair| with_point(&pair.join(","))).collect();
                readings.extend(pairs.map(|pairs| pairs.join(",")));
                true
            }
            _ => false,
        };
        if !is_ambiguous || readings.is_empty() {
            return None;
        }
        let within = readings.join(" or ");
        Some(match items.iter().map(|item| self.plain(item)).collect::<Option<Vec<_>>>() {
            None => format!("write {within} in place of {word}"),
            Some(values) => {
                let quote = if matches!(self, Self::Count(..)) { "\"" } else { "" };
                let (list, length) = (self.unmistakable(&values), values.len());
                format!("{word} is ambiguous: write {within}, or {quote}{list}{quote} for a list of {length}")
            }
        })
    }

    /// A list with a point in each real number, or a space after each comma between counts.
    fn unmistakable(self, values: &[Value]) -> String {
        let written = values.iter().map(|value| match value {
            Value::Real(real) if real.fract() == 0.0 => format!("{real:.1}"),
            _ => value.to_string(),
        });
        written.collect::<Vec<_>>().join(if matches!(self, Self::Count(..)) { ", " } else { "," })
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_leading_zero(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// `-2,5` as `-2.5`.
fn with_point(text: &str) -> Option<String> {
    let (whole, decimals) = text.split_once(',')?;
    (is_digits(whole.trim_start_matches(['-', '+'])) && is_digits(decimals)).then(|| format!("{whole}.{decimals}"))
}

/// `12,000` as `12000`, if the mark stands between groups of three digits and nowhere else.
fn without_thousands(text: &str, mark: char) -> Option<String> {
    let whole = text.split_once('.').filter(|_| mark != '.').map_or(text, |(whole, _)| whole);
    let (first, rest) = whole.trim_start_matches(['-', '+']).split_once(mark)?;
    let is_grouped = rest.split(mark).all(|group| group.len() == 3 && is_digits(group));
    (is_grouped && is_digits(first) && first.len() <= 3 && !first.starts_with('0'))
        .then(|| whole.replace(mark, "") + &text[whole.len()..])
}
