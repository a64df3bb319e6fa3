//! Keeps docs/settings.md in step with the settings' declarations.

use super::write::Entry;
use super::*;

const INTRODUCTION: &str = "# Every setting

The keys of a [scene file](scenes.md), with the defaults that a file with no `base` gets. This page is made from their
declarations, by `STORMO_REWRITE=1 scripts/test reference`.
";

#[test]
fn the_page_of_settings_is_as_they_are_declared() {
    let (obstacles, goals, vortices) = (vec![Obstacle::default()], vec![Goal::default()], vec![Vortex::default()]);
    let mut page = INTRODUCTION.to_owned();
    for (heading, entries) in (Scene {
        rules: vec![Rule::default()],
        obstacles,
        goals,
        vortices,
        keys: vec![Key::default()],
        ..Scene::default()
    })
    .tables()
    {
        page += &if heading.is_empty() { "\n## At the top\n".into() } else { format!("\n## `{heading}`\n") };
        page += "\n| key | default | meaning | allowed |\n| --- | --- | --- | --- |\n";
        for Entry { key, value, help, allowed } in entries {
            let default = value.map_or("none".into(), |value| format!("`{value}`"));
            page += &format!("| `{key}` | {default} | {help} | {allowed} |\n");
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/settings.md");
    if std::env::var_os("STORMO_REWRITE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap();
    assert!(written.lines().eq(page.lines()), "{path} is out of date; run `STORMO_REWRITE=1 scripts/test reference`");
}
