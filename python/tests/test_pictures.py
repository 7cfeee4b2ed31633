"""Pictures of the board, and frames of an environment."""

import base64
import re
import struct
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest

import qgrid


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_a_picture_has_the_exact_values():
    # Sutton & Barto, Figure 3.5, gives 24.4 and 11.7.
    assert {"24.42", "11.68", "<A & B>"} <= set(texts(qgrid.picture("teleports", title="<A & B>").svg()))


@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalking-v1", "Taxi-v4"])
def test_gymnasiums_worlds_are_drawn_with_a_table_of_their_own_numbers(name):
    env = gymnasium.make(name)
    drawn = texts(qgrid.picture(env, qgrid.solve(env, 0.9).q, 0.9).svg())
    assert "not optimal" in drawn
    assert "×" in drawn
    assert any("γ 0.9" in text for text in drawn)


def test_a_png_has_the_width_asked_for(tmp_path):
    picture = qgrid.picture("cliff", width=500)
    picture.save(tmp_path / "cliff.png")
    assert (tmp_path / "cliff.png").read_bytes() == picture.png()
    assert struct.unpack(">I", picture.png()[16:20]) == (500,)
    with pytest.raises(qgrid.Error, match=r"\.svg or \.png"):
        picture.save(tmp_path / "cliff.jpg")
    with pytest.raises(qgrid.Error, match="width"):
        qgrid.picture("cliff", width=0)


def test_a_frame_shows_the_agent_moving():
    env = gymnasium.make("qgrid/Level-v0", level="classic", render_mode="rgb_array")

    def agent():
        return np.argwhere((env.render() == [255, 196, 0]).all(axis=2)).mean(axis=0)

    env.reset(seed=0)
    before = agent()
    env.step(env.unwrapped.action_names.index("right"))
    down, right = agent() - before
    assert abs(down) < 1
    assert 640 / 7 < right < 640 / 5


def test_a_report_in_a_notebook_shows_the_table_on_the_board():
    q = np.zeros((16, 4))
    q[14, 2] = 0.37
    env = qgrid.watch(gymnasium.make("FrozenLake-v1"), q)
    env.reset(seed=0)
    env.step(0)
    images = re.findall(r'base64,([^"]+)', env.report(show=False)._repr_html_())
    assert "0.37" in texts(base64.b64decode(images[0]))
