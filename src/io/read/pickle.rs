//! Reads a Python pickle as data. Where Python would call a function, this only notes the call, so nothing is run.
//!
//! The crates for this drop the arguments of calls, which is where NumPy keeps its numbers.

use std::collections::HashMap;

use super::Reading;
use super::npy::{Array, NumberType};

const MOST_VALUES: usize = 1 << 22;
const DAMAGED: &str = "its pickled data are damaged or cut short; write or copy it again";

/// The index of a value in its pickle. Values can hold each other, even in a circle.
pub(super) type Id = usize;

enum Value<'a> {
    /// Also a switch, as 0 or 1.
    Number(f64),
    /// Also text, as UTF-8.
    Bytes(&'a [u8]),
    /// Text of the oldest protocol, in which a backslash begins an escape.
    EscapedText(&'a [u8]),
    /// A list, a tuple or a set, or a dictionary's keys and values in turn.
    Items(Vec<Id>),
    Call {
        arguments: Id,
        state: Option<Id>,
    },
    /// `None`, a function's name, or anything else of no use here.
    Other,
}

pub(super) struct Pickle<'a> {
    values: Vec<Value<'a>>,
    pub root: Id,
}

/// Pickle's stack machine.
#[derive(Default)]
struct Machine<'a> {
    rest: &'a [u8],
    values: Vec<Value<'a>>,
    stack: Vec<Id>,
    /// Heights of the stack.
    marks: Vec<usize>,
    memo: HashMap<u64, Id>,
}

impl<'a> Machine<'a> {
    fn take(&mut self, count: u64) -> Option<&'a [u8]> {
        self.rest.split_off(..usize::try_from(count).ok()?)
    }

    /// An unsigned number of so many bytes, the lowest first.
    fn whole(&mut self, bytes: u64) -> Option<u64> {
        Some(self.take(bytes)?.iter().rfold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    /// Bytes whose count comes first, in so many bytes.
    fn counted(&mut self, bytes: u64) -> Option<&'a [u8]> {
        let count = self.whole(bytes)?;
        self.take(count)
    }

    fn line(&mut self) -> Option<&'a [u8]> {
        let line = self.take(memchr::memchr(b'\n', self.rest)? as u64 + 1)?;
        line.strip_suffix(b"\n")
    }

    fn written_number(&mut self) -> Option<f64> {
        str::from_utf8(self.line()?).ok()?.trim_end_matches('L').parse().ok()
    }

    fn pop(&mut self, count: usize) -> Option<Vec<Id>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn pop_to_mark(&mut self) -> Option<Vec<Id>> {
        let count = self.stack.len().checked_sub(self.marks.pop()?)?;
        self.pop(count)
    }

    fn top(&mut self) -> Option<&mut Value<'a>> {
        self.values.get_mut(*self.stack.last()?)
    }

    fn append(&mut self, more: Vec<Id>) -> Option<()> {
        if let Value::Items(items) = self.top()? {
            items.extend(more);
        }
        Some(())
    }

    /// The value that an instruction makes, if it is one that makes a value. Python's pickletools lists them all.
    fn make(&mut self, code: u8) -> Option<Value<'a>> {
        Some(match code {
            b'N' => Value::Other,
            0x88 | 0x89 => Value::Number(f64::from(code == 0x88)),
            b'K' => Value::Number(self.whole(1)? as f64),
            b'M' => Value::Number(self.whole(2)? as f64),
            b'J' => Value::Number((self.whole(4)? as i32).into()),
            b'G' => Value::Number(f64::from_be_bytes(self.take(8)?.try_into().ok()?)),
            b'I' | b'L' | b'F' => Value::Number(self.written_number()?),
            0x8a => self.counted(1).map(|_| Value::Other)?,
            0x8b => self.counted(4).map(|_| Value::Other)?,
            b'C' | b'U' | 0x8c => Value::Bytes(self.counted(1)?),
            b'B' | b'T' | b'X' => Value::Bytes(self.counted(4)?),
            0x8d | 0x8e | 0x96 => Value::Bytes(self.counted(8)?),
            b'V' => Value::EscapedText(self.line()?),
            b'S' => Value::Bytes(self.line()?.get(1..)?.split_last()?.1),
            b')' | b']' | b'}' | 0x8f => Value::Items(Vec::new()),
            b't' | b'l' | b'd' | 0x91 => Value::Items(self.pop_to_mark()?),
            0x85..=0x87 => Value::Items(self.pop(usize::from(code - 0x84))?),
            b'c' => self.line().and(self.line()).map(|_| Value::Other)?,
            0x93 => self.pop(2).map(|_| Value::Other)?,
            b'R' | 0x81 => Value::Call { arguments: self.pop(2)?[1], state: None },
            0x92 => Value::Call { arguments: self.pop(3)?[1], state: None },
            _ => return None,
        })
    }

    fn follow(&mut self, code: u8) -> Option<()> {
        match code {
            // The protocol's number, and the length of a frame.
            0x80 => _ = self.take(1)?,
            0x95 => _ = self.take(8)?,
            b'(' => self.marks.push(self.stack.len()),
            b'0' => _ = self.stack.pop()?,
            b'1' => _ = self.pop_to_mark()?,
            b'a' => self.pop(1).and_then(|more| self.append(more))?,
            b's' => self.pop(2).and_then(|more| self.append(more))?,
            b'e' | b'u' | 0x90 => self.pop_to_mark().and_then(|more| self.append(more))?,
            b'b' => {
                let given = self.stack.pop()?;
                if let Value::Call { state, .. } = self.top()? {
                    *state = Some(given);
                }
            }
            b'p' | b'q' | b'r' | 0x94 => {
                let key = self.memo_key(code)?;
                self.memo.insert(key, *self.stack.last()?);
            }
            b'g' | b'h' | b'j' => {
                let key = self.memo_key(code)?;
                self.stack.push(*self.memo.get(&key)?);
            }
            _ => {
                let value = self.make(code)?;
                self.stack.push(self.values.len());
                self.values.push(value);
            }
        }
        Some(())
    }

    fn memo_key(&mut self, code: u8) -> Option<u64> {
        match code {
            b'p' | b'g' => Some(self.written_number()? as u64),
            b'q' | b'h' => self.whole(1),
            b'r' | b'j' => self.whole(4),
            _ => Some(self.memo.len() as u64),
        }
    }
}

impl<'a> Pickle<'a> {
    pub fn parse(bytes: &'a [u8]) -> Reading<Self> {
        let mut machine = Machine { rest: bytes, ..Machine::default() };
        for _ in 0..MOST_VALUES {
            match machine.take(1).ok_or(DAMAGED)?[0] {
                b'.' => return Ok(Self { root: machine.stack.pop().ok_or(DAMAGED)?, values: machine.values }),
                code => machine.follow(code).ok_or(DAMAGED)?,
            }
        }
        Err("its pickle has millions of parts; save just the array of positions, with numpy.save".into())
    }

    /// Empty for a value that has none.
    pub fn items(&self, id: Id) -> &[Id] {
        if let Value::Items(items) = &self.values[id] { items } else { &[] }
    }

    /// The value for a key of a dictionary.
    pub fn get(&self, dictionary: Id, key: &str) -> Option<Id> {
        let is_key = |id: Id| matches!(self.values[id], Value::Bytes(bytes) if bytes == key.as_bytes());
        self.items(dictionary).chunks_exact(2).find(|pair| is_key(pair[0])).map(|pair| pair[1])
    }

    pub fn text(&self, id: Id) -> Option<String> {
        match self.values[id] {
            Value::Bytes(bytes) => Some(String::from_utf8_lossy(bytes).into()),
            Value::EscapedText(bytes) => Some(unescaped(bytes)),
            _ => None,
        }
    }

    /// Bytes, which the second protocol writes as a call that encodes text as Latin-1.
    fn bytes(&self, id: Id) -> Option<Vec<u8>> {
        match self.values[id] {
            Value::Bytes(bytes) => Some(bytes.into()),
            Value::Call { arguments, .. } => {
                self.text(*self.items(arguments).first()?)?.chars().map(|letter| u8::try_from(letter).ok()).collect()
            }
            _ => None,
        }
    }

    /// The arguments of a call, and the items of the state that its result was then given.
    fn call(&self, id: Id) -> Option<(&[Id], &[Id])> {
        let Value::Call { arguments, state } = self.values[id] else { return None };
        Some((self.items(arguments), state.map_or(&[], |state| self.items(state))))
    }

    fn number_type(&self, dtype: Id) -> Option<NumberType> {
        let (arguments, state) = self.call(dtype)?;
        NumberType::parse(&(self.text(*state.get(1)?)? + &self.text(*arguments.first()?)?))
    }

    /// Python's own, or one of NumPy's scalars.
    pub fn number(&self, id: Id) -> Option<f64> {
        if let Value::Number(number) = self.values[id] {
            return Some(number);
        }
        let (&[dtype, bytes], _) = self.call(id)? else { return None };
        let (number, bytes) = (self.number_type(dtype)?, self.bytes(bytes)?);
        (bytes.len() == number.bytes).then(|| number.decode(&bytes))
    }

    /// The one object in a NumPy array of objects, which is how `numpy.save` stores a dictionary.
    pub fn only_object(&self, array: Id) -> Option<Id> {
        let (_, &[.., objects]) = self.call(array)? else { return None };
        self.items(objects).first().copied()
    }

    /// `None` if the value is not a NumPy array of numbers.
    pub fn array(&self, id: Id) -> Option<Array<'static>> {
        let (shape, dtype, is_fortran, bytes) = match self.call(id)? {
            (_, &[_, shape, dtype, is_fortran, bytes]) => (shape, dtype, self.number(is_fortran)? != 0.0, bytes),
            // From the fifth protocol on.
            (&[bytes, dtype, shape, order], _) => (shape, dtype, self.text(order)? == "F", bytes),
            _ => return None,
        };
        let shape = self.items(shape).iter().map(|side| Some(self.number(*side)? as u64)).collect::<Option<_>>()?;
        let (number, bytes) = (self.number_type(dtype)?, self.bytes(bytes)?);
        let size = bytes.len() as u64;
        Array::new(shape, number, is_fortran, std::io::Cursor::new(bytes), size).ok()
    }
}

/// Latin-1, with `\uXXXX` and `\UXXXXXXXX` for other letters.
fn unescaped(mut bytes: &[u8]) -> String {
    let mut text = String::new();
    while let Some((&byte, rest)) = bytes.split_first() {
        let digits = match (byte, rest.first()) {
            (b'\\', Some(b'u')) => rest.get(1..5),
            (b'\\', Some(b'U')) => rest.get(1..9),
            _ => None,
        };
        let code = digits.and_then(|digits| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
        text.push(code.and_then(char::from_u32).unwrap_or(byte.into()));
        bytes = &rest[digits.filter(|_| code.is_some()).map_or(0, |digits| 1 + digits.len())..];
    }
    text
}
