//! The model of a process, and the rules and explanations over it.
