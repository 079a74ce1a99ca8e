//! Matches each statement against the catalogue once, and hands the result to the rules.

use super::{Use, unknown_parameter, wrong_process};
use crate::Findings;
use crate::model::Model;

pub(crate) fn check(model: &Model, found: &mut Findings) {
    for (_, statement) in model.parameters().filter(|(_, statement)| !statement.is_broken) {
        match gglint_catalog::parameter(statement.name()) {
            Some(entry) => {
                wrong_process::check(model, Use { entry, span: statement.keyword.span }, found);
            }
            None => unknown_parameter::check(model, statement, found),
        }
    }
}
