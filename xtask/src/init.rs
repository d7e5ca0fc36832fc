//! `init`: an existing crate in, the same crate with a shader that draws out.
//!
//! Nothing that the author wrote is overwritten. What that leaves undone is listed at the end.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use toml_edit::{Array, DocumentMut, InlineTable, Item, value};

use crate::report::{say, to_stderr};
use crate::{Init, Status, WrongCall, schema};

/// What `cargo new` puts in `src/main.rs`, without its white space.
const HELLO_WORLD: &str = "fnmain(){println!(\"Hello,world!\");}";

pub fn run(arguments: &Init) -> Status {
    let root = crate::nearest("Cargo.toml").ok_or_else(|| {
        WrongCall(
            "there is no crate here; make one with `cargo new NAME` and run this inside it".into(),
        )
    })?;
    let checkout = arguments.path.as_deref().map(checkout).transpose()?;
    let mut setup = Setup { root: root.with_file_name(""), by_hand: Vec::new() };
    if let Err(message) = setup.all(arguments.git.as_deref(), checkout.as_deref()) {
        say(&format!("error: {message}"));
        return Ok(ExitCode::FAILURE);
    }
    if !setup.by_hand.is_empty() {
        to_stderr("\nLeft to do by hand:\n");
        setup.by_hand.iter().for_each(|step| say(&format!("- {step}")));
    }
    to_stderr(
        "\nWhile your program runs (`cargo run`), `defshader gen --watch` lets you edit shaders.toml live.\n",
    );
    Ok(ExitCode::SUCCESS)
}

fn checkout(folder: &Path) -> Result<PathBuf, WrongCall> {
    match ["runtime", "codegen"].iter().all(|part| folder.join(part).join("Cargo.toml").is_file()) {
        true => Ok(folder.to_owned()),
        false => Err(WrongCall(format!(
            "`{}` is not a checkout of defshader, with `runtime` and `codegen` in it",
            folder.display()
        ))),
    }
}

struct Setup {
    /// The crate's folder, relative to the working directory.
    root: PathBuf,
    by_hand: Vec<String>,
}

impl Setup {
    fn all(&mut self, git: Option<&str>, checkout: Option<&Path>) -> Result<(), String> {
        let path = self.root.join("Cargo.toml");
        let before = fs::read_to_string(&path).map_err(failed("read", &path))?;
        let mut cargo: DocumentMut = before.parse().map_err(failed("read", &path))?;
        let Some(package) = cargo.get("package") else {
            return Err(format!(
                "`{}` has no `[package]`; run this inside one of its members",
                path.display()
            ));
        };
        let build = package.get("build").cloned();
        self.add_dependencies(&mut cargo, git, checkout)?;
        // toml_edit writes line feeds, whatever it read.
        let after = cargo.to_string().replace("\r\n", "\n");
        if after != before.replace("\r\n", "\n") {
            replace(
                &path,
                &if before.contains("\r\n") { after.replace('\n', "\r\n") } else { after },
            )?;
            say(&format!("added the dependencies to {}", path.display()));
        }

        let script = build.as_ref().and_then(Item::as_str).unwrap_or("build.rs");
        if build.as_ref().and_then(Item::as_bool) == Some(false) {
            self.by_hand.push("remove `build = false` from Cargo.toml".into());
        }
        if !self.create(script, include_str!("../starter/build.rs"))?.contains("defshader_codegen")
        {
            self.by_hand
                .push(format!("call `defshader_codegen::build(\"shaders.toml\");` in {script}"));
        }
        self.create("shaders.schema.json", &schema::json())?;
        let starter = include_str!("../starter/shaders.toml");
        let definitions = self.create("shaders.toml", starter)?;
        if !definitions.contains("#:schema") {
            self.by_hand.push(
                "for your editor, start shaders.toml with `#:schema ./shaders.schema.json`".into(),
            );
        }
        self.start_main(definitions == starter)
    }

    fn add_dependencies(
        &mut self,
        cargo: &mut DocumentMut,
        git: Option<&str>,
        checkout: Option<&Path>,
    ) -> Result<(), String> {
        let crates: [(&str, &str, &str, &[&str]); 2] = [
            ("dependencies", "defshader", "runtime", &["window", "hot-reload"]),
            ("build-dependencies", "defshader-codegen", "codegen", &[]),
        ];
        for (section, name, folder, features) in crates {
            let table = cargo.entry(section).or_insert(toml_edit::table()).as_table_like_mut();
            let table = table.ok_or(format!("`{section}` in Cargo.toml is not a table"))?;
            if let Some(present) = table.get(name) {
                let listed = present.get("features").map(ToString::to_string).unwrap_or_default();
                for feature in features.iter().filter(|feature| !listed.contains(*feature)) {
                    self.by_hand.push(format!(
                        "turn on the feature `{feature}` of `{name}` in Cargo.toml, if you want it"
                    ));
                }
                continue;
            }
            let mut entry = InlineTable::new();
            match (git, checkout) {
                (Some(url), _) => entry.insert("git", url.into()),
                (_, Some(checkout)) => {
                    entry.insert("path", self.seen_from_crate(&checkout.join(folder))?.into())
                }
                _ => {
                    self.by_hand.push(format!("`{name}` is to come from your registry; if it is not there, give it `git` or `path`"));
                    entry.insert("version", env!("CARGO_PKG_VERSION").into())
                }
            };
            if !features.is_empty() {
                entry.insert("features", Array::from_iter(features.iter().copied()).into());
            }
            table.insert(name, value(entry));
        }
        Ok(())
    }

    /// Cargo reads a path from the crate's folder, and the author gave it from their own.
    fn seen_from_crate(&self, path: &Path) -> Result<String, String> {
        let here = std::env::current_dir().map_err(failed("find", path))?;
        let below: Vec<_> = here.components().rev().take(self.root.components().count()).collect();
        let mut joined: PathBuf = below.into_iter().rev().collect();
        for part in path.components() {
            if part == Component::ParentDir && joined.file_name().is_some() {
                joined.pop();
            } else {
                joined.push(part);
            }
        }
        let path = joined;
        path.to_str()
            .map(str::to_owned)
            .ok_or(format!("Cargo.toml cannot hold the path {path:?}, which is not UTF-8"))
    }

    /// Writes the file unless it exists, and gives what it now holds.
    fn create(&self, name: &str, text: &str) -> Result<String, String> {
        let path = self.root.join(name);
        match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Ok(()) => say(&format!("wrote {}", path.display())),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(failed("write", &path)(error)),
        }
        Ok(String::from_utf8_lossy(&fs::read(&path).map_err(failed("read", &path))?).into_owned())
    }

    /// The starter program needs the starter shader.
    fn start_main(&mut self, has_starter_shader: bool) -> Result<(), String> {
        let path = self.root.join("src/main.rs");
        let main = fs::read_to_string(&path).unwrap_or_default();
        if has_starter_shader && main.split_whitespace().collect::<String>() == HELLO_WORLD {
            replace(&path, include_str!("../starter/main.rs"))?;
            say(&format!("replaced Cargo's hello-world in {}", path.display()));
        } else if !main.contains("include_shaders!") {
            self.by_hand.push("add `mod shaders { defshader::include_shaders!(); }` to your code, and draw with it".into());
        }
        Ok(())
    }
}

/// A full disk must not cost the author the file's old text.
fn replace(path: &Path, text: &str) -> Result<(), String> {
    let path = &path.canonicalize().map_err(failed("find", path))?;
    let staged = path.with_extension(format!("defshader-{}", std::process::id()));
    let replaced = fs::write(&staged, text).and_then(|()| fs::rename(&staged, path));
    replaced.inspect_err(|_| _ = fs::remove_file(&staged)).map_err(failed("write", path))
}

fn failed<E: std::fmt::Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> String {
    move |error| format!("cannot {verb} `{}`: {error}", path.display())
}
