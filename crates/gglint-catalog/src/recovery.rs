//! Error recovery: how the matcher continues after a fault, so that it finds the next real fault
//! and reports no follow-on faults.

use crate::argument::{Argument, Shape};
use crate::state::State;
use crate::tables::Token;
use crate::{Fault, FaultKind};

/// How well the matcher knows its place in the grammar. The next keyword puts it back in sync.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    InSync,
    /// A misspelt keyword was read as the one that it resembles.
    GuessedKeyword,
    /// A value was missing, or of the wrong kind and read as if it fitted.
    GuessedValue,
    /// Arguments are skipped up to the next option.
    Skipping,
}

impl Recovery {
    /// Moves `state` past the argument that was refused, and returns how it did so.
    #[cold]
    pub fn after(fault: &Fault, arg: &impl Argument, state: &mut State) -> Self {
        let mut further = state.clone();
        further.skip_any();
        // After a placeholder the fault can lie some words back.
        if fault.span != arg.span() {
            *state = further;
            return Self::Skipping;
        }
        if let Some(meant) = fault.meant() {
            state.keyword(meant);
            return Self::GuessedKeyword;
        }
        // A keyword in the place of a value means that the value was left out.
        if matches!(arg.shape(), Shape::Word(word) if further.keyword(word).is_some()) {
            *state = further;
            return Self::GuessedValue;
        }
        let is_value = matches!(fault.kind, FaultKind::OutOfRange | FaultKind::WrongType);
        if is_value && state.take(|step| matches!(step.token, Token::Value { .. })).is_some() {
            return if fault.kind == FaultKind::OutOfRange {
                Self::InSync
            } else {
                Self::GuessedValue
            };
        }
        *state = further;
        Self::Skipping
    }

    /// Whether a fault has a cause of its own, rather than following from the previous fault.
    pub fn is_new_fault(self, fault: &Fault, state: &State) -> bool {
        match self {
            Self::InSync => true,
            _ if fault.meant().is_some() => true,
            Self::GuessedKeyword => {
                matches!(fault.kind, FaultKind::WrongType | FaultKind::OutOfRange)
            }
            Self::GuessedValue => fault.kind == FaultKind::UnknownOption && state.may_end(),
            Self::Skipping => false,
        }
    }
}
