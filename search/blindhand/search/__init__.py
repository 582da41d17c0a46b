"""The game-blind search. Start reading at model.pxd, then worker.pyx."""
