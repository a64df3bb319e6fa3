#![no_main]

libfuzzer_sys::fuzz_target!(init: stormo::fuzz::prepare(), |bytes: &[u8]| drop(stormo::fuzz::tracks(bytes)));
