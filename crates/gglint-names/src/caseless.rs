use std::hash::{Hash, Hasher};

use crate::Text;

#[inline]
pub fn upper(text: &str) -> Text {
    let mut upper = Text::new(text);
    if text.is_ascii() {
        upper.make_ascii_uppercase();
        return upper;
    }
    upper.to_uppercase()
}

#[inline]
pub fn same_ignoring_case(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() && !b.is_ascii() && upper(a) == upper(b))
}

/// A hash key that ignores letter case.
#[derive(Clone, Copy, Debug)]
pub struct Caseless<'a>(pub &'a str);

impl PartialEq for Caseless<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        same_ignoring_case(self.0, other.0)
    }
}

impl Eq for Caseless<'_> {}

impl Hash for Caseless<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        upper(self.0).hash(state);
    }
}
