//! `layout NAME`: a table of where each part of a class, struct, block or buffer lies.

use std::fmt::Write;
use std::process::ExitCode;

use defshader_codegen::Generator;
use defshader_codegen::project::{Class, Project, ResourceKind, block_size};
use defshader_glsl::{Block, Packing, Struct, Type, closest};

use crate::report::{MessageFormat, Report, to_stdout};
use crate::{Manifest, Status, WrongCall};

pub fn print(name: &str, manifest: &Manifest, format: MessageFormat) -> Status {
    let outcome = Generator::new(manifest.find()?).check(|_, _| ());
    let Some(project) = &outcome.project else {
        let mut report = Report::new(format, false);
        report.show(&outcome.diagnostics);
        return Ok(report.finish("no layout is known"));
    };
    let blocks = all_blocks(project);
    let classes = project.classes.iter().filter(|class| class.name == name).map(class_table);
    let structs =
        project.declared_structs().filter(|declared| declared.name == name).flat_map(struct_tables);
    let mut tables: Vec<String> = Vec::new();
    for table in classes
        .chain(structs)
        .chain(blocks.iter().filter(|block| block.name == name).map(|block| block_table(block)))
    {
        if !tables.contains(&table) {
            tables.push(table);
        }
    }
    if tables.is_empty() {
        let known = (project.classes.iter().map(|class| &class.name))
            .chain(project.declared_structs().map(|declared| &declared.name))
            .chain(blocks.iter().map(|block| &block.name));
        let hint = closest(name, known.map(String::as_str))
            .map(|near| format!("; did you mean `{near}`?"));
        return Err(WrongCall(format!(
            "no vertex class, struct, block or buffer is called `{name}`{}",
            hint.unwrap_or_default()
        )));
    }
    to_stdout(&tables.join("\n"));
    Ok(ExitCode::SUCCESS)
}

/// Those in the definitions, then those that shaders have, which adds the ones in complete files.
fn all_blocks(project: &Project) -> Vec<&Block> {
    let resources = project.shaders.iter().flat_map(|shader| &shader.resources);
    let used = resources
        .filter_map(|r| if let ResourceKind::Block(block) = &r.kind { Some(block) } else { None });
    project.declared_blocks().chain(used).collect()
}

#[derive(Default)]
struct Table {
    rows: Vec<(u32, u32, String, String)>,
}

impl Table {
    fn pad(&mut self, from: u32, to: u32, indent: &str) {
        if to > from {
            self.rows.push((from, to - from, format!("{indent}(padding)"), String::new()));
        }
    }

    /// Adds fields whose offsets count from `start`, and the padding up to `end`.
    fn fields<'a>(
        &mut self,
        fields: impl Iterator<Item = (&'a str, &'a Type, u32, Packing)>,
        [start, end]: [u32; 2],
        indent: &str,
    ) {
        let mut reached = start;
        for (name, ty, offset, packing) in fields {
            let (offset, size, mut about) = (start + offset, packing.size(ty), ty.to_string());
            self.pad(reached, offset, indent);
            reached = offset + size;
            if let Type::Array(element, _) = ty {
                let _ = write!(about, ", stride {}", packing.array_stride(element));
            }
            if let Some(matrix) =
                (if let Type::Numeric(n) = ty.element() { Some(*n) } else { None })
                    .filter(|n| n.is_matrix())
            {
                let _ = write!(
                    about,
                    ", {} {} apart",
                    if packing.row_major { "rows" } else { "columns" },
                    packing.matrix_stride(matrix)
                );
            }
            self.rows.push((offset, size, format!("{indent}{name}"), about));
            if let Type::Struct(declared) = ty.element() {
                self.struct_fields(
                    declared,
                    packing,
                    [offset, offset + packing.size(ty.element())],
                    &format!("{indent}  "),
                );
            }
        }
        self.pad(reached, end, indent);
    }

    fn struct_fields(
        &mut self,
        declared: &Struct,
        packing: Packing,
        bounds: [u32; 2],
        indent: &str,
    ) {
        let fields = declared.fields.iter().zip(packing.offsets(declared));
        self.fields(
            fields.map(|((name, ty), offset)| (name.as_str(), ty, offset, packing)),
            bounds,
            indent,
        );
    }

    fn print(self, title: String) -> String {
        let width = self.rows.iter().map(|row| row.2.len()).max().unwrap_or(0).max(4);
        let mut text = format!("{title}\noffset    size  {:width$}  type\n", "name");
        for (offset, size, name, about) in self.rows {
            let _ = writeln!(
                text,
                "{}",
                format!("{offset:6}  {size:6}  {name:width$}  {about}").trim_end()
            );
        }
        text
    }
}

fn class_table(class: &Class) -> String {
    let mut table = Table::default();
    for attribute in &class.attributes {
        let end = attribute.offset + attribute.size();
        let size = attribute.size() - (attribute.format.padded_size() - attribute.format.size());
        let about = format!("{}, stored as {}", attribute.ty, attribute.format);
        table.rows.push((attribute.offset, size, attribute.name.clone(), about));
        table.pad(attribute.offset + size, end, "");
    }
    table.print(format!("vertex class {}: {} bytes", class.name, class.stride()))
}

fn struct_tables(declared: &Struct) -> [String; 2] {
    [(Packing::STD140, "in a block (std140)"), (Packing::STD430, "in a buffer (std430)")].map(
        |(packing, place)| {
            let (mut table, size) =
                (Table::default(), packing.size(&Type::Struct(declared.clone().into())));
            table.struct_fields(declared, packing, [0, size], "");
            table.print(format!("struct {} {place}: {size} bytes", declared.name))
        },
    )
}

fn block_table(block: &Block) -> String {
    let (mut table, size) = (Table::default(), block_size(block.storage, &block.members));
    table.fields(
        block.members.iter().map(|m| (m.name.as_str(), &m.ty, m.offset, m.packing)),
        [0, size],
        "",
    );
    let last = block.members.last().expect("a block has members");
    let tail = match &last.ty {
        Type::Array(element, None) => {
            format!(", and {} for each of `{}`", last.packing.array_stride(element), last.name)
        }
        _ => String::new(),
    };
    let (kind, rules) = (
        if block.storage { "buffer" } else { "block" },
        if last.packing.std430 { 430 } else { 140 },
    );
    table.print(format!("{kind} {} (std{rules}): {size} bytes{tail}", block.name))
}
