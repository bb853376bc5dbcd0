"""Measures the product on labelled questions: scoring, ablations, baselines and the risk model's fit."""
