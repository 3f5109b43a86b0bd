use super::*;
use crate::analysis::diff::change_of;

/// The callers of the one changed function, or `None` if it is not followed.
fn callers(changed: (&str, &str, &str), others: &[(&str, &str)]) -> Option<String> {
    let others = others.iter().map(|(path, text)| ((*path).to_owned(), (*text).to_owned()));
    let codebase = Codebase::new(&change_of(&[changed]), others.collect());
    let [site] = &sites(&codebase, &[])[..] else { unreachable!() };
    Some(
        site.reached()
            .callers?
            .iter()
            .map(|caller| caller.name.as_str())
            .collect::<Vec<_>>()
            .join(" "),
    )
}

const LOAD: (&str, &str, &str) =
    ("shop/store.py", "def load(key):\n    return 1\n", "def load(key):\n    return 2\n");

#[test]
fn a_call_counts_only_where_it_can_mean_nothing_else() {
    let others = [
        (
            "shop/a.py",
            "from shop.store import load\ndef imported():\n    load(1)\ndef mentions():\n    return 'load(1)'  # load(1)\n",
        ),
        (
            "shop/b.py",
            "import json\nfrom shop import store\ndef by_module():\n    store.load(1)\ndef library():\n    json.load(f)\n",
        ),
        ("shop/c.py", "from pickle import load\ndef other_import():\n    load(f)\n"),
        ("tests/test_a.py", "from shop.store import load\ndef test_load():\n    load(1)\n"),
    ];
    assert_eq!(callers(LOAD, &others).as_deref(), Some("imported by_module"));
    assert_eq!(
        callers(LOAD, &[("shop/d.py", "class Cache:\n    def load(self):\n        pass\n")]),
        None
    );
}

#[test]
fn a_method_needs_a_telling_name_or_a_telling_receiver() {
    let version =
        |name: &str, value| format!("export class Cart {{ {name}() {{ return {value}; }} }}\n");
    let uses = |name: &str| {
        format!("function named(cart) {{ cart.{name}(); }}\nfunction any(x) {{ x.{name}(); }}\n")
    };
    for (name, expected) in [("clear", "named"), ("applyVoucher", "named any")] {
        let found =
            callers(("cart.ts", &version(name, 1), &version(name, 2)), &[("use.ts", &uses(name))]);
        assert_eq!(found.as_deref(), Some(expected));
    }
}
