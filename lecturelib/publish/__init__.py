"""From chapter notebooks to the site, the slides, the hand-outs and the PDF."""

import sys

# nbformat's validator imports this optional checker of web addresses, which JupyterLab installs. It
# takes nearly two seconds to load, in every process that we start, and no notebook needs it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
