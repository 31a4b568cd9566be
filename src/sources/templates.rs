//! Tells a template that nobody has rendered from a manifest with a mistake in it.

/// These are filled in by Prometheus, long after the manifest is applied.
const ALERT_VARIABLES: [&str; 4] = ["$labels", "$value", "$externalLabels", "$externalURL"];

/// Whether the YAML has an action where a key or a value should start. Manifests have actions too,
/// but in quotes, in block scalars or after other text.
pub fn is_template(yaml: &str) -> bool {
    // The indentation of the key whose block scalar we are in.
    let mut block_owner = None;
    for line in yaml.lines().filter(|line| !line.trim().is_empty()) {
        let content = line.trim_start_matches([' ', '\t', '-']);
        let indentation = line.len() - line.trim_start().len();
        if block_owner.is_some_and(|owner| indentation > owner) || content.starts_with('#') {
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
        block_owner = if starts_block(value) {
            Some(line.len() - content.len())
        } else {
            starts_block(content).then_some(indentation)
        };
    }
    false
}

fn starts_block(value: &str) -> bool {
    value.starts_with(['|', '>'])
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
            "a: 1\n  {{- if .x }}",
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
        ] {
            assert!(!is_template(manifest), "{manifest}");
        }
    }
}
