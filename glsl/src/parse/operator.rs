//! GLSL's operators, with their spelling and precedence.

use std::cmp::Ordering;

use crate::preprocess::Kind;

macro_rules! binary_operators {
    ($($name:ident $token:ident $precedence:literal $($assigning:ident)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum BinaryOp { $($name,)* }

        impl BinaryOp {
            /// Higher binds tighter.
            pub fn precedence(self) -> u8 {
                match self { $(Self::$name => $precedence,)* }
            }

            pub fn text(self) -> &'static str {
                match self { $(Self::$name => Kind::$token.text(),)* }
            }
        }

        pub(crate) fn binary_operator(kind: Kind) -> Option<BinaryOp> {
            match kind { $(Kind::$token => Some(BinaryOp::$name),)* _ => None }
        }

        /// The operator in a compound assignment, such as `+` in `+=`.
        pub(super) fn assigning_operator(kind: Kind) -> Option<BinaryOp> {
            match kind { $($(Kind::$assigning => Some(BinaryOp::$name),)?)* _ => None }
        }
    };
}

binary_operators! {
    LogicalOr BarBar 4;
    LogicalXor CaretCaret 5;
    LogicalAnd AmpAmp 6;
    BitOr Bar 7 BarEqual;
    BitXor Caret 8 CaretEqual;
    BitAnd Amp 9 AmpEqual;
    Equal EqualEqual 10;
    NotEqual BangEqual 10;
    Less Less 11;
    Greater Greater 11;
    LessEqual LessEqual 11;
    GreaterEqual GreaterEqual 11;
    ShiftLeft ShiftLeft 12 ShiftLeftEqual;
    ShiftRight ShiftRight 12 ShiftRightEqual;
    Add Plus 13 PlusEqual;
    Subtract Minus 13 MinusEqual;
    Multiply Star 14 StarEqual;
    Divide Slash 14 SlashEqual;
    Remainder Percent 14 PercentEqual;
}

impl BinaryOp {
    /// Whether this comparison holds between values in that order. NaNs have none.
    pub fn holds_for(self, order: Option<Ordering>) -> bool {
        use BinaryOp::*;
        match order {
            Some(Ordering::Less) => matches!(self, NotEqual | Less | LessEqual),
            Some(Ordering::Equal) => matches!(self, Equal | LessEqual | GreaterEqual),
            Some(Ordering::Greater) => matches!(self, NotEqual | Greater | GreaterEqual),
            None => self == NotEqual,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
}

impl UnaryOp {
    pub fn text(self) -> &'static str {
        ["+", "-", "!", "~"][self as usize]
    }
}

/// `++` or `--`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub up: bool,
    pub postfix: bool,
}

impl Step {
    pub fn text(self) -> &'static str {
        if self.up { "++" } else { "--" }
    }
}
