"""Perceptrons in the styles that students use. All are correct; test_checker.py adds the bugs."""

import random

import numpy as np


def train_with_tuple(X, y):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(100):
        for x, t in zip(X, y):
            if t * (w @ x + b) <= 0:
                w += t * x
                b += t
    return w, b


def train_until_converged(X, y):
    w, b = np.zeros(X.shape[1]), 0
    while True:
        mistakes = 0
        for x, t in zip(X, y):
            if t * (w @ x + b) <= 0:
                w += t * x
                b += t
                mistakes += 1
        print("mistakes:", mistakes)
        if mistakes == 0:
            return w, b


def train_on_lists(X, y, rate=0.1, n_epoch=50):
    w = [0.0] * (len(X[0]) + 1)
    for _ in range(n_epoch):
        for row, t in zip(X, y):
            x = [1] + row  # noqa: RUF005
            error = t - (1 if sum(a * c for a, c in zip(w, x)) >= 0 else 0)
            w = [a + rate * error * c for a, c in zip(w, x)]
    return w


def train_with_bias_last(X, y):
    X = np.column_stack([X, np.ones(len(X))])
    w = np.random.randn(X.shape[1]) * 0.01
    for _ in range(200):
        for i in np.random.permutation(len(X)):
            if np.sign(X[i] @ w) != y[i]:
                w += 0.1 * y[i] * X[i]
    return w


def train_with_bias_first(X, y):
    w = np.zeros(X.shape[1] + 1)
    for _ in range(100):
        for x, t in zip(X, y):
            error = t - int(w[0] + x @ w[1:] > 0)
            w[1:] += error * x
            w[0] += error
    return w


def train_without_bias(X, y):
    w, updates = np.zeros(X.shape[1]), 0
    while (mistakes := np.flatnonzero(np.where(X @ w > 0, 1, -1) != y)).size:
        i = random.choice(mistakes)
        w, updates = w + y[i] * X[i], updates + 1
    return w, updates


def train_with_threshold(X, y):
    w1 = w2 = theta = 0
    for _ in range(30):
        for (x1, x2), t in zip(X, y):
            error = t - int(w1 * x1 + w2 * x2 > theta)
            w1, w2, theta = w1 + error * x1, w2 + error * x2, theta - error
    return w1, w2, theta


def train_in_batches(X, y, lr=0.01, epochs=100):
    w, b, losses = np.random.rand(X.shape[1]), 0.5, []
    for _ in range(epochs):
        error = y - (X @ w + b > 0)
        w, b = w + lr * error @ X / len(X), b + lr * error.mean()
        losses.append(np.abs(error).sum())
    return w, b, losses


def train_on_first_mistake(X, y, eta=1, max_iter=100):
    w, b = np.zeros(len(X[0])), 0
    for _ in range(max_iter):
        for x, t in zip(X, y):
            if t * (np.dot(w, x) + b) <= 0:
                w, b = w + eta * t * x, b + eta * t
                break
    return {"w": w, "b": b}


def train_for_all_epochs(X, y):
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(2000):
        for x, t in zip(X, y):
            if t * (w @ x + b) <= 0:
                w, b = w + t * x, b + t
    return w, b


class VectorisedModel:
    def __init__(self, eta=0.1, n_iter=10):
        self.eta, self.n_iter = eta, n_iter

    def fit(self, X, y):
        self.w_ = np.zeros(1 + X.shape[1])
        for _ in range(self.n_iter):
            for x, t in zip(X, y):
                change = self.eta * (t - self.predict(x))
                self.w_[1:] += change * x
                self.w_[0] += change
        return self

    def predict(self, X):
        return np.where(X @ self.w_[1:] + self.w_[0] >= 0, 1, -1)


class SingleSampleModel:
    def predict(self, x):
        return 1 if sum(w * v for w, v in zip(self.weights, x)) + self.bias > 0 else 0

    def train(self, X, y, epochs=50):
        self.weights, self.bias = [random.uniform(-0.05, 0.05) for _ in X[0]], 0
        for _ in range(epochs):
            for x, t in zip(X, y):
                error = t - self.predict(x)
                self.weights = [w + 0.1 * error * v for w, v in zip(self.weights, x)]
                self.bias += 0.1 * error


class ModelWithoutPredict:
    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0
        for _ in range(100):
            for x, t in zip(X, np.where(y > 0, 1, -1)):
                if t * (self.w @ x + self.b) <= 0:
                    self.w, self.b = self.w + t * x, self.b + t


class AugmentedInputModel:
    def fit(self, X, y):
        self.w = np.random.randn(X.shape[1]) * 0.01
        for _ in range(1000):
            before = self.w
            for x, t in zip(X, y):
                if (1 if x @ self.w >= 0 else -1) != t:
                    self.w = self.w + 0.01 * t * x
            if self.w is before:
                break

    def predict(self, X):
        return np.array([1 if z >= 0 else -1 for z in X @ self.w])


def train_with_tiny_rate(X, y):
    w = np.random.uniform(-1, 1, X.shape[1])
    for _ in range(10):
        for x, t in zip(X, y):
            w += 1e-5 * (t - (w @ x > 0)) * x
    return w


class ActivationOnlyModel(ModelWithoutPredict):
    def predict(self, z):
        return np.sign(z)


def train_with_other_names(X, y):
    quanzhong, pianzhi = np.zeros(X.shape[1]), 0
    for _ in range(30):
        for x, t in zip(X, y):
            if t * (quanzhong @ x + pianzhi) <= 0:
                quanzhong += t * x
                pianzhi += t
    return quanzhong, pianzhi


def train_with_helpers(X, y):
    def add_in_place(w, x, t):
        for j in range(len(w)):
            w[j] += t * x[j]

    def subtract(w, x, t):
        return w - t * x

    w, b = np.zeros(X.shape[1]), 0
    for _ in range(30):
        for x, t in zip(X, y):
            if t * (w @ x + b) <= 0:
                add_in_place(w, x, t)
                b += t
    return w, b


def train_until_unchanged(X, y):
    w, b = np.zeros(X.shape[1]), 0
    while True:
        previous_w, previous_b = w, b
        for x, t in zip(X, y):
            if t * (w @ x + b) <= 0:
                w, b = w + t * x, b + t
        if (w == previous_w).all() and b == previous_b:
            return w, b
