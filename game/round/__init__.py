"""From a picture to each player's pairs, their doubts, and the questions that could change a peg."""
