"""Double Q-learning, exposing the mean of the two tables."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": None, "alpha": 0.5, "gamma": 0.95}


def run(watch):
    QA, QB = np.zeros((48, 4)), np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=100), lambda: (QA + QB) / 2)
    rng = np.random.default_rng(16)
    for ep in range(200):
        s, _ = env.reset(seed=ep)
        done = False
        while not done:
            a = int(rng.integers(4) if rng.random() < 0.08 else np.argmax(QA[s] + QB[s]))
            s2, r, terminated, truncated, _ = env.step(a)
            learner, judge = (QA, QB) if rng.random() < 0.5 else (QB, QA)
            tail = 0 if terminated else judge[s2, learner[s2].argmax()]
            learner[s, a] += 0.5 * (r + 0.95 * tail - learner[s, a])
            s, done = s2, terminated or truncated
    return env
