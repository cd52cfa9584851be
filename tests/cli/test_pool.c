#include "pool.h"
#include "support/expect.h"

#include <time.h>

static void count_call(void *data, uint32_t index) { ((uint32_t *)data)[index]++; }

TEST(every_task_runs_once_whether_threads_spin_or_sleep) {
    static const uint32_t THREADS[] = {1, 2, 7};
    for (size_t t = 0; t < COUNT_OF(THREADS); t++) {
        chi_workers pool;
        expect_ok(cli_pool_start(&pool, THREADS[t], NULL));
        for (uint32_t round = 0; round < 500; round++) {
            uint32_t calls[8] = {0}, count = round % (THREADS[t] + 1);
            pool.run(pool.context, count_call, calls, count);
            for (uint32_t i = 0; i < COUNT_OF(calls); i++) {
                require(calls[i] == (i < count));
            }
            if (round % 100 == 0) {
                nanosleep(&(struct timespec){.tv_nsec = 3000000}, NULL);
            }
        }
        cli_pool_stop(&pool);
    }
}

TEST(a_pool_has_from_1_to_64_threads) {
    chi_workers pool;
    chi_error error = {0};
    cli_pool_start(&pool, 65, &error);
    expect_refusal(&error, CHI_ERROR_ARGUMENT, "1 to 64");
    cli_pool_stop(&pool);
}

RUN_TESTS(cmocka_unit_test(every_task_runs_once_whether_threads_spin_or_sleep),
          cmocka_unit_test(a_pool_has_from_1_to_64_threads))
