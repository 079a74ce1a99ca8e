#![no_main]

mod hosts;

use gglint_embedded::HostKind;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hosts::check(data, HostKind::Script, "cat > r.prm <<E\nREPLICAT r\nUSERIDALIAS t\n");
    hosts::check(data, HostKind::Script, "echo 'REPLICAT r' > r.prm\necho >> r.prm ");
});
