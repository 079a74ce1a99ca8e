//! Pulls from a server whose answers are the input.

#![no_main]

use std::path::{Component, Path};

use gglint_pull::{Failure, Server, Service};

/// Gives the pieces between NUL bytes as its answers, in turn. A piece's first byte says what the
/// rest is, so that the fuzzer need not find the envelope before it reaches the other readers.
struct Answers<'a>(Box<dyn Iterator<Item = &'a [u8]> + 'a>);

impl Server for Answers<'_> {
    fn get(&mut self, _: Service, path: &[&str]) -> Result<Vec<u8>, Failure> {
        assert!(path.iter().all(|it| !it.contains('/') && !matches!(*it, "" | "..")));
        assert_ne!(path, ["config", "files", "ENCKEYS"]);
        let (kind, rest) = self.0.next().and_then(<[u8]>::split_first).ok_or(Failure::NotFound)?;
        let text = String::from_utf8_lossy(rest);
        let lines: Vec<_> = text.split('\n').collect();
        let response = match kind % 8 {
            0 => return Ok(rest.to_vec()),
            1 => return Err(Failure::Unusable("spoilt".to_owned())),
            2 => return Ok(format!("{{\"response\":{{{text}}}}}").into_bytes()),
            3 | 4 => {
                let items: Vec<_> =
                    lines.iter().map(|it| serde_json::json!({"name": it})).collect();
                serde_json::json!({"items": items})
            }
            _ => {
                let end = serde_json::json!({"uri": text, "name": lines[0], "path": lines.get(1)});
                serde_json::json!({"lines": lines, "config": lines, "source": end, "target": end})
            }
        };
        Ok(serde_json::json!({"response": response}).to_string().into_bytes())
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut server = Answers(Box::new(data.split(|&byte| byte == 0)));
    let Ok(snapshot) = gglint_pull::fetch(&mut server, &|_| {}) else { return };
    for name in snapshot.files.keys() {
        assert!(Path::new(name).components().all(|it| matches!(it, Component::Normal(_))));
    }
    assert!(snapshot.files["deployment.oby"].lines().skip(1).all(|it| it.starts_with("ADD ")));
});
