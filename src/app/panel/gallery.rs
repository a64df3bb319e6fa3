//! The built-in scenes, each with a picture and what to watch in it.

use egui::{Align2, Button, Color32, ColorImage, Context, Image, Rect, Role, Sense, Stroke, StrokeKind, TextStyle};
use egui::{TextureHandle, TextureOptions, Ui, WidgetInfo, vec2};

use super::widgets::capitalized;
use super::{Draft, theme};
use crate::app::action::Action;
use crate::app::workspace::Workspace;
use crate::scene::BUILT_IN;

const CAPTION_HEIGHT: f32 = 20.0;

pub(super) struct Exhibit {
    name: &'static str,
    pub what_to_watch: &'static str,
    jpeg: &'static [u8],
}

macro_rules! exhibits {
    ($($name:literal: $what_to_watch:literal,)+) => {
        [$(Exhibit {
            name: $name,
            what_to_watch: $what_to_watch,
            jpeg: include_bytes!(concat!("../../../assets/gallery/", $name, ".jpg")),
        }),+]
    };
}

/// In the order of `BUILT_IN`. `scripts/pictures thumbnails` makes the pictures.
pub(super) const EXHIBITS: [Exhibit; BUILT_IN.len()] = exhibits! {
    "fish": "Bring in the shark: the school opens round it, and closes behind.",
    "starlings": "Turns sweep across the flock. Bring in the falcon, and dark waves run from its dive.",
    "bait-ball": "No fish leads, yet all circle one way. Bring in the shark, and see the mill form again.",
    "sandbox": "Three rules make these flocks. Set any weight to 0 to see what it did.",
    "two-species": "They start mixed. Each follows only its own kind, and soon they are sorted.",
    "obstacles": "The school parts before it reaches a rock, and joins again behind it.",
    "gnats": "With no alignment, each darts its own way, and yet the swarm holds.",
    "streams": "Each sees only what is straight ahead, so they string out in files.",
    "escape": "The trails burn where birds fled. Pause, and orbit the path of the strike.",
    "migration": "The flock follows the white dot. Drag the rings to change its route.",
    "current": "Streaks show the water. The school drifts with it, and swings round each vortex.",
    "panic": "The haze is the smell of fear. It frightens fish that never saw the shark.",
    "leaders": "A bird at the edge breaks away, and its color spreads as others follow.",
    "small-flocks": "Flocks merge when they meet, and split again once they are too large.",
    "evolution": "Those that flee live to breed. Watch the colors and the plot of fleeing rise.",
    "tower": "The flock sees the tower coming, and parts round it. Some birds cut through the belfry.",
    "tank": "Only the walls hold them. They see each one coming, and turn along it.",
    "roost": "Wait until they have settled, and bring in the falcon. Each takes off as it sees its neighbors go.",
    "bats": "They leave the cave as fast as it lets them out. The stream twists as each follows its nearest.",
    "herd": "They slow on the way up, and go round what is too steep. Bring in the lions.",
    "logo": "Keys in time direct the birds, the falcon and the camera. Drag along the timeline to see each.",
    "vicsek": "Each takes its neighbors' heading, give or take some noise. Raise the noise past 4, and order is lost.",
    "couzin": "Widen the zone of orientation slowly from 0 to 4: a swarm becomes a torus, and then a parallel group.",
    "cucker-smale": "They start every way, and end with one velocity. With a decay well over 0.5, some get away.",
    "mill": "They attract from afar and repel from close by. That alone makes them circle.",
    "crowd": "They arch round the door. Raise their speed, and they jam.",
    "drones": "Each knows only where the others were a moment ago. Raise the delay, and see how close they come.",
    "optimize": "Each is drawn to its own best point and to the swarm's. Start again to see another search.",
};

#[derive(Default)]
pub(super) struct Gallery {
    /// Empty until the gallery is first shown.
    pictures: Vec<TextureHandle>,
}

fn picture(context: &Context, exhibit: &Exhibit) -> TextureHandle {
    let image = image::load_from_memory(exhibit.jpeg).expect("the gallery's pictures are valid").into_rgb8();
    let size = [image.width() as usize, image.height() as usize];
    context.load_texture(exhibit.name, ColorImage::from_rgb(size, &image), TextureOptions::LINEAR)
}

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, draft: &mut Draft) {
        if self.pictures.is_empty() {
            self.pictures = EXHIBITS.iter().map(|exhibit| picture(ui.ctx(), exhibit)).collect();
        }
        let button = ui.add_sized([ui.available_width(), 0.0], Button::new("Experiments, one rule at a time"));
        draft.on_click(button, "Each sets itself up (?)", Action::ToggleHelp);
        let width = (0.5 * (ui.available_width() - ui.spacing().item_spacing.x)).floor();
        for first in (0..EXHIBITS.len()).step_by(2) {
            ui.horizontal(|ui| {
                for index in first..EXHIBITS.len().min(first + 2) {
                    self.tile(ui, index, width, workspace, draft);
                }
            });
        }
    }

    fn tile(&self, ui: &mut Ui, index: usize, width: f32, workspace: &Workspace, draft: &mut Draft) {
        let (name, size) = (EXHIBITS[index].name, vec2(width, (width * 9.0 / 16.0).round()));
        let (rect, response) = ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::click());
        let is_open = workspace.source.is_built_in() && workspace.source.name == name;
        response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_open, capitalized(name)));

        let (picture, font) = (Rect::from_min_size(rect.min, size), TextStyle::Body.resolve(ui.style()));
        Image::new(&self.pictures[index]).corner_radius(6).paint_at(ui, picture);
        if is_open || response.hovered() || response.has_focus() {
            let color = if is_open && !response.has_focus() { theme::ACCENT } else { Color32::WHITE };
            ui.painter().rect_stroke(picture, 6, Stroke::new(2.0, color), StrokeKind::Inside);
        }
        ui.painter().text(rect.left_bottom(), Align2::LEFT_BOTTOM, capitalized(name), font, theme::TEXT);
        if workspace.has_edits_of(name) {
            let small = TextStyle::Small.resolve(ui.style());
            ui.painter().text(rect.right_bottom(), Align2::RIGHT_BOTTOM, "edited", small, theme::ACCENT);
        }
        let key = if index < 9 { format!(" ({})", index + 1) } else { String::new() };
        draft.on_click(response, &(capitalized(BUILT_IN[index].about) + &key), Action::OpenScene(index));
    }
}

#[test]
fn the_exhibits_are_in_the_order_of_the_scenes() {
    assert_eq!(EXHIBITS.map(|exhibit| exhibit.name), BUILT_IN.map(|built_in| built_in.name));
}
