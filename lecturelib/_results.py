"""How results show themselves in a notebook and at a prompt."""

from abc import ABC, abstractmethod
from html import escape

import pandas as pd

from lecturelib._tables import as_html, as_latex, as_text, plain_latex


class Result(ABC):
    """A result shows as a short description above its summary table."""

    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """The result as a table."""

    @abstractmethod
    def _caption(self) -> str: ...

    def __repr__(self) -> str:
        return f"{self._caption()}\n{as_text(self.summary())}"

    def _repr_html_(self) -> str:
        caption = escape(self._caption()).replace("\n", "<br>")
        return f"<p>{caption}</p>{as_html(self.summary())}"

    def _repr_latex_(self) -> str:
        lines = map(plain_latex, self._caption().splitlines())
        return "\n\n".join([*lines, as_latex(self.summary())])
