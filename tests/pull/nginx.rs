//! The stand-in behind real nginx with TLS. `.ci/pull` installs what these tests need, and runs them.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;
use std::{env, thread};

use crate::common::{Project, Run};
use crate::snapshot::REPORT;
use crate::stand_in::{Deployment, PASSWORD, Service, USER};
use crate::{RORD, east, files, pull, pull_with};

/// The arguments of `openssl` that make an authority, a certificate from it, and two self-signed
/// ones with only a common name, of which `old` is of X.509 version 1.
const CERTIFICATES: [&str; 6] = [
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=authority -keyout ca.key -out ca.pem",
    "req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ogg -keyout signed.key -out signed.csr",
    "x509 -req -in signed.csr -CA ca.pem -CAkey ca.key -set_serial 2 -extfile names.cnf -out signed.pem",
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=ogg -keyout own.key -out own.pem",
    "req -new -newkey rsa:2048 -nodes -subj /CN=ogg -keyout old.key -out old.csr",
    "x509 -req -in old.csr -signkey old.key -out old.pem",
];

struct Proxy {
    project: Project,
    deployment: Deployment,
    nginx: Child,
    port: u16,
}

impl Proxy {
    fn start(certificate: &str, protocol: &str) -> Self {
        let (project, deployment) = (Project::new(""), east());
        deployment.replicat("RORD", "so", RORD);
        deployment.report("extracts", "EORD", REPORT);
        deployment.file("GLOBALS", "GGSCHEMA ggadmin\n");
        deployment.admin.add("parameters", "batchsql", serde_json::json!({}));
        project.write("names.cnf", "subjectAltName = IP:127.0.0.1\n");
        for args in CERTIFICATES {
            openssl(&project, args);
        }
        // The Service Manager is of another release, so that a question that reaches it shows.
        let manager = Service::start("ServiceManager", "21.3.0.0.0").url();
        let mut routes = format!("location / {{ proxy_pass {manager}; }}\n");
        for (name, service, resources) in [
            ("adminsrvr", &deployment.admin, "config/files|extracts|replicats|parameters"),
            ("distsrvr", &deployment.distribution, "sources"),
            ("recvsrvr", &deployment.receiver, "targets"),
        ] {
            let url = service.url();
            routes += &format!(
                "location /services/east/{name}/ {{ proxy_pass {url}/services/; }}
                 location /services/{name}/ {{ proxy_pass {url}/services/; }}
                 location ~ ^/services/v2/({resources}) {{ proxy_pass {url}; }}\n"
            );
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        project.write(
            "nginx.conf",
            format!(
                "daemon off; master_process off; pid nginx.pid; events {{}}
                 http {{
                   access_log off; client_body_temp_path temp; proxy_temp_path temp;
                   fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
                   server {{
                     listen 127.0.0.1:{port} ssl; ssl_protocols {protocol};
                     ssl_certificate {certificate}.pem; ssl_certificate_key {certificate}.key;
                     {routes}
                   }}
                 }}"
            ),
        );
        let mut nginx = Command::new("nginx");
        nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(&project.root);
        let proxy = Self { nginx: nginx.spawn().unwrap(), project, deployment, port };
        let is_up = |_| {
            thread::sleep(Duration::from_millis(50));
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        };
        assert!((0..400).any(is_up), "nginx did not start");
        proxy
    }

    fn pull(&self, path_and_options: &str) -> Run {
        let args = format!("https://127.0.0.1:{}{path_and_options} s", self.port);
        pull_with(&self.project, &args, PASSWORD)
    }

    fn fingerprint(&self, name: &str) -> String {
        let line =
            openssl(&self.project, &format!("x509 -in {name}.pem -noout -fingerprint -sha256"));
        line.trim().rsplit('=').next().unwrap().to_owned()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.nginx.kill();
        let _ = self.nginx.wait();
    }
}

fn openssl(project: &Project, args: &str) -> String {
    let run = Run::of(Command::new("openssl").args(args.split(' ')).current_dir(&project.root));
    assert_eq!(run.status, 0, "{run:#?}");
    run.stdout
}

#[test]
#[ignore = "needs nginx and openssl: run .ci/pull"]
fn each_shape_of_url_gives_the_same_snapshot() {
    let proxy = Proxy::start("signed", "TLSv1.3");
    let saved = |folder| {
        let mut saved = files(&proxy.project, folder);
        saved.remove("dirprm/gglint-snapshot.json").unwrap();
        saved
    };
    pull(&proxy.project, &proxy.deployment, "direct").expect(0, "Pulled");
    for shape in [
        "",
        "/services/v2",
        "/services/adminsrvr/v2",
        "/services/east",
        "/services/east/adminsrvr/v2/",
    ] {
        let run = proxy.pull(&format!("{shape} --ca-cert ca.pem"));
        run.expect(0, "1 Extract, 1 Replicat, 1 path and 1 report of release 23");
        assert_eq!(saved("s"), saved("direct"), "{shape}");
    }
    proxy.pull("/services/west --ca-cert ca.pem").expect(2, "no Administration Service answers");
}

#[test]
#[ignore = "needs nginx and openssl: run .ci/pull"]
fn an_untrusted_server_gets_no_request() {
    let proxy = Proxy::start("signed", "TLSv1.3");
    let seen = proxy.fingerprint("signed");
    proxy.pull("").expect(2, "trusted authority").expect(2, &seen);
    proxy.pull(" --ca-cert own.pem").expect(2, "trusted authority").expect(2, &seen);
    proxy.pull(" --ca-cert ca.key").expect(2, "holds no PEM certificate");
    let other = format!(" --fingerprint {}", proxy.fingerprint("own"));
    proxy.pull(&other).expect(2, "does not have the fingerprint").expect(2, &seen);
    let by_name = format!("https://localhost:{} s --ca-cert ca.pem", proxy.port);
    pull_with(&proxy.project, &by_name, PASSWORD).expect(2, "is for another host name");
    assert!(proxy.deployment.admin.requests().is_empty());
}

#[test]
#[ignore = "needs nginx and openssl: run .ci/pull"]
fn a_self_signed_server_is_trusted_by_its_fingerprint_or_its_certificate() {
    for certificate in ["own", "old", "signed"] {
        for protocol in ["TLSv1.2", "TLSv1.3"] {
            let proxy = Proxy::start(certificate, protocol);
            let seen = proxy.fingerprint(certificate);
            proxy.pull("").expect(2, &seen);
            proxy.pull(&format!(" --fingerprint {seen}")).expect(0, "Pulled");
            proxy.pull(&format!(" --ca-cert {certificate}.pem")).expect(0, "Pulled");
        }
    }
}

#[test]
#[ignore = "needs nginx, openssl and oggrestapi: run .ci/pull"]
fn an_independent_client_reads_the_same_from_the_stand_in() {
    let proxy = Proxy::start("signed", "TLSv1.3");
    proxy.pull("/services/east --ca-cert ca.pem").expect(0, "Pulled");
    let mut python = Command::new(env::var_os("GGLINT_PYTHON").unwrap());
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/rest/drive.py"));
    python.args([&format!("https://127.0.0.1:{}", proxy.port), "ca.pem", "s/dirprm"]);
    python.env("GGLINT_USER", USER).env("GGLINT_PASSWORD", PASSWORD).env("no_proxy", "*");
    Run::of(python.current_dir(&proxy.project.root)).expect(0, "2 processes and 1 path agree");
}
