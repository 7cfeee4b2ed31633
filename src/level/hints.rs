//! Plain words for syntax errors, with what to write in place of the things that newcomers type.

use std::ops::Range;

use ron2::ErrorKind;

use super::problem::{Problem, excerpt};
use super::shape;
use super::tokens::tokens;
use crate::words::nearest;

pub(super) fn explain(text: &str, error: &ron2::Error) -> Problem {
    let at = text.floor_char_boundary(error.span().start_offset);
    let tokens: Vec<_> = tokens(text).collect();
    let failed = tokens.partition_point(|token| token.end <= at);
    // The parser may only notice a slip of the pen a few tokens after it, or blame the token before.
    let suspects = failed.saturating_sub(4)..tokens.len().min(failed + 3);
    let habit = suspects.into_iter().find_map(|index| known_habit(text, &tokens, index));
    let bracket = || unbalanced_bracket(text, &tokens, failed);
    habit.or_else(bracket).unwrap_or_else(|| {
        let here = tokens.get(failed).cloned().unwrap_or(at..at);
        let before = tokens.get(failed.wrapping_sub(1)).cloned().unwrap_or(0..0);
        let (found, previous) = (excerpt(&text[here.clone()]), excerpt(&text[before.clone()]));
        let begins_value = found.starts_with(|first: char| first.is_alphanumeric() || "\"'([{-".contains(first));
        match error.kind() {
            ErrorKind::Expected { expected, .. } if expected == "comma" && begins_value => {
                Problem::new(before.end..before.end, format!("a comma is missing before `{found}`"))
                    .help(format!("write a comma after `{previous}`"))
            }
            ErrorKind::Expected { expected, .. } if expected.starts_with("`:`") => {
                Problem::new(here, format!("a colon is missing after `{previous}`")).help("write `name: value`")
            }
            ErrorKind::TrailingCharacters if found == ":" => {
                Problem::new(before, "the level has no brackets around it")
                    .help("begin the file with `(` and end it with `)`")
            }
            ErrorKind::TrailingCharacters => Problem::new(here, format!("`{found}` stands after the end of the level"))
                .help("remove it, or look for a `)` that closes the level too early"),
            ErrorKind::UnexpectedChar(_) => Problem::new(here, format!("`{found}` cannot stand here")),
            other => Problem::new(here, other.to_string()),
        }
    })
}

/// A habit from another language that begins at this token.
fn known_habit(text: &str, tokens: &[Range<usize>], index: usize) -> Option<Problem> {
    let word = |offset: usize| tokens.get(index + offset).map_or("", |token| &text[token.clone()]);
    let through = |offset: usize| tokens[index].start..tokens[index + offset].end;
    let number = |offset: usize| word(offset).parse::<f64>().ok().filter(|value| value.is_finite());
    let (span, rest) = (through(0), &text[tokens[index].start..]);
    let run = |part: fn(char) -> bool| &rest[..rest.find(|symbol| !part(symbol)).unwrap_or(rest.len())];
    let first = rest.chars().next()?;

    if first == '#' && !rest.starts_with("#![") {
        return Some(Problem::new(span, "`#` does not begin a comment in RON").help("write `//` before a comment"));
    }
    if let (Some(top), "/", Some(bottom)) = (number(0), word(1), number(2)) {
        return Some(Problem::new(through(2), "RON has no fractions").help(format!("write {}", top / bottom)));
    }
    if let (Some(share), "%") = (number(0), word(1)) {
        return Some(Problem::new(through(1), "RON has no percentages").help(format!("write {}", share / 100.0)));
    }
    if number(0).is_some() && word(1) == "," && number(2).is_some() {
        let written = run(|symbol| symbol.is_ascii_digit() || ",-.".contains(symbol)).trim_end_matches(',');
        let thousands = word(2).len() == 3 && number(0) != Some(0.0);
        let meant = written.replace(',', if thousands { "" } else { "." });
        return written.contains(',').then(|| {
            Problem::new(span.start..span.start + written.len(), "a number cannot have a comma in it")
                .help(format!("write {}", excerpt(&meant)))
        });
    }
    let hyphened = run(|symbol| symbol.is_alphanumeric() || "-_".contains(symbol));
    if first.is_alphabetic() && hyphened.contains('-') {
        let help =
            nearest(hyphened, shape::words()).map_or("put text in double quotes".into(), |w| format!("write {w}"));
        return Some(Problem::new(span.start..span.start + hyphened.len(), "a name cannot have a hyphen").help(help));
    }
    let runs_on = text[span.end..].starts_with(|next: char| !next.is_whitespace() && !",:)]}/".contains(next));
    if first == '"' && (word(0).len() == 1 || !word(0).ends_with('"') || (word(0).contains('\n') && runs_on)) {
        return Some(Problem::new(span, "this text has no closing quote").help("end it with `\"`"));
    }
    if first == '\'' && !(word(0).len() > 2 && word(0).ends_with('\'')) {
        let problem = Problem::new(span, "single quotes hold exactly one character");
        return Some(problem.help("write text in double quotes, as in \"S..G\", and a tile as in 'G'"));
    }
    let (message, help) = match first {
        '.' if word(1).starts_with(|next: char| next == '.' || next.is_alphabetic()) => {
            ("this row has no quotes", "write each row in double quotes, as in \"S..G\"")
        }
        '=' => ("`=` does not give a field its value", "write `:`"),
        ';' => ("`;` does not part fields", "write `,`"),
        '“' | '”' | '„' => ("these are curly quotes", "write straight ones: \""),
        '‘' | '’' => ("these are curly quotes", "write straight ones: '"),
        '−' | '–' | '—' => ("this dash is not a minus sign", "write `-`"),
        _ if first.is_whitespace() => ("this is not an ordinary space", "delete it and type a space"),
        _ => return None,
    };
    Some(Problem::new(span, message).help(help))
}

/// The bracket to blame, if the token that failed closes the wrong one or the file ends with one open.
fn unbalanced_bracket(text: &str, tokens: &[Range<usize>], failed: usize) -> Option<Problem> {
    let closer = |opener: &str| [("(", ")"), ("[", "]"), ("{", "}")].iter().find(|p| p.0 == opener).map(|p| p.1);
    let closes = |token: &Range<usize>| [")", "]", "}"].contains(&&text[token.clone()]);
    let mut open = Vec::new();
    for token in &tokens[..failed] {
        if let Some(wanted) = closer(&text[token.clone()]) {
            open.push((token.clone(), wanted));
        } else if closes(token) {
            open.pop();
        }
    }
    let (opener, wanted) = open.pop()?;
    let is_wrong = |token: &Range<usize>| match &text[token.clone()] {
        ":" => wanted == "]",
        found => closes(token) && found != wanted,
    };
    tokens.get(failed).is_none_or(is_wrong).then(|| {
        Problem::new(opener.clone(), format!("this `{}` is never closed", &text[opener]))
            .help(format!("write `{wanted}` after its last entry"))
    })
}
