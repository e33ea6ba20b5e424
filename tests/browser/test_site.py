"""The built pages and decks, as a reader and a lecturer meet them."""

import io
import re
import zipfile
from urllib.parse import quote, unquote, urlsplit

import pytest
from playwright.sync_api import expect

from lecturelib._course import COURSE
from lecturelib.publish.book import Book, chapter_name, exercises, read_notebook, tags
from tests.book.test_exercises import CHECKED, namespace
from tests.book.test_rules import PATHS as OURS
from tests.browser.accessibility import accessibility_faults
from tests.browser.conftest import answer

BOOK = Book(COURSE)
CHAPTERS = {path.stem: path for path in BOOK.notebooks}
PAGES = [path.stem for path in BOOK.pages]

RAW_MARKUP = r"\$|\\[(\[a-zA-Z]|\*\*|```|<!--|^#+ "
PROSE = """selector => {
  const copy = document.querySelector(selector).cloneNode(true);
  copy.querySelectorAll('mjx-container, pre, code, .sig, style, script').forEach(node => node.remove());
  return copy.textContent;
}"""
BAD_MATHEMATICS = "mjx-merror, mjx-mtext[style*='color: red']"
CUT_OFF_WITHOUT_A_CUE = """() => [...document.querySelectorAll('article :is(div, pre, span.math)')]
  .filter(box => box.scrollWidth > box.clientWidth + 3 && getComputedStyle(box).overflowX != 'visible')
  .filter(box => !box.closest('.ll-more, .cm-editor')).map(box => box.className + box.innerText.slice(0, 50))"""
OVERFLOWING_SLIDES = """async () => {
  const found = [];
  for (let i = 0; i < Reveal.getTotalSlides(); i++) {
    Reveal.slide(i);
    const slide = Reveal.getCurrentSlide(), body = slide.querySelector('.body');
    await Promise.all([...slide.querySelectorAll('img')].map(image => image.decode()));
    document.dispatchEvent(new Event('change'));
    if (body.scrollHeight > body.clientHeight + 1 || body.scrollWidth > body.clientWidth + 1)
      found.push(`${i + 1}: ${body.innerText.slice(0, 60)}`);
    if (!body.innerText.trim() && !body.querySelector('img')) found.push(`${i + 1}: empty`);
  }
  return found;
}"""


def raw_markup(page, selector):
    text = page.evaluate(PROSE, selector)
    return [
        text[max(m.start() - 30, 0) : m.end() + 30] for m in re.finditer(RAW_MARKUP, text, re.M)
    ]


def work_every_exercise(page, path):
    """Each starter must be marked blank, and each solution right."""
    tasks = [task for task in exercises(read_notebook(path)) if task.name]
    assert page.locator(".ll-task").count() == len(tasks)
    for task in tasks:
        box = page.locator(f".ll-task[data-name={task.name}]")
        box.get_by_role("button", name="Check").click()
        expect(box.locator(".ll-result")).to_have_attribute("data-status", "blank")
        solution = task.code("solution")
        if box.get_attribute("data-kind") == "numbers":
            values = worked_out(f"{chapter_name(path)}-{task.name}")
            solution = {key: f"{value:.4g}" for key, value in values.items()}
        expect(answer(page, task.name, solution)).to_have_attribute("data-status", "correct")


def worked_out(key):
    names = namespace(key)
    exec(CHECKED[key][1].code("solution"), names)
    return names[CHECKED[key][1].name]


@pytest.mark.parametrize("name", PAGES)
def test_page(visit, site, name):
    page = visit(f"chapters/{name}.html", width=390)
    page.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
    page.wait_for_timeout(100)

    assert not raw_markup(page, "article.bd-article")
    assert page.locator(BAD_MATHEMATICS).count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not page.locator(":is(.ll-theorem, .ll-definition) .ll-more").all_inner_texts()
    assert page.locator("mjx-container[tabindex]").count() == 0
    assert not page.evaluate(CUT_OFF_WITHOUT_A_CUE)
    assert not {"NaN", "nan"} & set(page.locator("table.dataframe td").all_text_contents())

    images = page.eval_on_selector_all(
        "article img", "all => all.map(i => [i.alt, i.getAttribute('src')])"
    )
    assert all(len(alt.split()) >= 8 for alt, _ in images)
    files = [f"{name}.html", *(source for _, source in images if not source.startswith("data:"))]
    assert sum((site / "chapters" / file).stat().st_size for file in files) < 2e6
    assert page.locator(".ll-downloads a[href^='../']").count() == (3 if name in CHAPTERS else 0)

    if name in CHAPTERS:
        work_every_exercise(page, CHAPTERS[name])
    assert not accessibility_faults(page)


@pytest.mark.parametrize("name", CHAPTERS)
def test_deck(visit, name):
    page = visit(f"slides/{name}.html")
    assert not page.evaluate(OVERFLOWING_SLIDES)
    assert not raw_markup(page, ".slides")
    assert page.locator(BAD_MATHEMATICS).count() == 0
    if CHAPTERS[name] in OURS:
        assert 20 <= page.evaluate("Reveal.getTotalSlides()") <= 45
        assert page.locator("aside.notes p").count() > 20
        assert not page.locator(".slides > section:not(:has(h1, h2.titled))").all_text_contents()


def test_one_faint_word_or_unnamed_image_is_found(visit):
    page = visit("chapters/glossary.html")
    page.locator("dd p").last.evaluate(
        """p => p.innerHTML += '<span style="color:#333">faint</span><img src="data:,">'"""
    )
    assert [fault[:2] for fault in accessibility_faults(page)] == [
        ("any", "image-alt"),
        ("dark", "color-contrast"),
    ]


def test_no_link_is_dead(site):
    pages = [*site.glob("chapters/*.html"), *site.glob("slides/*.html")]
    texts = {page.resolve(): page.read_text("utf-8") for page in pages}
    anchors = {page: set(re.findall(r' id="([^"]+)"', text)) for page, text in texts.items()}
    dead = set()
    for page, text in texts.items():
        for link in map(urlsplit, set(re.findall(r'<a [^>]*href="([^"]+)"', text))):
            target = (page.parent / unquote(link.path)).resolve() if link.path else page
            lands = link.fragment in anchors.get(target, ()) or not link.fragment
            if not link.scheme and not (target.exists() and lands):
                dead.add((page.name, link.geturl()))
    assert not dead


def test_glossary_links_land_inside_the_chapters(site):
    page = (site / "chapters/glossary.html").read_text("utf-8")
    entries = re.findall(r"<dd>(.*?)</dd>", page, re.S)
    assert len(entries) > 50
    assert not [entry for entry in entries if not re.search(r'href="\d+_\w+\.html#', entry)]


def test_the_site_and_its_download_hold_nothing_of_the_problem_sets(site):
    texts = [path.read_text("utf-8") for path in COURSE.glob("assignments/*.py")]
    marks = r"^(?:SET = .*\n.*\n.*|\"\"\"Problem set.*)"
    secrets = [found.encode() for text in texts for found in re.findall(marks, text, re.M)]

    def contents(name, data):
        if not name.endswith((".zip", ".whl")):
            return [data]
        archive = zipfile.ZipFile(io.BytesIO(data))
        return [
            inner for each in archive.namelist() for inner in contents(each, archive.read(each))
        ]

    files = [path for path in site.rglob("*") if path.is_file()]
    assert site / "notebooks/course.zip" in files and len(secrets) > 1
    for path in files:
        for data in contents(path.name, path.read_bytes()):
            assert not any(secret in data for secret in secrets), path


def test_slider_quiz_and_solution_work_by_keyboard(visit, work):
    page = visit("chapters/01_least_squares.html")
    work.slider(page)
    work.quiz(page)
    solution = page.locator("details.ll-fold", has_text="Solution").first
    expect(solution.locator("p").first).to_be_hidden()
    solution.locator("summary").first.press("Enter")
    expect(solution.locator("p").first).to_be_visible()


def test_the_home_page_has_a_live_figure_and_the_books_progress(visit, work):
    page = visit("chapters/index.html")
    work.slider(page)
    expect(page.locator(".ll-progress")).to_contain_text("Sparse hedging")


def test_a_figure_enlarges_and_the_contents_close_on_a_phone(visit):
    page = visit("chapters/01_least_squares.html", width=390)
    page.locator(".cell_output img").first.click()
    assert page.locator(".ll-zoom img").bounding_box()["width"] >= 760
    page.keyboard.press("Escape")
    page.locator(".secondary-toggle:visible").first.click()
    link = page.locator("#pst-secondary-sidebar-modal a", has_text="Takeaways")
    link.click()
    expect(link).not_to_be_in_viewport()
    expect(page.locator("h2", has_text="Takeaways")).to_be_in_viewport()


def test_the_dark_theme_prints_black_on_white(visit):
    page = visit("chapters/01_least_squares.html", theme="dark")
    page.emulate_media(media="print")
    styles = "(all, name) => [...new Set(all.map(node => getComputedStyle(node)[name]))]"
    assert page.eval_on_selector_all("article :is(p, pre span, td)", styles, "color") == [
        "rgb(0, 0, 0)"
    ]
    assert page.eval_on_selector_all("body, article pre", styles, "backgroundColor") == [
        "rgb(255, 255, 255)"
    ]
    assert page.locator("article summary:visible").count() == 0


def test_slider_and_quiz_work_in_a_deck(visit, work):
    page = visit("slides/01_least_squares.html")
    for selector, operate in [(".ll-slider", work.slider), (".ll-quiz", work.quiz)]:
        index = page.locator(selector).first.evaluate(
            "node => Reveal.getIndices(node.closest('section')).h"
        )
        page.evaluate("index => Reveal.slide(index)", index)
        operate(page)
        assert page.evaluate("Reveal.getIndices().h") == index
        page.keyboard.press("PageDown")
        assert page.evaluate("Reveal.getIndices().h") == index + 1


def test_menu_opens_on_a_phone(visit):
    page = visit("chapters/index.html", width=390)
    link = page.locator(".bd-sidebar-primary a", has_text="Notation")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").first.click()
    link.click()
    expect(page.locator("article h1").first).to_contain_text("Notation")


@pytest.mark.parametrize(
    ("query", "title"), [("Theorem 5.2", "Theorem 5.2"), ("soft threshold", "Soft threshold")]
)
def test_search_puts_the_place_first_and_lands_on_it(visit, query, title):
    page = visit("chapters/index.html")
    page.locator(".search-button-field:visible").first.click()
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    first = page.locator(".ll-hits a").first
    expect(first).to_contain_text(title)
    assert "\\" not in page.locator(".ll-hits").inner_text()
    first.click()
    page.wait_for_selector("body.ll-ready", state="attached")
    expect(page.locator(":target")).to_contain_text(title)
    expect(page.locator(":target")).to_be_in_viewport()


def test_search_knows_other_spellings_puts_teaching_first_and_admits_what_it_lacks(visit):
    def titles(query):
        page = visit(f"search.html?q={quote(query)}")
        expect(page.locator(".ll-search-status")).to_contain_text("laces")
        return page.locator(".ll-hits a").all_inner_texts()

    assert titles("heteroscedasticity")[0].startswith("Heteroskedastic")
    assert titles("p-value")[0] == "p-value" and titles("sparse_hedge")[0] == "sparse_hedge"
    assert "OLSFit.adjusted_r2" in titles("adjusted_r2")
    assert titles("multinomiality") == []


def test_search_gives_away_no_answer(visit):
    notebook = read_notebook(CHAPTERS["05_gauss_markov"])
    hidden = [cell.source for cell in notebook.cells if "solution" in tags(cell)]
    hidden.append((BOOK.checks / "gauss_markov.toml").read_text("utf-8").partition("why")[2])
    phrases = [
        found[0] for text in hidden if (found := re.search(r"(?:\b[a-z]+ ){7}[a-z]+\b", text))
    ]
    assert len(phrases) > 3

    def places(phrase):
        page = visit(f"search.html?q={quote(chr(34) + phrase + chr(34))}")
        expect(page.locator(".ll-search-status")).to_contain_text("laces")
        return page.locator(".ll-hits li").count()

    assert places("best linear unbiased") > 0
    assert not [phrase for phrase in phrases[-4:] if places(phrase)]
