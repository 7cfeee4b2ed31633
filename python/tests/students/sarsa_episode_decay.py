"""SARSA on the cliff, with alpha and epsilon both shrinking each episode."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": "sarsa", "alpha": None, "gamma": 1.0}


def policy(q, s, eps, rs):
    return rs.randint(4) if rs.rand() < eps else int(np.argmax(q[s]))


def run(watch):
    rs = np.random.RandomState(1)
    q = np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=80), q)
    for k in range(150):
        alpha, eps = 0.7 * 0.993**k, 0.3 / (1 + k / 15)
        s, _ = env.reset(seed=k)
        a = policy(q, s, eps, rs)
        term = trunc = False
        while not (term or trunc):
            sp, r, term, trunc, _ = env.step(a)
            ap = policy(q, sp, eps, rs)
            q[s, a] += alpha * (r + (0 if term else q[sp, ap]) - q[s, a])
            s, a = sp, ap
    return env
