"""Q-learning on the cliff with a single-precision table."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": "q-learning", "alpha": 0.5, "gamma": 0.95}


def run(watch):
    env = gym.make("CliffWalking-v1")
    Q = np.zeros((env.observation_space.n, env.action_space.n), dtype=np.float32)
    env = watch(env, Q)
    rng = np.random.default_rng(0)
    lr, gamma = np.float32(0.5), np.float32(0.95)
    for _ in range(150):
        s, _ = env.reset(seed=0)
        while True:
            a = int(rng.integers(4)) if rng.random() < 0.1 else int(Q[s].argmax())
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s, a] = (1 - lr) * Q[s, a] + lr * (r + gamma * Q[s2].max() * (not terminated))
            s = s2
            if terminated or truncated:
                break
    return env
