//! Parameters, options and functions, checked against the catalogue.

#[cfg(test)]
mod tests;
mod wording;

use gglint_model::Model;
use gglint_syntax::{Arg, Statement};

rules![
    unknown_parameter,
    unknown_option,
    unknown_function,
    ggsci_command,
    invalid_argument,
    misspelt_variable,
    wrong_process,
    wrong_mode,
    wrong_database,
    repeated_parameter,
    conflicting_parameters,
    missing_parameter,
    parameter_order,
    invalid_group_name,
    group_name_mismatch,
    invalid_trail_name,
    trail_without_tables,
    checkparams_left_in,
    leftover_placeholder,
    ddl_without_include,
    map_without_target,
    missing_schema,
    container_wildcard,
    percent_wildcard,
    target_wildcard_repeats,
    invalid_condition,
    removed_parameter,
    deprecated_parameter,
    parameter_too_new,
    double_quoted_literal,
    single_quoted_literal,
    pump_without_passthru,
    classic_architecture,
    classic_extract,
    multi_container_extract,
];

/// The root file's name without `.prm`, or `None` if it has another extension.
fn file_stem(model: &Model) -> Option<&str> {
    let (stem, extension) = model.parsed.root.name().rsplit_once('.')?;
    extension.eq_ignore_ascii_case("prm").then_some(stem)
}

/// The value of a trail's `FORMAT RELEASE`, if that is from before 12.1.
fn format_before_12(trail: &Statement) -> Option<&Arg> {
    let release = trail.value_of("RELEASE")?;
    (release.text()?.split('.').next()?.parse::<u8>().ok()? < 12).then_some(release)
}
