//! Reads a date, a time of day or a duration that is written as text.

use chrono::{NaiveDate, NaiveTime};

use super::logical::SECONDS_PER_DAY;

pub(super) const WANTED: &str =
    "seconds, a time such as 9:30:00.5, or a date whose day cannot be its month, such as 2024-04-07 09:30:00.5";
const DATES: [&str; 9] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y:%m:%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%B %d %Y", "%B %d, %Y"];
/// These differ in the order of day and month. A date is accepted only if all that fit it give the same day.
const AMBIGUOUS_DATES: [&str; 4] = ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"];

/// The text as seconds. A date counts from 1970, and is in UTC unless it names a zone.
pub(super) fn seconds(text: &str) -> Option<f64> {
    // As pandas writes a duration.
    if let Some((days, rest)) = text.split_once(" days").or_else(|| text.split_once(" day")) {
        let rest = rest.trim_start_matches([',', ' ', '+']);
        let within = if rest.is_empty() { 0.0 } else { clock_seconds(rest)? };
        return Some(f64::from(days.parse::<i32>().ok()?) * SECONDS_PER_DAY + within);
    }
    let Some((day, rest)) = leading_date(text) else { return clock_seconds(text) };
    let midnight = day.and_time(NaiveTime::MIN).and_utc().timestamp() as f64;
    let rest = rest.trim_start_matches(['T', 't', ',', ' ']);
    if rest.is_empty() {
        return Some(midnight);
    }
    let (time, zone) = rest.split_at(rest.find(['+', '-', 'Z', 'z', 'U', 'G']).unwrap_or(rest.len()));
    Some(midnight + time_of_day(time.trim())? - zone_seconds(zone.trim())?)
}

fn leading_date(text: &str) -> Option<(NaiveDate, &str)> {
    // A year of two digits could be the day.
    let read = |format: &&str| {
        NaiveDate::parse_and_remainder(text, format).ok().filter(|(date, _)| chrono::Datelike::year(date) >= 1000)
    };
    DATES.iter().find_map(read).or_else(|| {
        let mut readings = AMBIGUOUS_DATES.iter().filter_map(read);
        readings.next().filter(|first| readings.all(|other| other == *first))
    })
}

/// The time that follows a date. There, two numbers such as `14:30` are the hour and the minute.
fn time_of_day(text: &str) -> Option<f64> {
    let has_seconds = text.matches(':').count() == 2;
    let end = text.find(|letter: char| letter.is_alphabetic() || letter == ' ').unwrap_or(text.len());
    if has_seconds { clock_seconds(text) } else { clock_seconds(&format!("{}:00{}", &text[..end], &text[end..])) }
}

/// `9:30:00.5`, with or without AM or PM. Two numbers are minutes and seconds only if the second has a fraction.
fn clock_seconds(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase().replace(',', ".");
    let half_of_day = [("am", 0), ("pm", 12)].into_iter().find(|(mark, _)| text.ends_with(mark));
    let parts: Vec<&str> = text.trim_end_matches(['a', 'p', 'm', ' ']).split(':').collect();
    let (hours, minutes, seconds) = match parts[..] {
        [hours, minutes, seconds] => (hours.parse::<u32>().ok()?, minutes, seconds),
        [minutes, seconds] if seconds.contains('.') => (0, minutes, seconds),
        _ => return None,
    };
    let hours = half_of_day.map_or(hours, |(_, start)| start + hours % 12);
    let seconds = seconds.parse().ok().filter(|seconds| (0.0..61.0).contains(seconds));
    seconds
        .zip(minutes.parse::<u32>().ok())
        .map(|(seconds, minutes): (f64, u32)| 3600.0 * f64::from(hours) + 60.0 * f64::from(minutes) + seconds)
}

/// How far a zone such as `Z`, `UTC`, `+02` or `-03:30` is ahead of UTC.
fn zone_seconds(zone: &str) -> Option<f64> {
    let offset =
        ["Z", "z", "UTC", "GMT"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone).replace(':', "");
    let number = if offset.is_empty() { 0 } else { offset.parse::<i32>().ok()? };
    let (hours, minutes) = if offset.len() <= 3 { (number, 0) } else { (number / 100, number % 100) };
    Some(3600.0 * f64::from(hours) + 60.0 * f64::from(minutes))
}

#[test]
fn each_spelling_gives_the_same_moment_and_an_ambiguous_one_none() {
    let moment = 1_713_189_600.0;
    for (text, expected) in [
        ("2024-04-15 14:00:00.25", moment + 0.25),
        ("2024-04-15T14:00:00Z", moment),
        ("2024-04-15T16:00:00,5+02:00", moment + 0.5),
        ("2024-04-15 10:30:00-0330", moment),
        ("2024-04-15 15:00:00+01", moment),
        ("2024/04/15 14:00 UTC", moment),
        ("15.04.2024 14:00:00", moment),
        ("15/04/2024 14:00", moment),
        ("4/15/2024 2:00:00 PM", moment),
        ("4/15/2024 2:00 PM", moment),
        ("15-Apr-2024 14:00:00", moment),
        ("April 15, 2024 14:00:00", moment),
        ("2024-04-15", moment - 14.0 * 3600.0),
        ("04/04/2024", moment - 14.0 * 3600.0 - 11.0 * SECONDS_PER_DAY),
        ("1 days 00:00:00.500000", SECONDS_PER_DAY + 0.5),
        ("0 days", 0.0),
        ("12:00:01 am", 1.0),
        ("25:00:00.5", 90_000.5),
        ("01:02.5", 62.5),
    ] {
        assert_eq!(seconds(text), Some(expected), "{text}");
    }
    for text in ["04/07/2024 09:00:00", "15/04/24", "01:02", "2024-04-15 14:00:00 CEST", "2024-13-01", "soon"] {
        assert_eq!(seconds(text), None, "{text}");
    }
}
