//! Generates the tests' bindings, and makes a module of the samples in each page of the manual.

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use defshader_codegen::Generator;

fn main() -> io::Result<()> {
    Generator::new("shaders.toml").deny_warnings(true).build();
    Generator::new("src/swatch.toml").folder("swatch").build();

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets this"));
    for page in ["runtime", "pipeline"] {
        let path = format!("../docs/{page}.md");
        println!("cargo::rerun-if-changed={path}");
        let text = fs::read_to_string(&path)?;
        for (language, ending) in [("toml", "toml"), ("rust", "rs")] {
            let blocks = text.split("```").skip(1).step_by(2);
            let samples: String = blocks.filter_map(|block| block.strip_prefix(language)).collect();
            let mut file = File::create(out.join(format!("{page}.{ending}")))?;
            file.write_all(samples.as_bytes())?;
            // Cargo watches the manifest, and would take a later time for an edit.
            file.set_modified(fs::metadata(&path)?.modified()?)?;
        }
        Generator::new(out.join(format!("{page}.toml"))).folder(page).deny_warnings(true).build();
    }
    println!("cargo::rustc-env=RUSTC={}", env::var("RUSTC").expect("Cargo sets this"));
    Ok(())
}
