//! The invented shop, as it stood in the evening.

pub const BASE: [(&str, &str); 14] = [
    (".gitignore", "__pycache__/\n.sprints/\n.claude/session-state/\n"),
    ("README.md", "# shop-api\n\nAn invented shop, for the dawnwatch demo.\n"),
    (".lsa/features/refunds/requirements.md", REFUND_REQUIREMENTS),
    (".lsa/features/refunds/refunds.feature", REFUND_SCENARIOS),
    (".lsa/features/docs-sync/requirements.md", DOCS_REQUIREMENTS),
    ("src/refund.py", REFUND),
    ("src/api.py", API),
    ("src/support.py", SUPPORT),
    ("src/ledger.py", LEDGER),
    ("src/catalog.py", CATALOG),
    ("src/billing/export.py", EXPORT),
    ("tests/test_refund.py", REFUND_TESTS),
    // These really run, for a proof, and need nothing but make and Python.
    ("tests/test_catalog.py", CATALOG_TESTS),
    ("Makefile", "test:\n\tpython3 -m unittest -v tests.test_catalog\n"),
];

const REFUND_REQUIREMENTS: &str = "# Refunds

- F1 (Partial). When a customer asks for part of an order back, the system shall refund that amount.
- F2 (Ceiling). If a refund exceeds the remaining balance, then the system shall reject it.
- F3 (Window). The system shall accept returns for 30 days after delivery.
- F4 (Ledger). When money goes back, the system shall post a reversal entry to the ledger.
- F5 (Receipt). When a refund is made, the system shall email the customer a receipt.
- F6 (Currency). The system shall use the exchange rate of the original purchase.
";

const REFUND_SCENARIOS: &str = "Feature: Refunds
  Scenario: Part of an order
    Given a paid order of 40.00
    When the customer asks for 15.00 back
    Then that amount is refunded                # F1

  Scenario: More than the balance
    Given 10.00 remaining on an order
    When 15.00 is asked for
    Then the request is rejected                # F2
";

const DOCS_REQUIREMENTS: &str = "# Docs sync

- F1 The reference in `docs/api.md` shall list every route.
- F2 A script, `scripts/check_docs.py`, shall fail when a route is missing from the reference.
";

const REFUND: &str = r#"from datetime import date, timedelta

from src import gateway, ledger


class RefundError(Exception):
    """The request cannot be honoured."""


def within_window(order, today: date) -> bool:
    """Whether returns are still accepted."""
    return today <= order.ordered_on + timedelta(days=14)


def is_paid(order) -> bool:
    return order.status in ("paid", "shipped", "delivered")


def describe(order) -> str:
    return f"order {order.number} of {order.customer.name}"


def refund(order, today: date):
    if not is_paid(order) or not within_window(order, today):
        raise RefundError(describe(order))
    gateway.pay_back(order.payment, order.total)
    order.status = "refunded"
"#;

const API: &str = r#"from src import catalog, ledger
from src.billing.export import write_invoices
from src.refund import refund, within_window


def post_return(request, shop):
    order = shop.orders[request.number]
    if order.customer != request.user:
        raise PermissionError("not your order")
    refund(order, shop.today)


def get_order(request, shop):
    order = shop.orders[request.number]
    return {"total": order.total, "returnable": within_window(order, shop.today)}


def post_checkout(request, shop):
    if not request.basket.lines:
        raise ValueError("the basket is empty")
    ledger.post_sale(shop.place(request.basket))


def get_search(request, shop):
    if len(request.query) < 2:
        return catalog.by_price(shop.products)
    return catalog.find(shop.products, request.query)


def get_invoices(request, shop):
    if not request.user.is_staff:
        raise PermissionError("staff only")
    write_invoices(shop.invoices, request.out)
"#;

const SUPPORT: &str = r#"from src import api
from src.refund import describe, refund


def cancel_lost_parcel(ticket, shop):
    if ticket.order.status == "delivered":
        raise ValueError("the parcel arrived")
    refund(ticket.order, shop.today)


def answer_ticket(ticket, shop):
    return ticket.reply(api.get_order(ticket.request, shop))


def escalate_ticket(ticket, staff):
    if ticket.age_in_days > 3:
        return staff.on_call.notify(describe(ticket.order))


def close_ticket(ticket):
    ticket.closed_by = ticket.assignee
"#;

const LEDGER: &str = r#"from dataclasses import dataclass

ENTRIES = []


@dataclass
class Entry:
    account: str
    pence: int


def post_sale(order):
    ENTRIES.append(Entry("sales", order.total))
"#;

const CATALOG: &str = r#"def find(products, query):
    """The products whose title holds the query."""
    return [p for p in products if query in p.title]


def by_price(products):
    return sorted(products, key=lambda p: p.pence)
"#;

const EXPORT: &str = r#"import csv

COLUMNS = ["number", "date", "net", "tax"]


def write_invoices(invoices, out):
    writer = csv.writer(out, delimiter=",")
    writer.writerow(COLUMNS)
    for invoice in invoices:
        writer.writerow([invoice.number, invoice.date, invoice.net, invoice.tax])
"#;

const REFUND_TESTS: &str = r#"import pytest

from src.refund import RefundError, refund


def test_unpaid_order(unpaid, today):
    with pytest.raises(RefundError):
        refund(unpaid, today)
"#;

const CATALOG_TESTS: &str = r#"from types import SimpleNamespace as Product
from unittest import TestCase

from src.catalog import find

KETTLE = Product(title="steel kettle", blurb="Boils in a minute.")
TEAPOT = Product(title="teapot", blurb="Matches the kettle.")


class Search(TestCase):
    def test_finds_by_title(self):
        self.assertEqual(find([KETTLE, TEAPOT], "steel"), [KETTLE])

    def test_blurbs_do_not_match(self):
        self.assertEqual(find([KETTLE, TEAPOT], "minute"), [])
"#;
