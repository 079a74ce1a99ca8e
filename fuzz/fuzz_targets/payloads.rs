#![no_main]

mod hosts;

use gglint_embedded::HostKind;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hosts::check(data, HostKind::Json, "");
    hosts::check(data, HostKind::Json, r#"{"config": ["REPLICAT r", "USERIDALIAS t"#);
});
