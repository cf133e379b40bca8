"""Time distkit beside its peers: `python -m benchmarks [word ...]`.

Words choose the rows whose section or label holds one of them. Keep the machine idle meanwhile.
"""

import sys

import benchmarks.one_thread  # noqa: F401

if __name__ == "__main__":
    from benchmarks import closed_form, discrete, fitting, founding, gamma_like, signed, tables
    from benchmarks.race import report

    report(
        [
            *founding.SECTIONS,
            *closed_form.SECTIONS,
            *gamma_like.SECTIONS,
            *discrete.SECTIONS,
            *tables.SECTIONS,
            *signed.SECTIONS,
            *fitting.SECTIONS,
        ],
        sys.argv[1:],
    )
