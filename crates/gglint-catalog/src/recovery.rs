//! How the matcher goes on after a fault, so that it finds the next one and invents none.

use crate::argument::{Argument, Shape};
use crate::state::State;
use crate::tables::Token;
use crate::{Fault, FaultKind};

/// How well the matcher knows its place in the grammar. The next keyword makes it sure again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Footing {
    Sure,
    /// A misspelt keyword was read as the one that it resembles.
    GuessedKeyword,
    /// A value was missing, or of the wrong kind and read as if it fitted.
    GuessedValue,
    /// Arguments are skipped up to the next option.
    Lost,
}

impl Footing {
    /// Moves past the argument that was refused.
    #[cold]
    pub fn after(fault: &Fault, arg: &impl Argument, state: &mut State) -> Self {
        let mut further = state.clone();
        further.skip_any();
        // After a placeholder the fault can lie some words back.
        if fault.span != arg.span() {
            *state = further;
            return Self::Lost;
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
                Self::Sure
            } else {
                Self::GuessedValue
            };
        }
        *state = further;
        Self::Lost
    }

    /// Whether a fault has a cause of its own, and does not follow from the last one.
    pub fn shows(self, fault: &Fault, state: &State) -> bool {
        match self {
            Self::Sure => true,
            _ if fault.meant().is_some() => true,
            Self::GuessedKeyword => {
                matches!(fault.kind, FaultKind::WrongType | FaultKind::OutOfRange)
            }
            Self::GuessedValue => fault.kind == FaultKind::UnknownOption && state.may_end(),
            Self::Lost => false,
        }
    }
}
