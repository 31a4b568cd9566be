//! The numbers of a project's release, such as 1.2.3.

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

/// Reads the release in a label or a tag such as `v1.2.3-rc.1`.
pub fn leading_numbers(text: &str) -> Option<Numbers> {
    release_numbers(text.split(['-', '+', '_']).next()?, 0)
}
