//! Finds the names that a wildcard such as `*_2027_*` may match, where no sort order helps.

use rustc_hash::FxHashMap;

use crate::{Name, upper};

/// For each run of three bytes, the names that hold it, ignoring letter case.
#[derive(Debug, Default)]
pub struct TrigramIndex(FxHashMap<[u8; 3], Vec<u32>>);

impl TrigramIndex {
    /// Trying this many names one by one costs less than building an index of them.
    const FEW_NAMES: usize = 64;

    /// Each name comes with its id. The ids must ascend.
    pub fn new<'a>(names: impl Iterator<Item = (u32, &'a str)>) -> Self {
        let mut index = Self::default();
        for (id, name) in names {
            for &trigram in upper(name).as_bytes().array_windows() {
                let ids = index.0.entry(trigram).or_default();
                if ids.last() != Some(&id) {
                    ids.push(id);
                }
            }
        }
        index
    }

    /// Whether an index is worth asking, once the wildcard's prefix has left `remaining` names.
    pub fn helps(wildcard: &Name, remaining: usize) -> bool {
        remaining > Self::FEW_NAMES && wildcard.fixed_parts().skip(1).any(|part| part.len() >= 3)
    }

    /// The ids, in order, of the names that hold the wildcard's rarest trigram. `None` if the
    /// wildcard has no trigram.
    pub fn candidates(&self, wildcard: &Name) -> Option<&[u32]> {
        let holding = |trigram| self.0.get(&trigram).map_or(&[][..], Vec::as_slice);
        let rarest_in = |part| {
            let part = upper(part);
            part.as_bytes().array_windows().copied().map(holding).min_by_key(|ids| ids.len())
        };
        wildcard.fixed_parts().filter_map(rarest_in).min_by_key(|ids| ids.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rarest_trigram_selects_the_candidates() {
        let names = ["ORD_2026_A", "ord_2027_a", "LOG_2027_2027", "X", "größe_2027"];
        let index = TrigramIndex::new((0..).zip(names));
        let candidates = |text| index.candidates(&Name::part(text, false));
        assert_eq!(candidates("*_2027*"), Some(&[1, 2, 4][..]));
        assert_eq!(candidates("*g_2*27"), Some(&[2][..]));
        assert_eq!(candidates("*RÖß*"), Some(&[4][..]));
        assert_eq!(candidates("*_2028_*"), Some(&[][..]));
        assert_eq!(candidates("*_?_*"), None);
    }
}
