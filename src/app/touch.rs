//! Tells a tap, a hold, a drag and a pinch apart. Places are in picture heights.

use std::time::Duration;

use glam::Vec2;
use web_time::Instant;

use super::action::Action;

/// A finger that moves less than this is still.
const SLOP: f32 = 0.015;
const HOLD: Duration = Duration::from_millis(300);

struct Finger {
    id: u64,
    start: Vec2,
    now: Vec2,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Gesture {
    /// One finger has been still since this time.
    Still(Instant),
    Hold,
    #[default]
    Drag,
    /// A pinch pans only once both fingers clearly go one way, since any pan stops the camera from following the flock.
    Pinch {
        pans: bool,
    },
}

#[derive(Default)]
pub(super) struct Touches {
    fingers: Vec<Finger>,
    gesture: Gesture,
}

impl Touches {
    pub fn press(&mut self, id: u64, place: Vec2, time: Instant) {
        self.fingers.retain(|finger| finger.id != id);
        self.fingers.iter_mut().for_each(|finger| finger.start = finger.now);
        self.fingers.push(Finger { id, start: place, now: place });
        self.gesture = if self.fingers.len() == 1 { Gesture::Still(time) } else { Gesture::Pinch { pans: false } };
    }

    pub fn held(&self, time: Instant) -> Option<Vec2> {
        let is_held = matches!(self.gesture, Gesture::Still(since) if time - since >= HOLD);
        self.fingers.first().filter(|_| is_held || self.gesture == Gesture::Hold).map(|finger| finger.now)
    }

    pub fn slide(&mut self, id: u64, place: Vec2, time: Instant, can_hold: bool) -> Vec<Action> {
        let Some(index) = self.fingers.iter().position(|finger| finger.id == id) else { return Vec::new() };
        if can_hold && self.held(time).is_some() {
            self.gesture = Gesture::Hold;
        }
        let last = std::mem::replace(&mut self.fingers[index].now, place);
        match (&mut self.gesture, &self.fingers[..]) {
            (Gesture::Still(_), [finger]) if finger.start.distance(place) > SLOP => {
                self.gesture = Gesture::Drag;
                vec![Action::Orbit(place - finger.start)]
            }
            (Gesture::Drag, _) => vec![Action::Orbit(place - last)],
            (Gesture::Pinch { pans }, [one, two]) => {
                let [went_one, went_two] = [one, two].map(|finger| finger.now - finger.start);
                *pans |= went_one.dot(went_two) > 4.0 * SLOP * SLOP;
                let other = self.fingers[1 - index].now;
                let zoom = Action::Zoom(place.distance(other).max(SLOP) / last.distance(other).max(SLOP));
                if *pans { vec![zoom, Action::Pan(0.5 * (place - last))] } else { vec![zoom] }
            }
            _ => Vec::new(),
        }
    }

    pub fn lift(&mut self, id: u64, time: Instant, can_hold: bool) -> Option<Action> {
        let is_tap = matches!(self.gesture, Gesture::Still(_)) && !(can_hold && self.held(time).is_some());
        let finger = self.fingers.remove(self.fingers.iter().position(|finger| finger.id == id)?);
        is_tap.then_some(Action::Click(finger.start))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn one_finger_taps_drags_or_holds() {
        let (mut touches, start, far) = (Touches::default(), Instant::now(), vec2(0.25, 0.0));
        touches.press(1, Vec2::ZERO, start);
        assert!(touches.slide(1, vec2(0.001, 0.0), start, true).is_empty() && touches.held(start).is_none());
        assert_eq!(touches.lift(1, start, true), Some(Action::Click(Vec2::ZERO)));

        for (waited, can_hold) in [(Duration::ZERO, true), (HOLD, false)] {
            touches.press(2, Vec2::ZERO, start);
            assert_eq!(touches.slide(2, far, start + waited, can_hold), [Action::Orbit(far)]);
            assert_eq!((touches.held(start + HOLD), touches.lift(2, start + HOLD, can_hold)), (None, None));
        }

        touches.press(3, Vec2::ZERO, start);
        assert_eq!(touches.held(start + HOLD), Some(Vec2::ZERO));
        assert!(touches.slide(3, far, start + HOLD, true).is_empty());
        assert_eq!((touches.held(start + HOLD), touches.lift(3, start + HOLD, true)), (Some(far), None));
        assert_eq!(touches.held(start + HOLD), None);
    }

    #[test]
    fn two_fingers_pinch_and_pan_only_when_they_go_one_way() {
        let (mut touches, now) = (Touches::default(), Instant::now());
        touches.press(1, Vec2::ZERO, now);
        touches.press(2, vec2(0.25, 0.0), now);
        assert_eq!(touches.slide(2, vec2(0.5, 0.0), now, true), [Action::Zoom(2.0)]);
        assert_eq!(touches.slide(1, vec2(0.25, 0.0), now, true), [Action::Zoom(0.5), Action::Pan(vec2(0.125, 0.0))]);
        assert_eq!([1, 2].map(|id| touches.lift(id, now, true)), [None, None]);
    }
}
