"""axe's serious findings on a page. Its check of colours is slow, so it sees each style only once."""

from axe_playwright_python.sync_playwright import Axe

COLOUR_RULES = ["color-contrast", "link-in-text-block"]
SCOPE = {"include": ["article.bd-article"], "exclude": ["mjx-container"]}
EMPTY_THE_FORMULAS = (
    "document.querySelectorAll('mjx-container').forEach(m => m.replaceChildren('x'))"
)
# Elements look alike if they and all their ancestors have the same tags, classes and styles.
DROP_LOOKALIKES = """() => {
  const seen = new Set();
  const holdsSomethingNew = (node, path) => {
    const stripe = node.matches('tr:nth-child(even), td:nth-child(even)');
    path += [node.tagName, node.getAttribute('class'), node.getAttribute('style'), node.dataset?.status, stripe];
    const key = path + [...node.childNodes].some(child => /\\w\\w/.test(child.data ?? ''));
    let fresh = !seen.has(key);
    seen.add(key);
    const alike = [...node.children].filter(child => !holdsSomethingNew(child, path));
    fresh ||= alike.length < node.children.length;
    // A table's stripes depend on its cells' places, and an editor looks after its own nodes.
    for (const child of alike) {
      if (child.matches('tr, td, th, .cm-editor *')) child.style.display = 'none';
      else child.remove();
    }
    return fresh;
  };
  holdsSomethingNew(document.querySelector('article.bd-article'), '');
}"""


def accessibility_faults(page):
    """Theme, rule, element and reason of each. The page is spoilt afterwards."""

    def faults(theme, options):
        options |= {"resultTypes": ["violations"], "preload": False}
        return [
            (theme, v["id"], v["nodes"][0]["html"][:150], v["nodes"][0]["failureSummary"])
            for v in Axe().run(page, SCOPE, options).response["violations"]
            if v["impact"] in ("serious", "critical")
        ]

    page.evaluate(EMPTY_THE_FORMULAS)
    found = faults("any", {"rules": {rule: {"enabled": False} for rule in COLOUR_RULES}})
    page.evaluate(DROP_LOOKALIKES)
    for theme in ("light", "dark"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        found += faults(theme, {"runOnly": COLOUR_RULES})
    return found
