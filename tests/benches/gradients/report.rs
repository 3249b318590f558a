//! The figures as a Markdown table and as a plot.

use std::fmt::Write;

use crate::{Cost, Row};

/// The name, the colour and the cost of each gradient.
type Series = (&'static str, &'static str, fn(&Row) -> Option<Cost>);
const SERIES: [Series; 3] = [
    ("By hand", "#8a8f98", |row| Some(row.by_hand)),
    ("enzyme-rules", "#0072b2", |row| Some(row.ours)),
    ("Enzyme", "#e69f00", |row| row.enzyme),
];

fn ratios(row: &Row) -> [Option<f64>; 5] {
    let [by_hand, ours, enzyme] = SERIES.map(|(.., cost)| cost(row).map(|it| it.seconds / row.function.seconds));
    let over = |top: Option<f64>, bottom: Option<f64>| Some(top? / bottom?);
    [by_hand, ours, enzyme, over(ours, by_hand), over(enzyme, ours)]
}

fn cell(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

pub fn table(rows: &[Row]) -> String {
    let mut text = String::from(
        "| Kernel | Function, ms | By hand | Ours | Enzyme | Ours / by hand | Enzyme / ours | Peak MiB: by hand, ours, Enzyme |\n\
         | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n",
    );
    for row in rows {
        let times = ratios(row).map(|ratio| cell(ratio, 2)).join(" | ");
        let peaks = SERIES.map(|(.., cost)| cell(cost(row).map(|it| it.peak_kib / 1024.0), 0)).join(", ");
        _ = writeln!(text, "| {} | {:.2} | {times} | {peaks} |", row.kernel, row.function.seconds * 1e3);
    }
    let mean = |column: usize| {
        let logarithms: Vec<f64> = rows.iter().filter_map(|row| Some(ratios(row)[column]?.ln())).collect();
        cell((!logarithms.is_empty()).then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()), 2)
    };
    text + &format!("| Geometric mean | | {} | |\n", [0, 1, 2, 3, 4].map(mean).join(" | "))
}

/// One dot for each gradient, on a logarithmic axis.
pub fn plot(rows: &[Row]) -> String {
    let all = || rows.iter().flat_map(|row| ratios(row).into_iter().take(3).flatten().map(f64::log2));
    let (low, high) = (all().fold(0.0, f64::min).floor(), all().fold(1.0, f64::max).ceil());
    let x = |power: f64| 110.0 + 500.0 * (power - low) / (high - low);
    let bottom = 45 + 28 * rows.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 {}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='360' y='{}' text-anchor='middle'>time of value and gradient, over that of the function</text>\n",
        bottom + 50,
        bottom + 40
    );
    for power in low as i32..=high as i32 {
        let (at, label) = (x(power.into()), 2f64.powi(power));
        _ = writeln!(svg, "<path d='M{at:.0} 40V{bottom}' stroke='#ddd'/>");
        _ = writeln!(svg, "<text x='{at:.0}' y='{}' text-anchor='middle'>{label}</text>", bottom + 18);
    }
    for (place, (name, colour, _)) in SERIES.into_iter().enumerate() {
        let left = 180 + 130 * place;
        _ = writeln!(
            svg,
            "<circle cx='{left}' cy='20' r='5' fill='{colour}'/><text x='{}' y='25'>{name}</text>",
            left + 10
        );
    }
    for (row, y) in rows.iter().zip((56..).step_by(28)) {
        _ = writeln!(svg, "<text x='95' y='{}' text-anchor='end'>{}</text>", y + 4, row.kernel);
        for (((_, colour, _), ratio), lift) in SERIES.into_iter().zip(ratios(row)).zip([-4, 0, 4]) {
            let Some(ratio) = ratio else { continue };
            _ = writeln!(svg, "<circle cx='{:.0}' cy='{}' r='5' fill='{colour}'/>", x(ratio.log2()), y + lift);
        }
    }
    svg + "</svg>\n"
}
