import _thread
import itertools
import pickle
import threading

import gymnasium
import numpy as np
import pytest

import qgrid

ENDLESS = [
    lambda **keywords: qgrid.train("cliff", steps=10**15, **keywords),
    lambda **keywords: qgrid.compare("cliff", 2, steps=10**15, **keywords),
]


def test_train_gives_the_numbers_of_the_command(command):
    run = qgrid.train("cliff", algorithm="sarsa-lambda", lambda_=0.5, episodes=1e2, seed=np.int64(3), exact=False)
    printed = command("train cliff --algorithm sarsa-lambda --lambda 0.5 --episodes 100 --seed 3 --no-exact")
    assert run.q[:36].reshape(3, 12, 4).tolist() == printed["q"][:3]
    assert (len(run.returns), run.lengths.sum()) == (100, printed["steps"])
    assert run.greedy_value is run.findings is None


def test_q_learning_finds_the_edge_of_the_cliff():
    run = pickle.loads(pickle.dumps(qgrid.train("cliff", algorithm="q-learning", alpha=0.5, episodes=500)))
    assert run.greedy_value == run.optimal_value == qgrid.grade("cliff", run.q).value == -13
    assert run.returns.max() == -run.lengths.min() == -13


def test_a_finding_has_remedies_that_train_takes(level_file):
    level = level_file('(map: ["S........G"], learning: (max_steps: Some(5), episodes: 200))')
    finding = qgrid.train(level).findings[0]
    assert "max_steps" in finding.remedies[0].settings
    assert qgrid.train(level, **finding.remedies[0].settings).success > 0


def test_it_trains_for_steps_and_on_any_table():
    run = qgrid.train(gymnasium.make("FrozenLake-v1"), steps=5000)
    assert (run.steps, run.q.shape, run.settings["max_steps"]) == (5000, (16, 4), 100)
    assert qgrid.train("cliff", episodes=0, exact=False).returns.shape == (0,)


def test_it_predicts_a_given_policy():
    always_right = np.ones(7, int)
    run = qgrid.train("random-walk", algorithm="td", policy=always_right, alpha=1, episodes=10)
    assert (run.v[3], run.q) == (1, None)


def test_compare_gives_the_fields_of_the_command(command):
    results = qgrid.compare("classic", 4, alpha=np.array([0.1, 0.5]), seed=range(2), episodes=20, measure="error")
    printed = command("compare classic --runs 4 --alpha 0.1,0.5 --seed 0 --seed 1 --episodes 20 --measure error")
    assert [{key: np.asarray(it).tolist() for key, it in result.items()} for result in results] == printed["results"]
    assert (results[2].alpha, results[2].mean_return.shape) == (0.5, (20,))


def test_compare_keeps_infinite_values():
    assert qgrid.compare("cliff", 3, episodes=1, max_steps=40)[0].median_greedy_value < -100
    assert np.isneginf(qgrid.compare("cliff", 5, algorithm="monte-carlo", episodes=3)[0].median_greedy_value)


@pytest.mark.parametrize(
    ("work", "keywords", "message"),
    [
        (qgrid.train, {"epsilom": 0.1}, "did you mean `epsilon`"),
        (qgrid.train, {"algorithm": "q_learning"}, "did you mean q-learning"),
        (qgrid.train, {"alpha": float("nan")}, "alpha cannot be nan"),
        (qgrid.train, {"alpha": [0.1, 0.2]}, "only qgrid.compare takes a list"),
        (qgrid.train, {"steps": -1}, "steps cannot be -1"),
        (qgrid.train, {"steps": 1, "episodes": 1}, "not both"),
        (qgrid.train, {"policy": np.zeros(48)}, "for prediction"),
        (qgrid.compare, {"runs": 0}, "runs cannot be 0"),
        (qgrid.compare, {"alpha": []}, "empty list"),
        (qgrid.compare, {"measure": "eror"}, "did you mean `error`"),
        (qgrid.compare, {"episodes": 10**9}, "too large"),
    ],
)
def test_a_bad_keyword_is_refused(work, keywords, message):
    with pytest.raises(qgrid.Error, match=message):
        work("cliff", **keywords)


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops_it_and_other_threads_run_meanwhile(work):
    interrupter = threading.Timer(0.3, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        interrupter.start()
        work()


@pytest.mark.parametrize("work", ENDLESS)
def test_an_exception_from_the_progress_function_stops_it(work):
    def tell(done, total):
        if 0 < done < total:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        work(progress=tell)


def test_progress_is_shown_and_then_cleared(capsys, monkeypatch):
    monkeypatch.setattr("qgrid._progress.time.monotonic", itertools.count().__next__)
    qgrid.train("classic", episodes=1000, progress=True)
    *_, last, blank, after = capsys.readouterr().err.split("\r")
    assert ("1,000 of 1,000 episodes" in last, blank.strip(), after) == (True, "", "")
