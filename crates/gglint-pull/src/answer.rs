//! Reads the server's JSON. Members differ between releases, so whatever is not needed is ignored,
//! and text is kept only if it has the form that is expected.

use gglint_catalog::ProcessKind;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use crate::Failure;

/// The most items that the API allows in a collection.
const MAX_ITEMS: usize = 32_767;

pub(crate) fn response(body: &[u8]) -> Result<Value, Failure> {
    // A report or a comment may hold bytes that are not UTF-8.
    let envelope = serde_json::from_str::<Value>(&String::from_utf8_lossy(body));
    let mut envelope = envelope.or(Err(Failure::unusable("the answer is not JSON")))?;
    if links(&envelope, "next").next().is_some() {
        return Err(Failure::unusable("the answer is only the first of several pages"));
    }
    let response = envelope.get_mut("response").filter(|it| it.is_object());
    response.map(Value::take).ok_or_else(|| Failure::unusable("the answer holds no response"))
}

/// The code in an error's body. Its text is never shown, because it may quote a secret.
pub(crate) fn error_code(body: &[u8]) -> Option<String> {
    let envelope: Value = serde_json::from_slice(body).ok()?;
    let code = envelope["messages"][0]["code"].as_str()?;
    let digits = code.strip_prefix("OGG-")?;
    (digits.len() == 5 && digits.bytes().all(|it| it.is_ascii_digit())).then(|| code.to_owned())
}

fn links<'a>(value: &'a Value, relation: &'a str) -> impl Iterator<Item = &'a str> {
    let all = value["links"].as_array().into_iter().flatten();
    all.filter(move |link| link["rel"] == relation).filter_map(|link| link["href"].as_str())
}

fn items(collection: &Value) -> Result<&[Value], Failure> {
    let items = collection["items"].as_array().filter(|items| items.len() <= MAX_ITEMS);
    items.map(Vec::as_slice).ok_or_else(|| Failure::unusable("the answer is not a list"))
}

/// The names in a collection, sorted and not yet checked. An item without a name gives an empty one.
pub(crate) fn names(collection: &Value) -> Result<Vec<String>, Failure> {
    Ok(sorted(items(collection)?.iter().map(name)))
}

/// Like [`names`], but for paths, which the Receiver Service may file under another name than it
/// shows. Only the end of the link is used: the link itself is never followed.
pub(crate) fn path_names(collection: &Value) -> Result<Vec<String>, Failure> {
    let linked = |item| {
        let last = links(item, "canonical").next()?.rsplit('/').next()?;
        Some(percent_decode_str(last).decode_utf8_lossy().into_owned())
    };
    Ok(sorted(items(collection)?.iter().map(|item| linked(item).unwrap_or_else(|| name(item)))))
}

fn name(item: &Value) -> String {
    item["name"].as_str().unwrap_or_default().to_owned()
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names.dedup();
    names
}

/// Joins an array of lines. It is `None` if the value is anything else.
pub(crate) fn text(lines: &Value) -> Option<String> {
    let lines = lines.as_array()?.iter().map(|line| Some([line.as_str()?, "\n"]));
    Some(lines.collect::<Option<Vec<_>>>()?.as_flattened().concat())
}

/// Whether the text is short, and has only letters, digits and the given signs.
pub(crate) fn is_plain(text: &str, signs: &str) -> bool {
    (1..=200).contains(&text.len())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || signs.contains(it))
}

/// Whether a process or a file may have this name, apart from its extension.
pub(crate) fn is_name(text: &str) -> bool {
    let is_device = || {
        let upper = text.to_ascii_uppercase();
        let stem = upper.strip_suffix(|it: char| it.is_ascii_digit());
        matches!(&*upper, "CON" | "PRN" | "AUX" | "NUL") || matches!(stem, Some("COM" | "LPT"))
    };
    is_plain(text, "_$") && !(cfg!(windows) && is_device())
}

fn word(value: &Value) -> Option<String> {
    value.as_str().filter(|it| is_plain(it, " ")).map(str::to_owned)
}

/// A trail's name with its folder, if both can stand in a command file as they are.
fn trail(folder: &str, name: &str) -> Option<String> {
    let path = match folder.trim_end_matches(['/', '\\']) {
        "" | "." => name.to_owned(),
        folder => format!("{folder}/{name}"),
    };
    let is_usable = !name.is_empty() && is_plain(&path, "_-./\\:") && !path.contains("--");
    is_usable.then_some(path)
}

fn named_trail(value: &Value) -> Option<String> {
    trail(value["path"].as_str().unwrap_or_default(), value["name"].as_str()?)
}

/// Where a process takes its changes from.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Log,
    Tables,
    Trail(String),
    File(String),
}

/// What the server says about an Extract or a Replicat.
#[derive(Debug)]
pub(crate) struct Process {
    pub name: String,
    pub kind: ProcessKind,
    /// The server's own word for an Extract's type or a Replicat's mode.
    pub mode: Option<String>,
    pub status: Option<String>,
    pub is_integrated: bool,
    pub is_parallel: bool,
    /// It is `None` if the answer has a form that gglint does not know.
    pub input: Option<Input>,
    /// Each trail that it writes, and whether that trail is remote.
    pub trails: Vec<(String, bool)>,
    pub has_unread_trail: bool,
}

impl Process {
    pub fn read(name: &str, kind: ProcessKind, answer: &Value) -> Self {
        let source = &answer["source"];
        let modes = [&answer["type"], &answer["mode"]["type"], &source["tranlogs"]];
        let mode = modes.into_iter().find_map(word).map(|it| it.to_ascii_lowercase());
        let is_log = source == "tranlogs" || !source["tranlogs"].is_null();
        let input = match source["filename"].as_str() {
            Some(file) => trail("", file).map(Input::File),
            None if source == "tables" => Some(Input::Tables),
            None if is_log => mode.is_some().then_some(Input::Log),
            None => named_trail(source).map(Input::Trail),
        };
        let targets = answer["targets"].as_array().map_or(&[][..], Vec::as_slice);
        let trails: Vec<_> = targets
            .iter()
            .filter_map(|it| Some((named_trail(it)?, it["remote"] == true)))
            .collect();
        let parallel = &answer["mode"]["parallel"];
        Self {
            name: name.to_owned(),
            kind,
            status: word(&answer["status"]),
            is_integrated: mode.as_deref() == Some("integrated"),
            is_parallel: parallel == true || parallel.is_string(),
            mode,
            input,
            has_unread_trail: trails.len() < targets.len(),
            trails,
        }
    }
}

/// What the server says about a distribution path.
#[derive(Debug)]
pub(crate) struct DistributionPath {
    pub name: String,
    pub status: Option<String>,
    pub source: String,
    pub target: String,
    pub has_filter: bool,
}

impl DistributionPath {
    pub fn read(name: &str, answer: &Value) -> Result<Self, Failure> {
        let end = |member: &str, resource| {
            let uri = &answer[member]["uri"];
            let uri = uri.as_str().or(uri[0].as_str()).and_then(|uri| trail_uri(uri, resource));
            uri.ok_or_else(|| Failure::Unusable(format!("its {member} names no trail")))
        };
        let has_filter = match &answer["ruleset"] {
            Value::Null => false,
            Value::Array(rules) => !rules.is_empty(),
            Value::Object(members) => members.keys().any(|key| key != "$schema"),
            _ => true,
        };
        Ok(Self {
            name: name.to_owned(),
            status: word(&answer["status"]),
            source: end("source", "sources")?,
            target: end("target", "targets")?,
            has_filter,
        })
    }

    pub fn ends(&self) -> [&str; 2] {
        [&self.source, &self.target]
    }
}

/// Builds a URI anew from the host and the trail alone, because its other parts may hold a login.
fn trail_uri(uri: &str, resource: &str) -> Option<String> {
    let (scheme, rest) = uri.split_once("://")?;
    let scheme = ["trail", "ws", "wss", "ogg"].into_iter().find(|it| *it == scheme)?;
    // A password may hold any sign, so all the text before the last `@` is dropped unparsed.
    let url = Url::parse(&format!("trail://{}", rest.rsplit('@').next()?)).ok()?;
    let value = |key| url.query_pairs().find(|(name, _)| name == key).map(|(_, value)| value);
    let trail = match value("trail") {
        Some(name) => trail(&value("path").unwrap_or_default(), &name)?,
        None if url.path().contains("services/") => return None,
        None => trail("", url.path().trim_start_matches('/'))?,
    };
    // `--` would start a comment in the command file.
    let host = url.host_str().filter(|it| is_plain(it, "_-.:[]"))?.replace("--", "-");
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    Some(format!("{scheme}://{host}{port}/services/v2/{resource}?trail={trail}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uri_keeps_only_its_host_and_trail() {
        for uri in [
            "wss://mart:443/services/v2/targets?trail=in/ro",
            "wss://net:p@ss/w#rd@mart:443/services/west/recvsrvr/v2/targets?trail=in%2Fro",
            "wss://mart:443/services/v2/targets?password=x&trail=ro&path=in/",
            "wss://mart:443/in/ro",
        ] {
            let clean = "wss://mart:443/services/v2/targets?trail=in/ro";
            assert_eq!(trail_uri(uri, "targets").as_deref(), Some(clean), "{uri}");
        }
        for uri in ["wss://mart/services/v2/targets", "wss://mart/?trail=a%0AADD", "mart", ""] {
            assert_eq!(trail_uri(uri, "targets"), None, "{uri}");
        }
    }
}
