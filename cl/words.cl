// See src/ops/words.h.
kernel void clear_words(global uint *words, uint count) {
    if (get_global_id(0) < count)
        words[get_global_id(0)] = 0;
}

kernel void copy_words(global uint *to, uint count, global const uint *from) {
    if (get_global_id(0) < count)
        to[get_global_id(0)] = from[get_global_id(0)];
}
