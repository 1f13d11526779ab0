"""Background tasks: a goal, a graph of steps, and the pace at which they are taken."""
