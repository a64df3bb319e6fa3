//! Reads the values of options.

use std::ops::RangeInclusive;

use crate::io::COLUMNS;
use crate::message::suggest;
use crate::render::Size;
use crate::scene::MAX_COUNT;

type Parsed<T> = Result<T, String>;

pub(super) fn count(text: &str) -> Parsed<u32> {
    let text = text.trim().to_lowercase().replace('_', "");
    let number = text.strip_suffix('k').map(|thousands| format!("{thousands}e3"));
    let number = number.or_else(|| text.strip_suffix('m').map(|millions| format!("{millions}e6"))).unwrap_or(text);
    let count =
        number.parse::<f64>().ok().filter(|count| (0.0..=MAX_COUNT.into()).contains(count) && count.fract() == 0.0);
    let wanted = || format!("expected a whole number from 0 to {MAX_COUNT}, such as 5000, 250k or 2M");
    count.map(|count| count as u32).ok_or_else(wanted)
}

pub(super) fn seconds(text: &str) -> Parsed<f64> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=1e5).contains(seconds));
    seconds.ok_or_else(|| "expected seconds from 0 to 100000".into())
}

/// A number, or a ratio such as 24000/1001.
fn rate(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?)
}

pub(super) fn fps(text: &str) -> Parsed<f64> {
    let fps = rate(text).filter(|fps| (0.001..=1000.0).contains(fps));
    fps.ok_or_else(|| "expected frames a second from 0.001 to 1000, such as 30 or 24000/1001".into())
}

/// The frame rate of a recording. Its range is wider than that of `fps`, because of high-speed cameras.
pub(super) fn filmed_fps(text: &str) -> Parsed<f64> {
    let fps = rate(text).filter(|fps| (1e-6..=1e6).contains(fps));
    fps.ok_or_else(|| "expected frames a second from 0.000001 to 1000000".into())
}

pub(super) fn bits(text: &str) -> Parsed<u32> {
    text.trim().parse().ok().filter(|bits| [8, 16].contains(bits)).ok_or_else(|| "expected 8 or 16".into())
}

pub(super) fn frames(text: &str) -> Parsed<RangeInclusive<u32>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let frames = first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|(first, last)| first <= last);
    let wanted = || "expected a first and a last frame, in that order, such as 0..99".into();
    frames.map(|(first, last)| first..=last).ok_or_else(wanted)
}

pub(super) fn size(text: &str) -> Parsed<Size> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=Size::MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    let wanted = || format!("expected a width and a height from 1 to {}, such as 1920x1080", Size::MAX_SIDE);
    size.map(|(width, height)| Size { width, height }).ok_or_else(wanted)
}

pub(super) fn assignment(text: &str) -> Parsed<(String, String)> {
    let wanted = || "expected KEY=VALUE, such as species.cohesion=0.5".into();
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or_else(wanted)
}

pub(super) fn column(text: &str) -> Parsed<(String, String)> {
    let (column, name) = text.split_once('=').ok_or("expected COLUMN=NAME, such as x=pos_x")?;
    let column = column.trim().to_lowercase();
    if !COLUMNS.contains(&column.as_str()) {
        return Err(format!("no column `{column}` is read; {}", suggest(&column, COLUMNS)));
    }
    Ok((column, name.into()))
}

#[test]
fn counts_take_suffixes() {
    let good = ["0", "5000", "250k", "2M", "1.1m", "1_000"].map(|text| count(text).unwrap());
    assert_eq!(good, [0, 5000, 250_000, 2_000_000, 1_100_000, 1000]);
    assert!(["", "-1", "1.5", "nan", "inf", "k", "201M", "1,000"].iter().all(|text| count(text).is_err()));
}
