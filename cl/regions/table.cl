// A hash table from labels to rows of ROW_WORDS uints, in global memory or as a group's cache.
//
// A KEY is a label widened to 32 or 64 bits. The table holds the keys, then the claims that 64-bit
// keys need, then the rows, all zero at first. A key under the capacity first tries the slot of its
// own number, so labels without large gaps never collide, and lie in order.
#ifndef IMCL_REGIONS_TABLE_CL
#define IMCL_REGIONS_TABLE_CL

#include "imcl/common/key_bits.cl"

#define KEY_WORDS (sizeof(KEY) / sizeof(uint))
#define CLAIM_WORDS (KEY_WORDS == 1 ? 0 : 3)
#define SLOT_WORDS (KEY_WORDS + CLAIM_WORDS + ROW_WORDS)
#define NO_SLOT UINT_MAX
#define PROBES 48
#define CACHE_PROBES 3
#define REGISTERS 64

// census in src/ops/regions/table.c.
typedef struct {
    uint count, is_full;
    uint stray_bits[2];        // those of the keys that are not under the capacity
    uint registers[REGISTERS]; // a HyperLogLog of the keys that found no slot
} census;

typedef struct {
    bool is_cache; // a constant, so that each use keeps one side of every choice
    uint capacity; // a power of two
    local uint *cached;
    volatile global uint *words;
    volatile global census *tally;
} table;

IMCL_INLINE uint load_word(const table *in, size_t at) {
    return in->is_cache ? in->cached[at] : in->words[at];
}

IMCL_INLINE void store_word(const table *in, size_t at, uint value) {
    if (in->is_cache)
        in->cached[at] = value;
    else
        in->words[at] = value;
}

IMCL_INLINE bool is_private(const table *in) {
    return in->is_cache && GROUP == 1;
}

// Returns the old value.
IMCL_INLINE uint add_to_word(const table *in, size_t at, uint value) {
    if (is_private(in))
        return (in->cached[at] += value) - value;
    return in->is_cache ? atomic_add(&in->cached[at], value) : atomic_add(&in->words[at], value);
}

IMCL_INLINE void raise_word(const table *in, size_t at, uint value) {
    if (is_private(in))
        in->cached[at] = max(in->cached[at], value);
    else if (!in->is_cache)
        atomic_max(&in->words[at], value);
    else if (in->cached[at] < value)
        atomic_max(&in->cached[at], value);
}

// Whether the word was empty, and now holds `value`, or held it already.
IMCL_INLINE bool claim_word(const table *in, size_t at, uint value) {
    uint held = load_word(in, at);
    if (!held)
        held = in->is_cache ? atomic_cmpxchg(&in->cached[at], 0, value)
                            : atomic_cmpxchg(&in->words[at], 0, value);
    return !held || held == value;
}

IMCL_INLINE size_t row_at(const table *in, uint slot) {
    return (size_t)in->capacity * (KEY_WORDS + CLAIM_WORDS) + (size_t)slot * ROW_WORDS;
}

IMCL_INLINE KEY key_at(const table *in, uint slot) {
    const size_t at = (size_t)slot * KEY_WORDS;
    return upsample(KEY_WORDS > 1 ? load_word(in, at + 1) : 0, load_word(in, at));
}

// With no 64-bit atomics, a wide key claims its slot in three parts, none of them zero. Keys that
// share the first parts race for the next, so the slot ends up with one key whole.
IMCL_INLINE bool claim_slot(const table *in, uint slot, KEY key) {
    if (KEY_WORDS == 1)
        return claim_word(in, slot, key);
    const size_t claims = (size_t)in->capacity * KEY_WORDS + (size_t)slot * CLAIM_WORDS;
    for (int part = 0; part < CLAIM_WORDS; part++)
        if (!claim_word(in, claims + part, (ulong)key >> 31 * part | 1u << 31))
            return false;
    store_word(in, (size_t)slot * KEY_WORDS, key);
    store_word(in, (size_t)slot * KEY_WORDS + 1, (ulong)key >> 32);
    return true;
}

// SplitMix64's mixing.
IMCL_INLINE ulong mixed(KEY key, uint round) {
    ulong bits = key + round * 0x9E3779B97F4A7C15UL;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9UL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBUL;
    return bits ^ bits >> 31;
}

IMCL_INLINE uint slot_to_try(const table *in, KEY key, uint probe) {
    if (in->is_cache)
        return (((uint)key ^ (uint)((ulong)key >> 32)) * 0x9E3779B9u / 65536 + probe) %
               in->capacity;
    return probe == 0 && key < in->capacity ? key : mixed(key, probe) & (in->capacity - 1);
}

IMCL_INLINE void note_miss(volatile global census *tally, KEY key) {
    const ulong hash = mixed(key, PROBES);
    const uint rank = clz(hash) + 1;
    if (tally->registers[hash % REGISTERS] < rank) {
        atomic_max(&tally->registers[hash % REGISTERS], rank);
        atomic_or(&tally->is_full, 1);
    }
}

// The key's slot, or NO_SLOT if there is no room. Then the host tries a larger table.
IMCL_INLINE uint insert(const table *in, KEY key) {
    if (!in->is_cache && key >= in->capacity)
        note_key_bits(in->tally->stray_bits, key);
#pragma unroll 1
    for (uint probe = 0; probe < (in->is_cache ? CACHE_PROBES : PROBES); probe++) {
        const uint slot = slot_to_try(in, key, probe);
        if (claim_slot(in, slot, key))
            return slot;
        if (!in->is_cache && in->tally->is_full)
            break;
    }
    if (!in->is_cache)
        note_miss(in->tally, key);
    return NO_SLOT;
}

// The slot of a key in a finished table, or NO_SLOT.
IMCL_INLINE uint look_up(global const uint *words, uint capacity, KEY key) {
    const table all = {false, capacity};
#pragma unroll 1
    for (uint probe = 0; probe < PROBES; probe++) {
        const uint slot = slot_to_try(&all, key, probe);
        if (((global const KEY *)words)[slot] == key)
            return slot;
    }
    return NO_SLOT;
}

IMCL_INLINE global uint *finished_row(global uint *words, uint capacity, uint slot) {
    const table all = {false, capacity};
    return words + row_at(&all, slot);
}

#endif
