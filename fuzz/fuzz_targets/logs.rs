#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let log = gglint_logs::read(data).expect("bytes in memory can be read");
    assert!(log.failures.len() <= gglint_logs::MAX_FAILURES);
    assert!(log.is_recognised || log.failures.is_empty());
    for failure in &log.failures {
        assert!(failure.count > 0 && failure.first <= failure.last);
        let is_code = |code: &str| gglint_catalog::normal_code(code).as_deref() == Some(code);
        assert!(failure.facts.codes.iter().all(|code| is_code(code)), "{failure:?}");
    }
    if let Some(echo) = &log.echo {
        assert_eq!(echo.text.lines().count(), echo.lines.len());
    }
});
