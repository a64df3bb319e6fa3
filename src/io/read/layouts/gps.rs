//! Movebank's tables, and others with a longitude and a latitude. The animals need not share their times.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::long::{IDS, TIMES};
use super::points::{self, Has, Id, Point};
use super::sheet::Sheet;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit, shown};
use crate::io::read::dates;
use crate::io::read::options::TrackOptions;
use crate::io::read::source::{Heading, LongTable, Row, find_key};
use crate::io::read::units::per_second;

pub(super) const NAME: &str = "Movebank or GPS fixes";
const LONGITUDES: [&str; 6] = ["locationlong", "longitude", "decimallongitude", "lon", "long", "lng"];
const LATITUDES: [&str; 4] = ["locationlat", "latitude", "decimallatitude", "lat"];
const DEGREES: [&str; 4] = ["deg", "degree", "degrees", "°"];
/// Of WGS 84, in meters.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
/// Two fixes that are farther apart than this many intervals have a gap between them.
const LONGEST_STEP: f64 = 1.5;
/// A fix this near to a frame, in intervals, is that frame's as it stands.
const ON_TIME: f64 = 0.01;
const MOST_POINTS: usize = 100_000_000;

/// The column that the user named, or else the first with one of some keys.
fn column(headings: &[Heading], options: &TrackOptions, name: &str, keys: &[&str]) -> Option<usize> {
    match options.name_of(name).map(Heading::new) {
        Some(wanted) => headings.iter().position(|heading| heading.name == wanted.name),
        None => find_key(headings, keys),
    }
}

/// The columns of the longitude and the latitude. A table that also has an x and a y in meters is read by those.
fn axes(headings: &[Heading], options: &TrackOptions) -> Option<(usize, usize)> {
    let plain = column(headings, options, "x", &["x"]).zip(column(headings, options, "y", &["y"]));
    let named = column(headings, options, "x", &LONGITUDES).zip(column(headings, options, "y", &LATITUDES));
    let is_in_degrees = |(x, _): &(usize, usize)| {
        let (key, unit) = (headings[*x].key(), headings[*x].unit.as_str());
        LONGITUDES.contains(&key.as_str()) || LATITUDES.contains(&key.as_str()) || DEGREES.contains(&unit)
    };
    match plain {
        _ if options.has_layout("gps") => named.or(plain),
        Some(plain) => Some(plain).filter(is_in_degrees),
        None => named.filter(is_in_degrees),
    }
}

pub(super) fn fits(headings: &[Heading], options: &TrackOptions) -> bool {
    axes(headings, options).is_some()
}

struct Fix {
    line: u64,
    time: f64,
    /// The longitude and the latitude at first, and then meters east and north. The height is third.
    place: DVec3,
}

pub(super) fn read(sheet: Sheet, options: &TrackOptions) -> Reading<LongTable> {
    if options.scale.is_some() {
        return Err("its positions are degrees, which no --scale turns into meters; leave that out".into());
    }
    let mut about = About { is_on_a_map: true, ..About::new(NAME, Unit::Meters) };
    let mut tracks = fixes_by_animal(sheet, options, &mut about)?;
    project(&mut tracks, &mut about);
    let points = at_shared_times(&tracks, options.fps, &mut about)?;
    let has = Has { times: true, depth: options.name_of("z").is_some() };
    Ok(points::table_of_all(about, has, "line", points))
}

fn fixes_by_animal(sheet: Sheet, options: &TrackOptions, about: &mut About) -> Reading<BTreeMap<Id, Vec<Fix>>> {
    let Sheet { mut source, headings, .. } = sheet;
    let (east, north) = axes(&headings, options).expect("it fits");
    let find = |name: &str, keys: &[&str]| column(&headings, options, name, keys);
    if let Some((name, _)) = options
        .columns
        .iter()
        .find(|(name, _)| !["x", "y", "z", "id", "time"].contains(&name.as_str()) || find(name, &[]).is_none())
    {
        return Err(format!("--column {name}: name a column that it has, as x, y, z, id or time"));
    }
    let time = find("time", &TIMES).ok_or("it has degrees but no times; name their column with --column time=NAME")?;
    let unit = &headings[time].unit;
    let per_second =
        per_second(unit).ok_or_else(|| format!("its times are in the unknown unit `{}`; convert them", shown(unit)))?;
    let id = find("id", &[&["id"], &IDS[..], &["taglocalidentifier", "tagid", "tag", "name"]].concat());
    let (height, visible) = (find("z", &[]), find_key(&headings, &["visible"]));
    source.select(&Vec::from_iter([Some(east), Some(north), Some(time), id, height, visible].into_iter().flatten()));

    let (mut tracks, mut row, mut left_out) = (BTreeMap::<Id, Vec<Fix>>::new(), Row::default(), 0);
    while source.next_row(&mut row)? {
        let up = height.map_or(0.0, |height| row.number(height).unwrap_or(f64::NAN));
        let (place, line) = (DVec3::new(row.number(east)?, row.number(north)?, up), row.line);
        let animal = id.map_or(Id::Number(0), |id| Id::in_cell(&row.text(id)));
        let is_outlier = visible.is_some_and(|visible| row.text(visible).eq_ignore_ascii_case("false"));
        // A receiver with no fix reports 0, 0.
        if is_outlier || !place.is_finite() || place.truncate() == DVec2::ZERO || animal == Id::None {
            left_out += 1;
            continue;
        } else if place.x.abs() > 360.0 || place.y.abs() > 90.0 {
            return Err(format!(
                "line {line}: {} is no longitude and latitude; if they are meters, give --layout long",
                place.truncate()
            ));
        }
        let seconds = row.number(time).ok().map(|time| time / per_second).or_else(|| dates::seconds(&row.text(time)));
        let time = seconds
            .filter(|time| time.abs() < 1e12)
            .ok_or_else(|| format!("line {line}: expected {}", dates::WANTED))?;
        tracks.entry(animal).or_default().push(Fix { line, time, place });
    }
    for fixes in tracks.values_mut() {
        left_out += fixes.len();
        fixes.sort_by(|one, other| one.time.total_cmp(&other.time));
        fixes.dedup_by_key(|fix| fix.time);
        left_out -= fixes.len();
    }
    if left_out > 0 {
        about.note(format!(
            "{left_out} rows are left out as not visible, with no place or animal, or at a repeated time"
        ));
    }
    Ok(tracks)
}

/// From the earth's center to a place on its surface, in meters, and the direction that is up there.
fn on_earth(degrees: DVec2) -> (DVec3, DVec3) {
    let (longitude, latitude) = (degrees.x.to_radians(), degrees.y.to_radians());
    let up = DVec3::new(latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin());
    let radius = EQUATOR_RADIUS / (1.0 - ECCENTRICITY_SQUARED * up.z * up.z).sqrt();
    (radius * up * DVec3::new(1.0, 1.0, 1.0 - ECCENTRICITY_SQUARED), up)
}

/// An azimuthal equidistant map about the middle of all the fixes, which keeps distances from that middle.
fn project(tracks: &mut BTreeMap<Id, Vec<Fix>>, about: &mut About) {
    let up =
        tracks.values().flatten().map(|fix| on_earth(fix.place.truncate()).1).sum::<DVec3>().normalize_or(DVec3::X);
    let middle = DVec2::new(up.y.atan2(up.x).to_degrees(), up.z.clamp(-1.0, 1.0).asin().to_degrees());
    let east = DVec3::Z.cross(up).normalize_or(DVec3::Y);
    let (origin, north, mut most_stretch) = (on_earth(middle).0, up.cross(east), 1.0_f64);
    for fix in tracks.values_mut().flatten() {
        let (place, own_up) = on_earth(fix.place.truncate());
        let angle = up.cross(own_up).length().atan2(up.dot(own_up)).max(1e-9);
        let stretch = (angle / angle.sin()).min(100.0);
        fix.place = (stretch * DVec2::new((place - origin).dot(east), (place - origin).dot(north))).extend(fix.place.z);
        most_stretch = most_stretch.max(stretch);
    }
    about.note(format!("x and y are meters east and north of longitude {:.6} and latitude {:.6}", middle.x, middle.y));
    if most_stretch > 1.001 {
        about.note(format!(
            "at the edge of that map, distances are up to {:.1}% too long",
            100.0 * (most_stretch - 1.0)
        ));
    }
}

/// Each animal's place at evenly spaced times, from its fixes on either side.
fn at_shared_times(tracks: &BTreeMap<Id, Vec<Fix>>, fps: Option<f64>, about: &mut About) -> Reading<Vec<Point>> {
    let mut steps: Vec<f64> =
        tracks.values().flat_map(|fixes| fixes.array_windows().map(|[one, next]| next.time - one.time)).collect();
    steps.sort_by(f64::total_cmp);
    // Seconds since 1970 are exact only to a microsecond, and that error would add up over the frames.
    let usual = steps.get(steps.len().saturating_sub(1) / 2).map_or(1.0, |step| (step * 1e5).round().max(1.0) / 1e5);
    let interval = fps.map_or(usual, f64::recip);
    let start = tracks.values().map(|fixes| fixes[0].time).fold(f64::MAX, f64::min);
    let (mut points, mut interpolated) = (Vec::new(), 0);
    let frame_of = |fix: &Fix| (fix.time - start) / interval;
    if steps.len() as f64 * usual / interval > MOST_POINTS as f64 {
        return Err(format!("at that rate it would have over {MOST_POINTS} points; lower --fps"));
    }
    for (id, fixes) in tracks {
        let mut next_frame = 0.0_f64;
        let mut add = |frame: f64, line: u64, place: DVec3| {
            points.push(Point { line, frame, time: start + frame * interval, id: id.clone(), position: Some(place) });
        };
        for (index, fix) in fixes.iter().enumerate() {
            let at = frame_of(fix);
            if (at - at.round()).abs() <= ON_TIME && at.round() >= next_frame {
                add(at.round(), fix.line, fix.place);
                next_frame = at.round() + 1.0;
            }
            let Some(next) =
                fixes.get(index + 1).filter(|next| next.time - fix.time <= LONGEST_STEP * usual.max(interval))
            else {
                continue;
            };
            next_frame = next_frame.max(at.ceil());
            while next_frame < frame_of(next) - ON_TIME && next_frame < 1e15 {
                add(next_frame, fix.line, fix.place.lerp(next.place, (next_frame - at) / (frame_of(next) - at)));
                (next_frame, interpolated) = (next_frame + 1.0, interpolated + 1);
            }
        }
    }
    about.note(format!("its frames are {interval} s apart (--fps)"));
    if interpolated > 0 {
        about.note(format!(
            "{interpolated} of {} positions are interpolated between the fixes on either side",
            points.len()
        ));
    }
    about.fps = Some(interval.recip());
    Ok(points)
}
