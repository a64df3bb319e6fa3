//! The cards keep inside the window and off each other.

use super::*;

#[test]
fn at_every_size_the_cards_are_apart_and_the_flock_is_clear_of_them() {
    for window in [[1280.0, 720.0], [640.0, 400.0], [360.0, 640.0], [740.0, 360.0]] {
        let overrides = Overrides { count: Some(20), set: vec![("look.highlight".into(), "1".into())], seed: None };
        let mut app = TestApp::launch(InitialScene::of(Source::named("fish", overrides)).unwrap(), &[], window);
        for page in TABS.map(|(page, _)| page).into_iter().chain([Page::Help]) {
            app.0.state_mut().0.open(page);
            app.workspace().paused = true;
            app.settle();
            while app.workspace().needs_another_frame() {
                app.0.step();
            }
            let area_of = |name: &str| app.0.ctx.memory(|memory| memory.area_rect(Id::unique(name)));
            let cards: Vec<egui::Rect> = ["Panel", "Playback", "Legend"].into_iter().filter_map(area_of).collect();
            let (picture, what) = (app.0.ctx.content_rect(), format!("{page:?} in {window:?}: {cards:?}"));
            let center = app.0.state().1.run.camera.as_ref().unwrap().framing.center;
            let flock = picture.center() + picture.height() * vec2(center.x, center.y);
            assert!(cards.len() >= 2 && (page != Page::Home || app.says("Animal 1")), "{what}");
            for (index, card) in cards.iter().enumerate() {
                assert!(picture.contains_rect(*card) && card.distance_to_pos(flock) > 0.1 * picture.height(), "{what}");
                assert!(!cards[..index].iter().any(|other| other.intersects(*card)), "{what}");
            }
        }
    }
}
