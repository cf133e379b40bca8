site_name: distkit
site_description: Fast, checked random variates from any univariate density

nav:
  - Home: index.md
  - Sampling: sampling.md
  - Reproducibility and parallel use: parallel.md
  - Sample your own density: own-density.md
  - Composing densities: composing.md
  - Fitting: fitting.md
  - From NumPy and SciPy: from-numpy-and-scipy.md
  - Signed mixtures: signed-mixtures.md
  - Families:
      - Gaussian: families/gaussian.md
      - Exponential: families/exponential.md
      - Cauchy: families/cauchy.md
      - Uniform: families/uniform.md
      - Lognormal: families/lognormal.md
      - Weibull: families/weibull.md
      - Laplace: families/laplace.md
      - Logistic: families/logistic.md
      - Gumbel: families/gumbel.md
      - Pareto: families/pareto.md
      - Gamma: families/gamma.md
      - Chi-squared: families/chi-squared.md
      - Beta: families/beta.md
      - Student's t: families/student-t.md
      - Inverse Gaussian: families/inverse-gaussian.md
      - Negative mixture: families/negative-mixture.md
  - Discrete families:
      - Discrete laws: families/discrete.md
      - Categorical: families/categorical.md
      - Poisson: families/poisson.md
      - Binomial: families/binomial.md
      - Geometric: families/geometric.md
      - Negative binomial: families/negative-binomial.md
  - Plots: plots.md
  - Plugins:
      - Write a plugin: plugins.md
      - Hooks: hooks.md
  - Performance: performance.md
  - Validation: validation.md
  - Architecture: architecture.md
  - API reference: api.md
  - Changelog: changelog.md

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

extra_css: [formulas.css]

hooks:
  - docs/_hooks/figures.py
  - docs/_hooks/formulas.py

exclude_docs: |
  _hooks/
  tutorial/

validation:
  omitted_files: warn
  anchors: warn

markdown_extensions:
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.highlight
  - pymdownx.snippets: {base_path: docs/tutorial, check_paths: true}
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., plugins]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: {warn_missing_types: false, warn_unknown_params: false}
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            show_root_heading: true
            show_source: false
