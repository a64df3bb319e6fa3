//! `stormo check`. That it fails on broken shaders is tested beside its source.

use serde_json::Value;

use crate::support::*;

#[test]
fn the_adapter_passes_every_check() {
    let report: Value = serde_json::from_str(&Folder::new().run("check --json")).unwrap();
    let checks = report["checks"].as_array().unwrap();
    assert!(report["ok"] == true && report["adapter"] == gpu().name(), "{report}");
    assert!(checks.iter().all(|check| check["ok"] == true && check["detail"].is_string()), "{report}");
    let names: Vec<&Value> = checks.iter().map(|check| &check["name"]).collect();
    assert_eq!(names, ["adapter", "pipelines", "radius", "nearest", "repeat", "picture", "speed"]);
}

#[test]
fn no_adapter_is_a_failed_check_and_a_wrong_name_is_bad_input() {
    let folder = Folder::new();
    let [text, json] = ["check", "check --json"].map(|arguments| {
        let output = folder.command(arguments).env("WGPU_BACKEND", "gl").output().unwrap();
        assert_fails(&output, 1, &["These checks failed: adapter."]);
        String::from_utf8(output.stdout).unwrap()
    });
    assert!(text.contains("FAILED  adapter    found no GPU adapter"), "{text}");
    let report: Value = serde_json::from_str(&json).unwrap();
    assert!(report["ok"] == false && report["adapter"].is_null() && report["checks"][0]["ok"] == false, "{report}");
    folder.refuses("check --adapter abacus", &["`abacus`", "choose from"]);
}
