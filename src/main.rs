#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    stormo::cli::main(&Vec::from_iter(std::env::args_os().skip(1))).into()
}

#[cfg(target_family = "wasm")]
fn main() {
    stormo::web_main();
}
