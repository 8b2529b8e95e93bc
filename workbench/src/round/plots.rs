//! Line plots, as inline SVG.

use maud::{Markup, html};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 220.0;
const LEFT: f64 = 52.0;
const MARGIN: f64 = 30.0;

pub struct Series {
    pub name: &'static str,
    /// The CSS class that colours it.
    pub class: &'static str,
    pub points: Vec<(f64, f64)>,
}

pub struct Plot<'a> {
    pub title: &'a str,
    pub x_label: &'a str,
    pub y_unit: &'a str,
    pub x_range: (f64, f64),
    pub marks_points: bool,
}

/// A step of 1, 2 or 5 times a power of ten that cuts `span` into at most five.
fn tick_step(span: f64) -> f64 {
    let power = 10f64.powf((span / 5.0).log10().floor());
    [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power).into_iter().find(|step| span / step <= 5.0).unwrap_or(power)
}

fn ticks(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    ((low / step).ceil() as i64..=(high / step + 1e-9).floor() as i64)
        .map(move |count| (count as f64 * step * 1e6).round() / 1e6)
}

impl Plot<'_> {
    pub fn draw(&self, series: &[Series]) -> Markup {
        let highest = series.iter().flat_map(|series| &series.points).map(|point| point.1).fold(0.0, f64::max);
        let y_step = tick_step(if highest > 0.0 { highest } else { 5.0 });
        let (top, (low, high)) = ((highest / y_step).ceil().max(1.0) * y_step, self.x_range);
        let x = |value: f64| (LEFT + (value - low) / (high - low) * (WIDTH - LEFT - MARGIN)).round();
        let y = |value: f64| (HEIGHT - MARGIN - 8.0 - value / top * (HEIGHT - MARGIN - 20.0)).round();
        html! {
            figure {
                figcaption { b { (self.title) } @for series in series { " " span class=(series.class) { "● " (series.name) } } }
                svg viewBox=(format!("0 0 {WIDTH} {HEIGHT}")) role="img" aria-label=(self.title) {
                    @for tick in ticks(0.0, top, y_step) {
                        line.grid x1=(LEFT) x2=(WIDTH - MARGIN) y1=(y(tick)) y2=(y(tick)) {}
                        text x=(LEFT - 6.0) y=(y(tick) + 4.0) text-anchor="end" { (tick) (self.y_unit) }
                    }
                    @for tick in ticks(low, high, tick_step(high - low).max(1.0)) {
                        text x=(x(tick)) y=(HEIGHT - 20.0) text-anchor="middle" { (tick) }
                    }
                    text x=((LEFT + WIDTH - MARGIN) / 2.0) y=(HEIGHT - 3.0) text-anchor="middle" { (self.x_label) }
                    @for series in series {
                        polyline class=(series.class) points=(series.points.iter()
                            .map(|(a, b)| format!("{},{} ", x(*a), y(*b))).collect::<String>()) {}
                        @for (a, b) in series.points.iter().filter(|_| self.marks_points) {
                            circle class=(series.class) cx=(x(*a)) cy=(y(*b)) r="3.5" {}
                        }
                    }
                }
            }
        }
    }
}
