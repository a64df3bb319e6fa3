//! Writes studies side by side as one page of HTML, which needs no other file and has no script.

use super::figures::Figures;
use super::plots::{Plot, Style, escaped, rounded};
use super::study::Study;
use crate::field::mean;

/// One for each study.
const COLORS: [&str; 4] = ["#2a7fd4", "#dd7426", "#2f9d6e", "#c84b68"];
/// Two plots share an axis unless one would then fill less than this share of it.
const LEAST_SHARE_OF_AXIS: f64 = 0.15;
const LEADERS_LISTED: usize = 5;

/// A row of a table: its name, and a study's cell.
type Row = (&'static str, fn(&Study, &Figures) -> String);
/// A plot's caption, and a study's plot, if it has the data.
type Drawing = (&'static str, fn(&Study, &Figures) -> Option<Plot>);

struct Section {
    title: &'static str,
    method: &'static str,
    rows: &'static [Row],
    plots: &'static [Drawing],
}

fn with_unit(number: f64, unit: &str) -> String {
    if number.is_finite() { format!("{} {unit}", rounded(number)) } else { rounded(number) }
}

fn speed_unit(study: &Study) -> String {
    format!("{}/{}", study.length_unit, if study.time_unit == "s" { "s" } else { "frame" })
}

fn mean_of(study: &Study, measure: &str) -> f64 {
    study.measures.iter().find(|(name, _)| *name == measure).map_or(f64::NAN, |(_, statistics)| statistics.mean)
}

fn over_time(study: &Study, measure: &str, label: String) -> Option<Plot> {
    let (_, statistics) = study.measures.iter().find(|(name, _)| *name == measure)?;
    Plot::new(Style::Line, [format!("time ({})", study.time_unit), label], vec![statistics.over_time.clone()])
}

fn by_distance(study: &Study, style: Style, labels: [&str; 2], points: &[[f64; 2]]) -> Option<Plot> {
    Plot::new(style, [format!("{} ({})", labels[0], study.length_unit), labels[1].into()], vec![points.into()])
}

fn leaders<'a>(leaders: impl Iterator<Item = &'a super::turns::Leader>, unit: &str) -> String {
    let listed = leaders.take(LEADERS_LISTED).map(|one| format!("{} ({})", one.id, with_unit(one.lead, unit)));
    Some(Vec::from_iter(listed).join(", ")).filter(|list| !list.is_empty()).unwrap_or(rounded(f64::NAN))
}

const SECTIONS: [Section; 8] = [
    Section {
        title: "Motion",
        method: "Order is the length of the mean unit heading: 1 when all head one way. Milling is the length of the mean \
                 of (unit vector from the centroid) × (unit heading): 1 when all circle it one way. Both are means over \
                 every frame. A gap is left out, and never bridged.",
        rows: &[
            ("Animals in a frame", |study, _| rounded(mean_of(study, "count"))),
            ("Order", |study, _| rounded(mean_of(study, "order"))),
            ("Milling", |study, _| rounded(mean_of(study, "milling"))),
            ("Speed", |study, _| with_unit(mean_of(study, "speed"), &speed_unit(study))),
        ],
        plots: &[
            ("Some paths from the start, seen from above", |study, _| {
                let labels = ["x", if study.dimensions == 2 { "y" } else { "z" }]
                    .map(|axis| format!("{axis} ({})", study.length_unit));
                Plot::new(
                    Style::Map { is_y_down: study.is_y_down || study.dimensions == 3 },
                    labels,
                    study.paths.clone(),
                )
            }),
            ("Animals in view", |study, _| over_time(study, "count", "count".into())),
            ("Order", |study, _| Some(over_time(study, "order", "order".into())?.reaching(1.0))),
            ("Milling", |study, _| Some(over_time(study, "milling", "milling".into())?.reaching(1.0))),
            ("Mean speed", |study, _| over_time(study, "speed", format!("speed ({})", speed_unit(study)))),
            ("Share in the largest group", |study, _| {
                Some(over_time(study, "largest_group", "share".into())?.reaching(1.0))
            }),
        ],
    },
    Section {
        title: "Shape",
        method: "The axes are those of the covariance of the group's positions, thinnest first, and a spread is the standard \
                 deviation along one. Proportions are medians over the frames. In 3D, an upright thin axis gives 1, and a \
                 level one 0 (Ballerini and others, 2008).",
        rows: &[
            ("Spreads", |study, all| {
                format!(
                    "{} {}",
                    Vec::from_iter(all.shape.spreads.iter().copied().map(rounded)).join(", "),
                    study.length_unit
                )
            }),
            ("Proportions", |_, all| Vec::from_iter(all.shape.proportions.iter().copied().map(rounded)).join(" : ")),
            ("Thin axis · up", |_, all| rounded(all.shape.thin_axis_upright)),
        ],
        plots: &[],
    },
    Section {
        title: "Spacing",
        method: "The distance from each animal to the nearest other, tracked or not. Points at random in a volume give an SD \
                 over the mean of 0.36, and in a plane 0.52; animals that keep their distance give less. The edge and the \
                 center are the group's outer and inner fifths.",
        rows: &[
            ("Distance to the nearest", |study, all| with_unit(all.spacing.nearest_distance, study.length_unit)),
            ("Its SD / mean", |_, all| rounded(all.spacing.variation)),
            ("At the edge / at the center", |_, all| rounded(all.spacing.edge_over_center)),
        ],
        plots: &[
            ("Distances to the nearest", |study, all| {
                by_distance(study, Style::Bars, ["distance", "share"], &all.spacing.histogram)
            }),
            ("Their mean", |study, _| {
                over_time(study, "nearest_distance", format!("distance ({})", study.length_unit))
            }),
        ],
    },
    Section {
        title: "Where the nearest is",
        method: "The bearing is the angle from an animal's heading to its nearest neighbor: 0° is ahead, and 180° behind. \
                 Beside is from 60° to 120°.",
        rows: &[
            ("Share with the nearest beside", |_, all| rounded(all.bearing.share_beside)),
            ("By chance", |_, all| rounded(all.bearing.share_beside_by_chance)),
        ],
        plots: &[("Bearings of the nearest", |_, all| {
            let labels = ["bearing (degrees)", "times as often as by chance"].map(String::from);
            Some(Plot::new(Style::Bars, labels, vec![all.bearing.over_chance.clone()])?.with_level(1.0, "chance"))
        })],
    },
    Section {
        title: "Correlation",
        method: "The mean dot product of two animals' departures from the group's mean velocity, by their distance, over the \
                 mean squared departure. The correlation length is where it first falls through zero, and the group's length \
                 is the greatest distance within it (Cavagna and others, 2010). The departures sum to zero, so the curve must \
                 cross somewhere. Of a group of over 5,000, a sample is paired.",
        rows: &[
            ("Correlation length", |study, all| with_unit(all.correlation.length, study.length_unit)),
            ("Over the group's length", |_, all| rounded(all.correlation.length / all.correlation.group_length)),
        ],
        plots: &[("Correlation of velocities", |study, all| {
            Some(
                by_distance(study, Style::Dots, ["distance", "correlation"], &all.correlation.curve)?
                    .with_level(0.0, ""),
            )
        })],
    },
    Section {
        title: "Changing neighbors",
        method: "The share of an animal's nearest neighbors that are still among them after a time, of the animals that are \
                 seen at both moments (Cavagna and others, 2013). It counts a quarter of the others, up to ten. The half-life \
                 is the time in which that share falls halfway to chance.",
        rows: &[
            ("Neighbors counted", |_, all| all.exchange.neighbors.to_string()),
            ("Half-life", |study, all| with_unit(all.exchange.half_life, study.time_unit)),
        ],
        plots: &[("Neighbors kept", |study, all| {
            let plot = Plot::new(
                Style::Dots,
                [format!("time ({})", study.time_unit), "share kept".into()],
                vec![all.exchange.share_kept.clone()],
            );
            Some(plot?.with_level(all.exchange.share_by_chance, "chance").reaching(1.0))
        })],
    },
    Section {
        title: "Turns",
        method: "A turn is a jump in the mean sideways acceleration of a group whose order is over 0.5. Each animal's delay is \
                 that of its own jump after the first animal's. A turn is a wave if the delays and the distances from some \
                 animal have a correlation over 0.7, and the line through them gives its speed (Attanasi and others, 2014). \
                 --turn-span sets the span over which accelerations are averaged.",
        rows: &[
            ("Span", |study, all| with_unit(all.turns.span, study.time_unit)),
            ("Share of the time searched", |_, all| rounded(all.turns.share_of_time_searched)),
            ("Animals followed at once", |_, all| all.turns.animals_followed.to_string()),
            ("Turns", |_, all| all.turns.found.len().to_string()),
            ("Mean delay", |study, all| {
                with_unit(mean(all.turns.found.iter().map(|turn| turn.mean_delay)), study.time_unit)
            }),
            ("Turns that are one wave", |_, all| {
                all.turns.found.iter().filter(|turn| turn.speed.is_some()).count().to_string()
            }),
            ("Their mean speed", |study, all| {
                with_unit(mean(all.turns.found.iter().filter_map(|turn| turn.speed)), &speed_unit(study))
            }),
        ],
        plots: &[("Each turn's mean delay", |study, all| {
            let points = all.turns.found.iter().map(|turn| [turn.time, turn.mean_delay]).collect();
            Plot::new(
                Style::Scatter,
                ["time", "delay"].map(|name| format!("{name} ({})", study.time_unit)),
                vec![points],
            )
        })],
    },
    Section {
        title: "Who leads",
        method: "An animal's lead is the delay at which the mean heading of the others agrees best with its own, so a follower's \
                 is negative (after Nagy and others, 2010). It has none if they agree by under 0.5 at every delay, or if the \
                 best is not within 3.2 spans.",
        rows: &[
            ("Animals with a clear lead or lag", |_, all| all.leaders.len().to_string()),
            ("Farthest ahead", |study, all| leaders(all.leaders.iter().filter(|one| one.lead > 0.0), study.time_unit)),
            ("Farthest behind", |study, all| {
                leaders(all.leaders.iter().rev().filter(|one| one.lead < 0.0), study.time_unit)
            }),
        ],
        plots: &[("Leads, from the first animal to the last", |study, all| {
            let points = all.leaders.iter().zip(1..).map(|(one, rank)| [f64::from(rank), one.lead]).collect();
            Some(
                Plot::new(Style::Scatter, ["rank".into(), format!("lead ({})", study.time_unit)], vec![points])?
                    .with_level(0.0, ""),
            )
        })],
    },
];

/// The studies must have their figures.
pub(super) fn html(studies: &[Study]) -> String {
    let studies: Vec<(&Study, &Figures)> =
        studies.iter().filter_map(|study| Some((study, study.figures.as_ref()?))).collect();
    let title = escaped(&Vec::from_iter(studies.iter().map(|(study, _)| study.title())).join(" and "));
    let columns = studies.len().clamp(2, COLORS.len());
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}:root {{ --columns: {columns}; }}\n</style>\n<h1>{title}</h1>\n",
        include_str!("page.css")
    );
    let sources: String =
        studies.iter().zip(COLORS.iter().cycle()).map(|(study, color)| source(study, color)).collect();
    page += &if studies.len() > 1 { format!("<div class=\"columns\">{sources}</div>\n") } else { sources };
    for section in &SECTIONS {
        page += &format!("<h2>{}</h2>\n<p class=\"method\">{}</p>\n", section.title, section.method);
        let (table, plots) = (
            table(section.rows, &studies),
            String::from_iter(section.plots.iter().map(|drawing| plots(drawing, &studies))),
        );
        page += &match studies.len() {
            1 if section.plots.len() < 2 => format!("<div class=\"columns\">{table}{plots}</div>\n"),
            _ => format!("{table}<div class=\"columns\">{plots}</div>\n"),
        };
    }
    page + &format!(
        "<footer>Made by Stormo {}. A dash stands for a figure that the file cannot give.</footer>\n</html>\n",
        env!("CARGO_PKG_VERSION")
    )
}

/// What a study's file holds, and how it was read.
fn source((study, figures): &(&Study, &Figures), color: &str) -> String {
    let (frames, duration) = (study.frames, with_unit(study.times[1] - study.times[0], study.time_unit));
    let animals = study
        .animals
        .map_or("no ids".into(), |animals| format!("{animals} animals, with {} gaps", study.gaps.absences));
    let mut facts = vec![
        format!("{frames} frames over {duration}; {animals}"),
        format!("read as {}, in {}D", study.layout, study.dimensions),
    ];
    facts.extend(study.assumed.iter().cloned());
    facts.push(format!("velocities are {}", study.velocities));
    facts.push(format!("groups have {}", study.groups));
    facts.push(match figures.group_distance {
        Some(_) => "the shape and the correlation are those of the largest chain of animals at that distance".into(),
        None => "the shape and the correlation are those of all the animals together".into(),
    });
    if figures.frames_sampled < frames {
        facts.push(format!(
            "those, the spacing and the bearings are from {} evenly spaced frames",
            figures.frames_sampled
        ));
    }
    if study.frames_per_point > 1 {
        facts.push(format!("in plots over time, each point is the mean of {} frames", study.frames_per_point));
    }
    let items: String = facts.iter().map(|fact| format!("<li>{}</li>", escaped(fact))).collect();
    format!("<div><h3 style=\"color: {color}\">{}</h3><ul>{items}</ul></div>\n", escaped(&study.title()))
}

fn table(rows: &[Row], studies: &[(&Study, &Figures)]) -> String {
    let mut table = String::from("<table>");
    if studies.len() > 1 {
        let heading = |((study, _), color): (&(&Study, _), &&str)| {
            format!("<th style=\"color: {color}\">{}</th>", escaped(&study.title()))
        };
        table +=
            &format!("<tr><td></td>{}</tr>", String::from_iter(studies.iter().zip(COLORS.iter().cycle()).map(heading)));
    }
    for (name, cell) in rows {
        let cells = studies.iter().map(|(study, figures)| format!("<td>{}</td>", escaped(&cell(study, figures))));
        table += &format!("<tr><td>{name}</td>{}</tr>\n", String::from_iter(cells));
    }
    table + "</table>"
}

/// One kind of plot, for each study.
fn plots((caption, draw): &Drawing, studies: &[(&Study, &Figures)]) -> String {
    let mut plots: Vec<Option<Plot>> = studies.iter().map(|(study, figures)| draw(study, figures)).collect();
    if plots.iter().all(Option::is_none) {
        return String::new();
    }
    for axis in [0, 1] {
        share_axis(&mut Vec::from_iter(plots.iter_mut().flatten()), axis);
    }
    let figure = |((plot, (study, _)), color): ((&Option<Plot>, &(&Study, _)), &&str)| {
        let caption = if studies.len() > 1 { format!("{caption}: {}", study.title()) } else { (*caption).into() };
        let picture =
            plot.as_ref().map_or("<p class=\"none\">Nothing to plot.</p>".into(), |plot| plot.svg(color, &caption));
        format!("<figure><figcaption>{}</figcaption>{picture}</figure>\n", escaped(&caption))
    };
    plots.iter().zip(studies).zip(COLORS.iter().cycle()).map(figure).collect()
}

/// Gives plots one range on an axis, so that they can be compared by eye, if they have one unit and are alike in size.
fn share_axis(plots: &mut [&mut Plot], axis: usize) {
    let ranges = || plots.iter().map(|plot| plot.ranges[axis]);
    let Some([low, high]) = ranges().reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])]) else { return };
    let is_alike =
        |plot: &&mut Plot| plot.labels[axis] == plots[0].labels[axis] && !matches!(plot.style, Style::Map { .. });
    if plots.iter().all(is_alike) && ranges().all(|own| own[1] - own[0] >= LEAST_SHARE_OF_AXIS * (high - low)) {
        plots.iter_mut().for_each(|plot| plot.ranges[axis] = [low, high]);
    }
}
