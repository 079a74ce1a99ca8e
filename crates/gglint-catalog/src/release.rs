//! GoldenGate's releases. The build script shares this file.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Release {
    V11_2,
    V12_1,
    V12_2,
    V12_3,
    V18,
    V19,
    V21,
    V23,
    V26,
}

impl Release {
    pub const ALL: [Self; 9] = [
        Self::V11_2,
        Self::V12_1,
        Self::V12_2,
        Self::V12_3,
        Self::V18,
        Self::V19,
        Self::V21,
        Self::V23,
        Self::V26,
    ];

    /// The spelling in configuration and on the command line.
    pub fn id(self) -> &'static str {
        ["11.2", "12.1", "12.2", "12.3", "18", "19", "21", "23", "26"][self as usize]
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.id(), if *self >= Self::V23 { "ai" } else { "" })
    }
}

/// Takes a release as people write it: `19`, `19c`, `21.3.0.0.0`, `23ai`.
impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        let mut parts = number.split('.');
        let id = match (parts.next().unwrap_or_default(), parts.next()) {
            ("11", None) => "11.2".to_owned(),
            // 26ai reports its version as 23.26.
            ("23", Some("26")) => "26".to_owned(),
            (major @ ("11" | "12"), Some(minor)) => format!("{major}.{minor}"),
            (major, _) => major.to_owned(),
        };
        Self::ALL.into_iter().find(|release| release.id() == id).ok_or_else(|| {
            format!("unknown release `{text}`; use one of {}", Self::ALL.map(Self::id).join(", "))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_releases_as_people_write_them() {
        for (text, release) in [
            ("19c", Release::V19),
            ("21.3.0.0.0", Release::V21),
            ("23ai", Release::V23),
            ("12.2.0.1", Release::V12_2),
            ("11g", Release::V11_2),
        ] {
            assert_eq!(text.parse(), Ok(release));
        }
        assert!("12c".parse::<Release>().unwrap_err().contains("12.1, 12.2, 12.3"));
    }
}
