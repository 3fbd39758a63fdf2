from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.signal import convolve2d
from scipy.special import softmax
from sklearn import metrics as sklearn_metrics
from sklearn.calibration import calibration_curve

from digitlab import load_model
from digitlab.analysis import (
    curves,
    inside,
    log_odds,
    maps,
    metrics,
    regions,
    support_vectors,
    trees,
    weights,
)
from digitlab.analysis.nearest import block_means, nearest_rows
from digitlab.analysis.occlusion import PATCH, occlusion_map, sway
from digitlab.data.shipped import average_digit, common_test_set, shipped
from digitlab.data.views import TEST_SETS, data_view
from digitlab.ink.distort import DISTORTIONS
from digitlab.models import store
from digitlab.models.network import Network
from digitlab.training.presets import SHIPPED
from digitlab.tutorial.forward_pass import snippet
from digitlab.web.server.analyses import SEARCHED_PICTURES, evaluate, hidden_map, robustness, top_activations
from digitlab.web.ui.data.regions import CLASSIFIERS
from digitlab.web.ui.weights import weights_file

LINEAR = ["softmax", "logistic", "linear", "logistic-8x8", "softmax-8x8"]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1))
def test_metrics_agree_with_scikit_learn(pairs):
    labels, answers = np.array(pairs).T
    counts, digits = metrics.confusion(labels, answers), list(range(10))
    assert np.array_equal(counts, sklearn_metrics.confusion_matrix(labels, answers, labels=digits))
    for axis, name in ((1, "true"), (0, "pred")):
        assert np.allclose(
            metrics.shares(counts, axis),
            sklearn_metrics.confusion_matrix(labels, answers, labels=digits, normalize=name),
        )
    expected = sklearn_metrics.precision_recall_fscore_support(
        labels, answers, labels=digits, average=None, zero_division=np.nan
    )
    figures, occurs = np.array(metrics.per_digit(counts)), np.isin(digits, labels)
    assert np.allclose(figures[:, occurs], np.array(expected[:3])[:, occurs], equal_nan=True)
    assert np.isnan(figures[:, ~occurs]).all()


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_mcnemar_and_wilson_agree_with_scipy(a, b):
    test = stats.binomtest(a, a + b)
    assert metrics.mcnemar(a, b) == pytest.approx(test.pvalue, abs=1e-9)
    assert metrics.wilson_interval(a, a + b) == pytest.approx(
        tuple(test.proportion_ci(method="wilson")), abs=1e-6
    )


def test_reliability_agrees_with_scikit_learn():
    result = evaluate(load_model("softmax"), data_view("mnist-test"))
    right, confidence = calibration_curve(
        result.correct, result.scores.max(axis=1), n_bins=10, strategy="uniform"
    )
    bins = metrics.reliability(result.scores, result.view.labels)
    assert np.allclose(
        [[each["accuracy"], each["confidence"]] for each in bins], np.c_[right, confidence], atol=1e-5
    )


@pytest.mark.parametrize("model_id", SHIPPED)
def test_stored_figures_agree_with_the_forward_pass(model_id):
    model = load_model(model_id)
    assert evaluate(model, data_view(TEST_SETS[model.side])).accuracy == model.card.test_accuracy
    sample = common_test_set(model.side).subsample(500)
    unchanged = robustness(model)["Shift"][DISTORTIONS["Shift"].amounts.index(0)]
    assert unchanged == pytest.approx((model.predict(sample.images) == sample.labels).mean(), abs=0.003)


@pytest.mark.parametrize("model_id", LINEAR)
def test_occlusion_is_exact_for_a_linear_model(model_id):
    model = load_model(model_id)
    picture, side = shipped(model.side, "test").images[18], model.side
    templates = weights.first_layer_pictures(model)
    each_pixel = (
        (picture.astype(float) - average_digit(side))
        / model.card.scaling.divisor
        * (templates[3] - templates[9])
    )
    exact = convolve2d(each_pixel, np.ones((PATCH[side],) * 2), "same")
    assert np.allclose(occlusion_map(model, picture, average_digit(side), 3, 9), exact, atol=1e-3)


@pytest.mark.parametrize("model_id", LINEAR)
def test_by_hand_and_the_snippet_end_in_the_models_own_outputs(model_id, tmp_path, monkeypatch):
    model = load_model(model_id)
    picture = shipped(model.side, "test").images[8]
    work = inside.by_hand(model, picture)
    assert np.allclose(work.sums + work.bias, work.logits, atol=1e-3)
    if model.card.output == "probabilities":
        assert np.allclose(work.exponentials / work.exponentials.sum(), model.outputs(picture), atol=1e-5)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.npz").write_bytes(weights_file(model, pixels=picture))
    code, names = snippet(model, "w.npz"), {}
    exec(code, names)
    assert len(code) < 400
    assert np.allclose(names["result"], model.outputs(picture), atol=1e-4)


def test_the_trees_votes_make_the_forests_answer():
    model, picture = load_model("forest"), shipped(28, "test").images[8]
    forest, paths = model.estimator, trees.paths(model, picture)
    answers = [int(trees.leaf_answer(forest, path[-1])) for path in paths]
    assert np.allclose(np.bincount(answers, minlength=10) / 40, model.outputs(picture))
    for node, onward in pairwise(paths[0]):
        row, column, threshold = trees.question(model, node)
        assert trees.children(forest, node)[int(picture[row, column] > threshold)] == onward


def test_the_support_vectors_pulls_make_the_margin():
    model, picture = load_model("svm"), shipped(28, "test").images[8]
    rival = support_vectors.closest_rival(model, picture, 5)
    (ours, theirs), bias, margin = support_vectors.contest(model, picture, 5, rival)
    assert margin == pytest.approx(model.outputs(picture)[0, 5])
    assert margin == pytest.approx(ours.pulls.sum() - theirs.pulls.sum() + bias, abs=1e-3)
    assert (np.diff(ours.pulls) <= 0).all()
    assert set(ours.vectors) <= set(support_vectors.by_weight(model, 5))


def test_the_pixels_log_odds_make_the_answer_of_naive_bayes():
    model, picture = load_model("naive-bayes"), shipped(28, "test").images[8]
    assert np.allclose(softmax(log_odds.evidence(model, picture).totals), model.outputs(picture), atol=1e-4)


def test_a_drawn_tree_holds_the_whole_path_and_splits_every_digit_one_way():
    model, images = load_model("tree"), shipped(28, "test").images[:300]
    (path,) = trees.paths(model, images[8])
    placed = {each.node: each for each in trees.layout(model.estimator, 0, 3, path)}
    assert [placed[node].depth for node in path] == list(range(len(path)))
    for node in path[:-1]:
        no, yes = trees.children(model.estimator, node)
        assert placed[no].x < placed[node].x < placed[yes].x
    reaching = trees.reaching(model, 0, 4, images)
    assert (sum(mask.astype(int) for mask in reaching.values()) == 4).all()
    assert [node for node, mask in reaching.items() if mask[8]] == path[:4]


def test_a_new_digit_is_placed_among_its_like_on_the_map():
    model, test = load_model("mlp"), shipped(28, "test")
    features, places = maps.last_hidden_layer(model, test.images[:560]), hidden_map(model)
    spots = [maps.place_among(new, features[:500], places) for new in features[500:]]
    beside = [test.labels[np.square(places - spot).sum(axis=1).argmin()] for spot in spots]
    assert np.mean(beside == test.labels[500:560]) > 0.85
    cells = maps.without_overlap(np.full((30, 2), 0.5), 6, 5)
    assert len(np.unique(cells, axis=0)) == 30


def test_decision_regions_lie_under_their_points():
    data = regions.plane(shipped(28, "train"), shipped(28, "test"), (0, 1, 4))
    column, row = (np.c_[data.points[:, 0], 1 - data.points[:, 1]] * regions.GRID).astype(int).T
    for family in CLASSIFIERS:
        found = regions.decision_regions(data, family)
        assert (found.answers[row, column] == data.labels).mean() > 0.93
        assert 0.93 < found.accuracy < 1


def test_a_units_top_digit_excites_it_most():
    model, images = load_model("mlp-numpy"), shipped(28, "test").images[:SEARCHED_PICTURES]
    first_layer = next(model.as_kind(Network).activations(model.scale(images)))
    assert np.allclose(
        first_layer[top_activations(model)["0"][:, 0], range(50)], first_layer.max(axis=0), atol=1e-5
    )


@pytest.mark.parametrize("side", [28, 8])
def test_the_nearest_training_digits_are_those_that_a_full_search_finds(side):
    images = shipped(side, "train").images[:5000]
    odd = [np.zeros_like(images[0]), np.full_like(images[0], images.max()), images[777]]
    for picture in [*shipped(side, "test").images[:5], *odd]:
        distances = ((images.astype(int) - picture) ** 2).sum(axis=(1, 2))
        rows = nearest_rows(images, block_means(images), picture, 10)
        assert distances[rows] == pytest.approx(np.sort(distances)[:10], rel=1e-5)


def test_a_coarse_occlusion_map_is_the_fine_one_at_the_centre_of_each_patch():
    arguments = load_model("cnn"), shipped(28, "test").images[18], average_digit(28), 3, 9
    fine, coarse = occlusion_map(*arguments), occlusion_map(*arguments, coarse=True)
    computed = coarse[::3, ::3] != 0
    assert np.allclose(coarse[::3, ::3][computed], fine[::3, ::3][computed], atol=1e-3)
    assert np.abs(fine[::3, ::3][~computed]).max() < np.abs(fine).max() / 5
    assert np.corrcoef(coarse.ravel(), fine.ravel())[0, 1] > 0.6


def test_one_patch_sways_the_cnn_less_than_a_linear_model():
    picture, shares = shipped(28, "test").images[0], []
    for model in map(load_model, ("cnn", "linear")):
        found = occlusion_map(model, picture, average_digit(28), 7, 3, coarse=True)
        shares.append(sway(model, picture, found, 7, 3))
    assert 0 < shares[0] < min(shares[1], 0.15)


def test_a_few_huge_weights_do_not_set_the_colour_scale():
    templates = weights.first_layer_pictures(load_model("linear"))
    assert weights.colour_limit(templates) < np.abs(templates).max() / 10


def test_runs_share_a_chart_if_their_loss_and_test_set_are_the_same():
    models = [load_model(name) for name in ("mlp", "softmax", "softmax-8x8", "linear", "cnn")]
    panels = curves.grouped_curves({model: store.history(model) for model in models}, "seconds", "loss")
    together = [{row["model"] for row in rows} for rows in panels.values()]
    assert together == [{"MLP", "Softmax", "Convolutional network"}, {"Softmax 8×8"}, {"Least squares"}]
