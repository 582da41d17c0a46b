"""The search tree. Its layout is described in tree.pxd."""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from blindhand.search.memory cimport allocate

cdef int FIRST_BUCKETS = 128


@cython.final
cdef class Tree:
    def __cinit__(self, int capacity):
        self.capacity = capacity
        self.nodes = <Node*>allocate(capacity * sizeof(Node))
        self.edges = <Edge*>allocate(capacity * sizeof(Edge))
        memset(self.edge_in_slot, 0xFF, sizeof(self.edge_in_slot))
        self.bucket_mask = FIRST_BUCKETS // 2 - 1
        self.double_buckets()

    def __dealloc__(self):
        free(self.nodes)
        free(self.edges)
        free(self.buckets)

    @property
    def size(self):
        return self.node_count + self.edge_count

    cdef int find(self, uint64_t key) noexcept nogil:
        cdef int node = self.buckets[key & self.bucket_mask]
        while node != ABSENT and self.nodes[node].key != key:
            node = self.nodes[node].next_in_bucket
        return node

    cdef inline bint has_room(self, int count) noexcept nogil:
        cdef bint fits = self.node_count + self.edge_count + count <= self.capacity
        self.is_full |= not fits
        return fits

    cdef int add_node(self, uint64_t key) except -2 nogil:
        if not self.has_room(1):
            return ABSENT
        if <uint64_t>self.node_count > self.bucket_mask:
            self.double_buckets()
        cdef int32_t* bucket = &self.buckets[key & self.bucket_mask]
        self.nodes[self.node_count] = Node(key, bucket[0], ABSENT, -INFINITY, False)
        bucket[0] = self.node_count
        self.node_count += 1
        return bucket[0]

    cdef int add_edge(self, int node, Move move) noexcept nogil:
        if not self.has_room(1):
            return ABSENT
        self.edges[self.edge_count] = Edge(move, self.nodes[node].first_edge, ABSENT, 0, 0, 0, 0)
        self.nodes[node].first_edge = self.edge_count
        self.edge_count += 1
        return self.edge_count - 1

    cdef int double_buckets(self) except -1 nogil:
        """They start few, or a short search would spend its time clearing them."""
        cdef size_t count = 2 * (self.bucket_mask + 1)
        cdef int32_t* buckets = <int32_t*>malloc(count * sizeof(int32_t))
        cdef int node
        if buckets == NULL:
            raise MemoryError
        free(self.buckets)
        memset(buckets, 0xFF, count * sizeof(int32_t))
        self.buckets, self.bucket_mask = buckets, count - 1
        for node in range(self.node_count):
            self.nodes[node].next_in_bucket = buckets[self.nodes[node].key & self.bucket_mask]
            buckets[self.nodes[node].key & self.bucket_mask] = node

    cdef int match(self, int node, const Move* moves, int count, int* edges) noexcept nogil:
        cdef int i, missing = 0, first = self.nodes[node].first_edge, edge = first
        while edge != ABSENT:
            self.edge_in_slot[self.edges[edge].move & (SLOTS - 1)] = edge
            edge = self.edges[edge].next_sibling
        for i in range(count):
            edge = self.edge_in_slot[moves[i] & (SLOTS - 1)]
            if edge != ABSENT and self.edges[edge].move != moves[i]:  # two share the slot
                edge = first
                while edge != ABSENT and self.edges[edge].move != moves[i]:
                    edge = self.edges[edge].next_sibling
            edges[i] = edge
            missing += edge == ABSENT
        edge = first
        while edge != ABSENT:
            self.edge_in_slot[self.edges[edge].move & (SLOTS - 1)] = ABSENT
            edge = self.edges[edge].next_sibling
        return missing

    cdef void back_up_means(self, const float* rewards) noexcept nogil:
        cdef Edge* edge
        cdef int i
        for i in range(self.depth):
            edge = &self.edges[self.path[i].edge]
            edge.visits += 1
            edge.mean += (rewards[self.path[i].seat] - edge.mean) / edge.visits

    def root_visits(self):
        """How often each move was tried at the first node."""
        visits = {}
        cdef int edge = self.nodes[0].first_edge if self.node_count else ABSENT
        while edge != ABSENT:
            visits[self.edges[edge].move] = self.edges[edge].visits
            edge = self.edges[edge].next_sibling
        return visits
