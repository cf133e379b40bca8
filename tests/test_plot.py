"""What the plots draw, against SciPy and closed forms."""

import io
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

import distkit
from distkit import Cauchy, Exponential, Gaussian, Mixture, NegativeMixture, Poisson, plot


class ChiSquared(distkit.Density):
    """One degree of freedom, so it has a pole at 0."""

    name = "chi_squared_1"

    def _support(self):
        return 0.0, np.inf

    def _logpdf(self, x):
        return -0.5 * (x + np.log(2 * np.pi * x))

    def _cdf(self, x):
        return special.erf(np.sqrt(x / 2))

    def _ppf(self, q):
        return 2 * special.erfinv(q) ** 2


class UnderACauchy(distkit.RejectionSampler):
    """A plugin's sampler, which shows no proposal density and has no formula for its rate."""

    name = "under_a_cauchy"
    applies_to = Gaussian

    def _propose(self, stream, n):
        return stats.cauchy.ppf(stream.uniform(n))

    def _accept(self, x):
        return stats.norm.pdf(x) / (2 * stats.cauchy.pdf(x))


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def drawn(ax, label):
    (artist,) = (a for a in ax.get_children() if str(a.get_label()).startswith(label))
    return artist


def mixture_pdf(x, a=0.2):
    return (stats.norm.pdf(x, 0, 3) - a * stats.norm.pdf(x, 1, 1)) / (1 - a)


def test_importing_distkit_leaves_matplotlib_alone_and_plot_names_its_extra():
    code = "import sys; sys.modules['matplotlib'] = None; import distkit; print('ok'); distkit.plot"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "ok\n"
    assert "needs matplotlib, which the extra 'plot'" in result.stderr


@pytest.mark.parametrize("name", plot.__all__)
def test_each_draws_on_the_given_axes_and_keeps_the_users_settings(name):
    ax = plt.subplots()[1]
    ax.set(xlim=(-7, 8), xlabel="mine")
    law = Gaussian() if name == "ziggurat" else NegativeMixture()
    extra = ("a", [0, 0.1]) if name == "acceptance" else ()
    assert getattr(plot, name)(law, *extra, ax=ax) is ax
    assert ax.lines
    assert (ax.get_xlim(), ax.get_xlabel(), len(plt.get_fignums())) == ((-7, 8), "mine", 1)


@pytest.mark.parametrize(
    "given",
    [
        [NegativeMixture(a=0.1), NegativeMixture(a=0.3)],
        [[NegativeMixture(a=0.1), NegativeMixture(a=0.3)]],
        [NegativeMixture(a=[[0.1], [0.3]])],
    ],
)
def test_a_sweep_is_one_call(given):
    ax = plot.density(*given)
    assert legend(ax) == ["a=0.1", "a=0.3"]
    for line, a in zip(ax.lines, (0.1, 0.3), strict=True):
        assert_allclose(line.get_ydata(), mixture_pdf(line.get_xdata(), a))


@pytest.mark.parametrize(
    ("laws", "expected"),
    [
        ([Gaussian()], ["Gaussian"]),
        ([Gaussian(scale=2)], ["Gaussian(scale=2)"]),
        ([Gaussian(5, [1, 2]), Cauchy()], ["Gaussian(scale=1)", "Gaussian(scale=2)", "Cauchy"]),
        ([Gaussian([1, 1.00001])], ["loc=1", "loc=1.00001"]),
        ([Poisson(3).truncate(1)], ["Truncated(Poisson(rate=3), low=1)"]),
        (
            [Gaussian().truncate(0), Cauchy().truncate(0)],
            [f"Truncated({name}, low=0)" for name in ("Gaussian", "Cauchy")],
        ),
        ([Mixture([Cauchy(), Gaussian([1, 2]).truncate(0)])], ["loc[1]=1", "loc[1]=2"]),
        ([Mixture([Gaussian(k) for k in range(9)])], ["Mixture"]),
        ([distkit.from_scipy(stats.t(3))], ["SciPy's t(3)"]),
        ([distkit.from_pdf(np.sin, (0, 3))], ["sin"]),
        ([distkit.from_pdf(lambda x: x, (0, k)) for k in (1, 2)], ["from_pdf 1", "from_pdf 2"]),
    ],
)
def test_the_legend_shows_what_differs(laws, expected):
    assert legend(plot.density(laws)) == expected


def test_a_long_sweep_has_distinct_colours_and_a_short_legend():
    ax = plot.density(Gaussian(scale=np.arange(1, 31)))
    assert len({line.get_color() for line in ax.lines}) == 30
    assert (len(legend(ax)), legend(ax)[0], legend(ax)[-1]) == (10, "scale=1", "scale=30")


@pytest.mark.parametrize("function", [plot.density, plot.histogram, plot.ecdf, plot.qq])
def test_a_label_stays_text(function):
    label, svg = r"_from $5 to \bad{$6", io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        function(Gaussian(), label=label).figure.savefig(svg, format="svg")
    assert label in svg.getvalue()


@pytest.mark.parametrize("function", [plot.density, plot.histogram])
@pytest.mark.parametrize(("loc", "scale"), [(0, 1), (1e12, 1), (0, 1e-200), (0, 1e200)])
@pytest.mark.parametrize(("family", "top"), [(Gaussian, 0.3989), (Cauchy, 0.3183)])
def test_the_body_fills_the_picture(function, loc, scale, family, top):
    ax = function(family(loc, scale))
    low, high = (np.array(ax.get_xlim()) - loc) / scale
    assert -15 < low < -2.5
    assert 2.5 < high < 15
    assert ax.get_ylim()[0] == 0
    assert top < ax.get_ylim()[1] * scale < 1.2 * top


@pytest.mark.parametrize("function", [plot.density, plot.histogram])
def test_a_pole_runs_off_the_top(function):
    assert 0.5 < function(ChiSquared()).get_ylim()[1] < 1.5


def test_a_narrow_peak_beside_a_wide_one_is_drawn_to_its_top():
    narrow = plot.density(Gaussian(0.123, [1e-6, 1])).lines[0]
    assert narrow.get_ydata().max() == pytest.approx(1e6 / np.sqrt(2 * np.pi), rel=1e-4)


def test_a_second_plot_widens_the_view_and_the_legend():
    ax = plot.density(Gaussian(20, 4), ax=plot.density(Gaussian()))
    assert ax.get_xlim()[0] < -2.5 < 30 < ax.get_xlim()[1]
    assert ax.get_ylim()[1] > 0.3989
    assert legend(ax) == ["Gaussian", "Gaussian(loc=20, scale=4)"]


def test_a_pmf_is_points_on_stems():
    ax = plot.density(Poisson(3))
    k, p = ax.lines[0].get_data()
    assert_array_equal(k[:9], np.arange(9))
    assert_allclose(p, stats.poisson.pmf(k, 3))
    assert len(ax.collections[0].get_segments()) == len(k)
    assert (ax.lines[0].get_linestyle(), ax.get_ylabel()) == ("None", "probability")
    assert ax.get_xlim()[0] == -0.5


def test_a_wide_pmf_is_some_of_its_points():
    ax = plot.density(Poisson(1e10))
    k, p = ax.lines[0].get_data()
    assert 400 < len(k) < 1100
    assert_allclose(p, stats.norm.pdf(k, 1e10, 1e5), rtol=1e-3)
    assert not ax.collections


@pytest.mark.parametrize("function", [plot.density, plot.histogram, plot.ecdf, plot.qq])
def test_a_law_with_one_value_is_in_view(function):
    low, high = function(distkit.Binomial(7, 1)).get_xlim()
    assert 6 < low < 7 < high < 8


def test_a_histogram_of_counts_has_a_bar_for_each():
    heights, edges, _ = plot.histogram(Poisson(2), [0, 1, 1, 3]).patches[0].get_data()
    assert_array_equal(edges[:5], [-0.5, 0.5, 1.5, 2.5, 3.5])
    assert_array_equal(heights[:4], [0.25, 0.5, 0, 0.25])


def test_the_bars_of_a_wide_law_hold_equally_many_integers():
    edges = plot.histogram(Poisson(1e4), rng=0).patches[0].get_data().edges
    (width,) = set(np.diff(edges))
    assert (width % 1, edges[0] % 1) == (0, 0.5)
    assert width > 1


def test_a_discrete_cdf_steps_at_the_integers():
    law = plot.ecdf(Poisson(3), rng=0).lines[1]
    x, y = law.get_data()
    assert law.get_drawstyle() == "steps-post"
    assert_array_equal(x[:4], [-0.5, 0, 1, 2])
    assert_allclose(y, stats.poisson.cdf(x, 3))


def test_a_clipped_histogram_keeps_true_heights():
    ax = plot.histogram(Cauchy(), xlim=(-1, 1), bins=8, rng=0)
    heights, edges, _ = ax.patches[0].get_data()
    assert_allclose(edges, np.linspace(-1, 1, 9))
    assert_allclose(heights, np.diff(stats.cauchy.cdf(edges)) / 0.25, rtol=0.05)


def test_a_histogram_of_given_draws_in_uneven_bins():
    ax = plot.histogram(Exponential(), [0.5, 2, 2.5, 99], bins=[0, 1, 5])
    assert_allclose(ax.patches[0].get_data().values, [1 / 4, 1 / 8])
    assert legend(ax) == ["4 draws (25.0% out of view)", "Exponential"]
    assert_allclose(ax.lines[0].get_ydata(), np.exp(-ax.lines[0].get_xdata()))


def test_draws_of_the_wrong_law_are_in_view():
    low, high = plot.histogram(Gaussian(), Gaussian(50).sample(1000, rng=0)).get_xlim()
    assert low < -2.5 < 52 < high < 60


def test_a_sampler_supplies_the_draws():
    sampler = Gaussian().sampler("box_muller")
    points = plot.qq(sampler, size=9, rng=3).lines[0]
    assert_array_equal(points.get_ydata(), np.sort(sampler.sample(9, rng=3)))


def test_the_ecdf_counts_ties_and_draws_out_of_view():
    draws = np.array([1, -50, 0, 0, 70.0])
    steps, law = plot.ecdf(Gaussian(), draws, xlim=(-2, 2)).lines
    assert_allclose(steps.get_xydata(), [[-2, 0.2], [0, 0.6], [0, 0.6], [1, 0.8], [2, 0.8]])
    assert steps.get_drawstyle() == "steps-post"
    assert_allclose(law.get_ydata(), stats.norm.cdf(law.get_xdata()))
    assert draws[0] == 1


def test_qq_thins_many_draws_but_keeps_the_outermost():
    draws = np.sort(np.random.default_rng(0).normal(size=10**5))
    ax = plot.qq(Gaussian(), draws)
    expected, seen = ax.lines[0].get_data()
    assert len(seen) < 2500
    assert {*draws[:20], *draws[-20:]} <= {*seen}
    assert_allclose(expected, stats.norm.ppf((np.searchsorted(draws, seen) + 0.5) / 10**5))
    assert ax.get_xscale() == "linear"


def test_the_qq_band_of_the_largest_draw():
    corners = plot.qq(Gaussian(), size=10, rng=0).collections[0].get_paths()[0].vertices
    last = np.unique(corners[corners[:, 0] == corners[:, 0].max(), 1])
    assert_allclose(stats.norm.cdf(last) ** 10, [0.025, 0.975])


def test_heavy_tails_leave_room_for_the_middle_of_a_qq_plot():
    z = np.sort(np.random.default_rng(0).standard_cauchy(1000))
    ax = plot.qq(Cauchy(1e6, 2), 1e6 + 2 * z)
    assert_allclose(ax.lines[0].get_ydata(), z, atol=1e-8)
    quartiles = (ax.transData - ax.transAxes).transform([[-1, -1], [1, 1]])
    assert (np.diff(quartiles, axis=0) > 0.15).all()


def test_the_ziggurat_has_layers_of_equal_area():
    ax = plot.ziggurat(Gaussian(), x1=2.5)
    cores, wedges = (
        [path.get_extents() for path in drawn(ax, name).get_paths()]
        for name in ("accepted", "tested")
    )
    assert (len(cores), cores[0].x1, cores[0].y0) == (11, 2.5, 0)
    areas = [(c.width + w.width) * w.height for c, w in zip(cores[1:], wedges, strict=True)]
    assert_allclose(areas, 0.125407656740105)
    assert_allclose([w.y0 for w in wedges], [np.exp(-(w.x1**2) / 2) for w in wedges])
    assert drawn(ax, "tail").get_paths()[0].get_extents().x0 == 2.5
    x, y = ax.lines[0].get_data()
    assert_allclose(y, np.exp(-(x**2) / 2))


@pytest.mark.parametrize(
    ("given", "layers"), [(Exponential(), 12), (Exponential().sampler("ziggurat", n_layers=5), 5)]
)
def test_the_ziggurat_of_a_density_is_legible_and_that_of_a_sampler_is_its_own(given, layers):
    assert len(drawn(plot.ziggurat(given), "accepted").get_paths()) == layers


@pytest.mark.parametrize(
    ("given", "pdf", "bound", "rate"),
    [
        (NegativeMixture(), mixture_pdf, lambda x: 1.25 * stats.norm.pdf(x, 0, 3), 0.8),
        (UnderACauchy(Gaussian()), stats.norm.pdf, lambda x: 2 * stats.cauchy.pdf(x), 0.5),
    ],
)
def test_the_pdf_parts_accepted_from_rejected_points(given, pdf, bound, rate):
    ax = plot.envelope(given, rng=0)
    (x, y), (u, v) = (drawn(ax, name).get_offsets().T for name in ("accepted", "rejected"))
    assert (y <= pdf(x)).all()
    assert not ((v < pdf(u)) | (v > bound(u))).any()
    assert len(x) / 2000 == pytest.approx(rate, abs=0.04)
    at, heights = drawn(ax, "bound").get_data()
    assert_allclose(heights, bound(at))
    assert bound(0) < ax.get_ylim()[1] < 1.2 * bound(0)
    assert ax.get_xlim()[1] < 15


def test_a_bound_that_is_too_low_is_drawn():
    bound, pdf = plot.envelope(Gaussian(), proposal=Cauchy(), bound=1.1, rng=0).lines
    assert (pdf.get_ydata() > bound.get_ydata()).any()


def test_acceptance_is_measured_beside_theory():
    law, a = NegativeMixture(), np.array([0.1, 0.25, 0.3])
    ax = plot.acceptance(law, "a", a[::-1], rng=0)
    assert_allclose(drawn(ax, "theory").get_xydata(), np.c_[a, 1 - a])
    error = ax.containers[0][0].get_ydata() - (1 - a)
    assert 1e-4 < np.abs(error).max() < 0.02
    assert (law.a, ax.get_xlabel()) == (0.2, "a")


def test_acceptance_passes_options_to_the_sampler():
    ax = plot.acceptance(Gaussian(), "scale", [1, 1.5], proposal=Cauchy(), bound=4, rng=0)
    assert_allclose(ax.containers[0][0].get_ydata(), 0.25, atol=0.02)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: plot.density(), ValueError, "no density"),
        (lambda: plot.density("gaussian"), TypeError, "expected distkit densities"),
        (lambda: plot.density(Gaussian(np.zeros(1001))), ValueError, "at most 1000"),
        (lambda: plot.density(Gaussian([0, 1]), label="one"), ValueError, "need 2 labels"),
        (lambda: plot.density(Gaussian(), xlim=(1, 0)), ValueError, "xlim must be increasing"),
        (lambda: plot.density(Gaussian(), xlim=(0, 1, 2)), ValueError, r"\(low, high\)"),
        (lambda: plot.density(Gaussian(), ax="left"), TypeError, "one matplotlib Axes"),
        (lambda: plot.density(Gaussian(1e20)), ValueError, "can't resolve"),
        (lambda: plot.qq(Gaussian(0, 1e-300)), ValueError, "can't resolve"),
        (lambda: plot.histogram([1.0], Gaussian()), TypeError, "first argument must be"),
        (lambda: plot.histogram(Gaussian([0, 1])), ValueError, "must be scalars"),
        (lambda: plot.histogram(Gaussian(), 1000), TypeError, "size=1000"),
        (lambda: plot.histogram(Gaussian(), bins=0), ValueError, "bins must be"),
        (lambda: plot.ecdf(Gaussian(), []), ValueError, "non-empty"),
        (lambda: plot.ecdf(Gaussian(), size=0), ValueError, "size must be"),
        (lambda: plot.qq(Gaussian(), [0, np.nan]), ValueError, r"finite, got nan at index \[1\]"),
        (lambda: plot.qq(Gaussian(), ["1"]), ValueError, "real number"),
        (lambda: plot.ziggurat(Cauchy()), ValueError, "no sampler 'ziggurat'"),
        (lambda: plot.ziggurat(Cauchy().sampler()), TypeError, "must be a Ziggurat"),
        (lambda: plot.ziggurat(Gaussian().sampler(), x1=2), TypeError, "x1 with a density"),
        (lambda: plot.envelope(Gaussian()), ValueError, "needs proposal="),
        (lambda: plot.acceptance(NegativeMixture(), "a", [0.5]), ValueError, "a_star"),
        (lambda: plot.acceptance(NegativeMixture(), "b", [0.1]), ValueError, "no parameter 'b'"),
        (lambda: plot.acceptance(NegativeMixture(), [0.1], "a"), TypeError, "parameter's name"),
    ],
)
def test_bad_input_names_its_cause_and_opens_no_figure(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert not plt.get_fignums()
