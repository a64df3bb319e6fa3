//! The viewer under a headless Weston. Wayland sends a window's first events in another order than X11 does.

use std::process::{Command, Stdio};

use crate::support::*;
use crate::window::spawn;

#[test]
fn the_viewer_draws_at_a_scale_of_2_and_says_why_if_it_cannot_open() {
    let folder = Folder::new();
    let on_weston = |mut command: Command| {
        command.current_dir(folder.path("")).env("XDG_RUNTIME_DIR", folder.path(""));
        command.env("WAYLAND_DISPLAY", "weston").env_remove("DISPLAY");
        command
    };
    // Its debugging lets any program take a screenshot. Its kiosk shell would show no window, for want of a keyboard.
    let options = "--backend=headless-backend.so --use-pixman --no-config --debug --socket=weston --scale=2 \
                   --width=640 --height=480";
    let _weston = spawn(on_weston(Command::new("weston")).args(options.split_whitespace()).stderr(Stdio::null()));
    eventually("Weston", || folder.path("weston").exists().then_some(()));

    let refused = on_weston(folder.command("--adapter abacus")).output().unwrap();
    assert_fails(&refused, 2, &["`abacus`"]);

    let _viewer = spawn(&mut on_weston(folder.command("--count 100 --size 420x320 --paused --adapter llvmpipe")));
    eventually("water, 840 pixels wide", || {
        assert!(on_weston(Command::new("weston-screenshooter")).status().unwrap().success());
        let name = folder.files().into_iter().find(|name| name.ends_with(".png")).unwrap();
        let picture = folder.image(&name);
        std::fs::remove_file(folder.path(&name)).unwrap();
        let water_in = |row: &[[u8; 3]]| row.iter().filter(|[red, _, blue]| blue / 2 > *red && *blue > 50).count();
        (picture.pixels.chunks(picture.width).map(water_in).max() == Some(840)).then_some(())
    });
}
