// Two threads whose calls are known, traced in the XRay mode that the argument names.
#include <pthread.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the runtime's headers are for C++ only
int __xray_log_select_mode(const char *mode);
int __xray_log_init_mode(const char *mode, const char *settings);
int __xray_log_finalize(void);
int __xray_log_flushLog(void);
int __xray_patch(void);
// NOLINTEND(bugprone-reserved-identifier)

static volatile int sink;

static void leaf(void)
{
    sink = 1;
}

static int fib(int n) // NOLINT(misc-no-recursion)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

/// Calls leaf `*rounds` times, and fib 15 times.
static void *work(void *rounds)
{
    for (int i = 0; i < *(int *)rounds; i++)
        leaf();
    sink = fib(5);
    return NULL;
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    __xray_log_select_mode(words[1]);
    __xray_log_init_mode(words[1], words[2]);
    __xray_patch();
    pthread_t threads[2];
    int rounds[] = {100, 250};
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, &rounds[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    // Profiling mode writes its file at exit, and none if it was flushed before.
    if (strcmp(words[1], "xray-profiling") != 0) {
        __xray_log_finalize();
        __xray_log_flushLog();
    }
    return 0;
}
