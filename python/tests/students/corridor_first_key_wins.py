"""SARSA in a home-made corridor, where max over a dict always favours its first key."""

import random

from gymnasium import spaces

EXPECT = {"mistake": "ties-go-one-way", "rule": "sarsa", "alpha": 0.5, "gamma": 0.9}
LEFT, RIGHT = 0, 1


class Corridor:
    observation_space = spaces.Discrete(8)
    action_space = spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.place = self.moves = 0
        return self.place, {}

    def step(self, action):
        self.place = max(0, self.place + (1 if action == RIGHT else -1))
        self.moves += 1
        cheese = self.place == 7
        return self.place, float(cheese), cheese, self.moves >= 40 and not cheese, {}


def choose(options):
    if random.random() < 0.1:
        return random.choice([LEFT, RIGHT])
    return max(options, key=options.get)


def run(watch):
    random.seed(32)
    brain = {place: {LEFT: 0.0, RIGHT: 0.0} for place in range(8)}
    maze = watch(Corridor(), brain)
    for _ in range(150):
        place, _ = maze.reset()
        turn = choose(brain[place])
        fed = tired = False
        while not (fed or tired):
            place2, reward, fed, tired, _ = maze.step(turn)
            turn2 = choose(brain[place2])
            later = 0 if fed else brain[place2][turn2]
            brain[place][turn] += 0.5 * (reward + 0.9 * later - brain[place][turn])
            place, turn = place2, turn2
    return maze
