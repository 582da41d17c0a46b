"""The search tree. Its layout is described in tree.pxd."""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memset

from blindhand.search.memory cimport allocate


@cython.final
cdef class Tree:
    def __cinit__(self, int capacity, int move_codes):
        self.capacity = max(capacity, 1)
        self.nodes = <Node*>allocate(self.capacity * sizeof(Node))
        self.node_of_move = <int32_t*>allocate(move_codes * sizeof(int32_t))
        memset(self.node_of_move, 0xFF, move_codes * sizeof(int32_t))
        self.nodes[ROOT] = Node(0, NO_NODE, NO_NODE, 0, 0, 0)
        self.size = 1

    def __dealloc__(self):
        free(self.nodes)
        free(self.node_of_move)

    cdef bint is_full(self) noexcept nogil:
        """Whether there is no room for another move and its observation."""
        return self.size + 2 > self.capacity

    cdef void match(self, int parent, const Move* moves, int count, int* children) noexcept nogil:
        """Finds the node of each move, or NO_NODE, in time linear in their number."""
        cdef int i, child = self.nodes[parent].first_child
        while child != NO_NODE:
            self.node_of_move[self.nodes[child].key] = child
            child = self.nodes[child].next_sibling
        for i in range(count):
            children[i] = self.node_of_move[moves[i]]
        child = self.nodes[parent].first_child
        while child != NO_NODE:
            self.node_of_move[self.nodes[child].key] = NO_NODE
            child = self.nodes[child].next_sibling

    cdef void start_path(self, int seat) noexcept nogil:
        self.path[0] = Step(ROOT, seat)
        self.path_length = 1

    cdef int extend_path(self, int node, uint32_t key, int seat) noexcept nogil:
        """Steps down to `node`, or to a new child for NO_NODE. Gives NO_NODE if out of room."""
        cdef Node* parent = &self.nodes[self.path[self.path_length - 1].node]
        if self.path_length == 2 * MAX_DEPTH + 1:
            return NO_NODE
        if node == NO_NODE:
            if self.size == self.capacity:
                return NO_NODE
            node = self.size
            self.size += 1
            self.nodes[node] = Node(key, NO_NODE, parent.first_child, 0, 1, 0)
            parent.first_child = node
        self.path[self.path_length] = Step(node, seat)
        self.path_length += 1
        return node

    cdef int follow(self, uint32_t key, int seat) noexcept nogil:
        """Steps down to the child with this key, making it if need be."""
        return self.extend_path(self.find(self.path[self.path_length - 1].node, key), key, seat)

    cdef void back_up(self, const float* rewards) noexcept nogil:
        cdef Node* node
        cdef int i
        for i in range(self.path_length):
            node = &self.nodes[self.path[i].node]
            node.visits += 1
            node.mean += (rewards[self.path[i].seat] - node.mean) / node.visits

    cdef int find(self, int parent, uint32_t key) noexcept nogil:
        cdef int child = self.nodes[parent].first_child
        while child != NO_NODE and self.nodes[child].key != key:
            child = self.nodes[child].next_sibling
        return child

    cdef int most_visited(self, int parent) noexcept nogil:
        cdef int best = self.nodes[parent].first_child
        cdef int child = best
        while child != NO_NODE:
            if self.nodes[child].visits > self.nodes[best].visits:
                best = child
            child = self.nodes[child].next_sibling
        return best

    def visits(self, Move move):
        """How often a first move was tried."""
        cdef int node = self.find(ROOT, move)
        return 0 if node == NO_NODE else self.nodes[node].visits

    def line_after(self, Move move, int min_visits):
        """The most tried moves that follow a first move, for as long as chance plays no part."""
        line = []
        cdef int decision, node = self.find(ROOT, move)
        while node != NO_NODE:
            decision = self.nodes[node].first_child
            if decision == NO_NODE or self.nodes[decision].next_sibling != NO_NODE:
                break
            node = self.most_visited(decision)
            if node == NO_NODE or self.nodes[node].visits < <uint32_t>min_visits:
                break
            line.append(self.nodes[node].key)
        return line
