"""The game-blind search. A game supplies rules.pxd, sampler.pxd and evaluator.pxd to mcts.pyx."""
