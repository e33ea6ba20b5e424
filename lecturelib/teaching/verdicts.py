"""Sentences that a notebook writes from its own results."""

import re
from html import escape

from IPython.display import display


def say(*paragraphs: str) -> None:
    """Display prose. It is plain text throughout, so a reader's asset names cannot become markup.

    Returns
    -------
    None

    Examples
    --------
    >>> from lecturelib.teaching import say
    >>> say("The calmest rule is 1/N.")
    {...}
    """
    # JupyterLab looks for mathematics between dollar signs, but not across elements.
    html = "".join(f"<p>{escape(text).replace('$', '<span>$</span>')}</p>" for text in paragraphs)
    markdown = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", "\n\n".join(paragraphs))
    bundle = {"text/html": f'<div class="ll-verdict">{html}</div>', "text/markdown": markdown}
    display(bundle | {"text/plain": "\n\n".join(paragraphs)}, raw=True)
