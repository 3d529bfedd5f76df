#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(seenit_indexer::markup::wiki::to_text(&String::from_utf8_lossy(
    bytes
))));
