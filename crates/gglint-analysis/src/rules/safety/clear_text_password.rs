use gglint_names::upper;
use gglint_source::Span;
use gglint_syntax::{Arg, ArgKind, MASK};

use crate::model::Model;
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "clear-text-password",
    severity: Severity::Warning,
    summary: "A password that anyone who reads the file can use",
    explanation: "\
A GoldenGate user can read or change every replicated table. Its password in a parameter file \
reaches everyone who can read the file, its backups or its history.

Put the login in the credential store and name it with USERIDALIAS, then change the password. An \
encrypted password and a template's placeholder are not reported. ENCRYPTKEY DEFAULT is info, \
since every installation has that key.",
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

fn check(model: &Model, found: &mut Findings) {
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

/// Findings stand on the word before a password, so that their width does not give its length.
fn check_args<'a>(
    model: &Model,
    mut before: (&'a str, Span),
    args: &'a [Arg],
    found: &mut Findings,
) {
    for (position, arg) in args.iter().enumerate().filter(|(_, arg)| arg.kind != ArgKind::Equals) {
        let text = arg.text().unwrap_or_default();
        let (name, span) = std::mem::replace(&mut before, (text, arg.span));
        if !text.contains(MASK) || is_stand_in(model, arg) {
            continue;
        }
        // More is masked than is certain to be a password.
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
            None => (Severity::Warning, "Anyone who can read this file can read the password"),
            Some(at) if after.get(at + 1).is_some_and(|key| key.is("DEFAULT")) => (
                Severity::Info,
                "The password is encrypted with the key that every installation has",
            ),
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

/// Whether the file has `<password>`, `$NAME`, `%NAME%` or stars, for a script or a person to
/// replace.
fn is_stand_in(model: &Model, arg: &Arg) -> bool {
    let text = model.parsed.files[arg.span.file].slice(arg.span).trim_matches(['"', '\'']);
    let is_variable = |name: &str| name.chars().all(|it| it.is_ascii_uppercase() || it == '_');
    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    text.chars().all(|it| it == '*')
        || inside("<", ">").is_some()
        || [("$", ""), ("%", "%"), ("@", "@"), ("__", "__")]
            .into_iter()
            .any(|(open, close)| inside(open, close).is_some_and(is_variable))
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
            "-- USERID gg, PASSWORD old",
        ] {
            silent(&RULE, &format!("EXTRACT e\n{line}\n"));
        }
        for key in ["ENCRYPTKEY DEFAULT", "BLOWFISH, ENCRYPTKEY DEFAULT"] {
            let project = format!("EXTRACT e\nUSERID gg, PASSWORD AACAAAB, {key}\n");
            assert_eq!(one(&RULE, &project).severity, "info");
        }
    }
}
