//! Parameters, options and functions, checked against the catalogue.

/// The value of a trail's `FORMAT RELEASE`, if that is from before 12.1.
fn format_before_12(trail: &Statement) -> Option<&Arg> {
    let release = trail.value_of("RELEASE")?;
    (release.text()?.split('.').next()?.parse::<u8>().ok()? < 12).then_some(release)
}

