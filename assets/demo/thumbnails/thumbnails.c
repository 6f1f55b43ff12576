// Makes thumbnails of made-up photos on a pool of twelve threads, and hands them to four more to upload.
// The fault: jobs are dealt to the pool by customer, and one customer sends nearly half of them.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RESIZERS = 12,
    UPLOADERS = 4,
    JOBS = 1000,
    SIDE = 256,
    SMALL = 64,
};

typedef struct Job {
    uint32_t id, customer;
    uint8_t thumbnail[SMALL][SMALL];
    struct Job *next;
} Job;

typedef struct Queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Job *first;
    int is_closed;
} Queue;

typedef uint8_t Photo[SIDE][SIDE];

static Queue resize_queues[RESIZERS], upload_queues[UPLOADERS];
static pthread_mutex_t catalog_lock = PTHREAD_MUTEX_INITIALIZER;
static char catalog[JOBS][32];
static uint32_t catalog_size;
static _Atomic uint32_t receipts;

static uint32_t next_random(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    return *state >> 16;
}

// A NULL job closes the queue.
static void queue_put(Queue *queue, Job *job) {
    pthread_mutex_lock(&queue->lock);
    if (job) {
        job->next = queue->first;
        queue->first = job;
    }
    queue->is_closed = !job;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

static Job *queue_take(Queue *queue) {
    pthread_mutex_lock(&queue->lock);
    while (!queue->first && !queue->is_closed) {
        pthread_cond_wait(&queue->changed, &queue->lock);
    }
    Job *job = queue->first;
    queue->first = job ? job->next : NULL;
    pthread_mutex_unlock(&queue->lock);
    return job;
}

static void decode_photo(uint32_t seed, Photo photo) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            seed = seed * 1664525 + 1013904223;
            photo[y][x] = (uint8_t)(x + y + (seed >> 28));
        }
    }
}

static void blur_rows(Photo photo) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 1; x + 1 < SIDE; x++) {
            photo[y][x] = (uint8_t)((photo[y][x - 1] + 2 * photo[y][x] + photo[y][x + 1]) / 4);
        }
    }
}

static void blur_columns(Photo photo) {
    for (int x = 0; x < SIDE; x++) {
        for (int y = 1; y + 1 < SIDE; y++) {
            photo[y][x] = (uint8_t)((photo[y - 1][x] + 2 * photo[y][x] + photo[y + 1][x]) / 4);
        }
    }
}

static void shrink(Photo photo, Job *job) {
    blur_rows(photo);
    blur_columns(photo);
    for (int y = 0; y < SMALL; y++) {
        for (int x = 0; x < SMALL; x++) {
            job->thumbnail[y][x] = photo[y * SIDE / SMALL][x * SIDE / SMALL];
        }
    }
}

// Only the largest customer pays for this.
static void add_watermark(Photo photo) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            photo[y][x] = (uint8_t)(photo[y][x] * 200 / (201 + (x ^ y) % 55));
        }
    }
}

static int catalog_has(const char *name) {
    for (uint32_t i = 0; i < catalog_size; i++) {
        if (strverscmp(catalog[i], name) == 0) {
            return 1;
        }
    }
    return 0;
}

static void add_to_catalog(const Job *job) {
    char name[32] = "";
    snprintf(name, sizeof name, "customer-%u/%u.jpg", job->customer, job->id);
    pthread_mutex_lock(&catalog_lock);
    if (!catalog_has(name)) {
        memcpy(catalog[catalog_size++], name, sizeof name);
    }
    pthread_mutex_unlock(&catalog_lock);
}

static void make_thumbnail(Job *job) {
    Photo photo;
    decode_photo(job->id, photo);
    if (job->customer == 0) {
        add_watermark(photo);
    }
    shrink(photo, job);
    add_to_catalog(job);
}

static void *run_resizer(void *queue) {
    pthread_setname_np(pthread_self(), "resize");
    for (Job *job; (job = queue_take(queue));) {
        make_thumbnail(job);
        queue_put(&upload_queues[job->id % UPLOADERS], job);
    }
    return NULL;
}

static uint32_t checksum(const Job *job) {
    uint32_t sum = ~0U;
    for (int i = 0; i < SMALL * SMALL; i++) {
        sum ^= job->thumbnail[i / SMALL][i % SMALL];
        for (int bit = 0; bit < 8; bit++) {
            sum = sum >> 1 ^ (sum & 1) * 0xEDB88320;
        }
    }
    return ~sum;
}

static void *run_uploader(void *queue) {
    char name[16];
    snprintf(name, sizeof name, "upload-%d", (int)((Queue *)queue - upload_queues) + 1);
    pthread_setname_np(pthread_self(), name);
    for (Job *job; (job = queue_take(queue)); free(job)) {
        receipts += checksum(job);
    }
    return NULL;
}

static uint32_t next_customer(uint32_t *state) {
    uint32_t percent = next_random(state) % 100;
    return percent < 42 ? 0 : percent < 87 ? 1 + percent % 3 : 4 + next_random(state) % 40;
}

static void deal_jobs(void) {
    uint32_t state = 1;
    for (uint32_t id = 0; id < JOBS; id++) {
        Job *job = calloc(1, sizeof *job);
        if (!job) {
            abort();
        }
        job->id = id;
        job->customer = next_customer(&state);
        queue_put(&resize_queues[job->customer % RESIZERS], job);
    }
}

static void start_pool(Queue *queues, pthread_t *threads, int count, void *(*run)(void *)) {
    for (int i = 0; i < count; i++) {
        queues[i] = (Queue){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
        pthread_create(&threads[i], NULL, run, &queues[i]);
    }
}

static void finish_pool(Queue *queues, const pthread_t *threads, int count) {
    for (int i = 0; i < count; i++) {
        queue_put(&queues[i], NULL);
        pthread_join(threads[i], NULL);
    }
}

int main(void) {
    pthread_t resizers[RESIZERS];
    pthread_t uploaders[UPLOADERS];
    start_pool(upload_queues, uploaders, UPLOADERS, run_uploader);
    start_pool(resize_queues, resizers, RESIZERS, run_resizer);
    deal_jobs();
    finish_pool(resize_queues, resizers, RESIZERS);
    finish_pool(upload_queues, uploaders, UPLOADERS);
    printf("%u thumbnails, receipt %08x\n", catalog_size, receipts);
    return 0;
}
