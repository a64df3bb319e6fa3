//! The page of what the pointer does, and where the camera is.

use egui::{Button, Sides, Ui};

use super::Draft;
use super::widgets::{Form, choices, note};
use crate::app::action::Action;
use crate::app::tools::{Tool, Tools};
use crate::app::workspace::Workspace;
use crate::scene::Viewpoint;

pub(super) fn view_name(view: Viewpoint) -> &'static str {
    match view {
        Viewpoint::Free => "Free to orbit",
        Viewpoint::Ground => "From the ground",
        Viewpoint::Boid => "Behind an animal",
        Viewpoint::Predator => "Behind the hunter",
    }
}

/// Its name, and how it is used.
pub(super) fn describe(tool: Tool) -> (&'static str, &'static str) {
    match tool {
        Tool::Inspect => ("Inspect", "Click an animal to see its neighbors, and the forces on it."),
        Tool::Obstacle => {
            ("Obstacle", "Click to place an obstacle, or to remove one. Drag its rings to move and resize it.")
        }
        Tool::Scare => ("Scare", "Hover over the animals, or touch and hold, to scare them."),
        Tool::Attract => ("Attract", "Hover near the animals, or touch and hold, to draw them."),
    }
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, draft: &mut Draft) {
    ui.strong("The pointer");
    pointer(ui, &mut workspace.tools, draft);
    ui.separator();
    ui.strong("The camera");
    camera(ui, workspace, draft);
    Form::one(&mut workspace.tools, &Tools::default()).row(ui, "marks_hunters");
    let mut look = Form::one(&mut draft.scene.look, &workspace.defaults.look);
    look.rows(ui, &["color_by", "trails"]);
}

fn pointer(ui: &mut Ui, tools: &mut Tools, draft: &mut Draft) {
    let buttons: Vec<(&str, bool)> = Tool::ALL.iter().map(|&tool| (describe(tool).0, tool == tools.tool)).collect();
    tools.tool = choices(ui, &buttons).map_or(tools.tool, |index| Tool::ALL[index]);
    note(ui, describe(tools.tool).1);
    let (tool, defaults) = (tools.tool, Tools::default());
    if tool == Tool::Obstacle {
        Form::one(tools, &defaults).row(ui, "obstacle_size");
        ui.horizontal(|ui| {
            draft.on_click(ui.button("Drop one"), "At random in the view (O)", Action::DropObstacle);
            let clear = ui.add_enabled(!draft.scene.obstacles.is_empty(), Button::new("Clear all"));
            draft.on_click(clear, "Removes every obstacle (C)", Action::ClearObstacles);
        });
    } else if tool.effect().is_some() {
        Form::one(tools, &defaults).row(ui, "pointer_reach");
    }
}

fn camera(ui: &mut Ui, workspace: &mut Workspace, draft: &mut Draft) {
    let (Some(camera), scene) = (&mut workspace.run.camera, &draft.scene) else { return };
    let is_flat = scene.world.is_flat();
    for pair in Viewpoint::ALL.chunks(2).filter(|_| !is_flat) {
        let buttons: Vec<(&str, bool)> =
            pair.iter().map(|&view| (view_name(view), camera.viewpoint() == view)).collect();
        draft.actions.extend(choices(ui, &buttons).map(|index| Action::View(pair[index])));
    }
    if camera.viewpoint().rides() {
        let count = if camera.viewpoint() == Viewpoint::Boid { scene.count() } else { scene.predators.len() as u32 };
        if count > 1 || camera.ride > 0 {
            let ids = egui::Slider::new(&mut camera.ride, 0..=count.saturating_sub(1));
            ui.add(ids.clamping(egui::SliderClamping::Never).text("Which one"));
        }
    } else {
        let (follow, frame) =
            Sides::new().show(ui, |ui| ui.checkbox(&mut camera.follow, "Follow the flock"), |ui| ui.button("Frame it"));
        if follow.changed() && camera.follow && !is_flat {
            draft.actions.push(Action::Frame);
        }
        draft.on_click(frame, "Fits the flock in the picture (F)", Action::Frame);
    }
}
