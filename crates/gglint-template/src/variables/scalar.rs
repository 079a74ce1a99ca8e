//! The types of unquoted values in YAML 1.1, which Ansible reads. YAML 1.2 would take `no` for text.

use std::sync::LazyLock;

use minijinja::Value;
use regex_lite::Regex;

/// Gives `None` for a value that is text.
pub(super) fn typed(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::from(())),
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Some(true.into()),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Some(false.into())
        }
        _ if text.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it)) => number(text),
        _ => None,
    }
}

fn number(text: &str) -> Option<Value> {
    static NUMBER: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let integer = "0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*";
        let float = r"([0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?";
        Regex::new(&format!("^[-+]?({integer}|{float})$")).ok()
    });
    if !NUMBER.as_ref()?.is_match(text) {
        return None;
    }
    let text = text.replace('_', "");
    if text.contains('.') {
        return text.parse::<f64>().ok().map(Value::from);
    }
    let digits = text.trim_start_matches(['+', '-']);
    let size = match digits.as_bytes() {
        [b'0', b'b', ..] => i64::from_str_radix(&digits[2..], 2).ok()?,
        [b'0', b'x', ..] => i64::from_str_radix(&digits[2..], 16).ok()?,
        [b'0', ..] => i64::from_str_radix(digits, 8).ok()?,
        // `1:30` is a number in base 60.
        _ => digits
            .split(':')
            .try_fold(0_i64, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?))?,
    };
    Some(Value::from(if text.starts_with('-') { -size } else { size }))
}
