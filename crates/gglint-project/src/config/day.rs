use std::str::FromStr;

use jiff::civil::Date;

use crate::System;

/// The last day on which a suppression holds.
#[derive(Clone, Copy, Debug)]
pub struct Day(pub Date);

impl Day {
    /// The day that an editor proposes as the end of a planned reload.
    pub fn a_week_ahead(system: &System) -> Self {
        Self(system.today().saturating_add(jiff::Span::new().days(7)))
    }

    pub fn is_past(self, system: &System) -> bool {
        self.0 < system.today()
    }
}

/// Accepts only the spellings in which the day and the month cannot be confused.
impl FromStr for Day {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORMATS: [&str; 4] = ["%Y-%m-%d", "%d-%b-%y", "%d-%b-%Y", "%d-%B-%Y"];
        let spelling = text.replace(['/', '.'], "-");
        let dates = FORMATS.iter().filter_map(|format| Date::strptime(format, &spelling).ok());
        dates.filter(|date| date.year() >= 1000).map(Self).next().ok_or_else(|| {
            "the day after `until` cannot be read without guessing; write it as 2027-02-01"
                .to_owned()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_read_unless_ambiguous() {
        for text in ["2027-02-01", "2027/2/1", "2027.02.01", "01-FEB-2027", "1-feb-27"] {
            assert_eq!(text.parse::<Day>().unwrap().0.to_string(), "2027-02-01", "{text}");
        }
        for text in ["01/02/2027", "27-02-01", "2027-02-30", "tomorrow"] {
            assert!(text.parse::<Day>().is_err(), "{text}");
        }
    }
}
