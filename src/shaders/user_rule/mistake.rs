//! Says what is wrong with a rule's code, and where.

use std::error::Error;

use crate::shaders::syntax::{Token, line_of};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mistake {
    pub message: String,
    /// The line and the column, both from 1.
    pub place: Option<(usize, usize)>,
}

impl std::fmt::Display for Mistake {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.place {
            Some((line, column)) => write!(out, "line {line}, column {column}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

/// A mistake whose place is known only in bytes.
pub(super) struct Fault {
    pub message: String,
    pub start: Option<usize>,
}

impl Fault {
    pub fn at(token: &Token<'_>, message: impl Into<String>) -> Self {
        Self { message: message.into(), start: Some(token.start) }
    }

    pub fn anywhere(message: impl Into<String>) -> Self {
        Self { message: message.into(), start: None }
    }

    /// Adds a cure to naga's words, for the mistakes that are particular to rules.
    pub fn from_parser(words: &str, start: Option<usize>, tokens: &[Token<'_>]) -> Self {
        let index = tokens.iter().position(|token| Some(token.start) == start);
        let message = match index.and_then(|index| tokens.get(index.checked_sub(2)?..=index)) {
            Some([owner, dot, name]) if (owner.text, dot.text) == ("settings", ".") => {
                format!("the rule has no setting `{0}`; give it one, as in `settings = {{ {0} = 1 }}`", name.text)
            }
            _ if words == "Divide operation overflowed" => "this divides by zero, or gives too large a number".into(),
            _ if words.contains("infinite") || words.contains("NaN") => {
                format!("this is not a finite number, as when one divides by zero ({words})")
            }
            _ if words.starts_with("redefinition") => format!("{words}, which the rule is given or has already"),
            _ => words.into(),
        };
        Self { message, start }
    }

    /// naga's last cause is the one that a user can act on.
    pub fn from_validator(error: &dyn Error, start: Option<usize>) -> Self {
        let last = std::iter::successors(Some(error), |cause| (*cause).source()).last().unwrap_or(error);
        let message = match last.to_string() {
            words if words.starts_with("The `return` expression") => {
                "this function must return the type that it declares, on every path".into()
            }
            words if words.starts_with("The pointer") => "a rule cannot change what it is given".into(),
            words => words,
        };
        Self { message, start }
    }

    pub fn in_code(self, code: &str) -> Mistake {
        let place = |start: usize| {
            let before = code.get(..start)?;
            Some((line_of(code, start), 1 + before.chars().rev().take_while(|letter| *letter != '\n').count()))
        };
        Mistake { message: self.message, place: self.start.and_then(place) }
    }
}
