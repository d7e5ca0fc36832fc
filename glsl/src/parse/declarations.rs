//! Declarations of variables, structs, blocks, functions and defaults.

use super::syntax::{
    Block, Declaration, Declarator, Function, Name, Qualifier, Size, TypeName, Variables,
};
use super::{Failed, Parsed, Parser};
use crate::Code;
use crate::language::names::Symbol;
use crate::language::words::{Keyword, Meaning};
use crate::preprocess::Kind;

impl Parser<'_> {
    /// Whether a declaration starts here, rather than an expression.
    pub(super) fn at_declaration(&self) -> bool {
        match self.kind() {
            Kind::Keyword(keyword) => {
                keyword.is_qualifier() || matches!(keyword, Keyword::Struct | Keyword::Precision)
            }
            Kind::Name => {
                let (mut ahead, mut depth) = (1, 0);
                loop {
                    match self.peek(ahead).kind {
                        Kind::LeftBracket => depth += 1,
                        Kind::RightBracket if depth > 0 => depth -= 1,
                        // `x` at the end of a line, and then `y.z` or a declaration, lacks a `;`.
                        Kind::Name if depth == 0 => {
                            return !self.peek(ahead).starts_line || !self.at_variable_use(ahead);
                        }
                        Kind::Keyword(_) | Kind::Semicolon if depth == 0 => {
                            return self.at_type_keyword();
                        }
                        Kind::Semicolon | Kind::End => return false,
                        _ if depth == 0 => return false,
                        _ => {}
                    }
                    ahead += 1;
                }
            }
            _ => false,
        }
    }

    fn at_variable_use(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead + 1).kind, Kind::Dot | Kind::Name)
    }

    fn at_type_keyword(&self) -> bool {
        (self.peek(0).symbol.word()).is_some_and(|word| {
            matches!(word.meaning, Meaning::Type(_)) && word.is_taken(self.language)
        })
    }

    pub(super) fn declaration(&mut self) -> Parsed<Declaration> {
        use Keyword::{Highp, Lowp, Mediump};
        if self.eat_keyword(Keyword::Precision) {
            let Kind::Keyword(precision @ (Lowp | Mediump | Highp)) = self.kind() else {
                return Err(self.expected("`lowp`, `mediump` or `highp`"));
            };
            self.advance();
            let ty = self.type_name()?;
            self.semicolon()?;
            return Ok(Declaration::Precision(precision, ty));
        }
        let qualifiers = self.qualifiers()?;
        if !qualifiers.is_empty() {
            match (self.kind(), self.peek(1).kind) {
                (Kind::Name, Kind::LeftBrace) => return self.interface_block(qualifiers),
                (Kind::Name, Kind::Semicolon | Kind::Comma) if self.at_type_keyword() => {}
                (Kind::Semicolon, _) | (Kind::Name, Kind::Semicolon | Kind::Comma) => {
                    let mut names = Vec::new();
                    while self.kind() != Kind::Semicolon
                        && (names.is_empty() || self.eat(Kind::Comma))
                    {
                        names.push(self.name("a name")?);
                    }
                    self.semicolon()?;
                    return Ok(Declaration::Qualify(qualifiers, names));
                }
                _ => {}
            }
        }
        let ty = self.type_name()?;
        if self.kind() == Kind::Name && self.peek(1).kind == Kind::LeftParen {
            return self.function(qualifiers, ty);
        }
        // The grammar lets the first name of a list be missing, as in `struct S { … }, s;`.
        let listed = self.eat(Kind::Comma);
        let unnamed = self.kind() == Kind::Semicolon || self.lacks_semicolon_after(&ty);
        let declarators = if unnamed && !listed { Vec::new() } else { self.declarators(true)? };
        self.semicolon()?;
        Ok(Declaration::Variables(Variables { qualifiers, ty, declarators }))
    }

    /// Whether the next declaration starts right after a struct's `}`.
    fn lacks_semicolon_after(&self, ty: &TypeName) -> bool {
        ty.fields.is_some() && (self.kind() != Kind::Name || self.peek(1).kind == Kind::Name)
    }

    fn qualifiers(&mut self) -> Parsed<Vec<Qualifier>> {
        let mut qualifiers = Vec::new();
        while let Some(keyword) = self.qualifier_here() {
            let span = self.advance().span;
            if keyword == Keyword::Subroutine {
                self.report
                    .add(Code::Unsupported, span, "`subroutine` is not supported")
                    .help("choose the function with an `if` on a uniform, or with an option");
                self.stopped = true;
                return Err(Failed);
            }
            let mut items = Vec::new();
            if keyword == Keyword::Layout {
                self.expect(Kind::LeftParen)?;
                while items.is_empty() || self.eat(Kind::Comma) {
                    items.push(self.layout_item()?);
                }
                self.expect(Kind::RightParen)?;
            }
            qualifiers.push(Qualifier { keyword, span: self.since(span), items });
        }
        Ok(qualifiers)
    }

    /// Also takes a later version's qualifier where a name cannot stand, so that the checker can say
    /// which version has it.
    fn qualifier_here(&self) -> Option<Keyword> {
        let is_word = |ahead| matches!(self.peek(ahead).kind, Kind::Name | Kind::Keyword(_));
        let keyword = match self.kind() {
            Kind::Keyword(keyword) => keyword,
            Kind::Name => match self.peek(0).symbol.word()?.meaning {
                Meaning::Keyword(keyword)
                    if is_word(1) && (is_word(2) || self.peek(2).kind == Kind::LeftBrace) =>
                {
                    keyword
                }
                _ => return None,
            },
            _ => return None,
        };
        keyword.is_qualifier().then_some(keyword)
    }

    fn layout_item(&mut self) -> Parsed<(Name, Option<super::syntax::ExprId>)> {
        if !matches!(self.kind(), Kind::Name | Kind::Keyword(Keyword::Shared)) {
            return Err(self.expected("a layout qualifier"));
        }
        let token = self.advance();
        let value = if self.eat(Kind::Equal) { Some(self.assignment()?) } else { None };
        Ok((Name { symbol: token.symbol, span: token.span }, value))
    }

    fn type_name(&mut self) -> Parsed<TypeName> {
        let span = self.span();
        let (name, fields) = if self.eat_keyword(Keyword::Struct) {
            let name = match self.kind() {
                Kind::LeftBrace => Name { symbol: Symbol::EMPTY, span },
                _ => self.name("a name")?,
            };
            (name, Some(self.nested(Self::fields)?))
        } else {
            (self.name("a type")?, None)
        };
        Ok(TypeName { name, fields, sizes: self.sizes()? })
    }

    fn fields(&mut self) -> Parsed<Vec<Variables>> {
        self.expect(Kind::LeftBrace)?;
        let mut fields = Vec::new();
        while fields.is_empty() || !self.eat(Kind::RightBrace) {
            let (qualifiers, ty) = (self.qualifiers()?, self.type_name()?);
            fields.push(Variables { qualifiers, ty, declarators: self.declarators(false)? });
            self.semicolon()?;
        }
        Ok(fields)
    }

    fn sizes(&mut self) -> Parsed<Vec<Size>> {
        let mut sizes = Vec::new();
        while self.kind() == Kind::LeftBracket {
            let start = self.span();
            sizes.push(Size { length: self.brackets()?, span: self.since(start) });
        }
        Ok(sizes)
    }

    fn declarator(&mut self) -> Parsed<Declarator> {
        Ok(Declarator { name: self.name("a name")?, sizes: self.sizes()?, initialiser: None })
    }

    fn declarators(&mut self, with_initialisers: bool) -> Parsed<Vec<Declarator>> {
        let mut declarators = Vec::with_capacity(1);
        while declarators.is_empty() || self.eat(Kind::Comma) {
            let mut declarator = self.declarator()?;
            if with_initialisers && self.eat(Kind::Equal) {
                declarator.initialiser = Some(self.initialiser()?);
            }
            declarators.push(declarator);
        }
        Ok(declarators)
    }

    /// A parameter, or the variable in a loop's condition.
    pub(super) fn single_variable(&mut self, needs_name: bool) -> Parsed<Variables> {
        let (qualifiers, ty) = (self.qualifiers()?, self.type_name()?);
        let declarator = if needs_name || !matches!(self.kind(), Kind::Comma | Kind::RightParen) {
            self.declarator()?
        } else {
            let name = Name { symbol: Symbol::EMPTY, span: ty.name.span };
            Declarator { name, sizes: Vec::new(), initialiser: None }
        };
        Ok(Variables { qualifiers, ty, declarators: vec![declarator] })
    }

    fn interface_block(&mut self, qualifiers: Vec<Qualifier>) -> Parsed<Declaration> {
        let (name, members) = (self.name("a name")?, self.fields()?);
        let named = self.kind() == Kind::Name && self.peek(1).kind != Kind::Name;
        let instance = if named { Some(self.declarator()?) } else { None };
        self.semicolon()?;
        Ok(Declaration::Block(Box::new(Block { qualifiers, name, members, instance })))
    }

    fn function(&mut self, qualifiers: Vec<Qualifier>, result: TypeName) -> Parsed<Declaration> {
        let name = self.name("a name")?;
        self.advance();
        let mut parameters = Vec::new();
        if !self.eat_empty_list() {
            while parameters.is_empty() || self.eat(Kind::Comma) {
                parameters.push(self.single_variable(false)?);
            }
        }
        if !self.eat(Kind::RightParen) {
            return Err(self.expected("`,` or `)`"));
        }
        let body = match self.kind() {
            Kind::LeftBrace if self.depth > 0 => {
                self.report
                    .add(Code::Syntax, self.span(), "a function cannot be defined inside another")
                    .help("is a `}` missing above?");
                return Err(Failed);
            }
            Kind::LeftBrace => Some(self.block()?),
            _ if self.eat(Kind::Semicolon) => None,
            _ => return Err(self.expected("`{` or `;`")),
        };
        Ok(Declaration::Function(Box::new(Function { qualifiers, result, name, parameters, body })))
    }
}
