//! `cargo bench` runs a benchmark in full. `cargo test` runs it at a tiny size, to show that it still works.

pub fn sized<T>(full: T, tiny: T) -> T {
    if std::env::args().any(|word| word == "--bench") { full } else { tiny }
}
