//! The parts of a source file, in terms that hold for every language.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    /// In bytes.
    pub start: usize,
    pub end: usize,
    /// Counting from 1.
    pub line: u32,
    pub last_line: u32,
}

impl Span {
    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn through(self, last: Self) -> Self {
        Self { end: last.end, last_line: last.last_line, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    Type,
    Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    /// No other file can name it, or by convention none should.
    File,
    /// The files of its package or module can.
    Package,
    Public,
}

#[derive(Debug, Clone)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub span: Span,
    /// The type that it is a member of.
    pub owner: Option<String>,
    pub visibility: Visibility,
    /// Its attributes, decorators or annotations.
    pub attributes: Vec<Span>,
    /// Whether it fills a slot of a trait or a supertype, as far as its own text shows.
    pub is_override: bool,
    /// `None` where there is only a signature.
    pub body: Option<Body>,
}

#[derive(Debug, Clone, Default)]
pub struct Body {
    pub span: Span,
    /// Without comments, docstrings and fillers such as `pass`.
    pub statements: Vec<Span>,
}

#[derive(Debug, Clone)]
pub struct Test {
    pub name: String,
    /// The classes, modules or `describe` blocks around it.
    pub suite: String,
    /// Takes in its attributes, where parameters and expected errors stand.
    pub span: Span,
    pub body: Body,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkipKind {
    Skip,
    ExpectedFailure,
    /// Skips every other test.
    Only,
}

#[derive(Debug, Clone)]
pub struct Skip {
    pub kind: SkipKind,
    pub marker: Span,
    /// The test, suite or file that it applies to.
    pub target: Span,
    pub is_conditional: bool,
}

/// How much an assertion can tell apart, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It cannot fail.
    Trivial,
    /// That there is a value, or one of some type.
    Loose,
    /// A bound, a part, a predicate.
    Partial,
    Exact,
}

#[derive(Debug, Clone)]
pub struct Assertion {
    pub span: Span,
    pub strength: Strength,
    pub is_negated: bool,
    pub operands: Vec<Span>,
}

/// A call of a function, constructor or macro.
#[derive(Debug, Clone)]
pub struct Call {
    pub span: Span,
    /// Without the arguments along the way: `expect().not.toBe`. A macro's ends in `!`.
    pub callee: String,
    pub arguments: Vec<Span>,
    /// The head of the innermost branch of its function that it stands in.
    pub guard: Option<Span>,
}

impl Call {
    /// The last name of the callee.
    pub fn name(&self) -> &str {
        self.callee.rsplit(['.', ':']).next().unwrap_or_default()
    }

    /// The first name of the callee.
    pub fn root(&self) -> &str {
        self.callee.split(['.', ':', '(', '[']).next().unwrap_or_default()
    }
}

#[derive(Debug, Clone)]
pub struct Import {
    /// The name that it binds in this file.
    pub name: String,
    /// The whole statement.
    pub span: Span,
    pub is_reexport: bool,
}

/// Code that runs on an error.
#[derive(Debug, Clone)]
pub struct Handler {
    pub span: Span,
    /// What it watches over.
    pub attempt: Span,
    /// The errors that it names, if it names any.
    pub caught: Option<Span>,
    pub body: Body,
}

/// Something that stands at one place in a file.
pub trait Located {
    fn span(&self) -> Span;
}

impl Located for Span {
    fn span(&self) -> Span {
        *self
    }
}

impl Located for Call {
    fn span(&self) -> Span {
        self.span
    }
}

impl Located for Assertion {
    fn span(&self) -> Span {
        self.span
    }
}

/// Those of `parts`, which are in source order, that begin inside `span`.
pub fn inside<T: Located>(parts: &[T], span: Span) -> &[T] {
    let before = |offset| parts.partition_point(|part| part.span().start < offset);
    &parts[before(span.start)..before(span.end)]
}
