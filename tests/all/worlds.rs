//! Levels with facts, more actions or a map that changes.

mod known_answers;
