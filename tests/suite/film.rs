//! Videos, read back with ffprobe and ffmpeg.

use std::process::Command;

use crate::support::*;

const CLIP: &str = "render starlings --count 300 --size 160x90 --seconds 0.25 --fps 24 --set camera.distance=12 \
                    --set look.boid_size=1.4";

fn tool(folder: &Folder, command: &str) -> Vec<u8> {
    let mut words = command.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder.path("")).output();
    let output = output.expect("scripts/test installs ffmpeg");
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn probe(folder: &Folder, name: &str) -> serde_json::Value {
    let report = tool(folder, &format!("ffprobe -v error -count_frames -show_streams -of json {name}"));
    serde_json::from_slice::<serde_json::Value>(&report).unwrap()["streams"][0].take()
}

/// As a player would show it, by the color tags in the file.
fn frame(folder: &Folder, name: &str, number: u32) -> Image {
    // ffmpeg's own VP9 decoder leaves out the alpha.
    let decoder = if name.ends_with("webm") { "-c:v libvpx-vp9" } else { "" };
    let filters = format!("select=eq(n\\,{number}),scale=flags=accurate_rnd+full_chroma_int,format=rgba");
    Image::from_png(&tool(
        folder,
        &format!("ffmpeg -v error {decoder} -i {name} -vf {filters} -frames:v 1 -c:v png -f image2pipe -"),
    ))
}

#[test]
fn each_format_has_the_size_frames_and_colors_of_the_pictures() {
    let folder = Folder::new();
    folder.run(&format!("{CLIP} --frames 3..3 --out still.png"));
    let still = folder.image("still.png");
    for (name, codec, pixels) in [
        ("a.mp4", "h264", "yuv420p"),
        ("a.MOV", "prores", "yuv444p1"),
        ("a.webm", "vp9", "yuv420p"),
        ("a.gif", "gif", "bgra"),
    ] {
        folder.run(&format!("{CLIP} --out {name}"));
        let stream = probe(&folder, name);
        assert!(stream["width"] == 160 && stream["height"] == 90 && stream["nb_read_frames"] == "6", "{stream}");
        assert!(stream["codec_name"] == codec && stream["pix_fmt"].as_str().unwrap().starts_with(pixels), "{stream}");
        assert!(codec == "gif" || (stream["r_frame_rate"] == "24/1" && stream["color_space"] == "bt709"), "{stream}");
        let shown = frame(&folder, name, 3);
        let shift = [0, 1, 2].map(|channel| (shown.mean_color()[channel] - still.mean_color()[channel]).abs());
        assert!(shift.iter().all(|shift| *shift < 1.0), "{name} shifts the colors by {shift:?}");
        assert!(shown.distance(&still) < 3.0 && shown.alpha.iter().all(|alpha| *alpha == 255), "{name}");
    }
    assert_eq!(probe(&folder, "a.MOV")["profile"], "4444");
    assert_eq!(folder.files().len(), 6, "the GIF has its scene beside it");
}

#[test]
fn a_deep_mov_is_true_to_better_than_eight_bits_and_keeps_a_rate_that_is_a_ratio() {
    let folder = Folder::new();
    let sky = "render starlings --count 0 --size 160x90 --seconds 0.1 --fps 24000/1001 --set camera.pitch=-60";
    folder.run(&format!("{sky} --bits 16 --frames 0..0 --out still.png"));
    let still = image::open(folder.path("still.png")).unwrap().into_rgb16();
    let [deep, usual] = ["--bits 16", ""].map(|depth| {
        folder.run(&format!("{sky} {depth} --out a.mov"));
        let decode = "-vf scale=flags=accurate_rnd+full_chroma_int,format=rgb48be -frames:v 1 -c:v png -f image2pipe -";
        let shown = image::load_from_memory(&tool(&folder, &format!("ffmpeg -v error -i a.mov {decode}"))).unwrap();
        let errors: Vec<f64> =
            shown.into_rgb16().iter().zip(&*still).map(|(a, b)| f64::from(*a) - f64::from(*b)).collect();
        let shift = mean(&errors, |error| *error);
        mean(&errors, |error| (error - shift).abs()) / 257.0
    });
    assert!(deep < 0.25 && deep < 0.7 * usual, "off by {deep} and {usual} of an 8-bit step");
    assert_eq!(probe(&folder, "a.mov")["r_frame_rate"], "24000/1001");
}

#[test]
fn transparent_files_hold_the_animals_alone_with_straight_alpha() {
    let folder = Folder::new();
    let clip =
        format!("{CLIP} --set species.body=arrow --set species.length=0.6 --set look.backdrop=plain --motion-blur");
    folder.run(&format!("{clip} --frames 3..3 --out whole.png"));
    folder.run(&format!("{clip} --frames 3..3 --transparent --out cut.png"));
    let (whole, cut) = (folder.image("whole.png"), folder.image("cut.png"));
    assert!(
        [0..=0, 20..=235, 255..=255].iter().all(|range| cut
            .alpha
            .iter()
            .filter(|alpha| range.contains(*alpha))
            .count()
            > 200)
    );
    for ((color, alpha), expected) in cut.pixels.iter().zip(&cut.alpha).zip(&whole.pixels) {
        let over_white = color.map(|part| 255.0 + (f64::from(part) - 255.0) * f64::from(*alpha) / 255.0);
        assert!((0..3).all(|channel| (over_white[channel] - f64::from(expected[channel])).abs() < 2.0));
    }
    for name in ["a.mov", "a.webm"] {
        folder.run(&format!("{clip} --transparent --out {name}"));
        let stream = probe(&folder, name);
        let has_alpha = stream["pix_fmt"].as_str().unwrap().starts_with("yuva444")
            || stream["tags"].to_string().to_lowercase().contains(r#""alpha_mode":"1""#);
        assert!(has_alpha && stream["nb_read_frames"] == "6", "{stream}");
        let errors: Vec<u8> =
            frame(&folder, name, 3).alpha.iter().zip(&cut.alpha).map(|(a, b)| a.abs_diff(*b)).collect();
        assert!(mean(&errors, |error| (*error).into()) < 3.0, "{name}");
    }
    assert!(folder.render("fish --count 0 --transparent").alpha.iter().all(|alpha| *alpha == 0), "no water or specks");
}

#[test]
fn some_frames_equal_the_same_frames_of_the_whole() {
    for options in ["", "--motion-blur --samples 3", "--motion-blur --samples 2 --set camera.view=boid"] {
        let folder = Folder::new();
        let clip = format!("render fish --count 300 --size 160x90 --warmup 0.1 --seconds 0.3 --fps 23 {options}");
        let clip = format!("{clip} --set predator.enabled=true --set camera.orbit=30");
        folder.run(&format!("{clip} --out whole-%04d.png"));
        folder.run(&format!("{clip} --frames 4..5 --out part-%04d.png"));
        assert_eq!(folder.files()[..3], ["part-0004.png", "part-0005.png", "whole-0000.png"]);
        for number in [4, 5] {
            let [part, whole] = ["part", "whole"].map(|name| folder.image(&format!("{name}-000{number}.png")));
            assert_eq!(part.differences(&whole, 0), 0, "frame {number} with {options}");
        }
        assert!(folder.image("part-0004.png").differences(&folder.image("part-0005.png"), 0) > 1000);
    }
}

#[test]
fn motion_blur_draws_a_body_out_by_half_a_frames_travel() {
    let folder = Folder::new();
    folder.write("still.toml", still("fish", "body=arrow").to_toml());
    folder.write("one.csv", "x,y,vx,vy\n-1,0,2,0\n");
    let shot =
        format!("still.toml --init one.csv {FIXED_CAMERA} --set camera.distance=2 --seconds 0.5 --fps 5 --transparent");
    let [sharp, smooth, blurred] = ["", "--samples 32", "--samples 32 --motion-blur"].map(|options| {
        let image = folder.render(&format!("{shot} {options}"));
        let weighed = |of: &dyn Fn(f64) -> f64| {
            image
                .alpha
                .iter()
                .enumerate()
                .map(|(index, alpha)| of((index % 300) as f64) * f64::from(*alpha))
                .sum::<f64>()
        };
        let middle = weighed(&|x| x) / weighed(&|_| 1.0);
        [weighed(&|_| 1.0), middle, weighed(&|x| (x - middle).powi(2)) / weighed(&|_| 1.0)]
    });
    for other in [smooth, blurred] {
        assert!((other[0] / sharp[0] - 1.0).abs() < 0.05 && (other[1] - sharp[1]).abs() < 0.5, "{sharp:?} {other:?}");
    }
    // An even spread over a length adds a twelfth of its square to the variance.
    let travel = 0.2 * 100.0 / 27.5_f64.to_radians().tan() / 2.0;
    assert!(((12.0 * (blurred[2] - smooth[2])).sqrt() / travel - 1.0).abs() < 0.05, "{smooth:?} {blurred:?}");
}

#[test]
fn what_cannot_be_filmed_is_refused_before_any_work() {
    let folder = Folder::new();
    // No such adapter would be the error if a GPU were opened first.
    let render = "render fish --adapter none";
    for (options, words) in [
        ("--out a.mp4 --size 161x90", ["even", "162x90"]),
        ("--out a.mp4 --transparent", ["alpha", ".mov"]),
        ("--out a.gif --transparent", ["alpha", ".webm"]),
        ("--out a.gif --fps 60", ["50", "--fps"]),
        ("--out a.gif --seconds 60", ["million pixels", "--size"]),
        ("--out a.avi", [".mp4", ".png"]),
        ("--out a-%03d.png", ["%04d", "a-%03d.png"]),
        ("--out a-%04d.mp4", ["%04d", "video"]),
        ("--out a.mp4 --frames 5..2", ["--frames", "0..99"]),
        ("--out a.mp4 --frames 0..30 --seconds 1", ["0 to 29", "--seconds"]),
        ("--out a.png --frames 0..1", ["one frame", "%04d"]),
        ("--out a.png --motion-blur --samples 1", ["--samples", "2 or more"]),
    ] {
        folder.refuses(&format!("{render} {options}"), &words);
    }
    let output = folder.command(&format!("{render} --out a.mp4")).env("PATH", folder.path("")).output().unwrap();
    assert_fails(&output, 1, &["ffmpeg", "install", "%04d.png"]);
    assert!(folder.files().is_empty(), "{:?}", folder.files());
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_fails_leaves_the_old_video_and_one_that_only_chatters_does_not_fail() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("a.mp4", "old");
    for (script, words) in [
        ("echo gif", "no libx264 encoder"),
        ("[ $2 = -encoders ] && echo libx264 && exit; /bin/cat >/dev/null; echo [error] Disk full >&2", "Disk full"),
        ("[ $2 = -encoders ] && echo libx264 && exit; echo No space left >&2; exit 1", "No space left"),
    ] {
        folder.write("script", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(folder.path("script"), PermissionsExt::from_mode(0o755)).unwrap();
        std::fs::rename(folder.path("script"), folder.path("ffmpeg")).unwrap();
        let output = folder.command(&format!("{CLIP} --out a.mp4")).env("PATH", folder.path("")).output().unwrap();
        assert_fails(&output, 1, &[words]);
        assert_eq!((folder.read("a.mp4"), folder.files().len()), ("old".into(), 2));
    }
    folder.write(
        "ffmpeg",
        "#!/bin/sh\n[ $2 = -encoders ] && echo libx264 && exit; echo chatter >&2; /bin/cat >/dev/null",
    );
    assert!(folder.command(&format!("{CLIP} --out a.mp4")).env("PATH", folder.path("")).status().unwrap().success());
}
