//! The one table of the generator's error and warning codes.

defshader_glsl::codes! {
    /// A kind of fault in the definitions. Faults in GLSL have the front end's codes.
    enum Code;
    Unreadable "D0101" "A file or folder is missing or cannot be read."
    Encoding "D0102" "A definition file is not UTF-8."
    Toml "D0103" "The text is not TOML."
    UnknownKey "D0104" "A table has a key that the format does not know."
    Value "D0105" "A key has the wrong kind of value, or a needed key is missing."
    TooLarge "D0106" "The input passes one of the generator's limits."
    Undefined "D0201" "A name refers to nothing that is defined."
    Duplicate "D0202" "A name is defined twice."
    Cycle "D0203" "A definition extends, reuses or contains itself."
    Name "D0204" "A name cannot be used in GLSL, in Rust or in a file name."
    RustName "D0205" "Two names become the same name in Rust."
    Type "D0206" "A type is unknown, malformed or not allowed in its place."
    Stages "D0207" "A shader's stages, or a stage's keys, do not go together."
    Options "D0208" "`options` or `exclude` is wrong, or leaves no variant."
    Inputs "D0301" "A stage's inputs do not match the shader's vertex classes."
    Interface "D0302" "A declaration differs between variants, or between a file and the definitions."
    TargetLimit "D0303" "A program needs more than a target guarantees."
    Driver "D0304" "The driver refuses a program, or lays a block out differently."
    Unwritable "D0401" "An output file cannot be written, or is not the generator's own."
    Stale "D0402" "A generated file is missing, out of date or left over."
    CommonLimit "D0901" "A program needs more than a target guarantees, though most drivers have it."
    NoEffect "D0902" "A key, a pattern or a whole manifest has no effect."
    NotLinked "D0903" "`--driver` left out a target that the driver lacks, or a file that it cannot read."
    NoAlpha "D0904" "Blending reads the alpha of an output that has none."
}

impl Code {
    /// Whether output is still written.
    pub fn is_warning(self) -> bool {
        self >= Self::CommonLimit
    }
}
