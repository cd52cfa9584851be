/* A task lasts some tens of microseconds, which is about what waking a thread costs. So an idle thread spins
 * for a while before it sleeps, and the caller never waits for a thread that has not taken a task. */
#include "pool.h"

#include "base/error.h"

static void run_in_turn(void *context, chi_task *task, void *data, uint32_t count) {
    (void)context;
    for (uint32_t i = 0; i < count; i++) {
        task(data, i);
    }
}

#ifdef __wasi__

chi_status cli_pool_start(chi_workers *pool, uint32_t threads, chi_error *error) {
    (void)error;
    *pool = (chi_workers){.count = threads, .run = run_in_turn};
    return CHI_OK;
}

void cli_pool_stop(chi_workers *pool) { *pool = (chi_workers){0}; }

#else

#include "system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

static const double SPIN_US = 500;
enum { SPINS_BETWEEN_YIELDS = 64 };

typedef struct thread_pool {
    /* Written only while no task is unclaimed or running. */
    chi_task *task;
    void *data;
    atomic_uint unclaimed, unfinished;
    atomic_uint sleepers;
    atomic_bool stopping;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    pthread_t threads[MOST_THREADS];
    uint32_t thread_count;
} thread_pool;

/* Yielding now and then lets the thread that we wait for run, if there are more threads than cores. */
static void relax(uint32_t spins) {
    if (spins % SPINS_BETWEEN_YIELDS == 0) {
        sched_yield();
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void work(thread_pool *pool) {
    unsigned unclaimed = atomic_load(&pool->unclaimed);
    while (unclaimed > 0) {
        if (atomic_compare_exchange_weak(&pool->unclaimed, &unclaimed, unclaimed - 1)) {
            pool->task(pool->data, unclaimed - 1);
            atomic_fetch_sub(&pool->unfinished, 1);
            unclaimed = atomic_load(&pool->unclaimed);
        }
    }
}

static bool is_idle(thread_pool *pool) { return atomic_load(&pool->unclaimed) == 0 && !atomic_load(&pool->stopping); }

static void wait_while_idle(thread_pool *pool) {
    double bedtime = cli_now_us() + SPIN_US;
    for (uint32_t spins = 1; is_idle(pool); spins++) {
        relax(spins);
        if (spins % SPINS_BETWEEN_YIELDS == 0 && cli_now_us() > bedtime) {
            pthread_mutex_lock(&pool->mutex);
            atomic_fetch_add(&pool->sleepers, 1);
            if (is_idle(pool)) {
                pthread_cond_wait(&pool->wake, &pool->mutex);
            }
            atomic_fetch_sub(&pool->sleepers, 1);
            pthread_mutex_unlock(&pool->mutex);
            return;
        }
    }
}

static void wake_sleepers(thread_pool *pool) {
    if (atomic_load(&pool->sleepers) > 0) {
        pthread_mutex_lock(&pool->mutex);
        pthread_cond_broadcast(&pool->wake);
        pthread_mutex_unlock(&pool->mutex);
    }
}

static void *serve(void *context) {
    thread_pool *pool = context;
    while (!atomic_load(&pool->stopping)) {
        work(pool);
        wait_while_idle(pool);
    }
    return NULL;
}

static void run_on_pool(void *context, chi_task *task, void *data, uint32_t count) {
    thread_pool *pool = context;
    if (count < 2 || pool->thread_count == 0) {
        run_in_turn(NULL, task, data, count);
        return;
    }
    pool->task = task;
    pool->data = data;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count);
    wake_sleepers(pool);
    work(pool);
    for (uint32_t spins = 1; atomic_load(&pool->unfinished) > 0; spins++) {
        relax(spins);
    }
}

chi_status cli_pool_start(chi_workers *pool, uint32_t threads, chi_error *error) {
    *pool = (chi_workers){0};
    if (threads < 1 || threads > MOST_THREADS) {
        return chi_fail(error, CHI_ERROR_ARGUMENT, "a pool has 1 to %d threads, not %u", MOST_THREADS, threads);
    }
    thread_pool *shared = calloc(1, sizeof *shared);
    if (!shared) {
        return chi_out_of_memory(error);
    }
    pthread_mutex_init(&shared->mutex, NULL);
    pthread_cond_init(&shared->wake, NULL);
    *pool = (chi_workers){.count = threads, .run = run_on_pool, .context = shared};
    for (; shared->thread_count + 1 < threads; shared->thread_count++) {
        if (pthread_create(&shared->threads[shared->thread_count], NULL, serve, shared) != 0) {
            cli_pool_stop(pool);
            return chi_fail(error, CHI_ERROR_LIMIT, "the system would not start %u threads", threads);
        }
    }
    return CHI_OK;
}

void cli_pool_stop(chi_workers *pool) {
    thread_pool *shared = pool->context;
    if (shared) {
        atomic_store(&shared->stopping, true);
        wake_sleepers(shared);
        for (uint32_t i = 0; i < shared->thread_count; i++) {
            pthread_join(shared->threads[i], NULL);
        }
        pthread_cond_destroy(&shared->wake);
        pthread_mutex_destroy(&shared->mutex);
        free(shared);
    }
    *pool = (chi_workers){0};
}

#endif
