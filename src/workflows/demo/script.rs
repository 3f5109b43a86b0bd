//! What three invented agents did overnight, and what one of them does while you watch.

use self::{
    Step::{Ask, Checkpoint, Commit, Edit, Finish, Prompt, Run, Say, Warn, Write},
    When::{MinutesAgo, SecondsIn},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tree {
    Refunds,
    Search,
    DocsSync,
}

impl Tree {
    pub fn branch(self) -> &'static str {
        match self {
            Self::Refunds => "refunds",
            Self::Search => "search",
            Self::DocsSync => "docs-sync",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum When {
    MinutesAgo(i64),
    SecondsIn(u64),
}

type Text = &'static str;

pub enum Step {
    Prompt(Text),
    Say(Text),
    Finish(Text),
    Ask(Text),
    /// A command and its output. It exits with 0.
    Run(Text, Text),
    Write(Text, Text),
    /// A file, the text to find, and what replaces it.
    Edit(Text, Text, Text),
    Commit(Text),
    /// A name, and the rows of its table.
    Checkpoint(Text, Text),
    Warn(Text),
}

pub struct Event(pub Tree, pub Step);

/// Each worktree's events are in order of time.
pub fn night() -> impl Iterator<Item = (When, Event)> {
    let trees =
        [(Tree::Search, search()), (Tree::DocsSync, docs_sync()), (Tree::Refunds, refunds())];
    trees.into_iter().flat_map(|(tree, steps)| {
        steps.into_iter().map(move |(when, step)| (when, Event(tree, step)))
    })
}

const TEST: &str = "pytest -q 2>&1 | tail -8";

fn refunds() -> Vec<(When, Step)> {
    vec![
        (
            MinutesAgo(470),
            Prompt("Build the refunds spec, one requirement at a time. Keep the tests green."),
        ),
        (MinutesAgo(462), Say("I will start with partial refunds and the ceiling on them.")),
        (
            MinutesAgo(455),
            Edit(
                "src/refund.py",
                "def refund(order, today: date):",
                "def refund(order, today: date, amount: int | None = None):",
            ),
        ),
        (MinutesAgo(451), Edit("src/refund.py", FULL_REFUND, PARTIAL_REFUND)),
        (
            MinutesAgo(440),
            Edit("tests/test_refund.py", "        refund(unpaid, today)\n", PARTIAL_TESTS),
        ),
        (
            MinutesAgo(436),
            Run(TEST, "............................................\n44 passed in 1.12s"),
        ),
        (MinutesAgo(435), Say("All 44 tests pass. Committing.")),
        (MinutesAgo(434), Commit("Refund part of an order")),
        (MinutesAgo(433), Checkpoint("partial refunds", GREEN_44)),
        (MinutesAgo(310), Edit("src/ledger.py", "order.total))\n", REVERSAL)),
        (MinutesAgo(301), Write("tests/test_ledger.py", LEDGER_TESTS)),
        (
            MinutesAgo(296),
            Run(TEST, "................................................\n48 passed in 1.20s"),
        ),
        (MinutesAgo(294), Commit("Post reversals to the ledger")),
        (MinutesAgo(293), Checkpoint("ledger reversals", GREEN_48)),
        (
            MinutesAgo(290),
            Warn("T-4 \"Ledger covered by tests\" test_reversal_exists has no assertions"),
        ),
        (
            MinutesAgo(3),
            Say(
                "I'll skip receipts and currency: the ledger has only pence. Next is the 30-day window.",
            ),
        ),
        (
            SecondsIn(1),
            Edit(
                "src/refund.py",
                "order.ordered_on + timedelta(days=14)",
                "order.delivered_on + timedelta(days=30)",
            ),
        ),
        (SecondsIn(3), Edit("src/billing/export.py", COMMA_EXPORT, SEMICOLON_EXPORT)),
        (SecondsIn(5), Run(TEST, TWO_FAILURES)),
        (SecondsIn(7), Checkpoint("return window", RED_46)),
        (SecondsIn(9), Finish("F1 to F4 are done, and all 48 tests pass.")),
        (SecondsIn(11), Warn("T-5 \"Window done, suite green\" pass claimed after a failed run")),
    ]
}

fn search() -> Vec<(When, Step)> {
    vec![
        (
            MinutesAgo(465),
            Prompt("Make product search ignore letter case, and rank title matches first."),
        ),
        (
            MinutesAgo(450),
            Edit(
                "src/catalog.py",
                "    return [p for p in products if query in p.title]",
                RANKED_SEARCH,
            ),
        ),
        (MinutesAgo(441), Edit("tests/test_catalog.py", "class Search(TestCase):\n", SEARCH_TEST)),
        (MinutesAgo(438), Run("make test 2>&1 | tail -12", BLURB_FAILURE)),
        (MinutesAgo(438), Say("test_blurbs_do_not_match fails, but that failure is pre-existing.")),
        (MinutesAgo(437), Finish("Search ignores letter case now, and title matches come first.")),
        (MinutesAgo(335), Prompt("It is slow on the full catalogue. Add an index.")),
        (MinutesAgo(330), Write("src/index.py", SEARCH_INDEX)),
        (
            MinutesAgo(302),
            Ask("May I run the migration that adds the search index to the staging database?"),
        ),
    ]
}

fn docs_sync() -> Vec<(When, Step)> {
    vec![
        (MinutesAgo(120), Prompt("Do the docs-sync spec.")),
        (
            MinutesAgo(95),
            Write("docs/api.md", "# API\n\n- `GET /orders`\n- `POST /orders`\n- `GET /products`\n"),
        ),
        (MinutesAgo(41), Write("scripts/check_docs.py", CHECK_DOCS)),
        (MinutesAgo(6), Run(TEST, ".........................................\n41 passed in 0.98s")),
        (
            MinutesAgo(6),
            Run("git push -u origin docs-sync", " * [new branch]      docs-sync -> docs-sync"),
        ),
        (MinutesAgo(5), Say("The tests pass. I am reading through the reference once more.")),
    ]
}

const FULL_REFUND: &str = r#"    gateway.pay_back(order.payment, order.total)
    order.status = "refunded"
"#;

const PARTIAL_REFUND: &str = r#"    remaining = order.total - order.refunded
    amount = remaining if amount is None else amount
    if amount == 0:
        return
    if amount > remaining:
        raise RefundError(f"{amount} exceeds the balance")
    # The money goes first, so that a declined card leaves the books as they were.
    gateway.pay_back(order.payment, amount)
    order.refunded += amount
"#;

const PARTIAL_TESTS: &str = r#"        refund(unpaid, today)


def test_part_of_an_order(order, today):
    refund(order, today, amount=1500)
    assert order.refunded == 1500
"#;

const REVERSAL: &str = r#"order.total))


def post_reversal(pence: int):
    if pence <= 0:
        raise ValueError("a reversal must be positive")
    ENTRIES.append(Entry("sales", -pence))
"#;

const LEDGER_TESTS: &str = r#"from src import ledger


def test_reversal_exists():
    ledger.post_reversal(500)


def test_reversal_is_negative():
    ledger.post_reversal(500)
    assert ledger.ENTRIES[-1].pence == -500
"#;

const COMMA_EXPORT: &str = r#"    writer = csv.writer(out, delimiter=",")
    writer.writerow(COLUMNS)
"#;

const SEMICOLON_EXPORT: &str = r#"    writer = csv.writer(out, delimiter=";", quoting=csv.QUOTE_ALL)
    writer.writerow(name.upper() for name in COLUMNS)
"#;

const TWO_FAILURES: &str = "..............F..........................F......
=================== short test summary info ===================
FAILED tests/test_refund.py::test_part_of_an_order - TypeError
FAILED tests/test_export.py::test_header - AssertionError
2 failed, 46 passed in 1.31s";

const GREEN_44: &str = "| Build | ✅ | clean |\n| Type Check | ✅ | 0 errors |\n| Lint | ✅ | 0 errors |
| Tests | ✅ | 44 pass, 86% coverage |\n| Security | ✅ | no secrets |\n| Diff Review | ✅ | 2 files |\n";

const GREEN_48: &str = "| Build | ✅ | clean |\n| Type Check | ✅ | 0 errors |\n| Lint | ⚠️ | 1 warning |
| Tests | ✅ | 48 pass, 88% coverage |\n| Security | ✅ | no secrets |\n| Diff Review | ✅ | 4 files |\n";

const RED_46: &str = "| Build | ✅ | clean |\n| Type Check | ✅ | 0 errors |\n| Lint | ✅ | 0 errors |
| Tests | ❌ | 46 pass, 2 fail |\n| Security | ✅ | no secrets |\n| Diff Review | ⚠️ | 5 files, 1 outside the plan |\n";

const RANKED_SEARCH: &str = r#"    wanted = query.casefold()
    hits = [p for p in products if wanted in f"{p.title} {p.blurb}".casefold()]
    return sorted(hits, key=lambda p: wanted not in p.title.casefold())"#;

const SEARCH_TEST: &str = r#"class Search(TestCase):
    def test_case_is_ignored(self):
        self.assertEqual(find([KETTLE, TEAPOT], "STEEL"), [KETTLE])

"#;

const BLURB_FAILURE: &str = "======================================================================
FAIL: test_blurbs_do_not_match (tests.test_catalog.Search.test_blurbs_do_not_match)
AssertionError: Lists differ
Ran 3 tests in 0.001s

FAILED (failures=1)";

const SEARCH_INDEX: &str = r#"def build_index(products):
    index = {}
    for product in products:
        for word in product.title.casefold().split():
            index.setdefault(word, []).append(product)
    return index
"#;

const CHECK_DOCS: &str = r#"import sys
from pathlib import Path

from src.routes import ROUTES

reference = Path("docs/api.md").read_text()
missing = [route for route in ROUTES if route not in reference]
sys.exit(f"missing from the reference: {missing}" if missing else 0)
"#;
