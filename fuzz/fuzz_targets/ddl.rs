#![no_main]

mod definitions;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    definitions::check(data, &["a.sql", "V1__a.sql", "V2__b.sql", "b.sql"], "");
});
