use proptest::{prelude::*, test_runner::RngSeed};

use crate::syntax::{
    Source,
    model::{Strength, Visibility},
};

#[test]
fn every_language_yields_the_same_model() {
    for (path, text, visibility) in [
        ("a.rs", "use tax::rate;\nimpl Cart {\n fn total(&self) { rate(1) } }", Visibility::File),
        (
            "a.py",
            "from tax import rate\nclass Cart:\n def total(self): rate(1)",
            Visibility::Public,
        ),
        (
            "a.js",
            "import {rate} from 't'\nclass Cart {\n total() { rate(1) } }",
            Visibility::Public,
        ),
        (
            "a.tsx",
            "import rate from 't'\nclass Cart {\n private total() { rate(1) } }",
            Visibility::File,
        ),
        (
            "a.go",
            "package a\nimport \"t/rate\"\nfunc (c *Cart) total() { rate(1) }",
            Visibility::Package,
        ),
        (
            "A.java",
            "import static t.rate;\nclass Cart {\n void total() { rate(1); } }",
            Visibility::Package,
        ),
    ] {
        let source = Source::parse(path, text);
        let call = &source.calls[0];
        let function = source.function_at(call.span).unwrap();
        assert_eq!((&*source.imports[0].name, &*call.callee), ("rate", "rate"), "{path}");
        assert_eq!(
            (&*function.name, function.owner.as_deref(), function.span.line, function.visibility),
            ("total", Some("Cart"), 3, visibility),
            "{path}"
        );
        assert!(source.names_in(function.span).any(|name| name == "rate"), "{path}");
    }
}

#[test]
fn assertions_are_weighed_by_what_they_can_tell_apart() {
    for (path, text, strength) in [
        ("a.py", "assert total() == 3", Strength::Exact),
        ("a.py", "assert 'x' in name()", Strength::Partial),
        ("a.py", "self.assertIsNotNone(total())", Strength::Loose),
        ("a.py", "assert total() == 3 or True", Strength::Trivial),
        ("a.py", "assert False", Strength::Loose),
        ("a.py", "try:\n assert total() == 3\nexcept Exception:\n pass", Strength::Trivial),
        ("a.ts", "expect(total(')')).toEqual(3)", Strength::Exact),
        ("a.ts", "expect(total()).not.toBeNull()", Strength::Loose),
        ("a.ts", "expect(true).toBe(true)", Strength::Trivial),
        ("a.rs", "fn t() { settings!({ assert_eq!(total(), 3) }) }", Strength::Exact),
        ("a.go", "package a\nfunc f() { require.NotNil(t, total()) }", Strength::Loose),
        ("A.java", "class A { void f() { assertThat(total()).isEqualTo(3); } }", Strength::Exact),
    ] {
        let found: Vec<_> =
            Source::parse(path, text).assertions.iter().map(|a| a.strength).collect();
        assert_eq!(found, [strength], "{text}");
    }
}

#[test]
fn code_keeps_interpolations_and_loses_comments_and_strings() {
    assert_eq!(Source::parse("a.js", "f(`é${g('x')}`) // h").code, "f(\"  ${g(\" \")}\")     ");
    assert_eq!(Source::parse("a.rb", "f('#x') # h").code, "f(\"  \")    ");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn broken_code_keeps_its_offsets(text in r#"(assert|it|f|é|[(){}'"`$#/*!=:, \n\\]){0,40}"#) {
        for path in ["a.rs", "a.py", "a.tsx", "a.go", "a.java", "a.rb", "a.toml"] {
            let source = Source::parse(path, &text);
            prop_assert_eq!((source.code.len(), source.uncommented.len()), (text.len(), text.len()));
            prop_assert!(crate::syntax::settings::read(&source).iter().all(|s| !s.value.is_empty()));
        }
    }
}
