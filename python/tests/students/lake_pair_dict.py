"""FrozenLake with a plain dict keyed by (state, action) and decaying epsilon."""

import random

import gymnasium

EXPECT = {"mistake": None, "rule": "q-learning", "alpha": 0.3, "gamma": 0.9}


def run(watch):
    random.seed(4)
    values = {}
    env = watch(gymnasium.make("FrozenLake-v1", is_slippery=False), values)
    explore = 1.0
    for game in range(500):
        here = env.reset(seed=game)[0]
        over = False
        while not over:
            row = [values.get((here, m), 0.0) for m in range(4)]
            if random.random() < explore:
                move = random.randrange(4)
            else:
                move = random.choice([m for m in range(4) if row[m] == max(row)])
            there, prize, ended, timeout, _ = env.step(move)
            future = 0 if ended else max(values.get((there, m), 0.0) for m in range(4))
            values[here, move] = row[move] + 0.3 * (prize + 0.9 * future - row[move])
            here, over = there, ended or timeout
        explore = max(0.03, explore * 0.99)
    return env
