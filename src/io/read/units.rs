//! The units that a header may name.

use super::logical::SECONDS_PER_DAY;

/// How many of a unit make a meter. With no unit, a length is in meters.
pub(super) fn per_meter(unit: &str) -> Option<f64> {
    match unit {
        "" | "m" | "meter" | "meters" | "metre" | "metres" => Some(1.0),
        "cm" => Some(100.0),
        "mm" => Some(1000.0),
        "um" | "µm" | "μm" | "micron" | "microns" => Some(1e6),
        "km" => Some(0.001),
        _ => None,
    }
}

pub(super) fn is_pixels(unit: &str) -> bool {
    ["px", "pixel", "pixels"].contains(&unit)
}

/// How many of a unit make a second. With no unit, a time is in seconds.
pub(super) fn per_second(unit: &str) -> Option<f64> {
    match unit {
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "utc" | "gmt" => Some(1.0),
        "ms" | "msec" | "milliseconds" => Some(1000.0),
        "us" | "µs" | "μs" => Some(1e6),
        "ns" | "nanoseconds" => Some(1e9),
        "min" | "minutes" => Some(1.0 / 60.0),
        "h" | "hours" => Some(1.0 / 3600.0),
        "d" | "days" => Some(1.0 / SECONDS_PER_DAY),
        _ => None,
    }
}
