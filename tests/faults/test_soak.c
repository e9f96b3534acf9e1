// 100,000 calls of mixed sizes hold memory flat.
#include "drivers/watch.h"
#include "faults/tour.h"

#include <stdio.h>
#include <unistd.h>

enum { CALLS = 100000, ROUNDS = 10, MOST_PIXELS = 20000, RESIDENT_SLACK = 8 << 20 };

// It shows the driver's memory too. A sanitiser keeps what is freed, which hides any trend.
static long resident_bytes(void) {
    long pages = 0;
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    FILE *facts = fopen("/proc/self/statm", "r");
    assert_int_equal(fscanf(facts, "%*s %ld", &pages), 1); // NOLINT(cert-err34-c)
    fclose(facts);
#endif
    return pages * sysconf(_SC_PAGESIZE);
}

// New images and scratch memory of a size of their own.
static void convert_a_line(imcl_context *context, uint64_t *seed) {
    static uint8_t pixels[MOST_PIXELS];
    const imcl_layout line = imcl_layout_1d(IMCL_U8, 1 + (int64_t)random_below(seed, MOST_PIXELS));
    imcl_image *input = image_around(context, &line, pixels), *output = NULL;
    assert_ok(imcl_image_create_like(input, IMCL_F32, &output));
    assert_ok(imcl_convert(input, output));
    imcl_image_release(input);
    imcl_image_release(output);
}

static void run_round(tour *all, int round, uint64_t *seed) {
    for (size_t i = 0; i < all->count; i++) {
        all->stops[i].work.is_on_host = round == 0 || random_below(seed, 2);
        assert_true(workload_open(&all->stops[i].work, all->context));
    }
    for (int call = 0; call < CALLS / ROUNDS; call++) {
        workload *work = &all->stops[random_below(seed, all->count)].work;
        if (call % 4)
            convert_a_line(all->context, seed);
        else
            assert_ok(work->operation->run(work));
    }
    for (size_t i = 0; i < all->count; i++) {
        assert_true(gives_results(&all->stops[i], &all->stops[i].work));
        workload_close(&all->stops[i].work);
    }
    assert_ok(imcl_finish(all->context));
}

static void memory_stays_flat(void **state) {
    tour *all = *state;
    uint64_t seed = 1;
    run_round(all, 0, &seed); // with host images throughout, which take the most scratch memory
    run_round(all, 1, &seed);
    const holdings early = watch_holdings();
    const long resident = resident_bytes();
    for (int round = 2; round < ROUNDS; round++)
        run_round(all, round, &seed);
    const holdings late = watch_holdings();
    print_message("host %ld to %ld bytes, device %ld to %ld, resident %ld to %ld\n",
                  early.host_bytes, late.host_bytes, early.device_bytes, late.device_bytes,
                  resident, resident_bytes());
    assert_in_range(late.references, 0, early.references);
    assert_in_range(late.host_bytes, 0, early.host_bytes + 256);
    assert_in_range(late.device_bytes, 0, early.device_bytes + early.device_bytes / 8);
    assert_in_range(resident_bytes(), 0, resident + RESIDENT_SLACK);
    assert_int_equal(late.mappings, early.mappings);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_stays_flat)};
    return cmocka_run_group_tests(tests, open_tour, close_tour);
}
