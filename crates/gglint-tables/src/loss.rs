//! Decides what a value can lose on its way from one column type to another.

use gglint_names::Database;

use crate::capacity::{
    ANY_DIGITS, ANY_LENGTH, Capacity, Exact, Float, Repertoire, SECOND, Strings, Time, Unit, Zone,
};
use crate::type_table::{finest_step, has_time_zones};
use crate::{DataType, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    pub kind: LossKind,
    /// True if the declared types prove the loss. Otherwise it depends on the data or on a setting,
    /// or the conversion is the usual one between the two databases.
    pub is_proved: bool,
}

/// Listed from the worst to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LossKind {
    Length,
    Range,
    Sign,
    Date,
    TimeOfDay,
    TimeZone,
    CharacterSet,
    Scale,
    /// The decimal places that the driver drops for PostgreSQL's plain `numeric`.
    DriverScale,
    SignificantDigits,
    Seconds,
    Years,
    /// The source's length counts characters, and the target's counts bytes.
    Bytes,
    /// Text goes into a number or a date.
    Conversion,
}

impl LossKind {
    /// What happens to the data, as a clause.
    pub fn outcome(self) -> &'static str {
        match self {
            Self::Length => "a longer value is cut short or abends Replicat",
            Self::Range => "Replicat abends at the first value that does not fit",
            Self::Sign => "Replicat abends at the first negative value",
            Self::Date => "the date is dropped without an error",
            Self::TimeOfDay => "the time of day is dropped without an error",
            Self::TimeZone => "the time zone is dropped without an error",
            Self::CharacterSet => {
                "a character that the target lacks is replaced or abends Replicat"
            }
            Self::Scale => "values are rounded or cut short without an error",
            Self::DriverScale => "the ODBC driver by default rounds values to six decimal places",
            Self::SignificantDigits => "floating point rounds values without an error",
            Self::Seconds => "times are rounded or cut short without an error",
            Self::Years => "Replicat abends at the first date outside the target's years",
            Self::Bytes => "text with multibyte characters may not fit",
            Self::Conversion => "text that is not a valid value cannot be applied",
        }
    }
}

/// The decimal places that GoldenGate's PostgreSQL driver gives a `numeric` without a scale.
const DRIVER_SCALE: i32 = 6;
/// The most bytes that one character takes.
const CHARACTER_BYTES: u32 = 4;

/// The worst that a value can lose when it is copied from `source` to `target`. A proved loss
/// outranks any other. `None` means that every value fits, or that the types are not compared.
pub fn loss(source: &DataType, target: &DataType) -> Option<Loss> {
    if source.capacity == target.capacity && source.database == target.database {
        return None;
    }
    let mut comparison = Comparison { source, target, worst: None };
    comparison.compare();
    comparison.worst
}

struct Comparison<'a> {
    source: &'a DataType,
    target: &'a DataType,
    worst: Option<Loss>,
}

impl Comparison<'_> {
    fn note(&mut self, kind: LossKind, is_proved: bool) {
        // An INTEGER has no decimal places in any dialect, whatever its range.
        let is_known =
            |it: &DataType| !it.is_guessed || (kind == LossKind::Scale && it.scale.is_some());
        let is_proved = is_proved && is_known(self.source) && is_known(self.target);
        if self.worst.is_none_or(|worst| (!is_proved, kind) < (!worst.is_proved, worst.kind)) {
            self.worst = Some(Loss { kind, is_proved });
        }
    }

    fn is_between_databases(&self) -> bool {
        self.source.database != self.target.database
    }

    fn compare(&mut self) {
        use Capacity::{Exact, Flag, Float, String, Time};
        match (self.source.capacity, self.target.capacity) {
            (Exact(source), Exact(target)) => {
                self.ranges(source, target);
                self.scales(source.scale, target);
            }
            (Exact(source), Float(target)) => self.exact_into_float(source, target),
            (Float(source), Float(target)) if target.digits < source.digits => {
                // Oracle's FLOAT usually becomes a double, which is the widest that others have.
                let is_usual = source.is_nominal && target.digits >= 15;
                self.note(LossKind::SignificantDigits, !is_usual);
            }
            (Float(_), Exact(target)) => self.scales(ANY_DIGITS, target),
            (Exact(_) | Float(_), Flag) => self.note(LossKind::Range, false),
            (Time(source), Time(target)) => self.times(source, target),
            (String(source), String(target)) => {
                self.lengths(source, target);
                self.repertoires(source, target);
            }
            (Exact(source), String(target)) => self.exact_into_text(source, target),
            (Time(source), String(target)) => self.time_into_text(source, target),
            (String(_), Exact(_) | Float(_) | Time(_)) => self.note(LossKind::Conversion, false),
            _ => {}
        }
    }

    fn ranges(&mut self, source: Exact, target: Exact) {
        let Some((from, to)) = source.whole_digits.zip(target.whole_digits) else { return };
        let is_declared = !source.is_nominal;
        match (source.largest, target.largest) {
            (Some(from), Some(to)) if to < from => self.note(LossKind::Range, is_declared),
            // NUMBER(10) is how Oracle spells a 32-bit integer, and NUMBER(38) any integer.
            (None, Some(_)) if to == from || (from == 38 && self.is_from_oracle()) => {
                self.note(LossKind::Range, false);
            }
            // A type with all 38 digits is as wide as most databases get.
            _ if source.is_nominal && to >= 38 => {}
            _ if to < from => self.note(LossKind::Range, is_declared),
            _ => {}
        }
        if target.is_unsigned && !source.is_unsigned {
            // Only a source that could have been declared unsigned shows that it is not.
            let had_choice = self.source.database == Database::MySql;
            self.note(LossKind::Sign, is_declared && had_choice);
        }
    }

    fn is_from_oracle(&self) -> bool {
        self.source.database == Database::Oracle
    }

    fn scales(&mut self, scale: i32, target: Exact) {
        let is_declared = scale != ANY_DIGITS;
        if target.scale < scale {
            self.note(LossKind::Scale, is_declared);
        } else if target.scale == ANY_DIGITS
            && self.target.database == Database::PostgreSql
            && scale > DRIVER_SCALE
        {
            self.note(LossKind::DriverScale, is_declared);
        }
    }

    fn exact_into_float(&mut self, source: Exact, target: Float) {
        let Some(whole_digits) = source.whole_digits else { return };
        let digits = whole_digits.saturating_add(source.scale);
        // A single-precision float holds every whole number of seven digits.
        let kept = if source.scale == 0 { target.digits.max(7) } else { target.digits };
        if kept < digits && kept < 38 {
            let is_any_integer = whole_digits == 38 && self.is_from_oracle();
            self.note(LossKind::SignificantDigits, !source.is_nominal && !is_any_integer);
        }
    }

    fn exact_into_text(&mut self, source: Exact, target: Strings) {
        let Some(whole_digits) = source.whole_digits else { return };
        let fraction = if source.scale > 0 { i64::from(source.scale) + 1 } else { 0 };
        // No database writes a plain NUMBER with more than 40 characters.
        let width = (i64::from(whole_digits.max(0)) + fraction).min(40);
        if target.unit != Unit::Binary && i64::from(target.length) < width {
            self.note(LossKind::Length, !source.is_nominal);
        }
    }

    fn time_into_text(&mut self, source: Time, target: Strings) {
        let width = match (source.years, source.has_time_of_day) {
            (Some(_), true) => "YYYY-MM-DD HH:MI:SS".len(),
            (Some(_), false) => "YYYY-MM-DD".len(),
            (None, _) => "HH:MI:SS".len(),
        };
        if (target.length as usize) < width {
            self.note(LossKind::Length, true);
        }
    }

    fn times(&mut self, source: Time, target: Time) {
        match (source.years, target.years) {
            (Some(_), None) => self.note(LossKind::Date, true),
            (Some(from), Some(to)) if to.0 > from.0 || to.1 < from.1 => {
                self.note(LossKind::Years, false);
            }
            _ => {}
        }
        if source.has_time_of_day && !target.has_time_of_day {
            self.note(LossKind::TimeOfDay, true);
        }
        if target.zone == Zone::Without && matches!(source.zone, Zone::With | Zone::Local) {
            let had_choice = has_time_zones(self.target.database);
            self.note(LossKind::TimeZone, source.zone == Zone::With && had_choice);
        }
        match (source.step, target.step) {
            (Some(from), Some(to)) if to > from => {
                let is_usual =
                    self.is_between_databases() && to <= finest_step(self.target.database);
                self.note(LossKind::Seconds, !is_usual);
            }
            (None, Some(SECOND..)) if source.has_time_of_day => self.note(LossKind::Seconds, false),
            _ => {}
        }
    }

    fn lengths(&mut self, source: Strings, target: Strings) {
        if target.length == ANY_LENGTH {
            return;
        }
        if source.unit == Unit::Buffer {
            // A buffer of three or four times the target's length is that of the same declaration.
            let is_same =
                [3, 4].iter().any(|it| target.length.saturating_mul(*it) == source.length);
            if target.length < source.length && !is_same {
                self.note(LossKind::Length, target.length < source.length / CHARACTER_BYTES);
            }
        } else if target.length < source.length {
            self.note(LossKind::Length, !source.is_nominal);
        } else if (source.unit, target.unit) == (Unit::Characters, Unit::Bytes)
            && target.length < self.most_bytes(source)
            && target.repertoire != Repertoire::CodePage
        {
            self.note(LossKind::Bytes, false);
        }
    }

    /// The most bytes that the source's characters take in UTF-8.
    fn most_bytes(&self, source: Strings) -> u32 {
        let is_national = source.repertoire != Repertoire::Inherited;
        // A character of four bytes counts as two in a national type, and utf8mb3 has none.
        let each = match source.repertoire {
            Repertoire::Unicode if self.source.database == Database::MySql => CHARACTER_BYTES,
            _ if is_national => 3,
            _ => CHARACTER_BYTES,
        };
        let bytes = source.length.saturating_mul(each);
        // Oracle stores at most 4,000 bytes, however many characters are declared.
        let is_capped = self.is_from_oracle() && self.source.kind == TypeKind::Character;
        if is_capped && !is_national { bytes.min(4000) } else { bytes }
    }

    fn repertoires(&mut self, source: Strings, target: Strings) {
        use Repertoire::{BasicUnicode, CodePage, Inherited, Unicode};
        if source.unit == Unit::Binary || target.unit == Unit::Binary {
            return;
        }
        let is_between_databases = self.is_between_databases();
        let is_proved = match (source.repertoire, target.repertoire) {
            (Unicode | BasicUnicode, CodePage) => true,
            // MySQL's own national types are utf8mb3, so that is where others usually go.
            (Unicode, BasicUnicode) => !is_between_databases,
            // SQL Server's varchar has a code page, unless the database's collation is UTF-8.
            (Unicode | BasicUnicode, Inherited) if self.target.database == Database::SqlServer => {
                false
            }
            (Inherited, CodePage) if is_between_databases => false,
            _ => return,
        };
        self.note(LossKind::CharacterSet, is_proved);
    }
}
