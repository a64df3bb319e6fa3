//! Keeps the viewer's settings between launches, in the platform's config folder.

use std::path::PathBuf;

use toml::{Table, Value};

use super::platform;
use super::tools::Tools;
use crate::error::Error;
use crate::render::Size;
use crate::scene::setting::{Kind, Section, Setting, UNBOUNDED, section};
use crate::scene::{BUILT_IN, MAX_COUNT, Scene};

const FORMAT: i64 = 1;

/// The longest link that is remembered.
pub(super) const MAX_LINK_LENGTH: usize = 100_000;

section! {
    /// What is remembered of a scene, beside its settings.
    SceneState {
        /// The built-in scene, file or link that the scene was opened from.
        opened: String = BUILT_IN[0].name.into(), "", 1.0..=MAX_LINK_LENGTH as f64;
        /// That file's time and size when it was read, which show whether it has been saved since.
        stamp: String = String::new(), "", 0.0..=100.0;
        /// Whether the user chose the count, which is then never lowered.
        count_chosen: bool = false;
        /// The count that the scene's world is sized for.
        world_sized_for as "room": u32 = 1000, "", 1.0..=MAX_COUNT as f64;
        /// Whether its settings differ from those of its source.
        edited: bool = true;
    }
}

section! {
    WindowState {
        /// The window's width.
        width: u32 = 1280, "points", 1.0..=Size::MAX_SIDE as f64;
        /// The window's height.
        height: u32 = 720, "points", 1.0..=Size::MAX_SIDE as f64;
        /// The size of the panel and its text.
        panel_scale: u32 = 100, "%", 50.0..=300.0;
    }
}

/// A scene as it was left.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeptScene {
    pub state: SceneState,
    pub scene: Scene,
}

impl KeptScene {
    /// As a first launch opens it.
    pub(super) fn first_built_in() -> Self {
        let scene = Scene::built_in(BUILT_IN[0].name).expect("a built-in scene is valid");
        Self { state: SceneState { world_sized_for: scene.count(), edited: false, ..SceneState::default() }, scene }
    }

    fn from_tables(state: &Table, scene: Option<Value>) -> std::result::Result<Self, String> {
        let text = scene.as_ref().and_then(Value::as_table).ok_or("it has no [scene]")?.to_string();
        let scene = Scene::from_toml(&text).and_then(|scene| scene.check().map(|()| scene));
        Ok(Self { state: section_of(state)?, scene: scene.map_err(|error| error.to_string())? })
    }
}

/// All that is remembered of the viewer between launches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub window: WindowState,
    pub tools: Tools,
    /// The scene that was open, and then each other one that has been edited.
    pub scenes: Vec<KeptScene>,
}

impl Settings {
    /// `[viewer]` has the state of both the open scene and the window. Each `[[other]]` has a state and a scene.
    fn to_toml(&self) -> String {
        let other = |kept: &KeptScene| {
            let mut table = table_of(&kept.state);
            table.insert("scene".into(), kept.scene.to_table().into());
            Value::Table(table)
        };
        let (open, others) = (&self.scenes[0], self.scenes[1..].iter().map(other).collect());
        let viewer = Table::from_iter(table_of(&open.state).into_iter().chain(table_of(&self.window)));
        let tables = [("viewer", viewer), ("tools", table_of(&self.tools)), ("scene", open.scene.to_table())];
        let mut tables = Table::from_iter(tables.map(|(key, table)| (key.to_owned(), table.into())));
        tables.insert("other".into(), Value::Array(others));
        format!("# Stormo's viewer as it was left. Delete this file to start afresh.\nformat = {FORMAT}\n\n{tables}")
    }

    fn from_toml(text: &str) -> std::result::Result<Self, String> {
        let file: Table = text.parse().map_err(|error: toml::de::Error| error.message().to_owned())?;
        if file.get("format").and_then(Value::as_integer) != Some(FORMAT) {
            return Err(format!("this version reads only format {FORMAT}"));
        }
        let table = |key: &str| file.get(key).and_then(Value::as_table).ok_or(format!("it has no [{key}]"));
        let (window, state): (Table, Table) =
            table("viewer")?.clone().into_iter().partition(|(key, _)| WindowState::setting(key).is_ok());
        let mut scenes = vec![KeptScene::from_tables(&state, file.get("scene").cloned())?];
        for other in file.get("other").and_then(Value::as_array).into_iter().flatten() {
            let mut state = other.as_table().ok_or("each [[other]] must be a table")?.clone();
            let scene = state.remove("scene");
            scenes.push(KeptScene::from_tables(&state, scene)?);
        }
        Ok(Self { window: section_of(&window)?, tools: section_of(table("tools")?)?, scenes })
    }
}

fn table_of<S: Section>(section: &S) -> Table {
    S::SETTINGS.iter().filter_map(|setting| Some((setting.key.into(), (setting.get)(section)?))).collect()
}

fn section_of<S: Section>(table: &Table) -> std::result::Result<S, String> {
    let mut section = S::default();
    table.iter().try_for_each(|(key, value)| section.assign(key, value).map_err(|why| format!("{key}: {why}")))?;
    Ok(section)
}

pub(crate) struct SettingsStore {
    /// `None` when settings cannot be saved.
    path: Option<PathBuf>,
    pub settings: Option<Settings>,
    /// A message that the user has yet to be shown.
    pub notice: Option<String>,
}

impl SettingsStore {
    pub fn open() -> Self {
        match platform::settings_path() {
            Ok(path) => Self::at(path),
            Err(error) => Self { path: None, settings: None, notice: Some(format!("Settings are not kept: {error}.")) },
        }
    }

    /// Reads the settings at a path. It never fails, because a file that cannot be used is set aside.
    pub(super) fn at(path: PathBuf) -> Self {
        let read = platform::read_settings(&path).map(|text| Settings::from_toml(&text?));
        let mut store = Self { path: Some(path), settings: None, notice: None };
        match read {
            Some(Ok(settings)) => store.settings = Some(settings),
            Some(Err(why)) => store.set_aside(&why),
            None => {}
        }
        store
    }

    /// Renames a settings file that cannot be used, so that the next save does not overwrite it.
    pub(super) fn set_aside(&mut self, why: &str) {
        let Some(path) = self.path.take() else { return };
        let mut names = (1_u64..).map(|number| path.with_file_name(format!("settings-unused-{number}.toml")));
        let aside = names.find(|name| platform::read_settings(name).is_none()).unwrap_or_default();
        let outcome = match platform::move_settings(&path, &aside) {
            Ok(()) => {
                self.path = Some(path);
                format!("They are set aside as {}", aside.display())
            }
            Err(error) => format!("{} cannot be moved ({error}), so none are kept", path.display()),
        };
        self.notice = Some(format!("The remembered settings cannot be used: {why}. {outcome}."));
    }

    /// Saves the settings of a viewer that has failed, and adds where they are to its error.
    pub(super) fn save_after_failure(&mut self, settings: Settings, error: Error) -> Error {
        self.save(settings);
        let kept =
            |path: &PathBuf| format!("Your settings are kept in {}. {}", path.display(), platform::HOW_TO_START_AFRESH);
        let kept = self.path.as_ref().map(kept);
        let why = format!("{error}\n{}", kept.or(self.notice.take()).unwrap_or_default());
        if matches!(error, Error::Gpu(_)) { Error::Gpu(why) } else { Error::Window(why) }
    }

    /// A failure to write becomes the notice, and no later save is tried.
    pub(super) fn save(&mut self, settings: Settings) {
        if let Some(path) = &self.path
            && let Err(error) = platform::write_settings(path, &settings.to_toml())
        {
            (self.path, self.notice) = (None, Some(format!("Settings are not kept: {error}.")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::tools::Tool;
    use crate::scene::BUILT_IN;

    const RELEASED: &str = include_str!("../../tests/fixtures/settings-1.toml");

    fn left_with(name: &str, width: u32) -> Settings {
        let scenes = vec![KeptScene { state: SceneState::default(), scene: Scene::built_in(name).unwrap() }];
        Settings { window: WindowState { width, ..WindowState::default() }, tools: Tools::default(), scenes }
    }

    #[test]
    fn settings_come_back_as_they_were_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        for built_in in BUILT_IN {
            let state = SceneState { opened: "a \"quoted\"\nname".into(), ..SceneState::default() };
            let mut settings = left_with(built_in.name, 640);
            settings.scenes[0].scene.predators.truncate(built_in.name.len() % 2);
            settings.scenes.extend(vec![KeptScene { state, ..settings.scenes[0].clone() }; built_in.name.len() % 3]);
            SettingsStore::at(path.clone()).save(settings.clone());
            let store = SettingsStore::at(path.clone());
            assert_eq!((store.settings, store.notice), (Some(settings), None));
        }
    }

    #[test]
    fn two_viewers_at_once_leave_whole_settings() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("settings.toml");
        let both = [left_with("fish", 640), left_with("evolution", 800)];
        let leave_and_open = |own: &Settings| {
            for _ in 0..50 {
                SettingsStore::at(path.clone()).save(own.clone());
                let SettingsStore { settings, notice, .. } = SettingsStore::at(path.clone());
                assert!(notice.is_none() && both.contains(&settings.unwrap()), "{notice:?}");
            }
        };
        std::thread::scope(|scope| both.iter().for_each(|own| drop(scope.spawn(|| leave_and_open(own)))));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn format_1_still_opens() {
        let Settings { window, tools, scenes } = Settings::from_toml(RELEASED).unwrap();
        let [KeptScene { state, scene }] = &scenes[..] else { panic!("{scenes:?}") };
        assert_eq!((&*state.opened, window.width, tools.tool), ("sandbox", 900, Tool::Scare));
        assert_eq!((scene.count(), state.count_chosen, scene.obstacles.len()), (300, true, 1));
        assert_eq!((state.world_sized_for, state.edited), (800, true));
    }

    #[test]
    fn a_damaged_file_is_set_aside_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let changed =
            [("format = 1", "format = 2"), ("scare", "tickle"), ("900", "100000"), ("count = 300", "min_speed = 99")];
        let damaged = ["", "\0\u{fffd}[", &RELEASED[..150]].map(str::to_owned).into_iter();
        for (text, number) in damaged.chain(changed.map(|(good, bad)| RELEASED.replacen(good, bad, 1))).zip(1..) {
            std::fs::write(&path, &text).unwrap();
            let (store, name) = (SettingsStore::at(path.clone()), format!("settings-unused-{number}.toml"));
            assert!(store.settings.is_none() && store.notice.unwrap().contains(&name) && !path.exists());
            assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), text);
        }
    }
}
