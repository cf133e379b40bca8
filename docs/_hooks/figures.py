"""An mkdocs hook: `![what it shows](figure)` is the picture that the code above it draws.

A page's Python blocks run in order and share their names, as they do in the tests.
"""

import doctest
import io
import re
from contextlib import redirect_stdout
from itertools import count
from pathlib import PurePosixPath
from typing import Any

import matplotlib.pyplot as plt
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File

BLOCK_OR_FIGURE = re.compile(r"^```python\n(?P<code>(?s:.*?))^```$|\]\(figure\)", re.MULTILINE)
STYLE: Any = {"figure.figsize": (7, 3.8), "savefig.dpi": 160}


def on_page_markdown(markdown: str, page: Any, config: Any, files: Any) -> str:
    if "](figure)" not in markdown:
        return markdown
    source, numbers, names = PurePosixPath(page.file.src_uri), count(1), {"__name__": "__main__"}

    def visit(match: re.Match[str]) -> str:
        if match["code"] is not None:
            plt.close("all")
            run(match["code"], names, str(source))
            return match[0]
        if not plt.get_fignums():
            raise PluginError(f"{source}: the block above a figure draws nothing")
        path, picture = source.with_name(f"{source.stem}-{next(numbers)}.png"), io.BytesIO()
        plt.savefig(picture)
        files.append(File.generated(config, str(path), content=picture.getvalue()))
        return f"]({path.name})"

    plt.switch_backend("agg")
    with plt.rc_context(STYLE), redirect_stdout(io.StringIO()):
        return BLOCK_OR_FIGURE.sub(visit, markdown)


def run(code: str, names: dict[str, Any], filename: str) -> None:
    if code.startswith(">>>"):
        examples = doctest.DocTestParser().get_examples(code)
        code = "".join(example.source for example in examples if example.exc_msg is None)
    exec(compile(code, filename, "exec"), names)
