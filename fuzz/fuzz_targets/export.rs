#![no_main]

mod definitions;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    definitions::check(data, &["a.csv", "b.csv"], HEADER);
});

const HEADER: &str = "gglint_format,kind,container,owner,table_name,name,seq,column_name,detail,flags,\
 parent_owner,parent_table\ngglint-oracle-1,END\n";
