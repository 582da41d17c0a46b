"""The search tree. Its layout is described in tree.pxd."""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memset

# They start small, or a short search would spend its time getting memory and clearing it.
cdef int FIRST_BUCKETS = 128
cdef int FIRST_ROOM = 2048


@cython.final
cdef class Tree:
    def __cinit__(self, int capacity):
        self.capacity = capacity
        if not self.grow(FIRST_ROOM):
            raise MemoryError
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
        cdef int needed = self.node_count + self.edge_count + count
        cdef bint fits = needed <= self.capacity and (needed <= self.room or self.grow(needed))
        self.is_full |= not fits
        return fits

    cdef bint grow(self, int needed) noexcept nogil:
        cdef size_t room = max(needed, min(4 * self.room, self.capacity))
        cdef void* moved = realloc(self.nodes, room * sizeof(Node))
        if moved == NULL:
            return False
        self.nodes, moved = <Node*>moved, realloc(self.edges, room * sizeof(Edge))
        if moved == NULL:
            return False
        self.edges, self.room = <Edge*>moved, room
        return True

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
        cdef uint64_t match = self.matches + 1
        cdef const Edge* edges_of_tree = self.edges
        cdef const Slot* slot
        cdef Move move
        self.matches = match
        while edge != ABSENT:
            move = edges_of_tree[edge].move
            self.slots[move & (SLOTS - 1)] = Slot(match, move, edge)
            edge = edges_of_tree[edge].next_sibling
        for i in range(count - 1, -1, -1):  # the order of the siblings, which are newest first
            slot = &self.slots[moves[i] & (SLOTS - 1)]
            edge = slot.edge | -<int>(slot.match != match)  # ABSENT has every bit set
            if (slot.match == match) & (slot.move != moves[i]):  # two share the slot
                edge = ABSENT if i + 1 == count else edges[i + 1]
                edge = first if edge == ABSENT else edges_of_tree[edge].next_sibling
                if edge == ABSENT or edges_of_tree[edge].move != moves[i]:
                    edge = first
                while edge != ABSENT and edges_of_tree[edge].move != moves[i]:
                    edge = edges_of_tree[edge].next_sibling
            edges[i] = edge
            missing += edge == ABSENT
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
