"""An mkdocs hook: LaTeX becomes MathML, which browsers render with no script or download."""

import html
import re
from typing import Any

from latex2mathml.converter import convert

FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)


def on_page_content(content: str, **_: Any) -> str:
    return FORMULA.sub(to_mathml, content)


def to_mathml(match: re.Match[str]) -> str:
    latex = html.unescape(match[2])
    if match[1] == "span":
        return convert(latex)
    mathml = convert(latex, display="block")
    return f'<div class="formula">{mathml}</div>'
