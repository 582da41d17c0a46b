# Four floats worked on at once, with no branches. Cython takes Lanes for a float, and the C
# compiler applies + - * / to each lane.

from libc.stdint cimport uint8_t

from blindhand.search.bits cimport Bits


cdef extern from "blindhand/search/lanes.h" nogil:
    ctypedef float Lanes "bh_lanes"

    Lanes spread "bh_spread" (float value) noexcept
    Lanes from_bytes "bh_from_bytes" (const uint8_t* four) noexcept
    float lane "bh_lane" (Lanes lanes, int index) noexcept
    Lanes greater "bh_greater" (Lanes a, Lanes b) noexcept
    Lanes lesser "bh_lesser" (Lanes a, Lanes b) noexcept
    Lanes where "bh_where" (Bits lowest_four, Lanes yes, Lanes no) noexcept
    Lanes where_zero "bh_where_zero" (Lanes lanes, Lanes yes, Lanes no) noexcept

    # Hides the numbers from `first` on, below 64, in each lane's last bits, so that the greatest
    # of many lanes still tells which one it was.
    Lanes tag "bh_tag" (Lanes lanes, int first) noexcept
    int tag_of_greatest "bh_tag_of_greatest" (Lanes lanes) noexcept
