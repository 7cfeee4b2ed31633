//! Numbers and users' text, as people should read them.

/// A number to four significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    significant(value, 4)
}

/// A number to so many significant digits. Whole digits are never rounded away below a million.
pub fn significant(value: f64, digits: usize) -> String {
    if value.is_nan() {
        return "undefined".into();
    }
    if value.is_infinite() {
        return if value > 0.0 { "+∞" } else { "-∞" }.into();
    }
    if value == 0.0 {
        return "0".into();
    }
    let trimmed = |text: &str| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text.to_owned(),
    };
    let exponent = value.abs().log10().floor() as i32;
    if (-4..6).contains(&exponent) {
        return trimmed(&format!("{value:.*}", (digits as i32 - 1 - exponent).max(0) as usize));
    }
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    format!("{}e{exponent}", trimmed(mantissa))
}

/// The most exact form of a value that `fits`, with two decimals at most.
/// A value that is not zero never reads as zero, even if it then does not fit.
pub fn label(value: f64, fits: impl Fn(&str) -> bool) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "?".into() } else { number(value) };
    }
    let size = value.abs();
    for (decimals, least) in [(2, 0.005), (1, 0.05), (0, 0.5)] {
        if value == 0.0 || size > least {
            // Adding zero turns -0 into 0.
            let fixed = format!("{:.decimals$}", value + 0.0);
            if fits(&fixed) || (decimals == 0 && size < 1000.0) {
                return fixed;
            }
            if let Some(bare) = (size < 0.95).then(|| fixed.replacen("0.", ".", 1)).filter(|bare| fits(bare)) {
                return bare;
            }
        }
    }
    Some(format!("{value:.1e}")).filter(|form| size > 1.0 && fits(form)).unwrap_or_else(|| format!("{value:.0e}"))
}

/// A whole number with commas between the thousands.
pub fn count(value: u64) -> String {
    indicatif::HumanCount(value).to_string()
}

/// A count and its noun: `1 step`, `2 steps`.
pub fn counted(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { "s" })
}

/// Some phrases as one: `a`, `a and b`, `a, b and c`.
pub fn listed(phrases: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(phrases).as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        phrases => phrases.concat(),
    }
}

/// A phrase, for the beginning of a sentence.
pub fn capitalised(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A large amount in few characters: `15`, `2,400`, `31.5 million`.
pub fn amount(value: f64) -> String {
    match value {
        1e9.. => format!("{} billion", significant(value / 1e9, 3)),
        1e6.. => format!("{} million", significant(value / 1e6, 3)),
        _ => count(value.round() as u64),
    }
}

/// A share from 0 to 1 as a percentage.
pub fn percent(share: f64) -> String {
    format!("{}%", significant(share * 100.0, 3))
}

/// Users' text on one line, with no control character left for a terminal or a title bar to obey.
pub fn printable(text: &str) -> String {
    let shown = |symbol: char| match symbol {
        '\n' | '\r' | '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if symbol.is_control() => char::REPLACEMENT_CHARACTER,
        _ => symbol,
    };
    text.chars().map(shown).collect()
}

/// One argument, quoted for this platform's shells, or `None` if no form of it is safe to paste.
pub fn shell_word(text: &str) -> Option<String> {
    let quote = if cfg!(windows) { windows_word } else { posix_word };
    quote(text).filter(|_| printable(text) == text)
}

/// A file's name in a command to paste, or `FILE` if no form of it is safe.
pub fn shell_path(path: &std::path::Path) -> String {
    // A name that begins with a hyphen would be taken for a flag.
    let word = |name: &str| shell_word(&format!("{}{name}", if name.starts_with('-') { "./" } else { "" }));
    path.to_str().and_then(word).unwrap_or("FILE".into())
}

fn is_made_of(text: &str, marks: &str) -> bool {
    !text.is_empty() && text.chars().all(|symbol| symbol.is_alphanumeric() || marks.contains(symbol))
}

fn posix_word(text: &str) -> Option<String> {
    if is_made_of(text, "_-./,") { Some(text.into()) } else { shlex::try_quote(text).ok().map(String::from) }
}

/// The form that cmd and PowerShell both take. Double quotes are all that they have in common.
fn windows_word(text: &str) -> Option<String> {
    // PowerShell splits a word that begins with a hyphen at a point or a colon.
    if is_made_of(text, if text.starts_with('-') { "_-" } else { "_-./\\:" }) {
        return Some(text.into());
    }
    // One or the other acts on these between quotes. PowerShell drops an empty word, and a last \ escapes the quote.
    let is_safe = !text.contains(['"', '“', '”', '„', '%', '!', '$', '`']) && !text.is_empty() && !text.ends_with('\\');
    is_safe.then(|| format!("\"{text}\""))
}

/// The choice that a mistyped word most likely means. Case, hyphens and underscores count for nothing.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.chars().take(64).filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    let word = plain(word);
    let likeness = |choice: &str| {
        let choice = plain(choice);
        let shortened = word.len() >= 3 && (choice.starts_with(&word) || word.starts_with(&choice));
        strsim::normalized_damerau_levenshtein(&word, &choice).max(if shortened { 0.6 } else { 0.0 })
    };
    let scored = choices.into_iter().map(|choice| (likeness(choice), choice));
    scored.filter(|&(score, _)| score >= 0.55).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, choice)| choice)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(value: f64, room: usize) -> String {
        super::label(value, |text| text.len() <= room)
    }

    #[test]
    fn numbers_keep_four_significant_digits() {
        let shown = [59.049, -0.009, 100.0, 1234567.0, 8.1e-5, 0.0, 99.999].map(number);
        assert_eq!(shown, ["59.05", "-0.009", "100", "1.235e6", "8.1e-5", "0", "100"]);
    }

    #[test]
    fn labels_have_two_decimals_and_shorten_to_fit() {
        assert_eq!([7, 6, 5, 4].map(|room| label(-59.049, room)), ["-59.05", "-59.05", "-59.0", "-59"]);
        assert_eq!([label(0.0, 6), label(-0.0, 6), label(0.54, 3), label(3e9, 5)], ["0.00", "0.00", ".54", "3.0e9"]);
    }

    #[test]
    fn a_label_of_a_small_value_never_reads_zero() {
        assert_eq!([label(8.1e-5, 6), label(-0.004, 6), label(0.004, 2)], ["8e-5", "-4e-3", "4e-3"]);
    }

    #[test]
    fn a_posix_shell_reads_a_word_back() {
        let words = ["0.1,0.5", "my level.ron", "*=#,F=."].map(|word| posix_word(word).unwrap());
        assert_eq!(words, ["0.1,0.5", "'my level.ron'", "'*=#,F=.'"]);
        for word in ["", "it's", "$HOME `x` \"y\" \\", "~", "a;b", "é !"] {
            assert_eq!(shlex::split(&posix_word(word).unwrap()).unwrap(), [word]);
        }
        assert_eq!([shell_word("a\nb"), shell_word("\u{1b}")], [None, None]);
    }

    #[test]
    fn windows_shells_get_double_quotes_or_nothing() {
        for word in [r"C:\levels\a.ron", "--alpha", "0.5", "-1"] {
            assert_eq!(windows_word(word).unwrap(), word);
        }
        for word in ["0.1,0.5", "my level.ron", "a&b", "it's", "-0.5", "*=#", "@a"] {
            assert_eq!(windows_word(word).unwrap(), format!("\"{word}\""));
        }
        for word in ["%PATH%", "$a", "a\"b", "a`b", "a“b", "my folder\\", ""] {
            assert_eq!(windows_word(word), None);
        }
    }

    #[test]
    fn control_characters_do_not_reach_a_terminal() {
        assert_eq!(printable("a\u{1b}[31m\nb"), "a\u{fffd}[31m b");
    }
}
