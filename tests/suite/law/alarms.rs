//! Alarms, which start at a boid that flees and pass from boid to boid.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::news::{Bearing, aged, hash};
use super::twin::Twin;

const FRESHEST: u32 = 31;
const BEARINGS: u32 = 64;

#[derive(Clone, Copy)]
pub struct Alarm {
    /// Counts down from when the first boid was scared.
    freshness: u32,
    swerves_right: bool,
    /// From what startled it.
    pub away: Bearing,
    /// Steps since this boid was startled.
    pub age: u32,
    /// Whether it startles those that see it.
    is_shown: bool,
    pub is_copied: bool,
}

impl Twin<'_> {
    /// The steps from one startle to the earliest next one.
    fn alarm_period(&self) -> u32 {
        let pulses_and_pauses = (2.0 * self.key("alarm_pulses") - 1.0) * self.key("alarm_duration");
        self.world.steps_in(pulses_and_pauses + (3.0 * self.key("alarm_delay")).max(1.0))
    }

    pub fn is_in_a_pulse(&self, alarm: Alarm) -> bool {
        let durations = alarm.age / self.steps("alarm_duration");
        durations.is_multiple_of(2) && f64::from(durations / 2) < self.key("alarm_pulses")
    }

    pub fn next_alarm(&self) -> Option<Alarm> {
        if self.key("alarm") == 0.0 {
            return None;
        }
        let own = self.memory_of(self.me).alarm.map(|alarm| Alarm { age: alarm.age + 1, ..alarm });
        let is_rested = own.is_none_or(|own| own.age >= self.alarm_period());
        let new = if is_rested { self.started_alarm().or_else(|| self.copied_alarm()) } else { None };
        let mut alarm = new.or(own)?;
        alarm.freshness = aged(alarm.freshness, FRESHEST, self.steps("alarm_life"), self.state.step);
        let delay = self.steps("alarm_delay");
        let shown_steps = delay..delay + self.steps("alarm_duration");
        alarm.is_shown = alarm.freshness > 0 && shown_steps.contains(&(alarm.age + 1));
        Some(alarm)
    }

    fn started_alarm(&self) -> Option<Alarm> {
        (self.urgency() > 0.0).then(|| Alarm {
            freshness: FRESHEST,
            swerves_right: hash((self.state.step / self.alarm_period()) ^ self.world.seed) % 2 == 1,
            away: Bearing::of(self.flee_and_regroup(), BEARINGS),
            age: 0,
            is_shown: false,
            is_copied: false,
        })
    }

    /// From neighbors of any species.
    fn copied_alarm(&self) -> Option<Alarm> {
        let (mut alarms, mut toward) = (Vec::new(), DVec3::ZERO);
        for other in self.neighbors() {
            if let Some(alarm) = self.memory_of(other).alarm.filter(|alarm| alarm.is_shown) {
                alarms.push(alarm);
                toward += self.offset_to(other);
            }
        }
        let newest = alarms.into_iter().max_by_key(|alarm| (alarm.freshness, alarm.swerves_right))?;
        Some(Alarm { away: Bearing::of(-toward, BEARINGS), age: 0, is_copied: true, ..newest })
    }

    pub fn startle(&self, alarm: Option<Alarm>) -> DVec3 {
        let duration = self.steps("alarm_duration");
        let Some(alarm) = alarm.filter(|alarm| self.is_in_a_pulse(*alarm)) else { return DVec3::ZERO };
        let progress = (f64::from(alarm.age % duration) + 0.5) / f64::from(duration);
        let burst = self.key("alarm_burst") * (PI * progress).sin() * alarm.away.direction.midpoint(self.heading());
        let side = if alarm.swerves_right { self.right() } else { -self.right() };
        let swerve = self.key("alarm_swerve") * (TAU * progress).sin() * side;
        self.key("alarm") * (f64::from(alarm.freshness) / f64::from(FRESHEST)).sqrt() * (burst + swerve)
    }
}
