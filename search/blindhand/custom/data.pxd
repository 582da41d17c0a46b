from libc.stdint cimport uint64_t


cpdef object copy_data(object data, int depth=*)
cpdef object copy_as_sent(object data, int depth=*)
cpdef uint64_t hash_data(object data, int depth=*) except? 0
cdef uint64_t hash_text(object text) except? 0
