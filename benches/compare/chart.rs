//! Draws the headline figures into target/performance.svg, from where the docs take it.

use std::fmt::Write;

use crate::support::project;

const BARS: [(&str, &str); 3] = [
    ("gvkguard", "#1f6feb"),
    ("floor", "#8c959f"),
    ("OPA", "#bc4c00"),
];

pub fn write(panels: &[(&str, [f64; 3])]) {
    let height = panels.len() * 110 + 10;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" font-family="sans-serif" font-size="14">"#
    );
    svg += "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";
    for (panel, (title, values)) in panels.iter().enumerate() {
        let (top, longest) = (panel * 110 + 25, values.iter().copied().fold(0.0, f64::max));
        writeln!(
            svg,
            r#"<text x="12" y="{top}" font-weight="bold">{title}</text>"#
        )
        .unwrap();
        for (row, ((name, colour), value)) in BARS.iter().zip(values).enumerate() {
            let (y, width) = (top + 10 + row * 24, 470.0 * value / longest);
            let bar =
                format!(r#"<rect x="90" y="{y}" width="{width:.0}" height="18" fill="{colour}"/>"#);
            writeln!(
                svg,
                r#"<text x="12" y="{0}">{name}</text>{bar}<text x="{1:.0}" y="{0}">{value:.0}</text>"#,
                y + 14,
                96.0 + width
            )
            .unwrap();
        }
    }
    std::fs::create_dir_all(project("target")).unwrap();
    std::fs::write(project("target/performance.svg"), svg + "</svg>\n").unwrap();
}
