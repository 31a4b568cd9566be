//! The config file. `docs/configuration.md` explains each key.

use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    api::Glob,
    judge::{Config, Exemption, GuardModes, Mode, Policy, RepositorySettings, Strictness},
    knowledge::{Rule, RuleFile, RuleSet, images::ImageRule},
};

const FORMAT_VERSION: u64 = 1;

#[derive(Deserialize)]
struct Header {
    version: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
struct File {
    #[serde(rename = "version")]
    _version: u64,
    mode: Mode,
    guards: GuardModes,
    strictness: Strictness,
    /// Stored config files may have this key, which has no effect.
    edition: Option<u32>,
    allow_overrides: Option<bool>,
    default_exemptions: Option<bool>,
    exemptions: Vec<Exemption>,
    rules: Vec<Rule>,
    images: Vec<ImageRule>,
    look_alikes: Vec<Glob>,
    disabled_rules: Vec<String>,
    check: RepositorySettings,
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_saphyr::from_str(text).map_err(|error| error.without_snippet().to_string())
}

impl Config {
    /// What holds without a config file.
    pub fn standard() -> Result<Self, String> {
        Self::from_file(File::default())
    }

    /// Reads a config file. The error names the mistake.
    pub fn parse(text: &str) -> Result<Self, String> {
        let header: Option<Header> = read(text)?;
        match header.and_then(|header| header.version) {
            Some(FORMAT_VERSION) => Self::from_file(read(text)?),
            Some(other) => Err(format!(
                "config version {other} is not known; this gvkguard reads version {FORMAT_VERSION}"
            )),
            None => Err(format!(
                "the key `version` is missing; start the file with `version: {FORMAT_VERSION}`"
            )),
        }
    }

    fn from_file(file: File) -> Result<Self, String> {
        let exemptions = file.exemptions;
        if let Some(index) = exemptions.iter().position(Exemption::names_nothing) {
            return Err(format!(
                "exemptions[{index}] would exempt everything; use `mode: warn` for that"
            ));
        }
        let mut notices = Vec::new();
        if file.edition.is_some() || file.rules.iter().any(|rule| rule.edition.is_some()) {
            notices.push(
                "the config's key `edition` has no effect; to try new checks first, use `mode: warn`".into(),
            );
        }
        let policy = Policy {
            mode: file.mode,
            guards: file.guards,
            strictness: file.strictness,
            has_default_exemptions: file.default_exemptions.unwrap_or(true),
            exemptions,
            allow_overrides: file.allow_overrides.unwrap_or(true),
            ..Policy::default()
        };
        let own_rules = RuleFile {
            rules: file.rules,
            images: file.images,
            look_alikes: file.look_alikes,
            ..RuleFile::default()
        };
        let rules = RuleSet::new(own_rules, &file.disabled_rules)?;
        for name in &rules.unknown_disabled {
            notices.push(format!(
                "the config's `disabledRules` has {name:?}, and no built-in rule is called that"
            ));
        }
        Ok(Self {
            policy,
            rules,
            repository: file.check,
            notices,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_version_1_with_every_key_opens() {
        let config =
            Config::parse(include_str!("../../tests/data/formats/config-v1.yaml")).unwrap();
        assert_eq!(
            (config.policy.mode, config.policy.guards.helm),
            (Mode::Warn, Some(Mode::Off))
        );
        assert_eq!(
            (
                config.policy.exemptions.len(),
                config.policy.allow_overrides
            ),
            (1, false)
        );
    }

    #[test]
    fn a_file_with_an_edition_opens_with_one_notice() {
        let text = include_str!("../../tests/data/formats/config-v1-edition.yaml");
        let config = Config::parse(text).unwrap();
        assert_eq!(config.policy.strictness, Strictness::Cautious);
        assert_eq!(config.repository.provides.len(), 1);
        assert!(matches!(&config.notices[..], [notice] if notice.contains("`edition`")));
    }

    #[test]
    fn a_file_with_the_clusters_of_argo_cd_opens() {
        let text = include_str!("../../tests/data/formats/config-v1-clusters.yaml");
        let clusters = Config::parse(text).unwrap().repository.clusters;
        assert_eq!(clusters[0].labels["environment"], "prod");
        assert_eq!(clusters[1].server, None);
    }

    #[test]
    fn a_disabled_rule_that_is_gone_gets_a_notice() {
        let config =
            Config::parse("version: 1\ndisabledRules: [kserve-scheduler-config, keda]").unwrap();
        assert!(
            matches!(&config.notices[..], [notice] if notice.contains("kserve-scheduler-config"))
        );
    }

    #[test]
    fn each_mistake_is_named() {
        let rule = |rest: &str| format!("version: 1\nrules: [{{name: r, {rest}}}]");
        for (text, cause) in [
            ("".into(), "`version` is missing"),
            ("version: 2\nnovel: 1".into(), "version 2 is not known"),
            ("version: 1\nmdoe: warn".into(), "mdoe"),
            ("version: 1\nmode: loud".into(), "loud"),
            ("version: 1\nstrictness: harsh".into(), "harsh"),
            (
                "version: 1\nimages: [{name: i, repositories: [a/b], when: [{is: [x]}]}]".into(),
                "a condition has",
            ),
            ("version: 1\nguards: {crd: warn}".into(), "crd"),
            ("version: 1\nexemptions: [{user: [a]}]".into(), "`user`"),
            (
                "version: 1\nexemptions: [{until: 2030-01-01}]".into(),
                "would exempt everything",
            ),
            (
                "version: 1\nexemptions: [{apis: [nonsense]}]".into(),
                "nonsense",
            ),
            (
                "version: 1\nexemptions: [{users: [a], until: soon}]".into(),
                "line 2",
            ),
            (rule("holders: [Widget], paths: [a]"), "Widget"),
            (rule("holders: ['*'], paths: ['a[0]']"), "a[0]"),
            (rule("holders: ['*'], paths: ['a.{b']"), "closing brace"),
            (
                rule("holders: ['*'], paths: [a], resolve: contract"),
                "needs `contract`",
            ),
            (
                rule("holders: ['*'], paths: [a], severity: {unknown: deny}"),
                "never deny",
            ),
        ] {
            let text: String = text;
            let error = Config::parse(&text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
