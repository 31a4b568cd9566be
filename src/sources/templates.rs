//! Tells a template that nobody has rendered from a manifest with a mistake in it.

/// Prometheus fills these variables in, long after the manifest is applied.
const ALERT_VARIABLES: [&str; 4] = ["$labels", "$value", "$externalLabels", "$externalURL"];

/// Whether the YAML has an action where a key or a value should start. Manifests have actions too,
/// but in quotes, in scalars of several lines, or after other text.
pub fn is_template(yaml: &str) -> bool {
    // The indentation of the key whose scalar may go on in the next lines.
    let mut scalar_owner = None;
    for line in yaml.lines().filter(|line| !line.trim().is_empty()) {
        let content = line.trim_start_matches([' ', '\t', '-']);
        let indentation = line.len() - line.trim_start().len();
        if scalar_owner.is_some_and(|owner| indentation > owner) || content.starts_with('#') {
            continue;
        }
        let value = content
            .split_once(": ")
            .map_or("", |(_, value)| value.trim_start());
        if starts_with_action(content)
            || !content.starts_with(['"', '\'']) && starts_with_action(value)
        {
            return true;
        }
        scalar_owner = if starts_scalar(value) {
            Some(line.len() - content.len())
        } else {
            content.starts_with(['|', '>']).then_some(indentation)
        };
    }
    false
}

/// An anchor or a tag may stand before a map as well.
fn starts_scalar(value: &str) -> bool {
    let mut words = value
        .split_whitespace()
        .skip_while(|word| word.starts_with(['&', '!']));
    words.next().is_some_and(|word| !word.starts_with('#'))
}

fn starts_with_action(text: &str) -> bool {
    let text = text.trim_start_matches(['[', ' ']);
    (text.starts_with("{{") || text.starts_with("{%"))
        && !ALERT_VARIABLES.iter().any(|name| text.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_counts_only_where_yaml_could_not_have_one() {
        for template in [
            "name: {{ .Values.name }}",
            "a:\n  b: 1\n  {{- if .x }}",
            "- {{ . }}",
            "a: |\n  b\n{{ end }}",
            "{% if x %}",
            "- a: |\n    b\n  c: {{ .c }}",
        ] {
            assert!(is_template(template), "{template}");
        }
        for manifest in [
            "a: |\n  {{ range .Alerts }}\n\n  b: {{ .c }}\n bad",
            "- >-\n  {{ .a }}",
            "a: '{{ .b }}'",
            "a: Node {{ .b }} is down",
            "a: {{ $labels.b }}",
            "# {{ .a }}",
            "a: &t |\n  {{ .b }}",
            "a: text\n  {{ .b }} more",
        ] {
            assert!(!is_template(manifest), "{manifest}");
        }
    }
}
