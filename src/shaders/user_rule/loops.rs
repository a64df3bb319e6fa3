//! Makes every loop of a rule count its turns, and end when there are none left.

use crate::shaders::syntax::{Outline, Token};

pub(super) fn starts_loop(token: &Token<'_>) -> bool {
    matches!(token.text, "for" | "while" | "loop")
}

/// A rule's code, with the counting put in.
pub(super) struct Counted {
    pub text: String,
    /// Each piece that was put in, with the byte of the user's code that it is before. They are in order.
    insertions: Vec<(usize, String)>,
}

impl Counted {
    pub fn new(code: &str, outline: &Outline<'_>) -> Self {
        let mut insertions = Vec::new();
        for tokens in outline.declarations.iter().map(|declaration| &declaration.tokens) {
            // No expression has a brace, so the next one opens the body.
            let brace_after = |index: usize| (index..tokens.len()).find(|index| tokens[*index].text == "{");
            let mut ends_in_loop = false;
            for index in (0..tokens.len()).filter(|index| starts_loop(&tokens[*index])) {
                let Some(body) = brace_after(index) else { continue };
                insertions.push((tokens[body].span().end, " if stormo_is_out_of_turns() { break; } ".to_owned()));
                ends_in_loop |= tokens[index].text == "loop" && is_left_only_by_return(&tokens[body..tokens.len() - 1]);
            }
            // Such a loop can now be left at its end too.
            let signature = &code[tokens[0].start..tokens[brace_after(0).unwrap_or(0)].start];
            if let Some((_, result)) = signature.split_once("->").filter(|_| ends_in_loop) {
                let result: String = result.split_whitespace().collect();
                insertions.push((tokens[tokens.len() - 1].start, format!(" return {result}(); ")));
            }
        }
        // From the end, so that each insertion leaves the earlier places where they were.
        let mut text = code.to_owned();
        insertions.iter().rev().for_each(|(place, words)| text.insert_str(*place, words));
        Self { text, insertions }
    }

    /// The byte of the user's code that a byte of the text is at or before.
    pub fn place_in_code(&self, mut byte: usize) -> usize {
        for (place, words) in &self.insertions {
            if byte > *place {
                byte = byte.saturating_sub(words.len()).max(*place);
            }
        }
        byte
    }
}

/// Whether these words are one block, with no `break` in it.
fn is_left_only_by_return(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        depth == 0
    });
    end.is_some_and(|end| end + 1 == tokens.len()) && tokens.iter().all(|token| token.text != "break")
}
