use gglint_model::Model;
use gglint_names::upper;
use gglint_source::Span;
use gglint_syntax::{Arg, ArgKind, MASK, commented_logins, is_stand_in};

use crate::files::files_with_origins;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "clear-text-password",
    severity: Severity::Warning,
    impact: Impact::Exposes,
    summary: "A password that anyone who reads the file can use",
    for_owner: None,
    explanation: "\
Anyone who can read the file, its backups or its history gets the password, even if the login is \
commented out. A GoldenGate user can read or change every replicated table.

Put the login in the credential store and name it with USERIDALIAS, then change the password.

The rule is silent for an encrypted password and for a template's placeholder. It reports \
ENCRYPTKEY DEFAULT as info, because every installation has that key.",
    bad: "
REPLICAT rshop
USERID ggadmin@shop, PASSWORD not_a_real_one
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

const READABLE: (Severity, &str) =
    (Severity::Warning, "Anyone who can read this file can read the password");
const DEFAULT_KEY: (Severity, &str) =
    (Severity::Info, "The password is encrypted with the key that every installation has");

fn check(model: &Model, found: &mut Findings) {
    check_comments(model, found);
    if model.parsed.secrets.is_empty() {
        return;
    }
    for (_, statement) in model.parameters().filter(|(_, statement)| !statement.is_broken) {
        let args = statement.args();
        for args in args.iter().filter_map(Arg::group).chain([args]) {
            check_args(model, (statement.name(), statement.keyword.span), args, found);
        }
    }
}

fn check_comments(model: &Model, found: &mut Findings) {
    let parsed = &model.parsed;
    for (file, origin) in files_with_origins(parsed) {
        for login in commented_logins(&parsed.files[file]) {
            let (severity, message) = if login.has_default_key { DEFAULT_KEY } else { READABLE };
            let message = format!("{message}, even though the login is commented out");
            found
                .add(&RULE, Span { origin, ..login.span }, message)
                .help("Change the password if it is still in use, and delete it from the comment.")
                .at_most(severity);
        }
    }
}

/// A finding marks the word before a password, because its span would otherwise reveal the
/// password's length.
fn check_args<'a>(
    model: &Model,
    mut before: (&'a str, Span),
    args: &'a [Arg],
    found: &mut Findings,
) {
    for (position, arg) in args.iter().enumerate().filter(|(_, arg)| arg.kind != ArgKind::Equals) {
        let text = arg.text().unwrap_or_default();
        let (name, span) = std::mem::replace(&mut before, (text, arg.span));
        if arg.secret.is_none()
            || text.is_empty()
            || is_stand_in(model.parsed.files[arg.span.file].slice(arg.span))
        {
            continue;
        }
        // The parser masks anything that might be a password, but only certain passwords are
        // reported.
        let name = upper(name);
        let is_named = ["PASSWORD", "PASSWD", "_PWD"].iter().any(|end| name.ends_with(end));
        let is_in_login = text != MASK && (name == "USERID" || name.ends_with("USER"));
        if !is_named && !is_in_login {
            continue;
        }
        // A cipher's name may stand between the password and its key.
        let after = &args[position + 1..];
        let may_be_key =
            |arg: &Arg| arg.is("ENCRYPTKEY") || matches!(arg.kind, ArgKind::Unknown(_));
        let (severity, message) = match after.iter().take(2).position(may_be_key) {
            None => READABLE,
            Some(at) if after.get(at + 1).is_some_and(|key| key.is("DEFAULT")) => DEFAULT_KEY,
            _ => continue,
        };
        let remedy = match &*name {
            "PASSWORD" | "USERID" if model.login.is_some() => "log in with USERIDALIAS",
            "MININGPASSWORD" | "MININGUSER" => "log in with MININGUSERALIAS",
            "ASMPASSWORD" | "ASMUSER" => "log in with ASMUSERALIAS",
            "DEFAULTUSERPASSWORD" => "use DEFAULTUSERPASSWORDALIAS",
            _ => "keep it out of the file or encrypt it with a key of your own",
        };
        found
            .add(&RULE, span, message)
            .help(format!("Change the password, and {remedy}."))
            .at_most(severity);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn reports_each_form_without_showing_it() {
        for line in [
            "USERID gg, PASSWORD Xyzzy9",
            "userid gg password \"Xyzzy9\", SYSDBA",
            "USERID gg/Xyzzy9@db",
            "SOURCEDB shop, USERID gg, PASSWORD Xyzzy9",
            "TRANLOGOPTIONS ASMUSER sys@asm, ASMPASSWORD Xyzzy9",
            "SETENV (PGPASSWORD = 'Xyzzy9')",
            "USERID pwd, PASSWORD Xyzzy9",
            "--userid gg, password Xyzzy9",
            "-- USERID gg@db,PASSWORD Xyzzy",
            "-- USERID gg, PASSWORD \"Xyzzy\", SYSDBA",
            "-- old: dblogin userid gg password Xyzzy9 until the move",
            "COMMENT USERID gg, PASSWORD Xyzzy9",
            "-- USERID gg, &\n--   PASSWORD Xyzzy9",
            "-- USERID gg/Xyzzy@db",
            "-- sqlplus gg/Xyzzy@db",
            "-- TRANLOGOPTIONS ASMUSER sys@asm, ASMPASSWORD Xyzzy",
            "-- ALTER CREDENTIALSTORE ADD USER gg PASSWORD Xyzzy ALIAS a",
            "-- CONNECT https://host AS admin PASSWORD Xyzzy9!",
            "USERIDALIAS a --, password Xyzzy9",
        ] {
            let found = one(&RULE, &format!("EXTRACT e\n{line}\n"));
            assert!(found.severity == "warning" && !found.text.contains("Xyzzy"), "{found:?}");
        }
    }

    #[test]
    fn spares_what_is_no_readable_password() {
        for line in [
            "USERID gg, PASSWORD AACAAAB, AES256, ENCRYPTKEY k1",
            "USERID gg, PASSWORD AACAAAB ENCRYPTKEY k1",
            "USERID gg, PASSWORD {{ password }}",
            "USERID gg, PASSWORD ${PASSWORD}",
            "USERID gg, PASSWORD $GG_PASSWORD",
            "USERID gg, PASSWORD ?PW",
            "USERID gg/${PW}@db",
            "USERID gg, PASSWORD <password>",
            "USERID /",
            "DDLOPTIONS PASSWORD AES128 ENCRYPTKEY k1",
            "SETENV (PWD = '/u01/ogg')",
            "RMTHOST pwd, MGRPORT 7809",
            "-- The password is in the credential store.",
            "-- userid and password required",
            "-- USERID or PASSWORD changes need a restart",
            "-- userid and/or password",
            "-- USERID ggadmin password expired.",
            "-- USERID ggadmin, password comes from the wallet",
            "-- use USERIDALIAS, not USERID / PASSWORD",
            "-- connect source/target first",
            "-- password rotation",
            "-- password 2027-01-01",
            "-- PASSWORD AES256",
            "-- USERID user/password@db",
            "-- USERID gg, PASSWORD",
            "-- USERID gg, PASSWORD xxxxxx",
            "-- USERID gg, PASSWORD ******",
            "-- USERID gg, PASSWORD ...",
            "-- USERID gg, PASSWORD <your password>",
            "-- USERID gg, PASSWORD your_password",
            "-- USERID {{ user }}, PASSWORD {{ secret }}",
            "-- USERID gg, PASSWORD ${GG_PW}",
            "-- USERID gg, PASSWORD #secret",
            "-- USERID gg, PASSWORD AACAAAB, AES256, ENCRYPTKEY k1",
        ] {
            silent(&RULE, &format!("EXTRACT e\n{line}\n"));
        }
        for key in ["ENCRYPTKEY DEFAULT", "BLOWFISH, ENCRYPTKEY DEFAULT"] {
            let project = format!("EXTRACT e\nUSERID gg, PASSWORD AACAAAB, {key}\n");
            assert_eq!(one(&RULE, &project).severity, "info");
        }
    }
}
