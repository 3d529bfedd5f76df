#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| seenit_fuzz::read_as("text", bytes));
