//! The middle and the spread of a figure over the turns of a benchmark.

use std::fmt;

pub struct Quartiles {
    lower: f64,
    pub median: f64,
    upper: f64,
}

impl Quartiles {
    pub fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let [lower, median, upper] = [1, 2, 3].map(|quarters| values[values.len() * quarters / 4]);
        Self { lower, median, upper }
    }
}

impl fmt::Display for Quartiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}× ({:.2} to {:.2})", self.median, self.lower, self.upper)
    }
}

#[test]
fn quartiles_do_not_depend_on_order_or_outliers() {
    let ratios = vec![1.9, 40.0, 1.5, 0.1, 1.8, 1.7, 1.6];
    assert_eq!(Quartiles::of(ratios).to_string(), "1.70× (1.50 to 1.90)");
}
