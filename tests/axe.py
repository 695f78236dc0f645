"""Check a page with axe-core, which finds what hinders a screen reader, the keys or the eye."""

from axe_playwright_python.sync_playwright import Axe

# What is folded away would not be checked. Of those that share a name, only one could be open.
UNFOLD = "document.querySelectorAll('details').forEach(d => { d.name = ''; d.open = true })"


def faults(page, within="html"):
    """One line for each element that breaks a rule."""
    page.evaluate(UNFOLD)
    found = Axe().run(page, within).response["violations"]
    return [
        f"{rule['id']}: {node['html'][:150]} {' '.join(node['failureSummary'].split())[:300]}"
        for rule in found
        for node in rule["nodes"]
    ]
