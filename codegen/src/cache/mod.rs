//! The results of earlier runs, so that an edit costs only the shaders that it touches.
//!
//! A result is kept under a hash of all the text that the front end was given, with a note of
//! each file that it included. Spans do not last from run to run, so a shader with any warning is
//! never kept.

mod codec;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Mutex;
use std::{env, fs, io};

use codec::{Codec, put_bytes, take_bytes};
use defshader_glsl::{Interface, SourceId, Sources};

use crate::Tally;
use crate::check::Source;
use crate::model::{Definitions, ShaderDefinition};
use crate::texts::Texts;

/// What earlier runs found. Pass the same one to each run.
#[derive(Default)]
pub struct Cache {
    earlier: HashMap<u64, Vec<u8>>,
    /// What the run under way has used or added.
    current: Mutex<HashMap<u64, Vec<u8>>>,
    /// A hash of the definitions that any shader may depend on.
    shared: u64,
}

/// All that checking one shader gave.
pub(crate) struct Entry {
    pub includes: Vec<Include>,
    pub interface: Interface,
    /// A hash of the locations and bindings that `sources` were printed with.
    pub placement: u64,
    pub sources: Vec<Source>,
    pub tally: Tally,
}

pub(crate) struct Include {
    /// The path of the file that holds the `#include`.
    from: String,
    written: String,
    hash: u64,
}

impl Include {
    pub fn new(from: SourceId, written: &str, found: SourceId, texts: &Texts) -> Self {
        Self {
            from: texts.path(from).to_string_lossy().into_owned(),
            written: written.to_owned(),
            hash: texts.hash(found),
        }
    }

    /// Looking for it again also makes it one of this run's inputs.
    fn is_unchanged(&self, texts: &Texts) -> bool {
        let found =
            texts.open(Path::new(&self.from)).and_then(|from| texts.include(from, &self.written));
        found.is_ok_and(|found| texts.hash(found) == self.hash)
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Tells this build of the generator from any other, whose results may differ.
fn executable() -> Option<u64> {
    let metadata = env::current_exe().and_then(fs::metadata).ok()?;
    Some(hash((metadata.modified().ok()?, metadata.len())))
}

impl Cache {
    pub(crate) fn read(path: &Path) -> Self {
        let (file, mut cache) = (fs::read(path).unwrap_or_default(), Self::default());
        let bytes = &mut &file[..];
        if u64::take(bytes).is_some_and(|writer| Some(writer) == executable()) {
            cache.earlier =
                std::iter::from_fn(|| Some((u64::take(bytes)?, take_bytes(bytes)?.to_vec())))
                    .collect();
        }
        cache
    }

    pub(crate) fn write(&self, path: &Path) -> io::Result<()> {
        let mut bytes = Vec::new();
        executable().unwrap_or_default().put(&mut bytes);
        for (key, entry) in &self.earlier {
            key.put(&mut bytes);
            put_bytes(entry, &mut bytes);
        }
        fs::write(path, bytes)
    }

    pub(crate) fn start(&mut self, definitions: &Definitions) -> &Self {
        let mut limits = definitions.limits.clone();
        limits.span = Default::default();
        let structs = definitions
            .structs
            .iter()
            .map(|one| (&one.ty, one.fields.iter().map(|f| &f.qualifiers).collect::<Vec<_>>()));
        self.shared =
            hash(format!("{:?}", (&definitions.constants, limits, structs.collect::<Vec<_>>())));
        self
    }

    /// A run that failed may not have reached every shader, so it forgets nothing.
    pub(crate) fn finish(&mut self, succeeded: bool) {
        if succeeded {
            self.earlier.clear();
        }
        self.earlier.extend(self.current.get_mut().into_iter().flat_map(HashMap::drain));
    }

    /// `pieces` are each stage's texts.
    pub(crate) fn key(
        &self,
        shader: &ShaderDefinition,
        pieces: &[Vec<SourceId>],
        texts: &Texts,
    ) -> u64 {
        let piece = |&id: &SourceId| (texts.hash(id), texts.path(id).into_os_string());
        let stages = shader.stages.iter().zip(pieces);
        let stages: Vec<_> = stages
            .map(|(stage, pieces)| (stage.stage, pieces.iter().map(piece).collect::<Vec<_>>()))
            .collect();
        let variants = format!("{:?}", shader.options.variants);
        hash((self.shared, &shader.targets, variants, stages))
    }

    pub(crate) fn get(&self, key: u64, texts: &Texts) -> Option<Entry> {
        let bytes = self.earlier.get(&key)?;
        let entry = Entry::take(&mut &bytes[..])?;
        entry
            .includes
            .iter()
            .all(|include| include.is_unchanged(texts))
            .then(|| self.keep(key, bytes.clone()))?;
        Some(entry)
    }

    pub(crate) fn put(&self, key: u64, entry: &Entry) {
        let mut bytes = Vec::new();
        entry.put(&mut bytes);
        self.keep(key, bytes);
    }

    fn keep(&self, key: u64, bytes: Vec<u8>) {
        self.current.lock().expect("no thread panics while it holds the cache").insert(key, bytes);
    }
}
