"""SARSA for an endless patrol that treats the end of a shift as the end of the world."""

import random

import gymnasium as gym

EXPECT = {"mistake": "cut-treated-as-end", "rule": "sarsa", "alpha": 0.2, "gamma": 0.9}


class Patrol(gym.Env):
    def __init__(self):
        self.observation_space = gym.spaces.Discrete(6)
        self.action_space = gym.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.room, self.clock = int(self.np_random.integers(6)), 0
        return self.room, {}

    def step(self, action):
        self.room = (self.room + (1 if action else -1)) % 6
        self.clock += 1
        return self.room, float(self.room == 3), False, self.clock >= 9, {}


def decide(Q, room):
    left, right = Q[room]
    return random.randint(0, 1) if left == right or random.random() < 0.1 else int(right > left)


def run(watch):
    random.seed(20)
    Q = {room: [0.0, 0.0] for room in range(6)}
    env = watch(Patrol(), Q)
    for shift in range(300):
        room, _ = env.reset(seed=shift)
        way = decide(Q, room)
        while True:
            room2, pay, terminated, truncated, _ = env.step(way)
            if terminated or truncated:
                Q[room][way] += 0.2 * (pay - Q[room][way])
                break
            way2 = decide(Q, room2)
            Q[room][way] += 0.2 * (pay + 0.9 * Q[room2][way2] - Q[room][way])
            room, way = room2, way2
    return env
