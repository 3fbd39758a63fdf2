"""Every view with every model, without a browser."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from streamlit.dataframe_util import convert_arrow_bytes_to_pandas_df
from streamlit.testing.v1 import AppTest

import digitlab
from benchmarks.harness import fresh_drawings
from digitlab.data import collections
from digitlab.ink.strokes import check_strokes
from digitlab.models import manage
from digitlab.models.catalogue import catalogue
from digitlab.models.network import NETWORKS, Network, dense
from digitlab.models.scaling import Scaling
from digitlab.places import ROOT
from tests.drawings import DIGITS
from tests.test_adversarial import variant
from tests.test_models import own_copy


@pytest.fixture(autouse=True)
def as_in_a_server_without_keras(monkeypatch):
    """Once a test has loaded Keras, Streamlit would clear it after each run, which takes half a second."""
    runner = "streamlit.runtime.scriptrunner.script_runner"
    monkeypatch.setattr(f"{runner}._clean_problem_modules", lambda: None, raising=False)


def run_page(path):
    import runpy
    import types

    from digitlab.web.ui import look

    look.show_page(types.SimpleNamespace(title="Page", run=lambda: runpy.run_path(path)))


def new_session(page):
    return AppTest.from_function(run_page, args=(str(ROOT / "pages" / f"{page}.py"),), default_timeout=120)


def open_link(app, query):
    app.session_state["page_title"] = None  # as on arriving by a link
    app.query_params = dict(query)
    app.run()
    assert not app.exception
    return app


def visit(page, /, **query):
    return open_link(new_session(page), query)


def rows_of(chart):
    return convert_arrow_bytes_to_pandas_df(chart.proto.data.data)


def views_of(model):
    yield "confusion", {"model": model.id, "beside": "softmax-8x8", "show": "columns"}
    yield "curves", {"models": model.id, "by": "seconds", "show": "accuracy"}
    yield "compare", {"view": "duel", "a": model.id, "data": "8x8-test"}
    if model.family is NETWORKS:
        yield "weights", {"view": "networks", "model": model.id}
        yield "data", {"view": "map", "model": model.id}
    if model.family.id in ("forests", "svm", "naive-bayes"):
        yield "weights", {"view": model.family.id, "model": model.id, "moment": "0"}


def test_every_model_on_every_page(cli):
    cli("train", "cnn-quick", "--side", 8, "--filters", "4, pool", "--name", "![x](y) <b>")
    cli("train", "forest", "--side", 8, "--trees", 2)
    cli("train", "mlp-numpy", "--side", 8, "--layers", 1, "--name", "None")
    digitlab.import_model(digitlab.load_model("softmax").folder / "weights.npz", "=imported")
    session = cache(new_session)  # a new one takes a second to look for components
    for model in catalogue().models.values():
        for page, query in views_of(model):
            assert not open_link(session(page), query).warning, (page, query)
    for view in ("leaderboard", "cost", "robustness", "calibration"):
        assert not open_link(session("compare"), {"view": view}).warning
    assert not visit("weights", through="20").warning


def test_a_collection_is_a_data_set_on_every_page():
    for digit in (1, 2, 2):
        collections.add(check_strokes(DIGITS[digit]), digit, held=False)
    session = cache(new_session)
    for page, view in [
        ("confusion", ""),
        ("data", "gallery"),
        ("data", "pixels"),
        *(("compare", view) for view in ("leaderboard", "cost", "duel", "calibration")),
    ]:
        app = open_link(session(page), {"data": "collection-1", "view": view})
        assert not app.warning
        assert "collection-1" in [box.value for box in app.selectbox]
        assert "traced" not in text_of(app)


def test_a_single_drawing_is_spoken_of_as_one():
    collections.add(check_strokes(DIGITS[7]), 7, held=False)
    data = {"data": "collection-1"}
    assert visit("confusion", model="cnn", **data).selectbox[-1].value == "7-7"
    gallery = visit("data", **data)
    assert "1 picture<" in text_of(gallery)
    (chart,) = gallery.get("vega_lite_chart")
    assert len(rows_of(chart)) == 10
    assert json.loads(chart.proto.spec)["encoding"]["y"]["axis"]["tickMinStep"] == 1
    duel = text_of(visit("compare", view="duel", a="cnn", b="mlp", **data))
    assert "no digit tells them apart" in duel
    assert "gets none right that the other misses" in duel


@pytest.mark.parametrize(("page", "name"), [("confusion", "model"), ("curves", "models")])
def test_an_unknown_model_in_a_link_gets_a_short_message(page, name):
    (warning,) = visit(page, **{name: "gone"}).warning
    assert "gone" in warning.value


def test_a_damaged_model_gets_a_short_message_and_the_rest_are_shown(home):
    (own_copy(home) / "weights.npz").write_text("damaged")
    app = visit("compare")
    assert "cannot be opened" in app.warning[0].value
    assert any("Random forest" in each.proto.body for each in app.get("html"))


def control(widgets, label):
    return next(each for each in widgets if each.label.startswith(label))


def text_of(app):
    return " ".join(each.proto.body for each in app.get("html"))


@pytest.mark.parametrize(
    ("page", "query", "label", "value", "place"),
    [
        ("data", {"page": "3"}, "Label", 4, "page"),
        ("confusion", {"cell": "1-1", "page": "3"}, "Cell", "2-2", "page"),
        ("compare", {"view": "duel", "b": "tree", "page": "3"}, "Model A", "svm", "page"),
        ("weights", {"view": "forests", "moment": "1"}, "Model", "tree", "moment"),
    ],
)
def test_a_place_does_not_carry_into_another_list(page, query, label, value, place):
    app = visit(page, **query)
    control(app.selectbox, label).set_value(value).run()
    assert not app.exception
    assert place not in app.query_params


@pytest.mark.parametrize("linked", [True, False])
def test_a_model_that_is_deleted_while_it_is_shown_is_named(home, linked):
    own_copy(home)
    manage.rename("copy", "Renamed")
    app = visit("confusion", **({"model": "copy"} if linked else {}))
    if not linked:
        control(app.selectbox, "Model").set_value("copy").run()
    manage.delete("copy")
    assert "Renamed" in app.run().warning[0].value


@pytest.fixture
def inside(monkeypatch):
    """A session of the Inside page, with a 7 on its pad."""
    monkeypatch.setattr("digitlab.web.ui.stage.offer", lambda **_: None)  # it needs a browser's cookies
    app = new_session("inside")
    app.query_params = {"step": "input"}
    app.run()  # the canvas can only be imported by a running page
    monkeypatch.setattr("digitlab.web.ui.inside.subject.pad", lambda _: {"strokes": DIGITS[7]})
    return app


def test_a_model_of_two_digits_has_no_figures_for_the_others(cli, inside):
    for n, drawing in enumerate(fresh_drawings(60)):
        if n % 10 in (3, 7):
            collections.add(check_strokes(drawing["strokes"]), n % 10, held=False)
    for kind in ("svm", "naive-bayes", "tree"):
        cli("train", kind, "--data", "collection:First collection", "--name", f"two-{kind}")
    open_link(inside, {"model": "two-svm"})
    assert [control(inside.selectbox, label).options for label in ("Digit", "against")] == [["3", "7"], ["3"]]
    assert text_of(open_link(inside, {"model": "two-naive-bayes"})).count("<td>–</td>") == 4 * 8
    assert "asks 1 question and" in text_of(open_link(inside, {"model": "two-tree"}))
    assert text_of(visit("weights", view="naive-bayes", model="two-naive-bayes")).count("<figure") == 2

    fool = {"step": "fool", "model": "two-logistic", "target": "1"}
    cli(
        "train",
        "logistic",
        "--kind",
        "logistic",
        "--data",
        "collection:First collection",
        "--name",
        fool["model"],
    )
    assert "raise ε" in text_of(open_link(inside, fool))
    assert "raise ε" not in text_of(open_link(inside, fool | {"epsilon": "0.3"}))

    open_link(inside, {"step": "why", "of": "two-tree"})
    manage.delete("two-tree")
    assert "tree" in inside.run().warning[0].value


@pytest.mark.parametrize(
    ("outputs", "activation", "output", "said", "unsaid"),
    [
        (1, "linear", "value", "<figcaption>value<", "<figcaption>0<"),
        (11, "softmax", "probabilities", "<figcaption>no digit<", "<figcaption>10<"),
        (10, "sigmoid", "scores", "After sigmoid", "stops there"),
    ],
)
def test_by_hand_follows_any_single_layer(inside, monkeypatch, outputs, activation, output, said, unsaid):
    layer = dense(np.ones((784, outputs), np.float32) / 784, np.full(outputs, -0.001, np.float32), activation)
    model = variant(digitlab.load_model("softmax"), Network((layer,)), output=output)
    monkeypatch.setattr("digitlab.web.ui.look.all_models", lambda: [model])
    app = open_link(inside, {"step": "by-hand", "snippet": "on"})
    assert said in text_of(app)
    assert unsaid not in text_of(app)
    assert "-0.00" not in text_of(app)
    assert ("np.exp" in app.code[0].value) == (activation != "linear")


def test_the_weights_of_an_inverted_model_are_said_to_be_for_paper(monkeypatch):
    models = [
        replace(model, card=variant(model, scaling=Scaling(-255, 255)).card)
        for model in map(digitlab.load_model, ("softmax", "mlp-numpy"))
    ]
    monkeypatch.setattr("digitlab.web.ui.look.all_models", lambda: models)
    app = new_session("weights")
    for view in ("linear", "networks"):
        assert "paper counts against" in text_of(open_link(app, {"view": view}))


def test_one_neighbour_has_one_whole_vote(inside):
    app = open_link(inside, {"model": "knn", "k": "1"})
    assert "the nearest one votes" in text_of(app)
    (chart,) = app.get("vega_lite_chart")
    assert json.loads(chart.proto.spec)["encoding"]["y"]["axis"]["tickMinStep"] == 1


def test_a_faint_pattern_is_not_credited_with_what_tracing_does(inside, monkeypatch):
    monkeypatch.setattr("digitlab.web.ui.inside.subject.pad", lambda _: {"strokes": DIGITS[2]})
    monkeypatch.setattr("digitlab.analysis.adversarial.with_noise", lambda images, *_: images)
    assert "The noise sways 0 " in text_of(open_link(inside, {"step": "fool", "model": "mlp-8x8"}))


def test_lists_of_answers_leave_out_hidden_models(inside):
    def listed(app):
        charted = [name for chart in app.get("vega_lite_chart") for name in rows_of(chart).get("model", [])]
        clickable = [str(each.proto) for each in app.get("bidi_component")]
        return " ".join([text_of(app), *map(str, charted), *clickable])

    compare = new_session("compare")
    lists = [
        *((inside, {"step": step}) for step in ("input", "why", "what-if")),
        *((compare, {"view": "robustness", "change": change}) for change in ("Shift", "adversarial")),
    ]
    with_a_default = [(inside, {"step": "fool"}), (compare, {"view": "calibration"})]
    manage.set_hidden(["cnn", "tree"], True)
    for app, query in lists + with_a_default:
        names = listed(open_link(app, query))
        assert "Small MLP" in names, query
        assert "Convolutional network" not in names, query
        assert "Decision tree" not in names, query
    assert "Decision tree" in listed(open_link(inside, {"step": "why", "of": "tree"}))
    assert "of the 13 other models" in listed(open_link(inside, {"step": "fool", "model": "cnn"}))
    assert "Decision tree" in listed(open_link(compare, {}))

    manage.set_hidden(catalogue().models, True)
    for app, query in lists:
        assert "Every model is hidden" in open_link(app, query).warning[0].value
    assert "other model" not in listed(open_link(inside, {"step": "fool"}))
    assert not inside.warning
    manage.set_hidden(["mlp"], False)
    assert "of the 1 other model." in listed(open_link(inside, {"step": "fool", "model": "cnn"}))


def test_curves_say_which_models_have_none(home):
    digitlab.import_model(digitlab.load_model("softmax").folder / "weights.npz", "Theirs")
    text = text_of(visit("curves", models="theirs,knn,mlp"))
    assert "“Theirs” was not trained here" in text
    assert "“Nearest neighbours” has no loss" in text


def test_curves_offer_only_axes_that_a_run_has():
    app = new_session("curves")
    for models, axes in {"knn,tree": [], "forest": ["Progress"], "cnn": ["Epochs"]}.items():
        groups = open_link(app, {"models": models}).button_group
        assert [each.options[0] for each in groups if each.label == "By"] == axes
    assert "includes generated pictures" in text_of(app)


def test_two_small_models_duel_on_their_own_test_set():
    assert "On 8×8 test set" in text_of(visit("compare", view="duel", a="mlp-8x8", b="logistic-8x8"))
    assert "traced and redrawn" in text_of(visit("compare", view="duel", a="mlp-8x8", b="mlp"))


def test_compare_offers_only_what_has_something_to_show(home):
    app = visit("compare")
    assert "Marks" not in app.button_group[0].options
    assert "Import a folder" in text_of(open_link(app, {"view": "marks"}))
    assert "two different" in open_link(app, {"view": "duel", "a": "svm", "b": "svm"}).info[0].value
    assert "the choices" in open_link(app, {"view": "calibration", "models": "mlp,knn"}).warning[0].value
    assert "the choices" in open_link(app, {"data": "mnist-train"}).warning[0].value
    assert all(cost in text_of(open_link(app, {"view": "cost"})) for cost in ("Size (kB)", "Training time"))
    own_copy(home)
    assert "Marks" in open_link(app, {}).button_group[0].options


def test_a_model_is_scored_on_the_drawings_that_it_did_not_learn_from(cli):
    for n, drawing in enumerate(fresh_drawings(20)):
        collections.add(check_strokes(drawing["strokes"]), n % 5, held=False)
    collections.rename(1, "Year 9/B")
    (trained,) = cli("train", "tree", "--data", "collection:year 9/b", "--json")
    assert digitlab.load_model(trained["id"]).card.recipe["data"] == "collection:Year 9/B"
    text = text_of(visit("confusion", model=trained["id"], data="collection-1"))
    assert "learned from 16 of these" in text
    assert f"{trained['data']['after']:.2%} on" in text
    assert "<td>9</td><td>–</td><td>–</td><td>–</td>" in text  # the collection has no 9
    app = visit("confusion", model=trained["id"], beside="cnn", data="collection-1")
    assert text_of(app).count("on the 4 new to both") == 2  # the CNN's heading, and the difference
    assert rows_of(app.get("vega_lite_chart")[-1])["value"].sum() == 0
    duel = {"view": "duel", "a": trained["id"], "data": "collection-1"}
    app = visit("compare", b="cnn", **duel)
    assert text_of(app).count("% on the 4 new to both") == 2
    (other,) = cli("train", "tree", "--data", "collection:Year 9/B", "--seed", 1, "--json")
    assert "cannot be compared" in text_of(open_link(app, duel | {"b": other["id"]}))
    app = visit("curves", models=trained["id"])
    assert "On Year 9/B, at 28×28" in text_of(app)
    (curve,) = app.get("vega_lite_chart")
    assert json.loads(curve.proto.spec)["layer"][0]["encoding"]["x"]["axis"]["tickMinStep"] == 1


def test_the_leaderboard_sorts_by_any_figure():
    text = text_of(visit("compare", sort="parameters", data="mnist-test"))
    assert (
        text.index("Logistic regression 8×8") < text.index("Decision tree") < text.index("Nearest neighbours")
    )


def test_a_link_to_no_view_does_not_speak_of_deleting():
    assert "not among the choices" in visit("weights", view="mlp").warning[0].value


def test_a_link_with_too_many_choices_says_so():
    (warning,) = visit("data", view="regions", digits="1,7,3,4", families="tree").warning
    assert "at most 3" in warning.value
