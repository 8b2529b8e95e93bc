//! Spares each hook call on Linux two costs of starting: relocating the binary's tables, which would take a quarter of
//! it, and loading the unwinder as a shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |property: &str| std::env::var(format!("CARGO_CFG_TARGET_{property}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
