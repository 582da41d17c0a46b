"""Reads the best lines off the turn planner's tree.

Among equals it takes the shortest, and then the move that the rules list last, such as a pass.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free

from blindhand.search.memory cimport allocate_zeros
from blindhand.search.tree cimport ABSENT, Tree


cdef struct Mark:  # on a node
    bint is_rated
    float value  # of its best line
    int length  # of that line, the shortest among equals
    int best_edge
    bint is_reached
    int parent  # on the shortest way from the root
    int edge_in


@cython.final
cdef class BestLines:
    cdef Tree tree
    cdef Mark* marks

    def __init__(self, Tree tree not None):
        if not tree.node_count:
            raise ValueError("the search has not run")
        self.tree = tree
        self.marks = <Mark*>allocate_zeros(tree.node_count * sizeof(Mark))
        self.rate(0)

    def __dealloc__(self):
        free(self.marks)

    cdef void rate(self, int node) noexcept nogil:
        """A playout updates only its own way to a node, so the others are brought up to date."""
        cdef Mark* mark = &self.marks[node]
        cdef Mark best = Mark(True, -INFINITY, 0, ABSENT, False, 0, 0)
        cdef const Mark* child
        cdef int edge = self.tree.nodes[node].first_edge
        if edge == ABSENT:
            best.value = self.tree.nodes[node].best
        mark[0] = best
        while edge != ABSENT:
            if self.tree.edges[edge].child != ABSENT:
                child = &self.marks[self.tree.edges[edge].child]
                if not child.is_rated:
                    self.rate(self.tree.edges[edge].child)
                if child.value > best.value or (
                    child.value == best.value and child.length + 1 < best.length
                ):
                    best.value, best.length, best.best_edge = child.value, child.length + 1, edge
            edge = self.tree.edges[edge].next_sibling
        mark[0] = best

    def after(self, moves):
        """The reward of the best line that begins with some moves, and that line, or None."""
        cdef int edge, node = 0
        line = list(moves)
        for move in moves:
            edge = self.tree.nodes[node].first_edge
            while edge != ABSENT and self.tree.edges[edge].move != move:
                edge = self.tree.edges[edge].next_sibling
            if edge == ABSENT or self.tree.edges[edge].child == ABSENT:
                return None
            node = self.tree.edges[edge].child
        value = self.marks[node].value
        while self.marks[node].best_edge != ABSENT:
            line.append(self.tree.edges[self.marks[node].best_edge].move)
            node = self.tree.edges[self.marks[node].best_edge].child
        return (value, tuple(line)) if value > -INFINITY else None

    def by_first_move(self):
        """The same for each first move that was tried."""
        tried = [move for move, visits in self.tree.root_visits().items() if visits]
        lines = {move: self.after([move]) for move in tried}
        return {move: line for move, line in lines.items() if line}

    def first_impressions(self):
        """The first moves, best first, each with how far its prior is behind, in logits."""
        cdef int edge = self.tree.nodes[0].first_edge
        priors = {}
        while edge != ABSENT:
            priors[self.tree.edges[edge].move] = self.tree.edges[edge].log_prior
            edge = self.tree.edges[edge].next_sibling
        top = max(priors.values())
        return [(move, top - priors[move]) for move in sorted(priors, key=priors.get, reverse=True)]

    def by_ending(self, float margin, int most):
        """The shortest way to each of the best endings, best first, with its reward."""
        cdef int node, child, edge
        cdef float lowest = self.marks[0].value - margin
        for node in range(self.tree.node_count):
            self.marks[node].is_reached = node == 0
        queue, endings = [0], []
        for node in queue:
            edge = self.tree.nodes[node].first_edge
            if edge == ABSENT:
                endings.append((-self.marks[node].value, len(endings), node))
            while edge != ABSENT:
                child = self.tree.edges[edge].child
                if child != ABSENT and not self.marks[child].is_reached:
                    if self.marks[child].value >= lowest:
                        self.marks[child].is_reached = True
                        self.marks[child].parent, self.marks[child].edge_in = node, edge
                        queue.append(child)
                edge = self.tree.edges[edge].next_sibling
        return [(-lack, self.way_to(node)) for lack, _, node in sorted(endings)[:most]]

    cdef tuple way_to(self, int node):
        moves = []
        while node:
            moves.append(self.tree.edges[self.marks[node].edge_in].move)
            node = self.marks[node].parent
        return tuple(reversed(moves))
