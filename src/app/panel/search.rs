//! Finds settings by the words that the user types.

use egui::{RichText, Ui};

use super::settings::{CAMERA, species_form, vortices};
use super::widgets::{Form, label, note};
use super::{Draft, Panel, animals, goals, plots, rules, theme};
use crate::app::tools::Tools;
use crate::app::workspace::Workspace;
use crate::scene::{Goal, Predator, Section, Setting, Species, Vortex};

/// Where a setting's text is searched. Settings that match by name are listed first.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// Its label, its key and its group's title.
    Name,
    /// Those, and also its help and its choices.
    Description,
}

struct Search {
    words: Vec<String>,
    scope: Scope,
    has_found: bool,
}

impl Search {
    fn has_all_words(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.words.iter().all(|word| text.contains(word))
    }

    fn finds<S>(&self, title: &str, setting: &Setting<S>) -> bool {
        let name = format!("{title} {} {}", label(setting), setting.key);
        match self.scope {
            Scope::Name => self.has_all_words(&name),
            Scope::Description => {
                let description = format!("{name} {} {}", setting.help, setting.words.join(" "));
                !self.has_all_words(&name) && self.has_all_words(&description)
            }
        }
    }

    fn heading(&mut self, ui: &mut Ui, title: &str) {
        self.has_found = true;
        ui.label(RichText::new(title).small().color(theme::ACCENT));
    }

    /// Shows the settings of a form that it finds, among those whose keys are `is_offered`.
    fn rows<S: Section>(&mut self, ui: &mut Ui, title: &str, mut form: Form<'_, S>, is_offered: impl Fn(&str) -> bool) {
        let found: Vec<&Setting<S>> =
            S::SETTINGS.iter().filter(|setting| is_offered(setting.key) && self.finds(title, setting)).collect();
        if !found.is_empty() {
            self.heading(ui, title);
        }
        for setting in found {
            ui.push_id(title, |ui| form.row(ui, setting.key));
            ui.add_space(-4.0);
            note(ui, setting.help);
            ui.add_space(6.0);
        }
    }

    /// Shows a whole list, with its buttons to add and remove, if it is named or has a setting that is.
    fn list<S: Section>(&mut self, ui: &mut Ui, title: &str, list: impl FnOnce(&mut Ui)) {
        if self.scope == Scope::Name && S::SETTINGS.iter().any(|setting| self.finds(title, setting)) {
            self.heading(ui, title);
            ui.push_id(title, list);
        }
    }

    fn all(&mut self, ui: &mut Ui, panel: &Panel, workspace: &mut Workspace, draft: &mut Draft) {
        let (scene, defaults, every) = (&mut draft.scene, &workspace.defaults, |_: &str| true);
        let is_own = |key: &str| animals::OWN_KEYS.contains(&key);
        self.rows(ui, "Species rules", species_form(scene, defaults, panel.chosen), |key| !is_own(key));
        for index in 0..scene.species.len() {
            let title = format!("Species: {}", animals::short_name(&scene.species[index]));
            self.rows(ui, &title, species_form(scene, defaults, Some(index)), |key| is_own(key) && key != "count");
        }
        let usual = animals::default_predator(defaults);
        let title = format!("Predator: {}", scene.predators.first().map_or("", Predator::name));
        let predators = scene.predators.iter_mut().enumerate();
        let sections: Vec<(&mut Predator, &Predator)> =
            predators.map(|(index, predator)| (predator, defaults.predators.get(index).unwrap_or(&usual))).collect();
        let has_any = !sections.is_empty();
        self.rows(ui, &title, Form { sections }, |_| has_any);
        self.rows(ui, "Display", Form::one(&mut scene.look, &defaults.look), |key| {
            !["highlight", "picture"].contains(&key)
        });
        self.rows(ui, "Camera", Form::one(&mut scene.camera, &defaults.camera), |key| CAMERA.contains(&key));
        self.rows(ui, "World", Form::one(&mut scene.world, &defaults.world), every);
        self.rows(ui, "Ground", Form::one(&mut scene.ground, &defaults.ground), |key| key != "image");
        self.rows(ui, "Run", Form::one(&mut scene.run, &defaults.run), every);
        self.rows(ui, "Wind and current", Form::one(&mut scene.flow, &defaults.flow), every);
        self.rows(ui, "Pheromone", Form::one(&mut scene.pheromone, &defaults.pheromone), every);
        self.rows(ui, "Evolution", Form::one(&mut scene.evolution, &defaults.evolution), every);
        self.rows(ui, "Groups", Form::one(&mut scene.measures, &defaults.measures), every);
        self.rows(ui, "Tools", Form::one(&mut workspace.tools, &Tools::default()), every);
        self.list::<Goal>(ui, "Goals", |ui| goals::settings(ui, scene, defaults));
        self.list::<Vortex>(ui, "Vortex", |ui| vortices(ui, scene, defaults));
        if self.scope == Scope::Description {
            return;
        }
        let count = Species::setting("count").expect("the key is declared");
        if self.finds("add or remove species; number of animals", count) {
            self.heading(ui, "Species");
            ui.push_id("species", |ui| animals::species(ui, scene, defaults, &panel.count));
        }
        if self.has_all_words("add or remove predators, hunters, sharks and falcons") {
            self.heading(ui, "Predators");
            ui.push_id("predators", |ui| animals::predators(ui, scene, defaults));
        }
        if self.has_all_words("measures, plots, graphs: order, milling, groups") {
            self.heading(ui, "Measures");
            plots::show(ui, &workspace.run.history, &plots::MEASURES);
        }
        let names = scene.rules.iter().flat_map(|rule| [vec![&*rule.name], rule.settings.names()].concat());
        if self.has_all_words(&format!("add your own rules: code, wgsl, settings {}", Vec::from_iter(names).join(" ")))
        {
            self.heading(ui, "Your own rules");
            ui.push_id("rules", |ui| rules::show(ui, draft, defaults, true));
        }
    }
}

pub(super) fn show(ui: &mut Ui, panel: &Panel, workspace: &mut Workspace, draft: &mut Draft) {
    // A key may be typed as a scene file or `--set` has it, such as species.min_speed.
    let words = panel.query.to_lowercase().split([' ', '.']).filter(|word| !word.is_empty()).map(Into::into).collect();
    let mut search = Search { words, scope: Scope::Name, has_found: false };
    for scope in [Scope::Name, Scope::Description] {
        search.scope = scope;
        ui.push_id(scope as u8, |ui| search.all(ui, panel, workspace, draft));
    }
    if !search.has_found {
        note(ui, format!("No setting matches “{}”. Try another word, such as speed or color.", panel.query.trim()));
    }
}
