//! Refuses, by its words alone, code that reaches beyond the contract or that could exhaust a compiler.

use super::mistake::Fault;
use crate::shaders::syntax::{Declaration, Outline, Token};

/// naga recurses through each operator of an expression, and through each `else`.
const MOST_TOKENS_IN_STATEMENT: usize = 300;
const MOST_ELSES: usize = 64;
/// naga builds each item of an array that is a constant.
const LONGEST_ARRAY: u32 = 64;

const NO_BINDINGS: &str = "a rule declares no bindings, entry points or attributes; it is given all that it can reach";

pub(super) fn screen<'a>(code: &'a str, tokens: &[Token<'a>]) -> Result<Outline<'a>, Fault> {
    tokens.iter().try_for_each(screen_word)?;
    let mut statements = tokens.split(|token| matches!(token.text, ";" | "{" | "}"));
    if let Some(long) = statements.find(|statement| statement.len() > MOST_TOKENS_IN_STATEMENT) {
        let why = format!("this has over {MOST_TOKENS_IN_STATEMENT} words and signs; split it with `let`");
        return Err(Fault::at(&long[0], why));
    }
    if let Some(extra) = tokens.iter().filter(|token| token.text == "else").nth(MOST_ELSES) {
        return Err(Fault::at(extra, format!("a rule may have {MOST_ELSES} `else`s; use `switch`")));
    }
    let outline =
        Outline::parse(code).map_err(|(message, start)| Fault { message: message.into(), start: Some(start) })?;
    if let Some(import) = outline.imports.first() {
        return Err(Fault::at(&import.item, "a rule imports nothing; it is given all that it can reach"));
    }
    let is_struct = |token: &Token<'_>| {
        matches!(token.text, "Boid" | "Neighbor" | "Clock" | "NearestSurface")
            || outline.find(token.text).is_some_and(|declared| declared.keyword == "struct")
    };
    outline.declarations.iter().try_for_each(|declaration| screen_declaration(declaration, is_struct))?;
    for (index, token) in tokens.iter().enumerate() {
        let rest = &tokens[index + 1..];
        if token.text == "array" && !is_plain_array(rest, is_struct) {
            let why = format!("write it as `array<f32, 8>`, with numbers or vectors, and at most {LONGEST_ARRAY}");
            return Err(Fault::at(token, why));
        } else if token.text == "ptr" && rest.get(1).is_some_and(|space| space.text != "function") {
            return Err(Fault::at(token, "a rule can point only to its functions' own variables, by `ptr<function`"));
        }
    }
    Ok(outline)
}

fn screen_word(token: &Token<'_>) -> Result<(), Fault> {
    let why = match token.text {
        "@" => NO_BINDINGS,
        "workgroupBarrier" | "storageBarrier" | "textureBarrier" | "subgroupBarrier" => {
            "a rule cannot wait for other boids, since all move at once"
        }
        word if word.contains("__") || word.starts_with("stormo_") => {
            "names with `__` in them, or `stormo_` at their start, are Stormo's own; choose another"
        }
        _ => return Ok(()),
    };
    Err(Fault::at(token, why))
}

fn screen_declaration(declaration: &Declaration<'_>, is_struct: impl Fn(&Token<'_>) -> bool) -> Result<(), Fault> {
    let first = &declaration.tokens[0];
    match declaration.keyword {
        "var" if declaration.is_binding() => Err(Fault::at(first, NO_BINDINGS)),
        "var" => Err(Fault::at(first, "a rule has no variables outside its functions; keep state with `remember`")),
        "override" => Err(Fault::at(first, "a rule has no `override`; use `const`, or a setting")),
        "alias" => Err(Fault::at(first, "a rule has no `alias`; write the type in full")),
        "struct" => match declaration.tokens.windows(2).find(|pair| pair[0].text == ":" && is_struct(&pair[1])) {
            Some(pair) => Err(Fault::at(&pair[1], "a struct cannot hold another; copy the members that it needs")),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

/// Whether the words after `array` give an item that is no struct or array, and a short length as a number.
fn is_plain_array(rest: &[Token<'_>], is_struct: impl Fn(&Token<'_>) -> bool) -> bool {
    let Some(comma) = rest.iter().position(|token| token.text == ",") else { return false };
    let ([open, item @ ..], [_, length, close, ..]) = rest.split_at(comma) else { return false };
    let length = length.text.trim_end_matches(['u', 'i']).parse::<u32>();
    (open.text, close.text) == ("<", ">")
        && !item.iter().any(|token| token.text == "array" || is_struct(token))
        && length.is_ok_and(|length| length <= LONGEST_ARRAY)
}
