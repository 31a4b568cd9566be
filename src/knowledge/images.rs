//! Image rules: which releases of an operator need which APIs.

use serde::Deserialize;

use crate::api::Api;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image<'a> {
    repository: &'a str,
    tag: &'a str,
}

impl<'a> Image<'a> {
    pub fn parse(name: &'a str) -> Self {
        let name = name.split('@').next().unwrap_or_default();
        // A colon before the last slash is a registry's port.
        let (repository, tag) = name
            .rsplit_once(':')
            .filter(|(_, tag)| !tag.contains('/'))
            .unwrap_or((name, ""));
        Self { repository, tag }
    }

    fn is_from(self, repository: &str) -> bool {
        self.repository
            .strip_suffix(repository)
            .is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('/'))
    }
}

/// Major, minor and patch number.
pub type Numbers = [u32; 3];

/// Reads `1.2.3` or `v1.2`, with `missing` for a patch number that is left out.
pub fn release_numbers(text: &str, missing: u32) -> Option<Numbers> {
    let mut numbers = text
        .strip_prefix('v')
        .unwrap_or(text)
        .splitn(3, '.')
        .map(|digits| digits.parse().ok());
    Some([
        numbers.next()??,
        numbers.next()??,
        numbers.next().unwrap_or(Some(missing))?,
    ])
}

/// A closed range of releases, written `1.2.0 to 1.4`. An end without a patch number includes them all.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Releases {
    pub text: String,
    first: Numbers,
    last: Numbers,
}

impl TryFrom<String> for Releases {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (first, last) = text.split_once(" to ").unwrap_or((&text, &text));
        match release_numbers(first, 0).zip(release_numbers(last, u32::MAX)) {
            Some((first, last)) if first <= last => Ok(Self { text, first, last }),
            _ => Err(format!(
                "{text:?} is not a release, or a range such as \"1.2.0 to 1.4\""
            )),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Need {
    pub releases: Releases,
    pub apis: Vec<Api>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ImageRule {
    pub name: String,
    #[serde(default)]
    pub source: String,
    pub repositories: Vec<String>,
    /// Ends of tags, such as `-release`, that do not mark a prerelease.
    #[serde(default)]
    pub tag_suffixes: Vec<String>,
    pub needs: Vec<Need>,
}

impl ImageRule {
    /// The APIs that an image needs, and the release that it is taken for where its tag leaves a doubt.
    pub fn needs_of<'a>(
        &'a self,
        image: Image<'a>,
    ) -> Option<(impl Iterator<Item = &'a Api>, Option<&'a str>)> {
        if !self
            .repositories
            .iter()
            .any(|repository| image.is_from(repository))
        {
            return None;
        }
        let tag = self
            .tag_suffixes
            .iter()
            .find_map(|suffix| image.tag.strip_suffix(suffix.as_str()))
            .unwrap_or(image.tag);
        let base = tag.split(['-', '+', '_']).next().unwrap_or_default();
        let newest = self
            .needs
            .iter()
            .map(|need| &need.releases)
            .max_by_key(|releases| releases.last)?;
        let (release, judged_as) =
            match release_numbers(base, 0).filter(|release| *release <= newest.last) {
                Some(release) => (
                    release,
                    (base != tag || base.split('.').count() < 3).then_some(base),
                ),
                None => (newest.last, newest.text.rsplit(' ').next()),
            };
        let needs = self
            .needs
            .iter()
            .filter(move |need| (need.releases.first..=need.releases.last).contains(&release));
        Some((needs.flat_map(|need| &need.apis), judged_as))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_is_judged_by_repository_and_release() {
        let rule: ImageRule = serde_saphyr::from_str(
            "{name: x, repositories: [acme/op], tagSuffixes: [-release], needs: [
               {releases: 1.0.0 to 1.1, apis: [a.example/v1]}, {releases: 2.0.0 to 2.1.3, apis: [a.example/v2]}]}",
        )
        .unwrap();
        for (image, version, judged_as) in [
            ("acme/op:1.1.9", Some("v1"), None),
            (
                "mirror.example:5000/hub/acme/op:v2.0.0-release",
                Some("v2"),
                None,
            ),
            ("acme/op:2.1.3@sha256:00", Some("v2"), None),
            ("acme/op:2.1.4", Some("v2"), Some("2.1.3")),
            ("acme/op:latest", Some("v2"), Some("2.1.3")),
            (
                "mirror.example:5000/acme/op@sha256:00",
                Some("v2"),
                Some("2.1.3"),
            ),
            ("acme/op:1.0.0-rc.1", Some("v1"), Some("1.0.0")),
            ("acme/op:1.1", Some("v1"), Some("1.1")),
            ("acme/op:0.9.0", None, None),
            ("acme/op:1.5.0", None, None),
            ("not-acme/op:1.0.0", None, None),
            ("acme/op-agent:1.0.0", None, None),
        ] {
            let found = rule.needs_of(Image::parse(image));
            let found = found.map(|(mut apis, judged_as)| {
                (apis.next().map(|api| api.version.as_str()), judged_as)
            });
            assert_eq!(found.unwrap_or_default(), (version, judged_as), "{image}");
        }
    }
}
