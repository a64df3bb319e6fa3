//! What `cargo fuzz` does with its bytes: each reader, and all that follows it short of the GPU.

use std::path::Path;

use crate::error::{Error, Result};
use crate::io::{Analysis, OpenedTracks, Purpose, Report, Study, TrackFile, TrackOptions, open_playback, read_boids};
use crate::render::Sculpture;
use crate::scene::{Body, ModelFile, Scene, Species};

/// The fuzzer ends at any panic, so those that Stormo catches must not reach its hook.
pub fn prepare() {
    crate::guard::hush_guarded_panics();
}

fn as_file(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read(&folder.path().join(name))
}

/// Any scene that is accepted can be saved, opened again and enlarged.
fn use_scene(mut scene: Scene) -> Result<()> {
    scene.check()?;
    let text = scene.to_toml();
    assert_eq!(Scene::from_toml(&text).unwrap().to_toml(), text);
    scene.set_count(1_000_000).and_then(|()| scene.check())
}

/// A scene file.
pub fn scene(bytes: &[u8]) -> Result<()> {
    as_file("scene.toml", bytes, |path| use_scene(Scene::open(path)?).map_err(|error| Scene::locate_error(path, error)))
}

/// A built-in scene's name, and then a `--set` on each line.
pub fn set(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let mut scene = Scene::built_in(text.lines().next().unwrap_or_default())?;
    text.lines().filter_map(|line| line.split_once('=')).try_for_each(|(key, value)| scene.set(key, value))?;
    use_scene(scene)
}

/// Tracks of any layout, for `--init`, for playing and for a report. The first bytes tell the container.
pub fn tracks(bytes: &[u8]) -> Result<()> {
    let (file, options) = (TrackFile::in_memory("tracks", bytes.into()), TrackOptions::default());
    let scaled = TrackOptions { scale: Some(0.01), ..TrackOptions::default() };
    for (boids, _) in read_boids(&file, &scaled, &Scene::default()).iter() {
        assert!(boids.iter().flat_map(|boid| [boid.position, boid.velocity]).flatten().all(f32::is_finite));
    }
    let tracks = OpenedTracks::new(&file, &options)?;
    let mut analysis = Analysis::new(tracks, || Err(Error::limit("there is no GPU here")))?;
    let report = Report { studies: vec![Study::new(&mut analysis, &options, true, |_| Ok(()), &|| Ok(()))?] };
    assert!(!report.to_html().contains("<script") && report.to_json().starts_with('{'));

    let (scene, playback) = open_playback(&file, &options, None, Purpose::Drawing)?;
    assert_eq!(Scene::from_toml(&scene.to_toml()).unwrap().count(), scene.count());
    for boid in playback.at_step(playback.last_step(&scene) / 3, &scene)?.boids {
        assert!(
            [boid.position, boid.velocity, [boid.bank, boid.beat, boid.effort]]
                .as_flattened()
                .iter()
                .all(|number| number.is_finite())
        );
    }
    Ok(())
}

/// A .glb file, or its JSON, a zero and its data, which stay a sound container however their lengths change.
pub fn model(bytes: &[u8]) -> Result<()> {
    let parts = memchr::memchr(0, bytes).filter(|_| bytes.starts_with(b"{"));
    let packed = parts.map(|zero| {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: bytes[..zero].into(), bin: Some(bytes[zero + 1..].into()) }.to_vec().unwrap()
    });
    as_file("model.glb", packed.as_deref().unwrap_or(bytes), |path| {
        let sculpture = Sculpture::of_boid(&Species { body: Body::Model(ModelFile::at(path)), ..Species::default() })?;
        assert!(sculpture.corners.iter().all(|corner| (corner.position + corner.normal + corner.color).is_finite()));
        Ok(())
    })
}

#[test]
fn each_seed_of_the_fuzzer_is_read_and_each_finding_is_refused() {
    type Reader = fn(&[u8]) -> Result<()>;
    let readers: [(&str, Reader); 4] = [("scene", scene), ("set", set), ("tracks", tracks), ("model", model)];
    for (name, read) in readers {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(name);
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let result = read(&std::fs::read(&path).unwrap());
            let is_bad = path.file_name().unwrap().to_string_lossy().starts_with("bad-");
            assert_eq!(matches!(result, Err(crate::Error::Input(_))), is_bad, "{path:?}: {result:?}");
        }
    }
}
