//! A stand-in for a GoldenGate deployment's REST API, on loopback. It is not GoldenGate: its answers
//! were written from Oracle's documentation and from what public clients read.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

pub const USER: &str = "reader";
pub const PASSWORD: &str = "Xyzzy:login";
/// `reader:Xyzzy:login` in Base64.
const AUTHORIZATION: &str = "Basic cmVhZGVyOlh5enp5OmxvZ2lu";

/// An answer in place of the right one.
#[derive(Clone)]
pub enum Fault {
    /// A status, further header lines and a body.
    Answer(u16, String, String),
    Hang,
    Disconnect,
}

impl Fault {
    /// An error that may be retried at once, and whose text holds a secret.
    pub fn status(status: u16) -> Self {
        Self::Answer(
            status,
            "Retry-After: 0\r\n".to_owned(),
            error("OGG-12999", "Xyzzy in an error"),
        )
    }

    pub fn body(body: impl Into<String>) -> Self {
        Self::Answer(200, String::new(), body.into())
    }
}

fn error(code: &str, title: &str) -> String {
    let message =
        json!({"$schema": "ogg:message", "code": code, "severity": "ERROR", "title": title});
    json!({"$schema": "api:standardResponse", "links": [], "messages": [message]}).to_string()
}

#[derive(Default)]
struct State {
    resources: BTreeMap<String, Value>,
    faults: BTreeMap<String, VecDeque<Fault>>,
    requests: Vec<String>,
}

/// One service, on a port of its own.
#[derive(Clone)]
pub struct Service {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

impl Service {
    pub fn start(name: &str, version: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let service = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let health = json!({"deploymentName": "east", "serviceName": name, "healthy": true});
        service.set("config/health", health);
        service.set("config/summary", json!({"build": {"version": version, "dbms": "Oracle"}}));
        let serving = service.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let serving = serving.clone();
                thread::spawn(move || serving.serve(&stream));
            }
        });
        service
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn set(&self, path: &str, response: Value) {
        self.state().resources.insert(path.to_owned(), response);
    }

    /// Adds a resource, and lists it in its collection.
    pub fn add(&self, collection: &str, name: &str, response: Value) {
        let path = format!("{collection}/{name}");
        let mut state = self.state();
        let href = format!("{}/services/v2/{path}", self.url());
        let item = json!({"name": name, "links": [{"rel": "canonical", "href": href}]});
        if state.resources.insert(path, response).is_none() {
            let list = state.resources.entry(collection.to_owned()).or_insert(json!({"items": []}));
            list["items"].as_array_mut().unwrap().push(item);
        }
    }

    /// Spoils the next `times` answers for a path.
    pub fn fail(&self, path: &str, times: usize, fault: Fault) {
        self.state().faults.insert(path.to_owned(), vec![fault; times].into());
    }

    /// Each request so far, such as `GET extracts/EORD`.
    pub fn requests(&self) -> Vec<String> {
        self.state().requests.clone()
    }

    fn serve(&self, mut stream: &TcpStream) {
        let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
        while let Some(request) = lines.next() {
            let headers: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
            let (status, headers, body) = match self.answer(&request, &headers) {
                Fault::Answer(status, headers, body) => (status, headers, body),
                Fault::Hang => return thread::sleep(Duration::from_secs(30)),
                Fault::Disconnect => return,
            };
            let answer = format!(
                "HTTP/1.1 {status} Status\r\nContent-Type: application/json\r\nContent-Length: {}\r\n{headers}\r\n{body}",
                body.len()
            );
            if stream.write_all(answer.as_bytes()).is_err() {
                return;
            }
        }
    }

    fn answer(&self, request: &str, headers: &[String]) -> Fault {
        let mut words = request.split(' ');
        let (method, path) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let path = path.strip_prefix("/services/v2/").unwrap_or(path);
        let mut state = self.state();
        state.requests.push(format!("{method} {path}"));
        let is_login = |(name, value): (&str, &str)| {
            name.eq_ignore_ascii_case("authorization") && value == AUTHORIZATION
        };
        let refusal =
            |status, code, title| Fault::Answer(status, String::new(), error(code, title));
        if !headers.iter().filter_map(|it| it.split_once(": ")).any(is_login) {
            return refusal(401, "OGG-12062", "The user may not do that");
        }
        if let Some(fault) = state.faults.get_mut(path).and_then(VecDeque::pop_front) {
            return fault;
        }
        match state.resources.get(path) {
            _ if method != "GET" => refusal(403, "OGG-12062", "The user may not do that"),
            None => refusal(404, "OGG-12031", "No such resource"),
            Some(response) => Fault::body(
                json!({"$schema": "api:standardResponse", "links": [], "messages": [], "response": response})
                    .to_string(),
            ),
        }
    }
}

pub struct Deployment {
    pub admin: Service,
    pub distribution: Service,
    pub receiver: Service,
}

fn lines(text: &str) -> Value {
    text.lines().collect()
}

impl Deployment {
    pub fn start(version: &str) -> Self {
        let [admin, distribution, receiver] =
            ["adminsrvr", "distsrvr", "recvsrvr"].map(|name| Service::start(name, version));
        for collection in ["extracts", "replicats", "config/files", "parameters"] {
            admin.set(collection, json!({"items": []}));
        }
        distribution.set("sources", json!({"items": []}));
        receiver.set("targets", json!({"items": []}));
        Self { admin, distribution, receiver }
    }

    /// The arguments of `gglint pull` that reach the three services on their own ports.
    pub fn arguments(&self) -> String {
        let [admin, distribution, receiver] =
            [&self.admin, &self.distribution, &self.receiver].map(Service::url);
        format!("{admin} --distribution-url {distribution} --receiver-url {receiver}")
    }

    pub fn file(&self, name: &str, text: &str) {
        self.admin.add(
            "config/files",
            name,
            json!({"$schema": "ogg:config", "lines": lines(text)}),
        );
    }

    pub fn extract(&self, name: &str, trail: &str, text: &str) {
        self.file(&format!("{name}.prm"), text);
        let extract = json!({"type": "Integrated", "status": "running", "source": "tranlogs",
            "targets": [{"name": trail, "sizeMB": 500}], "config": lines(text)});
        self.admin.add("extracts", name, extract);
    }

    pub fn replicat(&self, name: &str, trail: &str, text: &str) {
        self.file(&format!("{name}.prm"), text);
        let replicat = json!({"status": "running", "source": {"name": trail},
            "mode": {"type": "nonintegrated", "parallel": false}, "config": lines(text)});
        self.admin.add("replicats", name, replicat);
    }

    pub fn report(&self, collection: &str, name: &str, text: &str) {
        let report = json!({"$schema": "ogg:report", "lines": lines(text)});
        self.admin.add(
            &format!("{collection}/{name}/info/reports"),
            &format!("{name}.rpt"),
            report,
        );
    }

    pub fn path(&self, name: &str, from: &str, to: &str) {
        let path = json!({"name": name, "status": "running",
            "source": {"uri": format!("trail://localhost:9012/services/v2/sources?trail={from}")},
            "target": {"uri": format!("wss://net:Xyzzy@localhost:9013/services/v2/targets?trail={to}")}});
        self.distribution.add("sources", name, path);
    }
}
