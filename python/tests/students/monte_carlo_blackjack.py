"""Monte Carlo control for Blackjack by averaging returns."""

import random
from collections import defaultdict

import gymnasium as gym

EXPECT = {"mistake": None, "rule": None, "alpha": None, "gamma": 1.0}


def generate_episode(env, Q, epsilon):
    history = []
    s, _ = env.reset(seed=random.randrange(10**6))
    while True:
        if random.random() < epsilon or Q[s, 0] == Q[s, 1]:
            a = random.randint(0, 1)
        else:
            a = int(Q[s, 1] > Q[s, 0])
        s_next, r, terminated, truncated, _ = env.step(a)
        history.append((s, a, r))
        if terminated or truncated:
            return history
        s = s_next


def run(watch):
    random.seed(13)
    Q, returns = defaultdict(float), defaultdict(list)
    env = watch(gym.make("Blackjack-v1"), Q)
    for i in range(1200):
        G = 0.0
        for s, a, r in reversed(generate_episode(env, Q, max(0.05, 0.995**i))):
            G += r
            returns[s, a].append(G)
            Q[s, a] = sum(returns[s, a]) / len(returns[s, a])
    return env
