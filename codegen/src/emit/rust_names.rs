//! A project in, the name of every Rust type out.
//!
//! All types share one namespace. Where two want the same name, the earlier kind here keeps it:
//! shaders, then what the definitions declare, then what is derived or read from GLSL.

use std::collections::HashMap;
use std::hash::Hash;

use defshader_glsl::{Block, Member, Opaque, Struct, Type, Value};

use crate::names::{Scope, constant, type_name};
use crate::project::{ClassKind, Project, ResourceKind, Shader, SlotKind};

/// Blocks that have the same key share a Rust type.
pub(super) type BlockKey<'a> = (&'a str, bool, &'a [Member]);

pub(super) fn block_key(block: &Block) -> BlockKey<'_> {
    (&block.name, block.storage, &block.members)
}

/// Names, in the order in which they were given.
pub(super) struct Named<K> {
    pub list: Vec<(K, String)>,
    places: HashMap<K, usize>,
}

impl<K: Copy + Eq + Hash> Named<K> {
    fn new() -> Self {
        Self { list: Vec::new(), places: HashMap::new() }
    }

    /// Whether the key is new.
    fn add(&mut self, key: K, name: impl FnOnce() -> String) -> bool {
        let place = *self.places.entry(key).or_insert(self.list.len());
        let is_new = place == self.list.len();
        if is_new {
            self.list.push((key, name()));
        }
        is_new
    }

    pub fn get(&self, key: K) -> &str {
        &self.list[self.places[&key]].1
    }
}

pub(super) struct ShaderNames {
    pub name: String,
    pub uniforms: String,
    pub material: String,
    pub options: String,
    /// The type of each option.
    pub option_types: Vec<String>,
    /// Its own name for a class of inputs that an earlier shader has too.
    pub alias: Option<String>,
}

pub(super) struct Names<'a> {
    pub shaders: Vec<ShaderNames>,
    pub classes: Vec<String>,
    pub structs: Named<&'a Struct>,
    pub blocks: Named<BlockKey<'a>>,
    pub pass_type: String,
    pub passes: Named<&'a str>,
    pub globals: Named<(&'a str, Opaque)>,
    types: Scope,
}

impl<'a> Names<'a> {
    pub fn new(project: &'a Project) -> Self {
        let mut names = Self {
            shaders: Vec::new(),
            classes: Vec::new(),
            structs: Named::new(),
            blocks: Named::new(),
            pass_type: String::new(),
            passes: Named::new(),
            globals: Named::new(),
            types: Scope::default(),
        };
        let shaders: Vec<String> =
            project.shaders.iter().map(|shader| names.claim(&shader.name, "")).collect();
        names.name_declared(project);
        names.name_pipeline_parts(project);
        for (shader, name) in project.shaders.iter().zip(shaders) {
            names.name_derived(project, shader, name);
        }
        names
    }

    fn claim(&mut self, written: &str, suffix: &str) -> String {
        self.types.claim(type_name(written), |name| format!("{name}{suffix}"))
    }

    fn name_declared(&mut self, project: &'a Project) {
        for class in &project.classes {
            let name = match class.kind {
                ClassKind::Declared => self.claim(&class.name, "Vertex"),
                ClassKind::Standard => "ds::Transform".into(),
                ClassKind::List(_) | ClassKind::Inputs => String::new(),
            };
            self.classes.push(name);
        }
        for (index, block) in project.declared_blocks().enumerate() {
            let name = match Some(index) == project.standard_block {
                true => "ds::CameraBlock".into(),
                false => self.claim(&block.name, if block.storage { "Buffer" } else { "Block" }),
            };
            self.blocks.add(block_key(block), || name);
        }
        for definition in &project.structs {
            let name = self.claim(&definition.name.value, "Struct");
            self.structs.add(&definition.ty, || name);
        }
        for (index, class) in project.classes.iter().enumerate() {
            if let ClassKind::List(parts) = &class.kind {
                let name =
                    parts.iter().map(|&part| type_name(&project.classes[part].name)).collect();
                self.classes[index] = self.types.claim(name, |name| format!("{name}Vertex"));
            }
        }
    }

    fn name_pipeline_parts(&mut self, project: &'a Project) {
        let (mut passes, mut globals) = (Scope::default(), Scope::default());
        for shader in &project.shaders {
            if let Some(pass) = &shader.pass {
                self.passes.add(pass, || passes.claim(type_name(pass), str::to_owned));
            }
            for slot in shader.resources.iter().filter(|r| r.global).flat_map(|r| &r.slots) {
                if let SlotKind::Opaque(opaque, _) = slot.kind {
                    self.globals.add((&slot.name, opaque), || {
                        globals.claim(constant(&slot.name), str::to_owned)
                    });
                }
            }
        }
        if !self.passes.list.is_empty() {
            self.pass_type = self.types.claim("Pass".into(), |_| "RenderPass".into());
        }
    }

    fn name_derived(&mut self, project: &'a Project, shader: &'a Shader, name: String) {
        let mut derived = |wanted: bool, suffix: &str| match wanted {
            true => {
                self.types.claim(format!("{}{suffix}", name.trim_end_matches('_')), str::to_owned)
            }
            false => "()".to_owned(),
        };
        let has = |global| shader.resources.iter().any(|resource| resource.global == global);
        let uniforms = derived(!shader.resources.is_empty(), "Uniforms");
        let material = derived(has(true) && has(false), "Material");
        let options = derived(!shader.options.is_empty(), "Options");
        let option_type = |(option, values): &(String, Vec<Value>)| match values[0] {
            Value::Bool(_) => "bool".to_owned(),
            _ => derived(true, &type_name(option)),
        };
        let option_types = shader.options.iter().map(option_type).collect();
        let own_class =
            shader.vertex.filter(|&class| project.classes[class].kind == ClassKind::Inputs);
        let mut alias = own_class.map(|_| derived(true, "Vertex"));
        if let Some(class) = own_class.filter(|&class| self.classes[class].is_empty()) {
            self.classes[class] = alias.take().unwrap_or_default();
        }
        for resource in &shader.resources {
            match &resource.kind {
                ResourceKind::Uniform(uniform) => self.name_structs(&uniform.ty, &name),
                ResourceKind::Block(block) => {
                    let claim = || {
                        self.types.claim(type_name(&block.name), |taken| format!("{name}{taken}"))
                    };
                    if self.blocks.add(block_key(block), claim) {
                        block
                            .members
                            .iter()
                            .for_each(|member| self.name_structs(&member.ty, &name));
                    }
                }
            }
        }
        self.shaders.push(ShaderNames { name, uniforms, material, options, option_types, alias });
    }

    /// A struct whose name another has taken gets its shader's name in front.
    fn name_structs(&mut self, ty: &'a Type, shader: &str) {
        let Type::Struct(declared) = ty.element() else { return };
        let claim =
            || self.types.claim(type_name(&declared.name), |taken| format!("{shader}{taken}"));
        if self.structs.add(declared, claim) {
            declared.fields.iter().for_each(|(_, field)| self.name_structs(field, shader));
        }
    }

    pub fn class(&self, class: Option<usize>) -> &str {
        class.map_or("()", |class| &self.classes[class])
    }
}
