//! HANDLECOLLISIONS, and what it covers.

mod scope;

rules![unbounded, enabled, no_effect, keyless,];
