//! Parsed files in, resolved [`Definitions`] out: every name found, every type known, every class
//! and block laid out. No GLSL is read here.
//!
//! A definition with a fault is reported once and left out, and so, silently, is all that uses it.

mod class;
mod format;
mod inherit;
mod options;
mod record;
mod shader;
mod stage;
mod stand_ins;
mod types;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub use class::{Attribute, Class, ClassKind};
use defshader_glsl::{SourceId, Span, Value, Version, name_fault};
pub use format::StorageFormat;
pub use options::Variant;
pub(crate) use options::{Options, literal};
pub(crate) use record::{BlockDefinition, StructDefinition};
pub(crate) use shader::{ClassList, ShaderDefinition};
pub(crate) use stage::{Body, StageDefinition};
pub(crate) use stand_ins::StandIns;
pub(crate) use types::{Declaration, Qualifier, any_leaf, element_count, holds_opaque, lengths};

use crate::diagnostic::{Code, Faults, quoted_list};
use crate::syntax::{self, Entries, Files, Name, Overlay};
use crate::texts::Texts;
use crate::{limits, names};

/// All that the files define without a fault, in written order.
pub(crate) struct Definitions {
    pub constants: Vec<(String, Value)>,
    pub limits: syntax::Limits,
    pub classes: Vec<Class>,
    pub structs: Vec<StructDefinition>,
    /// Blocks, then buffers.
    pub blocks: Vec<BlockDefinition>,
    pub shaders: Vec<ShaderDefinition>,
    /// Where each struct is in `structs`.
    pub struct_index: HashMap<String, usize>,
    /// Where the standard `camera` is in `blocks`. The runtime has its Rust type.
    pub standard_block: Option<usize>,
}

/// Where `#include` looks, for all files together.
pub(crate) fn include_dirs(files: &Files, texts: &Texts, faults: &mut Faults) -> Vec<PathBuf> {
    let resolve = |written: &Name| {
        let folder = texts.beside(written.span.source, &written.value);
        if !folder.join(".").is_dir() {
            faults.add(
                Code::Unreadable,
                written.span,
                format!("there is no folder `{}`", written.value),
            );
        }
        folder
    };
    files.list.iter().flat_map(|file| &file.include_dirs.0).map(resolve).collect()
}

/// `targets`, if not empty, replaces the root's list.
pub(crate) fn resolve(
    files: &Files,
    targets: &[Version],
    texts: &Texts,
    faults: &mut Faults,
) -> Definitions {
    warn_of_root_keys(files, faults);
    let constants = Table::new(files, |file| &file.constants, "constant", names::constant, faults);
    let mut resolver = Resolver {
        constants: constants
            .list
            .iter()
            .map(|&(name, &value)| (name.value.as_str(), value))
            .collect(),
        classes: Table::new(files, |file| &file.vertex, "vertex class", names::type_name, faults),
        structs: Table::new(files, |file| &file.r#struct, "struct", names::type_name, faults),
        blocks: Table::new(files, |file| &file.block, "block", names::type_name, faults),
        buffers: Table::new(files, |file| &file.buffer, "buffer", names::type_name, faults),
        shaders: Table::new(files, |file| &file.shader, "shader", names::type_name, faults),
        option_names: (files.list.iter().flat_map(|file| &file.shader.0))
            .flat_map(|(_, shader)| shader.options.0.iter().map(|(name, _)| name.value.as_str()))
            .collect(),
        resolved_classes: Memo::default(),
        resolved_structs: Memo::default(),
        class_ids: HashMap::new(),
        block_ids: HashMap::new(),
        forced_targets: targets,
        file_targets: files.list.first().and_then(|root| root.targets.as_ref()),
        standard: files.standard,
        incomplete: files.incomplete,
        texts,
        faults,
    };
    let constants = (constants.list.iter())
        .filter_map(|&(name, &value)| {
            resolver.glsl_name(name).map(|()| (name.value.clone(), value))
        })
        .collect();
    let classes = resolver.all_classes();
    let structs = resolver.all_structs();
    let blocks = resolver.all_blocks();
    let shaders = resolver.all_shaders(&classes, &blocks);

    // The root has the last word.
    let mut limits = syntax::Limits::default();
    files.list.iter().rev().for_each(|file| limits.overlay(&file.limits));
    let struct_index = structs.iter().enumerate().map(|(i, s)| (s.name.value.clone(), i)).collect();
    let standard_block = blocks.iter().position(|b| Some(b.block.span.source) == files.standard);
    Definitions {
        constants,
        limits,
        classes,
        structs,
        blocks,
        shaders,
        struct_index,
        standard_block,
    }
}

fn warn_of_root_keys(files: &Files, faults: &mut Faults) {
    let Some((root, imported)) = files.list.split_first() else { return };
    let root_targets = root.targets.as_ref().map(|targets| &targets.value);
    for file in imported {
        if let Some(targets) = file.targets.as_ref().filter(|t| Some(&t.value) != root_targets) {
            let message = "`targets` has no effect in an imported file, which takes the root's";
            faults
                .add(Code::NoEffect, targets.span, message)
                .help("give it on the shaders instead");
        }
        if let Some(out) = &file.out {
            faults.add(Code::NoEffect, out.span, "`out` has no effect in an imported file");
        }
    }
}

/// The definitions of one kind, from all files.
struct Table<'a, T> {
    list: Vec<(&'a Name, &'a T)>,
    places: HashMap<&'a str, usize>,
    kind: &'static str,
}

impl<'a, T> Table<'a, T> {
    fn new(
        files: &'a Files,
        select: impl Fn(&'a syntax::File) -> &'a Entries<T>,
        kind: &'static str,
        in_rust: fn(&str) -> String,
        faults: &mut Faults,
    ) -> Self {
        let mut table = Self { list: Vec::new(), places: HashMap::new(), kind };
        for (name, definition) in files.list.iter().flat_map(|file| &select(file).0) {
            let Some(first) = table.index(&name.value).map(|index| table.list[index].0) else {
                table.places.insert(&name.value, table.list.len());
                table.list.push((name, definition));
                continue;
            };
            // The author can change only their own.
            let is_standard = Some(name.span.source) == files.standard;
            let (here, other) = if is_standard { (first, name) } else { (name, first) };
            let message = format!("the {kind} `{}` is defined twice", name.value);
            faults.add(Code::Duplicate, here.span, message).label(other.span, "also defined here");
        }
        distinct_in_rust(table.list.iter().map(|&(name, _)| name), in_rust, faults);
        table
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.list.iter().map(|(name, _)| name.value.as_str())
    }

    fn find(&self, name: &Name, incomplete: bool, faults: &mut Faults) -> Option<usize> {
        let index = self.index(&name.value);
        if index.is_none() && !incomplete {
            let fault = faults.unknown(Code::Undefined, name.at(), self.kind, self.names());
            if let ("block", "camera") | ("vertex class", "transform") =
                (self.kind, name.value.as_str())
            {
                fault.help("define it, or take the render loop's with `import = [\"standard\"]`");
            }
        }
        index
    }
}

/// Reports different names that Rust's conventions would make the same.
fn distinct_in_rust<'a>(
    names: impl IntoIterator<Item = &'a Name>,
    in_rust: fn(&str) -> String,
    faults: &mut Faults,
) -> Option<()> {
    let (mut seen, errors) = (HashMap::new(), faults.errors);
    for name in names {
        let rust = in_rust(&name.value);
        let first: &Name = seen.entry(rust.clone()).or_insert(name);
        if first.value != name.value {
            let message =
                format!("`{}` and `{}` are both `{rust}` in Rust", first.value, name.value);
            let fault = faults.add(Code::RustName, name.span, message);
            fault.label(first.span, "the other one").help("rename one of them");
        }
    }
    (faults.errors == errors).then_some(())
}

/// Every item, or `None` if one is missing. Unlike `collect`, it goes on, so that all are reported.
fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

/// Results for definitions that may refer to each other, and the chain of those under way.
struct Memo<T> {
    done: HashMap<usize, Option<T>>,
    open: Vec<usize>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { done: HashMap::new(), open: Vec::new() }
    }
}

/// `None`, and an error at `span`, if going from `chain` on to `next` is a cycle or too deep.
fn may_follow<T>(
    (table, chain): (&Table<'_, T>, &[usize]),
    (next, span): (usize, Span),
    verb: &str,
    faults: &mut Faults,
) -> Option<()> {
    let Some(start) = chain.iter().position(|&index| index == next) else {
        return limits::DEPTH.check(chain.len(), span, faults);
    };
    let name = |&index: &usize| table.list[index].0.value.as_str();
    let mut message = format!("the {} `{}` {verb} itself", table.kind, name(&next));
    let between: Vec<&str> = chain[start + 1..].iter().map(name).collect();
    if !between.is_empty() {
        message += &format!(", in a cycle through {}", quoted_list(&between, "and"));
    }
    faults.add(Code::Cycle, span, message);
    None
}

struct Resolver<'a> {
    constants: HashMap<&'a str, Value>,
    /// Those of all shaders.
    option_names: HashSet<&'a str>,
    classes: Table<'a, syntax::Class>,
    structs: Table<'a, syntax::Record>,
    blocks: Table<'a, syntax::Record>,
    buffers: Table<'a, syntax::Record>,
    shaders: Table<'a, syntax::Shader>,
    /// Their lineages and owners are still places in `classes`.
    resolved_classes: Memo<Class>,
    resolved_structs: Memo<StructDefinition>,
    /// From places in the tables to places in [`Definitions`]. Buffers are marked `true`.
    class_ids: HashMap<usize, usize>,
    block_ids: HashMap<(bool, usize), usize>,
    forced_targets: &'a [Version],
    file_targets: Option<&'a syntax::Targets>,
    standard: Option<SourceId>,
    incomplete: bool,
    texts: &'a Texts,
    faults: &'a mut Faults,
}

impl Resolver<'_> {
    /// Checks a name that GLSL will see.
    fn glsl_name(&mut self, name: &Name) -> Option<()> {
        limits::NAME.check(name.value.len(), name.span, self.faults)?;
        let Some(message) = name_fault(&name.value, Version::V330) else { return Some(()) };
        self.faults.add(Code::Name, name.span, message);
        None
    }

    /// Checks a name that files start with. Output must be the same on every system.
    fn file_name(&mut self, name: &Name) -> Option<()> {
        let lowercase = name.value.to_ascii_lowercase();
        let is_port = lowercase.len() == 4
            && matches!(lowercase.strip_suffix(char::is_numeric), Some("com" | "lpt"));
        if !is_port && !["con", "prn", "aux", "nul"].contains(&lowercase.as_str()) {
            return Some(());
        }
        let message =
            format!("`{}` cannot be a file's name on Windows, where it is a device", name.value);
        self.faults.add(Code::Name, name.span, message).help("choose a longer name");
        None
    }

    /// Checks a name that only Rust and file names will see.
    fn plain_name(&mut self, name: &Name) -> Option<()> {
        let (span, text) = name.at();
        limits::NAME.check(text.len(), span, self.faults)?;
        if text.trim_start_matches('_').starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        {
            return Some(());
        }
        let fault = self.faults.add(Code::Name, span, format!("`{text}` cannot be a name in Rust"));
        fault.help("start with a letter, and use only ASCII letters, digits, `_` and `-`");
        None
    }
}
