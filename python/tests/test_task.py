import gymnasium
import pytest

import qgrid
from qgrid._task import task_of


def test_an_environment_gives_its_table_and_its_time_limit():
    task = task_of(gymnasium.make("Taxi-v4" if "Taxi-v4" in gymnasium.registry else "Taxi-v3"))
    assert (task.states, task.actions, task.step_limit) == (500, 6, 200)


def test_an_environment_with_no_table_has_no_world():
    assert task_of(gymnasium.make("Blackjack-v1")) is None


def test_a_mistyped_level_gets_a_suggestion():
    with pytest.raises(qgrid.Error, match="did you mean `cliff`"):
        task_of("clif")
