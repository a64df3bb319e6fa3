//! How `analyze` tells a file's frames, times and animals apart.

use crate::support::*;

/// Three abreast at 2 m/s, for frames 0 to 5 at 10 a second. `row` takes the frame and the id, and gives the first cells.
fn abreast(header: &str, row: impl Fn(u32, u32) -> String) -> Folder {
    let rows = (0..6).flat_map(|frame| (0..3).map(move |id| (frame, id)));
    let text: String =
        rows.map(|(frame, id)| format!("{},{},{id}\n", row(frame, id), 0.2 * f64::from(frame))).collect();
    let folder = Folder::new();
    folder.write("film.csv", format!("{header},x,y\n{text}"));
    folder
}

#[track_caller]
fn assert_speed(folder: &Folder, arguments: &str, speed: f64) {
    let measures = folder.run(&format!("analyze {arguments} --measures -"));
    assert_close(&numbers(&measures, "speed"), &[speed; 6], 1e-4 * speed);
    assert_close(&numbers(&measures, "nearest_distance"), &[1.0; 6], 1e-6);
}

#[test]
fn every_type_of_time_and_every_usual_codec_is_read_from_parquet() {
    let folder = Folder::new();
    let written = folder.read_with_python("times");
    assert_eq!(written.lines().count(), 20);
    for (name, seconds) in written.lines().map(|line| line.split_once(' ').unwrap()) {
        assert_speed(&folder, name, 0.2 / seconds.parse::<f64>().unwrap());
    }
}

#[test]
fn dates_and_times_of_day_are_read_from_csv() {
    for start in
        ["2024-04-07 23:59:59.", "2024-04-07T09:00:00.", "25.04.2024 09:00:00.", "0:00:01.", "0 days 00:00:00."]
    {
        assert_speed(&abreast("time,id", |frame, id| format!("{start}{frame}00,{id}")), "film.csv", 2.0);
    }
    let either_way = abreast("time,id", |frame, id| format!("04/07/2024 09:00:0{frame},{id}"));
    either_way.refuses("analyze film.csv", &["line 2", "`time`", "day cannot be its month"]);
}

#[test]
fn a_header_in_a_comment_keeps_its_first_column() {
    assert_speed(&abreast("# id,frame", |frame, id| format!("{id},{frame}")), "film.csv --fps 10", 2.0);
    // As from the Jülich archive, where z is a person's height.
    let folder = abreast("#framerate: 10\n# ID,frame,Z", |frame, id| format!("{id},{frame},1.{id}"));
    folder.write("film.txt", folder.read("film.csv").replace(',', "\t"));
    assert_speed(&folder, "film.txt", 2.0);
    assert!(numbers(&folder.run("analyze film.txt --column z=z --measures -"), "nearest_distance")[0] > 1.004);
}

#[test]
fn ids_that_would_be_lost_are_asked_for_by_the_name_of_their_column() {
    let unnamed = abreast("frame,quality,Ring", |frame, id| format!("{frame},0.{id},{id}"));
    unnamed.refuses("analyze film.csv --fps 10", &["no column `id`", "id=ring"]);
    assert_speed(&unnamed, "film.csv --fps 10 --column id=ring", 2.0);
    let spots = abreast("frame,id,TRACK_ID", |frame, id| format!("{frame},{},{id}", 3 * frame + id));
    spots.refuses("analyze film.csv --fps 10", &["more than one frame", "id=track_id"]);
    assert_speed(&spots, "film.csv --fps 10 --column id=track_id", 2.0);

    let none = abreast("frame", |frame, _| frame.to_string());
    assert!(none.run("analyze film.csv").contains("gaps: not known"));
    let untimed = abreast("t_cam", |frame, _| frame.to_string());
    for command in ["analyze", "run fish --init"] {
        untimed.refuses(&format!("{command} film.csv"), &["--column", "time=t_cam"]);
    }
}

#[test]
fn a_frame_that_comes_early_costs_no_velocity() {
    let folder = Folder::new();
    let rows = (0..=90).step_by(10).chain([93]).map(|frame| format!("{frame},1,{},0\n", 0.5 * f64::from(frame)));
    folder.write("film.csv", "frame,id,x,y\n".to_owned() + &rows.collect::<String>());
    assert_close(&numbers(&folder.run("analyze film.csv --fps 4 --measures -"), "speed"), &[2.0; 11], 1e-6);
    assert!(folder.run("analyze film.csv").contains("gaps: 0,"));
}

#[test]
fn animals_that_are_stamped_one_after_another_are_refused() {
    let all = abreast("time,id", |frame, id| format!("0.{frame}00{id},{id}"));
    for command in ["analyze", "run fish --init"] {
        all.refuses(&format!("{command} film.csv"), &["not stamped with the same times", "`frame`"]);
    }
    let once = abreast("time,id", |frame, id| format!("0.{frame}00{},{id}", u32::from((frame, id) == (3, 2))));
    once.refuses("analyze film.csv", &["not stamped with the same times"]);
    let in_turn = abreast("frame,id", |frame, id| format!("{},{id}", 3 * frame + id));
    in_turn.refuses("analyze film.csv", &["most animals are missing"]);
}
