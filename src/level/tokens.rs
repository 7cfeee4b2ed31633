//! The places of a level file's tokens.

use std::ops::Range;

/// The places of a text's tokens, without its comments.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    ron2::__internal::Lexer::new(text).map(|token| range(&token.span)).filter(|span| !span.is_empty())
}

pub(crate) fn range(span: &ron2::Span) -> Range<usize> {
    span.start_offset..span.end_offset
}
