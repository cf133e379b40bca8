"""Runs the Python blocks of the docs, and the examples in docstrings, as tests."""

from doctest import ELLIPSIS, NORMALIZE_WHITESPACE

import matplotlib.pyplot as plt
from sybil import Sybil
from sybil.parsers.markdown import PythonCodeBlockParser, SkipParser
from sybil.parsers.rest import DocTestParser

plt.switch_backend("agg")

collect_ignore = ["docs/tutorial"]  # tests/test_tutorial.py installs it first.

FLAGS = ELLIPSIS | NORMALIZE_WHITESPACE


def close_figures(namespace):
    plt.close("all")


pages = Sybil(
    [PythonCodeBlockParser(doctest_optionflags=FLAGS), SkipParser()],
    patterns=["*.md"],
    teardown=close_figures,
)
docstrings = Sybil(
    [DocTestParser(FLAGS)],
    patterns=["*.py"],
    excludes=["tests/*", "docs/*"],
    teardown=close_figures,
)
pytest_collect_file = (pages + docstrings).pytest()
