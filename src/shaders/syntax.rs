//! Reads the outline of a shader file: its imports and its top-level declarations. naga does the full parsing, once the
//! files are linked. build.rs uses this file too, so it needs nothing from the crate.

use std::ops::Range;

/// A word, a number, or one character of punctuation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    /// In bytes from the start of the file.
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// One item of an `import` statement.
#[derive(Debug)]
pub(crate) struct Import<'a> {
    /// Such as `flock/params` for `package::flock::params`.
    pub module: String,
    pub item: Token<'a>,
    /// What the importing file calls it.
    pub local_name: &'a str,
}

/// A function, a struct, a constant, an alias or a variable.
#[derive(Debug)]
pub(crate) struct Declaration<'a> {
    /// The flag in its `@if(FLAG)` or `@if(!FLAG)`, and the value that the flag must have.
    pub condition: Option<(&'a str, bool)>,
    /// `fn`, `struct`, `const`, `override`, `alias` or `var`.
    pub keyword: &'a str,
    pub name: &'a str,
    /// All of its tokens but the `@if`.
    pub tokens: Vec<Token<'a>>,
    /// Where in `tokens` its name is.
    name_index: usize,
}

/// A member of a struct, or a parameter of a function.
#[derive(Debug)]
pub(crate) struct Field<'a> {
    pub name: Token<'a>,
    /// Written with no spaces.
    pub type_name: String,
    /// From its `@size` attribute.
    pub size: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Outline<'a> {
    pub imports: Vec<Import<'a>>,
    pub declarations: Vec<Declaration<'a>>,
}

/// What is wrong, and where in the file, in bytes.
pub(crate) type SyntaxError = (&'static str, usize);

/// An item's name once all files are linked into one.
pub(crate) fn linked_name(module: &str, item: &str) -> String {
    format!("{item}__{}", module.replace('/', "_"))
}

/// The line that a byte is on, from 1.
pub(crate) fn line_of(source: &str, byte: usize) -> usize {
    source[..byte].matches('\n').count() + 1
}

/// Of the comment that some text starts with, which may have others nested in it. `None` if it has no end.
fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut length) = (0, 0);
    while length == 0 || depth > 0 {
        (depth, length) = match text.as_bytes().get(length..length + 2)? {
            b"/*" => (depth + 1, length + 2),
            b"*/" => (depth - 1, length + 2),
            _ => (depth, length + 1),
        };
    }
    Some(length)
}

pub(crate) fn tokenize(source: &str) -> Vec<Token<'_>> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find('\n')
        } else if rest.starts_with("/*") {
            block_comment_length(rest)
        } else if first.is_ascii_digit() {
            rest.find(|letter| !is_in_word(letter) && letter != '.')
        } else if is_in_word(first) {
            rest.find(|letter| !is_in_word(letter))
        } else {
            Some(first.len_utf8())
        };
        let (text, after) = rest.split_at(length.unwrap_or(rest.len()));
        if !text.starts_with("//") && !text.starts_with("/*") {
            tokens.push(Token { text, start: source.len() - rest.len() });
        }
        rest = after.trim_start();
    }
    tokens
}

fn joined(tokens: &[Token<'_>]) -> String {
    tokens.iter().map(|token| token.text).collect()
}

fn position(tokens: &[Token<'_>], text: &str) -> Option<usize> {
    tokens.iter().position(|token| token.text == text)
}

impl<'a> Outline<'a> {
    pub fn parse(source: &'a str) -> Result<Self, SyntaxError> {
        let mut outline = Self::default();
        let tokens = tokenize(source);
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            let is_import = first.text == "import";
            let length = if is_import { position(rest, ";").map(|end| end + 1) } else { declaration_length(rest) };
            let (statement, after) = rest.split_at(length.ok_or(("this lacks its `;` or its `}`", first.start))?);
            if is_import {
                let expected = ("expected `import package::folder::file::{item, other as name};`", first.start);
                outline.imports.extend(parse_import(statement).ok_or(expected)?);
            } else if first.text != ";" {
                let expected = ("expected a function, a struct, a constant, an alias or a variable", first.start);
                outline.declarations.push(Declaration::parse(statement).ok_or(expected)?);
            }
            rest = after;
        }
        Ok(outline)
    }

    pub fn find(&self, name: &str) -> Option<&Declaration<'a>> {
        self.declarations.iter().find(|declaration| declaration.name == name)
    }
}

/// Up to the first `;` outside braces, or to the brace that closes the first.
fn declaration_length(tokens: &[Token<'_>]) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 && matches!(token.text, ";" | "}") {
            return Some(index + 1);
        }
    }
    None
}

fn parse_import<'a>(statement: &[Token<'a>]) -> Option<Vec<Import<'a>>> {
    let path_end = statement.iter().rposition(|token| token.text == ":")?;
    let path = joined(statement.get(1..path_end - 1)?);
    let module = path.strip_prefix("package::").unwrap_or(&path).replace("::", "/");
    let mut imports = Vec::new();
    for words in statement[path_end + 1..].split(|token| matches!(token.text, "{" | "," | "}" | ";")) {
        match *words {
            [] => {}
            [item] => imports.push(Import { module: module.clone(), item, local_name: item.text }),
            [item, Token { text: "as", .. }, name] => {
                imports.push(Import { module: module.clone(), item, local_name: name.text });
            }
            _ => return None,
        }
    }
    Some(imports)
}

impl<'a> Declaration<'a> {
    fn parse(mut tokens: &[Token<'a>]) -> Option<Self> {
        let mut condition = None;
        if joined(tokens.get(..2)?) == "@if" {
            let end = position(tokens, ")")?;
            condition = Some((tokens[end - 1].text, tokens[end - 2].text != "!"));
            tokens = &tokens[end + 1..];
        }
        let is_keyword =
            |token: &Token<'_>| ["fn", "struct", "const", "override", "alias", "var"].contains(&token.text);
        let keyword_index = tokens.iter().position(is_keyword)?;
        let has_address_space = tokens.get(keyword_index + 1)?.text == "<";
        let name_index = if has_address_space { position(tokens, ">")? } else { keyword_index } + 1;
        let (keyword, name) = (tokens[keyword_index].text, tokens.get(name_index)?.text);
        Some(Self { condition, keyword, name, tokens: tokens.to_vec(), name_index })
    }

    /// Whether it is a buffer, a texture or a sampler that the CPU must bind.
    pub fn is_binding(&self) -> bool {
        let before_name = joined(&self.tokens[..self.name_index]);
        self.keyword == "var" && !before_name.contains("private") && !before_name.contains("workgroup")
    }

    /// `compute`, `vertex` or `fragment`, for an entry point.
    pub fn stage(&self) -> Option<&'a str> {
        let attributes = &self.tokens[..self.name_index];
        attributes.iter().map(|token| token.text).find(|word| ["compute", "vertex", "fragment"].contains(word))
    }

    /// Of a variable or a constant: its type and its value, written with no spaces. Either may be empty.
    pub fn type_and_value(&self) -> (String, String) {
        let text = joined(&self.tokens[self.name_index + 1..self.tokens.len() - 1]);
        let (type_name, value) = text.split_once('=').unwrap_or((&text, ""));
        (type_name.trim_start_matches(':').into(), value.into())
    }

    /// A struct's members, or a function's parameters.
    pub fn fields(&self) -> Vec<Field<'a>> {
        let list = self.tokens.get(self.name_index + 2..).unwrap_or_default();
        let (mut fields, mut start, mut depth) = (Vec::new(), 0, 0);
        for (index, token) in list.iter().enumerate() {
            match token.text {
                "(" | "<" => depth += 1,
                ")" | ">" | "}" => depth -= 1,
                _ => {}
            }
            if depth < 0 || depth == 0 && token.text == "," {
                fields.extend(Field::parse(&list[start..index]));
                start = index + 1;
            }
            if depth < 0 {
                break;
            }
        }
        fields
    }
}

impl<'a> Field<'a> {
    fn parse(tokens: &[Token<'a>]) -> Option<Self> {
        let colon = position(tokens, ":")?;
        let size = tokens.windows(4).find(|words| joined(&words[..3]) == "@size(");
        let size = size.and_then(|words| words[3].text.parse().ok());
        Some(Self { name: tokens[colon.checked_sub(1)?], type_name: joined(&tokens[colon + 1..]), size })
    }
}
