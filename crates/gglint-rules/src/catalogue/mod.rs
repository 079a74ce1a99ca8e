//! Matches each statement against the catalogue once, and hands the results to the rules.
//!
//! This folder decides facts and words no finding. It knows the rules only as the functions in
//! [`Checks`], so a new rule needs no change here.

mod calls;
mod facts;
mod parameter_index;
mod refusals;
mod unknown;
mod walk;

pub use calls::Call;
pub use facts::{Arguments, MapOption, Parameter, Together, Use};
pub use parameter_index::{ParameterIndex, are_together};
pub use refusals::{Aspect, NameCheck, Refusal};
pub use unknown::{Diagnosis, Unknown, is_declared};
pub use walk::{Checks, ExpressionsCheck, check};
