//! The routes of `--routes` and `--table`. Every format prints the same [`RouteFields`].

mod fields;
mod list;
mod one_table;

use std::io;

use gglint_model::ListedRoute;

use self::fields::RouteFields;
pub(super) use self::list::write_text as write_list;
pub(super) use self::one_table::{summary, write as write_tables};
use super::Explanation;
use super::row::is_selected;
use crate::listing;
use crate::output::Output;

/// A route, and the environment that it belongs to.
pub(super) type RouteIn<'a> = (Option<&'a str>, ListedRoute<'a>);

impl<'a> Explanation<'_, 'a> {
    /// The routes that were asked for. Unless one table was named, they are found anew on each
    /// pass, because a large estate's would not fit in memory beside its models.
    pub(super) fn routes(&self) -> impl Iterator<Item = RouteIn<'a>> + Clone {
        let searched = self.filter.one_table().is_none().then(|| self.finder.all());
        let wanted = searched.into_iter().flatten().filter(|(_, listed)| {
            self.filter.table.is_none_or(|it| listed.legs.iter().any(|leg| is_selected(leg, it)))
        });
        self.table_routes.iter().cloned().chain(wanted)
    }

    pub(super) fn route_fields(
        &self,
        with_columns: bool,
    ) -> impl Iterator<Item = RouteFields<'a>> + Clone {
        self.routes().map(move |route| RouteFields::of(self, &route, with_columns))
    }
}

pub(super) fn write_csv(out: &mut Output, all: &Explanation) -> io::Result<()> {
    let header = [
        "source",
        "target",
        "processes",
        "insert",
        "update",
        "delete",
        "truncate",
        "why",
        "insert_row_exists",
        "update_row_missing",
        "delete_row_missing",
        "environment",
        "file",
        "line",
    ];
    let rows = all.route_fields(false).map(|route| {
        let [insert, update, delete, truncate] = route.operations.0.map(str::to_owned);
        let [row_exists, update_missing, delete_missing, _] = route
            .conflicts
            .0
            .each_ref()
            .map(|it| it.as_ref().map_or("", |it| it.handler).to_owned());
        let why = route.why(true);
        [
            route.source,
            route.target.unwrap_or_default(),
            route.processes.join(" > "),
            insert,
            update,
            delete,
            truncate,
            why,
            row_exists,
            update_missing,
            delete_missing,
            route.environment.unwrap_or_default().to_owned(),
            route.at.file.to_string(),
            route.at.line.to_string(),
        ]
    });
    listing::write_csv(out, header, rows)
}
