//! Gathers a declaration's qualifiers, and checks how they combine.

use crate::check::Checker;
use crate::check::scope::{Entity, Expected};
use crate::language::features::{self, Feature};
use crate::language::words::Keyword;
use crate::parse::syntax::{Name, Qualifier};
use crate::tree::{Keywords, Qualifiers, Storage, Ty};
use crate::{Code, Span, Stage};

fn feature_of(keyword: Keyword) -> Feature {
    use Keyword::*;
    match keyword {
        Attribute | Varying => features::OLD_SPELLING,
        Buffer => features::STORAGE_BUFFERS,
        Shared => features::COMPUTE,
        Sample => features::INTERPOLATION,
        Patch => features::TESSELLATION,
        NoPerspective => features::DESKTOP,
        Precise => features::GPU_SHADER5,
        Coherent | Volatile | Restrict | ReadOnly | WriteOnly => features::MEMORY_QUALIFIERS,
        _ => features::ALWAYS,
    }
}

/// The place of a qualifier in the fixed order that versions before 420 ask for.
fn rank(keyword: Keyword) -> Option<u8> {
    let among = |set: Keywords| set.has(keyword);
    Some(match keyword {
        Keyword::Precise => 0,
        Keyword::Invariant => 1,
        _ if among(Keywords::INTERPOLATION) => 2,
        Keyword::Const => 3,
        _ if among(Keywords::AUXILIARY) => 4,
        _ if among(Keywords::STORAGE) => 5,
        _ if among(Keywords::PRECISION) => 6,
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn qualifiers(&mut self, written: &[Qualifier]) -> Qualifiers {
        let mut all = Qualifiers::default();
        let (mut highest, mut has_layout) = (0, false);
        for &Qualifier { keyword, span, ref items } in written {
            let text = keyword.text();
            self.require(feature_of(keyword), span, || format!("`{text}`"));
            if keyword == Keyword::Layout {
                if std::mem::replace(&mut has_layout, true) {
                    self.require(
                        features::ANY_QUALIFIER_ORDER,
                        span,
                        || "more than one `layout(…)`",
                    );
                }
                self.read_layout(items, &mut all.layout);
                continue;
            }
            let groups = [
                Keywords::STORAGE,
                Keywords::AUXILIARY,
                Keywords::INTERPOLATION,
                Keywords::PRECISION,
            ];
            let group = groups
                .into_iter()
                .find(|group| group.has(keyword))
                .unwrap_or(Keywords::NONE.with(keyword));
            if let Some(earlier) =
                all.keywords.and(group).iter().next().filter(|_| !Keywords::MEMORY.has(keyword))
            {
                self.error(
                    Code::Qualifier,
                    span,
                    format!("`{text}` cannot follow `{}`", earlier.text()),
                );
                continue;
            }
            if rank(keyword).is_some_and(|rank| rank < highest) {
                self.require(features::ANY_QUALIFIER_ORDER, span, || {
                    format!("`{text}` this late among the qualifiers")
                });
            }
            highest = highest.max(rank(keyword).unwrap_or(0));
            all.keywords = all.keywords.with(keyword);
        }
        all
    }

    /// Reports the first keyword that is not `allowed` on `what`.
    pub(super) fn allow_only(
        &mut self,
        written: &[Qualifier],
        allowed: Keywords,
        what: &str,
    ) -> bool {
        let extra = written.iter().find(|qualifier| !allowed.has(qualifier.keyword));
        if let Some(extra) = extra {
            let message = format!("`{}` is not allowed on {what}", extra.keyword.text());
            self.error_once(Code::Qualifier, extra.span, message);
        }
        extra.is_none()
    }

    /// The storage that a global declaration's keywords give it.
    pub(super) fn global_storage(&mut self, keywords: Keywords, span: Span) -> Storage {
        let stage = self.module.language.stage;
        let Some(keyword) = keywords.and(Keywords::STORAGE).iter().next() else {
            return Storage::Private;
        };
        let (storage, fits) = match keyword {
            Keyword::In => (Storage::In, true),
            Keyword::Out => (Storage::Out, true),
            Keyword::Attribute => (Storage::In, stage == Stage::Vertex),
            Keyword::Varying if stage == Stage::Fragment => (Storage::In, true),
            Keyword::Varying => (Storage::Out, stage == Stage::Vertex),
            Keyword::Uniform => (Storage::Uniform, true),
            Keyword::Buffer => (Storage::Buffer, true),
            Keyword::Shared => (Storage::Shared, stage == Stage::Compute),
            _ => (Storage::Private, false),
        };
        if !fits {
            let message =
                format!("`{}` is not allowed on a global of a {stage} stage", keyword.text());
            self.error_once(Code::Qualifier, span, message);
        }
        storage
    }

    /// The keywords that a variable, block or block member may have, and what messages call it.
    pub(super) fn allowed_keywords(&self, storage: Storage) -> (Keywords, &'static str) {
        let (language, stage) = (self.module.language, self.module.language.stage);
        let base = Keywords::PRECISION.with(Keyword::Precise);
        let declared = base.or(Keywords::STORAGE).with(Keyword::Layout);
        let varying = declared.or(Keywords::SAMPLING);
        let invariant = |keywords: Keywords| keywords.with(Keyword::Invariant);
        match (storage, stage) {
            (Storage::Local, _) => (base.with(Keyword::Const), "a local variable"),
            (Storage::Parameter, _) => {
                let directions =
                    Keywords::MEMORY.with(Keyword::In).with(Keyword::Out).with(Keyword::InOut);
                (base.with(Keyword::Const).or(directions), "a parameter")
            }
            (Storage::Private, _) => (declared.with(Keyword::Const), "this variable"),
            (Storage::Shared, _) => (declared, "a shared variable"),
            (Storage::Uniform, _) => (declared.or(Keywords::MEMORY), "a uniform"),
            (Storage::Buffer, _) => (declared.or(Keywords::MEMORY), "a buffer"),
            (Storage::In, Stage::Vertex) => (declared, "a vertex input"),
            (Storage::In, Stage::TessEvaluation) => {
                (invariant(varying).with(Keyword::Patch), "an input")
            }
            (Storage::In, _) if language.strict && language.version.is_at_least(420, 300) => {
                (varying, "an input")
            }
            (Storage::In, _) => (invariant(varying), "an input of this stage"),
            (Storage::Out, Stage::Fragment) => (invariant(declared), "a fragment output"),
            (Storage::Out, Stage::TessControl) => {
                (invariant(varying).with(Keyword::Patch), "an output")
            }
            (Storage::Out, _) => (invariant(varying), "an output of this stage"),
        }
    }

    /// `invariant a, b;` and `precise a;`.
    pub(super) fn requalify(&mut self, written: &[Qualifier], names: &[Name]) {
        let added = self.qualifiers(written).keywords;
        let allowed = Keywords::NONE.with(Keyword::Invariant).with(Keyword::Precise);
        if written.iter().any(|qualifier| !allowed.has(qualifier.keyword)) {
            for &name in names {
                let message = format!(
                    "expected a type and a name, but found only `{}`",
                    self.text(name.symbol)
                );
                self.error(Code::Syntax, name.span, message);
                self.scopes.set(name, Entity::Faulty);
            }
            return;
        }
        for &name in names {
            let entity = self.look_up(name);
            let (Entity::Variable(id) | Entity::Member(id, _)) = entity else {
                if entity != Entity::Faulty {
                    self.misused(name, Expected::Variable);
                }
                continue;
            };
            let variable = &self.module.variables[id];
            let fault = match () {
                () if !added.has(Keyword::Invariant) => (variable.mentioned
                    && variable.storage == Storage::Out)
                    .then_some("`precise` must come before the output is used"),
                () if !self.scopes.is_global() => {
                    Some("`invariant` must be declared outside functions")
                }
                () if !self.allowed_keywords(variable.storage).0.has(Keyword::Invariant) => {
                    Some("only what passes between stages can be `invariant`")
                }
                () => variable
                    .mentioned
                    .then_some("`invariant` must come before the variable is used"),
            };
            match fault {
                Some(message) => _ = self.error(Code::Qualifier, name.span, message),
                None => {
                    let keywords = match (self.scopes.get(name.symbol), variable.ty) {
                        (Entity::Member(_, index), Ty::Struct(block)) => {
                            &mut self.module.types[block].fields[index as usize].qualifiers.keywords
                        }
                        _ => &mut self.module.variables[id].qualifiers.keywords,
                    };
                    *keywords = keywords.or(added);
                }
            }
        }
    }
}
