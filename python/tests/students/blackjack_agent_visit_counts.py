"""A Blackjack agent class whose step size is one over the visit count."""

from collections import Counter, defaultdict

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": "q-learning", "alpha": None, "gamma": 1.0}


class Player:
    def __init__(self):
        self.Q = defaultdict(lambda: np.zeros(2))
        self.visits = Counter()
        self.rng = np.random.default_rng(21)
        self.epsilon = 1.0

    def act(self, hand):
        if self.rng.random() < self.epsilon or self.Q[hand][0] == self.Q[hand][1]:
            return int(self.rng.integers(2))
        return int(np.argmax(self.Q[hand]))

    def learn(self, hand, action, reward, new_hand, terminal):
        self.visits[hand, action] += 1
        target = reward if terminal else reward + self.Q[new_hand].max()
        self.Q[hand][action] += (target - self.Q[hand][action]) / self.visits[hand, action]


def run(watch):
    agent = Player()
    env = watch(gym.make("Blackjack-v1"), lambda: agent.Q)
    for i in range(1200):
        hand, _ = env.reset(seed=21 if i == 0 else None)
        done = False
        while not done:
            action = agent.act(hand)
            new_hand, reward, terminated, truncated, _ = env.step(action)
            agent.learn(hand, action, reward, new_hand, terminated)
            hand, done = new_hand, terminated or truncated
        agent.epsilon = max(0.05, 1 - i / 700)
    return env
