//! A scene file packed into the fragment of a URL: zlib, then URL-safe Base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

#[cfg(any(target_family = "wasm", test))]
use super::Scene;
use super::read::{LoadedScene, MAX_FILE_BYTES, TOO_LONG, text_of};
use crate::error::{Error, Result};

const MARK: &str = "#scene=";

pub(crate) fn is_link(text: &str) -> bool {
    text.contains(MARK)
}

/// The fragment for a scene file's bytes.
pub(crate) fn fragment(file: &[u8]) -> String {
    format!("{MARK}{}", BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(file, 9)))
}

#[cfg(any(target_family = "wasm", test))]
impl Scene {
    /// The fragment for this scene. It holds every key, and leaves out the comments to stay short.
    pub(crate) fn to_fragment(&self) -> String {
        fragment(self.to_table().to_string().as_bytes())
    }
}

impl LoadedScene {
    /// Reads the scene file that is in a link.
    pub fn from_link(link: &str) -> Result<Self> {
        let refused = |why: &str| Error::scene(why);
        let damaged = || refused("the link is damaged or cut short; copy all of it again");
        let packed = link.split_once(MARK).and_then(|(_, packed)| BASE64.decode(packed).ok()).ok_or_else(damaged)?;
        let file = decompress_to_vec_zlib_with_limit(&packed, MAX_FILE_BYTES as usize)
            .map_err(|error| if error.status == TINFLStatus::HasMoreOutput { refused(TOO_LONG) } else { damaged() })?;
        // A link may come from anyone, so it reads none of the user's files into a scene.
        let no_file = "a link or a web page cannot read a rule's file; put its text in `code`, as `stormo scenes` does";
        Self::with_files(&text_of(&file[..]).map_err(Error::scene)?, &|_| Err(no_file.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::random::seeds;

    fn refusal(link: &str) -> String {
        LoadedScene::from_link(link).err().unwrap().to_string()
    }

    #[test]
    fn any_scene_comes_back_from_its_link() {
        for mut random in seeds(50) {
            let scene = Scene::random(&mut random);
            let link = format!("https://example.org/stormo/{}", scene.to_fragment());
            assert_eq!(LoadedScene::from_link(&link).unwrap().scene.to_toml(), scene.to_toml());
        }
    }

    #[test]
    fn a_link_reads_no_file_into_a_rule() {
        let text = format!("rule.file = '{}/examples/match.wgsl'", env!("CARGO_MANIFEST_DIR"));
        assert!(
            Scene::from_toml(&text).is_ok() && refusal(&fragment(text.as_bytes())).contains("put its text in `code`")
        );
    }

    #[test]
    fn a_link_of_format_1_still_opens() {
        let LoadedScene { scene, .. } = LoadedScene::from_link(
            "#scene=eNpLyy_KTSxRsFUw5EpKLE4FMpSKSxKLcjLz0ouVuIpTU1OAQuZc0dHFBanJmanFsbFcyfmleSAdxgYGXACEMhOH",
        )
        .unwrap();
        assert_eq!((scene.count(), scene.run.seed, scene.species[0].nearest), (300, 7, 7));
    }

    #[test]
    fn a_link_is_read_as_strictly_as_a_file() {
        for text in ["seed = -1", "format = 2", "[world]\nsise = 3", "seed = "] {
            assert_eq!(refusal(&fragment(text.as_bytes())), Scene::from_toml(text).unwrap_err().to_string());
        }
        assert_eq!(refusal(&fragment(&vec![b' '; 2 << 20])), TOO_LONG);
        let whole = Scene::default().to_fragment();
        for end in MARK.len()..whole.len() {
            assert!(refusal(&whole[..end]).contains("cut short"), "{end}");
        }
    }
}
