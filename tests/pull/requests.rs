//! What is sent to the server, and what is not.

use serde_json::json;

use crate::common::{Project, Run};
use crate::stand_in::{Fault, PASSWORD, Service};
use crate::{EORD, east, files, pull, pull_with};

fn count(service: &Service, request: &str) -> usize {
    service.requests().iter().filter(|it| *it == request).count()
}

#[test]
fn a_wrong_password_is_tried_once() {
    let (project, east) = (Project::new(""), east());
    pull_with(&project, &format!("{} s", east.arguments()), "Xyzzy-wrong").expect(2, "HTTP 401");
    assert_eq!(east.admin.requests(), ["GET extracts"]);
    assert!(east.distribution.requests().is_empty() && !project.path("s").exists());
}

#[test]
fn nothing_is_sent_after_a_later_refusal() {
    let (project, east) = (Project::new(""), east());
    east.admin.fail("parameters", 1, Fault::status(403));
    pull(&project, &east, "s").expect(1, "the paths of the Receiver Service: the server refused");
    assert_eq!(east.admin.requests().last().unwrap(), "GET parameters");
    assert!(east.distribution.requests().is_empty() && east.receiver.requests().is_empty());
}

#[test]
fn the_password_is_never_an_argument() {
    let (project, east) = (Project::new(""), east());
    let url = east.admin.url();
    let with_login = url.replace("//", "//reader:Xyzzy@");
    pull_with(&project, &format!("{with_login} s"), PASSWORD).expect(2, "must not hold a login");
    let mut command = project.command(&format!("pull {url} s"));
    Run::of(command.env_remove("GGLINT_PASSWORD")).expect(2, "set GGLINT_USER and GGLINT_PASSWORD");
    assert!(east.admin.requests().is_empty());
}

#[test]
fn no_redirect_link_or_proxy_gets_the_login() {
    let (project, east, other) = (Project::new(""), east(), Service::start("other", "23"));
    let link = format!("{}/services/v2/sources/east2west", other.url());
    let items = json!([{"name": "shown", "links": [{"rel": "canonical", "href": link}]}]);
    east.distribution.set("sources", json!({"items": items}));
    let mut command = project.command(&format!("pull {} s", east.arguments()));
    command.env("GGLINT_USER", "reader").env("GGLINT_PASSWORD", PASSWORD);
    command.env("ALL_PROXY", other.url()).env_remove("NO_PROXY").env_remove("no_proxy");
    Run::of(&mut command).expect(0, "1 path");

    let location = format!("Location: {}/services/v2/extracts?Xyzzy\r\n", other.url());
    east.admin.fail("extracts", 1, Fault::Answer(307, location, String::new()));
    pull(&project, &east, "s").expect(2, "follows no redirect");
    assert!(other.requests().is_empty());
}

#[test]
fn keys_properties_discards_and_odd_names_are_not_asked_for() {
    let (project, east) = (Project::new(""), east());
    let includes =
        "INCLUDE ENCKEYS\nINCLUDE kafka.properties\nINCLUDE ../../up.inc\nINCLUDE eord.prm\n";
    east.extract("EORD", "so", &format!("{EORD}{includes}"));
    east.file("ENCKEYS", "key1 Xyzzy");
    east.file("kafka.properties", "Xyzzy");
    east.file("up.inc", "REPORTCOUNT EVERY 5 MINUTES");
    east.file("eord.prm", "-- It would replace EORD.prm on Windows.");
    east.admin.add("extracts/EORD/info/reports", "EORD.dsc", json!({"lines": ["Xyzzy"]}));
    for name in ["../../OUT", "/OUT", "A\nXyzzy", ".."] {
        east.admin.add("extracts", name, json!({"config": ["EXTRACT out"]}));
        east.distribution.add("sources", name, json!({}));
    }
    pull(&project, &east, "a/b").expect(1, "its name cannot be a file's name");
    let names: Vec<_> = files(&project, "..").into_keys().collect();
    let saved = ["EORD.prm", "deployment.oby", "gglint-snapshot.json", "up.inc"];
    assert_eq!(names, saved.map(|name| format!("project/a/b/dirprm/{name}")));
    for request in [east.admin.requests(), east.distribution.requests()].concat() {
        let is_unwanted =
            ["ENCKEYS", "properties", ".dsc", ".."].iter().any(|it| request.contains(it));
        assert!(request.starts_with("GET ") && !is_unwanted, "{request}");
    }
}

#[test]
fn retries_are_bounded() {
    let (project, east) = (Project::new(""), east());
    east.admin.fail("extracts", 2, Fault::status(429));
    east.admin.fail("replicats", 1, Fault::Disconnect);
    east.admin.fail("parameters", 99, Fault::status(503));
    let later = Fault::Answer(503, "Retry-After: 3600\r\n".to_owned(), String::new());
    east.receiver.fail("targets", 99, later);
    pull(&project, &east, "s").expect(1, "list of parameters: the server answered HTTP 503");
    assert_eq!(count(&east.admin, "GET extracts"), 3);
    assert_eq!(count(&east.admin, "GET parameters"), 4);
    assert_eq!(count(&east.receiver, "GET targets"), 1);
}

#[test]
fn a_silent_server_and_a_huge_answer_are_given_up() {
    let (project, east) = (Project::new(""), east());
    east.admin.fail("extracts/EORD/info/reports/EORD.rpt", 1, Fault::body(" ".repeat(33 << 20)));
    pull(&project, &east, "s").expect(1, "the report of EORD: the answer is larger than 32 MiB");
    east.admin.fail("extracts", 1, Fault::Hang);
    pull_with(&project, &format!("{} s --timeout 1", east.arguments()), PASSWORD)
        .expect(2, "no answer came in time");
}

#[test]
fn the_wrong_service_is_named_as_the_cause() {
    let manager = Service::start("ServiceManager", "23");
    pull_with(&Project::new(""), &format!("{} s", manager.url()), PASSWORD)
        .expect(2, "no Administration Service answers");
}
