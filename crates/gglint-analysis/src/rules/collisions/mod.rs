//! HANDLECOLLISIONS, and what it covers.

mod scope;

super::group! {
    unbounded,
    enabled,
    no_effect,
    keyless,
}
