//! The formats that `@DATE` takes.

/// The first word of a format that is not made of `@DATE`'s descriptors, such as `HH24` or `MON`.
pub fn unknown_date_descriptor(format: &str) -> Option<&str> {
    let descriptors = crate::function("@DATE")?.options().map(crate::Entry::name);
    // ISO 8601 puts these two letters between and after the fields, and a fraction may be shorter.
    let parts = descriptors.chain(["T", "Z", "F"]);
    let mut words = format.split(|character: char| !character.is_ascii_alphanumeric());
    words.find(|word| {
        let mut rest = word.trim_start_matches(|character: char| character.is_ascii_digit());
        let opens = |rest: &str, part: &str| {
            rest.get(..part.len()).is_some_and(|head| head.eq_ignore_ascii_case(part))
        };
        while let Some(length) = parts.clone().filter(|part| opens(rest, part)).map(str::len).max()
        {
            rest = &rest[length..];
        }
        !rest.is_empty()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_descriptors_of_other_languages() {
        assert_eq!(unknown_date_descriptor("YYYY-MM-DD HH24:MI:SS"), Some("HH24"));
        assert_eq!(unknown_date_descriptor("DD-MON-YY"), Some("MON"));
    }

    #[test]
    fn accepts_descriptors_joined_or_apart() {
        for format in
            ["YYYYMMDDHHMISS", "yyyy-mm-ddThh:mi:ss.fffZ", "JTSLCT", "YYMMMDD", "", "MM/01/é"]
        {
            assert_eq!(unknown_date_descriptor(format), None, "{format}");
        }
    }
}
