#![no_main]

mod definitions;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    definitions::check(data, &["not_unique.lst", "not_unique.csv"], "");
});
