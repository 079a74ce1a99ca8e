#![no_main]

mod definitions;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    definitions::check(data, &["a.def", "b.def"], "*+- Defgen version 5.0\n");
});
