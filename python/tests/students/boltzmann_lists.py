"""Softmax exploration with a cooling temperature and a dict of lists."""

import math
import random

import gymnasium as gym

EXPECT = {"mistake": None, "rule": "q-learning", "alpha": 0.4, "gamma": 0.99}


def boltzmann(prefs, tau):
    top = max(prefs)
    return random.choices(range(len(prefs)), [math.exp((p - top) / tau) for p in prefs])[0]


def run(watch):
    random.seed(10)
    memory = {cell: [0.0] * 4 for cell in range(48)}
    world = watch(gym.make("CliffWalking-v1", max_episode_steps=120), memory)
    for n in range(160):
        tau = max(0.05, 3 * 0.96**n)
        cell, _ = world.reset(seed=n)
        while True:
            a = boltzmann(memory[cell], tau)
            cell2, r, goal, timeout, _ = world.step(a)
            error = r - memory[cell][a] + (0 if goal else 0.99 * max(memory[cell2]))
            memory[cell][a] += 0.4 * error
            if goal or timeout:
                break
            cell = cell2
    return world
